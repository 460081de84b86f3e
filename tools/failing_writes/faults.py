"""Run an action in a fork, in which one file-system step fails or the disk is full."""

import builtins
import errno
import io
import json
import os
import resource
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from instrument.core.findings import Refusal
from instrument.core.outputs import Outputs

ENOSPC, KILL, LIMIT, LIMIT_KILL, STDOUT = KINDS = (
    "enospc",
    "kill",
    "size-limit",
    "size-limit-kill",
    "stdout-full",
)
_EVENTS = {
    "os.rename": "rename",
    "os.mkdir": "mkdir",
    "os.link": "link",
    "os.chmod": "chmod",
    "os.remove": "unlink",
    "os.rmdir": "rmdir",
}
_SECONDS = 120


@dataclass(frozen=True)
class Fault:
    kind: str = "none"
    at: int = 0
    """The number of the step, from 0, or the most bytes that a file may have."""


@dataclass(frozen=True)
class Ending:
    status: int
    """Negative for a signal."""
    text: str
    steps: list[str]
    modules: list[str]
    """Those that staged a file."""


class _Steps:
    """Counts the steps of this process, and fails one."""

    def __init__(self, fault: Fault) -> None:
        self.seen: list[str] = []
        self._fault, self._process = fault, os.getpid()

    def take(self, name: str, first: Callable[[], object] = lambda: None) -> None:
        """`first` is the part of the step that gets done before it fails."""
        self.seen.append(name)
        chosen = self._fault.kind in (ENOSPC, KILL) and len(self.seen) == self._fault.at + 1
        if chosen and os.getpid() == self._process:
            first()
            if self._fault.kind == KILL:
                os.kill(self._process, signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            self.take(_EVENTS[event])
        elif event == "open" and _is_file(arguments[0]) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self.take("open")


def _is_file(file: object) -> bool:
    return not isinstance(file, int) and file != os.devnull


def _watch(steps: _Steps) -> None:
    """Audit events cover every call that takes a path. Writes, closes and syncs raise none."""
    real_open, real_sync = io.open, os.fsync

    class Raw(io.FileIO):
        def write(self, data: Any) -> int:
            write = super().write
            steps.take("write", lambda: write(bytes(data)[: len(data) // 2]))
            return write(data)

        def close(self) -> None:
            if not self.closed:
                super().close()
                steps.take("close")

    def opening(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if not (_is_file(file) and "b" in mode and set(mode) & set("wxa+")):
            return real_open(file, mode, *arguments, **options)
        name = os.fspath(file)
        raw = Raw(name, mode.replace("b", ""), opener=options.get("opener"))
        return io.BufferedRandom(raw) if "+" in mode else io.BufferedWriter(raw)

    def syncing(descriptor: Any) -> None:
        steps.take("fsync")
        real_sync(descriptor)

    for owner, name, value in ((builtins, "open", opening), (io, "open", opening), (os, "fsync", syncing)):
        setattr(owner, name, value)
    sys.addaudithook(steps.audit)


def _note_writers(modules: set[str]) -> None:
    real = Outputs.open

    def opening(outputs: Outputs, path: Any) -> Any:
        modules.update(frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(sys._getframe()))
        return real(outputs, path)

    Outputs.open = opening  # type: ignore[method-assign,assignment]


def _spill_at_once() -> None:
    """Otherwise only an input of many megabytes reaches a temporary file."""
    spooled: Any = tempfile.SpooledTemporaryFile
    real = spooled.__init__
    spooled.__init__ = lambda self, _size=0, *more, **options: real(self, 1, *more, **options)


def perform(action: Callable[[], object]) -> int:
    """The exit status. A refusal from the API is printed as a command would print it."""
    try:
        action()
    except SystemExit as stop:
        return int(stop.code or 0)
    except Refusal as refusal:
        print(f"error {refusal.code}: {refusal}")
        return 1
    return 0


def _child(action: Callable[[], object], folder: Path, fault: Fault, pipe: int) -> NoReturn:
    status = 70
    try:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_SECONDS)
        os.chdir(folder)
        sys.dont_write_bytecode, tempfile.tempdir = True, str(folder.with_name("tmp"))
        os.environ.pop("INSTRUMENT_TRACEBACK", None)
        os.dup2(pipe, 2)
        os.dup2(os.open("/dev/full", os.O_WRONLY) if fault.kind == STDOUT else pipe, 1)
        sys.stdout, sys.stderr = (open(number, "w", 1, "utf-8", closefd=False) for number in (1, 2))  # noqa: SIM115
        if fault.kind in (LIMIT, LIMIT_KILL):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN if fault.kind == LIMIT else signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (fault.at, fault.at))
        steps, modules = _Steps(fault), set[str]()
        _note_writers(modules)
        _spill_at_once()
        _watch(steps)
        status = perform(action)
        os.write(pipe, b"\0" + json.dumps([steps.seen, sorted(modules)]).encode())
    except BaseException:
        with suppress(OSError):
            os.write(pipe, traceback.format_exc().encode())
    finally:
        os._exit(status)


def run(action: Callable[[], object], folder: Path, fault: Fault) -> Ending:
    """Work in `folder`, with temporary files in `tmp` beside it."""
    reading, writing = os.pipe()
    if not (process := os.fork()):
        _child(action, folder, fault, writing)
    os.close(writing)
    with open(reading, "rb") as stream:
        text, _, notes = stream.read().partition(b"\0")
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    return Ending(status, text.decode(errors="replace"), *json.loads(notes or "[[], []]"))
