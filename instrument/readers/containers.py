"""A zip or a folder, as the named files that it holds. No member is ever written under its own name."""

import io
import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO

from instrument.core.files import check_finished, reason
from instrument.core.findings import Refusal
from instrument.readers import formats, shards
from instrument.readers.archive import Archive
from instrument.readers.data_file import Opened
from instrument.readers.streams import Expansion, read_chunks

Opener = Callable[[str, ExitStack], Opened]

_OFFICE_MEMBERS = ("[Content_Types].xml", "xl/workbook.xml", "mimetype")


@dataclass(frozen=True)
class Container:
    kind: str
    data: list[str]
    others: list[str]
    new_pass: Callable[[], Opener]
    """The members that are opened in one pass share one bound on their unpacking."""

    @property
    def description(self) -> str:
        files = shards.listed(self.data) if len(self.data) == 1 else f"{len(self.data):,} files"
        return ", ".join([f"{self.kind} of {files}", *shards.remarks(self.data, self.others)])


def open_file(path: str, stack: ExitStack) -> Opened:
    try:
        check_finished(path)
        return of_stream(path, stack.enter_context(open(path, "rb")))
    except ValueError as error:
        raise Refusal("SOURCE_IO", f"cannot read the file: {reason(error)}") from None


def of_stream(name: str, stream: IO[bytes]) -> Opened:
    return Opened(name, read_chunks(stream), stream if stream.seekable() else None)


def of_folder(folder: str) -> Container:
    def open_member(name: str, stack: ExitStack) -> Opened:
        return open_file(os.path.join(folder, name), stack)

    return Container("folder", *shards.data_names(shards.folder_names(folder)), lambda: open_member)


def of_zip(stream: IO[bytes], start: bytes) -> Container:
    size = stream.seek(0, io.SEEK_END)
    archive = _data_archive(stream, start)

    def new_pass() -> Opener:
        expansion = Expansion("zip", lambda: size)
        return lambda name, _: Opened(name, expansion.counted(archive.long_chunks(name)), None, expansion)

    return Container("zip", *shards.data_names(archive.names), new_pass)


def _data_archive(stream: IO[bytes], start: bytes) -> Archive:
    """Workbooks and Inspect's logs are zips too."""
    try:
        archive = Archive(stream)
    except Refusal:
        formats.check_not_office(start)
        raise Refusal("FILE_BROKEN", "the zip archive is cut short or damaged; copy it again") from None
    if any(name in archive.names for name in _OFFICE_MEMBERS):
        formats.check_not_office(start)
        raise Refusal("FILE_FORMAT", "the file is an office document; export the sheet as CSV")
    if any(name in archive.names for name in formats.INSPECT_HEADERS):
        raise Refusal(
            "FILE_FORMAT", "the file is an Inspect log; give it to `grade` as responses, by its path"
        )
    return archive
