"""An organization's evidence folders. Every read hashes their files, and that digest keys a cache."""

import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from instrument.core.files import reason
from instrument.core.findings import Finding, Refusal
from instrument.web.people.accounts import Member
from instrument.web.record_headings import Heading, heading_of
from instrument.web.record_kinds import Opened, kind_of
from instrument.web.record_labels import Labels
from instrument.web.uploaded.upload_record import file_digest

_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)
_CACHED = 12


@dataclass
class _Slot:
    lock: threading.Lock
    found: Opened | Refusal | None = None


class Records:
    def __init__(self, data: Path) -> None:
        self.root, self.labels = data / "organizations", Labels(data / "labels")
        self._cache: OrderedDict[tuple[Path, str], _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def home(self, organization: int) -> Path:
        return self.root / str(organization)

    def headings(self, organization: int) -> list[Heading]:
        """Newest first. A folder that the command line wrote here is listed like any other."""
        folders = filter(_is_record, self.home(organization).glob("*/"))
        found = (heading_of(folder, self.labels.of(folder)) for folder in folders)
        return sorted(found, key=lambda each: (each.created, each.name), reverse=True)

    def names(self, organization: int) -> list[str]:
        return [each.name for each in self.headings(organization)]

    def heading(self, organization: int, name: str) -> Heading:
        folder = self.folder(organization, name)
        return heading_of(folder, self.labels.of(folder))

    def folder(self, organization: int, name: str) -> Path:
        if not (_NAME.fullmatch(name) and _is_record(folder := self.home(organization) / name)):
            raise Refusal("WEB_NOT_FOUND", "your organization has no such record")
        return folder

    @contextmanager
    def new_folder(self, member: Member, kind: str) -> Iterator[Path]:
        """The place for a new record. Its label is taken back unless the block makes the folder."""
        now = datetime.now(UTC)
        folder = self.home(member.organization) / f"{kind}-{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        # Work is not refused for want of its label.
        with suppress(Refusal):
            self.labels.start(folder, member.name, now)
        try:
            yield folder
        finally:
            if not folder.exists():
                self.labels.forget(folder)

    def open(self, organization: int, name: str) -> Opened:
        folder = self.folder(organization, name)
        key = folder, evidence_digest(folder)
        with self._lock:
            slot = self._cache.setdefault(key, _Slot(threading.Lock()))
            self._cache.move_to_end(key)
            if len(self._cache) > _CACHED:
                self._cache.popitem(last=False)
        with slot.lock:
            found = slot.found or _validated(folder)
            # A folder that changed meanwhile, as a running hunt does, is not cached under its old digest.
            if slot.found is None and evidence_digest(folder) == key[1]:
                slot.found = found
        if isinstance(found, Refusal):
            message = "the record does not pass its checks, so nothing in it is shown"
            raise Refusal.of([Finding("WEB_TAMPERED", message), *found.findings])
        return found


def _is_record(folder: Path) -> bool:
    return bool(_NAME.fullmatch(folder.name)) and not folder.is_symlink() and folder.is_dir()


def evidence_files(folder: Path) -> list[Path]:
    return sorted(each for each in folder.iterdir() if not each.name.startswith(".") and each.is_file())


def evidence_digest(folder: Path) -> str:
    try:
        files = evidence_files(folder)
        return " ".join(f"{file.name!a}:{file.is_symlink()}:{file_digest(file)}" for file in files)
    except OSError as error:
        raise Refusal("RECORD_IO", f"cannot read the record: {reason(error)}") from None


def _validated(folder: Path) -> Opened | Refusal:
    try:
        return kind_of(folder).open(folder)
    except Refusal as refusal:
        return refusal
