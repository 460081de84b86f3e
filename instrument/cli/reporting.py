"""What every command shares: one JSON object or text, and the exit status."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, Protocol, TypeVar

import click

_TOOL_FAULTS = ("self_check_failed", "internal_error")


class Result(Protocol):
    def to_json(self) -> dict[str, Any]: ...


R = TypeVar("R", bound=Result)


def report(work: Callable[[], R], view: Callable[[R], Iterable[str]], as_json: bool) -> NoReturn:
    """Do a command's work, print its result or refusal, and exit with the status that it calls for."""
    from instrument.core.findings import Refusal, refusal_status
    from instrument.pages.progress_line import shown_on_terminal
    from instrument.pages.terminal import refusal_lines

    try:
        with _interruptible(), shown_on_terminal():
            result = work()
        document, lines = result.to_json(), [] if as_json else list(view(result))
    except Exception as error:
        refusal = error if isinstance(error, Refusal) else _internal_error(error)
        document, lines = refusal.to_json(), refusal_lines(refusal.findings, refusal_status(refusal.findings))
    print_text(_json_text(document) if as_json else "\n".join(lines))
    sys.exit(_exit_status(document))


@contextmanager
def _interruptible() -> Iterator[None]:
    """End on a signal by unwinding, which removes staged output, with the shell's usual status."""

    def stop(number: int, frame: object) -> None:
        # After a hang-up there is no terminal to tell.
        with suppress(OSError):
            click.echo("\ninterrupted", err=True)
        sys.exit(128 + number)

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Windows has no hang-up, and `nohup` asks that it be ignored.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _exit_status(document: dict[str, Any]) -> int:
    if document.get("status") in _TOOL_FAULTS:
        return 3
    errors = any(finding["severity"] == "error" for finding in document.get("findings", ()))
    return int(errors or document.get("status") == "rejected" or document.get("correct") is False)


def _internal_error(error: Exception) -> Any:
    from instrument.core.findings import Refusal, clip

    if os.environ.get("INSTRUMENT_TRACEBACK"):
        raise error
    message = f"{type(error).__name__}: {clip(str(error), 200)}; set INSTRUMENT_TRACEBACK=1 to see where"
    return Refusal("INTERNAL_ERROR", message, own_fault=True)


def _json_text(document: dict[str, Any]) -> str:
    import json

    # ASCII only, so that the output is the same in any locale and safe on any terminal.
    return json.dumps(document, indent=2, sort_keys=True, allow_nan=False)


def print_text(text: str | bytes) -> None:
    """Text is printed as a line, and bytes just as they are."""
    if sys.stdout is None:
        _cannot_print("it is closed")
    encoding = sys.stdout.encoding or "utf-8"
    try:
        if isinstance(text, bytes):
            click.echo(text, nl=False)
        else:
            click.echo(text.encode(encoding, "backslashreplace").decode(encoding))
    except OSError as error:
        # Python flushes standard output once more at exit, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            _cannot_print(error.strerror)


def _cannot_print(why: str | None) -> NoReturn:
    click.echo(f"error OUTPUT_IO: cannot write to standard output: {why}", err=True)
    sys.exit(1)
