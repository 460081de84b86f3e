"""Pieces of Markdown. Supplied text stands only in code spans and fences that it cannot close."""

import re
from collections.abc import Iterable, Sequence

from instrument.pages.terminal import plain


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    ticks = _ticks(text, 1)
    pad = " " if not text or text != text.strip("` ") else ""
    return f"{ticks}{pad}{plain(text)}{pad}{ticks}"


def fenced(text: str) -> str:
    ticks = _ticks(text, 3)
    return "\n".join([f"{ticks}text", *map(plain, text.split("\n")), ticks, ""])


def cell(text: str) -> str:
    # A pipe ends a cell even inside a code span, and renderers differ on a backslash before one.
    return code(text.replace("|", r"\x7c"))


def table_rows(rows: Iterable[Sequence[str]]) -> list[str]:
    return [f"| {' | '.join(row)} |" for row in rows]
