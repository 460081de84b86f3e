"""The text that a reader of HTML sees, with the source span of each character."""

import html
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from instrument.gate.figures import GROUP_SPACES

_UNSEEN = {"script", "style", "template"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
# Any other tag parts the text on its two sides. `sup` must, or a footnote mark would join a number.
_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins"),
    *("kbd", "mark", "nobr", "output", "q", "s", "samp", "small", "span", "strike", "strong", "time", "tt"),
    *("u", "var", "wbr"),
}
# Takes `10<sup>5</sup>` and `2<sup>-8</sup>` for powers. After any other number it is a footnote mark.
_RAISED_DIGITS = re.compile(r"<sup\b[^<>]*+>(?:<(?:i|em|b)>)?(?:[-+−–]|&#?\w++;)?[0-9]", re.IGNORECASE)
_BASE = re.compile(r"(?<![0-9.,])(?:10|2)\Z")
_ZERO_WIDTH = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_CHARACTER = re.compile(
    r"&(?:#[0-9]{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[a-zA-Z][a-zA-Z0-9]{1,31};?)|.", re.DOTALL
)


@dataclass(frozen=True)
class Visible:
    """White space is one character: a newline between blocks or cells, else a space of some kind."""

    text: str
    starts: "array[int]"
    ends: "array[int]"
    unclosed: tuple[str, int] | None = None
    """What hides the rest of the page, and its source offset."""
    locked: frozenset[int] = frozenset()
    """Source offsets of text that also says where a link goes."""


def visible_html(source: str) -> Visible:
    reader = _Reader(source)
    # With no ampersand, the parser reports text at its length in the source. It is never closed: a browser
    # drops an unfinished tag or comment too, and `close` takes quadratic time over many of them.
    reader.feed(source.replace("&", "?"))
    return Visible("".join(reader.text), reader.starts, reader.ends, reader.unclosed())


class _Reader(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.text: list[str] = []
        self.starts, self.ends = array("i"), array("i")
        self._source = source
        self._lines = [0, *(found.end() for found in re.finditer("\n", source))]
        self._unseen: str | None = None
        self._unseen_start = self._depth = 0
        self._preformatted = False
        self._break = -1
        """The index in `text` of the last `br`."""

    def unclosed(self) -> tuple[str, int] | None:
        if self._unseen:
            return f"<{self._unseen}>", self._unseen_start
        return ("<!--", self._offset()) if self.rawdata.startswith("<!--") else None

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # The inherited method raises on `<![x`, which a browser takes for a comment.
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == self._unseen == "p":
            # Paragraphs do not nest: one ends where the next starts.
            self._unseen = None
        if not self._unseen and (tag in _UNSEEN or ("hidden" in dict(attrs) and tag not in _VOID)):
            self._unseen, self._unseen_start, self._depth = tag, self._offset(), 0
        if tag == self._unseen:
            self._depth += 1
        if tag == "pre":
            self._preformatted = True
        if self._opens_exponent():
            self._append("^", self._offset(), self._offset() + 1)
        else:
            self._part(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._depth -= 1
            self._unseen = tag if self._depth else None
        if tag == "pre":
            self._preformatted = False
        self._part(tag)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            for char, start, end in self._characters(self._offset(), len(data)):
                self._add(char, start, end)

    def _opens_exponent(self) -> bool:
        is_raised = not self._unseen and _RAISED_DIGITS.match(self._source, self._offset())
        return bool(is_raised and _BASE.search("".join(self.text[-len("-10") :])))

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def _part(self, tag: str) -> None:
        if tag not in _INLINE and tag not in _UNSEEN and not self._unseen:
            self._space(" " if tag == "br" else "\n", self._offset(), self._offset() + 1)
            if tag == "br":
                self._break = len(self.text) - 1

    def _characters(self, start: int, length: int) -> Iterator[tuple[str, int, int]]:
        for found in _CHARACTER.finditer(self._source, start, start + length):
            shown = html.unescape(found[0])
            # What is left of an unknown entity stands for itself, character by character.
            for index, char in enumerate(shown):
                end = found.end() - (len(shown) - 1 - index)
                yield char, end - 1 if index else found.start(), end

    def _add(self, char: str, start: int, end: int) -> None:
        if char.isspace():
            self._space(self._kind_of_space(char), start, end)
        elif char not in _ZERO_WIDTH:
            if self.text and self.text[-1] in GROUP_SPACES and not char.isdigit():
                self.text[-1] = " "
            # Digits on the two sides of a `br` are two numbers, not the groups of one.
            after_break = self._break > 0 and self._break == len(self.text) - 1
            if after_break and char.isdigit() and self.text[-2].isdigit():
                self.text[-1] = "\n"
            self._append(char, start, end)

    def _kind_of_space(self, char: str) -> str:
        previous = self.text[-1] if self.text else ""
        parts_columns = self._preformatted and (char != " " or previous == " ")
        if parts_columns:
            return "\n"
        return char if previous.isdigit() and char in GROUP_SPACES else " "

    def _space(self, char: str, start: int, end: int) -> None:
        if self.text and self.text[-1].isspace():
            self.text[-1] = "\n" if "\n" in (char, self.text[-1]) else " "
            if self.ends[-1] == start:
                self.ends[-1] = end
        else:
            self._append(char, start, end)

    def _append(self, char: str, start: int, end: int) -> None:
        self.text.append(char)
        self.starts.append(start)
        self.ends.append(end)
