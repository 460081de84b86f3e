"""A page on disk: its visible text, places in its source, and the same bytes with figures replaced."""

import html
import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from instrument.core import limits
from instrument.core.files import read_bounded
from instrument.core.findings import Refusal
from instrument.core.text import MARK, Decoded, decode
from instrument.gate.figures import Figure
from instrument.gate.prose import Prose
from instrument.gate.visible_html import visible_html
from instrument.gate.visible_markdown import visible_markdown

# What opens a footnote's mark, which is often a link or in brackets.
_NOTE = re.compile(r"\[\^|<sup\b[^<>]*+>(?:\[|<a\b[^<>]*+>)*+", re.IGNORECASE)


class Page:
    def __init__(self, file: str) -> None:
        if not os.path.isfile(file):
            raise Refusal("GATE_PAGE", "the page is not a regular file", file=file)
        self.file = file
        decoded = _read(file)
        self._saved, self._encoding, self._source = decoded.saved, decoded.encoding, decoded.text
        self._lines = [0, *(found.end() for found in re.finditer("\n", self._source)), len(self._source) + 1]
        is_html = file.lower().endswith((".html", ".htm", ".xhtml"))
        self._visible = visible_html(self._source) if is_html else visible_markdown(self._source)
        if self._visible.unclosed:
            opening, offset = self._visible.unclosed
            message = f"an unclosed {opening} hides the rest of the page; close it or mark it as code"
            raise Refusal("GATE_PAGE", message, **self._place(offset))
        self._notes = {found.end() for found in _NOTE.finditer(self._source)}
        self.prose = Prose(self._visible.text)

    def shown(self, start: int, end: int) -> str:
        return self._visible.text[start:end]

    def place(self, figure: Figure) -> dict[str, Any]:
        return self._place(self._visible.starts[figure.start])

    def _place(self, offset: int) -> dict[str, Any]:
        line = min(bisect_right(self._lines, offset), len(self._lines) - 1)
        return {"file": self.file, "line": line, "column": offset - self._lines[line - 1] + 1}

    def line(self, number: int) -> str:
        return self._source[self._lines[number - 1] : self._lines[number] - 1]

    def can_rewrite(self, figure: Figure) -> bool:
        """Whether the source span is just the number, and is neither a link's target nor a note's mark."""
        starts, ends = self._visible.starts, self._visible.ends
        first = starts[figure.start]
        if first in self._visible.locked or first in self._notes:
            return False
        for index in range(figure.start, figure.number_end):
            char = self._visible.text[index]
            if not char.isspace() and html.unescape(self._source[starts[index] : ends[index]]) != char:
                return False
        return all(
            not self._source[ends[index - 1] : starts[index]].strip(" \t\n>")
            for index in range(figure.start + 1, figure.number_end)
        )

    def rewritten(self, numbers: Mapping[Figure, str]) -> bytes:
        """The file's bytes with these figures' numbers replaced, and nothing else changed."""
        mark = len(MARK) if self._saved.startswith(MARK) else 0
        # Where each CRLF stands in the source, which has one character for it.
        endings = re.finditer("\r\n", self._saved)
        shortened = [found.start() - mark - earlier for earlier, found in enumerate(endings)]

        def as_saved(offset: int) -> int:
            return offset + mark + bisect_left(shortened, offset)

        parts, done = [], 0
        for figure in sorted(numbers, key=lambda figure: figure.start):
            parts.append(self._saved[done : as_saved(self._visible.starts[figure.start])])
            parts.append(numbers[figure].translate(self._spellings(figure)))
            done = as_saved(self._visible.ends[figure.number_end - 1])
        parts.append(self._saved[done:])
        return "".join(parts).encode(self._encoding, "surrogateescape")

    def _spellings(self, figure: Figure) -> dict[int, str]:
        """How the source writes this figure's sign and separator, which may be as entities."""
        seen = self._visible
        return {
            ord(seen.text[index]): self._source[seen.starts[index] : seen.ends[index]]
            for index in range(figure.start, figure.number_end)
            if not seen.text[index].isascii()
        }


def _read(file: str) -> Decoded:
    data = read_bounded(file, limits.PAGE_BYTES, "GATE_PAGE", "GATE_PAGE")
    with suppress(UnicodeDecodeError):
        decoded = decode(data, windows_1252=True)
        if "\0" not in decoded.saved:
            return decoded
    raise Refusal("GATE_PAGE", "the page is not text; save it as UTF-8", file=file)
