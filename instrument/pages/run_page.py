"""A run's report as one self-contained HTML page."""

from dataclasses import dataclass
from math import ceil
from typing import Any

from instrument.core.files import StrPath
from instrument.core.outputs import Outputs
from instrument.pages.html import write_page
from instrument.pages.run_content import FLAGS, content
from instrument.pages.run_reading import how_read
from instrument.runs.run_report import PublishedReport, RunReport

# Across is in percent and down in pixels, so that the plot fills any width and its text keeps its size.
_LEFT, _RIGHT, _TOP, _BOTTOM = 2, 100, 20, 230
_MOST_TICKS = 10


@dataclass(frozen=True)
class _Point:
    x: float
    y: float
    lower: float
    upper: float
    level: dict[str, Any]


def write_run_page(outputs: Outputs, found: RunReport | PublishedReport, html: StrPath) -> None:
    shown = content(found)
    plot = difficulty_plot(shown.overview["workers"]) if shown.difficulty else None
    ours = found if isinstance(found, RunReport) else None
    read, slices = ours and how_read(shown.overview["options"]), ours and ours.slices
    groups = slices and slices.by_value()
    write_page(
        outputs,
        html,
        "run.html",
        shown=shown,
        flags=FLAGS,
        plot=plot,
        read=read,
        slices=slices,
        groups=groups,
    )


def difficulty_plot(workers: dict[str, Any]) -> dict[str, Any] | None:
    drawn = {name: each["by_difficulty"] for name, each in workers.items() if each["by_difficulty"]}
    levels: list[int] = [level["difficulty"] for each in drawn.values() for level in each]
    if not levels:
        return None
    least, slots = min(levels), max(levels) - min(levels) + 1

    def x(difficulty: int, shift: float = 0) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * ((2 * (difficulty - least) + 1) / (2 * slots)) + shift, 2)

    def y(rate: float) -> float:
        return round(_BOTTOM - rate * (_BOTTOM - _TOP), 1)

    def point(level: dict[str, Any], index: int) -> _Point:
        # Workers stand a little apart, so that their intervals do not hide one another.
        shift = (index - (len(drawn) - 1) / 2) * min(0.8, 3 / len(drawn))
        ends = level["interval"]
        return _Point(
            x(level["difficulty"], shift), y(level["accuracy"]), y(ends["lower"]), y(ends["upper"]), level
        )

    return {
        "bottom": _BOTTOM,
        "x_ticks": {n: x(n) for n in range(least, least + slots, ceil(slots / _MOST_TICKS))},
        "y_ticks": {f"{n}%": y(n / 100) for n in range(0, 101, 25)},
        "series": {name: [point(level, i) for level in each] for i, (name, each) in enumerate(drawn.items())},
    }
