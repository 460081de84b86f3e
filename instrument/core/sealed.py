"""Sealed folders: a record, beside JSON Lines files whose digests it holds."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import IO, Any

from instrument.core import limits
from instrument.core.differences import differences
from instrument.core.digests import digest
from instrument.core.documents import Document
from instrument.core.files import StrPath, check_finished
from instrument.core.findings import Pointer, Refusal, clip
from instrument.core.outputs import Outputs
from instrument.core.strict_json import check_encodable, pretty

RECORD = "record.json"
DIGEST_WARNING = "A digest shows that a record is unchanged, not that it is right."


class Rows:
    """The digest and count of a sequence of rows, which are also written if there is a stream."""

    def __init__(self, stream: IO[bytes] | None = None) -> None:
        self._stream, self._digest, self.count = stream, sha256(), 0

    def add(self, canonical_row: bytes) -> None:
        self.add_all([canonical_row])

    def add_all(self, canonical_rows: Sequence[bytes]) -> None:
        lines = b"\n".join([*canonical_rows, b""])
        self._digest.update(lines)
        self.count += len(canonical_rows)
        if self._stream:
            self._stream.write(lines)

    @property
    def sha256(self) -> str:
        return self._digest.hexdigest()

    def to_json(self) -> dict[str, Any]:
        return {"sha256": self.sha256, "count": self.count}


def write_record(outputs: Outputs, folder: StrPath, record: Mapping[str, Any]) -> str:
    """Stage the record, which goes into place after the files that it covers, and give its digest."""
    outputs.write(os.path.join(folder, RECORD), pretty(record))
    return digest(record)


@dataclass(frozen=True)
class SealedFolder:
    """A folder whose record is read. Its other files are checked as they are read."""

    folder: str
    document: Document
    digest: str
    zip: str | None = None
    """Set if `folder` is a temporary copy of what this zip holds."""

    @property
    def record(self) -> dict[str, Any]:
        fields: dict[str, Any] = self.document.fields
        return fields

    def path(self, name: str) -> str:
        """A file of the folder, which must be a regular file and no link."""
        path = os.path.join(self.folder, name)
        if os.path.islink(path) or not os.path.isfile(path):
            raise Refusal("RECORD_IO", "the folder lacks this file, or it is not a regular file", file=path)
        return path

    def fault(self, code: str, message: str, pointer: Pointer) -> Refusal:
        return Refusal(code, message, file=self.document.file, line=self.document.place_of(pointer)["line"])

    def check_summary(self, counted: Mapping[str, Any]) -> None:
        for each in differences(self.record["summary"], counted, "summary", ("summary",)):
            raise self.fault("RECORD_SUMMARY", f"counted again, {each.message}", each.pointer)

    def check_rows(self, name: str, rows: Rows) -> None:
        if rows.to_json() != self.record["files"][name]:
            message = "the file does not have the digest and count in the record, so it changed after sealing"
            raise Refusal("RECORD_DIGEST", message, file=self.path(name))


def read_record(folder: StrPath) -> Document:
    """The record of a folder, unchecked. Naming the record itself works too."""
    name = os.fspath(folder)
    file = name if os.path.basename(name) == RECORD else os.path.join(name, RECORD)
    if not os.path.isfile(file):
        with suppress(ValueError):
            check_finished(file)
        found = f"there is no {RECORD} here" if os.path.lexists(name) else "there is no such folder"
        message = f"{found}; expected a folder that `instrument grade` or `instrument hunt run` wrote"
        raise Refusal("RECORD_IO", message, file=name)
    return Document.read(file, limits.RECORD_BYTES, "RECORD_SHAPE")


def open_sealed(folder: StrPath, schema_name: str, expect: str | None = None) -> SealedFolder:
    """`expect` is a digest published elsewhere, with or without `sha256:` before it."""
    document = read_record(folder)
    document.require(schema_name)
    with document.placing():
        check_encodable(document.fields, "RECORD_SHAPE")
    sealed = SealedFolder(os.path.dirname(document.file or ""), document, digest(document.fields))
    check_expected(sealed.digest, expect, document.file)
    return sealed


def check_expected(found: str, expect: str | None, file: str | None) -> None:
    if expect is not None and expect.strip().lower().removeprefix("sha256:") != found:
        message = f"the record's digest is sha256:{found}, not the expected {clip(expect, 80)}"
        raise Refusal("RECORD_UNEXPECTED", message, file=file)
