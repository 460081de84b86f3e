"""A run's or a hunt's folder in a zip, as the workbench gives it. No member's path is ever written to."""

import os
import posixpath
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import IO

from instrument.core.files import StrPath, reason
from instrument.core.findings import Finding, Refusal
from instrument.core.sealed import RECORD
from instrument.readers.archive import Archive
from instrument.readers.streams import Expansion

_SEALED_FILES = (RECORD, "items.jsonl", "attempts.jsonl", "trials.jsonl")
_ZIP_START = b"PK\x03\x04"


def is_zip(path: StrPath) -> bool:
    """A pipe is never tried, since that would use up its first bytes."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as stream:
            return stream.read(len(_ZIP_START)) == _ZIP_START
    return False


@contextmanager
def as_folder(path: StrPath) -> Iterator[StrPath]:
    """`path` itself, unless it is a zip: then a temporary copy of the sealed files in it."""
    if not is_zip(path):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="instrument-") as folder:
        try:
            with open(path, "rb") as stream:
                _unpack(stream, folder)
        except OSError as error:
            raise Refusal("RECORD_IO", f"cannot unpack it: {reason(error)}", file=os.fspath(path)) from None
        except Refusal as refusal:
            raise refusal.placed(file=os.fspath(path)) from None
        try:
            yield folder
        except Refusal as refusal:
            raise Refusal.of(as_given(each, folder, path) for each in refusal.findings) from None


def as_given(finding: Finding, folder: StrPath, path: StrPath) -> Finding:
    """A place in the copy becomes one in the zip, such as `run.zip/attempts.jsonl`."""
    if finding.file is None or not finding.file.startswith(os.fspath(folder)):
        return finding
    return replace(finding, file=os.fspath(path) + finding.file.removeprefix(os.fspath(folder)))


def _unpack(stream: IO[bytes], folder: str) -> None:
    size, archive = stream.seek(0, os.SEEK_END), Archive(stream)
    inside, expansion = _folder_in(archive), Expansion("zip", lambda: size)
    for name in _SEALED_FILES:
        if (member := posixpath.join(inside, name)) in archive.names:
            with open(os.path.join(folder, name), "xb") as out:
                out.writelines(expansion.counted(archive.long_chunks(member)))


def _folder_in(archive: Archive) -> str:
    found = [folder for folder, name in map(posixpath.split, archive.names) if name == RECORD]
    if len(found) > 1:
        raise Refusal("RECORD_IO", f"the zip holds {len(found):,} records; unpack it, and name one folder")
    if not found:
        message = f"the zip has no {RECORD}, so it is no run or hunt; if it is an upload, see its README.md"
        raise Refusal("RECORD_IO", message)
    return found[0]
