"""The pages and calls about runs."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response, UploadFile

from instrument.runs.model import State
from instrument.web.filters import Filters
from instrument.web.guard import Caller
from instrument.web.record_layout import record_page
from instrument.web.replies import as_json, page, redirect
from instrument.web.routing import api_router, page_router
from instrument.web.runs.grading import GradingUploads, grade
from instrument.web.runs.paged_run import PagedRun
from instrument.web.uploads import upload
from instrument.web.workbench import Bench

pages, api = page_router(), api_router()


def _grading_uploads(
    bank: UploadFile, responses: list[UploadFile], items: UploadFile | None = None
) -> GradingUploads:
    # A file field that was left empty arrives as a file with no name.
    chosen = upload(items) if items and items.filename else None
    return GradingUploads(upload(bank), [upload(each) for each in responses], chosen)


ToGrade = Annotated[GradingUploads, Depends(_grading_uploads)]


@pages.get("/new/run")
def grading_form(request: Request) -> Response:
    return page(request, "new_run", "Grade responses")


@pages.post("/runs")
def grade_from_form(uploads: ToGrade, member: Caller, bench: Bench) -> Response:
    return redirect(f"/records/{grade(bench, member, uploads)}")


@api.post("/runs", status_code=201)
def grade_responses(uploads: ToGrade, member: Caller, bench: Bench) -> Response:
    return as_json({"record": grade(bench, member, uploads)}, 201)


def run_page(request: Request, name: str, run: PagedRun, filters: Filters) -> Response:
    attempts, total = run.page(filters.page, filters.state)
    workers = run.report.run.sealed.record["summary"]["workers"].values()
    counts = {each.value: sum(worker[each.value] for worker in workers) for each in State}
    return record_page(
        request, "run", name, run=run.overview, rows=attempts, total=total, counts=counts, filters=filters
    )


def run_document(run: PagedRun, filters: Filters) -> dict[str, Any]:
    attempts, total = run.page(filters.page, filters.state)
    return run.overview | {"kind": "run", "attempts": attempts, "page": filters.page, "matching": total}
