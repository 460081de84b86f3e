"""`instrument verify`."""

import click

import instrument
from instrument.cli.options import jobs_option, json_option
from instrument.cli.reporting import report


@click.command()
@click.argument("manifest")
@click.option(
    "--self-check", is_flag=True, help="Then damage copies of the bank and require each exact code."
)
@click.option("--allow-drift", is_flag=True, help="Report pins that differ from this verifier as notes.")
@jobs_option
@json_option
def verify(manifest: str, self_check: bool, allow_drift: bool, jobs: int, as_json: bool) -> None:
    """Check a bank's pins, provenance and every key.

    MANIFEST is a bank's manifest, or the folder that holds manifest.json. For any other data set, use
    `instrument audit`.
    """
    from instrument.pages.banks import verdict_lines

    report(
        lambda: instrument.verify(manifest, self_check=self_check, allow_drift=allow_drift, jobs=jobs),
        verdict_lines,
        as_json,
    )
