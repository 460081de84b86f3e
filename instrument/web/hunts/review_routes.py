"""Asking for a model's review, and reading those that are stored."""

from dataclasses import asdict

from fastapi import Request, Response

from instrument.hunts.reviews.reviewing import Review
from instrument.hunts.reviews.stored_reviews import read_reviews
from instrument.hunts.stored_hunt import Hunt
from instrument.web.filters import check_filters
from instrument.web.guard import Caller
from instrument.web.hunts.jobs import Doing, Task
from instrument.web.hunts.review_addresses import shareable_address
from instrument.web.hunts.review_budgets import Reviewer
from instrument.web.hunts.work import Worker
from instrument.web.people.accounts import Member
from instrument.web.replies import as_json, redirect
from instrument.web.routing import Whole, api_router, page_router

pages, api = page_router(), api_router()


@pages.post("/records/{name}/{entry}/review")
def review(
    request: Request, name: str, entry: str, member: Caller, hunts: Worker, seen: Whole = 0
) -> Response:
    """`seen` counts the reviews that the form's page showed. If there are more now, none is bought."""
    hunt = hunts.hunt_of(member, name)
    if read_reviews(hunt, hunt.trial_of(entry)).count <= seen:
        _review(request, member, name, hunt, entry)
    return redirect(f"/records/{name}/{entry}#reviews")


@api.post("/records/{name}/{entry}/review")
def review_call(request: Request, name: str, entry: str, member: Caller, hunts: Worker) -> Response:
    record = _review(request, member, name, hunts.hunt_of(member, name), entry).record
    return as_json({"status": "done", **record, "endpoint": shareable_address(record["endpoint"])})


@api.get("/records/{name}/{entry}/reviews")
def read_stored(request: Request, name: str, entry: str, member: Caller, hunts: Worker) -> Response:
    """Newest first, with what is left of the organization's budget."""
    check_filters(request, ())
    hunt = hunts.hunt_of(member, name)
    stored, budget = read_reviews(hunt, hunt.trial_of(entry)), request.app.state.reviewer.budget(member)
    return as_json(
        {
            "reviews": [asdict(each) for each in stored.sound],
            "unsound": [each.to_json() for each in stored.unsound],
            "budget": budget and asdict(budget),
        }
    )


def _review(request: Request, member: Member, name: str, hunt: Hunt, entry: str) -> Review:
    """A second request about a trial that is under review gets the same answer."""
    hunts, trial = request.app.state.hunts, hunt.trial_of(entry).id
    reviewer: Reviewer = request.app.state.reviewer
    task = Task(hunts.records.folder(member.organization, name), Doing.REVIEW, trial)
    job = hunts.jobs.start(task, member.name, lambda _: reviewer.review(member, hunt, trial))
    done: Review = job.outcome.result()
    return done
