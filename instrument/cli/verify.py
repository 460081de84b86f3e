"""`instrument verify`."""

from functools import partial
from typing import Any

import click

import instrument
from instrument.cli.options import exact_option, jobs_option, json_option
from instrument.cli.reporting import report


@click.command()
@click.argument("manifest")
@click.option(
    "--self-check", is_flag=True, help="Then damage copies of the bank and require each exact code."
)
@click.option("--table", is_flag=True, help="With --self-check, list the copies by their codes.")
@click.option("--allow-drift", is_flag=True, help="Report pins that differ from this verifier as notes.")
@exact_option
@jobs_option
@json_option
def verify(manifest: str, as_json: bool, table: bool, **options: Any) -> None:
    """Check a bank's pins, provenance and every key.

    MANIFEST is a bank's manifest, or the folder that holds manifest.json. For any other data set, use
    `instrument audit`.
    """
    from instrument.pages.banks import verdict_lines

    report(lambda: instrument.verify(manifest, **options), partial(verdict_lines, table=table), as_json)
