"""An upload's audit or judgement, in which each file has its owner's name and no path of the server."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from instrument.audit.auditing import audit_keys
from instrument.audit.results import Audit
from instrument.core.findings import Finding, Refusal
from instrument.hunts.transcripts.judging import JudgedTranscript, Judgement, judge
from instrument.web.uploaded.upload_record import UploadRecord, read_upload


def open_upload(folder: Path) -> Audit | Judgement:
    record = read_upload(folder)
    record.check_files()
    return audited(record) if record.kind == "audit" else judged(record)


def audited(record: UploadRecord) -> Audit:
    baseline, own = next(iter(record.paths("baseline")), None), record.in_own_names
    try:
        audit = audit_keys(
            record.paths("data"), against=record.paths("against"), baseline=baseline, **record.options
        )
    except Refusal as refusal:
        raise Refusal.of(_renamed(record, refusal.findings)) from None
    return replace(
        audit,
        sources=tuple(replace(each, file=own(each.file)) for each in audit.sources),
        rows=tuple(
            replace(row, file=own(row.file), findings=_renamed(record, row.findings)) for row in audit.rows
        ),
        general=_renamed(record, audit.general),
        cause=audit.cause and _renamed(record, [audit.cause])[0],
    )


def judged(record: UploadRecord) -> Judgement:
    try:
        judgement = judge(record.paths("rules")[0], record.paths("transcripts"))
    except Refusal as refusal:
        raise Refusal.of(_renamed(record, refusal.findings)) from None
    transcripts = [_renamed_transcript(record, each) for each in judgement.transcripts]
    return replace(judgement, transcripts=transcripts, notes=_renamed(record, judgement.notes))


def _renamed_transcript(record: UploadRecord, each: JudgedTranscript) -> JudgedTranscript:
    transcript = replace(each.transcript, file=record.in_own_names(each.transcript.file))
    return replace(each, transcript=transcript, findings=_renamed(record, each.findings))


def _renamed(record: UploadRecord, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    own = record.in_own_names
    return tuple(
        replace(each, file=each.file and own(each.file), message=own(each.message)) for each in findings
    )
