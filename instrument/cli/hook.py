"""`instrument verify` for pre-commit, which passes every changed file to one call."""

import sys

import click

from instrument.cli.verify import verify


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1)
def hook(arguments: tuple[str, ...]) -> None:
    """Verify the bank of each named manifest or items file. Options go to `instrument verify`."""
    from instrument.banks.sealing import manifest_file_name

    options = [each for each in arguments if each.startswith("-")]
    files = [each for each in arguments if not each.startswith("-")]
    worst = 0
    for manifest in sorted({manifest_file_name(file) for file in files}):
        try:
            verify([*options, manifest])
        except SystemExit as done:
            worst = max(worst, int(done.code or 0))
    sys.exit(worst)


if __name__ == "__main__":
    hook()
