"""`grade`: responses and a bank in, a sealed run out."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from instrument.answers.editions import edition_called
from instrument.answers.options import Options, Tolerance
from instrument.banks.manifest import manifest_file
from instrument.core.documents import Document
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Finding, Refusal, Severity, findings_json
from instrument.core.outputs import Outputs
from instrument.core.sealed import RECORD, SealedFolder, write_record
from instrument.core.text import storable
from instrument.datasets.entries import as_manifest, files_read
from instrument.datasets.roles import Choices
from instrument.runs.attempt_log import ATTEMPTS, ITEMS, AttemptLog
from instrument.runs.feeding import Feeder
from instrument.runs.intake import Intake
from instrument.runs.key_sources import Keys, ResponseFile
from instrument.runs.mismatches import Mismatches
from instrument.runs.protocols import ProtocolWatch
from instrument.runs.remarks import Remarks
from instrument.runs.responses import Hints
from instrument.runs.slices import Slices, slices_by
from instrument.runs.stored_run import StoredRun
from instrument.runs.warnings import run_warnings
from instrument.runs.worker_names import worker_names

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class Graded:
    folder: str
    run_digest: str
    summary: dict[str, Any]
    """As the record has it, with rates as decimal strings."""
    formats: tuple[str, ...]
    findings: tuple[Finding, ...]
    """Those that put the scores in doubt come first."""
    files: Mapping[str, Any] = field(default_factory=dict)
    """The names of the bank, or None, and of the response files."""
    fields: tuple[Mapping[str, str], ...] = ()
    """For each response file, the field that was used for each role."""
    bank_fields: Mapping[str, str] = field(default_factory=dict)
    slices: Slices | None = None

    @property
    def workers(self) -> dict[str, dict[str, Any]]:
        return {
            name: row
            | {
                "accuracy": float(row["accuracy"]),
                "pass_at": {k: float(v) for k, v in row["pass_at"].items()},
            }
            for name, row in self.summary["workers"].items()
        }

    def to_json(self) -> dict[str, Any]:
        return self.summary | {
            "status": "graded",
            "run": self.folder,
            "run_digest": self.run_digest,
            "formats": list(self.formats),
            "files": dict(self.files),
            "fields": list(map(dict, self.fields)),
            "bank_fields": dict(self.bank_fields),
            "workers": self.workers,
            **({"slices": self.slices.to_json()} if self.slices else {}),
            **findings_json(self.findings),
        }


def grade(
    bank: StrPath | Iterable[StrPath],
    responses: StrPath | Iterable[StrPath] | None = None,
    out: StrPath | None = None,
    *,
    self_keyed: bool = False,
    worker: str | None = None,
    worker_from_file: bool | Literal["unnamed"] = False,
    id_field: str | None = None,
    key_field: str | None = None,
    key_form: str | None = None,
    response_id_field: str | None = None,
    response_field: str | None = None,
    by: str | None = None,
    rules: int | str | None = None,
    kind: str | None = None,
    tolerance: Tolerance | None = None,
    require_marker: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
    force: bool = False,
) -> Graded:
    """Grade each response into the folder `out`. `worker` names the worker of rows that name none.

    A file given without `responses` holds its own keys. With `self_keyed`, every file given does.
    `worker_from_file` names each file's model after the file; as "unnamed", only if its rows name none.
    `by` is a field of the items to keep as a label, whatever it holds, and to give the accuracy by.
    `rules` is an edition of the grading rules: by default the latest, or the one that a holdout froze.
    `kind`, `tolerance` and `require_marker` are as in `check`, and hold for every item.
    `jobs` and `executor` are as in `verify`.
    """
    if out is None:
        raise TypeError("grade() needs `out`, the folder to seal the run in")
    if worker and worker_from_file:
        raise Refusal("GRADING_OPTION", "give --worker or --worker-from-file, not both")
    asked = None if rules is None else edition_called(rules)
    remarks = Remarks()
    bank_file, paths = _inputs(bank, responses, self_keyed)
    names = {ours: name for ours, name in (("id", response_id_field), ("response", response_field)) if name}
    files = [
        ResponseFile(path, Hints(names, _is_same_file(path, bank_file), key_field, worker_named=bool(worker)))
        for path in paths
    ]
    choices = Choices(
        id=id_field, key=key_field, key_form=key_form, literal=kind == "literal", labels=(by,) if by else ()
    )
    named_after = worker_names(paths) if worker_from_file or (self_keyed and not worker) else ()
    with Outputs(force=force, inputs=files_read([bank_file, *paths] if bank_file else paths)) as outputs:
        outputs.check(os.path.join(out, RECORD))
        keys = Keys(outputs.open(os.path.join(out, ITEMS)), asked, remarks)
        if bank_file is None:
            files = [keys.read_own(file, choices) for file in files]
        else:
            keys.read_bank(bank_file, choices, files)
        marking, watch = Options.read(keys.edition, kind, tolerance, require_marker), ProtocolWatch(keys.bank)
        log = AttemptLog(keys.units, keys.edition, marking, outputs.open(os.path.join(out, ATTEMPTS)))
        renames = bool(worker_from_file) and worker_from_file != "unnamed"
        intake = Intake(log, worker, named_after, renames=renames, numbered=keys.numbered)
        feeder = Feeder(log, intake, watch, remarks, Mismatches(keys))
        feeder.feed(files, jobs, executor)
        if not (log.rows.count and keys.rows.count):
            raise Refusal("NO_RESPONSES", "there is no response to grade", file=next(iter(paths), None))
        for attempt in log.enter_missing():
            message = f"{attempt.response.worker} has no response for the item"
            remarks.add(Finding("RESPONSE_MISSING", message, Severity.NOTE, attempt.response.item_id))
        departures = list(watch.departures(log.tally, keys.edition, marking))
        options: dict[str, Any] = {"bank": keys.about, "departures": departures, "rules": keys.edition.name}
        about = _about_files(bank_file, keys, files, feeder)
        if doubts := _doubts(keys, feeder):
            options["doubts"] = doubts
        record = log.record(options | about | marking.to_json(), keys.rows.to_json())
        if bank_file and not response_field:
            _check_no_copy(keys, feeder, paths, record["summary"]["workers"])
        digest = write_record(outputs, out, record)
        sealed = SealedFolder(os.fspath(out), Document(None, b"", "", record), digest)
        run = StoredRun(sealed, keys.units, log.tally, keys.edition, marking)
        slices = slices_by(run, by) if by else None
    findings = (
        *run_warnings(run),
        *(note for note in keys.notes if note.severity is not Severity.REVIEW),
        *_protocol_findings(departures, watch, bank_file),
        *remarks,
        *feeder.totals,
    )
    return Graded(
        folder=os.fspath(out),
        run_digest=run.run_digest,
        summary=record["summary"],
        formats=tuple(about["responses"]),
        findings=findings,
        files=about["files"],
        fields=tuple(about["fields"]),
        bank_fields=_storable(keys.fields),
        slices=slices,
    )


def _inputs(
    bank: StrPath | Iterable[StrPath], responses: StrPath | Iterable[StrPath] | None, self_keyed: bool
) -> tuple[str | None, list[str]]:
    """The bank, or None if the files hold their own keys, and the response files."""
    first, paths = file_names(bank), file_names(() if responses is None else responses)
    if len(first) != 1 and not self_keyed:
        raise Refusal("GRADING_OPTION", "give one bank, or `self_keyed` for files that hold their own keys")
    if self_keyed or responses is None:
        bank_file, paths = None, [*first, *paths]
    else:
        bank_file = manifest_file(first[0])
    for file in paths if bank_file else map(manifest_file, paths):
        if as_manifest(file):
            raise Refusal("FILE_FORMAT", "this is a bank; give the bank first, then the responses", file=file)
    return bank_file, list(paths)


def _doubts(keys: Keys, feeder: Feeder) -> list[dict[str, str]]:
    """What the stored rows cannot show again, for the record."""
    found = [note for note in keys.notes if note.severity is Severity.REVIEW]
    # A file that holds its own keys is read twice, and each doubt is told once.
    distinct = dict.fromkeys((each.code, each.message) for each in (*found, *feeder.doubts()))
    return [{"code": code, "message": storable(message)} for code, message in distinct]


def _check_no_copy(keys: Keys, feeder: Feeder, paths: Sequence[str], workers: Mapping[str, Any]) -> None:
    if not any(row["supported"] == row["attempts"] for row in workers.values()):
        return
    for path, form in zip(paths, feeder.formats, strict=True):
        name = form.fields.get("response", "")
        if name.lower() == keys.fields.get("key") == "answer":
            message = (
                f"`{name}` is the bank's key field and matches every key, so this may be a copy of the bank; "
                f"if it holds a model's responses, give --response-field {name}"
            )
            raise Refusal("LAYOUT_UNKNOWN", message, file=path)


def _is_same_file(path: str, bank_file: str | None) -> bool:
    return bank_file is not None and os.path.realpath(path) == os.path.realpath(bank_file)


def _about_files(
    bank: str | None, keys: Keys, files: Sequence[ResponseFile], feeder: Feeder
) -> dict[str, Any]:
    formats = feeder.formats
    return {
        **({"positional_rows": feeder.positional_rows} if any(feeder.positional_rows) else {}),
        "responses": [form.name for form in formats],
        "files": {"bank": bank and _base_name(bank), "responses": [_base_name(file.path) for file in files]},
        **({"bank_fields": _storable(keys.fields)} if keys.fields else {}),
        "fields": [
            _storable({**file.key_fields, **form.fields}) for file, form in zip(files, formats, strict=True)
        ],
    }


def _base_name(path: str) -> str:
    return storable(os.path.basename(os.path.normpath(path)))


def _storable(fields: Mapping[str, str]) -> dict[str, str]:
    return {role: storable(name) for role, name in fields.items()}


def _protocol_findings(departures: list[str], watch: ProtocolWatch, file: str | None) -> Iterator[Finding]:
    for departure in departures:
        yield Finding("PROTOCOL_DEPARTURE", departure, Severity.REVIEW, file=file)
    if watch.unseen_prompts:
        message = (
            f"responses that came without their prompt, which is thus unchecked: {watch.unseen_prompts:,}"
        )
        yield Finding("PROTOCOL_DEPARTURE", message, Severity.NOTE, file=file)
