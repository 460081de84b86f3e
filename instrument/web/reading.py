"""One address for a record of any kind."""

from typing import Annotated

from fastapi import Query, Request, Response

from instrument.audit.results import Audit
from instrument.hunts.stored_hunt import Hunt
from instrument.web.audits import audit_document, audit_page
from instrument.web.filters import Filters, check_filters
from instrument.web.guard import Caller
from instrument.web.hunts.routes import Jobs, hunt_document, hunt_page
from instrument.web.replies import as_json
from instrument.web.routing import api_router, page_router
from instrument.web.runs.paged_run import PagedRun
from instrument.web.runs.routes import run_document, run_page
from instrument.web.workbench import Bench

pages, api = page_router(), api_router()
Asked = Annotated[Filters, Query()]
_FILTERS: dict[type, tuple[str, ...]] = {Hunt: ("page",), PagedRun: tuple(Filters.model_fields)}


@pages.get("/records/{name}")
def record(request: Request, name: str, filters: Asked, member: Caller, bench: Bench, jobs: Jobs) -> Response:
    running = jobs.is_running(member, name)
    match bench.records.open(member.organization, name):
        case Hunt() as hunt:
            return hunt_page(request, name, hunt, running=running)
        case Audit() as audit:
            return audit_page(request, name, audit, filters)
        case PagedRun() as run:
            return run_page(request, name, run, filters)


@api.get("/records/{name}")
def read_record(
    request: Request, name: str, filters: Asked, member: Caller, bench: Bench, jobs: Jobs
) -> Response:
    """A hunt, an audit, or a run with one page of its attempts. A tampered record gives 409."""
    running = jobs.is_running(member, name)
    found = bench.records.open(member.organization, name)
    check_filters(request, _FILTERS.get(type(found), ("page", "state")))
    match found:
        case Hunt() as hunt:
            return as_json(hunt_document(hunt, running=running))
        case Audit() as audit:
            return as_json(audit_document(audit, filters))
        case PagedRun() as run:
            return as_json(run_document(run, filters))
