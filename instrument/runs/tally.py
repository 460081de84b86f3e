"""A run's summary, counted from its attempts. Grading and every later read count it the same way."""

from array import array
from collections import Counter
from fractions import Fraction
from typing import Any

from instrument.core import limits
from instrument.core.differences import as_defined
from instrument.core.findings import Refusal
from instrument.core.intervals import Clusters
from instrument.runs.model import UNKNOWN_WORKER, Attempt, State
from instrument.runs.statistics import pass_at
from instrument.runs.symptoms import Symptoms

_PASS_AT = (1, 5, 10)
_PLACES = 12
# What instrument.run.v1 defined. A count added since is compared only in the runs that store it.
_FIRST_FIELDS = (
    *("items", "attempts", "missing", "repeated", "unbound", "harness_differs", "wrong_step"),
    *("right_after_wrong_step", "items_with_disagreement", "workers"),
)
_FIRST_WORKER_FIELDS = (
    *("attempts", "supported", "rejected", "inconclusive", "worker_error", "result_manifest_error"),
    *("verification_error", "accuracy", "pass_at"),
)
_SUPPORTED = State.SUPPORTED
_RECOMMENDATION_BITS = {State.SUPPORTED: 1, State.REJECTED: 2, State.INCONCLUSIVE: 4}


class WorkerTally:
    def __init__(self, items: int) -> None:
        self.states: Counter[State] = Counter()
        self.attempts_by_item = array("I", bytes(4 * items))
        self.supported_by_item = array("I", bytes(4 * items))

    def clusters(self) -> Clusters:
        return Clusters(zip(self.attempts_by_item, self.supported_by_item, strict=True))

    def pass_at(self) -> dict[int, Fraction]:
        """For each usual k that every item has attempts for."""
        clusters = self.clusters()
        return {k: rate for k in _PASS_AT if (rate := pass_at(clusters, k)) is not None}

    def to_json(self) -> dict[str, Any]:
        attempts = self.states.total()
        return {
            "attempts": attempts,
            **{state.value: self.states[state] for state in State},
            "accuracy": _decimal(Fraction(self.states[State.SUPPORTED], attempts)),
            "pass_at": {str(k): _decimal(rate) for k, rate in self.pass_at().items()},
        }


class Tally:
    def __init__(self, items: int) -> None:
        self.items = items
        self.workers: dict[str, WorkerTally] = {}
        self.counts = {
            "attempts": 0,
            "missing": 0,
            "repeated": 0,
            "unbound": 0,
            "harness_differs": 0,
            "wrong_step": 0,
            "right_after_wrong_step": 0,
        }
        self.symptoms = Symptoms(items)
        self._recommendations = bytearray(items)

    def add(self, attempt: Attempt, position: int | None) -> None:
        """`position` is that of the attempt's item, or None if it has none."""
        response, result = attempt.response, attempt.result
        worker = self.workers.get(response.worker) or self._new_worker(response.worker)
        state, counts = result.state, self.counts
        supported = state is _SUPPORTED
        worker.states[state] += 1
        counts["attempts"] += 1
        self.symptoms.add(attempt, position)
        if position is None:
            counts["unbound"] += 1
        else:
            worker.attempts_by_item[position] += 1
            worker.supported_by_item[position] += supported
            self._recommendations[position] |= _RECOMMENDATION_BITS.get(state, 0)
        if response.missing:
            counts["missing"] += 1
        if response.repeated:
            counts["repeated"] += 1
        if response.harness_correct not in (None, supported):
            counts["harness_differs"] += 1
        if result.first_wrong_step:
            counts["wrong_step"] += 1
            counts["right_after_wrong_step"] += supported

    def disagrees(self, position: int) -> bool:
        """Whether an item's attempts have more than one distinct recommendation."""
        return self._recommendations[position].bit_count() > 1

    def known_workers(self) -> list[tuple[str, WorkerTally]]:
        """The workers that must answer for every item: all but the holder of ownerless rows."""
        return [(name, each) for name, each in self.workers.items() if name != UNKNOWN_WORKER]

    def to_json(self) -> dict[str, Any]:
        return {
            "items": self.items,
            **self.counts,
            "items_with_disagreement": sum(map(self.disagrees, range(self.items))),
            "workers": {name: worker.to_json() for name, worker in self.workers.items()},
        }

    def _new_worker(self, name: str) -> WorkerTally:
        if (len(self.workers) + 1) * max(self.items, 1_000) > limits.RUN_CELLS:
            message = (
                f"{len(self.workers) + 1:,} workers are too many for this bank; check the `worker` field"
            )
            raise Refusal("RUN_LIMIT", message)
        return self.workers.setdefault(name, WorkerTally(self.items))


def summary_as_stored(counted: dict[str, Any], saved: Any) -> dict[str, Any]:
    """A summary counted today, less the fields that are newer than the saved one."""
    stored = saved.get("workers") if isinstance(saved, dict) else None
    stored = stored if isinstance(stored, dict) else {}
    workers = {
        name: as_defined(row, stored.get(name), _FIRST_WORKER_FIELDS)
        for name, row in counted["workers"].items()
    }
    return as_defined(counted, saved, _FIRST_FIELDS) | {"workers": workers}


def _decimal(rate: Fraction) -> str:
    """Digested content holds no floats."""
    digits = round(rate * 10**_PLACES)
    return f"{digits // 10**_PLACES}.{digits % 10**_PLACES:0{_PLACES}}"
