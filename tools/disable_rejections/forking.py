"""A pytest plugin for the mutants: collect once, then run each mutant's tests in a capped fork."""

import json
import os
import pkgutil
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from tools.disable_rejections import switch
from tools.disable_rejections.names import PLAN
from tools.forked_tests import SURVIVED, UNSOUND, Runner, Trial

_GRACE = 10


def _warm_up() -> None:
    """Import once what every fork would import."""
    modules = pkgutil.walk_packages(import_module("instrument").__path__, "instrument.")
    for name in ("jsonschema", "lark", *(each.name for each in modules if "__main__" not in each.name)):
        # A module whose extra is absent has no tests that run.
        with suppress(ImportError):
            import_module(name)


def pytest_runtestloop(session: pytest.Session) -> bool:
    path = Path(os.environ[PLAN])
    plan = json.loads(path.read_bytes())
    _warm_up()
    runner = Runner({item.nodeid: item for item in session.items}, plan["seconds"], plan["jobs"], _GRACE)
    reached = {site: tuple(tests) for site, tests in plan["tests"].items() if tests}
    results = list(runner.run(Trial(site, reached[site], partial(switch.disable, site)) for site in reached))
    # A failure counts only if the same tests, in the same order and caps, pass with nothing disabled.
    failing = {ran for _, outcome, ran in results if outcome != SURVIVED and ran}
    controls = runner.run(Trial("control", ran) for ran in failing)
    sound = {trial.tests for trial, outcome, _ in controls if outcome == SURVIVED}
    outcomes = {
        trial.name: [outcome if outcome == SURVIVED or ran in sound else UNSOUND, "".join(ran[-1:])]
        for trial, outcome, ran in results
    }
    path.with_name("outcomes.json").write_text(json.dumps(outcomes), encoding="utf-8")
    return True
