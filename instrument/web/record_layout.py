"""What the page of every record has, whatever its kind."""

from functools import partial
from typing import Any

from fastapi import Request, Response

from instrument.web.replies import page


def record_page(request: Request, template: str, name: str, **values: Any) -> Response:
    """`template` extends `web/record.html`."""
    heading = request.app.state.workbench.records.heading(request.state.member.organization, name)
    values["standing_of_run"] = partial(request.app.state.hunts.standing, request.state.member, name)
    return page(request, template, heading.title, name=name, record_heading=heading, **values)
