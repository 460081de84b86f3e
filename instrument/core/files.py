"""Bounded reads of whole files."""

import os

from instrument.core.findings import Refusal

StrPath = str | os.PathLike[str]


def reason(error: OSError | ValueError) -> str:
    """The system's words for a failed file operation, without the path."""
    return (getattr(error, "strerror", None) or str(error)).lower()


def read_bounded(path: StrPath, limit: int, io_code: str, size_code: str) -> bytes:
    """Read a file of at most `limit` bytes. No more than one byte past the limit is ever read."""
    data = bytearray()
    try:
        with open(path, "rb", buffering=0) as file:
            while len(data) <= limit and (chunk := file.read(limit + 1 - len(data))):
                data += chunk
    except (OSError, ValueError) as error:
        raise Refusal(io_code, f"cannot read the file: {reason(error)}", file=os.fspath(path)) from None
    if len(data) > limit:
        raise Refusal(size_code, f"the file is larger than {limit:,} bytes", file=os.fspath(path))
    return bytes(data)
