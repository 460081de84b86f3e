"""A JSON file with its text, so that a finding about a value can be given that value's line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from instrument.core.files import read_bounded
from instrument.core.findings import Finding, Pointer, Refusal
from instrument.core.schemas import schema
from instrument.core.strict_json import loads, value_offsets
from instrument.core.text import decode_text, place_at


@dataclass(frozen=True)
class Document:
    """`file` is None when the document was given as bytes."""

    file: str | None
    raw: bytes
    text: str
    fields: Any

    @classmethod
    def decode(cls, file: str | None, raw: bytes, code: str, *, nan: bool = False) -> Self:
        try:
            text = decode_text(raw, code)
            return cls(file, raw, text, loads(text, code, nan=nan))
        except Refusal as refusal:
            raise refusal.placed(file=file) from None

    @classmethod
    def read(cls, file: str, limit: int, code: str) -> Self:
        return cls.decode(file, read_bounded(file, limit, code, code), code)

    def require(self, schema_name: str) -> None:
        """Refuse the document unless it fits a shipped schema."""
        with self.placing():
            schema(schema_name).check(self.fields)

    @contextmanager
    def placing(self) -> Iterator[None]:
        """A refusal from within the block gets its places in this document."""
        try:
            yield
        except Refusal as refusal:
            raise Refusal.of(map(self.place, refusal.findings)) from None

    def place(self, finding: Finding, prefix: Pointer = ()) -> Finding:
        """Give a finding the line of the value that it points to, unless it is in another file."""
        if finding.file not in (None, self.file):
            return finding
        return finding.placed(file=self.file, **self.place_of((*prefix, *finding.pointer)))

    def place_of(self, pointer: Pointer) -> dict[str, Any]:
        """The place of the value at `pointer`, or of the nearest value that encloses it."""
        while pointer not in self._offsets:
            pointer = pointer[:-1]
        return place_at(self.text, self._offsets[pointer])

    @cached_property
    def _offsets(self) -> dict[Pointer, int]:
        return dict(value_offsets(self.text))
