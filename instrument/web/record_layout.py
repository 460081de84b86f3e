"""What the page of every record has, whatever its kind."""

from typing import Any

from fastapi import Request, Response

from instrument.web.replies import page


def record_page(request: Request, template: str, name: str, **values: Any) -> Response:
    """`template` extends `web/record.html`."""
    return page(request, template, name, name=name, **values)
