"""Audit an uploaded data set, and show the result."""

from typing import Any

from fastapi import Request, Response, UploadFile

import instrument
from instrument.audit.results import MEANING, Audit
from instrument.core.findings import Refusal
from instrument.core.sealed import RECORD
from instrument.core.strict_json import pretty
from instrument.pages.audit_files import GRAVEST_FIRST
from instrument.web.filters import PAGE_ROWS, Filters
from instrument.web.guard import Caller
from instrument.web.people.accounts import Member
from instrument.web.record_kinds import AUDIT_FORMAT, file_digest
from instrument.web.record_layout import record_page
from instrument.web.replies import as_json, page, redirect, without_folders
from instrument.web.routing import api_router, page_router
from instrument.web.uploads import Upload, items_path, saved, staged, upload
from instrument.web.workbench import Bench, Workbench

pages, api = page_router(), api_router()


def audit(bench: Workbench, member: Member, data: Upload) -> str:
    with staged(bench, member, "audit") as (folder, name):
        file = saved(folder, "data", data)
        if items_path(file) is not None:
            raise Refusal("WEB_REQUEST", "this manifest holds no items itself; upload its items file instead")
        audit = instrument.audit_keys(file)
        if not audit.sources:
            raise Refusal.of(audit.findings)
        record = {"schema": AUDIT_FORMAT, "kind": "audit", "file": file.name, "sha256": file_digest(file)}
        (folder / RECORD).write_bytes(pretty(record))
    return name


@pages.get("/new/audit")
def audit_form(request: Request) -> Response:
    return page(request, "new_audit", "Audit a data set")


@pages.post("/audits")
def audit_from_form(data: UploadFile, member: Caller, bench: Bench) -> Response:
    return redirect(f"/records/{audit(bench, member, upload(data))}")


@api.post("/audits", status_code=201)
def audit_data_set(data: UploadFile, member: Caller, bench: Bench) -> Response:
    return as_json({"record": audit(bench, member, upload(data))}, 201)


def audit_page(request: Request, name: str, found: Audit, filters: Filters) -> Response:
    rows = sorted(
        (row for row in found.rows if filters.state in (None, row.outcome)),
        key=lambda row: GRAVEST_FIRST.index(row.outcome),
    )
    shown = rows[(filters.page - 1) * PAGE_ROWS : filters.page * PAGE_ROWS]
    counts = {outcome.value: count for outcome, count in found.counts.items()}
    return record_page(
        request,
        "audit",
        name,
        audit=found,
        rows=shown,
        total=len(rows),
        counts=counts,
        meaning=MEANING,
        filters=filters,
    )


def audit_document(found: Audit, filters: Filters) -> dict[str, Any]:
    return without_folders(found.to_json() | {"kind": "audit"})
