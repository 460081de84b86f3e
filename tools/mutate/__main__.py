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
from tools.results import require_whole, save_option, save_result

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


def _equivalents() -> set[tuple[str, ...]]:
    files = Path(__file__).with_name("equivalent").glob("*.toml")
    return {
        (CHECKER + each["file"], each["function"], *change)
        for file in files
        for each in tomllib.loads(file.read_text(encoding="utf-8"))["same"]
        for change in each["changes"]
    }


def _area(mutant: Mutant) -> str:
    """The one reader that is mutated belongs to bank verification."""
    return mutant.file.split("/")[1].replace("readers", "banks")


def _report(mutants: list[Mutant], results: _Results) -> dict[str, Any]:
    equivalents, areas = _equivalents(), dict[str, Counter[str]]()
    for mutant in mutants:
        outcome = results[mutant.key]["outcome"]
        same = (
            outcome not in _DEAD
            and (mutant.file, mutant.function, mutant.before, mutant.after) in equivalents
        )
        counts = {"killed": outcome in _DEAD, "timed_out": outcome == TIMED_OUT, "equivalent": same}
        areas.setdefault(_area(mutant), Counter()).update(mutants=1, **counts)
        if outcome not in _DEAD and not same:
            click.echo(f"{mutant.file}:{mutant.line}: {outcome} in {mutant.function}")
            click.echo(f"  - {mutant.before}\n  + {mutant.after}")
    figures: dict[str, Any] = {}
    for area, count in (areas | {"all": sum(areas.values(), Counter[str]())}).items():
        made, killed, shown = count["mutants"], count["killed"], count["equivalent"]
        click.echo(f"{area}: {killed:,} of {made:,} killed, {killed / made:.1%}; {shown} shown equivalent")
        figures[area] = {name: int(count[name]) for name in ("mutants", "killed", "timed_out", "equivalent")}
        figures[area] |= {"survivors": made - killed, "share": f"{killed / made:.4f}"}
    return figures


def _is_enough(figures: dict[str, Any]) -> bool:
    whole, checker = figures["all"], figures.get("checker")
    explained = not checker or checker["killed"] + checker["equivalent"] == checker["mutants"]
    return bool(explained and 100 * whole["killed"] >= TARGET_PERCENT * whole["mutants"])


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--tests", multiple=True, help="A test file or folder, in place of the configured ones.")
@click.option(
    "--results", type=click.Path(path_type=Path), help="Keep outcomes here, and try each killer first."
)
@click.option("--survivors", is_flag=True, help="Try only the mutants that --results does not show killed.")
@click.option("--budget", default=1.0, show_default=True, help="Seconds of tests that a mutant must pass.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count() or 1, help="Processes to run at once.")
@save_option
def main(
    paths: tuple[Path, ...],
    tests: tuple[str, ...],
    results: Path | None,
    survivors: bool,
    budget: float,
    jobs: int,
    save: bool,
) -> None:
    """Mutate PATHS, or what [tool.mutmut] names. Run it from the project's root.

    Exits with 1 if under 95% are killed, or if a survivor in the checker is not listed in equivalent/.
    """
    require_whole(save, paths, tests and not results, survivors and not results)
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
    figures = _report(mutants, known)
    click.echo(f"took {time.perf_counter() - start:.0f} s")
    if save:
        save_result("mutate", figures)
    sys.exit(0 if _is_enough(figures) else 1)


if __name__ == "__main__":
    main()
