"""Set two workers side by side, item by item. It picks no winner."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from instrument.core.files import StrPath
from instrument.core.findings import Refusal, clip
from instrument.core.sealed import DIGEST_WARNING
from instrument.readers.zipped_record import as_folder
from instrument.runs.run_report import ERROR_STATES
from instrument.runs.statistics import difference_interval, mean_difference
from instrument.runs.stored_run import StoredRun, open_run
from instrument.runs.warnings import run_warnings


@dataclass(frozen=True)
class Comparison:
    document: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return self.document


@dataclass(frozen=True)
class _Side:
    run: StoredRun
    worker: str

    def counts(self, item: str) -> dict[str, int]:
        tally, position = self.run.tally.workers[self.worker], self.run.units.positions[item]
        return {"attempts": tally.attempts_by_item[position], "supported": tally.supported_by_item[position]}

    def rate(self, item: str) -> Fraction:
        counts = self.counts(item)
        return Fraction(counts["supported"], counts["attempts"])

    def key(self, item: str) -> str:
        return self.run.units.at(self.run.units.positions[item])[0].key

    def errors(self) -> Counter[str | None]:
        if not any(self.run.tally.workers[self.worker].states[state] for state in ERROR_STATES):
            return Counter()
        return Counter(
            attempt.response.item_id
            for _, attempt in self.run.attempts()
            if attempt.response.worker == self.worker and attempt.result.state in ERROR_STATES
        )


def compare(first: StrPath, second: StrPath | None = None, *, workers: Sequence[str] = ()) -> Comparison:
    """Compare two runs, or two workers of one. The difference is the second's rate less the first's."""
    with as_folder(first) as one, nullcontext() if second is None else as_folder(second) as other:
        return compare_runs(open_run(one), None if other is None else open_run(other), workers)


def compare_runs(first: StoredRun, second: StoredRun | None, workers: Sequence[str]) -> Comparison:
    a, b = _within(first, workers) if second is None else _across(first, second, workers)
    paired = _paired(a, b)
    errors_a, errors_b = a.errors(), b.errors()
    differences: Counter[Fraction] = Counter()
    flipped = []
    for item in paired:
        difference = b.rate(item) - a.rate(item)
        differences[difference] += 1
        if difference:
            first_counts = a.counts(item) | {"control_errors": errors_a[item]}
            second_counts = b.counts(item) | {"control_errors": errors_b[item]}
            row = {"item_id": item, "first": first_counts, "second": second_counts}
            flipped.append(row | {"difference": float(difference)})
    lower, upper = difference_interval(differences)
    interval = {"level": 0.95, "method": "bonett_price_clustered_by_item", "lower": lower, "upper": upper}
    return Comparison(
        {
            "schema": "instrument.comparison.v1",
            "status": "done",
            "first": _described(a, paired, errors_a),
            "second": _described(b, paired, errors_b),
            "paired_items": len(paired),
            "difference": mean_difference(differences),
            "interval": interval,
            "flipped": flipped,
            "warnings": _warnings(a, b),
        }
    )


def _described(side: _Side, paired: list[str], errors: Counter[str | None]) -> dict[str, Any]:
    shared = set(paired)
    unpaired = [item for item in side.run.units.positions if item not in shared]
    tally = side.run.tally.workers[side.worker]
    return {
        "run_digest": side.run.run_digest,
        "worker": side.worker,
        "attempts": sum(side.counts(item)["attempts"] for item in paired),
        "control_errors": sum(errors[item] for item in paired),
        "mean_item_accuracy": float(sum(map(side.rate, paired)) / len(paired)),
        "unpaired_count": len(unpaired),
        "unpaired_items": unpaired,
        "attempts_without_item": tally.states.total() - sum(tally.attempts_by_item),
    }


def _warnings(a: _Side, b: _Side) -> list[str]:
    warnings = [
        "This comparison picks no winner. An errored attempt counts as not correct.",
        DIGEST_WARNING,
    ]
    records = [side.run.sealed.record for side in (a, b)]
    if records[0]["code_sha256"] != records[1]["code_sha256"]:
        warnings.append("The runs were graded by different code, which may itself move a verdict.")
    departures = dict.fromkeys(text for each in records for text in each["options"].get("departures", ()))
    runs = {side.run.run_digest: side.run for side in (a, b)}.values()
    doubts = [f"{each.code}: {each.message}" for run in runs for each in run_warnings(run)]
    return doubts + warnings + [f"Departure from the holdout's protocol: {text}" for text in departures]


def _paired(a: _Side, b: _Side) -> list[str]:
    paired = [item for item in a.run.units.positions if item in b.run.units.positions]
    file = b.run.sealed.document.file
    if not paired:
        raise Refusal(
            "COMPARE_ITEMS", "the runs have no item id in common; grade against one bank", file=file
        )
    for item in paired:
        if a.key(item) != b.key(item):
            message = f"the key is {clip(a.key(item))} in the first run and {clip(b.key(item))} in the second"
            raise Refusal("COMPARE_ITEMS", f"{message}; grade against one bank", item_id=item, file=file)
    return paired


def _within(run: StoredRun, workers: Sequence[str]) -> tuple[_Side, _Side]:
    names = workers or _names(run)
    if len(names) != 2 or names[0] == names[1]:
        message = f"give a second run, or two different models with --worker; {_listed(run)}"
        raise Refusal("COMPARE_WORKERS", message, file=run.sealed.document.file)
    return _side(run, names[:1]), _side(run, names[1:])


def _across(first: StoredRun, second: StoredRun, workers: Sequence[str]) -> tuple[_Side, _Side]:
    if len(workers) > 2:
        raise Refusal("COMPARE_WORKERS", "give --worker once for both runs, or once for each")
    return _side(first, workers[:1]), _side(second, workers[-1:])


def _side(run: StoredRun, named: Sequence[str]) -> _Side:
    names = named or _names(run)
    if len(names) != 1 or names[0] not in _names(run):
        fault = f"no model called {clip(named[0])} answered here" if named else "choose one with --worker"
        raise Refusal("COMPARE_WORKERS", f"{fault}; {_listed(run)}", file=run.sealed.document.file)
    return _Side(run, names[0])


def _names(run: StoredRun) -> list[str]:
    return [name for name, _ in run.tally.known_workers()]


def _listed(run: StoredRun) -> str:
    return f"this run's models are: {clip(', '.join(_names(run)), 300) or 'none'}"
