"""The rows of one file of a sealed folder, checked against its record as they are read."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from instrument.core.files import reason
from instrument.core.findings import Refusal
from instrument.core.sealed import Rows, SealedFolder
from instrument.readers import lines

T = TypeVar("T")


def sealed_rows(
    sealed: SealedFolder, name: str, decode: Callable[[bytes], tuple[T, bytes]], limit: int | None = None
) -> Iterator[tuple[int, T, bytes]]:
    """Each row's line, with the value and canonical form that `decode` gives. The digest is checked last."""
    path, rows, line = sealed.path(name), Rows(), None
    try:
        with open(path, "rb") as stream:
            for line, row in islice(lines.rows(stream), limit):
                lines.check_row_size(row)
                value, row = decode(row)
                rows.add(row)
                yield line, value, row
    except OSError as error:
        raise Refusal("RECORD_IO", f"cannot read the file: {reason(error)}", file=path) from None
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.findings[0].message, file=path, line=line) from None
    sealed.check_rows(name, rows)
