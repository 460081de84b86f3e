"""Ways to reach the codes of the file readers."""

import sys

from instrument.core.findings import Refusal
from instrument.readers.tables import open_table
from tests.support import missing


def reading(data):
    def trigger(tmp_path, monkeypatch):
        (tmp_path / "data").write_bytes(data)
        try:
            with open_table(str(tmp_path / "data"), wanted={"key"}) as table:
                return [row.problem.code for row in table if row.problem]
        except Refusal as refusal:
            return [refusal.code]

    return trigger


def without_pyarrow(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    return reading(b"PAR1\x15\x00")(tmp_path, monkeypatch)


def bad_string(tmp_path, monkeypatch):
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        missing("pyarrow")
    sink = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(pyarrow.table({"key": pyarrow.array([b"\xff"]).view(pyarrow.string())}), sink)
    return reading(sink.getvalue().to_pybytes())(tmp_path, monkeypatch)


def lone_shard(tmp_path, monkeypatch):
    (tmp_path / "part-0-of-2.csv").write_text("id,key\n1,2\n")
    with open_table(str(tmp_path), wanted={"key"}) as table:
        return [finding.code for finding in table.doubts]


TRIGGERS = {
    "SHARDS_MISSING": lone_shard,
    "FILE_FORMAT": reading(b""),
    "FILE_BROKEN": reading(b'[{"key": 1},'),
    "FILE_LIMIT": reading(b"a," * 20_000),
    "EXTRA_MISSING": without_pyarrow,
    "DUPLICATE_COLUMN": reading(b"key,Key\n1,2\n"),
    "ROW_JSON": reading(b"[null]"),
    "ROW_ENCODING": reading(b"id,key\n1,\x81\n"),
    "ROW_CELLS": reading(b"id,key\n1,1,234\n"),
    "ROW_QUOTE": reading(b'id,key\n1,"2\n'),
    "ROW_VALUE": bad_string,
}
