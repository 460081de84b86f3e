"""`instrument verify` for pre-commit, which passes every changed file to one call."""

import os
import sys

import click

from instrument.cli.verify import verify


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1)
def hook(arguments: tuple[str, ...]) -> None:
    """Verify the bank of each named manifest or items file. Options go to `instrument verify`."""
    from instrument.banks.sealing import manifest_file_name
    from instrument.pages.terminal import plain

    options = [each for each in arguments if each.startswith("-")]
    files = [each for each in arguments if not each.startswith("-")]
    worst = 0
    for manifest in sorted({manifest_file_name(file) for file in files}):
        if not _may_be_ours(manifest):
            click.echo(f"skipped: {plain(manifest)} is no bank's manifest")
            continue
        try:
            verify([*options, manifest])
        except SystemExit as done:
            worst = max(worst, int(done.code or 0))
    sys.exit(worst)


def _may_be_ours(manifest: str) -> bool:
    """A web app has a `manifest.json` too. Ours are told by their text, so that a broken one still fails."""
    from instrument.banks.manifest import FORMAT, PUBLISHED_FORMAT
    from instrument.core import limits
    from instrument.core.files import read_bounded
    from instrument.core.findings import Refusal
    from instrument.core.text import decode_text

    try:
        data = read_bounded(manifest, limits.MANIFEST_BYTES, "MANIFEST_IO", "MANIFEST_SIZE")
        text = decode_text(data, "MANIFEST_IO", windows_1252=True)
    except Refusal:
        return os.path.lexists(manifest)
    return not text.strip() or any(mark in text for mark in (FORMAT, PUBLISHED_FORMAT, "instrument_sha256"))


if __name__ == "__main__":
    hook()
