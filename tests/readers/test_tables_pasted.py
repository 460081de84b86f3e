"""Tables that were copied with a code fence, or that pandas wrote column by column."""

import json

import pytest

from instrument.readers import data_file, streams, tables
from instrument.readers.tables import open_table
from tests.support import refusal

ROWS = [{"id": "a", "answer": "1"}, {"id": "b", "answer": "```"}]
TEXTS = {
    "jsonl": ("".join(json.dumps(row) + "\n" for row in ROWS), [3, 4]),
    "json": (json.dumps(ROWS) + "\n", [3, 3]),
    "csv": ("id,answer\na,1\nb,```\n", [4, 5]),
}


def read(folder, text, name="data.json"):
    (folder / name).write_bytes(text.encode())
    with open_table(str(folder / name), wanted={"id", "answer", "test"}) as table:
        return list(table)


@pytest.mark.parametrize("chunk", [1, 4096])
@pytest.mark.parametrize("closing", ["```", "```\n\n", ""])
@pytest.mark.parametrize("suffix", TEXTS)
def test_a_fence_round_the_file_is_no_row(tmp_path, monkeypatch, suffix, closing, chunk):
    monkeypatch.setattr(streams, "_CHUNK_BYTES", chunk)
    monkeypatch.setattr(tables, "MAGIC_BYTES", 4)
    monkeypatch.setattr(data_file, "MAGIC_BYTES", 4)
    text, lines = TEXTS[suffix]
    rows = read(tmp_path, f"\n```{suffix}\n{text}{closing}".replace("\n", "\r\n"), f"data.{suffix}")
    assert [(row.line, row.fields) for row in rows] == list(zip(lines, ROWS, strict=True))


def test_a_fence_elsewhere_is_reported(tmp_path):
    rows = read(tmp_path, TEXTS["jsonl"][0] + "```\n", "data.jsonl")
    assert (rows[2].problem.code, rows[2].line) == ("ROW_JSON", 3)
    assert "code fence" in rows[2].problem.message


@pytest.mark.parametrize(
    "columns",
    [
        {"id": {"0": "a", "1": "b"}, "answer": {"0": 1, "1": 2}},
        {"answer": dict.fromkeys(map(str, range(500)), 1)},
        {"id": {"0": "a", "1": "b"}, "meta": {"0": {"answer": 1}, "1": {"answer": 2}}},
        {"id": {"0": "a", "1": "b"}, "meta": {"0": {"answer": 1, "test": 1}, "1": {"answer": 2, "test": 2}}},
        {"name": {"0": "a", "1": "b"}, "reply": {"0": {"parts": []}, "1": {"parts": []}}},
        {"id": ["a", "b"], "answer": [1, 2]},
        {"columns": ["id", "answer"], "index": [0], "data": [["a", 1]]},
    ],
)
def test_columns_are_refused_with_the_way_to_write_rows(tmp_path, columns):
    (finding,) = refusal(read, tmp_path, json.dumps(columns)).findings
    assert (finding.code, finding.line) == ("FILE_FORMAT", 1)
    assert 'orient="records"' in finding.message and "one row, put it in [ ]" in finding.message


@pytest.mark.parametrize(
    "keyed",
    [
        {"a": {"answer": 1, "0": "yes", "1": "no"}, "b": {"answer": 2, "0": "up", "1": "down"}},
        {"test": {"answer": 1, "id": "a", "0": "yes"}, "other": {"answer": 2, "id": "b", "0": "up"}},
        {"rows": {"0": {"answer": 1}, "1": {"answer": 2}}, "level": {"0": "easy", "1": "hard"}},
    ],
    ids=["numbered options", "an id that names a field", "a numbered table beside the rows"],
)
def test_rows_keyed_by_id_are_no_columns(tmp_path, keyed):
    assert [row.fields["answer"] for row in read(tmp_path, json.dumps(keyed))] == [1, 2]


@pytest.mark.parametrize(
    ("value", "name", "expected"),
    [
        ({"test": ROWS, "train": ROWS}, "data.json", ROWS * 2),
        ({"test": dict(enumerate(ROWS)), "train": dict(enumerate(ROWS))}, "data.json", ROWS * 2),
        ({"test": ROWS[0], "other": ROWS[1]}, "data.json", ROWS),
        ({"id": "a", "answer": {"0": 1}}, "data.json", None),
        ({"answer": [1, 2]}, "data.json", None),
        ({"id": ["a"], "answer": [1]}, "data.json", None),
        ({"id": ["a", "b"], "rows": ROWS}, "data.json", ROWS),
        ({"input": [1, 2], "answer": [2, 1]}, "data.jsonl", None),
    ],
)
def test_rows_that_only_resemble_columns(tmp_path, value, name, expected):
    assert [row.fields for row in read(tmp_path, json.dumps(value), name)] == (expected or [value])
