"""Work on a record that goes on in a thread of its own, says how far it has come, and can be cancelled."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from instrument.core import limits, progress
from instrument.core.findings import Refusal
from instrument.web.slots import Slots


class Doing(StrEnum):
    HUNT = "hunt"
    REPLAY = "replay"
    REGRESSION = "regression"
    REVIEW = "review"


_RECHECKS = (Doing.REPLAY, Doing.REGRESSION)


class Cancelled(Refusal):
    pass


@dataclass(frozen=True)
class Task:
    """Two requests with equal tasks ask for the same work."""

    folder: Path
    kind: Doing
    entry: str | None = None
    """A case or a trial, or None for the whole record."""
    target: str | None = None


@dataclass
class Job:
    task: Task
    by: str
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    done: int = 0
    total: int | None = None
    cancelled: bool = False
    moved: threading.Event = field(default_factory=threading.Event)
    """Set by its first step, or by its end."""
    outcome: Future[Any] = field(default_factory=Future)

    def advance(self, doing: str, done: int, total: int | None) -> None:
        self.done, self.total = done, total
        self.moved.set()
        if self.cancelled:
            raise Cancelled("WEB_REQUEST", "it was cancelled")

    def to_json(self) -> dict[str, Any]:
        task = {"kind": self.task.kind.value, "entry": self.task.entry, "target": self.task.target}
        return {"id": self.id, **task, "by": self.by, "done": self.done, "total": self.total}


Work = Callable[[Job], Any]


class Jobs:
    def __init__(self, slots: Slots) -> None:
        self._slots, self._lock = slots, threading.Lock()
        self._running: dict[Task, Job] = {}
        self._closed: list[Path] = []

    def on(self, folder: Path) -> list[Job]:
        with self._lock:
            return [job for task, job in self._running.items() if task.folder == folder]

    def require_idle(self, folder: Path) -> None:
        if self.on(folder):
            raise Refusal("WEB_BUSY", "a job is running on this record; wait for it, or cancel it")

    @contextmanager
    def kept_off(self, folder: Path) -> Iterator[None]:
        """No job runs on the folder during the block, in which it may be removed."""
        with self._lock:
            self._closed.append(folder)
        try:
            self.require_idle(folder)
            yield
        finally:
            with self._lock:
                self._closed.remove(folder)

    def start(self, task: Task, by: str, work: Work) -> Job:
        """The job that is already doing this task, or else a new one."""
        with self._lock:
            if task not in self._running:
                self._require_record(task)
                self._make_room(task)
                self._running[task] = Job(task, by)
                threading.Thread(target=self._run, args=(self._running[task], work), daemon=True).start()
            return self._running[task]

    def _require_record(self, task: Task) -> None:
        """A job that stored its result in a removed record would bring the folder back."""
        if task.folder in self._closed:
            raise Refusal("WEB_BUSY", "this record is being removed")
        if task.kind is not Doing.HUNT and not task.folder.is_dir():
            raise Refusal("WEB_NOT_FOUND", "this record has been removed")

    def _make_room(self, task: Task) -> None:
        rechecks = sum(each.kind in _RECHECKS for each in self._running)
        if task.kind in _RECHECKS and rechecks >= limits.CONCURRENT_RECHECKS:
            raise Refusal("WEB_BUSY", f"{rechecks} replays or regressions are running; try again shortly")
        # A review only waits for a reply.
        if task.kind is not Doing.REVIEW:
            self._slots.take()

    def _run(self, job: Job, work: Work) -> None:
        try:
            try:
                with progress.listening(job.advance):
                    result = work(job)
            finally:
                # Whoever waits for the outcome must find the job gone, and its slot free.
                self._end(job)
        except Exception as error:
            if not isinstance(error, Refusal):
                logging.getLogger(__name__).exception("a %s failed", job.task.kind)
            job.outcome.set_exception(error)
        else:
            job.outcome.set_result(result)
        job.moved.set()

    def _end(self, job: Job) -> None:
        with self._lock:
            del self._running[job.task]
            if job.task.kind is not Doing.REVIEW:
                self._slots.give_back()


def why_failed(error: Exception) -> str:
    """The text of an error that we did not foresee may hold anything, so only its kind is told."""
    if isinstance(error, Refusal):
        return error.findings[0].message
    return f"the server failed with {type(error).__name__}, and its log says more"
