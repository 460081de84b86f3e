"""The incorrect answers to each item, with equal ones counted together. Votes and disputes start here."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from instrument.answers.equality import Given, are_equal, given_in
from instrument.answers.marks import Key
from instrument.core import limits
from instrument.runs.disk_groups import grouped_on_disk
from instrument.runs.model import State, Unit
from instrument.runs.stored_run import StoredRun


@dataclass
class Rival:
    """One answer that is not the key, in all its spellings."""

    answer: Given
    votes: Counter[str] = field(default_factory=Counter)
    """By worker."""


def rivals_by_item(run: StoredRun) -> Iterator[tuple[int, list[Rival]]]:
    """The position of each item that has an incorrect answer, and its rivals. One item is held at a time."""
    for position, rows in grouped_on_disk(_incorrect(run)):
        spellings: dict[Given, Rival] = {}
        for worker, value, decimal_comma in map(json.loads, rows):
            given = Given(value, decimal_comma)
            if given not in spellings:
                spellings[given] = Rival(given)
            spellings[given].votes[worker] += 1
        yield position, _merged(run, _key(run, run.units.at(position)[0]), spellings.values())


def _incorrect(run: StoredRun) -> Iterator[tuple[int, bytes]]:
    for _, attempt in run.attempts():
        response, result = attempt.response, attempt.result
        if result.state is State.REJECTED and result.span and (unit := run.unit_of(attempt)):
            text = response.text or ""
            given = given_in(run.edition, _key(run, unit), text, result.span)
            yield (run.units.positions[unit.id], json.dumps([response.worker, *given]).encode())


def _merged(run: StoredRun, key: Key, spellings: Iterable[Rival]) -> list[Rival]:
    rivals: list[Rival] = []
    for each in sorted(spellings, key=lambda each: (-each.votes.total(), each.answer)):
        for rival in rivals[: limits.COMPARED_ANSWERS]:
            if are_equal(run.edition, key, rival.answer, each.answer):
                rival.votes += each.votes
                break
        else:
            rivals.append(each)
    return rivals


def _key(run: StoredRun, unit: Unit) -> Key:
    return run.options.key(unit.key, unit.kind, unit.question, unit.choices, unit.equality, unit.tolerance)
