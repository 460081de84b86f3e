"""Uploaded files, and the folder in which they become a record."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from fastapi import UploadFile

from instrument.core.files import reason
from instrument.core.findings import Refusal
from instrument.datasets.entries import as_manifest
from instrument.web.people.accounts import Member
from instrument.web.replies import last_part
from instrument.web.workbench import Workbench

Upload = tuple[str | None, IO[bytes]]
"""A file's name as the browser gave it, and its content."""


def upload(file: UploadFile) -> Upload:
    return file.filename, file.file


def if_chosen(file: UploadFile | None) -> Upload | None:
    """A file field that was left empty arrives as a file with no name and no content."""
    return upload(file) if file and (file.filename or file.size) else None


def chosen(files: Iterable[UploadFile | None] | None) -> list[Upload]:
    return list(filter(None, map(if_chosen, files or ())))


@contextmanager
def staged(bench: Workbench, member: Member, kind: str) -> Iterator[tuple[Path, str]]:
    """A hidden folder that takes its name only once it is whole."""
    with bench.slots.one(), bench.records.new_folder(member, kind) as final:
        staging = final.with_name(f".{final.name}")
        try:
            staging.mkdir(parents=True)
            yield staging, final.name
            staging.rename(final)
        except OSError as error:
            raise Refusal("OUTPUT_IO", f"cannot store the upload: {reason(error)}") from None
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def items_path(file: Path) -> str | None:
    """Where a file-backed manifest says that its items are."""
    manifest = as_manifest(str(file))
    items = manifest.fields.get("items") if manifest else None
    return str(items.get("path")) if isinstance(items, dict) else None


def _safe_name(name: str | None) -> str:
    harmless = re.sub(r"[^A-Za-z0-9_.-]", "_", last_part(name or ""))
    return harmless[-80:].lstrip(".") or "file"


def saved(folder: Path, role: str, upload: Upload) -> Path:
    file = folder / f"{role}-{_safe_name(upload[0])}"
    with file.open("wb") as out:
        shutil.copyfileobj(upload[1], out)
    return file
