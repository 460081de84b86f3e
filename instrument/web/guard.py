"""The one gate before every route: it denies by default, before any request body is read."""

from collections.abc import Awaitable, Callable
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from instrument.core import limits
from instrument.core.findings import Finding, Refusal
from instrument.web.forms import Form, ShownAgain
from instrument.web.people.accounts import Member
from instrument.web.replies import address, redirect, refused

PUBLIC = ("/sign-in", "/setup")
_UPLOADS = ("/audits", "/runs", "/judgements")
_FOR_EVERY_MEMBER = ("/sign-out", "/account/password", "/try", "/api/v1/try")
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    try:
        response = await _admit(request) or await call_next(request)
    except Refusal as refusal:
        response = refused(request, refusal)
    response.headers.update(_HEADERS)
    return response


async def _admit(request: Request) -> Response | None:
    path, accounts = request.scope["path"], request.app.state.accounts
    # The API takes only tokens and the pages only cookies, so no cookie can be ridden into the API.
    if path.startswith("/api/"):
        secret, kind = request.headers.get("authorization", "").removeprefix("Bearer "), "token"
    else:
        secret, kind = request.session.get("secret", ""), "session"
    member = await run_in_threadpool(accounts.holder, secret, kind) if secret else None
    request.state.member = member
    changes = request.method not in ("GET", "HEAD")
    if member is None and path not in PUBLIC:
        return _turn_away(request, changes=changes)
    needed = _role_needed(path, changes=changes)
    if member and path not in (*PUBLIC, *_FOR_EVERY_MEMBER) and not member.is_at_least(needed):
        raise Refusal("WEB_FORBIDDEN", f"this needs the role {needed}")
    length = request.headers.get("content-length", "0")
    allowed = _bytes_allowed(path.removeprefix("/api/v1"))
    if "transfer-encoding" in request.headers or not length.isdecimal():
        raise Refusal("WEB_TOO_LARGE", f"a request here must state its length, of at most {allowed:,} bytes")
    if int(length) > allowed:
        raise Refusal("WEB_TOO_LARGE", f"{int(length):,} bytes were sent, and the limit here is {allowed:,}")
    return None


def _turn_away(request: Request, *, changes: bool) -> Response:
    path = request.scope["path"]
    if path.startswith("/api/"):
        if "text/html" in request.headers.get("accept", ""):
            raise Refusal("WEB_SIGN_IN", "this address is for programs; the pages start at /")
        raise Refusal("WEB_SIGN_IN", "send an API token as `Authorization: Bearer`")
    # The address of an action leads to its page, so it too can be returned to.
    is_start = address(request) in ("/", "/sign-out")
    sign_in = "/sign-in" if is_start else f"/sign-in?{urlencode({'next': address(request)})}"
    if not changes or path == "/sign-out":
        return redirect(sign_in)
    ended = Finding("WEB_SIGN_IN", "you are no longer signed in, and nothing was done")
    return ShownAgain(sign_in, Form("", findings=(ended,)), 401)


def _bytes_allowed(path: str) -> int:
    if path == "/try":
        return limits.TRY_BYTES
    return limits.UPLOAD_BYTES if path in _UPLOADS else limits.FORM_BYTES


def _role_needed(path: str, *, changes: bool) -> str:
    if path.startswith("/admin"):
        return "admin"
    return "operator" if changes or path.startswith("/new/") else "viewer"


def _member(request: Request) -> Member:
    member: Member = request.state.member
    return member


Caller = Annotated[Member, Depends(_member)]
