"""Pieces of terminal output. Supplied text goes through `plain`, so that it cannot drive the terminal."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence

from instrument.core.findings import Finding, counted

_STYLES = {"error": "1;31", "review": "1;33", "note": "1;36", "good": "1;32", "bold": "1", "dim": "2"}
_EXCERPT_WIDTH = 100
_STATE_WORDS = {
    "supported": "correct",
    "rejected": "incorrect",
    "same_verdicts": "same verdicts",
    "worker_error": "call failed",
    "result_manifest_error": "row unusable",
    "verification_error": "not checked",
    "not_exercised": "not exercised",
    "fixed_on_case": "fixed on this case",
    "still_failing": "still failing",
}


def plain(text: str) -> str:
    """Text with control, direction and surrogate characters shown as escapes."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def styled(text: str, style: str) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not _is_terminal():
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def state_word(state: str) -> str:
    """What people are told. JSON keeps the state's own name."""
    return _STATE_WORDS.get(state, state)


def finding_lines(findings: Iterable[Finding]) -> list[str]:
    lines = []
    for finding in findings:
        place = ":".join(
            str(part) for part in (finding.file, finding.line, finding.column) if part is not None
        )
        label = styled(f"{finding.severity} {finding.code}", finding.severity)
        item = f" in {plain(finding.item_id)}" if finding.item_id else ""
        lines.append(f"{plain(place)}{': ' if place else ''}{label}{item}: {plain(finding.message)}")
        if finding.excerpt and finding.column and finding.severity != "note":
            lines += _with_caret(finding.excerpt, finding.column)
    return lines


def refusal_lines(findings: Sequence[Finding], status: str = "rejected") -> list[str]:
    errors = sum(finding.severity == "error" for finding in findings)
    label = styled(status.replace("_", " "), "error")
    hint = f"`instrument explain {findings[0].code}` says more."
    return [*finding_lines(findings), f"{label}: {counted(errors, 'error')}. {hint}"]


def note_lines(warnings: Sequence[str]) -> list[str]:
    return [f"{styled('note', 'note')}: {plain(text)}" for text in warnings]


def table_lines(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Aligned columns that never wrap or drop text. A column of numbers is set to the right."""
    cells = [[plain(cell) for cell in row] for row in (columns, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    numeric = [all(not c.strip("-0123456789,.%") for c in column[1:]) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        pads = (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        set_out = (p + c if right else c + p for c, p, right in zip(row, pads, numeric, strict=True))
        lines.append("  ".join(set_out).rstrip())
    return [styled(lines[0], "bold"), *lines[1:]]


def _width(text: str) -> int:
    """The columns that it takes on a terminal: two for a wide letter, and none for an accent on its own."""
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def _with_caret(excerpt: str, column: int) -> list[str]:
    start = max(0, column - 1 - _EXCERPT_WIDTH * 2 // 3) if len(excerpt) > _EXCERPT_WIDTH else 0
    end = start + _EXCERPT_WIDTH
    before = plain(excerpt[start : column - 1].replace("\t", "    "))
    after = plain(excerpt[column - 1 : end].replace("\t", "    "))
    if start > 0:
        before = f"...{before}"
    if end < len(excerpt):
        after = f"{after}..."
    return [f"    {before}{after}", "    " + " " * _width(before) + styled("^", "error")]
