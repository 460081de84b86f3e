"""One line of progress on a terminal, which is gone when the work is done."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from instrument.core import progress

_SECONDS_BETWEEN = 0.25


@contextmanager
def shown_on_terminal() -> Iterator[None]:
    due, width = time.monotonic() + _SECONDS_BETWEEN, 0

    def show(doing: str, done: int, total: int | None) -> None:
        nonlocal due, width
        if time.monotonic() >= due:
            line = f"{doing}: {done:,}" + (f" of {total:,} ({done / total:.0%})" if total else "")
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
            due, width = time.monotonic() + _SECONDS_BETWEEN, len(line)

    try:
        with progress.listening(show if sys.stderr and sys.stderr.isatty() else None):
            yield
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
