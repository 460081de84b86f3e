"""Pages and refusals as HTTP responses."""

import secrets
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from instrument.core.findings import Refusal
from instrument.core.strict_json import lenient_json
from instrument.pages.html import render
from instrument.web.filters import PAGE_ROWS
from instrument.web.forms import Form

_STATUS = {
    "WEB_SIGN_IN": 401,
    "WEB_FORBIDDEN": 403,
    "WEB_NOT_FOUND": 404,
    "UNKNOWN_ITEM": 404,
    "WEB_TAMPERED": 409,
    "WEB_TOO_LARGE": 413,
    "WEB_BUSY": 429,
}


def page(request: Request, template: str, title: str, status: int = 200, **values: Any) -> Response:
    refused_form: Form | None = getattr(request.state, "refused", None)
    common = {
        "title": title,
        "csrf": request.session.setdefault("csrf", secrets.token_urlsafe(32)),
        "member": getattr(request.state, "member", None),
        "path": request.scope["path"],
        "address": partial(address, request),
        "page_rows": PAGE_ROWS,
        "refused": refused_form,
        "form_called": lambda name: refused_form if refused_form and refused_form.id == name else Form(name),
    }
    return HTMLResponse(b"".join(render(f"web/{template}.html", **common | values)), status)


def address(request: Request, **changes: object) -> str:
    """The page's own address, with some of its query changed. None takes a part away."""
    query = {name: value for name, value in {**request.query_params, **changes}.items() if value}
    return quote(request.scope["path"]) + (f"?{urlencode(query)}" if query else "")


def redirect(to: str) -> Response:
    """How every action on a page ends, so that a reload repeats nothing."""
    return RedirectResponse(to, 303)


def as_json(document: object, status: int = 200) -> Response:
    return Response(lenient_json(document), status, media_type="application/json")


def without_folders(document: dict[str, Any]) -> dict[str, Any]:
    """Files are named without their folders, which are the server's own business."""
    for row in (*document.get("findings", ()), *document.get("files", ())):
        if row["file"]:
            row["file"] = last_part(row["file"])
    return document


def last_part(path: str) -> str:
    """A file's own name, whichever kind of slash its path has."""
    return path.replace("\\", "/").rpartition("/")[2]


def status_of(refusal: Refusal) -> int:
    return _STATUS.get(refusal.code, 400)


def refused(request: Request, refusal: Refusal) -> Response:
    status, document = status_of(refusal), without_folders(refusal.to_json())
    if request.scope["path"].startswith("/api/"):
        return as_json(document, status)
    title = "Tampered record" if refusal.code == "WEB_TAMPERED" else "Refused"
    return page(request, "refused", title, status, findings=document["findings"])
