"""Grade uploaded responses into a run."""

import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import instrument
from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.web.people.accounts import Member
from instrument.web.uploads import Upload, items_path, saved, staged
from instrument.web.workbench import Workbench


@dataclass(frozen=True)
class GradingUploads:
    bank: Upload
    responses: list[Upload]
    items: Upload | None
    """The items file of a file-backed manifest."""


def grade(bench: Workbench, member: Member, uploads: GradingUploads) -> str:
    with staged(bench, member, "run") as (folder, name), tempfile.TemporaryDirectory() as scratch:
        file = saved(Path(scratch), "bank", uploads.bank)
        files = [
            saved(Path(scratch), f"responses-{number}", each) for number, each in enumerate(uploads.responses)
        ]
        if uploads.items:
            _save_items(file, uploads.items)
        instrument.grade(file, files, folder)
    return name


def _save_items(manifest: Path, items: Upload) -> None:
    path = items_path(manifest)
    if path is None or not re.fullmatch(rf"(?:\w[\w .-]*/){{0,{limits.UPLOAD_FOLDERS}}}\w[\w .-]*", path):
        raise Refusal("WEB_REQUEST", "an items file goes with a manifest that names one inside its folder")
    (manifest.parent / path).parent.mkdir(parents=True, exist_ok=True)
    with (manifest.parent / path).open("xb") as out:
        shutil.copyfileobj(items[1], out)
