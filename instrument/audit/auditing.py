"""`audit`: give every row of the data sets one verdict, in flat memory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from instrument.audit.checks.file_checks import FileChecks
from instrument.audit.checks.index import Index, open_index
from instrument.audit.checks.overlaps import learn_questions, no_questions
from instrument.audit.results import Audit
from instrument.audit.tally import Tally
from instrument.audit.waivers import Waivers
from instrument.banks.manifest import manifest_file
from instrument.core import progress
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Finding, Refusal, Severity, counted, refusal_status
from instrument.core.outputs import Outputs
from instrument.datasets.entries import Entry, Source, files_read, open_dataset
from instrument.datasets.roles import Choices
from instrument.datasets.row_verdicts import Outcome
from instrument.readers.totals import total_row


def audit_keys(
    files: StrPath | Iterable[StrPath],
    *,
    id_field: str | None = None,
    expression_field: str | None = None,
    key_field: str | None = None,
    strict: bool = False,
    baseline: StrPath | None = None,
    write_baseline: StrPath | None = None,
    against: StrPath | Iterable[StrPath] = (),
    force: bool = False,
) -> Audit:
    """Check the keys in `files`, where `-` is standard input.

    `strict` also fails on `review` and `unchecked`. Findings waived in `baseline` become notes.
    `write_baseline` saves a baseline that waives every finding of this run.
    `against` names files, such as a training set, in which the questions should not be.
    """
    names, others = file_names(files), other_files(against)
    with Outputs(force=force, inputs=files_read(names + others, baseline)) as outputs:
        return audit_into(
            outputs,
            names,
            id_field=id_field,
            expression_field=expression_field,
            key_field=key_field,
            strict=strict,
            baseline=baseline,
            write_baseline=write_baseline,
            against=others,
        )


def other_files(against: StrPath | Iterable[StrPath] | None) -> list[str]:
    return file_names(against) if against else []


def audit_into(
    outputs: Outputs,
    names: list[str],
    *,
    id_field: str | None = None,
    expression_field: str | None = None,
    key_field: str | None = None,
    strict: bool = False,
    baseline: StrPath | None = None,
    write_baseline: StrPath | None = None,
    against: Sequence[str] = (),
) -> Audit:
    """`audit_keys`, with the new baseline staged among the caller's other outputs."""
    waivers = Waivers(None if baseline is None else file_names(baseline)[0])
    run = Tally(waivers, strict, waiving_all=write_baseline is not None)
    if write_baseline is not None:
        outputs.check(write_baseline)
    names = [manifest_file(name) for name in names]
    # A picture is part of a question, and of the digest that a waiver is bound to.
    choices = Choices(id_field, expression_field, key_field, media=True, needs_keys=not against)
    with open_index() as index:
        for name in against:
            run.on_files += learn_questions(index, name)
        sources, faults = _read_all(names, choices, run, index)
    if no_room := [fault for fault in faults if fault.code == "OUTPUT_IO"]:
        # This says nothing of the data, so it must not replace an earlier report.
        raise Refusal.of(no_room)
    if write_baseline is not None and not faults:
        outputs.write(write_baseline, run.waivers.renewed(run.to_waive))
    return _concluded(run, sources, faults)


def _concluded(run: Tally, sources: list[Source], faults: list[Finding]) -> Audit:
    passed_over = [note for source in sources for note in source.passed_over()]
    general = [*faults, *passed_over, *run.on_files, *run.waivers.leftovers()]
    if run.dropped:
        message = f"the findings of {counted(run.dropped, 'more row')} are counted, but not listed"
        general.append(Finding("TOO_MANY_FINDINGS", message, Severity.NOTE))
    if not faults:
        for finding in run.idle_files:
            general.append(finding)
            run.fail_on(finding)
    cause = faults[0] if faults else run.cause
    status = refusal_status([cause, *faults]) if cause else "accepted"
    if not cause:
        message = "no key was verified: only the checks that need no calculation ran"
        general += [
            Finding("NO_KEY_VERIFIED", message, Severity.NOTE, file=file) for file in run.parsed_files
        ]
        status = status if run.judged else "parsed"
    return Audit(
        status,
        tuple(sources),
        dict(run.counts),
        dict(run.totals),
        tuple(run.rows),
        tuple(general),
        cause,
        run.strict,
        dict(run.pairs),
        dict(run.causes),
        run.awaiting_review,
    )


def _read_all(
    names: list[str], choices: Choices, run: Tally, index: Index
) -> tuple[list[Source], list[Finding]]:
    sources: list[Source] = []
    faults: list[Finding] = []
    for name in names:
        try:
            with open_dataset(name, choices) as (source, entries):
                sources.append(source)
                checks = FileChecks(source, index, compares=not choices.needs_keys)
                _read_entries(name, source, entries, run, checks)
                if not choices.needs_keys and not checks.asked:
                    raise no_questions(source)
        except Refusal as refusal:
            faults += refusal.findings
    return sources, faults


def _read_entries(
    name: str, source: Source, entries: Iterator[Entry], run: Tally, checks: FileChecks
) -> None:
    # The rows of a file-backed bank have their lines in its items file.
    file = source.other_files[-1] if source.other_files else name
    judged_before, pairs_before = run.judged, run.pairs["literal"]
    entry = None
    for entry in progress.counted(entries, "auditing"):
        verdict = entry.judge()
        run.judged += verdict.outcome is not Outcome.UNCHECKED
        is_suite = verdict.pairs is not None or verdict.parsed_only
        if found := checks.row(entry, entry.member or file, is_suite=is_suite):
            verdict = replace(verdict, findings=(*verdict.findings, *found))
        run.add(entry.member or file, entry, verdict)
    run.on_files += [*source.doubts, *checks.findings()]
    if entry and source.container != "manifest":
        run.on_files += total_row(entry.id, entry.member or file, entry.line)
    if run.judged > judged_before:
        return
    if checks.ran:
        run.parsed_files.append(name)
    else:
        run.idle_files.append(_nothing_checked(name, run.pairs["literal"] - pairs_before))


def _nothing_checked(file: str, pairs_read: int) -> Finding:
    message = "no item could be checked"
    if pairs_read:
        pairs = "1 pair was" if pairs_read == 1 else f"{pairs_read:,} pairs were"
        message = f"{pairs} read, but nothing was run, so {message}"
    return Finding("NOTHING_CHECKED", message, Severity.NOTE, file=file)
