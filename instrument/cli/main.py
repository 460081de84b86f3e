"""The `instrument` command. Commands import their work when they run, to keep start-up quick."""

import click

from instrument.cli.audit import audit
from instrument.cli.bank import bank
from instrument.cli.check import check
from instrument.cli.explain import explain
from instrument.cli.gate import gate
from instrument.cli.groups import Group
from instrument.cli.hunt import hunt
from instrument.cli.record import record
from instrument.cli.recover import recover
from instrument.cli.reports import compare, report
from instrument.cli.reset_password import reset_password
from instrument.cli.runs import grade, replay
from instrument.cli.serve import serve
from instrument.cli.verify import verify


@click.group(
    cls=Group,
    commands=[
        check,
        verify,
        audit,
        bank,
        grade,
        report,
        replay,
        compare,
        hunt,
        record,
        gate,
        serve,
        reset_password,
        recover,
        explain,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="instrument-verifier", prog_name="instrument")
def main() -> None:
    """Check the instruments of model evaluation without running any of them as code.

    Exit status: 0 accepted or done, 1 rejected, 2 wrong usage, 3 a fault of this tool.
    """
