"""A pytest plugin for the mutants: collect once, then run each mutant's tests in a capped fork."""

import gc
import json
import os
import pkgutil
import resource
import shutil
import signal
import tempfile
import traceback
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import pytest
from _pytest.runner import runtestprotocol

from tools.disable_rejections import switch
from tools.disable_rejections.names import KILLED, PLAN, SURVIVED, TIMED_OUT, UNSOUND

_MEMORY_BYTES = 2 << 30
# A test may take this many seconds, plus this multiple of its time in the baseline.
_GRACE, _SLOWDOWN = 10, 5
_FAILED = 10
_OUTCOMES = {0: SURVIVED, _FAILED: KILLED, -signal.SIGALRM: TIMED_OUT}


@dataclass(frozen=True)
class _Trial:
    site: str | None
    tests: tuple[str, ...]


class _Runner:
    def __init__(self, session: pytest.Session, seconds: dict[str, float], jobs: int) -> None:
        self._items = {item.nodeid: item for item in session.items}
        self._seconds, self._jobs = seconds, jobs

    def run(self, trials: list[_Trial]) -> dict[_Trial, tuple[str, tuple[str, ...]]]:
        """The outcome of each trial, and the tests that it started."""
        waiting, running, results = list(dict.fromkeys(trials)), dict[int, tuple[_Trial, Path]](), {}
        while waiting or running:
            if waiting and len(running) < self._jobs:
                trial, folder = waiting.pop(), Path(tempfile.mkdtemp(dir=Path.cwd().parent))
                (folder / "started").write_text("0")
                running[os.fork() or self._child(trial, folder)] = trial, folder
                continue
            pid, status = os.wait()
            # A test that ran out of time may have left processes of its own.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
            trial, folder = running.pop(pid)
            outcome = _OUTCOMES.get(os.waitstatus_to_exitcode(status), UNSOUND)
            results[trial] = outcome, trial.tests[: int((folder / "started").read_text())]
            shutil.rmtree(folder, ignore_errors=True)
        return results

    def _child(self, trial: _Trial, folder: Path) -> NoReturn:
        status = 1
        try:
            os.setsid()
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
            os.environ["PYTEST_DEBUG_TEMPROOT"] = str(folder)
            if trial.site:
                switch.disable(trial.site)
            status = 0 if self._all_pass(trial.tests, folder) else _FAILED
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(status)

    def _all_pass(self, tests: tuple[str, ...], folder: Path) -> bool:
        items = [self._items[test] for test in tests]
        for number, (item, following) in enumerate(zip(items, [*items[1:], None], strict=True), 1):
            (folder / "started").write_text(str(number))
            signal.setitimer(signal.ITIMER_REAL, _GRACE + _SLOWDOWN * self._seconds[item.nodeid])
            if any(report.failed for report in runtestprotocol(item, log=False, nextitem=following)):
                return False
        return True


def _warm_up() -> None:
    """Import once what every fork would import."""
    modules = pkgutil.walk_packages(import_module("instrument").__path__, "instrument.")
    for name in ("jsonschema", "lark", *(each.name for each in modules if "__main__" not in each.name)):
        # A module whose extra is absent has no tests that run.
        with suppress(ImportError):
            import_module(name)
    gc.freeze()


def pytest_runtestloop(session: pytest.Session) -> bool:
    path = Path(os.environ[PLAN])
    plan = json.loads(path.read_bytes())
    _warm_up()
    runner = _Runner(session, plan["seconds"], plan["jobs"])
    results = runner.run([_Trial(site, tuple(tests)) for site, tests in plan["tests"].items() if tests])
    # A failure counts only if the same tests, in the same order and caps, pass with nothing disabled.
    controls = runner.run(
        [_Trial(None, ran) for outcome, ran in results.values() if outcome != SURVIVED and ran]
    )
    outcomes = {}
    for trial, (outcome, ran) in results.items():
        sound = outcome == SURVIVED or (ran and controls[_Trial(None, ran)][0] == SURVIVED)
        outcomes[trial.site] = [outcome if sound else UNSOUND, "".join(ran[-1:])]
    path.with_name("outcomes.json").write_text(json.dumps(outcomes), encoding="utf-8")
    return True
