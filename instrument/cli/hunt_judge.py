"""`instrument hunt judge`."""

import click

import instrument
from instrument.cli.options import json_option
from instrument.cli.reporting import report


@click.command()
@click.argument("rules", metavar="RULES")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@json_option
def judge(rules: str, files: tuple[str, ...], as_json: bool) -> None:
    """Check recorded transcripts against rules; exit 1 unless all pass.

    Reads OpenAI and Anthropic messages, Inspect logs and AgentDojo runs.
    """
    from instrument.pages.hunt_judged import judgement_lines

    report(lambda: instrument.judge(rules, files), judgement_lines, as_json)
