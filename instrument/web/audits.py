"""Audit uploaded data sets, and show the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Form, Request, Response, UploadFile

from instrument.audit.results import Audit, AuditedRow
from instrument.core.findings import Finding, Refusal
from instrument.pages.audit_page import GRAVEST_FIRST, page_values
from instrument.web.filters import Filters
from instrument.web.forms import in_field
from instrument.web.guard import Caller
from instrument.web.people.accounts import Member
from instrument.web.record_layout import record_page
from instrument.web.replies import as_json, page, redirect, without_folders
from instrument.web.routing import api_router, page_router
from instrument.web.uploaded.evaluating import audited
from instrument.web.uploaded.listing import one_page
from instrument.web.uploaded.receiving import receive, role_of
from instrument.web.uploaded.upload_record import UploadRecord
from instrument.web.uploads import Upload, chosen, items_path, staged, upload
from instrument.web.workbench import Bench, Workbench

pages, api = page_router(), api_router()
_FieldName = Annotated[str, Form(max_length=200)]


@dataclass(frozen=True)
class _Sent:
    files: dict[str, list[Upload]]
    options: dict[str, Any]


def _options(
    id_field: _FieldName = "",
    expression_field: _FieldName = "",
    key_field: _FieldName = "",
    strict: Annotated[bool, Form()] = False,
) -> dict[str, Any]:
    fields = {"id_field": id_field, "expression_field": expression_field, "key_field": key_field}
    given = {option: name.strip() for option, name in fields.items() if name.strip()}
    return given | ({"strict": True} if strict else {})


def _sent(
    data: list[UploadFile],
    options: Annotated[dict[str, Any], Depends(_options)],
    against: list[UploadFile] | None = None,
    baseline: UploadFile | None = None,
) -> _Sent:
    files = {"data": list(map(upload, data)), "against": chosen(against), "baseline": chosen([baseline])}
    return _Sent(files, options)


ToAudit = Annotated[_Sent, Depends(_sent)]


def _store(bench: Workbench, member: Member, sent: _Sent) -> str:
    with staged(bench, member, "audit") as (folder, name):
        record = receive(folder, "audit", sent.files, sent.options)
        try:
            _require_auditable(record)
        except Refusal as refusal:
            raise in_field(_faulty_field(record, refusal.findings[0]), refusal.findings) from None
    return name


def _require_auditable(record: UploadRecord) -> None:
    for each in record.files:
        # Its items would be read from a path that the upload chose.
        if items_path(record.folder / each.file) is not None:
            message = "this manifest holds no items itself; upload its items file instead"
            raise Refusal("WEB_REQUEST", message, file=each.name)
    audit = audited(record)
    if not audit.sources:
        raise Refusal.of(audit.findings)


def _faulty_field(record: UploadRecord, fault: Finding) -> str:
    role = role_of(record, fault)
    if role == "data" and fault.code == "LAYOUT_UNKNOWN":
        for option in record.options:
            if f" for the {option.removesuffix('_field')};" in fault.message:
                return option
    return role


@pages.get("/new/audit")
def audit_form(request: Request) -> Response:
    return page(request, "new_audit", "Audit a data set")


@pages.post("/audits")
def audit_from_form(sent: ToAudit, member: Caller, bench: Bench) -> Response:
    return redirect(f"/records/{_store(bench, member, sent)}")


@api.post("/audits", status_code=201)
def audit_data_set(sent: ToAudit, member: Caller, bench: Bench) -> Response:
    return as_json({"record": _store(bench, member, sent)}, 201)


def audit_page(request: Request, record: UploadRecord, found: Audit, filters: Filters) -> Response:
    rows, total = _page(found, filters)
    listing = {"rows": rows, "total": total, "filters": filters, "upload": record}
    return record_page(request, "audit", record.folder.name, **page_values(found), **listing)


def audit_document(request: Request, record: UploadRecord, found: Audit, filters: Filters) -> dict[str, Any]:
    """Files are named as in the record's folder. Any filter adds a page of rows."""
    document = found.to_json() | record.to_json()
    if request.query_params:
        rows, total = _page(found, filters)
        document |= {"rows": [row.to_json() for row in rows], "page": filters.page, "matching": total}
    stored, listed = {each.name: each.file for each in record.files}, document.get("rows", [])
    of_rows = [finding for row in listed for finding in row["findings"]]
    for each in (*document["files"], *document["findings"], *listed, *of_rows):
        each["file"] = stored.get(each["file"], each["file"])
    return without_folders(document)


def _page(found: Audit, filters: Filters) -> tuple[Sequence[AuditedRow], int]:
    return one_page(found.rows, filters, GRAVEST_FIRST, lambda row: row.outcome)
