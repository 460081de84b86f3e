"""A report as Markdown. Supplied text stands only in code spans and fences that it cannot close."""

import re
from collections.abc import Iterator

from instrument.pages.run_content import FLAGS, Card, Table, content
from instrument.pages.terminal import plain
from instrument.runs.reports import PublishedReport, RunReport


def markdown_blocks(report: RunReport | PublishedReport) -> Iterator[str]:
    """The page, one block at a time. Each ends with a newline, and a blank line goes between them."""
    shown = content(report)
    yield f"# Run report\n\n{shown.totals}.\n\n{shown.decision}\n"
    yield "".join(f"- {name}: {_code(text)}\n" for name, text in shown.facts)
    for table in filter(None, [*shown.tables, shown.difficulty]):
        yield _table(table)
    yield "## Warnings\n\n" + _fenced("\n".join(map(plain, shown.overview["warnings"])))
    yield "## Attempts\n"
    yield from map(_card, shown.cards)


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks = _ticks(text, 1)
    pad = " " if not text or text != text.strip("` ") else ""
    return f"{ticks}{pad}{plain(text)}{pad}{ticks}"


def _fenced(text: str) -> str:
    ticks = _ticks(text, 3)
    return "\n".join([f"{ticks}text", *map(plain, text.split("\n")), ticks, ""])


def cell(text: str) -> str:
    # A pipe ends a cell even inside a code span, and renderers differ on a backslash before one.
    return _code(text.replace("|", r"\x7c"))


def _table(table: Table) -> str:
    rows = [[cell(name), *rest] for name, *rest in table.rows]
    rule = ["---", *["---:"] * (len(table.columns) - 1)]
    body = "".join(f"| {' | '.join(row)} |\n" for row in (table.columns, rule, *rows))
    return f"## {table.title}\n\n{body}" + (f"\n{table.note}\n" if table.note else "")


def _card(card: Card) -> str:
    heading = ", ".join([card.state, *(FLAGS[flag] for flag in card.flags)])
    fields = "".join(f"- {name}: {_code(text)}\n" for name, text in card.fields.items() if name != "response")
    response = "\n" + _fenced(card.fields["response"]) if "response" in card.fields else ""
    return f"### {_code(card.id)}: {heading}\n\n{fields}{response}"
