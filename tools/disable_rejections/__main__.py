"""The command: a control, then one mutant for each site."""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from subprocess import CompletedProcess

import click

from tools.disable_rejections import copies
from tools.disable_rejections.names import PLAN, REACHED, RECORD
from tools.disable_rejections.sites import KEYWORD, STATEMENT, Site, find_sites
from tools.forked_tests import KILLED, SURVIVED, TIMED_OUT, UNREACHED, UNSOUND
from tools.results import require_whole, save_option, save_result

ROOT = Path(__file__).resolve().parents[2]
_REMARKS = {
    TIMED_OUT: "killed by the time limit in {}",
    SURVIVED: "SURVIVED",
    UNREACHED: "SURVIVED, as no test reaches it",
    UNSOUND: "UNDECIDED, as the run crashed or also fails with nothing disabled, in {}",
}


class Stop(click.ClickException):
    exit_code = 2


def _require(run: CompletedProcess[str], complaint: str) -> None:
    if run.returncode:
        raise Stop("\n".join([complaint, *(run.stdout + run.stderr).splitlines()[-30:]]))


def _baseline(copy: Path, tests: tuple[str, ...]) -> list[tuple[float, str, list[str]]]:
    """Each test's time, name and sites, quickest first. It is the comment-only control too."""
    copies.append(copy / copies.PINNED_FILE, "# A comment, which changes no behaviour.\n")
    record, reached = copy.with_name("record.jsonl"), copy.with_name("reached.txt")
    reached.touch()
    variables = {RECORD: str(record), REACHED: str(reached)}
    _require(
        copies.run_pytest(copy, f"-p{__package__}.recording", *tests, **variables),
        "tests fail with nothing disabled: run `make regenerate`, repair them, or see that the pin is held",
    )
    return sorted(tuple(json.loads(line)) for line in record.read_bytes().splitlines())


def _outcomes(copy: Path, sites: list[Site], tests: tuple[str, ...], jobs: int) -> dict[str, list[str]]:
    record = _baseline(copy, tests)
    click.echo(f"the comment-only control survives {len(record):,} tests")
    reaching = {site.key: [test for _, test, reached in record if site.key in reached] for site in sites}
    plan = copy.with_name("plan.json")
    seconds = {test: taken for taken, test, _ in record}
    plan.write_text(json.dumps({"jobs": jobs, "seconds": seconds, "tests": reaching}), encoding="utf-8")
    _require(
        copies.run_pytest(copy, f"-p{__package__}.forking", *tests, **{PLAN: str(plan)}),
        "the mutants did not run",
    )
    outcomes = json.loads(copy.with_name("outcomes.json").read_bytes())
    return {site.key: outcomes.get(site.key, [UNREACHED, ""]) for site in sites}


def _chosen(sites: list[Site], paths: tuple[Path, ...]) -> list[Site]:
    chosen = set() if paths else set(sites)
    for path in paths:
        if not (within := {site for site in sites if (ROOT / site.file).is_relative_to(path.resolve())}):
            raise Stop(f"there is no rejection site in {path}")
        chosen |= within
    return [site for site in sites if site in chosen]


def _lasting_names(sites: list[Site]) -> dict[str, str]:
    """For each site's key, a name that outlives edits to other lines."""
    seen, names = Counter[str](), {}
    for site in sites:
        seen[name := f"{site.file}: {site.code}"] += 1
        names[site.key] = f"{name} ({seen[name]})"
    return names


def _describe(site: Site) -> str:
    return f"{site.file}:{site.line}: {site.code[:140]}"


def _report(sites: list[Site], outcomes: dict[str, list[str]]) -> int:
    for site in sites:
        outcome, test = outcomes[site.key]
        if outcome != KILLED:
            click.echo(f"{_describe(site)}\n    {_REMARKS[outcome].format(test)}")
    count = Counter(outcome for outcome, _ in outcomes.values())
    killed = count[KILLED] + count[TIMED_OUT]
    click.echo(
        f"{killed} of {len(sites)} killed ({count[TIMED_OUT]} by the time limit), "
        f"{count[SURVIVED] + count[UNREACHED]} survived, {count[UNSOUND]} undecided"
    )
    return killed


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--only", is_flag=True, help="Take only the sites in the files and folders that follow.")
@click.option("--tests", multiple=True, help="A test file or folder, in place of all the tests.")
@click.option("--jobs", type=click.IntRange(1), default=os.cpu_count() or 1, help="Processes to run at once.")
@click.option("--list", "list_only", is_flag=True, help="Print the sites and run nothing.")
@click.option(
    "--results", type=click.Path(path_type=Path), help="Keep outcomes here, and try no killed site again."
)
@save_option
def main(
    paths: tuple[Path, ...],
    only: bool,
    tests: tuple[str, ...],
    jobs: int,
    list_only: bool,
    results: Path | None,
    save: bool,
) -> None:
    """Disable each rejection in turn, in a copy of the tree, and require some test to fail.

    Exits with 1 if a mutant is not killed, and with 2 if the control fails.
    """
    if only != bool(paths):
        raise click.UsageError("--only and PATHS go together")
    require_whole(save, only, tests and not results)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        copy = copies.plain_copy(ROOT, Path(folder).resolve())
        every_site, texts = find_sites(copy)
        sites = _chosen(every_site, paths)
        kinds = Counter(site.kind for site in sites)
        click.echo(f"{len(sites)} sites: {kinds[STATEMENT]} statements, {kinds[KEYWORD]} schema keywords")
        if list_only:
            click.echo("\n".join(map(_describe, sites)))
            return
        for test, reason in copies.LEFT_OUT.items():
            click.echo(f"left out {test}: {reason}")
        copies.make_switchable(copy, texts)
        names = _lasting_names(every_site)
        known = json.loads(results.read_bytes()) if results and results.exists() else {}
        waiting = [site for site in sites if known.get(names[site.key], [""])[0] != KILLED]
        known |= {names[key]: outcome for key, outcome in _outcomes(copy, waiting, tests, jobs).items()}
    if results:
        results.write_text(json.dumps(known), encoding="utf-8")
    killed = _report(sites, {site.key: known[names[site.key]] for site in sites})
    click.echo(f"took {time.perf_counter() - start:.0f} s")
    if save:
        counts = {"statements": kinds[STATEMENT], "keywords": kinds[KEYWORD]}
        save_result("disable_rejections", {"sites": len(sites), **counts, "killed": killed})
    sys.exit(0 if killed == len(sites) else 1)


if __name__ == "__main__":
    main()
