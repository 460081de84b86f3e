"""Finds where JSON values start and end in a stream, without decoding them."""

import codecs
import re
from collections.abc import Iterator

from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.core.strict_json import describe, loads
from instrument.readers.streams import Chunks

# No valid string holds a line end. Stopping there keeps a stray quote from spoiling later lines.
_INSIDE = rb'(?:[^"\\\n]++|\\.)*+'
_TO_STRING_END = re.compile(_INSIDE)
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"' + _INSIDE + rb'")*+')
_FLAT_OBJECT = re.compile(rb"\{" + _TO_BRACKET.pattern + rb"\}")
_OPENERS = re.compile(rb"[\[{]++")
_CLOSERS = re.compile(rb"[\]}]++")
_BARE = re.compile(rb"[^,\[\]{}\n]*+")
_SPACE = re.compile(rb"(?:\s++|\xef\xbb\xbf)*+")


class Scanner:
    def __init__(self, chunks: Chunks) -> None:
        self._chunks = filter(None, chunks)
        self._data = b""
        self._at = 0
        self._line, self._counted = 1, 0
        # Of the value being read: where it starts in `_data`, and its part in earlier chunks.
        self._start: int | None = None
        self._kept = bytearray()
        self._size = 0

    @property
    def line(self) -> int:
        self._line += self._data.count(b"\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def peek(self) -> bytes:
        """The next byte that is not white space; empty at the end."""
        mark = self._pass(_SPACE)
        while (not mark or (mark == b"\xef" and self._may_cut_a_bom())) and self._more():
            mark = self._pass(_SPACE)
        return mark

    def elements(self) -> Iterator[None]:
        """Stops before each element of the array or object that starts here, for the caller to read it."""
        closer = b"]" if self.peek() == b"[" else b"}"
        self._at += 1
        if self.peek() != closer:
            yield
            while self.peek() != closer:
                self._take(b",", f"a comma or {closer.decode()}")
                self.peek()
                yield
        self._at += 1

    def members(self) -> Iterator[str]:
        """As `elements`, with the key of each of an object's values."""
        for _ in self.elements():
            if self.peek() != b'"':
                raise self.unexpected("a key in double quotes")
            try:
                key = loads(self.value().decode(errors="backslashreplace"), "FILE_BROKEN")
            except Refusal as refusal:
                raise Refusal(refusal.code, refusal.findings[0].message, line=self.line) from None
            self._take(b":", "a colon")
            self.peek()
            yield key

    def value(self) -> bytes:
        """The text of the next value. One past the row limit is cut short, but is still past it."""
        mark = self.peek()
        if flat := _FLAT_OBJECT.match(self._data, self._at):
            self._at = flat.end()
            return flat[0]
        if mark in b",]}":
            raise self.unexpected("a value")
        self._start, self._kept, self._size = self._at, bytearray(), 0
        if mark == b'"':
            self._string()
        elif mark in b"[{":
            self._brackets()
        else:
            while not self._pass(_BARE) and self._more():
                pass
        raw, self._start = bytes(self._kept) + self._data[self._start : self._at], None
        return raw

    def unexpected(self, expected: str) -> Refusal:
        mark = self.peek()
        found = describe(mark.decode(errors="backslashreplace")) if mark else "the end of the file"
        return Refusal("FILE_BROKEN", f"not valid JSON: found {found}, expected {expected}", line=self.line)

    def _may_cut_a_bom(self) -> bool:
        """Whether a byte order mark that started here would lie across the end of the chunk."""
        return len(self._data) - self._at < len(codecs.BOM_UTF8)

    def _take(self, mark: bytes, expected: str) -> None:
        if self.peek() != mark:
            raise self.unexpected(expected)
        self._at += 1

    def _pass(self, pattern: re.Pattern[bytes]) -> bytes:
        if found := pattern.match(self._data, self._at):
            self._at = found.end()
        return self._data[self._at : self._at + 1]

    def _string(self) -> bool:
        """Pass a string, and say whether it was closed before its line ended."""
        self._at += 1
        while (mark := self._pass(_TO_STRING_END)) != b'"':
            if mark == b"\n" or self._at + 1 < len(self._data) or not self._more():
                if mark == b"\\":
                    self._at += 1
                return False
        self._at += 1
        return True

    def _brackets(self) -> None:
        line, depth = self.line, 0
        while True:
            mark = self._pass(_TO_BRACKET)
            start = self._at
            if not mark:
                if not self._more():
                    message = "not valid JSON: the file ends inside the value that starts here"
                    raise Refusal("FILE_BROKEN", message, line=line)
            elif mark == b'"':
                if not self._string() and self.line == line and self._ends_row():
                    return
            elif mark in b"[{":
                self._pass(_OPENERS)
                depth += self._at - start
            else:
                self._pass(_CLOSERS)
                self._at = min(self._at, start + depth)
                depth -= self._at - start
                if not depth:
                    return

    def _ends_row(self) -> bool:
        """In an array with a row to a line, a stray quote hides the row's closing brace."""
        if self._data.endswith(b"},", 0, self._at):
            self._at -= 1
        return self._data.endswith(b"}", 0, self._at)

    def _more(self) -> bool:
        chunk = next(self._chunks, None)
        if chunk is None:
            return False
        # `_ends_row` looks back at the last two bytes.
        back = min(2, self._at)
        self._line, self._counted = self.line, back
        if self._start is not None:
            if self._size <= limits.ROW_BYTES:
                self._kept += self._data[self._start : self._at]
            self._size += self._at - self._start
            self._start = back
            if self._size > limits.SKIPPED_BYTES:
                message = f"the row has not ended after {limits.SKIPPED_BYTES:,} bytes"
                raise Refusal("ROW_SIZE", message, line=self._line)
        self._data, self._at = self._data[self._at - back :] + chunk, back
        return True
