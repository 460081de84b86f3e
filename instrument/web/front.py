"""The list of records."""

from fastapi import Request, Response

from instrument.web.guard import Caller
from instrument.web.replies import as_json, page
from instrument.web.routing import api_router, page_router
from instrument.web.workbench import Bench

pages, api = page_router(), api_router()


@pages.get("/")
def home(request: Request, member: Caller, bench: Bench) -> Response:
    return page(request, "home", "Records", names=bench.records.names(member.organization))


@api.get("/records")
def list_records(member: Caller, bench: Bench) -> Response:
    return as_json({"records": bench.records.names(member.organization)})
