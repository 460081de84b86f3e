"""Values in a results file: by path, as exact numbers, and as rows to be counted."""

import re
from collections import defaultdict
from fractions import Fraction
from typing import Any

from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.core.pointers import steps_of
from instrument.core.strict_json import Number, describe
from instrument.gate.setup import Fact

ABSENT = object()
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE]([-+]?[0-9]+))?")
_Column = dict[type, dict[object, set[int]]]
"""The rows that have each value of each type."""


class Rows:
    """Each field is looked up once in each row, however many facts ask about it."""

    def __init__(self, rows: list[Any], file: str) -> None:
        self._rows, self._file = rows, file
        self._columns: dict[str, _Column] = {}

    def matching(self, fact: Fact) -> int:
        if not (fact.where and self._rows):
            return len(self._rows)
        found = []
        for name, wanted in fact.where.items():
            column, (kind, value) = self._column(name), _typed(wanted)
            if kind not in column:
                field = f"the field {describe(name)} with a value like {describe(wanted)}"
                raise Refusal("GATE_FACT", f"{fact.name}: no row of {self._file} has {field}")
            found.append(column[kind].get(value, set()))
        return len(found[0] if len(found) == 1 else set.intersection(*found))

    def _column(self, name: str) -> _Column:
        if name not in self._columns:
            column: _Column = defaultdict(lambda: defaultdict(set))
            for number, row in enumerate(self._rows):
                kind, value = _typed(follow(row, name))
                if kind not in (list, dict):
                    column[kind][value].add(number)
            self._columns[name] = column
        return self._columns[name]


def _typed(value: object) -> tuple[type, object]:
    """Equal only for values of one JSON type: `true`, `1` and `"1"` all differ."""
    if isinstance(value, Number):
        exact = exact_number(value.text)
        return Number, value if exact is None else exact
    return (Number, exact_number(repr(value))) if type(value) in (int, float) else (type(value), value)


def follow(value: Any, path: str) -> Any:
    is_pointer = path.startswith("/") or not path
    steps = steps_of(path) if is_pointer else path.split(".")
    for step in steps:
        if isinstance(value, list) and re.fullmatch("[0-9]{1,9}", step) and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step, ABSENT) if isinstance(value, dict) else ABSENT
    return value


def exact_number(text: str) -> Fraction | None:
    found = _NUMBER.fullmatch(text) if len(text) <= limits.FIGURE_DIGITS else None
    return Fraction(text) if found and abs(int(found[1] or 0)) <= limits.FIGURE_DIGITS else None
