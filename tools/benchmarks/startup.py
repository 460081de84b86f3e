"""Time `instrument --help` and a small `verify` as whole processes, beside a Python that does nothing."""

import platform
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import click

import instrument
from tools.benchmarks.timing import table, time_processes

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures" / "two-register"
YARDSTICK, HELP, VERIFY = "python -c pass", "instrument --help", "instrument verify"
TARGETS_MS = {HELP: 100, VERIFY: 350}


@click.command(help=__doc__)
@click.option("--rounds", type=click.IntRange(min=1), default=15, show_default=True, help="Runs of each.")
def main(rounds: int) -> None:
    script = shutil.which("instrument", path=sysconfig.get_path("scripts"))
    if script is None:
        raise click.ClickException("`instrument` is not installed for this Python: run `make install`")
    with tempfile.TemporaryDirectory() as folder:
        manifest = shutil.copytree(FIXTURES, Path(folder) / "bank") / "manifest.json"
        instrument.pin(manifest)
        commands = {
            YARDSTICK: [sys.executable, "-c", "pass"],
            HELP: [script, "--help"],
            VERIFY: [script, "verify", str(manifest)],
        }
        timings = time_processes(commands, rounds, cwd=Path(folder))
    click.echo(f"Python {platform.python_version()}, best of {rounds}\n{table(timings, YARDSTICK)}")
    for name, target in TARGETS_MS.items():
        outcome = "met" if timings[name].wall * 1000 <= target else "missed"
        click.echo(f"{name}: the target of {target} ms wall time is {outcome}")


if __name__ == "__main__":
    main()
