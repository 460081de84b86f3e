"""`instrument hunt judge`."""

import click


@click.command()
def judge() -> None:
    raise click.UsageError("not written yet")
