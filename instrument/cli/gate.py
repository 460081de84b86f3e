"""`instrument gate`."""

import click

import instrument
from instrument.cli.options import json_option
from instrument.cli.reporting import report


@click.command()
@click.option(
    "--config",
    default="pyproject.toml",
    show_default=True,
    metavar="FILE",
    help="The file with [tool.instrument.gate].",
)
@click.option("--fix", is_flag=True, help="Rewrite wrong figures in the pages. Records are never changed.")
@json_option
def gate(config: str, fix: bool, as_json: bool) -> None:
    """Check the figures that pages state against their sources."""
    from instrument.pages.gate import gate_lines

    report(lambda: instrument.gate_counts(config, fix=fix), gate_lines, as_json)
