"""What the page of every record has, whatever its kind."""

from functools import partial
from typing import Any

from fastapi import Request, Response

from instrument.web.replies import page


def record_page(request: Request, template: str, name: str, **values: Any) -> Response:
    """`template` extends `web/record.html`."""
    state, member = request.app.state, request.state.member
    heading = state.workbench.records.heading(member.organization, name)
    values["standing_of_run"] = partial(state.hunts.standing, member, name)
    head = {"name": name, "record_heading": heading, "is_idle": not state.hunts.is_running(member, name)}
    return page(request, template, heading.title, **head, **values)
