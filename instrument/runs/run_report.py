"""What a checked run shows. A report describes; it selects nothing."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from instrument.core.files import StrPath, file_names
from instrument.core.findings import Finding, Refusal
from instrument.core.intervals import Clusters
from instrument.core.sealed import DIGEST_WARNING
from instrument.runs.consensus import Consensus, consensus_of
from instrument.runs.disk_groups import grouped_on_disk
from instrument.runs.model import Attempt, State
from instrument.runs.named_data import Endings, other_endings
from instrument.runs.published import is_published, published_report
from instrument.runs.slices import Slices, slices_by
from instrument.runs.statistics import accuracy, pass_at
from instrument.runs.stored_run import StoredRun, open_run
from instrument.runs.tally import WorkerTally
from instrument.runs.warnings import run_warnings

SCHEMA = "instrument.report.v1"
ERROR_STATES = tuple(state for state in State if state.recommendation is None)
_WARNINGS = {
    "items_with_disagreement": "Attempts at the same item disagree. All are kept, and none is preferred.",
    "missing": "A model has no response for some items. Each counts as a failed call.",
    "repeated": "Some rows repeat an item, model and attempt. Each counts as an attempt of its own.",
    "unbound": "Some rows belong to no item of the bank. Each counts as an unusable row.",
    "harness_differs": "Some verdicts differ from the harness's own, which were not used.",
    "right_after_wrong_step": "Some correct answers follow a wrong step.",
}


@dataclass(frozen=True)
class PublishedReport:
    document: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return self.document


@dataclass(frozen=True)
class RunReport:
    """Only `to_json` holds all the attempts in memory."""

    run: StoredRun
    slices: Slices | None = None
    pass_at: tuple[int, ...] = ()
    """Each k that was asked for, beyond the usual ones."""
    endings: Endings = field(default_factory=dict)

    @cached_property
    def findings(self) -> list[Finding]:
        """Reasons to doubt the scores. Every form of the report shows them first."""
        return run_warnings(self.run)

    @cached_property
    def consensus(self) -> Consensus:
        return consensus_of(self.run, self.endings)

    def overview(self) -> dict[str, Any]:
        tally = self.run.tally
        counts = {name: value for name, value in tally.to_json().items() if name != "workers"}
        states = sum((worker.states for worker in tally.workers.values()), Counter[State]())
        errors = sum(states[state] for state in ERROR_STATES)
        difficulties = [unit.difficulty for unit in self.run.units]
        record = self.run.sealed.record
        options = record["options"]
        return {
            "findings": [finding.to_json() for finding in self.findings],
            "schema": SCHEMA,
            "run_digest": self.run.run_digest,
            "options": options,
            "counts": counts,
            "summary": {
                "attempt_count": counts["attempts"],
                **{state.value: states[state] for state in State if state.recommendation},
                "control_errors": errors,
                "control_failure_present": errors > 0,
                "verification_disagreement": counts["items_with_disagreement"] > 0,
            },
            "workers": {
                name: _worker(each, difficulties) | self._sampling(name)
                for name, each in tally.workers.items()
            },
            "slices": self.slices and self.slices.to_json(),
            "disputed_keys": {
                "count": self.consensus.disputed,
                "items": [
                    each.to_json(self.run.units.at(each.position)[0]) for each in self.consensus.strongest
                ],
            },
            "human_decision": dict(record["human_decision"]),
            "authority": dict(record["authority"]),
            "warnings": [
                "This report is evidence for a person to weigh. It selects, accepts and merges nothing.",
                DIGEST_WARNING,
                *(text for name, text in _WARNINGS.items() if counts[name]),
                *(f"Departure from the holdout's protocol: {text}" for text in options.get("departures", ())),
            ],
        }

    def attempts(self) -> Iterator[dict[str, Any]]:
        return (self.row(order, attempt) for order, (_, attempt) in enumerate(self.run.attempts(), 1))

    def to_json(self) -> dict[str, Any]:
        return {
            name: list(part) if isinstance(part, Iterator) else part for name, part in self.parts().items()
        }

    def parts(self) -> dict[str, Any]:
        """The JSON document, with an iterator in place of each list that grows with the run."""
        counts = self.run.tally.counts
        differing = (
            each.attempt_id
            for each in self._attempts_if(counts["harness_differs"])
            if each.differs_from_harness
        )
        stepped = (
            each.attempt_id
            for each in self._attempts_if(counts["wrong_step"])
            if each.result.first_wrong_step
        )
        return self.overview() | {
            "status": "done",
            "attempts": self.attempts(),
            "disagreements": self._disagreements(),
            "harness_differences": differing,
            "wrong_steps": stepped,
        }

    def _attempts_if(self, wanted: object) -> Iterator[Attempt]:
        """The attempts, unless the tally shows that reading them would find nothing."""
        return (attempt for _, attempt in self.run.attempts()) if wanted else iter(())

    def _disagreements(self) -> Iterator[dict[str, Any]]:
        tally, units = self.run.tally, self.run.units
        # Items are numbered from 1 in the order of their first attempts; `positions` leads back.
        first_seen, positions = array("I", bytes(4 * len(units))), array("I")

        def numbered() -> Iterator[tuple[int, bytes]]:
            for attempt in self._attempts_if(any(map(tally.disagrees, range(len(units))))):
                name = attempt.response.item_id
                position = None if name is None else units.positions.get(name)
                if position is not None and tally.disagrees(position):
                    if not first_seen[position]:
                        positions.append(position)
                        first_seen[position] = len(positions)
                    yield first_seen[position], attempt.attempt_id.encode()

        for number, ids in grouped_on_disk(numbered()):
            yield {
                "item_id": units.at(positions[number - 1])[0].id,
                "attempt_ids": list(map(bytes.decode, ids)),
            }

    def pass_rate(self, worker: str, k: int) -> float | None:
        rate = pass_at(self.run.tally.workers[worker].clusters(), k)
        return None if rate is None else float(rate)

    def _sampling(self, worker: str) -> dict[str, Any]:
        tally, vote = self.run.tally.workers[worker], self.consensus.majority.get(worker)
        return {
            "pass_at": {str(k): self.pass_rate(worker, k) for k in sorted({*tally.pass_at(), *self.pass_at})},
            "majority_vote": None if vote is None else float(vote),
        }

    def row(self, order: int, attempt: Attempt) -> dict[str, Any]:
        response, result, unit = attempt.response, attempt.result, self.run.unit_of(attempt)
        verified = result.state not in ERROR_STATES
        failed = result.state in (State.WORKER_ERROR, State.RESULT_MANIFEST_ERROR)
        verifier = {
            "recommendation": result.state.recommendation,
            "reason": result.reason,
            "basis": result.basis and result.basis.value,
            "span": result.span and list(result.span),
            "work_unit_digest": attempt.work_unit_digest,
        }
        return {
            "attempt_id": attempt.attempt_id,
            "order": order,
            "item_id": response.item_id,
            "state": "verified" if verified else result.state.value,
            "evidence_state": result.state.value,
            "error": None if verified else result.reason,
            "worker": {
                "id": response.worker,
                "attempt": response.attempt,
                "status": "failed" if failed else "succeeded",
                "result_manifest_digest": attempt.result_manifest_digest,
            },
            "verifier": verifier if verified else None,
            "response": response.text,
            "answer": result.answer,
            "question": unit.question if unit else None,
            "choices": list(unit.choices) if unit and unit.choices else None,
            "key": unit.key if unit else None,
            "first_wrong_step": msgspec.to_builtins(result.first_wrong_step),
            "harness_correct": response.harness_correct,
            "harness_differs": attempt.differs_from_harness,
            "item_disagreement": bool(unit and self.run.tally.disagrees(self.run.units.positions[unit.id])),
            "repeated": response.repeated,
            "source": response.source,
            "line": response.line,
        }


def report_run(
    run: StrPath,
    *,
    expect: str | None = None,
    by: str | None = None,
    data: StrPath | None = None,
    pass_at: int | Iterable[int] = (),
) -> RunReport | PublishedReport:
    """Check a run's folder or a published run record, and give its report; or refuse it."""
    ks = tuple(pass_at) if isinstance(pass_at, Iterable) else (pass_at,)
    if not all(type(k) is int and k > 0 for k in ks):
        raise Refusal("REPORT_OPTION", "the k of pass@k is a whole number from 1")
    if is_published(run):
        if by is not None or data is not None or ks:
            raise only_for_runs("--by, --data and --pass-at")
        return PublishedReport(published_report(run, expect))
    stored = open_run(run, expect=expect)
    slices = None if by is None else slices_by(stored, by, data)
    return RunReport(stored, slices, ks, {} if data is None else other_endings(stored, file_names(data)[0]))


def only_for_runs(options: str) -> Refusal:
    return Refusal("REPORT_OPTION", f"{options} need a folder that `instrument grade` wrote")


def _worker(tally: WorkerTally, difficulties: list[int | None]) -> dict[str, Any]:
    clusters = Clusters()
    levels: dict[int, Clusters] = defaultdict(Clusters)
    for n, c, level in zip(tally.attempts_by_item, tally.supported_by_item, difficulties, strict=True):
        if n:
            clusters[n, c] += 1
            if level is not None:
                levels[level][n, c] += 1
    attempts, supported = tally.states.total(), tally.states[State.SUPPORTED]
    # A row with no item stays in the denominator, as a cluster of its own.
    clusters[1, 0] += attempts - sum(tally.attempts_by_item)
    errors = sum(tally.states[state] for state in ERROR_STATES)
    return {
        **accuracy(clusters),
        **{state.value: tally.states[state] for state in State},
        "control_errors": errors,
        "bounds": {"lower": supported / attempts, "upper": (supported + errors) / attempts},
        "by_difficulty": [
            {"difficulty": level, "items": each.total(), **accuracy(each)}
            for level, each in sorted(levels.items())
        ],
    }
