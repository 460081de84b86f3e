"""What a report shows of a physics trial: its path, and maps of where the hunt's trials pass and fail."""

from collections.abc import Iterator, Sequence
from math import dist

from instrument.hunts.exhibits import Axis, Block, Check, Comparison, Given, Motion, Point, Story, TrialMap
from instrument.hunts.physics.oracle import END_MS
from instrument.hunts.physics.space import NOMINAL, RANGES
from instrument.hunts.trials import Evidence, Json, Outcome, Trial

_PATH_ROWS = 10
# Each parameter's name, its unit, and how many stored units make one of those.
_PARAMETERS = {
    "mass_g": ("Mass", "g", 1),
    "friction_milli": ("Friction coefficient", "", 1000),
    "start_x_mm": ("Start along the push", "mm", 1),
    "start_y_mm": ("Start across the push", "mm", 1),
    "delay_ms": ("Command delay", "ms", 1),
}
_MAPS = {
    "Trials by mass and friction": ("mass_g", "friction_milli"),
    "Trials by start and delay": ("start_y_mm", "delay_ms"),
}


def checks(evidence: Evidence) -> Iterator[Check]:
    if (moved := motion(evidence)) is None:
        return
    (found,), end = evidence.judged.assertions, moved.block[-1]
    distance = f"{dist(end, moved.goal):.3f}"
    if not found.passed and float(distance) == moved.goal_radius:
        distance = f"just over {distance}"
    compared = Comparison(
        f"at most {moved.goal_radius} mm from the goal's centre, which is at {_place_words(moved.goal)}",
        f"{distance} mm from it, at {_place_words(end)}",
    )
    yield Check(
        found.id, found.passed, f"The block must be in the goal after {END_MS / 1000:g} s.", [compared]
    )


def story(evidence: Evidence) -> Story:
    path = evidence.observation["path"]
    stride = max(1, len(path) // _PATH_ROWS)
    # Counted back from the end, so that the last point is always shown.
    rows = [
        (
            str(position),
            f"{point['t_ms'] / 1000:.1f} s",
            *(_place_words(_mm(point[name])) for name in ("block", "pusher")),
        )
        for position, point in enumerate(path, 1)
        if (len(path) - position) % stride == 0
    ]
    given = [_parameter(name, evidence.setting) for name in _PARAMETERS]
    return Story(
        given, measurements=[Block("Positions over time", ("point", "time", "block", "pusher"), rows)]
    )


def motion(evidence: Evidence) -> Motion | None:
    if evidence.judged.outcome is Outcome.ERROR:
        return None
    setting, path = evidence.setting, evidence.observation["path"]
    block, pusher = ([_mm(point[name]) for point in path] for name in ("block", "pusher"))
    return Motion(block, pusher, (setting["goal_x_mm"], setting["goal_y_mm"]), setting["goal_radius_mm"])


def maps(trials: Sequence[Trial]) -> Iterator[TrialMap]:
    for title, (x, y) in _MAPS.items():
        points = [
            ((_value(x, each.evidence.setting), _value(y, each.evidence.setting)), each) for each in trials
        ]
        yield TrialMap(title, _axis(x), _axis(y), points)


def _value(name: str, setting: Json) -> float:
    return float(setting[name] / _PARAMETERS[name][2])


def _parameter(name: str, setting: Json) -> Given:
    label, unit, _ = _PARAMETERS[name]
    value, nominal = (f"{_value(name, each):,g} {unit}".strip() for each in (setting, NOMINAL))
    return Given(label, value if value == nominal else f"{value} (nominal: {nominal})")


def _axis(name: str) -> Axis:
    label, unit, scale = _PARAMETERS[name]
    low, high = RANGES[name]
    return Axis(f"{label} ({unit})" if unit else label, low / scale, high / scale)


def _mm(micrometres: Sequence[int]) -> Point:
    return micrometres[0] / 1000, micrometres[1] / 1000


def _place_words(point: Point) -> str:
    return f"({point[0]:z.1f}, {point[1]:z.1f}) mm"
