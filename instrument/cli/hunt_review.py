"""`instrument hunt review`."""

import click


@click.command()
def review() -> None:
    raise click.UsageError("not written yet")
