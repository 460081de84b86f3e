"""Find a run's attempts by model, state, item or text, holding about ten bytes for each."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress, islice

import msgspec

from instrument.core.files import StrPath
from instrument.readers import lines
from instrument.runs.attempt_log import ATTEMPTS
from instrument.runs.model import Attempt, State
from instrument.runs.stored_run import open_run

_STATES = list(State)
_NO_ITEM = -1


class Flag(StrEnum):
    """What makes an attempt worth a look, whatever its state."""

    DISAGREEMENT = "disagreement"
    DIFFERS = "differs"
    STEP = "step"
    REPEATED = "repeated"


@dataclass(frozen=True)
class Query:
    """None asks for any."""

    worker: str | None = None
    items: frozenset[int] | None = None
    """Their positions."""
    flag: Flag | None = None
    text: str | None = None
    """Stands, in any letter case, in the response or its error, or in the item's id, question or key."""


class _Said(msgspec.Struct, gc=False):
    text: str = ""
    error: str = ""
    unreadable: str = ""


class _Searched(msgspec.Struct, gc=False):
    response: _Said


_read_attempt, _read_searched = msgspec.json.Decoder(Attempt).decode, msgspec.json.Decoder(_Searched).decode


class AttemptIndex:
    """A checked run. Attempts go by their places, from 0; their texts stay on disk."""

    def __init__(self, folder: StrPath) -> None:
        self._states, self._workers, self._items = bytearray(), array("I"), array("i")
        self._numbers: dict[str, int] = {}
        self._flagged = {flag: array("I") for flag in (Flag.DIFFERS, Flag.STEP, Flag.REPEATED)}
        self.run = open_run(folder, watch=self._add)

    def _add(self, attempt: Attempt, position: int | None) -> None:
        response, result = attempt.response, attempt.result
        marks = attempt.differs_from_harness, result.first_wrong_step, response.repeated
        for places in compress(self._flagged.values(), marks):
            places.append(len(self._states))
        self._states.append(_STATES.index(result.state))
        self._workers.append(self._numbers.setdefault(response.worker, len(self._numbers)))
        self._items.append(_NO_ITEM if position is None else position)

    def matching(self, query: Query) -> dict[State | None, Sequence[int]]:
        """The places in each state, and under None all of them."""
        places: Iterable[int] = self._with_flag(query.flag) if query.flag else range(len(self._states))
        if query.worker is not None:
            number = self._numbers.get(query.worker)
            places = (place for place in places if self._workers[place] == number)
        if (items := query.items) is not None:
            places = (place for place in places if self._items[place] in items)
        if query.text:
            places = self._with_text(list(places), query.text.casefold())
        found, by_state = array("I", places), [array("I") for _ in _STATES]
        for place in found:
            by_state[self._states[place]].append(place)
        return {None: found, **dict(zip(_STATES, by_state, strict=True))}

    def attempts(self, places: Sequence[int]) -> list[Attempt]:
        return [_read_attempt(row) for _, row in self._rows(places)]

    def _with_flag(self, flag: Flag) -> Iterable[int]:
        if flag is not Flag.DISAGREEMENT:
            return self._flagged[flag]
        disagrees = self.run.tally.disagrees
        return (place for place, item in enumerate(self._items) if item != _NO_ITEM and disagrees(item))

    def _with_text(self, places: Sequence[int], wanted: str) -> Iterator[int]:
        items = {
            position
            for position, unit in enumerate(self.run.units)
            if wanted in f"{unit.id}\n{unit.question or ''}\n{unit.key}".casefold()
        }
        for place, row in self._rows(places):
            said = _read_searched(row).response
            if self._items[place] in items or wanted in (said.text + said.error + said.unreadable).casefold():
                yield place

    def _rows(self, places: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        """`places` ascend."""
        with open(self.run.sealed.path(ATTEMPTS), "rb") as stream:
            rows, following = lines.rows(stream), 0
            for place in places:
                for _, row in islice(rows, place - following, place - following + 1):
                    yield place, row
                following = place + 1
