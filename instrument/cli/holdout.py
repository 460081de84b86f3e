"""`instrument bank overlap`, `adjudicate`, `exposure` and `claim`."""

from typing import Any

import click

import instrument
from instrument.cli.options import ask_option, created_option, force_option, jobs_option, json_option
from instrument.cli.reporting import report


@click.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@jobs_option
@json_option
def overlap(first: str, second: str, jobs: int, as_json: bool) -> None:
    """Find the items and program structures that two banks share."""
    from instrument.pages.holdout import overlap_lines

    report(lambda: instrument.overlap(first, second, jobs=jobs), overlap_lines, as_json)


@click.command()
@click.argument("manifest")
@click.option(
    "--out", metavar="FILE", required=True, help="The sheet (.csv or .jsonl), or with --answers the record."
)
@click.option("--answers", metavar="SHEET", help="The filled sheet to read back.")
@click.option("--by", metavar="NAME", help="Who or what filled it in.")
@created_option
@force_option
@json_option
def adjudicate(
    manifest: str,
    out: str,
    answers: str | None,
    by: str | None,
    created: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Export a blind sheet, or record a second party's answers."""
    from instrument.pages.holdout import adjudicated_lines

    if answers is None and by is None:
        report(lambda: instrument.export_sheet(manifest, out, force=force), adjudicated_lines, as_json)
    if answers is None or by is None:
        raise click.UsageError("--answers and --by go together")
    options: dict[str, Any] = {"by": by, "created": created, "force": force}
    report(lambda: instrument.adjudicate(manifest, answers, out, **options), adjudicated_lines, as_json)


@click.command()
@click.argument("manifest", required=False)
@click.option(
    "--file", metavar="PAGE", default="EXPOSURE.md", show_default=True, help="The page with the table."
)
@click.option("--add", metavar="WHO", help="Record that this person or model has seen the bank.")
@click.option(
    "--role",
    type=click.Choice(["author", "adjudicator", "evaluated", "trained", "reader"]),
    default="evaluated",
    show_default=True,
)
@click.option("--who", metavar="WHO", help="Show only this person's or model's rows.")
@created_option
@json_option
def exposure(manifest: str | None, as_json: bool, **options: Any) -> None:
    """Record or show who has seen a bank, and in which role."""
    from instrument.pages.holdout import exposure_lines

    report(lambda: instrument.exposure(manifest, **options), exposure_lines, as_json)


@click.command()
@click.argument("manifest")
@click.option("--adjudication", metavar="RECORD", required=True, help="The record from `bank adjudicate`.")
@click.option(
    "--holdout", is_flag=True, help="Also claim that the bank is a holdout, and freeze its protocol."
)
@click.option(
    "--exposure", metavar="PAGE", default="EXPOSURE.md", show_default=True, help="The exposure table."
)
@click.option(
    "--development", metavar="MANIFEST", multiple=True, help="A bank used in development; may be repeated."
)
@ask_option
@click.option(
    "--attempts", type=click.IntRange(1), default=1, show_default=True, help="Attempts at each item."
)
@force_option
@json_option
def claim(manifest: str, adjudication: str, as_json: bool, **options: Any) -> None:
    """Seal a bank's evidence, and set the flags that it supports."""
    from instrument.pages.banks import sealed_lines

    if options["development"] and not options["holdout"]:
        raise click.UsageError("--development goes with --holdout")
    report(lambda: instrument.claim(manifest, adjudication, **options), sealed_lines, as_json)
