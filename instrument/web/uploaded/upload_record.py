"""The record of an upload: its files with their digests, and its options."""

import hashlib
import re
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from instrument.core.findings import Refusal
from instrument.core.schemas import schema
from instrument.core.sealed import RECORD, read_record
from instrument.core.strict_json import pretty

FORMAT = "instrument.upload.v1"
_AUDIT_ONLY_FORMAT = "instrument.audit-upload.v1"
_NEEDED_ROLES = {"audit": {"data"}, "judgement": {"rules", "transcripts"}}


@dataclass(frozen=True)
class UploadedFile:
    role: str
    file: str
    """Its name in the record's folder."""
    name: str
    """What its owner calls it. No other file of the record has this name."""
    sha256: str


@dataclass(frozen=True)
class UploadRecord:
    folder: Path
    kind: str
    files: tuple[UploadedFile, ...]
    options: dict[str, Any]

    def paths(self, role: str) -> list[Path]:
        return [self.folder / each.file for each in self.files if each.role == role]

    def names(self, *roles: str) -> list[str]:
        return [each.name for each in self.files if each.role in roles]

    def command(self) -> list[str]:
        """The arguments of `instrument` that give the same result."""
        if self.kind == "judgement":
            return ["hunt", "judge", *map(str, [*self.paths("rules"), *self.paths("transcripts")])]
        words = ["audit", *map(str, self.paths("data"))]
        words += [f"--{role}={path}" for role in ("against", "baseline") for path in self.paths(role)]
        for option, value in self.options.items():
            flag = f"--{option.replace('_', '-')}"
            if value:
                words.append(flag if value is True else f"{flag}={value}")
        return words

    def in_own_names(self, text: str) -> str:
        """`text`, with each of the server's paths replaced by the name under which the file came."""
        return self._any_path.sub(lambda found: self._names[found[0]], text)

    @cached_property
    def _names(self) -> dict[str, str]:
        return {str(self.folder / each.file): each.name for each in self.files}

    @cached_property
    def _any_path(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self._names)))

    def check_files(self) -> None:
        for each in self.files:
            file = self.folder / each.file
            if file.is_symlink() or not file.is_file() or file_digest(file) != each.sha256:
                raise Refusal("RECORD_DIGEST", "the file is not the one that was uploaded", file=each.file)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "uploads": [asdict(each) for each in self.files], "options": self.options}

    def write(self) -> None:
        files = [asdict(each) for each in self.files]
        fields = {"schema": FORMAT, "kind": self.kind, "files": files, "options": self.options}
        (self.folder / RECORD).write_bytes(pretty(fields))


def read_upload(folder: Path) -> UploadRecord:
    """The record alone; `check_files` compares the files with it."""
    return as_upload(read_record(folder).fields, folder)


def as_upload(fields: Any, folder: Path = Path()) -> UploadRecord:
    if isinstance(fields, dict) and fields.get("schema") == _AUDIT_ONLY_FORMAT:
        schema("audit-upload").check(fields)
        data = UploadedFile("data", fields["file"], fields["file"].removeprefix("data-"), fields["sha256"])
        return UploadRecord(folder, "audit", (data,), {})
    schema("upload").check(fields)
    files = tuple(UploadedFile(**each) for each in fields["files"])
    if lacking := _NEEDED_ROLES[fields["kind"]] - {each.role for each in files}:
        raise Refusal("RECORD_SHAPE", f"the record names no file of {min(lacking)}", file=RECORD)
    return UploadRecord(folder, fields["kind"], files, fields["options"])


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
