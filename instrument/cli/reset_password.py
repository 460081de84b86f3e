"""`instrument reset-password`."""

from typing import TYPE_CHECKING

import click

from instrument.cli.options import json_option
from instrument.cli.reporting import report

if TYPE_CHECKING:
    from instrument.web.people.resetting import NewPassword


@click.command("reset-password")
@click.option("--data", metavar="DIR", required=True, help="The folder that `instrument serve` is given.")
@json_option
def reset_password(data: str, as_json: bool) -> None:
    """Give the workbench's first admin a new password, and print it."""

    def work() -> "NewPassword":
        from instrument.core.extras import require_web

        require_web()
        from instrument.web.people.resetting import reset_first_admin

        return reset_first_admin(data)

    report(work, _lines, as_json)


def _lines(new: "NewPassword") -> list[str]:
    return [f"The password of {new.name} is now {new.password}", "Sign in, and change it under your name."]
