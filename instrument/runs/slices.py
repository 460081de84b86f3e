"""Accuracy in each part of a run's items, such as each subject or level."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from instrument.core import limits
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Refusal, clip
from instrument.core.intervals import Clusters
from instrument.readers.contents import fold
from instrument.runs.model import Unit
from instrument.runs.named_data import paired_units
from instrument.runs.statistics import accuracy
from instrument.runs.stored_run import StoredRun

_DIGITS = re.compile(r"([0-9]{1,30})")
_LISTED_FIELDS = 30


@dataclass(frozen=True)
class Slices:
    field: str
    workers: dict[str, list[dict[str, Any]]]
    """For each worker, a row for each value. The items that lack the field come last, under None."""
    values: list[str | None]
    places: Sequence[int]
    """For each item, the place of its value."""

    def by_value(self) -> list[dict[str, dict[str, Any]]]:
        """For each value, every worker's row. All workers have all values, in one order."""
        rows = zip(*self.workers.values(), strict=True)
        return [dict(zip(self.workers, each, strict=True)) for each in rows]

    def to_json(self) -> dict[str, Any]:
        return {"field": self.field, "workers": self.workers}


def slices_by(run: StoredRun, field: str, data: StrPath | None = None) -> Slices:
    """`data` is a data set to take the field from, by item id, in place of what the run stored."""
    if data is None:
        values, places = _grouped(enumerate(run.units), len(run.units), field)
    else:
        values, places = _grouped(paired_units(run, file_names(data)[0]), len(run.units), field)
    workers = {}
    for name, tally in run.tally.known_workers():
        parts: dict[str | None, Clusters] = defaultdict(Clusters)
        for place, n, c in zip(places, tally.attempts_by_item, tally.supported_by_item, strict=True):
            parts[values[place]][n, c] += 1
        workers[name] = [
            {"value": value, "items": parts[value].total(), **accuracy(parts[value])}
            for value in sorted(parts, key=_natural_order)
        ]
    return Slices(field, workers, values, places)


def slice_fields(run: StoredRun) -> list[str]:
    """The fields that put the run's items in several groups, and not in too many."""
    values: dict[str, set[str]] = defaultdict(set)
    holders = Counter[str]()
    for unit in run.units:
        for name, value in _labels(unit).items():
            if len(values[name]) <= limits.SLICES:
                values[name].add(value)
            holders[name] += 1
    return [
        name
        for name, found in values.items()
        if len(found) <= limits.SLICES and (len(found) > 1 or holders[name] < len(run.units))
    ]


def _grouped(
    units: Iterable[tuple[int, Unit]], items: int, field: str
) -> tuple[list[str | None], "array[int]"]:
    """The field's values, and for each item the place of its own among them."""
    values: dict[str | None, int] = {None: 0}
    places = array("I", bytes(4 * items))
    known: dict[str, None] = {}
    wanted = fold(field)
    for position, unit in units:
        labels = _labels(unit)
        if len(known) < _LISTED_FIELDS:
            known |= dict.fromkeys(labels)
        places[position] = values.setdefault(labels.get(field, labels.get(wanted)), len(values))
        if len(values) > limits.SLICES + 1:
            message = f"`{clip(field)}` has more than {limits.SLICES:,} values; choose one that groups items"
            raise Refusal("REPORT_OPTION", message)
    if len(values) == 1:
        there = f"the fields are {', '.join(map(clip, known))}" if known else "the items have none"
        remedy = "`report --data DATA` takes fields from the data set"
        raise Refusal("REPORT_OPTION", f"no item has the field `{clip(field)}`; {there}; {remedy}")
    return list(values), places


def _labels(unit: Unit) -> dict[str, str]:
    """A data set's own `difficulty` comes before the count of steps."""
    steps = {} if unit.difficulty is None else {"difficulty": str(unit.difficulty)}
    return steps | (unit.labels or {})


def _natural_order(value: str | None) -> tuple[bool, list[str | int]]:
    """`Level 2` comes before `Level 10`."""
    parts = _DIGITS.split(value or "")
    return value is None, [int(part) if index % 2 else part.casefold() for index, part in enumerate(parts)]
