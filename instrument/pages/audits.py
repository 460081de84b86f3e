"""An audit and an import in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from instrument.audit.results import MEANING, Audit
from instrument.banks.language_registry import pairing_for
from instrument.core.findings import Finding, Severity, counted, has_error
from instrument.datasets.entries import Source
from instrument.datasets.row_verdicts import Outcome
from instrument.pages.audit_causes import Group, grouped
from instrument.pages.banks import sealed_lines
from instrument.pages.terminal import finding_lines, plain, refusal_lines, styled

if TYPE_CHECKING:
    from instrument.audit.importing import Imported

_EXAMPLES = 3
_LISTED_FAULTS = 10
_LISTED_NOTES = 12
_SUITE_MEANING = "a suite without a program is only parsed: nothing confirms its expected values"
_SKIPS = ("ASSERT_SKIPPED", "PAIR_SKIPPED")
_STYLES = {
    Outcome.VERIFIED: "good",
    Outcome.WRONG: "error",
    Outcome.REVIEW: "review",
    Outcome.UNCHECKED: "note",
}


def audit_lines(audit: Audit) -> list[str]:
    if not audit.sources:
        return refusal_lines(audit.findings, audit.status)
    files = [f"{styled(plain(each.file), 'bold')}: {plain(detected(each))}" for each in audit.sources]
    open_rows = [row for row in audit.rows if not row.waived]
    skipped = [each for row in open_rows for each in row.findings if each.code in _SKIPS]
    groups = grouped(audit)
    faults = [group for group in groups if group.cause.severity is not Severity.NOTE]
    return _paragraphs(
        files,
        _with_working([group.findings[0] for group in faults if group.items == 1]),
        *(_group_lines(group) for group in faults if group.items > 1),
        _skipped_lines(skipped),
        [line for group in groups if group not in faults for line in _group_lines(group)],
        finding_lines(audit.general),
        _summary(audit),
    )


def _summary(audit: Audit) -> list[str]:
    counts = (
        styled(f"{count:,} {outcome}", _STYLES[outcome]) if count else f"0 {outcome}"
        for outcome, count in audit.counts.items()
    )
    passed = "review" if audit.awaiting_review or audit.status == "parsed" else "good"
    status = styled(audit.status.replace("_", " "), "error" if audit.cause else passed)
    hint = f" `instrument explain {audit.cause.code}` says more." if audit.cause else ""
    return [
        f"{counted(audit.items, 'item')}: {', '.join(counts)}",
        *([] if _is_bare(audit) else [tally(audit), meaning(audit)]),
        f"{status}: {ending(audit)}.{hint}",
    ]


def _is_bare(audit: Audit) -> bool:
    """There is nothing to say of calculations or waivers."""
    return audit.status == "parsed" and not (any(audit.totals.values()) or audit.pairs)


def _paragraphs(*parts: list[str]) -> list[str]:
    """The parts that have lines, with an empty line between them."""
    lines: list[str] = []
    for part in parts:
        if lines and part:
            lines.append("")
        lines += part
    return lines


def written_lines(audit: Audit, html: str | None, sarif: str | None, baseline: str | None) -> list[str]:
    """No baseline is written if a file could not be read."""
    files = (html, sarif, None if has_error(audit.general) else baseline)
    return [f"{styled('written', 'good')}: {plain(file)}" for file in files if file is not None]


def imported_lines(imported: "Imported") -> list[str]:
    notes = [finding for finding in imported.findings if finding.item_id is not None]
    lines = finding_lines(notes[:_LISTED_NOTES])
    total = sum(imported.left_out.values()) + imported.skipped_asserts
    if total > len(lines):
        lines.append(f"and {total - len(lines):,} more")
    counts = [f"{count:,} {verdict}" for verdict, count in sorted(imported.left_out.items())]
    if imported.skipped_asserts:
        counts.append(counted(imported.skipped_asserts, "skipped assert"))
    language = pairing_for(imported.bank.language).language
    caveat = _SUITE_MEANING if language.holds_tests else MEANING
    left_out = f"{', '.join(counts)}, listed in {plain(imported.left_out_file)}" if total else "nothing"
    lines += finding_lines([each for each in imported.findings if each.severity is Severity.REVIEW])
    return [*lines, *sealed_lines(imported.bank), f"left out: {left_out}", caveat]


def detected(source: Source) -> str:
    roles = source.layout.roles
    fields = ", ".join(role if role == name else f"{role} from {name}" for role, name in roles.items())
    ids = "" if "id" in roles else "; ids are positions"
    return f"{source.description}; layout {source.layout.name} ({fields}){ids}"


def meaning(audit: Audit) -> str:
    return _SUITE_MEANING if audit.pairs and not audit.totals["calculations"] else MEANING


def tally(audit: Audit) -> str:
    totals = audit.totals
    parts = []
    if totals["calculations"] or not audit.pairs:
        parts.append(f"{counted(totals['calculations'], 'calculation')} checked")
        parts.append(f"{counted(totals['rounded'], 'claim')} passed as rounded")
    if pairs := audit.pairs:
        parts.append(f"{counted(pairs['literal'], 'literal pair')} read, {pairs['skipped']:,} skipped")
    if "outputs_read" in totals:
        parts.append(f"{counted(totals['outputs_read'], 'output')} read")
    if totals["waived"]:
        parts.append(f"{counted(totals['waived'], 'item')} waived")
    return "; ".join(parts)


def ending(audit: Audit) -> str:
    """Why the audit was accepted or rejected."""
    if audit.cause is None:
        return _passed(audit)
    if has_error(audit.general):
        return "a file could not be audited to its end"
    if audit.cause in audit.general:
        return audit.cause.message
    if audit.cause.severity is not Severity.ERROR:
        return "a strict audit fails on review and unchecked"
    waived = any(row.waivers for row in audit.rows if row.outcome is Outcome.WRONG)
    return "a wrong item is not waived" if waived else counted(audit.counts[Outcome.WRONG], "wrong item")


def _passed(audit: Audit) -> str:
    said = "every wrong item is waived" if audit.counts[Outcome.WRONG] else "no item was found wrong"
    if waiting := audit.awaiting_review:
        said += f", but {counted(waiting, 'item')} {'waits' if waiting == 1 else 'wait'} for review"
    return f"no key was verified; {said}" if audit.status == "parsed" else said


def _with_working(findings: Sequence[Finding]) -> list[str]:
    lines = []
    for finding in findings:
        lines += finding_lines([finding])
        lines += [f"    {plain(step)}" for step in finding.working]
    return lines


def _skipped_lines(skipped: list[Finding]) -> list[str]:
    lines = finding_lines(skipped[:_LISTED_NOTES])
    if len(skipped) > _LISTED_NOTES:
        lines.append(f"and {len(skipped) - _LISTED_NOTES:,} more skipped; --json and --html list them")
    return lines


def _group_lines(group: Group) -> list[str]:
    is_note = group.cause.severity is Severity.NOTE
    shown = group.findings[: _EXAMPLES if is_note else _LISTED_FAULTS]
    such_as = ", such as" if group.items > len(shown) else ""
    lines = [f"{styled(group.label, group.cause.severity)}: {counted(group.items, 'item')}{such_as}"]
    if not is_note:
        rest = [f"and {group.items - len(shown):,} more; see --json or --html"] if such_as else []
        return lines + _with_working(shown) + rest
    for each in shown:
        place = each.file if each.line is None else f"{each.file}:{each.line}"
        lines.append(plain(f"    {place} in {each.item_id}: {each.message}"))
    return lines
