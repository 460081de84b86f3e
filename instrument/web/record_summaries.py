"""The results for the list. Checking a record can take minutes, so each result is kept, also on disk.

A kept result is shown only for the same bytes, read by the same code. The files may be deleted at any time.
"""

import hashlib
import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

import instrument
from instrument.core.findings import Refusal
from instrument.web.record_kinds import kind_of
from instrument.web.record_results import Result, Status
from instrument.web.record_store import Records, evidence_digest, evidence_files

# How long a list waits for the checks that it starts. They go on after that.
PATIENCE_SECONDS = 2.0
# Some file systems count time in steps of two seconds, and an edit within one step would leave no trace.
SETTLING_SECONDS = 2.0


@dataclass(frozen=True)
class _Kept:
    code: str
    digest: str
    stamp: str | None
    """While the files have this stamp, they need not be hashed again."""
    result: Result


class Summaries:
    def __init__(self, records: Records, root: Path) -> None:
        self._records, self._root = records, root
        self._kept: dict[Path, _Kept] = {}
        self._checks: dict[Path, Future[Result]] = {}
        self._lock = threading.Lock()

    def results(self, folders: Sequence[Path]) -> dict[Path, Result]:
        """A record whose check is not over in time has the status `checking`."""
        known = {folder: result for folder in folders if (result := self.known(folder))}
        with self._lock:
            checks = {each: self._checks.get(each) or Future() for each in folders if each not in known}
            started = {each: check for each, check in checks.items() if each not in self._checks}
            self._checks |= started
        if started:
            threading.Thread(target=self._check_all, args=(list(started),), daemon=True).start()
            wait(started.values(), PATIENCE_SECONDS)
        waiting = Result(Status.CHECKING)
        return known | {each: check.result() if check.done() else waiting for each, check in checks.items()}

    def known(self, folder: Path) -> Result | None:
        """The kept result, if no file has been touched since."""
        kept = self._recall(folder)
        return kept.result if kept and kept.stamp and kept.stamp == _stamp(folder) else None

    def forget(self, folder: Path) -> None:
        self._kept.pop(folder, None)
        with suppress(OSError):
            self._file(folder).unlink()

    def _check_all(self, folders: list[Path]) -> None:
        for folder in sorted(folders, key=_size):
            try:
                result = self._check(folder)
            except Exception as error:
                # Whatever one folder holds, the others are still listed.
                logging.getLogger(__name__).warning("cannot read the record %s: %r", folder.name, error)
                result = Result(Status.UNREADABLE)
            with self._lock:
                self._checks.pop(folder).set_result(result)

    def _check(self, folder: Path) -> Result:
        stamp, digest, kept = _stamp(folder), evidence_digest(folder), self._recall(folder)
        if kept and kept.digest == digest:
            result = kept.result
        else:
            result = self._worked_out(folder)
            if evidence_digest(folder) != digest:
                return Result(Status.CHECKING)
        self._keep(folder, _Kept(_code_digest(), digest, stamp, result))
        return result

    def _worked_out(self, folder: Path) -> Result:
        try:
            opened = self._records.open(int(folder.parent.name), folder.name)
        except Refusal as refusal:
            if refusal.code != "WEB_TAMPERED":
                raise
            return Result(Status.TAMPERED)
        return kind_of(folder).result(opened)

    def _file(self, folder: Path) -> Path:
        return self._root / folder.parent.name / f"{folder.name}.json"

    def _recall(self, folder: Path) -> _Kept | None:
        if folder not in self._kept:
            with suppress(OSError, ValueError):
                kept = msgspec.json.decode(self._file(folder).read_bytes(), type=_Kept)
                if kept.code == _code_digest():
                    self._kept[folder] = kept
        return self._kept.get(folder)

    def _keep(self, folder: Path, kept: _Kept) -> None:
        self._kept[folder] = kept
        # A refusal may be the server's fault, such as a missing extra, which a restart can cure.
        if kept.result.status is not Status.TAMPERED:
            # A file that is lost or cut short costs only another check.
            with suppress(OSError, ValueError):
                self._file(folder).parent.mkdir(parents=True, exist_ok=True)
                self._file(folder).write_bytes(msgspec.json.encode(kept))


def _stamp(folder: Path) -> str | None:
    """Any write moves a file's time of change, which no program can set. None if the last is too recent."""
    with suppress(OSError):
        files = {file: file.stat() for file in evidence_files(folder)}
        if all(time.time() - each.st_ctime >= SETTLING_SECONDS for each in files.values()):
            return " ".join(
                f"{file.name!a}:{file.is_symlink()}:{it.st_ino}:{it.st_size}:{it.st_mtime_ns}:{it.st_ctime_ns}"
                for file, it in files.items()
            )
    return None


def _size(folder: Path) -> int:
    with suppress(OSError):
        return sum(file.stat().st_size for file in evidence_files(folder))
    return 0


@cache
def _code_digest() -> str:
    digest = hashlib.sha256()
    for file in sorted(Path(instrument.__file__).parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()
