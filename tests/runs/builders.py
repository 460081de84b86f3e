"""Small runs, and ways to tamper with them."""

import json
from hashlib import sha256
from pathlib import Path

import instrument
from instrument.core.strict_json import canonical
from tests.support import json_lines, read_json, write_json

GOOD, BAD = {"id": "a", "response": "1"}, {"id": "b", "response": "3"}


def graded(folder, *rows, keys="id,key\na,1\nb,2\n", name="keys.csv", **options):
    (folder / name).write_text(keys)
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    (folder / "responses.jsonl").write_text("".join(f"{line}\n" for line in lines))
    return instrument.grade(folder / name, folder / "responses.jsonl", folder / "run", force=True, **options)


def edit_record(run, **fields):
    write_json(Path(run, "record.json"), read_json(Path(run, "record.json")) | fields)


def edit_rows(run, edit, name="attempts.jsonl", reseal=True):
    rows = json_lines(Path(run, name))
    edit(rows)
    data = b"".join(canonical(row) + b"\n" for row in rows)
    Path(run, name).write_bytes(data)
    if reseal:
        sealed = {name: {"sha256": sha256(data).hexdigest(), "count": len(rows)}}
        edit_record(run, files=read_json(Path(run, "record.json"))["files"] | sealed)
