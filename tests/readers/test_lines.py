import io
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from instrument.core import limits
from instrument.readers import lines
from tests.support import refusal


def rows(data):
    return list(lines.rows(io.BytesIO(data)))


@given(
    st.lists(st.text("a é😀\u2028\u2029\x85", max_size=12), max_size=8),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
    st.integers(4, 40),
)
def test_rows_and_numbers_do_not_depend_on_encoding_or_block_size(texts, ending, encoding, size):
    texts = ["{}", *texts]
    with patch.object(lines, "_BLOCK_BYTES", size):
        found = rows(ending.join(texts).encode(encoding))
    assert found == [(number, text.encode()) for number, text in enumerate(texts, 1) if text.strip(" ")]


def test_files_joined_with_their_marks_are_read():
    assert rows(b"\xef\xbb\xbf1\n\xef\xbb\xbf2\n") == [(1, b"1"), (2, b"2")]


@pytest.mark.parametrize("data", [b"", b"\n", b"\xef\xbb\xbf", b" \t\r\n\n", b"\xff\xfe"])
def test_a_blank_file_has_no_rows(data):
    assert rows(data) == []


def test_broken_utf16_spoils_only_its_own_row():
    assert rows("1\n\ud800\n3".encode("utf-16", "surrogatepass")) == [
        (1, b"1"),
        (2, b"\xed\xa0\x80"),
        (3, b"3"),
    ]
    assert rows("1\n23".encode("utf-16")[:-1]) == [(1, b"1"), (2, b"2\xff")]


@pytest.mark.parametrize("filler", [b"x", b" "])
def test_an_oversized_row_is_cut_short_and_the_next_is_reached(filler):
    (_, long), last = rows(filler * limits.ROW_BYTES * 3 + b"\nnext")
    assert len(long) < limits.ROW_BYTES * 2
    assert refusal(lines.check_row_size, long).code == "ROW_SIZE"
    assert last == (2, b"next")


def test_an_endless_line_is_given_up():
    with open("/dev/zero", "rb") as stream:
        (finding,) = refusal(list, lines.rows(stream)).findings
    assert (finding.code, finding.line) == ("ROW_SIZE", 1)
