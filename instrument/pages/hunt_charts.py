"""Lay out a hunt's charts, in the units of their SVG. One unit is about a pixel on a phone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from instrument.hunts.exhibits import Axis, Motion, Point

_MARGIN = 0.05
"""The share of an axis that is added at each end, so that no mark lies on the frame."""
_MOST_TICKS = 6
_LEAST_HEIGHT = 110


@dataclass(frozen=True)
class Frame:
    x: Axis
    y: Axis
    left: int = 58
    top: int = 6
    width: int = 270
    height: int = 184

    def place(self, point: Point) -> Point:
        across, up = _share(self.x, point[0]), _share(self.y, point[1])
        return round(self.left + self.width * across, 1), round(self.top + self.height * (1 - up), 1)

    def line(self, points: Sequence[Point]) -> str:
        return " ".join("{},{}".format(*self.place(point)) for point in points)

    def length(self, along_x: float) -> float:
        return round(self.width * (_share(self.x, along_x) - _share(self.x, 0)), 1)

    @property
    def x_ticks(self) -> list[tuple[float, str]]:
        return [(self.place((value, 0))[0], _label(value)) for value in _ticks(self.x)]

    @property
    def y_ticks(self) -> list[tuple[float, str]]:
        return [(self.place((0, value))[1], _label(value)) for value in _ticks(self.y)]


def frame_around(motions: Sequence[Motion]) -> Frame:
    """Both axes have one scale, so that the goal is round. Only a trial on its own shows the pusher."""
    points = [point for each in motions for point in (*each.block, *_goal_corners(each))]
    xs, ys = zip(*points, *(motions[0].pusher if len(motions) == 1 else ()), strict=True)
    scale = max((max(xs) - min(xs)) / Frame.width, (max(ys) - min(ys)) / Frame.height)
    height = max(_LEAST_HEIGHT, math.ceil((max(ys) - min(ys)) / scale))
    along, across = (
        _centred("Along the push (mm)", xs, scale * Frame.width),
        _centred("Across (mm)", ys, scale * height),
    )
    return Frame(along, across, height=height)


def _goal_corners(motion: Motion) -> list[Point]:
    (x, y), radius = motion.goal, motion.goal_radius
    return [(x - radius, y - radius), (x + radius, y + radius)]


def _centred(label: str, values: Sequence[float], span: float) -> Axis:
    middle = (min(values) + max(values)) / 2
    return Axis(label, middle - span / 2, middle + span / 2)


def _share(axis: Axis, value: float) -> float:
    return ((value - axis.low) / (axis.high - axis.low) + _MARGIN) / (1 + 2 * _MARGIN)


def _ticks(axis: Axis) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten."""
    least = (axis.high - axis.low) / _MOST_TICKS
    power = math.pow(10, math.floor(math.log10(least)))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor > least)
    return [step * count for count in range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)]


def _label(value: float) -> str:
    return f"{value:,g}".replace("-", "\N{MINUS SIGN}")
