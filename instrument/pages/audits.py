"""Views of an audit and of an import: the terminal, and the files that an audit writes."""

import os
from collections.abc import Iterable
from typing import IO, TYPE_CHECKING, Any

from instrument.audit.auditing import MEANING, Audit, audit_into
from instrument.audit.datasets import Source, files_read
from instrument.audit.verdicts import Outcome
from instrument.banks.pairs import SUITE_SPEC
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Finding, Refusal, Severity, has_error
from instrument.core.outputs import Outputs
from instrument.pages.banks import sealed_lines
from instrument.pages.terminal import counted, finding_lines, plain, refusal_lines, styled

if TYPE_CHECKING:
    from instrument.audit.importing import Imported

_EXAMPLES = 3
_SUITE_MEANING = "a suite without a program is only parsed: nothing confirms its expected values"
_SKIPS = ("ASSERT_SKIPPED", "PAIR_SKIPPED")
_GRAVEST_FIRST = (Outcome.WRONG, Outcome.REVIEW, Outcome.UNCHECKED, Outcome.VERIFIED)
_STYLES = {
    Outcome.VERIFIED: "good",
    Outcome.WRONG: "error",
    Outcome.REVIEW: "review",
    Outcome.UNCHECKED: "note",
}


def report_audit(
    files: StrPath | Iterable[StrPath],
    *,
    html: StrPath | None = None,
    sarif: StrPath | None = None,
    force: bool = False,
    **options: Any,
) -> Audit:
    """Run `audit_keys` with `options`, and write its result as an HTML page, as SARIF, or both.

    An output that cannot be written is refused before any row is read.
    """
    names = file_names(files)
    _require_distinct(html, sarif, options.get("write_baseline"))
    with Outputs(force=force, inputs=files_read(names, options.get("baseline"))) as outputs:
        page, log = (None if file is None else outputs.open(file) for file in (html, sarif))
        audit = audit_into(outputs, names, **options)
        if page:
            _write_page(page, audit)
        if log:
            from instrument.pages.sarif import sarif_bytes

            log.write(sarif_bytes(audit))
    return audit


def _require_distinct(*files: StrPath | None) -> None:
    names = [os.fspath(file) for file in files if file is not None]
    for index, name in enumerate(names):
        Outputs(force=True).check(name)
        if os.path.realpath(name) in map(os.path.realpath, names[:index]):
            raise Refusal("OUTPUT_IO", "two outputs have this name; give each its own", file=name)


def _write_page(stream: IO[bytes], audit: Audit) -> None:
    from instrument.pages.html import render

    groups = {outcome: [row for row in audit.rows if row.outcome is outcome] for outcome in _GRAVEST_FIRST}
    texts = {"detected": _detected, "meaning": MEANING, "tally": _tally(audit), "ending": _ending(audit)}
    stream.writelines(render("audit.html", audit=audit, groups=groups, **texts))


def audit_lines(audit: Audit) -> list[str]:
    if not audit.sources:
        return refusal_lines(audit.findings, audit.status)
    detected = [f"{styled(plain(each.file), 'bold')}: {plain(_detected(each))}" for each in audit.sources]
    open_rows = [row for row in audit.rows if not row.waived]
    flagged = [each for row in open_rows for each in row.findings if each.severity is not Severity.NOTE]
    reasons = [row.findings[0] for row in open_rows if row.outcome is Outcome.UNCHECKED and row.findings]
    skipped = [each for row in open_rows for each in row.findings if each.code in _SKIPS]
    counts = (
        styled(f"{count:,} {outcome}", _STYLES[outcome]) if count else f"0 {outcome}"
        for outcome, count in audit.counts.items()
    )
    status = styled(audit.status.replace("_", " "), "error" if audit.cause else "good")
    hint = f" `instrument explain {audit.cause.code}` says more." if audit.cause else ""
    summary = [
        f"{counted(audit.items, 'item')}: {', '.join(counts)}",
        _tally(audit),
        MEANING,
        f"{status}: {_ending(audit)}.{hint}",
    ]
    notes = [_skipped_lines(skipped), _by_code(reasons), finding_lines(audit.general)]
    parts = [detected, _with_working(flagged), *notes, summary]
    return [line for part in parts if part for line in ("", *part)][1:]


def imported_lines(imported: "Imported") -> list[str]:
    notes = [finding for finding in imported.findings if finding.item_id is not None]
    lines = finding_lines(notes[: _EXAMPLES * 4])
    total = sum(imported.left_out.values()) + imported.skipped_asserts
    if total > len(lines):
        lines.append(f"and {total - len(lines):,} more")
    counts = [f"{count:,} {verdict}" for verdict, count in sorted(imported.left_out.items())]
    if imported.skipped_asserts:
        counts.append(counted(imported.skipped_asserts, "skipped assert"))
    meaning = _SUITE_MEANING if imported.bank.language == SUITE_SPEC else MEANING
    left_out = f"{', '.join(counts)}, listed in {plain(imported.left_out_file)}" if total else "nothing"
    return [*lines, *sealed_lines(imported.bank), f"left out: {left_out}", meaning]


def _detected(source: Source) -> str:
    roles = source.layout.roles
    fields = ", ".join(role if role == name else f"{role} from {name}" for role, name in roles.items())
    ids = "" if "id" in roles else "; ids are positions"
    return f"{source.description}; layout {source.layout.name} ({fields}){ids}"


def _tally(audit: Audit) -> str:
    totals = audit.totals
    waived = f"; {counted(totals['waived'], 'item')} waived" if totals["waived"] else ""
    calculations = counted(totals["calculations"], "calculation")
    parts = [f"{calculations} checked", f"{counted(totals['rounded'], 'claim')} passed as rounded"]
    if pairs := audit.pairs:
        read = f"{counted(pairs['literal'], 'literal pair')} read, {pairs['skipped']:,} skipped"
        parts = [*parts, read] if totals["calculations"] else [read]
    if "outputs_read" in totals:
        parts.append(f"{counted(totals['outputs_read'], 'output')} read")
    return "; ".join(parts) + waived


def _ending(audit: Audit) -> str:
    """Why the audit was accepted or rejected."""
    if audit.cause is None:
        return "every wrong item is waived" if audit.counts[Outcome.WRONG] else "no item was found wrong"
    if has_error(audit.general):
        return "a file could not be audited to its end"
    if audit.cause in audit.general:
        return audit.cause.message
    if audit.cause.severity is not Severity.ERROR:
        return "a strict audit fails on review and unchecked"
    waived = any(row.waivers for row in audit.rows if row.outcome is Outcome.WRONG)
    return "a wrong item is not waived" if waived else counted(audit.counts[Outcome.WRONG], "wrong item")


def _with_working(findings: list[Finding]) -> list[str]:
    return [
        line
        for finding in findings
        for line in (*finding_lines([finding]), *(f"    {plain(step)}" for step in finding.working))
    ]


def _skipped_lines(skipped: list[Finding]) -> list[str]:
    shown = skipped[: _EXAMPLES * 4]
    more = len(skipped) - len(shown)
    return finding_lines(shown) + (
        [f"and {more:,} more skipped; --json and --html list them"] if more else []
    )


def _by_code(reasons: list[Finding]) -> list[str]:
    groups: dict[str, list[Finding]] = {}
    for reason in reasons:
        groups.setdefault(reason.code, []).append(reason)
    lines = []
    for code, members in sorted(groups.items(), key=lambda group: -len(group[1])):
        such_as = ", such as" if len(members) > _EXAMPLES else ""
        lines.append(f"{styled(f'unchecked {code}', 'note')}: {counted(len(members), 'item')}{such_as}")
        for each in members[:_EXAMPLES]:
            place = each.file if each.line is None else f"{each.file}:{each.line}"
            lines.append(plain(f"    {place} in {each.item_id}: {each.message}"))
    return lines
