"""A refused form comes back on its own page, with its values and the faulty field marked."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import unquote

from fastapi import Response
from starlette.types import Message, Receive, Scope, Send

from instrument.core.findings import Finding, Refusal

_CONNECTION = ("type", "asgi", "http_version", "scheme", "server", "client", "root_path")


class FieldRefusal(Refusal):
    """A refusal for which one field of a form is to blame."""

    field: str


def in_field(name: str, findings: Iterable[Finding]) -> FieldRefusal:
    refusal = FieldRefusal.of(findings)
    refusal.field = name
    return refusal


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Lay any refusal from the block on the field `name`, unless it already names a field."""
    try:
        yield
    except FieldRefusal:
        raise
    except Refusal as refusal:
        raise in_field(name, refusal.findings) from None


@dataclass(frozen=True)
class Form:
    """What the macros of `web/forms.html` show of one form."""

    id: str
    values: dict[str, str] | None = None
    """What was sent, if this form was refused."""
    findings: tuple[Finding, ...] = ()
    faulty: str | None = None
    once: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    """Tells a repeat of this form from the same form filled in anew."""

    def value(self, name: str, default: object = "") -> str:
        return str(default) if self.values is None else self.values.get(name, "")

    def fault(self, name: str) -> str | None:
        return self.findings[0].message if name == self.faulty else None


class ShownAgain(Response):
    """The page at `address`, fetched as the sender would fetch it, under the status of the refusal."""

    def __init__(self, address: str, form: Form, status: int) -> None:
        super().__init__(status_code=status)
        self._address, self._form = address, form

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, _, query = self._address.partition("?")
        fetch = {name: scope[name] for name in _CONNECTION if name in scope} | {
            "method": "GET",
            "path": unquote(path),
            "query_string": query.encode(),
            "headers": [each for each in scope["headers"] if not each[0].startswith(b"content-")],
            "state": {"refused": self._form},
        }

        async def send_as_refused(message: Message) -> None:
            await send({**message, "status": self.status_code} if message.get("status") == 200 else message)

        await scope["app"](fetch, receive, send_as_refused)
