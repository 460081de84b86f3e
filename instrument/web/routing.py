"""The two kinds of router. Each action on either is safe to repeat."""

import secrets
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi import Form as FromForm
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.datastructures import FormData

from instrument.core.findings import Finding, Refusal, clip
from instrument.web.forms import FieldRefusal, Form, ShownAgain, in_field
from instrument.web.guard import PUBLIC
from instrument.web.repeats import Outcome
from instrument.web.replies import last_part, refused, status_of

Text = Annotated[str, FromForm()]
Whole = Annotated[int, FromForm(ge=-(2**63), lt=2**63)]
_PLAIN_WORDS = {
    "missing": "this is required",
    "int_parsing": "must be a whole number",
    "extra_forbidden": "there is no such field or filter",
}
_Handler = Callable[[Request], Coroutine[Any, Any, Response]]


def page_router() -> APIRouter:
    return APIRouter(route_class=_PageRoute, include_in_schema=False)


def api_router() -> APIRouter:
    # The guard checks the token. This only describes it.
    bearer = Depends(HTTPBearer(auto_error=False))
    return APIRouter(prefix="/api/v1", route_class=_ApiRoute, dependencies=[bearer])


class _PageRoute(APIRoute):
    def get_route_handler(self) -> _Handler:
        return partial(_answer_page, super().get_route_handler())


class _ApiRoute(APIRoute):
    def get_route_handler(self) -> _Handler:
        return partial(_answer_call, super().get_route_handler())


async def _answer_page(handle: _Handler, request: Request) -> Response:
    act = partial(_outcome, handle, request)
    if request.method != "POST":
        return _reply(request, await act())
    sent = await request.form()
    values = {name: value for name, value in sent.items() if isinstance(value, str)}
    if not _has_secret(request, values.get("csrf", "")):
        outcome: Outcome = Refusal("WEB_FORBIDDEN", "the form had expired, and nothing was done")
    # Signing in sets a cookie, which a repeat needs as much as the first.
    elif "once" in values and request.scope["path"] not in PUBLIC:
        outcome = await _once(request, _contents(sent), act)
    else:
        outcome = await act()
    if isinstance(outcome, Refusal) and values.get("back", "").startswith("/"):
        return ShownAgain(values["back"], _refused_form(values, outcome), status_of(outcome))
    return _reply(request, outcome)


async def _answer_call(handle: _Handler, request: Request) -> Response:
    act, key = partial(_outcome, handle, request), request.headers.get("idempotency-key")
    return _reply(request, await (_once(request, key, act) if key and request.method == "POST" else act()))


async def _outcome(handle: _Handler, request: Request) -> Outcome:
    try:
        return await handle(request)
    except Refusal as refusal:
        # It may be remembered, and must not keep the request's frames alive.
        refusal.__context__ = None
        return refusal.with_traceback(None)
    except RequestValidationError as invalid:
        faults = [(clip(str(each["loc"][-1])), _plainly(each)) for each in invalid.errors()[:5]]
        message = "; ".join(f"{name}: {fault}" for name, fault in faults)
        return in_field(faults[0][0], [Finding("WEB_REQUEST", message)])


def _plainly(fault: dict[str, Any]) -> str:
    return _PLAIN_WORDS.get(fault["type"]) or str(fault["msg"]).replace("Input should", "must")


async def _once(request: Request, key: Hashable, act: Callable[[], Awaitable[Outcome]]) -> Outcome:
    whole_key = request.state.member.id, request.scope["path"], key
    outcome: Outcome = await request.app.state.repeats.once(whole_key, act)
    return outcome


def _reply(request: Request, outcome: Outcome) -> Response:
    return refused(request, outcome) if isinstance(outcome, Refusal) else outcome


def _has_secret(request: Request, sent: str) -> bool:
    """A form carries a secret of the session, which another site cannot read."""
    kept = request.session.get("csrf")
    return bool(kept) and secrets.compare_digest(sent.encode(), str(kept).encode())


def _contents(sent: FormData) -> int:
    """Only a hash is remembered, since a form may hold a password."""
    fields = sent.multi_items()
    return hash(tuple(each if isinstance(each, str) else (each.filename, each.size) for _, each in fields))


def _refused_form(values: dict[str, str], refusal: Refusal) -> Form:
    findings = tuple(replace(each, file=each.file and last_part(each.file)) for each in refusal.findings)
    faulty = refusal.field if isinstance(refusal, FieldRefusal) else None
    # What another site's form sent is not offered for sending again.
    kept = None if refusal.code == "WEB_FORBIDDEN" else values
    return Form(values.get("form", ""), kept, findings, faulty)
