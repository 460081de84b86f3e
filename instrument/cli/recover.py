"""`instrument recover`."""

from typing import TYPE_CHECKING

import click

import instrument
from instrument.cli.options import json_option
from instrument.cli.reporting import report

if TYPE_CHECKING:
    from instrument.core.undo import Recovered


@click.command()
@click.argument("folder")
@json_option
def recover(folder: str, as_json: bool) -> None:
    """Bring back a folder's earlier files after a write was killed."""
    report(lambda: instrument.recover(folder), _lines, as_json)


def _lines(done: "Recovered") -> list[str]:
    from instrument.pages.terminal import plain

    return [plain(f"{name} is as it was before") for name in done.files] or ["nothing needed to be put back"]
