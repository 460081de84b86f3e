"""Bytes that wait in memory, and past a size in a temporary file."""

from collections.abc import Callable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any

from instrument.core.files import reason
from instrument.core.findings import Refusal


class Spool(SpooledTemporaryFile[bytes]):
    """A full disk is refused as that, and for good, so that a part is never read back as the whole."""

    _failure: str | None = None

    def write(self, data: Any) -> int:
        return self._guarded(super().write, data)

    def seek(self, *position: Any) -> int:
        return self._guarded(super().seek, *position)

    def close(self) -> None:
        # Closing writes what is still buffered, which nothing will read.
        with suppress(OSError):
            super().close()

    def _guarded(self, step: Callable[..., int], *arguments: Any) -> int:
        if self._failure is None:
            try:
                return step(*arguments)
            except OSError as error:
                self._failure = reason(error)
        raise Refusal("OUTPUT_IO", f"cannot write a temporary file: {self._failure}")
