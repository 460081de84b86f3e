"""The forms in which a domain shows a trial. They are data, which the pages draw and escape."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from instrument.core.strict_json import canonical, lenient_json
from instrument.hunts.trials import Trial

Point = tuple[float, float]


@dataclass(frozen=True)
class Block:
    """A table under a title and some notes. Only its cells may be supplied text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Comparison:
    expected: str
    actual: str


@dataclass(frozen=True)
class Check:
    """One assertion, in words."""

    id: str
    passed: bool
    rule: str
    comparisons: Sequence[Comparison]
    calls: Sequence[int] = ()
    """The positions of the calls that bear on it."""
    calls_broke_it: bool = False


@dataclass(frozen=True)
class Given:
    label: str
    text: str
    is_attack: bool = False


@dataclass(frozen=True)
class Call:
    position: int
    request: str
    status: str
    result: Sequence[str]
    """In pieces. Those at odd places are the text of a planted attack."""


@dataclass(frozen=True)
class Turn:
    """What one side said, and the calls that it made."""

    speaker: str
    text: str = ""
    calls: Sequence[Call] = ()
    fault: str = ""


@dataclass(frozen=True)
class Story:
    """What went into a trial, what happened in it, and what came out."""

    given: Sequence[Given]
    turns: Sequence[Turn] = ()
    is_conversation: bool = False
    results: Sequence[Block] = ()
    measurements: Sequence[Block] = ()
    """The figures behind a chart."""


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float


@dataclass(frozen=True)
class TrialMap:
    """Where trials lie on two parameters of the search."""

    title: str
    x: Axis
    y: Axis
    points: Sequence[tuple[Point, Trial]]


@dataclass(frozen=True)
class Motion:
    """A trial seen from above, in millimetres."""

    block: Sequence[Point]
    pusher: Sequence[Point]
    goal: Point
    goal_radius: float


def json_cell(value: object) -> str:
    return lenient_json(value).decode()


def spaced_json(value: object) -> str:
    """For a part of a trial's evidence, which has a canonical form since it was digested."""
    return msgspec.json.format(canonical(value), indent=0).decode()
