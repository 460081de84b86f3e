"""Grade uploaded responses into a run."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Form

import instrument
from instrument.core import limits
from instrument.core.findings import Finding, Refusal
from instrument.runs.grading import Graded
from instrument.web.forms import FieldRefusal, blaming, in_field
from instrument.web.people.accounts import Member
from instrument.web.replies import last_part
from instrument.web.runs.wording import LABELS, field_named_in, reworded
from instrument.web.uploads import Upload, items_path, staged
from instrument.web.workbench import Workbench

_Text = Annotated[str | None, Form(max_length=250)]
_Tick = Annotated[bool, Form()]
# File systems take 255 bytes, and a second file of the name needs room for its number.
_NAME_BYTES = 230
# Takes "there is no field "x" for the key; the fields are a, b".
_ABSENT_FIELD = re.compile(r"there is no field .*? for the (id|key|response);")


@dataclass(frozen=True)
class GradingUploads:
    bank: Upload | None
    """None if the response files hold their own keys."""
    responses: list[Upload]
    items: Upload | None
    """The items file of a file-backed manifest."""


@dataclass(frozen=True)
class GradingOptions:
    """As `instrument.grade` takes them."""

    response_field: _Text = None
    response_id_field: _Text = None
    key_field: _Text = None
    id_field: _Text = None
    key_form: Annotated[Literal["from-0", "from-1", "text", "plain"] | None, Form()] = None
    by: _Text = None
    worker: _Text = None
    worker_from_file: _Tick = False
    kind: _Text = None
    tolerance: _Text = None
    require_marker: _Tick = False
    rules: Annotated[Literal["1", "2"] | None, Form()] = None


def grade(
    bench: Workbench,
    member: Member,
    uploads: GradingUploads,
    options: GradingOptions,
    names: Mapping[str, str],
    *,
    after_files: bool,
) -> tuple[str, Graded]:
    """The new record's name, and how it was graded. `names` are what a refusal calls the options.

    With `after_files`, a model that neither its rows nor the options name is named after its file.
    """
    chosen: dict[str, Any] = asdict(options)
    if after_files and not (options.worker or options.worker_from_file):
        chosen["worker_from_file"] = "unnamed"
    with staged(bench, member, "run") as (folder, name), tempfile.TemporaryDirectory() as scratch:
        bank = _save_keys(Path(scratch, "keys"), uploads)
        files = [_saved(Path(scratch, "responses"), each) for each in uploads.responses]
        try:
            if bank:
                graded = instrument.grade(bank, files, folder, **chosen)
            else:
                graded = instrument.grade(files, out=folder, self_keyed=True, **chosen)
        except Refusal as refusal:
            raise _blamed(refusal, bank, names) from None
    return name, graded


def _blamed(refusal: Refusal, bank: Path | None, names: Mapping[str, str]) -> FieldRefusal:
    findings = [replace(each, message=reworded(each.message, names)) for each in refusal.findings]
    return in_field(_faulty_field(refusal.findings[0], bank), findings)


def _faulty_field(finding: Finding, bank: Path | None) -> str:
    in_keys = bool(bank and finding.file and Path(finding.file).is_relative_to(bank.parent))
    if absent := _ABSENT_FIELD.match(finding.message):
        return "response_id_field" if absent[1] == "id" and bank and not in_keys else f"{absent[1]}_field"
    if finding.code == "REPORT_OPTION":
        return "by"
    if finding.code == "GRADING_OPTION":
        named = (name for name in LABELS if finding.message.startswith(f"`{name}`"))
        return next(named, field_named_in(finding.message) or "rules")
    return field_named_in(finding.message) or ("bank" if in_keys else "responses")


def _saved(folder: Path, upload: Upload) -> Path:
    """Under the user's own name, which the run stores and names a model after."""
    printable = "".join(char if char.isprintable() else "_" for char in last_part(upload[0] or ""))
    name = printable.encode()[-_NAME_BYTES:].decode(errors="ignore").strip().lstrip(".") or "file"
    folder.mkdir(exist_ok=True)
    file, numbers = folder / name, count(2)
    while file.exists():
        file = folder / _numbered(name, next(numbers))
    with file.open("xb") as out:
        shutil.copyfileobj(upload[1], out)
    return file


def _numbered(name: str, number: int) -> str:
    """Makes `Qwen2.5 (2).jsonl.gz` of `Qwen2.5.jsonl.gz`."""
    return re.sub(r"(?:\.[A-Za-z]+){0,2}\Z", rf" ({number})\g<0>", name, count=1)


def _save_keys(folder: Path, uploads: GradingUploads) -> Path | None:
    with blaming("bank"):
        bank = _saved(folder, uploads.bank) if uploads.bank else None
        path = items_path(bank) if bank and uploads.items else None
    if uploads.items:
        is_inside = path and re.fullmatch(rf"(?:\w[\w .-]*/){{0,{limits.UPLOAD_FOLDERS}}}\w[\w .-]*", path)
        if not (bank and path and is_inside):
            message = "an items file goes with a manifest that names one inside its folder"
            raise in_field("items", [Finding("WEB_REQUEST", message)])
        # The manifest names its items, so it is the manifest that must make way.
        if Path(path).parts[0] == bank.name:
            bank = bank.rename(folder / _numbered(bank.name, 2))
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (folder / path).open("xb") as out:
            shutil.copyfileobj(uploads.items[1], out)
    return bank
