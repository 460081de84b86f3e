"""A record as a zip, which is made while it is sent."""

import fnmatch
import io
import os
import shlex
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from instrument.core.files import reason
from instrument.core.findings import Refusal
from instrument.core.sealed import RECORD, read_record
from instrument.readers.streams import read_chunks
from instrument.web.hunts.review_addresses import shareable_review
from instrument.web.record_kinds import KINDS, kind_named_in

_NO_LINKS = getattr(os, "O_NOFOLLOW", 0)


class _Outbox(io.RawIOBase):
    """What `zipfile` has written and the client has not yet been sent."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def zipped(folder: Path) -> Iterator[bytes]:
    """It unpacks to one folder. What can be refused is refused before the first byte."""
    try:
        members = {file.relative_to(folder).as_posix(): file for file in _own_files(folder)}
        texts = {
            member: shareable_review(members.pop(member).read_text(encoding="utf-8", errors="replace"))
            for member in fnmatch.filter(members, "reviews/review-*")
        }
    except OSError as error:
        raise Refusal("RECORD_IO", f"cannot read the record: {reason(error)}") from None
    record = read_record(folder).fields if RECORD in members else None
    kind = KINDS[kind_named_in(record) or "run"]
    if record and not kind.sealed:
        # A reader of data sets would take this for one more shard, and passes over hidden files.
        members[f".{RECORD}"] = members.pop(RECORD)
        command = shlex.join(["instrument", *kind.command(record)])
        texts["README.md"] = f"These files were uploaded. In this folder, run:\n\n    {command}\n"
    return _chunks(folder.name, members, texts)


def _own_files(folder: Path) -> Iterator[Path]:
    """No link is followed. Hidden files are writes in progress."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.is_symlink():
            continue
        if path.is_dir():
            yield from _own_files(path)
        elif path.is_file():
            path.open("rb").close()
            yield path


def _chunks(name: str, members: Mapping[str, Path], texts: Mapping[str, str]) -> Iterator[bytes]:
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, file in members.items():
            info = zipfile.ZipInfo.from_file(file, f"{name}/{member}", strict_timestamps=False)
            info.compress_type = zipfile.ZIP_DEFLATED
            with open(file, "rb", opener=_unless_link) as source, archive.open(info, "w") as packed:
                for chunk in read_chunks(source):
                    packed.write(chunk)
                    yield outbox.take()
        for member, text in texts.items():
            archive.writestr(f"{name}/{member}", text)
    yield outbox.take()


def _unless_link(path: str, flags: int) -> int:
    return os.open(path, flags | _NO_LINKS)
