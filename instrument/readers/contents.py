"""What the readers of all formats give, and the rules that they share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from msgspec import Struct

from instrument.core.findings import Finding, Refusal, clip
from instrument.core.strict_json import describe

_EXCERPT = 500

Record = tuple[int | None, dict[str, Any] | Finding]
"""The line on which a row starts, and its fields or the reason why it has none."""

MEDIA = "every column of media"
"""Among the wanted names, asks for media too, in each row that can hold them. No folded name has a blank."""


class Row(Struct, frozen=True):
    """`position` counts data rows from 1, unreadable ones too. A row with a `problem` has no fields."""

    position: int
    line: int | None
    fields: dict[str, Any]
    problem: Finding | None
    member: str | None = None
    """In a zip or a folder, the path of the file that `line` counts in, as `data.zip/test.csv`."""


@dataclass(frozen=True)
class Contents:
    format: str
    description: str
    records: Iterator[Record]
    headerless: bool = False
    semicolons: bool = False
    class_labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@lru_cache(maxsize=64)
def fold(name: str) -> str:
    return "_".join(name.casefold().split())


def unreadable(refusal: Refusal, line: int | None, raw: bytes) -> Finding:
    """The refusal of one row, placed at the row's start."""
    found = refusal.findings[0]
    # A character takes up to four bytes, and one more character shows `clip` that the row goes on.
    start = raw[: 4 * (_EXCERPT + 1)]
    excerpt = clip(start.decode(errors="backslashreplace"), _EXCERPT)
    in_excerpt = found.line == 1 and (found.column or 0) < _EXCERPT
    column = found.column if in_excerpt else None
    return Finding(found.code, found.message, line=line, column=column, excerpt=excerpt)


def row_text(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        message = f"byte 0x{raw[error.start]:02x} does not fit the file's encoding; save the file as UTF-8"
        raise Refusal("ROW_ENCODING", message) from None


def column_names(header: Iterable[str], wanted: Collection[str], line: int | None) -> tuple[list[str], str]:
    """A name of its own for each column, and a remark for the description if one was repeated."""
    written = [name.strip() or f"column {number}" for number, name in enumerate(header, 1)]
    taken = set(map(fold, written))
    seen: Counter[str] = Counter()
    names, remark = [], ""
    for name in written:
        key = fold(name)
        seen[key] += 1
        if seen[key] == 1:
            names.append(name)
            continue
        if key in wanted:
            message = f"more than one column is named {describe(name)}; rename or remove one"
            raise Refusal("DUPLICATE_COLUMN", message, line=line)
        while fold(other := f"{name} ({seen[key]})") in taken:
            seen[key] += 1
        names.append(other)
        remark = remark or f", repeated column {describe(name)} read as {describe(other)}"
    return names, remark
