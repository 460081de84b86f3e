"""Lines of CSV or TSV to cells.

`csv.reader` splits a well-formed row that fits one line. It cannot do the rest: it takes no spaces round a
quoted cell, cannot go back after a stray quote, and has a size limit that is process-wide.
"""

import codecs
import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.readers.lines import check_row_size

Line = tuple[int, bytes]
Split = tuple[int, bytes, list[str] | Refusal]
"""A row's first line, its raw text, and its cells. Undecodable bytes stand in cells as surrogates."""

# Takes `-3`, `1,200.50` and `1.200,50`; leaves `3/4` and `$5`.
NUMERIC = re.compile(r"\s*+[-+]?[0-9.][0-9.,]*+\s*+")
_QUOTED = re.compile(r'(?:[^"]++|"")*+')
_OPENING = re.compile(r' *+"')


class Splitter:
    def __init__(self, lines: Iterable[Line], delimiter: str) -> None:
        self.width = 0
        """The number of cells in the header, once that is known."""
        self._lines = iter(lines)
        self._delimiter = delimiter
        self._closing = re.compile(f'" *+(?={re.escape(delimiter)}|$)')
        self._again: deque[Line] = deque()
        self._rereadings = 0

    def __iter__(self) -> Iterator[Split]:
        while first := self._next():
            number, raw = first[0], first[1].removeprefix(codecs.BOM_UTF8)
            if not self._again:
                self._rereadings = 0
            if not raw:
                continue
            taken: list[Line] = []
            try:
                cells = self._cells(raw, taken)
            except Refusal as refusal:
                if refusal.findings[0].line:
                    raise
                self._again.extendleft(reversed(taken))
                if taken:
                    self._rereadings += 1
                yield number, raw, _text(raw).split("\t") if self._is_unquoted_tsv(raw, refusal) else refusal
            else:
                yield number, _joined(raw, taken), cells

    def _is_unquoted_tsv(self, raw: bytes, refusal: Refusal) -> bool:
        """Much TSV is written with no quoting at all, so that a quote is just a character."""
        return self._delimiter == "\t" and refusal.code == "ROW_QUOTE" and raw.count(b"\t") + 1 == self.width

    def _next(self) -> Line | None:
        return self._again.popleft() if self._again else next(self._lines, None)

    def _cells(self, raw: bytes, taken: list[Line]) -> list[str]:
        check_row_size(raw)
        if b'"' not in raw:
            return _text(raw).split(self._delimiter)
        if b' "' not in raw:
            with suppress(csv.Error):
                return next(csv.reader([_text(raw)], delimiter=self._delimiter, strict=True))
        cells = self._with_quotes(raw, taken)
        if taken and self._are_rows(_joined(raw, taken)):
            message = f"a quote joins this row to those up to line {taken[-1][0]}; remove or double it"
            raise Refusal("ROW_QUOTE", message)
        return cells

    def _with_quotes(self, raw: bytes, taken: list[Line]) -> list[str]:
        text, at, room = _text(raw), 0, limits.ROW_BYTES - len(raw)
        cells: list[str] = []
        while at <= len(text):
            if opening := _OPENING.match(text, at):
                parts, at = [], opening.end()
                while (end := _quote_at(text, at)) == len(text):
                    parts.append(text[at:])
                    line = self._continuation(taken, room)
                    text, at, room = _text(line), 0, room - len(line) - 1
                closing = self._closing.match(text, end)
                if not closing:
                    raise Refusal("ROW_QUOTE", "a cell's opening quote is not closed at the end of the cell")
                cells.append("\n".join([*parts, text[at:end]]).replace('""', '"'))
                at = closing.end() + 1
            else:
                end = text.find(self._delimiter, at)
                cells.append(text[at:] if end < 0 else text[at:end])
                at += len(cells[-1]) + 1
        if taken and self.width and any(map(str.strip, cells[self.width :])):
            raise Refusal("ROW_QUOTE", "a quote joins this row to later lines, which gives too many cells")
        return cells

    def _continuation(self, taken: list[Line], room: int) -> bytes:
        line = self._next() if self._rereadings < limits.STRAY_QUOTES else None
        if line is None:
            raise Refusal("ROW_QUOTE", "a cell's opening quote is never closed")
        taken.append(line)
        if len(line[1]) >= room:
            raise Refusal("ROW_SIZE", f"a cell's opening quote is not closed in {limits.ROW_BYTES:,} bytes")
        return line[1]

    def _are_rows(self, joined: bytes) -> bool:
        """Two stray quotes can make valid CSV. Then each line is a full row, with numbers in like places."""
        shapes = set()
        for line in filter(None, joined.split(b"\n")):
            cells = _text(line).split(self._delimiter)
            if len(cells) != self.width:
                return False
            shapes.add(tuple(bool(NUMERIC.fullmatch(cell.strip('"'))) for cell in cells))
        return self.width > 1 and len(shapes) == 1 and any(shapes.pop())


def _joined(raw: bytes, taken: list[Line]) -> bytes:
    return b"\n".join([raw, *(line for _, line in taken)]) if taken else raw


def _text(raw: bytes) -> str:
    return raw.decode(errors="surrogateescape")


def _quote_at(text: str, start: int) -> int:
    """Where the next quote that is not doubled stands, or else the end."""
    found = _QUOTED.match(text, start)
    return found.end() if found else start
