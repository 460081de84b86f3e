"""What the page of every record has, whatever its kind."""

from typing import Any

from fastapi import Request, Response

from instrument.web.replies import page


def record_page(request: Request, template: str, name: str, **values: Any) -> Response:
    """`template` extends `web/record.html`."""
    heading = request.app.state.workbench.records.heading(request.state.member.organization, name)
    return page(request, template, heading.title, name=name, record_heading=heading, **values)
