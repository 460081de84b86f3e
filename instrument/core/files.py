"""Bounded reads of whole files, which are refused while a killed write has left their group mixed."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from instrument.core.findings import Refusal

StrPath = str | os.PathLike[str]
UNDO = ".instrument-undo"


def file_names(files: StrPath | Iterable[StrPath]) -> list[str]:
    """One path or several, as a list."""
    return [os.fspath(files)] if isinstance(files, str | os.PathLike) else [os.fspath(file) for file in files]


def path_from(file: str, target: str) -> str:
    """How `file` names `target`: from its own folder, unless the two are on different drives."""
    try:
        path = os.path.relpath(target, os.path.dirname(file) or ".")
    except ValueError:
        path = os.path.abspath(target)
    return path.replace(os.sep, "/")


def reason(error: OSError | ValueError) -> str:
    """The system's words for a failed file operation, without the path."""
    return (getattr(error, "strerror", None) or str(error)).lower()


@contextmanager
def reading_source(file: str) -> Iterator[None]:
    """Whatever goes wrong in reading a user's file becomes a refusal that names it."""
    try:
        yield
    except OSError as error:
        raise Refusal("SOURCE_IO", f"cannot read the file: {reason(error)}", file=file) from None
    except Refusal as refusal:
        raise refusal.placed(file=file) from None


@contextmanager
def locked(folder: StrPath) -> Iterator[bool]:
    """Hold a folder's lock, where the system has locks. Gives whether anything has that name."""
    while os.path.lexists(folder):
        with ExitStack() as held:
            opened = None
            with suppress(ImportError, OSError):
                import fcntl

                opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
                held.callback(os.close, opened)
                fcntl.flock(opened, fcntl.LOCK_EX)
            try:
                named = os.lstat(folder)
            except OSError:
                break
            # The holder that was waited for may have renamed the folder, and another taken its name.
            if opened is None or os.path.samestat(named, os.fstat(opened)):
                yield True
                return
    yield False


def is_unfinished(path: StrPath) -> bool:
    """Whether a write of this file's group was killed. One that is still going on is waited for."""
    folder, name = os.path.split(os.path.realpath(path))
    note = os.path.join(folder, UNDO, "new", name)
    if not os.path.lexists(note):
        return False
    with locked(os.path.join(folder, UNDO)):
        return os.path.lexists(note)


def check_finished(path: StrPath) -> None:
    """A reader changes nothing, so a supplied folder cannot have one file checked in place of another."""
    if is_unfinished(path):
        folder = os.path.dirname(os.path.realpath(path) if os.path.islink(path) else path) or "."
        message = f"a write here was cut short; `instrument recover {folder}` brings the earlier files back"
        raise Refusal("OUTPUT_UNFINISHED", message, file=os.fspath(path))


def read_bounded(path: StrPath, limit: int, io_code: str, size_code: str) -> bytes:
    """Read a file of at most `limit` bytes. No more than one byte past the limit is ever read."""
    try:
        check_finished(path)
        with open(path, "rb", buffering=0) as file:
            return read_at_most(file, limit, size_code)
    except (OSError, ValueError) as error:
        raise Refusal(io_code, f"cannot read the file: {reason(error)}", file=os.fspath(path)) from None
    except Refusal as refusal:
        raise refusal.placed(file=os.fspath(path)) from None


def read_at_most(stream: IO[bytes], limit: int, code: str) -> bytes:
    data = bytearray()
    while len(data) <= limit and (chunk := stream.read(limit + 1 - len(data))):
        data += chunk
    if len(data) > limit:
        raise Refusal(code, f"the file is larger than {limit:,} bytes")
    return bytes(data)
