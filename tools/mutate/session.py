"""The pytest plugin: a baseline, one fork for each mutant, and a control for each test that killed."""

import gc
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib import import_module
from inspect import getsource
from types import FunctionType

import click
import pytest
from hypothesis import Phase, settings

from tools.forked_tests import SURVIVED, UNREACHED, UNSOUND, Runner, Trial
from tools.mutate.baseline import Lines, Reach, baseline, lines_run_by
from tools.mutate.caches import Caches
from tools.mutate.mutants import Mutant

# Enough to fill every cache again.
_GRACE_SECONDS = 1.5

Outcome = tuple[str, str]
"""What became of a mutant, and the last test that it started."""


@dataclass(eq=False)
class Session:
    mutants: list[Mutant]
    hints: dict[str, str]
    """For some mutants, the test to try first."""
    budget: float
    jobs: int
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    _reaches: dict[str, Reach] = field(default_factory=dict)
    _functions: dict[tuple[str, str], FunctionType] = field(default_factory=dict)
    _filling: Lines = field(default_factory=dict)
    _killers: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _orders: dict[tuple[str, range], list[str]] = field(default_factory=dict)

    def pytest_collection(self) -> None:
        # One failing example is enough.
        settings.register_profile("mutants", settings(), phases=(Phase.explicit, Phase.generate))
        settings.load_profile("mutants")

    def pytest_runtest_setup(self) -> None:
        self._caches.clear_quick()
        # A mutant may lose a path, and must not then write into the checkout.
        os.chdir(tempfile.gettempdir())

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            raise session.Interrupted("the tests cannot be collected")
        files = sorted({mutant.file for mutant in self.mutants})
        for module in {mutant.module for mutant in self.mutants}:
            import_module(module)
        self._functions = _functions()
        self._filling = lines_run_by(self._caches.fill, files)
        self._reaches = baseline(session.items, files, self.budget, self.jobs)
        click.echo(f"{len(self._reaches):,} of {len(session.items):,} tests pass within {self.budget} s each")
        seconds = {test: reach.seconds for test, reach in self._reaches.items()}
        self._run(Runner({item.nodeid: item for item in session.items}, seconds, self.jobs, _GRACE_SECONDS))
        return True

    @cached_property
    def _caches(self) -> Caches:
        return Caches()

    def _run(self, runner: Runner) -> None:
        by_key = {mutant.key: mutant for mutant in self.mutants}
        victims: dict[tuple[str, str, bool, tuple[str, ...]], list[Mutant]] = defaultdict(list)
        for done, (trial, outcome, ran) in enumerate(runner.run(self._trials()), 1):
            mutant = by_key[trial.name]
            self.outcomes[mutant.key] = outcome, "".join(ran[-1:])
            if outcome != SURVIVED and ran:
                self._killers[mutant.file, mutant.function][ran[-1]] += 1
                victims[mutant.file, mutant.function, self._fills_a_cache(mutant), ran].append(mutant)
            elif outcome != SURVIVED:
                self.outcomes[mutant.key] = UNSOUND, ""
            if done % 1000 == 0:
                click.echo(f"{done:,} tried, now in {mutant.file}", err=True)
        # A failure counts only if the same tests, in the same order, pass when the change is just a comment.
        groups = {group[0].key: (group, ran) for (*_, ran), group in victims.items()}
        controls = (self._trial(self._commented(group[0]), ran) for group, ran in groups.values())
        failed = [trial for trial, outcome, _ in runner.run(controls) if outcome != SURVIVED]
        for trial in failed:
            self.outcomes |= {mutant.key: (UNSOUND, trial.tests[-1]) for mutant in groups[trial.name][0]}
        click.echo(f"{len(groups) - len(failed):,} of {len(groups):,} comment-only controls survive")

    def _commented(self, mutant: Mutant) -> Mutant:
        lines = getsource(self._functions[mutant.file, mutant.function].__code__).splitlines(keepends=True)
        start = next(n for n, line in enumerate(lines) if line.lstrip().startswith(("def ", "async def ")))
        return replace(mutant, source="".join(lines[start:]) + "# A comment.\n")

    def _trials(self) -> Iterator[Trial]:
        for mutant in self.mutants:
            if tests := tuple(self._tests(mutant)):
                yield self._trial(mutant, tests)
            else:
                self.outcomes[mutant.key] = UNREACHED, ""

    def _trial(self, mutant: Mutant, tests: tuple[str, ...]) -> Trial:
        return Trial(
            mutant.key, tests, partial(self._swap, mutant, self._functions[mutant.file, mutant.function])
        )

    def _swap(self, mutant: Mutant, function: FunctionType) -> None:
        mutant.swap_into(function)
        if self._fills_a_cache(mutant):
            self._caches.clear_for(mutant.module)

    def _fills_a_cache(self, mutant: Mutant) -> bool:
        return not self._filling.get(mutant.file, set()).isdisjoint(_lines(mutant))

    def _tests(self, mutant: Mutant) -> Iterator[str]:
        """Those that killed its neighbours come first, and then the quickest, until the budget is spent."""
        order = self._reaching(mutant.file, _lines(mutant))
        if self._fills_a_cache(mutant):
            order = order + self._reaching(mutant.file, range(10_000))
        killers = [test for test, _ in self._killers[mutant.file, mutant.function].most_common()]
        proven = sorted(set(killers).intersection(order), key=lambda test: self._reaches[test].seconds)
        hint = [test for test in [self.hints.get(mutant.key)] if test in self._reaches]
        spent = 0.0
        for test in dict.fromkeys([*hint, *proven, *order]):
            if spent < self.budget:
                spent += self._reaches[test].seconds
                yield test

    def _reaching(self, file: str, lines: range) -> list[str]:
        if (file, lines) not in self._orders:
            cases: Counter[str] = Counter()
            costs = {}
            for test, reach in self._reaches.items():
                if any(line in lines for line in reach.lines.get(file, ())):
                    # The hundredth case of one test is less likely to kill than the first of another.
                    cases[function := test.partition("[")[0]] += 1
                    costs[test] = reach.seconds * (4 + cases[function])
            self._orders[file, lines] = sorted(costs, key=costs.__getitem__)
        return self._orders[file, lines]


def _lines(mutant: Mutant) -> range:
    return range(mutant.reach[0], mutant.reach[1] + 1)


def _functions() -> dict[tuple[str, str], FunctionType]:
    found = (each for each in gc.get_objects() if type(each) is FunctionType)
    return {(os.path.relpath(each.__code__.co_filename), each.__code__.co_qualname): each for each in found}
