"""The command: make the mutants, run them, and report each one that lives."""

import json
import os
import sys
import time
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import click
import pytest

from tools.forked_tests import KILLED, TIMED_OUT
from tools.mutate.mutants import Mutant

TARGET_PERCENT = 95
CHECKER = "instrument/checker/"
_DEAD = (KILLED, TIMED_OUT)
_Results = dict[str, Any]


def _make(file: str) -> list[Mutant]:
    # In a worker, so that mutmut's syntax trees do not weigh on every fork.
    from tools.mutate.making import mutants_of

    return mutants_of(file)


def _mutants(paths: list[Path], jobs: int) -> list[Mutant]:
    files = {each.as_posix() for path in paths for each in (path.rglob("*.py") if path.is_dir() else [path])}
    with ProcessPoolExecutor(jobs) as pool:
        return [mutant for made in pool.map(_make, sorted(files)) for mutant in made]


def _equivalents() -> set[tuple[str, str, str]]:
    listed = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
    return {
        (CHECKER + each["file"], each["function"], after)
        for each in listed["same"]
        for after in each["after"]
    }


def _report(mutants: list[Mutant], results: _Results) -> bool:
    equivalents, unexplained = _equivalents(), 0
    made, dead = Counter[str](), Counter[str]()
    for mutant in mutants:
        outcome, area = results[mutant.key]["outcome"], mutant.file.split("/")[1]
        made[area] += 1
        dead[area] += outcome in _DEAD
        if outcome not in _DEAD and (mutant.file, mutant.function, mutant.after) not in equivalents:
            unexplained += mutant.file.startswith(CHECKER)
            click.echo(f"{mutant.file}:{mutant.line}: {outcome} in {mutant.function}")
            click.echo(f"  - {mutant.before}\n  + {mutant.after}")
    for area in made:
        click.echo(f"{area}: {dead[area]:,} of {made[area]:,} killed, {dead[area] / made[area]:.1%}")
    late = sum(results[mutant.key]["outcome"] == TIMED_OUT for mutant in mutants)
    click.echo(
        f"{dead.total():,} of {made.total():,} killed, {dead.total() / made.total():.1%} "
        f"({late} by the time limit); "
        f"{unexplained} survivors in the checker are not shown to be equivalent"
    )
    return not unexplained and 100 * dead.total() >= TARGET_PERCENT * made.total()


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--tests", multiple=True, help="A test file or folder, in place of the configured ones.")
@click.option(
    "--results", type=click.Path(path_type=Path), help="Keep outcomes here, and try each killer first."
)
@click.option("--survivors", is_flag=True, help="Try only the mutants that --results does not show killed.")
@click.option("--budget", default=1.0, show_default=True, help="Seconds of tests that a mutant must pass.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count() or 1, help="Processes to run at once.")
def main(
    paths: tuple[Path, ...],
    tests: tuple[str, ...],
    results: Path | None,
    survivors: bool,
    budget: float,
    jobs: int,
) -> None:
    """Mutate PATHS, or what [tool.mutmut] names. Run it from the project's root.

    Exits with 1 if under 95% are killed, or if a survivor in the checker is not in equivalent.toml.
    """
    start = time.perf_counter()
    settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["tool"]["mutmut"]
    mutants = _mutants([Path(os.path.relpath(each)) for each in paths or settings["source_paths"]], jobs)
    known: _Results = json.loads(results.read_bytes()) if results and results.exists() else {}
    killers = {key: each["test"] for key, each in known.items() if each["outcome"] in _DEAD}
    chosen = [mutant for mutant in mutants if not (survivors and mutant.key in killers)]
    click.echo(f"{len(mutants):,} mutants, {len(chosen):,} to try")
    if chosen:
        from tools.mutate.session import Session

        session = Session(chosen, killers, budget, jobs)
        options = ["-qq", "--assert=plain", "--capture=sys", "-pno:cacheprovider", "-pno:unraisableexception"]
        if pytest.main([*options, *(tests or settings["pytest_add_cli_args_test_selection"])], [session]):
            sys.exit(2)
        known |= {
            key: {"outcome": outcome, "test": test} for key, (outcome, test) in session.outcomes.items()
        }
    if results:
        results.write_text(json.dumps(known), encoding="utf-8")
    passed = _report(mutants, known)
    click.echo(f"took {time.perf_counter() - start:.0f} s")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
