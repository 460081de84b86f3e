"""What the self-checks of sealed folders share: a tampered copy, and what came of reading it."""

import shutil
from collections.abc import Callable
from pathlib import Path

from instrument.core.digests import digest_bytes
from instrument.core.findings import Refusal
from instrument.core.sealed import RECORD
from instrument.core.strict_json import load_row, pretty

Check = tuple[str, str, str]
"""A name, what must be observed, and what was."""


def outcome_of(observe: Callable[[], str]) -> str:
    try:
        return observe()
    except Refusal as refusal:
        if refusal.code == "OUTPUT_IO":
            raise  # A full disk is no outcome of the check.
        return refusal.code


def tampered(folder: Path, name: str, old: bytes, new: bytes, reseal: bool) -> Path:
    """A copy beside `folder`, with one replacement in one file and, if resealed, the digest to fit."""
    copy = Path(shutil.copytree(folder, folder.with_name("copy"), dirs_exist_ok=True))
    data = (copy / name).read_bytes().replace(old, new, 1)
    (copy / name).write_bytes(data)
    if reseal:
        record = load_row((copy / RECORD).read_bytes(), "RECORD_SHAPE")[0]
        record["files"][name]["sha256"] = digest_bytes(data)
        (copy / RECORD).write_bytes(pretty(record))
    return copy
