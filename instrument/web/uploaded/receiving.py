"""Save the files of a form beside their record, and tell which field a fault came from."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from instrument.core.findings import Finding, clip
from instrument.core.text import storable
from instrument.web.replies import last_part
from instrument.web.uploaded.upload_record import UploadedFile, UploadRecord, file_digest
from instrument.web.uploads import Upload, saved

_NAME_CHARACTERS = 200


def receive(
    folder: Path, kind: str, by_role: Mapping[str, Sequence[Upload]], options: dict[str, Any]
) -> UploadRecord:
    """Each role is named as the field that its files came in."""
    files: dict[str, UploadedFile] = {}
    for role, uploads in by_role.items():
        for number, each in enumerate(uploads, 1):
            file = saved(folder, role if number == 1 else f"{role}{number}", each)
            name = _unused(clip(storable(last_part(each[0] or "")), _NAME_CHARACTERS) or "file", files)
            files[name] = UploadedFile(role, file.name, name, file_digest(file))
    record = UploadRecord(folder, kind, tuple(files.values()), options)
    record.write()
    return record


def _unused(name: str, taken: Mapping[str, object]) -> str:
    numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(each for each in numbered if each not in taken)


def role_of(record: UploadRecord, fault: Finding) -> str:
    """That of the file which the fault is in, or else of the first file."""
    return next((each for each in record.files if each.name == fault.file), record.files[0]).role
