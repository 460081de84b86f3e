"""The list of records, and what can be done with a record of any kind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field

from instrument.core import limits
from instrument.web.filters import Paging
from instrument.web.forms import blaming
from instrument.web.guard import Caller
from instrument.web.hunts.work import Hunts, Worker
from instrument.web.people.accounts import Member
from instrument.web.record_headings import Heading
from instrument.web.record_kinds import KINDS
from instrument.web.record_layout import record_page
from instrument.web.record_removal import remove_folder
from instrument.web.record_results import Result, Status
from instrument.web.record_zips import zipped
from instrument.web.replies import as_json, page, redirect
from instrument.web.routing import Text, api_router, page_router
from instrument.web.workbench import Bench, Workbench

pages, api = page_router(), api_router()

if TYPE_CHECKING:
    KindName = str
else:
    KindName = Literal[("", *KINDS)]


class ListFilters(BaseModel):
    model_config = ConfigDict(extra="ignore")
    kind: KindName = ""
    search: str = ""
    page: int | None = Field(None, ge=1, le=10**6)

    def admits(self, heading: Heading) -> bool:
        return self.kind in ("", heading.kind) and heading.matches(self.search)


class KnownListFilters(ListFilters):
    model_config = ConfigDict(extra="forbid")


class Renaming(BaseModel):
    model_config = ConfigDict(extra="forbid")
    title: str


@dataclass(frozen=True)
class _Row:
    heading: Heading
    result: Result
    running: bool
    """A job is at work on it, which may be a replay of a record that has its result."""

    def to_json(self) -> dict[str, Any]:
        heading, result = self.heading, self.result
        shown = {name: value for name, value in asdict(result).items() if name not in ("status", "tone")}
        return {
            "record": heading.name,
            "kind": heading.kind,
            "title": heading.title,
            "files": list(heading.subject.files),
            "author": heading.label.author,
            "created": heading.created.isoformat(timespec="seconds"),
            "status": result.status.value,
            "running": self.running,
            "result": shown if result.status in (Status.DONE, Status.INTERRUPTED) else None,
        }


def _rows(request: Request, bench: Workbench, headings: Sequence[Heading]) -> list[_Row]:
    home = bench.records.home(request.state.member.organization)
    folders = [home / heading.name for heading in headings]
    running = {folder for folder in folders if request.app.state.hunts.jobs.on(folder)}
    results = bench.summaries.results([folder for folder in folders if folder not in running])
    results |= {folder: bench.summaries.known(folder) or Result(Status.RUNNING) for folder in running}
    return [_Row(each, results[at], at in running) for each, at in zip(headings, folders, strict=True)]


@pages.get("/")
def home(
    request: Request, filters: Annotated[ListFilters, Query()], member: Caller, bench: Bench
) -> Response:
    everything = bench.records.headings(member.organization)
    matching = list(filter(filters.admits, everything))
    return page(
        request,
        "home",
        "Records",
        rows=_rows(request, bench, Paging(page=filters.page or 1).cut(matching)),
        total=len(matching),
        is_empty=not everything,
        counts=Counter(each.kind for each in everything if each.matches(filters.search)),
        kinds=KINDS,
        filters=filters,
    )


@api.get("/records")
def list_records(
    request: Request, filters: Annotated[KnownListFilters, Query()], member: Caller, bench: Bench
) -> Response:
    """Newest first: all that match, or 50 with `page`. `details` has a row for each name in `records`."""
    matching = list(filter(filters.admits, bench.records.headings(member.organization)))
    shown = Paging(page=filters.page).cut(matching) if filters.page else matching
    details = [row.to_json() for row in _rows(request, bench, shown)]
    return as_json({"records": [each.name for each in shown], "details": details, "matching": len(matching)})


@pages.get("/records/{name}/rename")
def renaming_form(request: Request, name: str) -> Response:
    return record_page(request, "rename", name, longest=limits.RECORD_TITLE_CHARACTERS)


@pages.post("/records/{name}/rename")
def rename(name: str, member: Caller, bench: Bench, title: Text = "") -> Response:
    folder = bench.records.folder(member.organization, name)
    with blaming("title"):
        bench.records.labels.rename(folder, title)
    return redirect(f"/records/{name}")


@api.post("/records/{name}/rename")
def rename_record(name: str, asked: Renaming, member: Caller, bench: Bench) -> Response:
    """Sets the name that is shown. The address stays, and an empty title brings back the default."""
    bench.records.labels.rename(bench.records.folder(member.organization, name), asked.title)
    return as_json({"record": name, "title": bench.records.heading(member.organization, name).title})


@pages.get("/records/{name}/download")
@api.get("/records/{name}/download")
def download_record(name: str, member: Caller, bench: Bench, hunts: Worker) -> Response:
    """A zip of the record's folder."""
    kind = bench.records.heading(member.organization, name).kind
    folder = bench.records.folder(member.organization, name)
    hunts.jobs.require_idle(folder)
    if not (kind and KINDS[kind].sealed):
        # The command line would refuse a tampered run or hunt, but cannot know that an upload was changed.
        bench.records.open(member.organization, name)
    chunks = zipped(folder)
    headers = {"Content-Disposition": f'attachment; filename="{name}.zip"'}
    return StreamingResponse(chunks, media_type="application/zip", headers=headers)


@pages.get("/records/{name}/remove")
def removal_form(request: Request, name: str, member: Caller, bench: Bench) -> Response:
    (row,) = _rows(request, bench, [bench.records.heading(member.organization, name)])
    return record_page(request, "remove", name, row=row)


@pages.post("/records/{name}/remove")
def remove(name: str, member: Caller, bench: Bench, hunts: Worker) -> Response:
    _remove(hunts, bench, member, name)
    return redirect("/")


@api.post("/records/{name}/remove")
def remove_record(name: str, member: Caller, bench: Bench, hunts: Worker) -> Response:
    """For good. What its reviews cost stays spent."""
    _remove(hunts, bench, member, name)
    return as_json({"record": name, "status": "removed"})


def _remove(hunts: Hunts, bench: Workbench, member: Member, name: str) -> None:
    folder = bench.records.folder(member.organization, name)
    with hunts.jobs.kept_off(folder):
        remove_folder(folder)
    bench.records.labels.forget(folder)
    bench.summaries.forget(folder)
