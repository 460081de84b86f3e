"""An organization's evidence folders. Every read hashes their files, and that digest keys a cache."""

import hashlib
import os
import re
import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from instrument.audit.auditing import audit_keys
from instrument.audit.results import Audit
from instrument.core.findings import Finding, Refusal
from instrument.core.schemas import schema
from instrument.core.sealed import read_record
from instrument.hunts.stored_hunt import Hunt, open_hunt
from instrument.records.folders import is_hunt
from instrument.web.people.accounts import Member
from instrument.web.runs.paged_run import PagedRun

AUDIT_FORMAT = "instrument.audit-upload.v1"
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
_CACHED = 12


Opened = Hunt | PagedRun | Audit


@dataclass
class _Slot:
    lock: threading.Lock
    found: Opened | Refusal | None = None


class Records:
    def __init__(self, data: Path) -> None:
        self.root = data / "organizations"
        self._cache: OrderedDict[tuple[Path, str], _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def names(self, organization: int) -> list[str]:
        """Newest first. A folder that the command line wrote here is listed like any other."""
        found = [each for each in (self.root / str(organization)).glob("*/") if _is_record(each)]
        return [each.name for each in sorted(found, key=lambda each: each.stat().st_mtime, reverse=True)]

    def folder(self, organization: int, name: str) -> Path:
        if not (_NAME.fullmatch(name) and _is_record(folder := self.root / str(organization) / name)):
            raise Refusal("WEB_NOT_FOUND", "your organization has no such record")
        return folder

    def new_folder(self, member: Member, kind: str) -> Path:
        name = f"{kind}-{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        return self.root / str(member.organization) / name

    def open(self, organization: int, name: str) -> Opened:
        folder = self.folder(organization, name)
        key = folder, _digest(folder)
        with self._lock:
            slot = self._cache.setdefault(key, _Slot(threading.Lock()))
            self._cache.move_to_end(key)
            if len(self._cache) > _CACHED:
                self._cache.popitem(last=False)
        with slot.lock:
            found = slot.found or _validated(folder)
            # A folder that changed meanwhile, as a running hunt does, is not cached under its old digest.
            if slot.found is None and _digest(folder) == key[1]:
                slot.found = found
        if isinstance(found, Refusal):
            message = "the record does not pass its checks, so nothing in it is shown"
            raise Refusal.of([Finding("WEB_TAMPERED", message), *found.findings])
        return found


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _is_record(folder: Path) -> bool:
    return bool(_NAME.fullmatch(folder.name)) and not folder.is_symlink() and folder.is_dir()


def _digest(folder: Path) -> str:
    files = sorted(each for each in folder.iterdir() if not each.name.startswith(".") and each.is_file())
    return " ".join(f"{file.name}:{file.is_symlink()}:{file_digest(file)}" for file in files)


def _validated(folder: Path) -> Opened | Refusal:
    try:
        record = read_record(folder).fields
        if not (isinstance(record, dict) and record.get("kind") == "audit"):
            return open_hunt(folder) if is_hunt(folder) else PagedRun(folder)
        schema("audit-upload").check(record)
        file = folder / record["file"]
        if os.path.islink(file) or not file.is_file() or file_digest(file) != record["sha256"]:
            raise Refusal(
                "RECORD_DIGEST", "the data set is not the one that was uploaded", file=record["file"]
            )
        return audit_keys(file)
    except Refusal as refusal:
        return refusal
