"""A first pass over a JSON object, to find where in it the rows are."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.readers.contents import fold
from instrument.readers.json_lines import json_row
from instrument.readers.json_scanner import Scanner

Path = tuple[str, ...]

_SAMPLE = 100


@dataclass(frozen=True)
class Holder:
    """An array of objects, or an object whose values are objects."""

    path: Path
    names: frozenset[str]
    """The wanted fields that its first rows have; all their fields, if none is wanted."""
    hits: int
    rows: int


class Survey:
    def __init__(self, wanted: Collection[str]) -> None:
        self.holders: list[Holder] = []
        self._wanted = frozenset(wanted)
        # Of each member at the top: an object's first keys, an array's length, or None.
        self._shapes: dict[str, frozenset[str] | int | None] = {}

    def holds_columns(self, *, lists: bool) -> bool:
        """Whether the object is a table written column by column, as objects or, with `lists`, arrays."""
        shapes = set(self._shapes.values())
        plain = self._shapes.keys() - {fold(each.path[0]) for each in self.holders if each.path}
        has_wanted_column = not self._wanted.isdisjoint(plain)
        rows_suffice = not has_wanted_column and any(each.hits for each in self.holders)
        numbered_alike = len(shapes) == 1 < len(self._shapes) and all(map(_is_numbered, shapes))
        # A column of objects looks like rows keyed by id, but for the plain columns numbered as it is.
        if plain and numbered_alike and not rows_suffice:
            return True
        if any(each.hits > len(self._wanted & self._shapes.keys()) for each in self.holders):
            return False
        if self._shapes.keys() == {"columns", "index", "data"} and not self.holders:
            return True
        if len(shapes) != 1 or not has_wanted_column:
            return False
        shape = shapes.pop()
        if not shape:
            return False
        if isinstance(shape, int):
            # Lists of one element make one row, whichever way they are read.
            return lists and len(self._shapes) > 1 and shape > 1
        return self._wanted.isdisjoint(shape)

    def nests_one_object(self) -> bool:
        """Whether the wanted fields are in one object that stands beside others, as FinQA's `qa` does."""
        objects = [shape for shape in self._shapes.values() if isinstance(shape, frozenset)]
        holding = [names for names in objects if not self._wanted.isdisjoint(names)]
        holds_rows = any(each.hits and (each.path or each.rows > 1) for each in self.holders)
        return len(self._shapes) > 1 and len(holding) == 1 and not holds_rows

    def chosen(self) -> list[Holder]:
        """The holder with the most wanted fields, and all like it, such as `train` beside `test`."""
        if not self.holders:
            return []
        best = max(self.holders, key=lambda each: (each.hits, -len(each.path), each.rows))
        return [each for each in self.holders if each.names == best.names]

    def object(self, scanner: Scanner, path: Path = ()) -> set[str]:
        """Note the holders in the object that starts here, and give its first keys."""
        first = len(self.holders)
        own: set[str] = set()
        inner: Counter[str] = Counter()
        members = objects = 0
        settled = False
        try:
            for key in scanner.members():
                members += 1
                mark = scanner.peek()
                shape: frozenset[str] | int | None = None
                if settled or mark not in (b"[", b"{") or len(path) >= limits.JSON_WRAPPERS:
                    scanner.value()
                elif mark == b"[":
                    shape = self._array(scanner, (*path, key))
                else:
                    shape = frozenset(self.object(scanner, (*path, key)))
                    if members <= _SAMPLE:
                        inner.update(shape)
                        objects += 1
                if members <= _SAMPLE:
                    own.add(fold(key))
                    if not path:
                        self._shapes[fold(key)] = shape
                if members == _SAMPLE:
                    settled = self._keyed(path, first, inner, objects, members)
                if members >= _SAMPLE and len(self.holders) > limits.JSON_ARRAYS:
                    break
        finally:
            # The rows before a fault are still to be given.
            if members < _SAMPLE:
                self._keyed(path, first, inner, objects, members)
        if len(self.holders) > limits.JSON_ARRAYS:
            message = f"the object holds more than {limits.JSON_ARRAYS:,} arrays of rows; use JSON Lines"
            raise Refusal("FILE_LIMIT", message, line=scanner.line)
        return own

    def _array(self, scanner: Scanner, path: Path) -> int:
        """Note the array that starts here if it holds rows, and give its length."""
        names: set[str] = set()
        rows = length = 0
        try:
            for _ in scanner.elements():
                raw, length = scanner.value(), length + 1
                if raw.startswith(b"{"):
                    rows += 1
                    if rows <= _SAMPLE and isinstance(fields := json_row(raw, 1), dict):
                        names.update(map(fold, fields))
        finally:
            if rows:
                self.holders.append(self._holder(path, names, rows))
        return length

    def _keyed(self, path: Path, first: int, inner: Counter[str], objects: int, members: int) -> bool:
        """Take the object for rows keyed by id, if its values are alike and hold nothing better."""
        holder, within = self._holder(path, inner, objects), self.holders[first:]
        mostly_objects = 2 * objects >= members
        share_a_field = max(inner.values(), default=0) > max(1, objects // 2)
        alike = holder.hits > 0 or share_a_field
        better_within = any(each.hits > holder.hits for each in within)
        as_good_member = any(len(each.path) == len(path) + 1 and each.hits >= holder.hits for each in within)
        if not mostly_objects or not alike or better_within or as_good_member:
            return False
        self.holders[first:] = [holder]
        return True

    def _holder(self, path: Path, names: Collection[str], rows: int) -> Holder:
        hits = self._wanted.intersection(names)
        return Holder(path, hits or frozenset(names), len(hits), rows)


def _is_numbered(shape: frozenset[str] | int | None) -> bool:
    return isinstance(shape, frozenset) and "0" in shape and all(map(str.isdecimal, shape))
