"""A spreadsheet's total row. An item may have such an id, so the row is pointed out and never dropped."""

from collections.abc import Iterator

from instrument.core.findings import Finding, Severity, clip

_NAMES = ("total", "totals", "sum", "grand total")


def total_row(last_id: str | None, file: str, line: int | None) -> Iterator[Finding]:
    """The finding, if the id of a file's last row is what a spreadsheet calls its totals."""
    name = " ".join((last_id or "").split()).removesuffix(":")
    # In lower case, `sum` is more likely to name a task than to label a row.
    if name.lower() in _NAMES and name != "sum":
        message = "the last row looks like a total row, and counts like any other; if it is one, delete it"
        yield Finding("TOTAL_ROW", message, Severity.REVIEW, clip(last_id or name, 200), file, line)
