"""Best-of-N timing. Contestants take turns, so that a busy spell on the machine falls on all of them."""

import resource
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    """The least seconds seen on each clock. `cpu` includes child processes that were waited for."""

    wall: float
    cpu: float


def time_functions(functions: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, Timing]:
    samples: dict[str, list[Timing]] = {name: [] for name in functions}
    for _ in range(rounds):
        for name, function in functions.items():
            samples[name].append(_time_once(function))
    return {
        name: Timing(min(each.wall for each in timings), min(each.cpu for each in timings))
        for name, timings in samples.items()
    }


def time_processes(
    commands: Mapping[str, Sequence[str | Path]], rounds: int, cwd: Path | None = None
) -> dict[str, Timing]:
    """Time whole processes. One that fails raises CalledProcessError, so a quick failure never wins."""
    run = partial(subprocess.run, cwd=cwd, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    return time_functions({name: partial(run, command) for name, command in commands.items()}, rounds)


def table(timings: Mapping[str, Timing], yardstick: str) -> str:
    """Each timing in milliseconds, and as a multiple of the one named `yardstick`."""
    width, base = max(map(len, timings)), timings[yardstick]
    lines = [f"{'':{width}}  {'wall ms':>9}  {'ratio':>7}  {'CPU ms':>9}  {'ratio':>7}"]
    lines += (
        f"{name:{width}}  {timing.wall * 1000:9,.1f}  {timing.wall / base.wall:7.2f}  "
        f"{timing.cpu * 1000:9,.1f}  {timing.cpu / base.cpu:7.2f}"
        for name, timing in timings.items()
    )
    return "\n".join(lines)


def _time_once(function: Callable[[], object]) -> Timing:
    cpu, wall = _cpu_seconds(), time.perf_counter()
    function()
    return Timing(time.perf_counter() - wall, _cpu_seconds() - cpu)


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
