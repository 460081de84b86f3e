"""Parquet gives the values that JSON would."""

import gzip
from decimal import Decimal

import pytest

from instrument.core import limits
from instrument.core.strict_json import Number
from instrument.readers.tables import open_table
from tests.support import missing, refusal


@pytest.fixture
def arrow():
    try:
        import pyarrow.parquet
    except ImportError:
        missing("pyarrow")
    return pyarrow


def written(arrow, **columns):
    sink = arrow.BufferOutputStream()
    arrow.parquet.write_table(arrow.table(columns), sink)
    return sink.getvalue().to_pybytes()


def read(folder, data):
    (folder / "data").write_bytes(data)
    with open_table(str(folder / "data")) as table:
        assert table.format == "parquet"
        return list(table)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_values(arrow, tmp_path, pack):
    single = arrow.float32()
    cases = {
        "double": (arrow.array([0.1 + 0.2]), Number("0.30000000000000004")),
        "single": (arrow.array([0.1], single), Number("0.1")),
        "nan": (arrow.array([float("nan")]), Number("NaN")),
        "decimal": (arrow.array([Decimal("1.50")]), Number("1.50")),
        "nested": (
            arrow.array([{"a": [2.7]}], arrow.struct({"a": arrow.list_(single)})),
            {"a": [Number("2.7")]},
        ),
        "map": (arrow.array([[("k", 1)]], arrow.map_(arrow.string(), arrow.int8())), {"k": 1}),
        "category": (arrow.array(["x"]).dictionary_encode(), "x"),
        "time": (arrow.array([1], arrow.timestamp("ns")), "1970-01-01 00:00:00.000000001"),
        "bytes": (arrow.array([b"\xff"]), "/w=="),
        "null": (arrow.array([None]), None),
    }
    (row,) = read(tmp_path, pack(written(arrow, **{name: case[0] for name, case in cases.items()})))
    assert (row.position, row.line) == (1, None)
    assert row.fields == {name: case[1] for name, case in cases.items()}


def test_a_bad_row_costs_only_itself(arrow, tmp_path):
    texts = arrow.array([b"a", b"\xff", b"b", b"x" * (limits.ROW_BYTES + 1), b"c"]).view(arrow.string())
    rows = read(tmp_path, written(arrow, text=texts))
    found = [row.problem.code if row.problem else row.fields["text"] for row in rows]
    assert found == ["a", "ROW_VALUE", "b", "ROW_SIZE", "c"]


def test_a_broken_file(arrow, tmp_path):
    data = written(arrow, id=list(range(100)))
    assert refusal(read, tmp_path, data[:-20]).code == "FILE_BROKEN"
    assert refusal(read, tmp_path, data[:5] + b"\xff" * 40 + data[45:]).code == "FILE_BROKEN"


def packed_well(arrow, rows=1000):
    """A file, and what its footer says that it unpacks to."""
    data = written(arrow, id=[7] * rows)
    group = arrow.parquet.ParquetFile(arrow.BufferReader(data)).metadata.row_group(0)
    return data, group.total_byte_size + 100 * rows


def test_parquet_bytes(arrow, tmp_path, monkeypatch):
    data, unpacked = packed_well(arrow)
    monkeypatch.setattr(limits, "PARQUET_BYTES_PER_BYTE", 0)
    monkeypatch.setattr(limits, "PARQUET_BYTES", unpacked)
    assert len(read(tmp_path, data)) == 1000
    monkeypatch.setattr(limits, "PARQUET_BYTES", unpacked - 1)
    assert refusal(read, tmp_path, data).code == "FILE_LIMIT"


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_bytes_per_byte(arrow, tmp_path, monkeypatch, pack):
    data, unpacked = packed_well(arrow)
    monkeypatch.setattr(limits, "PARQUET_BYTES_PER_BYTE", 3)
    monkeypatch.setattr(limits, "PARQUET_BYTES", unpacked - 3 * len(data))
    assert len(read(tmp_path, pack(data))) == 1000
    monkeypatch.setattr(limits, "PARQUET_BYTES", unpacked - 3 * len(data) - 1)
    assert refusal(read, tmp_path, pack(data)).code == "FILE_LIMIT"


def test_a_small_file_of_endless_rows(arrow, tmp_path):
    finding = refusal(read, tmp_path, written(arrow, id=arrow.nulls(60_000_000))).findings[0]
    assert (finding.code, finding.file) == ("FILE_LIMIT", str(tmp_path / "data"))


def test_rows_that_share_a_long_prompt(arrow, tmp_path):
    table, file = arrow.table({"prompt": ["Answer briefly. " * 2_000] * 500}), tmp_path / "data"
    with arrow.parquet.ParquetWriter(file, table.schema, compression="zstd", use_dictionary=False) as writer:
        for _ in range(20):
            writer.write_table(table)
    assert file.stat().st_size * 1_700 < 20 * table.nbytes
    with open_table(str(file)) as rows:
        assert sum(row.problem is None for row in rows) == 10_000
