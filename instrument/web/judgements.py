"""Judge uploaded transcripts by rules, and show the result."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Request, Response, UploadFile

from instrument.core.findings import Finding
from instrument.hunts.transcripts.judging import GRAVEST_FIRST, JudgedTranscript, Judgement
from instrument.pages.judged_page import page_values
from instrument.web.filters import Filters
from instrument.web.forms import blaming, in_field
from instrument.web.guard import Caller
from instrument.web.people.accounts import Member
from instrument.web.record_layout import record_page
from instrument.web.replies import as_json, page, redirect
from instrument.web.routing import Text, api_router, page_router
from instrument.web.uploaded.evaluating import judged
from instrument.web.uploaded.listing import one_page
from instrument.web.uploaded.receiving import receive
from instrument.web.uploaded.upload_record import UploadRecord
from instrument.web.uploads import Upload, chosen, staged
from instrument.web.workbench import Bench, Workbench

pages, api = page_router(), api_router()


@dataclass(frozen=True)
class _Sent:
    rules: Upload
    rules_field: str
    transcripts: list[Upload]


def _sent(transcripts: list[UploadFile], rules: UploadFile | None = None, rules_text: Text = "") -> _Sent:
    file, typed, files = chosen([rules]), rules_text.strip(), chosen(transcripts)
    if not files:
        raise in_field("transcripts", [Finding("WEB_REQUEST", "choose a file of transcripts")])
    if bool(file) == bool(typed):
        message = "give the rules as a file or as text" + (", and not as both" if file else "")
        raise in_field("rules_text", [Finding("WEB_REQUEST", message)])
    if file:
        return _Sent(file[0], "rules", files)
    return _Sent(("typed-rules.json", io.BytesIO(rules_text.encode(errors="replace"))), "rules_text", files)


ToJudge = Annotated[_Sent, Depends(_sent)]


def _store(bench: Workbench, member: Member, sent: _Sent) -> str:
    with staged(bench, member, "judgement") as (folder, name):
        record = receive(folder, "judgement", {"transcripts": sent.transcripts, "rules": [sent.rules]}, {})
        with blaming(sent.rules_field):
            transcripts = judged(record).transcripts
        if all(map(_is_no_transcript, transcripts)):
            raise in_field("transcripts", transcripts[0].findings)
    return name


def _is_no_transcript(each: JudgedTranscript) -> bool:
    """A run that ended in an error is still a transcript, and is counted as an error."""
    fault = each.transcript.fault
    return fault is not None and fault.code != "TRANSCRIPT_INCOMPLETE"


@pages.get("/new/judgement")
def judgement_form(request: Request) -> Response:
    return page(request, "new_judgement", "Judge transcripts")


@pages.post("/judgements")
def judge_from_form(sent: ToJudge, member: Caller, bench: Bench) -> Response:
    return redirect(f"/records/{_store(bench, member, sent)}")


@api.post("/judgements", status_code=201)
def judge_transcripts(sent: ToJudge, member: Caller, bench: Bench) -> Response:
    """The rules are the file `rules`, or the text `rules_text`."""
    return as_json({"record": _store(bench, member, sent)}, 201)


def judgement_page(request: Request, record: UploadRecord, found: Judgement, filters: Filters) -> Response:
    rows, total = _page(found, filters)
    rules = record.paths("rules")[0].read_text(encoding="utf-8-sig", errors="replace")
    listing = {"rows": rows, "total": total, "filters": filters, "upload": record, "rules": rules}
    return record_page(request, "judgement", record.folder.name, **page_values(found), **listing)


def judgement_document(record: UploadRecord, found: Judgement, filters: Filters) -> dict[str, Any]:
    rows, total = _page(found, filters)
    listing = {"transcripts": [each.to_json() for each in rows], "page": filters.page, "matching": total}
    return found.overview() | record.to_json() | {"counts": found.counts} | listing


def _page(found: Judgement, filters: Filters) -> tuple[Sequence[JudgedTranscript], int]:
    return one_page(found.transcripts, filters, GRAVEST_FIRST, lambda each: each.judged.outcome)
