"""The pages and calls about hunts."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import Depends, Form, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from instrument.hunts.domains import DEFAULT_DOMAIN, DOMAINS, domain_called
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.targets import target_names, targets_of
from instrument.hunts.trials import Case
from instrument.pages.hunt_content import detail, evidence_blocks, overview, trial_list
from instrument.web.guard import Caller
from instrument.web.hunts.jobs import Hunts
from instrument.web.people.accounts import Member
from instrument.web.record_layout import record_page
from instrument.web.replies import as_json, page, redirect, without_folders
from instrument.web.routing import Text, Whole, api_router, page_router

pages, api = page_router(), api_router()


if TYPE_CHECKING:
    DomainName = str
    TargetName = str
else:
    DomainName = Literal[tuple(DOMAINS)]
    TargetName = Literal[target_names()]


def _hunts(request: Request) -> Hunts:
    hunts: Hunts = request.app.state.hunts
    return hunts


Jobs = Annotated[Hunts, Depends(_hunts)]


class HuntRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    domain: DomainName = DEFAULT_DOMAIN
    target: TargetName
    objective: str | None = None
    trials: int = 120
    seconds: int = 60
    seed: int = Field(0, ge=-(2**63), lt=2**63)


class RegressionRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    target: TargetName
    case: str | None = None


@pages.get("/new/hunt")
def hunt_form(request: Request) -> Response:
    choices = {
        "domains": list(DOMAINS),
        "targets": target_names(),
        "objectives": [each for name in DOMAINS for each in domain_called(name).objectives()],
    }
    return page(request, "new_hunt", "Start a hunt", choices=choices)


@pages.post("/hunts")
def start_hunt(
    member: Caller,
    bench: Jobs,
    domain: Text,
    target: Text,
    trials: Whole,
    seconds: Whole,
    seed: Whole,
    objective: Text = "",
) -> Response:
    return _to(
        bench.start_hunt(
            member, domain, target, objective=objective or None, trials=trials, seconds=seconds, seed=seed
        )
    )


def hunt_page(request: Request, name: str, found: Hunt, *, running: bool) -> Response:
    ids = [trial.id for trial in found.tried] + [case.id for case in found.proved]
    links = {each: f"/records/{name}/{each}" for each in ids}
    blocks = [*overview(found, running=running), trial_list(found)]
    return record_page(request, "hunt", name, hunt=found, running=running, blocks=blocks, links=links)


def hunt_document(found: Hunt, *, running: bool) -> dict[str, Any]:
    return found.to_json() | {"kind": "hunt"} | ({"status": "running"} if running else {})


def _to(name: str) -> Response:
    return redirect(f"/records/{name}")


def _entry_page(
    request: Request, member: Member, bench: Hunts, name: str, entry: str, **extra: Any
) -> Response:
    hunt = bench.hunt_of(member, name)
    values = {
        "name": name,
        "entry": entry,
        "is_case": isinstance(hunt.entry(entry), Case),
        "blocks": list(detail(hunt, entry)),
        "plots": hunt.domain.plots(hunt.trial_of(entry), hunt.tried),
        "targets": sorted(targets_of(hunt.domain)),
        "obstacles": request.app.state.reviewer.obstacles(member),
        "regression": None,
        "advice": None,
    }
    return page(request, "trial", entry, **values | extra)


@pages.get("/records/{name}/{entry}")
def trial_or_case(request: Request, name: str, entry: str, member: Caller, bench: Jobs) -> Response:
    return _entry_page(request, member, bench, name, entry)


@pages.post("/records/{name}/cancel")
def cancel(name: str, member: Caller, bench: Jobs) -> Response:
    bench.cancel(member, name)
    return _to(name)


@pages.post("/records/{name}/replay")
def replay(request: Request, name: str, member: Caller, bench: Jobs) -> Response:
    return page(request, "replay", "Replay", name=name, replay=bench.replay(member, name).to_json())


@pages.post("/records/{name}/{entry}/regress")
def regress(
    request: Request,
    name: str,
    entry: str,
    target: Annotated[TargetName, Form()],
    member: Caller,
    bench: Jobs,
) -> Response:
    (retest,) = bench.regress(member, name, target, entry).retests
    blocks = list(evidence_blocks(bench.hunt_of(member, name).domain, target, retest.evidence))
    return _entry_page(
        request, member, bench, name, entry, regression={"result": retest.result.value, "blocks": blocks}
    )


@pages.post("/records/{name}/{entry}/review")
def review(request: Request, name: str, entry: str, member: Caller, bench: Jobs) -> Response:
    done = request.app.state.reviewer.review(member, bench.hunt_of(member, name), entry)
    return _entry_page(request, member, bench, name, entry, advice=done.record)


@api.get("/records/{name}/{entry}")
def read_trial_or_case(name: str, entry: str, member: Caller, bench: Jobs) -> Response:
    return as_json(bench.hunt_of(member, name).find(entry))


@api.post("/hunts", status_code=202)
def start_hunt_call(asked: HuntRequest, member: Caller, bench: Jobs) -> Response:
    return as_json({"record": bench.start_hunt(member, **asked.model_dump())}, 202)


@api.post("/records/{name}/cancel", status_code=202)
def cancel_call(name: str, member: Caller, bench: Jobs) -> Response:
    bench.cancel(member, name)
    return as_json({"record": name}, 202)


@api.post("/records/{name}/replay")
def replay_call(name: str, member: Caller, bench: Jobs) -> Response:
    return as_json(without_folders(bench.replay(member, name).to_json()))


@api.post("/records/{name}/regress")
def regress_call(name: str, asked: RegressionRequest, member: Caller, bench: Jobs) -> Response:
    return as_json(bench.regress(member, name, asked.target, asked.case).to_json())


@api.post("/records/{name}/{entry}/review")
def review_call(name: str, entry: str, request: Request, member: Caller, bench: Jobs) -> Response:
    done = request.app.state.reviewer.review(member, bench.hunt_of(member, name), entry)
    return as_json({"status": "done", **done.record})
