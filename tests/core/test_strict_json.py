import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from instrument import Refusal
from instrument.core.strict_json import Number, canonical, describe, load_row, loads, locate, pretty
from tests.core.samples import AWKWARD, at, exact_values, json_texts, plain_canonical, pointers
from tests.support import refusal


@given(exact_values)
@example({"\uff61": 0, "\U00010000": 1, "": [2**64, -(2**63) - 1]})
@example("".join(map(chr, range(0x100))) + "\u2028\u2029\ufeff")
def test_canonical_is_sorted_compact_utf8_json(value):
    assert canonical(value) == plain_canonical(value)
    assert canonical(loads(pretty(value).decode(), "CODE")) == canonical(value)


def assert_decoders_agree(row):
    try:
        expected = loads(row.decode(), "CODE")
    except UnicodeDecodeError:
        assert refusal(load_row, row, "CODE").code == "CODE"
    except Refusal as refused:
        assert refusal(load_row, row, "CODE").findings == refused.findings
    else:
        value, digested = load_row(row, "CODE")
        # Unlike ==, repr tells true from 1.
        assert repr(value) == repr(expected)
        try:
            assert digested == canonical(expected)
        except UnicodeEncodeError:
            assert digested == row


@given(st.binary(max_size=20) | json_texts.map(str.encode) | exact_values.map(plain_canonical))
def test_load_row_agrees_with_loads(row):
    assert_decoders_agree(row)


def test_load_row_agrees_with_loads_on_awkward_rows():
    for text in AWKWARD:
        assert_decoders_agree(text.replace(" ", "").encode())
    for row in (b'"\xed\xa0\x80"', b'"\xff"', b'"\x01"', b"01", b"1.", b"[1,]", b"1 2", b"\xef\xbb\xbf1"):
        assert_decoders_agree(row)


@pytest.mark.parametrize(
    ("text", "code", "line", "column"),
    [
        ("", "CODE", 1, 1),
        ('{"a": 1,\n "b": ?}', "CODE", 2, 7),
        ('["NaN",\n NaN]', "CODE", 2, 2),
        ("[-Infinity]", "CODE", 1, 2),
        ('{"a": {"a": 1},\n "\\u0061": 2}', "DUPLICATE_JSON_KEY", 2, 12),
        ('[{"a": 1}, {"a": 1, "a": 1}, ?', "DUPLICATE_JSON_KEY", 1, 26),
    ],
)
def test_refusal_has_code_and_place(text, code, line, column):
    (finding,) = refusal(loads, text, "CODE").findings
    assert (finding.code, finding.line, finding.column) == (code, line, column)


@pytest.mark.parametrize("text", ["1.0", "1e0", "1.50", "1e999999999"])
def test_a_float_keeps_its_text_and_equals_no_integer(text):
    value = loads(text, "CODE")
    assert value == Number(text) and value != 1
    assert canonical(value) == text.encode()


@given(exact_values)
def test_locate_points_at_the_start_of_each_value(value):
    text = json.dumps(value, indent=1, ensure_ascii=False)
    for pointer in pointers(value):
        place = locate(text, pointer)
        rest = "\n".join(text.split("\n")[place["line"] - 1 :])[place["column"] - 1 :]
        assert json.JSONDecoder().raw_decode(rest)[0] == at(value, pointer)


def test_describe_is_short_and_can_be_encoded():
    assert describe("\ud800") == '"\\ud800"'
    assert all(len(describe(value)) <= 62 for value in ("x" * 999, 10**999, Number("1" * 999), [0] * 999))
