"""The pages and calls that start and show hunts."""

from collections import Counter
from typing import Any

from fastapi import Request, Response

from instrument.core import limits
from instrument.hunts.domains import DEFAULT_DOMAIN
from instrument.hunts.reviews.stored_reviews import read_reviews
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.trials import Case, Outcome, Trial
from instrument.web.filters import Filters, check_filters, check_known
from instrument.web.guard import Caller
from instrument.web.hunts.fields import HuntRequest
from instrument.web.hunts.offers import why_unusable
from instrument.web.hunts.work import Hunts, Worker
from instrument.web.record_layout import record_page
from instrument.web.replies import as_json, page, redirect
from instrument.web.routing import Text, Whole, api_router, page_router

pages, api = page_router(), api_router()

_ACTIONS = ("cancel", "replay", "regress")


@pages.get("/new/hunt")
def hunt_form(request: Request, hunts: Worker, kind: str = DEFAULT_DOMAIN) -> Response:
    offers = hunts.offers.hunts()
    most = {"trials": limits.WORKBENCH_TRIALS, "seconds": limits.WORKBENCH_SECONDS}
    chosen = kind if kind in offers else DEFAULT_DOMAIN
    return page(request, "new_hunt", "Start a hunt", offers=offers, kind=chosen, most=most)


@pages.post("/hunts")
def start_hunt(
    member: Caller,
    hunts: Worker,
    domain: Text,
    target: Text,
    trials: Whole,
    seconds: Whole,
    seed: Whole,
    objective: Text = "",
) -> Response:
    options = {"objective": objective or None, "trials": trials, "seconds": seconds, "seed": seed}
    return redirect(f"/records/{hunts.start_hunt(member, domain, target, **options)}")


@api.post("/hunts", status_code=202)
def start_hunt_call(asked: HuntRequest, member: Caller, hunts: Worker) -> Response:
    return as_json({"record": hunts.start_hunt(member, **asked.model_dump())}, 202)


def hunt_page(request: Request, name: str, hunt: Hunt, filters: Filters, *, running: bool) -> Response:
    counts, chosen = Counter(each.outcome for each in hunt.tried), _matching(hunt, filters)
    return record_page(
        request,
        "hunt",
        name,
        **_shared(request, name, hunt),
        running=running,
        # Any query, such as a filter, marks a reader, for whom the page holds still.
        following=running and not request.query_params and not hasattr(request.state, "refused"),
        counts={each.value: counts[each] for each in Outcome},
        trials=filters.cut(chosen),
        total=len(chosen),
        filters=filters,
    )


def hunt_document(hunt: Hunt, filters: Filters, *, running: bool) -> dict[str, Any]:
    """With all the trials that the filter leaves, on one page."""
    document, chosen = hunt.to_json(), {each.id for each in _matching(hunt, filters)}
    document["trials"] = [each for each in document["trials"] if each["id"] in chosen]
    return document | {"kind": "hunt"} | ({"status": "running"} if running else {})


def _matching(hunt: Hunt, filters: Filters) -> list[Trial]:
    check_known("state", filters.state, tuple(Outcome))
    return [each for each in hunt.tried if not filters.state or each.outcome == filters.state]


def _shared(request: Request, name: str, hunt: Hunt) -> dict[str, Any]:
    """What the pages of a hunt and of its cases both need."""
    hunts: Hunts = request.app.state.hunts
    return {
        "hunt": hunt,
        "standing": hunts.standing(request.state.member, name, hunt),
        "targets": hunts.offers.targets(hunt.domain),
        "can_run": not why_unusable(hunt.domain),
    }


@pages.get("/records/{name}/{entry}")
def trial_or_case(
    request: Request, name: str, entry: str, member: Caller, hunts: Worker, regression: str = ""
) -> Response:
    """`regression` is the id of the one to set beside the case, in place of the newest."""
    running = hunts.is_hunting(member, name)
    if entry in _ACTIONS:
        return redirect(f"/records/{name}")
    hunt, reviewer = hunts.hunt_of(member, name), request.app.state.reviewer
    trial = hunt.trial_of(entry)
    return page(
        request,
        "trial",
        entry,
        **_shared(request, name, hunt),
        name=name,
        record_title=hunts.records.heading(member.organization, name).title,
        entry=entry,
        is_case=isinstance(hunt.entry(entry), Case),
        running=running,
        chosen=regression,
        reviews=read_reviews(hunt, trial),
        prospect=reviewer.prospect(member, hunt, trial),
    )


@api.get("/records/{name}/{entry}")
def read_trial_or_case(request: Request, name: str, entry: str, member: Caller, hunts: Worker) -> Response:
    check_filters(request, ())
    return as_json(hunts.hunt_of(member, name).find(entry))
