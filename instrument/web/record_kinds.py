"""The kinds of record: how each is opened, what it is called, and its result in a few words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from instrument.audit.results import Audit
from instrument.core.findings import clip
from instrument.core.sealed import read_record
from instrument.hunts.stored_hunt import Hunt, open_hunt
from instrument.hunts.transcripts.judging import Judgement
from instrument.web.record_results import Result, audit_result, hunt_result, judgement_result, run_result
from instrument.web.runs.paged_run import PagedRun
from instrument.web.uploaded.evaluating import open_upload
from instrument.web.uploaded.upload_record import as_upload

_NAMES_WIDTH, _FIRST_NAME_WIDTH = 60, 40

Opened = Hunt | PagedRun | Audit | Judgement
Fields = dict[str, Any]


@dataclass(frozen=True)
class Subject:
    """What a record says that it is about. This is unchecked, so it names a record and is no result."""

    title: str
    files: Sequence[str] = ()
    models: Sequence[str] = ()


@dataclass(frozen=True)
class Kind:
    word: str
    open: Callable[[Path], Opened]
    subject: Callable[[Fields], Subject]
    result: Callable[[Any], Result]
    command: Callable[[Fields], Sequence[str]]
    """What gives the result on the command line, within the record's folder."""
    sealed: bool = True
    """Otherwise it holds uploads, which are judged when it is opened."""


def _few(names: Sequence[str]) -> str:
    """All of them if they fit on a line, and otherwise the first."""
    joined = ", ".join(names)
    if len(joined) <= _NAMES_WIDTH or len(names) == 1:
        return joined
    return f"{clip(names[0], _FIRST_NAME_WIDTH)} and {len(names) - 1:,} more"


def _run_subject(record: Fields) -> Subject:
    """The first release stored no names of files."""
    files, models = record["options"].get("files", {}), list(record["summary"]["workers"])
    responses = list(files.get("responses", ()))
    bank = [files["bank"]] if files.get("bank") else []
    return Subject(" on ".join([_few(responses or models), *bank]), [*responses, *bank], models)


def _hunt_subject(record: Fields) -> Subject:
    options = record["options"]
    models = [record["model"]["name"]] if "model" in record else []
    title = _few(models) or f"{options['target']} {options['domain']} target"
    objective = (options["objective"] or "").replace("-", " ")
    return Subject(f"{title}: {objective}" if objective else title, models=models)


def _upload_subject(record: Fields) -> Subject:
    upload = as_upload(record)
    return Subject(_few(upload.names("data", "transcripts")), [each.name for each in upload.files])


def _upload_kind(word: str, result: Callable[[Any], Result]) -> Kind:
    return Kind(word, open_upload, _upload_subject, result, lambda it: as_upload(it).command(), sealed=False)


KINDS = {
    "run": Kind("Run", PagedRun, _run_subject, run_result, lambda _: ["report", "."]),
    "audit": _upload_kind("Audit", audit_result),
    "judgement": _upload_kind("Judgement", judgement_result),
    "hunt": Kind("Hunt", open_hunt, _hunt_subject, hunt_result, lambda _: ["report", "."]),
}
"""By the `kind` in a folder's record.json."""


def kind_named_in(record: object) -> str | None:
    return next((name for name in KINDS if isinstance(record, dict) and record.get("kind") == name), None)


def kind_of(folder: Path) -> Kind:
    """Whatever else a folder holds, a run's reader will refuse it."""
    return KINDS[kind_named_in(read_record(folder).fields) or "run"]
