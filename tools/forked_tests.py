"""Run collected tests in capped forks, each with one change made to the product, up to the first failure."""

import gc
import mmap
import os
import resource
import shutil
import signal
import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import NoReturn

import pytest
from _pytest.runner import runtestprotocol

KILLED, TIMED_OUT, SURVIVED, UNREACHED, UNSOUND = "killed", "timed out", "survived", "unreached", "unsound"

# Where a machine has it, files that tests write and sync cost nothing.
IN_MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
_MEMORY_BYTES = 2 << 30
# Beyond the limit on CPU time, for a test that waits for ever.
_WAITING_SECONDS = 30
_SLOWDOWN = 5
_FAILED = 10
_OUTCOMES = {0: SURVIVED, _FAILED: KILLED, -signal.SIGALRM: TIMED_OUT, -signal.SIGPROF: TIMED_OUT}


@dataclass(frozen=True)
class Trial:
    name: str
    tests: tuple[str, ...]
    change: Callable[[], None] = lambda: None


@dataclass(frozen=True)
class Runner:
    """A test may take `grace` seconds of CPU time, plus five times its entry in `seconds`."""

    items: Mapping[str, pytest.Item]
    seconds: Mapping[str, float]
    jobs: int
    grace: float

    def run(self, trials: Iterable[Trial]) -> Iterator[tuple[Trial, str, tuple[str, ...]]]:
        """Each trial with its outcome and the tests that it started. A trial is drawn when a job is free."""
        gc.freeze()
        running: dict[int, tuple[Trial, str, mmap.mmap]] = {}
        for trial in trials:
            folder, started = tempfile.mkdtemp(dir=IN_MEMORY), mmap.mmap(-1, 4)
            running[os.fork() or self._child(trial, folder, started)] = trial, folder, started
            if len(running) == self.jobs:
                yield _ended(running)
        while running:
            yield _ended(running)

    def _child(self, trial: Trial, folder: str, started: mmap.mmap) -> NoReturn:
        status = 1
        try:
            os.setsid()
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
            os.environ["PYTEST_DEBUG_TEMPROOT"] = tempfile.tempdir = folder
            trial.change()
            status = 0 if self._all_pass(trial.tests, started) else _FAILED
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(status)

    def _all_pass(self, tests: tuple[str, ...], started: mmap.mmap) -> bool:
        items = [self.items[test] for test in tests]
        for number, (item, following) in enumerate(zip(items, [*items[1:], None], strict=False), 1):
            started[:] = number.to_bytes(4)
            allowed = self.grace + _SLOWDOWN * self.seconds[item.nodeid]
            signal.setitimer(signal.ITIMER_PROF, allowed)
            signal.setitimer(signal.ITIMER_REAL, allowed + _WAITING_SECONDS)
            if not passes(item, following):
                return False
        return True


def passes(item: pytest.Item, following: pytest.Item | None) -> bool:
    """Run one test, without the cost of a traceback. After a failure the process is fit for no other test."""
    vars(item)["repr_failure"] = lambda *_: ""
    try:
        return not any(report.failed for report in runtestprotocol(item, log=False, nextitem=following))
    except KeyboardInterrupt:
        return False


def _ended(running: dict[int, tuple[Trial, str, mmap.mmap]]) -> tuple[Trial, str, tuple[str, ...]]:
    pid, status = os.wait()
    while pid not in running:
        pid, status = os.wait()
    # A test that ran out of time may have left processes of its own.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
    trial, folder, started = running.pop(pid)
    shutil.rmtree(folder, ignore_errors=True)
    with started:
        tests = trial.tests[: int.from_bytes(started[:])]
    return trial, _OUTCOMES.get(os.waitstatus_to_exitcode(status), UNSOUND), tests
