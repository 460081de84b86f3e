"""`python -m tools.failing_writes [--json] [CASE...]`"""

import importlib.util
import json
import sys
import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import click

from tools.failing_writes.cases import COMMANDS
from tools.failing_writes.faults import KINDS
from tools.failing_writes.trials import Case, Tally, try_case
from tools.failing_writes.workbench import WORKBENCH
from tools.results import require_whole, save_option, save_result

CASES = {case.name: case for case in (*COMMANDS, *WORKBENCH)}


def try_all(cases: Iterable[Case], kinds: Collection[str] = KINDS, every: int = 1) -> dict[str, Any]:
    """`every` thins out the steps, for a quick look."""
    tally, tried, skipped = Tally(), [], []
    for case in cases:
        if not all(map(importlib.util.find_spec, case.needs)):
            skipped.append(case.name)
            continue
        tried.append(case.name)
        with tempfile.TemporaryDirectory() as scratch:
            try_case(case, Path(scratch), tally, kinds, every)
    return {
        "cases": tried,
        "skipped": skipped,
        "steps": dict(tally.steps),
        "failure_points": tally.faults.total(),
        "faults": dict(tally.faults),
        "outcomes": dict(tally.outcomes),
        "modules": sorted(name for name in tally.modules if name.startswith("instrument.")),
        "damage": tally.damage,
    }


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)), metavar="[CASE]...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@save_option
def main(names: tuple[str, ...], as_json: bool, save: bool) -> None:
    """Fail each step of each write with a full disk and with a kill. Exits 1 on any damage."""
    require_whole(save, names)
    found = try_all(CASES[name] for name in names or CASES)
    if save:
        require_whole(save, found["skipped"])
        counts = {"cases": len(found["cases"]), "damaged": len(found["damage"])}
        save_result(
            "failing_writes",
            counts | {name: found[name] for name in ("failure_points", "faults", "outcomes")},
        )
    lines = [
        *(
            f"{count:6} {name}"
            for part in ("faults", "outcomes")
            for name, count in sorted(found[part].items())
        ),
        *(f"skipped for want of an extra: {name}" for name in found["skipped"]),
        *(f"DAMAGE {each}" for each in found["damage"]),
        f"{len(found['cases'])} cases, {found['failure_points']} points, {len(found['damage'])} with damage",
    ]
    click.echo(json.dumps(found, indent=2) if as_json else "\n".join(lines))
    sys.exit(bool(found["damage"]))


if __name__ == "__main__":
    main()
