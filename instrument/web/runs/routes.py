"""Grading from the form and the API, and a run's own page."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, Request, Response, UploadFile

from instrument.answers.editions import LATEST
from instrument.pages.run_content import FLAGS, attempt_card, flag_counts
from instrument.pages.run_reading import how_read
from instrument.web.filters import Filters
from instrument.web.guard import Caller
from instrument.web.record_layout import record_page
from instrument.web.replies import as_json, page, redirect, without_folders
from instrument.web.routing import api_router, page_router
from instrument.web.runs.grading import GradingOptions, GradingUploads, grade
from instrument.web.runs.paged_run import PagedRun
from instrument.web.runs.wording import IN_API, LABELS, ON_PAGES, reworded
from instrument.web.uploads import if_chosen, upload
from instrument.web.workbench import Bench

pages, api = page_router(), api_router()


def _grading_uploads(
    responses: list[UploadFile], bank: UploadFile | None = None, items: UploadFile | None = None
) -> GradingUploads:
    return GradingUploads(if_chosen(bank), [upload(each) for each in responses], if_chosen(items))


ToGrade = Annotated[GradingUploads, Depends(_grading_uploads)]
Chosen = Annotated[GradingOptions, Depends()]


@pages.get("/new/run")
def grading_form(request: Request) -> Response:
    kinds = {"": "Detect"} | {kind: kind for kind in sorted(LATEST.kinds)}
    return page(request, "new_run", "Grade responses", labels=LABELS, kinds=kinds)


@pages.post("/runs")
def grade_from_form(uploads: ToGrade, options: Chosen, member: Caller, bench: Bench) -> Response:
    name, _ = grade(bench, member, uploads, options, ON_PAGES, after_files=True)
    return redirect(f"/records/{name}")


@api.post("/runs", status_code=201)
def grade_responses(uploads: ToGrade, options: Chosen, member: Caller, bench: Bench) -> Response:
    """With no `bank`, each response file holds its own keys. The answer says how the files were read."""
    # Released programs look up the one model of one file as `default`.
    is_lone = uploads.bank is not None and len(uploads.responses) == 1
    name, graded = grade(bench, member, uploads, options, IN_API, after_files=not is_lone)
    document = {field: value for field, value in graded.to_json().items() if field not in ("run", "files")}
    for finding in document["findings"]:
        finding["message"] = reworded(finding["message"], IN_API)
    return as_json(without_folders(document) | {"files": graded.files, "record": name}, 201)


def tab_page(request: Request, tab: str, name: str, run: PagedRun, **values: Any) -> Response:
    """Every tab stands below the run's result."""
    doubts = [replace(each, message=reworded(each.message)) for each in run.report.findings]
    return record_page(
        request,
        f"run_{tab}",
        name,
        tab=tab,
        run=run.overview,
        doubts=doubts,
        read=how_read(run.overview["options"]),
        fields=run.fields,
        **values,
    )


def run_page(request: Request, name: str, run: PagedRun, filters: Filters) -> Response:
    found = run.find(filters)
    choices = {
        "models": {"": "All"} | {model: model for model in run.overview["workers"]},
        "flags": {"": "Anything"} | {flag: FLAGS[flag] for flag in flag_counts(run.overview["counts"])},
    }
    return tab_page(
        request,
        "attempts",
        name,
        run,
        found=found,
        cards=map(attempt_card, found.rows),
        filters=filters,
        flags=FLAGS,
        choices=choices,
    )


def run_document(run: PagedRun, filters: Filters) -> dict[str, Any]:
    found = run.find(filters)
    shown = {"attempts": found.rows, "page": filters.page, "matching": found.total, "states": found.counts}
    return run.overview | {"kind": "run", "slice_fields": run.fields} | shown
