"""Replays and regressions, and watching or cancelling any job. A page starts one, and a call awaits it."""

from concurrent.futures import wait
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Form, Request, Response

from instrument.hunts.stored_hunt import Hunt
from instrument.records.rechecks import Recheck
from instrument.web.filters import check_filters
from instrument.web.guard import Caller
from instrument.web.hunts.fields import RegressionRequest, TargetName
from instrument.web.hunts.jobs import Job
from instrument.web.hunts.work import Worker
from instrument.web.replies import as_json, page, redirect, without_folders
from instrument.web.routing import Text, api_router, page_router

pages, api = page_router(), api_router()

_QUICK_SECONDS = 1
"""A job that ends this soon needs no page of progress."""
Target = Annotated[TargetName, Form()]


@pages.get("/records/{name}/jobs")
def watch(
    request: Request, name: str, member: Caller, hunts: Worker, job: str = "", case: str = ""
) -> Response:
    """Reloads itself until `job` has ended, and then leads to the record or to its `case`."""
    jobs = [each for each in hunts.jobs_on(member, name) if job in ("", each.id)]
    if job and not jobs:
        return redirect(_result_page(name, case))
    return page(
        request, "jobs", "In progress", name=name, jobs=jobs, case=case, after=_result_page(name, case)
    )


@pages.post("/records/{name}/cancel")
def cancel(name: str, member: Caller, hunts: Worker, job: Text = "", case: Text = "") -> Response:
    hunts.cancel(member, name, job or None)
    wait([each.outcome for each in hunts.jobs_on(member, name) if each.cancelled], _QUICK_SECONDS)
    return redirect(_page_of(name, case))


@pages.post("/records/{name}/replay")
def replay(name: str, member: Caller, hunts: Worker) -> Response:
    return _follow(name, hunts.replay(member, name))


@pages.post("/records/{name}/{entry}/replay")
def replay_one(name: str, entry: str, member: Caller, hunts: Worker) -> Response:
    return _follow(name, hunts.replay(member, name, entry))


@pages.post("/records/{name}/regress")
def regress(name: str, target: Target, member: Caller, hunts: Worker) -> Response:
    return _follow(name, hunts.regress(member, name, target, None))


@pages.post("/records/{name}/{entry}/regress")
def regress_one(name: str, entry: str, target: Target, member: Caller, hunts: Worker) -> Response:
    return _follow(name, hunts.regress(member, name, target, entry))


def _follow(name: str, job: Job) -> Response:
    case = job.task.entry or ""
    if wait([job.outcome], _QUICK_SECONDS).done:
        return redirect(_result_page(name, case))
    return redirect(f"/records/{name}/jobs?job={job.id}&case={case}")


def _page_of(name: str, case: str) -> str:
    return f"/records/{name}" + (f"/{quote(case, safe='')}" if case else "")


def _result_page(name: str, case: str) -> str:
    return _page_of(name, case) + "#rechecks"


@api.get("/records/{name}/jobs")
def read_jobs(request: Request, name: str, member: Caller, hunts: Worker) -> Response:
    check_filters(request, ())
    return as_json({"jobs": [each.to_json() for each in hunts.jobs_on(member, name)]})


@api.get("/records/{name}/rechecks")
def read_rechecks(request: Request, name: str, member: Caller, hunts: Worker) -> Response:
    """The stored replays and regressions, newest first. `unsound` names those that fail their checks."""
    check_filters(request, ())
    found = hunts.replayable(member, name)
    standing = hunts.standing(member, name, found if isinstance(found, Hunt) else None)
    stored = standing.rechecks
    rechecks, unsound = map(_document, stored.sound), (each.to_json() for each in stored.unsound)
    return as_json({"rechecks": list(rechecks), "unsound": list(unsound), "unstored": standing.unstored})


def _document(recheck: Recheck) -> dict[str, Any]:
    return recheck.facts() | {"result": recheck.result.to_json() if recheck.result else None}


@api.post("/records/{name}/cancel", status_code=202)
def cancel_call(
    request: Request, name: str, member: Caller, hunts: Worker, job: str | None = None
) -> Response:
    check_filters(request, ["job"])
    hunts.cancel(member, name, job)
    return as_json({"record": name}, 202)


@api.post("/records/{name}/replay")
def replay_call(name: str, member: Caller, hunts: Worker) -> Response:
    return as_json(without_folders(hunts.replay(member, name).outcome.result().to_json()))


@api.post("/records/{name}/{entry}/replay")
def replay_one_call(name: str, entry: str, member: Caller, hunts: Worker) -> Response:
    return as_json(without_folders(hunts.replay(member, name, entry).outcome.result().to_json()))


@api.post("/records/{name}/regress")
def regress_call(name: str, asked: RegressionRequest, member: Caller, hunts: Worker) -> Response:
    return as_json(hunts.regress(member, name, asked.target, asked.case).outcome.result().to_json())
