"""One address for a record of any kind."""

from typing import Annotated

from fastapi import Query, Request, Response

from instrument.audit.results import Audit
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.transcripts.judging import Judgement
from instrument.web.audits import audit_document, audit_page
from instrument.web.filters import Filters, check_filters
from instrument.web.guard import Caller
from instrument.web.hunts.routes import hunt_document, hunt_page
from instrument.web.hunts.work import Worker
from instrument.web.judgements import judgement_document, judgement_page
from instrument.web.people.accounts import Member
from instrument.web.replies import as_json
from instrument.web.routing import api_router, page_router
from instrument.web.runs.paged_run import PagedRun
from instrument.web.runs.routes import run_document, run_page
from instrument.web.uploaded.upload_record import UploadRecord, read_upload
from instrument.web.workbench import Bench, Workbench

pages, api = page_router(), api_router()
Asked = Annotated[Filters, Query()]
_FILTERS: dict[type, tuple[str, ...]] = {PagedRun: tuple(Filters.model_fields)}


@pages.get("/records/{name}")
def record(
    request: Request, name: str, filters: Asked, member: Caller, bench: Bench, hunts: Worker
) -> Response:
    running = hunts.is_hunting(member, name)
    match bench.records.open(member.organization, name):
        case Hunt() as hunt:
            return hunt_page(request, name, hunt, filters, running=running)
        case Audit() as audit:
            return audit_page(request, _upload(bench, member, name), audit, filters)
        case Judgement() as judgement:
            return judgement_page(request, _upload(bench, member, name), judgement, filters)
        case PagedRun() as run:
            return run_page(request, name, run, filters)


@api.get("/records/{name}")
def read_record(
    request: Request, name: str, filters: Asked, member: Caller, bench: Bench, hunts: Worker
) -> Response:
    """A hunt, an audit, or one page of a run or a judgement. A tampered record gives 409."""
    running = hunts.is_hunting(member, name)
    found = bench.records.open(member.organization, name)
    check_filters(request, _FILTERS.get(type(found), ("page", "state")))
    match found:
        case Hunt() as hunt:
            return as_json(hunt_document(hunt, filters, running=running))
        case Audit() as audit:
            return as_json(audit_document(request, _upload(bench, member, name), audit, filters))
        case Judgement() as judgement:
            return as_json(judgement_document(_upload(bench, member, name), judgement, filters))
        case PagedRun() as run:
            return as_json(run_document(run, filters))


def _upload(bench: Workbench, member: Member, name: str) -> UploadRecord:
    return read_upload(bench.records.folder(member.organization, name))
