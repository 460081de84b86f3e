"""The earlier files of a folder, kept while a group of new ones is moved in, and the way back to them.

An undo folder has a note in `new/` for each file of the group, and in `old/` the file that it replaces.
Names come only from listing `new/`, so nothing in it can name a file of another folder.
"""

import filecmp
import os
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from instrument.core.files import UNDO, StrPath, locked, reason
from instrument.core.findings import Refusal, clip

_NOTE_BYTES = 100


def scratch_name(folder: Path) -> Path:
    return folder / f".instrument-{os.urandom(6).hex()}.tmp"


class Undo:
    """Under a scratch name it serves only this process. Once published, it outlives a kill."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._scratch = self._path = scratch_name(folder)

    @contextmanager
    def keeping(self, staged: Mapping[str, str]) -> Iterator[None]:
        """Keep the files that `staged` will replace, by name, and put them back if the block fails."""
        try:
            for part in ("", "old", "new"):
                (self._path / part).mkdir()
            for name, new in staged.items():
                self._keep(name, new)
            with locked(self._path):
                try:
                    yield
                except BaseException:
                    # If this fails too, a published undo folder stays for the next command.
                    with suppress(OSError, Refusal):
                        _put_back(self._path)
                        self.withdraw()
                    raise
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _keep(self, name: str, new: str) -> None:
        old, kept = self._folder / name, self._path / "old" / name
        if replaces := old.exists():
            try:
                os.link(old, kept)
            except OSError:
                shutil.copy2(old, kept)
        (self._path / "new" / name).write_bytes(_note(new, replaces))

    def publish(self) -> None:
        while True:
            try:
                self._path = self._scratch.rename(self._folder / UNDO)
                return
            except OSError:
                if not os.path.lexists(self._folder / UNDO):
                    raise
            recover(self._folder)

    def withdraw(self) -> None:
        """The one step after which the group counts as written."""
        if self._path != self._scratch:
            self._path = self._path.rename(self._scratch)


@dataclass(frozen=True)
class Recovered:
    folder: str
    files: tuple[str, ...]
    """Those that were put back, or removed because the earlier set did not have them."""

    def to_json(self) -> dict[str, Any]:
        status = "recovered" if self.files else "unchanged"
        return {"status": status, "folder": self.folder, "files": list(self.files), "findings": []}


def recover(folder: StrPath) -> Recovered:
    """Undo a write to `folder` that was killed. A write that is still going on is waited for."""
    name, files = os.fspath(folder), []
    undo = Path(name, UNDO)
    try:
        os.listdir(name)
        with locked(undo) as found:
            if found:
                files = _put_back(undo)
                shutil.rmtree(undo.rename(scratch_name(undo.parent)), ignore_errors=True)
    except (OSError, ValueError) as error:
        raise Refusal("OUTPUT_IO", f"cannot recover the folder: {reason(error)}", file=name) from None
    return Recovered(name, tuple(files))


def _note(file: StrPath, replaces: bool) -> bytes:
    """What tells a staged file from any other, before and after it is renamed."""
    found = os.lstat(file)
    return f"{'replaces' if replaces else 'adds'} {found.st_size} {found.st_mtime_ns}".encode()


def _put_back(undo: Path) -> list[str]:
    """Every file is judged before any is moved. A kill in the middle only calls for doing this again."""
    for part in (undo, undo / "old", undo / "new"):
        _require(part, stat.S_IFDIR)
    moved = [name for name in sorted(os.listdir(undo / "new")) if _was_moved_in(undo, name)]
    for name in moved:
        if os.path.lexists(undo / "old" / name):
            os.replace(undo / "old" / name, undo.parent / name)
        else:
            os.unlink(undo.parent / name)
    return moved


def _was_moved_in(undo: Path, name: str) -> bool:
    file, kept = undo.parent / name, undo / "old" / name
    with open(_require(undo / "new" / name, stat.S_IFREG), "rb") as stream:
        note = stream.read(_NOTE_BYTES)
    if replaces := os.path.lexists(kept):
        _require(kept, stat.S_IFREG)
    if not os.path.lexists(file):
        return replaces
    if note == _note(_require(file, stat.S_IFREG), replaces):
        return True
    if note.startswith(b"replaces") and (not replaces or filecmp.cmp(file, kept, shallow=False)):
        return False
    message = f"{clip(name)} has changed since the write was cut short, so nothing was put back"
    raise Refusal(
        "OUTPUT_UNFINISHED",
        f"{message}; take what you need from old/ here, then delete this folder",
        file=str(undo),
    )


def _require(path: Path, kind: int) -> Path:
    if stat.S_IFMT(os.lstat(path).st_mode) != kind:
        message = f"this is not what a killed write leaves, so nothing was put back; delete the {UNDO} folder"
        raise Refusal("OUTPUT_UNFINISHED", message, file=str(path))
    return path
