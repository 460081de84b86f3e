"""Items on which several workers agree on one answer that is not the key. docs/reports.md has the method."""

from dataclasses import dataclass
from math import log
from typing import Any

from instrument.core.findings import clip
from instrument.datasets.solution_endings import plain_number
from instrument.runs.ballots import Rival
from instrument.runs.model import State, Unit
from instrument.runs.named_data import Endings
from instrument.runs.stored_run import StoredRun

# The chance that two wrong answers coincide where any number or text may be given. It is an estimate.
_OPEN_COINCIDENCE = 0.1
_USUAL_OPTIONS = 4
_TWO_WAY_KEYS = frozenset({"yes", "no", "true", "false", "valid", "invalid"})
_ANSWER_CHARACTERS = 200


@dataclass(frozen=True)
class Dispute:
    position: int
    answer: str
    workers: tuple[str, ...]
    """Those whose commonest answer this is."""
    for_key: tuple[str, ...]
    strength: float
    in_solution: bool
    """The item's own worked solution ends in this answer too."""

    @property
    def rank(self) -> tuple[bool, float]:
        return self.in_solution, self.strength

    def to_json(self, unit: Unit) -> dict[str, Any]:
        return {
            "item_id": unit.id,
            "question": unit.question,
            "key": unit.key,
            "answer": self.answer,
            "workers": list(self.workers),
            "workers_for_key": list(self.for_key),
            "strength": round(self.strength, 3),
            "in_solution": self.in_solution,
        }


class Disputes:
    def __init__(self, run: StoredRun, endings: Endings) -> None:
        self._endings = endings
        self._run, self._workers = run, dict(run.tally.known_workers())
        # One is added to each side, so that no worker is taken to be always right or always wrong.
        self._odds = {
            name: (each.states[State.SUPPORTED] + 1) / (each.states[State.REJECTED] + 1)
            for name, each in self._workers.items()
        }

    def at(self, position: int, rivals: list[Rival]) -> Dispute | None:
        """The best backed rival, if two workers or more prefer it, and more than prefer the key."""
        for_key: list[str] = []
        backers: dict[int, list[str]] = {}
        for name, each in self._workers.items():
            correct, votes = each.supported_by_item[position], [rival.votes[name] for rival in rivals]
            most = max(votes, default=0)
            if correct > most:
                for_key.append(name)
            elif most > correct and votes.count(most) == 1:
                backers.setdefault(votes.index(most), []).append(name)
        unit = self._run.units.at(position)[0]
        found = [
            Dispute(
                position,
                clip(rivals[index].answer.value, _ANSWER_CHARACTERS),
                tuple(names),
                tuple(for_key),
                self._strength(position, unit, rivals[index], names, for_key),
                plain_number(rivals[index].answer.value) in self._endings.get(position, unit.ending or ()),
            )
            for index, names in backers.items()
            if len(names) > max(1, len(for_key))
        ]
        return max(found, key=lambda dispute: dispute.rank, default=None)

    def _strength(
        self, position: int, unit: Unit, rival: Rival, backers: list[str], for_key: list[str]
    ) -> float:
        coincidence = _coincidence(unit, self._run.options.kind or unit.kind)

        def weight(name: str, votes: int) -> float:
            share = votes / self._workers[name].attempts_by_item[position]
            return share * log(1 + self._odds[name] / coincidence)

        support = sum(weight(name, rival.votes[name]) for name in backers)
        doubt = sum(weight(name, self._workers[name].supported_by_item[position]) for name in for_key)
        return support - doubt


def _coincidence(unit: Unit, kind: str) -> float:
    if unit.key.strip().casefold() in _TWO_WAY_KEYS:
        return 1.0
    if kind == "choice":
        options = len(unit.choices) if unit.choices else _USUAL_OPTIONS
        # Wrong options are written to tempt, so even many of them coincide more than open answers do.
        return max(1 / max(options - 1, 1), 2 * _OPEN_COINCIDENCE)
    return _OPEN_COINCIDENCE
