"""What the workbench adds to a sealed folder, and the zip in which it hands one out."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import instrument
from instrument.core.digests import digest
from instrument.core.strict_json import canonical
from instrument.hunts.stored_hunt import open_hunt
from instrument.pages.run_terminal import report_lines
from instrument.records.rechecks import FOLDER, read_rechecks
from tools.fuzz.model import Reader, Target, folder_of, put
from tools.fuzz.oracle import check_findings, check_result
from tools.fuzz.targets.banks import UNSEALABLE, decoded
from tools.fuzz.targets.formats import zipped

_RECHECKED = folder_of("tests/stored/v2/rechecked-hunt")
_HUNT = {name: data for name, data in _RECHECKED.items() if not name.startswith(FOLDER)}
_RUN = folder_of("tests/stored/v2/run")
_NAME = "0123456789ab"
_opened_once = cache(open_hunt)


def _recheck(data: bytes, folder: Path) -> bool:
    with suppress(*UNSEALABLE):
        content = {name: value for name, value in decoded(data).items() if name != "digest"} | {"id": _NAME}
        data = canonical(content | {"digest": digest(content)})
    put(folder / FOLDER / f"{_NAME}.json", data)
    found = read_rechecks(_opened_once(folder))
    for each in found.sound:
        if each.result:
            json.dumps(each.result.to_json(), allow_nan=False)
    return check_findings(found.unsound)


def _zip(data: bytes, folder: Path) -> bool:
    return check_result(instrument.report(put(folder / "run.zip", data)), report_lines)


def _member_names(data: bytes, folder: Path) -> bool:
    """Each line names a member. The first three hold a run's files."""
    names = data.decode(errors="ignore").split("\n")
    return _zip(zipped(dict(zip(names, [*_RUN.values(), *[b"{}"] * len(names)], strict=False))), folder)


DOWNLOADS = Target(
    "downloads",
    "records/rechecks.py hunts/stored_regressions.py readers/zipped_record.py",
    [
        Reader(
            "recheck",
            _recheck,
            [data for name, data in _RECHECKED.items() if name not in _HUNT],
            _HUNT | {f"{FOLDER}/{_NAME}.json": b""},
        ),
        Reader("zip", _zip, [zipped({f"run/{name}": data for name, data in _RUN.items()})]),
        Reader("member-names", _member_names, ["\n".join(f"run/{name}" for name in _RUN).encode()]),
    ],
    ("../", "__MACOSX/", "\\", "record.json"),
    32768,
)
