"""Run each test once with nothing changed: which lines it reaches, and how long it takes."""

import json
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest
from coverage import Coverage

from tools.forked_tests import Runner, Trial, passes

Lines = dict[str, set[int]]
# How much longer a test may take by the clock, in which its own processes count.
_WAITING = 12
_ROOT = Path.cwd()


@dataclass(frozen=True)
class Reach:
    seconds: float
    lines: Lines


@contextmanager
def _traced(files: list[str]) -> Iterator[Coverage]:
    coverage = Coverage(data_file=None, include=[str(_ROOT / file) for file in files], config_file=False)
    coverage.set_option("run:disable_warnings", ["no-data-collected"])
    with coverage.collect():
        yield coverage


def _by_context(coverage: Coverage) -> dict[str, dict[str, list[int]]]:
    data, found = coverage.get_data(), dict[str, dict[str, list[int]]]()
    for file in data.measured_files():
        name = os.path.relpath(file, _ROOT)
        for line, contexts in data.contexts_by_lineno(file).items():
            for context in contexts:
                found.setdefault(context, {}).setdefault(name, []).append(line)
    return found


def lines_run_by(work: Callable[[], None], files: list[str]) -> Lines:
    with _traced(files) as coverage:
        work()
    return {file: set(lines) for file, lines in _by_context(coverage).get("", {}).items()}


def baseline(items: list[pytest.Item], files: list[str], slowest: float, jobs: int) -> dict[str, Reach]:
    """The tests that pass within `slowest` seconds of CPU time. Leaving one out can only spare mutants."""
    reaches: dict[str, Reach] = {}
    waiting = [list(group) for _, group in groupby(items, lambda item: item.path)]
    with TemporaryDirectory() as folder:
        while waiting:
            groups, waiting = {f"{folder}/{n}": group for n, group in enumerate(waiting)}, []
            trials = (Trial(name, (), _recorder(name, groups[name], files, slowest)) for name in groups)
            for trial, _, _ in Runner({}, {}, jobs, 0).run(trials):
                rows = json.loads(Path(trial.name).read_bytes())
                for test, (seconds, lines) in rows.items():
                    reaches[test] = Reach(seconds, {file: set(each) for file, each in lines.items()})
                if rest := groups[trial.name][len(rows) + 1 :]:
                    waiting.append(rest)
    return reaches


def _recorder(name: str, items: list[pytest.Item], files: list[str], slowest: float) -> Callable[[], None]:
    """What a fork does: record tests up to the first that fails. Another fork takes those after it."""
    Path(name).write_text("{}", encoding="utf-8")

    def too_slow(*_: Any) -> None:
        raise KeyboardInterrupt

    def record() -> None:
        signal.signal(signal.SIGPROF, too_slow)
        signal.signal(signal.SIGALRM, too_slow)
        seconds = {}
        with _traced(files) as coverage:
            for item, following in zip(items, [*items[1:], None], strict=True):
                coverage.switch_context(item.nodeid)
                start = _cpu_seconds()
                signal.setitimer(signal.ITIMER_PROF, slowest)
                signal.setitimer(signal.ITIMER_REAL, _WAITING * slowest)
                passed = passes(item, following)
                signal.setitimer(signal.ITIMER_REAL, 0)
                signal.setitimer(signal.ITIMER_PROF, 0)
                if not passed:
                    break
                seconds[item.nodeid] = _cpu_seconds() - start
        lines = _by_context(coverage)
        rows = {test: (taken, lines.get(test, {})) for test, taken in seconds.items()}
        Path(name).write_text(json.dumps(rows), encoding="utf-8")

    return record


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
