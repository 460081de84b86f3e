"""A run's slices, disputed keys and comparisons."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response

from instrument.core.findings import Refusal, clip
from instrument.pages.run_content import dispute_card, disputes_note
from instrument.pages.run_page import difficulty_plot
from instrument.web.filters import Paging, Word, check_filters, check_known
from instrument.web.guard import Caller
from instrument.web.replies import as_json
from instrument.web.routing import api_router, page_router
from instrument.web.runs.paged_run import PagedRun
from instrument.web.runs.routes import tab_page
from instrument.web.workbench import Bench

pages, api = page_router(), api_router()
Json = dict[str, Any]


class Slicing(Paging):
    by: Word = None


class Sides(Paging):
    first: Word = None
    second: Word = None
    against: Word = None
    """The record that holds the second model, if it is another."""
    state: Word = None
    """`gained` or `lost`, by the second model."""


def _run(name: str, member: Caller, bench: Bench) -> PagedRun:
    found = bench.records.open(member.organization, name)
    if not isinstance(found, PagedRun):
        raise Refusal("WEB_NOT_FOUND", "this record is no graded run")
    return found


Run = Annotated[PagedRun, Depends(_run)]


@pages.get("/records/{name}/slices")
def slices_page(request: Request, name: str, run: Run, asked: Annotated[Slicing, Query()]) -> Response:
    field = asked.by or next(iter(run.fields), None)
    groups = run.slices(field).by_value() if field else []
    plot = difficulty_plot(run.overview["workers"]) if field == "difficulty" else None
    return tab_page(request, "slices", name, run, field=field, groups=groups, asked=asked, plot=plot)


@api.get("/records/{name}/slices")
def read_slices(request: Request, run: Run, by: str | None = None) -> Response:
    """The fields that group the items, and each model's accuracy for each value of the field `by`."""
    check_filters(request, ["by"])
    return as_json({"slice_fields": run.fields, "slices": run.slices(by).to_json() if by else None})


@pages.get("/records/{name}/disputes")
def disputes_page(request: Request, name: str, run: Run, asked: Annotated[Paging, Query()]) -> Response:
    disputed = run.overview["disputed_keys"]
    cards = map(dispute_card, asked.cut(disputed["items"]))
    note = disputes_note(disputed["count"], len(disputed["items"]))
    return tab_page(request, "disputes", name, run, cards=cards, note=note, asked=asked)


@pages.get("/records/{name}/comparison")
def comparison_page(
    request: Request, name: str, run: Run, asked: Annotated[Sides, Query()], member: Caller, bench: Bench
) -> Response:
    other = _run(asked.against, member, bench) if asked.against else run
    found, obstacles = None, None
    if asked.against or len(run.models) > 1:
        try:
            found = _comparison(run, other, asked)
        except Refusal as refusal:
            obstacles = refusal.findings
    return tab_page(
        request,
        "comparison",
        name,
        run,
        found=found,
        obstacles=obstacles,
        asked=asked,
        models=(run.models, other.models),
        others=_other_runs(bench, member, name),
        unit=run.unit,
    )


@api.get("/records/{name}/comparison")
def read_comparison(
    request: Request, run: Run, asked: Annotated[Sides, Query()], member: Caller, bench: Bench
) -> Response:
    """Two models side by side, with one page of the items that flipped."""
    check_filters(request, Sides.model_fields)
    other = _run(asked.against, member, bench) if asked.against else run
    return as_json(_comparison(run, other, asked))


def _comparison(run: PagedRun, other: PagedRun, asked: Sides) -> Json:
    """A model that is not named is the first that fits."""
    first = asked.first or next(
        (each for each in run.models if other is not run or each != asked.second), asked.second or ""
    )
    second = asked.second or next((each for each in other.models if other is not run or each != first), first)
    found = run.compare(first, other, second)
    flips = {
        "gained": [row for row in found["flipped"] if row["difference"] > 0],
        "lost": [row for row in found["flipped"] if row["difference"] < 0],
    }
    check_known("state", asked.state, flips)
    rows = flips[asked.state] if asked.state else found["flipped"]
    counts = {state: len(each) for state, each in flips.items()}
    return found | {"flipped": asked.cut(rows), "page": asked.page, "matching": len(rows), "states": counts}


def _other_runs(bench: Bench, member: Caller, name: str) -> dict[str, str]:
    runs = (each for each in bench.records.headings(member.organization) if each.kind == "run")
    return {
        each.name: f"{clip(each.title, 60)} ({each.created:%d %b %H:%M})"
        for each in runs
        if each.name != name
    }
