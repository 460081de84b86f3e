"""The bound on long jobs, for the whole server."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from instrument.core import limits
from instrument.core.findings import Refusal


class Slots:
    def __init__(self) -> None:
        self._free = threading.BoundedSemaphore(limits.CONCURRENT_HUNTS)

    def take(self) -> None:
        if not self._free.acquire(blocking=False):
            message = f"{limits.CONCURRENT_HUNTS} hunts or other long jobs are running; try again shortly"
            raise Refusal("WEB_BUSY", message)

    def give_back(self) -> None:
        self._free.release()

    @contextmanager
    def one(self) -> Iterator[None]:
        self.take()
        try:
            yield
        finally:
            self.give_back()
