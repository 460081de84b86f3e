import pytest

from instrument.core.findings import Finding
from instrument.readers.json_documents import read_json_array


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b'[\n{"a": "1},\n{"a": 2},\n{"a": "3}\n]', [(2, "ROW_JSON"), (3, {"a": 2}), (4, "ROW_JSON")]),
        (b'[{"a": 1},\n\xef\xbb\xbf{"a": 2}]', [(1, {"a": 1}), (2, {"a": 2})]),
    ],
)
def test_rows_are_the_same_wherever_a_chunk_ends(data, expected):
    for size in range(1, len(data) + 1):
        records = read_json_array(data[at : at + size] for at in range(0, len(data), size)).records
        assert [(line, row.code if isinstance(row, Finding) else row) for line, row in records] == expected
