"""File formats: JSON, tables, and what they are packed in."""

import gzip
import io
import json
import sys
import zipfile
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from instrument.core.findings import Finding, Refusal
from instrument.core.strict_json import Number, lenient_json, load_row, loads, locate, value_offsets
from instrument.readers import lines
from instrument.readers.archive import Archive
from instrument.readers.json_documents import read_json_array
from instrument.readers.tables import open_table
from instrument.readers.zipped_record import as_folder
from tools.fuzz.model import STORED, Reader, Target, put, rows, samples, text_of, texts
from tools.fuzz.oracle import check_findings, require

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ROWS = [{"id": "a", "answer": 1.5, "tags": ["é", None]}, {"id": "b\n", "answer": -2, "tags": []}]
_CSV = 'id,question,answer\r\na,"one, ""two""\nthree",1.5\r\nb,café,"2,000"\r\n'
_JSON = [rows(_ROWS), json.dumps({"meta": [1], "data": {"test": _ROWS}}, indent=1).encode()]
_OPENINGS: dict[type, str] = {dict: "{", list: "[", str: '"'}
_MARKS = (
    '"',
    '""',
    "\\u",
    "\\ud800",
    "NaN",
    "-Infinity",
    "1e999",
    "null",
    "true",
    "sep=;\n",
    '{"id":',
    "],[",
)


def zipped(members: Mapping[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return stream.getvalue()


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return float(value.text) if isinstance(value, Number) else value


def _document(data: bytes, folder: Path) -> bool:
    text = text_of(data)
    value = loads(text, "MANIFEST_JSON")
    theirs = json.loads(text, parse_int=lambda digits: int(digits) if len(digits) <= 4300 else float(digits))
    require(_plain(value) == theirs, "json-differs", text)
    for pointer, offset in list(value_offsets(text))[-3:]:
        part = value
        for step in pointer:
            part = part[step]
        require(text[offset] == _OPENINGS.get(type(part), text[offset]), "offset-differs")
        locate(text, pointer)
    lenient_json(value)
    return True


def _row(data: bytes, folder: Path) -> bool:
    value, _ = load_row(data, "MANIFEST_JSON", nan=True)
    require(value == loads(data.decode(), "MANIFEST_JSON", nan=True), "quick-decoder-differs", data)
    return True


def _table(name: str, data: bytes, folder: Path) -> bool:
    with open_table(put(folder / name, data), wanted=("id", "answer")) as table:
        found = list(table)
        require(table.description, "table-undescribed")
    lenient_json([row.fields for row in found])
    return check_findings(row.problem for row in found if row.problem) and bool(found)


def _packed_table(data: bytes, folder: Path) -> bool:
    return _table("rows.gz", gzip.compress(data, 1), folder)


def _lines(data: bytes, folder: Path) -> bool:
    return bool(list(lines.rows(io.BytesIO(data))))


def _scanned(data: bytes, size: int) -> list[object]:
    found: list[object] = []
    try:
        for line, row in read_json_array(data[at : at + size] for at in range(0, len(data), size)).records:
            found.append((line, row.code if isinstance(row, Finding) else row))
    except Refusal as refusal:
        found.append(refusal.code)
    return found


def _chunked(data: bytes, folder: Path) -> bool:
    """Real chunks are far longer than any input here, so their borders are tried apart."""
    whole = _scanned(b"[" + data, len(data) + 1)
    require(whole == _scanned(b"[" + data, 1 + len(data) % 7), "chunking-matters", whole)
    return not any(isinstance(each, str) for each in whole)


def _archive(data: bytes, folder: Path) -> bool:
    with open(put(folder / "log.eval", data), "rb") as stream:
        archive = Archive(stream)
        archive.check_size(list(archive.names))
        return sum(len(chunk) for name in archive.names for chunk in archive.chunks(name)) > 0


def _zipped_record(data: bytes, folder: Path) -> bool:
    with as_folder(put(folder / "run.zip", data)) as unpacked:
        return Path(unpacked, "record.json").is_file()


def _zstd_archive() -> bytes:
    """Before Python 3.14 `zipfile` cannot write zstd, so a stored member is relabelled in the directory."""
    plain = rows(*_ROWS)
    packed, model = zipped({"a.json": zstd.compress(plain)}), zipped({"a.json": plain})
    at, there = packed.rindex(b"PK\x01\x02"), model.rindex(b"PK\x01\x02")
    data = bytearray(packed)
    data[at + 10] = 93
    for field in (16, 24):
        data[at + field : at + field + 4] = model[there + field : there + field + 4]
    return bytes(data)


def _parquet_readers() -> list[Reader]:
    if not find_spec("pyarrow"):
        return []
    arrow, parquet = import_module("pyarrow"), import_module("pyarrow.parquet")
    kinds = (arrow.timestamp("ns"), arrow.date32(), arrow.decimal128(22, 2), arrow.duration("s"))
    tables = [arrow.Table.from_pylist(_ROWS), arrow.table({"id": [b"\xff"], "answer": [{"a": [1.5]}]})]
    tables += [arrow.table({"answer": arrow.array([1, None], kind)}) for kind in kinds]
    seeds = []
    for table in tables:
        stream = io.BytesIO()
        parquet.write_table(table, stream, compression="none", store_schema=False, write_statistics=False)
        seeds.append(stream.getvalue())
    return [Reader("parquet", partial(_table, "rows.parquet"), seeds)]


_DOCUMENTS = [
    *_JSON,
    *samples(f"{STORED}/baseline.json"),
    b'{"a":[1,-0.5e3,true,null,"\\ud83d\\ude00"],"b":{}}',
]
STRICT_JSON = Target(
    "strict-json",
    "core/strict_json.py core/text.py",
    [Reader("document", _document, _DOCUMENTS), Reader("row", _row, _DOCUMENTS)],
    _MARKS,
)
TABLES = Target(
    "tables",
    "readers/data_file.py readers/headerless.py "
    "readers/tables.py readers/formats.py readers/contents.py readers/lines.py readers/streams.py "
    "readers/json_*.py readers/delimited.py readers/cells.py readers/fences.py",
    [
        Reader(
            "csv",
            partial(_table, "rows.csv"),
            [_CSV.encode(each) for each in ("utf-8-sig", "utf-16", "cp1252")],
        ),
        Reader("tsv", partial(_table, "rows.tsv"), texts('title\n\nid\tanswer\tx\tx\na\t"1\t2\t3\n')),
        Reader("json", partial(_table, "rows.json"), [*_JSON, rows({"a": _ROWS[0], "b": _ROWS[1]})]),
        Reader("jsonl", partial(_table, "rows.jsonl"), [rows(*_ROWS), b"```json\n%b```\n" % rows(*_ROWS)]),
        Reader("unnamed", _packed_table, [*_JSON, *texts("sep=;\nid;answer\na;1,5\n")]),
        Reader("lines", _lines, [rows(*_ROWS), _CSV.encode("utf-32")]),
        Reader("chunks", _chunked, [rows(_ROWS)[1:]]),
    ],
    _MARKS,
)
CONTAINERS = Target(
    "containers",
    "readers/archive.py readers/parquet.py readers/parquet_columns.py readers/streams.py "
    "readers/containers.py readers/shards.py readers/zipped_record.py",
    [
        Reader(
            "gzip",
            partial(_table, "rows.csv.gz"),
            [gzip.compress(_CSV.encode(), level, mtime=0) for level in (0, 9)],
        ),
        Reader(
            "zip", _archive, [*(zipped({"é.json": _JSON[0]}, method) for method in (0, 8)), _zstd_archive()]
        ),
        Reader(
            "zip of data files",
            partial(_table, "rows.zip"),
            [zipped({"a-1.csv": _CSV.encode(), "a-2.csv": _CSV.encode(), "README.md": b"Notes"}, 0)],
        ),
        Reader(
            "zip of a record", _zipped_record, [zipped({"a/record.json": b"{}", "a/trials.jsonl": b"{}\n"})]
        ),
        *_parquet_readers(),
    ],
    ("PK\x03\x04", "PK\x01\x02", "PK\x05\x06", "PK\x06\x06", "PK\x06\x07", "PAR1"),
)
