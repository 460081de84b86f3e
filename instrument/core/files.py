"""Bounded reads of whole files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from instrument.core.findings import Refusal

StrPath = str | os.PathLike[str]


def file_names(files: StrPath | Iterable[StrPath]) -> list[str]:
    """One path or several, as a list."""
    return [os.fspath(files)] if isinstance(files, str | os.PathLike) else [os.fspath(file) for file in files]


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


def read_bounded(path: StrPath, limit: int, io_code: str, size_code: str) -> bytes:
    """Read a file of at most `limit` bytes. No more than one byte past the limit is ever read."""
    try:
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
