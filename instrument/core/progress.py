"""Long work says how far it has come. Nothing listens unless a face asks to."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int | None], None]
"""Given what is being done, how many are done, and of how many if that is known."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def advance(doing: str, done: int, total: int | None = None) -> None:
    if listener := _listener.get():
        listener(doing, done, total)


def counted(things: Iterable[T], doing: str, total: int | None = None) -> Iterator[T]:
    for done, thing in enumerate(things, 1):
        yield thing
        if done % 500 == 0:
            advance(doing, done, total)
