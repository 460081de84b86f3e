"""A validated run, from which any page of any filter is quick to get."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from instrument.core.findings import Refusal, clip
from instrument.runs.attempt_index import AttemptIndex, Flag, Query
from instrument.runs.comparing import compare_runs
from instrument.runs.model import State, Unit
from instrument.runs.run_report import RunReport
from instrument.runs.slices import Slices, slice_fields, slices_by
from instrument.web.filters import Filters, check_known

Json = dict[str, Any]
# Enough that turning a page repeats no search, and few, since each may list every attempt.
_REMEMBERED_QUERIES = 4


@dataclass(frozen=True)
class Found:
    """One page of attempts."""

    rows: list[Json]
    total: int
    counts: dict[str, int]
    """By state, under all the other filters."""


class PagedRun:
    def __init__(self, folder: Path) -> None:
        self._index = AttemptIndex(folder)
        self.report = RunReport(self._index.run)
        self.overview = self.report.overview()
        self._matching = lru_cache(_REMEMBERED_QUERIES)(self._index.matching)
        # The items are read through one file position.
        self._lock = threading.RLock()

    @property
    def models(self) -> list[str]:
        """Those that answer for every item, and so can be compared."""
        return [name for name, _ in self.report.run.tally.known_workers()]

    @cached_property
    def fields(self) -> list[str]:
        with self._lock:
            return slice_fields(self.report.run)

    def find(self, filters: Filters) -> Found:
        check_known("state", filters.state, list(State))
        with self._lock:
            matching = self._matching(self._query(filters))
            places = matching[State(filters.state) if filters.state else None]
            shown = filters.cut(places)
            attempts = zip(shown, self._index.attempts(shown), strict=True)
            rows = [self.report.row(place + 1, attempt) for place, attempt in attempts]
        return Found(rows, len(places), {state.value: len(matching[state]) for state in State})

    def slices(self, field: str) -> Slices:
        check_known("field", field, self.fields)
        with self._lock:
            return slices_by(self.report.run, field)

    def unit(self, item: str) -> Unit:
        with self._lock:
            return self.report.run.units.at(self.report.run.units.positions[item])[0]

    def compare(self, first: str, other: "PagedRun", second: str) -> Json:
        """`other` may be this run."""
        check_known("model", first, self.models)
        check_known("model", second, other.models)
        if other is self and first == second:
            raise Refusal("COMPARE_WORKERS", "choose two different models, or another run")
        with self._locked([self, other]):
            second_run = None if other is self else other.report.run
            return compare_runs(self.report.run, second_run, [first, second]).to_json()

    @staticmethod
    @contextmanager
    def _locked(runs: Sequence["PagedRun"]) -> Iterator[None]:
        """Always in one order, so that two comparisons cannot wait for each other."""
        with ExitStack() as held:
            for run in sorted(runs, key=id):
                held.enter_context(run._lock)
            yield

    def _query(self, filters: Filters) -> Query:
        check_known("model", filters.model, self.overview["workers"])
        check_known("flag", filters.flag, list(Flag))
        items = self._in_slice(filters.by, filters.value)
        if filters.item is not None:
            position = self.report.run.units.positions.get(filters.item)
            if position is None:
                raise Refusal("WEB_REQUEST", f"this record has no item `{clip(filters.item)}`")
            items = frozenset([position] if items is None or position in items else [])
        return Query(filters.model, items, Flag(filters.flag) if filters.flag else None, filters.search)

    def _in_slice(self, field: str | None, value: str | None) -> frozenset[int] | None:
        if field is None and value is None:
            return None
        if field is None or value is None:
            raise Refusal("WEB_REQUEST", "the filters `by` and `value` go together")
        slices = self.slices(field)
        check_known("value", value, [each for each in slices.values if each is not None])
        wanted = slices.values.index(value)
        return frozenset(position for position, place in enumerate(slices.places) if place == wanted)
