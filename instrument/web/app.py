"""Put the workbench together, and serve it."""

import secrets
import socket
import sqlite3
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, Request, Response
from starlette.middleware.sessions import SessionMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from instrument.core import limits
from instrument.core.files import StrPath, reason
from instrument.core.findings import Refusal, clip
from instrument.hunts.endpoints import is_loopback
from instrument.web import audits, front, judgements, reading, trying
from instrument.web.guard import guard
from instrument.web.hunts import job_routes, review_routes
from instrument.web.hunts import routes as hunts
from instrument.web.hunts.offers import Offers, ServedModel
from instrument.web.hunts.review_budgets import Reviewer, ReviewSettings
from instrument.web.hunts.work import Hunts
from instrument.web.mementos import Mementos
from instrument.web.people import admin, signing_in
from instrument.web.people.accounts import DATABASE, SESSION_SECONDS, Accounts
from instrument.web.people.throttle import Throttle
from instrument.web.repeats import Repeats
from instrument.web.replies import redirect, refused
from instrument.web.runs import routes as runs
from instrument.web.runs import tabs as run_tabs
from instrument.web.workbench import Workbench

ROUTERS = (
    *(signing_in.pages, admin.pages),
    *(front.pages, front.api),
    *(reading.pages, reading.api),
    *(audits.pages, audits.api),
    *(judgements.pages, judgements.api),
    *(trying.pages, trying.api),
    *(runs.pages, runs.api, run_tabs.pages, run_tabs.api),
    *(job_routes.pages, job_routes.api),
    *(review_routes.pages, review_routes.api),
    # Last, since any word after a record's name may be a trial's.
    *(hunts.pages, hunts.api),
)


def create_app(
    data: StrPath,
    *,
    hosts: Sequence[str] = (),
    https: bool = False,
    review: ReviewSettings | None = None,
    models: Sequence[ServedModel] = (),
) -> FastAPI:
    """`hosts` are the names, besides loopback, by which the server may be reached."""
    folder, offers = Path(data).resolve(), Offers(models)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        accounts = Accounts(folder / DATABASE)
    except (OSError, sqlite3.Error) as error:
        raise Refusal(
            "WEB_START", f"cannot use the folder: {clip(str(error), 200)}", file=str(data)
        ) from None
    # The stock documentation pages load scripts from a CDN.
    app = FastAPI(
        title="instrument", version="1", openapi_url="/api/v1/openapi.json", docs_url=None, redoc_url=None
    )
    state, workbench = app.state, Workbench(folder)
    state.accounts, state.workbench, state.throttle = accounts, workbench, Throttle()
    state.hunts, state.repeats = Hunts(workbench, offers), Repeats()
    state.mementos = Mementos()
    state.reviewer = Reviewer(review or ReviewSettings(), accounts, workbench.records.root)
    state.setup_token = None if accounts.has_admin() else secrets.token_urlsafe(24)
    state.setup_lock = threading.Lock()
    for router in ROUTERS:
        app.include_router(router)
    app.add_exception_handler(400, _on_unread_body)
    app.add_exception_handler(404, _on_absent)
    app.add_exception_handler(405, _on_wrong_method)
    # The last one added is the first to see a request.
    app.middleware("http")(guard)
    cookie: dict[str, Any] = {"session_cookie": "instrument", "max_age": SESSION_SECONDS, "https_only": https}
    app.add_middleware(SessionMiddleware, secret_key=accounts.cookie_key, same_site="lax", **cookie)
    app.add_middleware(
        TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1", *hosts], www_redirect=False
    )
    return app


def serve(
    data: StrPath,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_hosts: Sequence[str] = (),
    https: bool = False,
    review: ReviewSettings | None = None,
    models: Sequence[ServedModel] = (),
    announce: Callable[[str], None] = print,
) -> None:
    """Serve until interrupted. `announce` is given the address, which at first is the one-time link."""
    app = create_app(data, hosts=[host, *allow_hosts], https=https, review=review, models=models)
    if app.state.setup_token and not is_loopback(host):
        raise Refusal("WEB_START", "there is no admin yet; start on loopback first, and follow the link")
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise Refusal("WEB_START", f"cannot listen on {clip(host)} port {port}: {reason(error)}") from None
    address = f"http://{host}:{listener.getsockname()[1]}/"
    token = app.state.setup_token
    announce(
        f"Create the admin, once, at {address}setup?token={token}"
        if token
        else f"The workbench is at {address}"
    )
    if https and allow_hosts:
        announce(f"Sign-in works only through the TLS proxy: open the same path at https://{allow_hosts[0]}")
    # No access log, which would hold the one-time link.
    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])


def _on_unread_body(request: Request, error: Any) -> Response:
    return refused(request, _why_unread(str(error.detail)))


def _why_unread(said: str) -> Refusal:
    """The form parser tells its bounds from its other faults only in words."""
    if said.startswith("Too many files"):
        message = f"an upload has at most {limits.UPLOAD_FILES:,} files; join them, or use the command line"
        return Refusal("WEB_TOO_LARGE", message)
    if "exceeded maximum size" in said:
        message = f"a text field has at most {limits.UPLOAD_FIELD_BYTES:,} bytes"
        return Refusal("WEB_TOO_LARGE", f"{message}; send a longer text as a file")
    return Refusal("WEB_REQUEST", f"the request cannot be read: {clip(said, 200)}")


def _on_absent(request: Request, error: Any) -> Response:
    return refused(request, Refusal("WEB_NOT_FOUND", "there is no such page"))


def _on_wrong_method(request: Request, error: Any) -> Response:
    """A browser that opens the address of an action is led to the nearest page."""
    path = request.scope["path"]
    if request.method == "GET" and not path.startswith("/api/"):
        return redirect("/admin" if path.startswith("/admin") else quote(path.rpartition("/")[0]) or "/")
    response = refused(request, Refusal("WEB_REQUEST", f"this address takes no {clip(request.method)}"))
    response.status_code = 405
    response.headers.update(error.headers)
    return response
