"""What strict JSON gives, and the exact words and place of each refusal."""

import json

import pytest

from instrument.core import limits
from instrument.core.findings import Finding
from instrument.core.strict_json import (
    Number,
    as_text,
    canonical,
    check_encodable,
    describe,
    lenient_json,
    load_row,
    loads,
    locate,
    pretty,
    value_offsets,
)
from tests.support import refusal

FENCE = "; remove the Markdown code fence"
COMMENT = "; JSON has no comments"
QUOTES = "; JSON needs straight double quotes"
COMMA = "; remove the comma after the last member"
CR = "; the lines end in CR alone, so save the file with LF or CRLF"
LONE = "\ud800"


def fault(text, code, message, column):
    return (Finding(code, message, line=1, column=column, excerpt=text),)


def stopping_at(monkeypatch, words, offset):
    """Where the decoder stops, and its words, vary with the version of Python."""

    def decode(_, text):
        raise json.JSONDecodeError(words, text, offset)

    monkeypatch.setattr(json.JSONDecoder, "decode", decode)


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("", "```json", FENCE),
        *(("[", mark, COMMENT) for mark in ("// a", "/* a */", "# a")),
        *(("[", mark, QUOTES) for mark in "'\u2018\u201c\u201d"),
        ("[1, ", "] ", COMMA),
        ("[1", ", }", COMMA),
        (",", "]", COMMA),
        ("[1," + " " * 199, "]", COMMA),
        ("[1," + " " * 200, "]", ""),
        ("[1", "," + " " * 198 + "]", COMMA),
        ("[1", "," + " " * 199 + "]", ""),
        ("{}\r", "{}", CR),
        ("{}\r", "1", ""),
        ("{} ", "{}", ""),
    ],
    ids=lambda text: ascii(text[:9]),
)
def test_the_cause_is_read_from_where_the_decoder_stopped(monkeypatch, before, after, cause):
    stopping_at(monkeypatch, "Stopped", len(before))
    expected = fault(before + after, "CODE", f"not valid JSON: stopped{cause}", len(before) + 1)
    assert refusal(loads, before + after, "CODE").findings == expected


@pytest.mark.parametrize("words", ["Bad text", "Bad text at", "Bad text starting at"])
def test_the_decoders_words_lose_their_dangling_end(monkeypatch, words):
    stopping_at(monkeypatch, words, 0)
    assert str(refusal(loads, "x", "CODE")) == "CODE: not valid JSON: bad text"


@pytest.mark.parametrize(
    ("text", "code", "message", "column"),
    [
        (" ", "CODE", "not valid JSON: the file is empty", 2),
        ('["NaN", NaN]', "CODE", "not valid JSON: NaN is not a number", 9),
        ("[-Infinity]", "CODE", "not valid JSON: -Infinity is not a number", 2),
        (
            '{"a": {"b": 1, "a": 2}, "c": {"b": 3, "b": 4}}',
            "DUPLICATE_JSON_KEY",
            'the key "b" appears twice in one object; keep one',
            44,
        ),
        ('{"a": 1, "a": 2}', "DUPLICATE_JSON_KEY", 'the key "a" appears twice in one object; keep one', 15),
        ('[{"a": [0]}]', "CODE", "JSON nested more than 2 deep", 8),
        ('[[], {}, "]]", [[]]]', "CODE", "JSON nested more than 2 deep", 17),
    ],
)
def test_a_text_is_refused_in_these_words(monkeypatch, text, code, message, column):
    monkeypatch.setattr(limits, "JSON_DEPTH", 2 if "nested" in message else 9)
    expected = fault(text, code, message, column)
    assert refusal(loads, text, "CODE").findings == expected
    assert refusal(load_row, text.encode(), "CODE").findings == expected


@pytest.mark.parametrize("text", ["[[[]]]", '{"a":{"a":{}}}', '[{"a":[]}]'])
def test_a_canonical_row_is_bounded_in_depth_too(monkeypatch, text):
    monkeypatch.setattr(limits, "JSON_DEPTH", 3)
    assert load_row(text.encode(), "CODE") == (json.loads(text), text.encode())
    monkeypatch.setattr(limits, "JSON_DEPTH", 2)
    assert str(refusal(load_row, text.encode(), "CODE")) == "CODE: JSON nested more than 2 deep"


def test_siblings_and_brackets_in_strings_add_no_depth(monkeypatch):
    monkeypatch.setattr(limits, "JSON_DEPTH", 2)
    assert loads('[[], {}, ["[{"], {}]', "CODE") == [[], {}, ["[{"], {}]


def test_a_closed_value_gives_back_one_level(monkeypatch):
    monkeypatch.setattr(limits, "JSON_DEPTH", 3)
    assert refusal(loads, "[[[],[[]]]]", "CODE").findings[0].column == 7


def test_an_integer_of_too_many_digits_keeps_its_text(monkeypatch):
    monkeypatch.setattr(limits, "INTEGER_DIGITS", 3)
    assert load_row(b"999", "CODE") == (999, b"999")
    assert load_row(b"1000", "CODE") == (Number("1000"), b"1000")
    assert loads("[999, 1000, 1.5]", "CODE") == [999, Number("1000"), Number("1.5")]


def test_a_row_gives_its_value_and_the_bytes_that_stand_for_it():
    assert load_row(b'{"b": 1, "a": 2}', "CODE") == ({"a": 2, "b": 1}, b'{"a":2,"b":1}')
    assert load_row(b'[ "\\ud800"]', "CODE") == ([LONE], b'[ "\\ud800"]')
    assert load_row(b"[NaN]", "CODE", nan=True) == ([Number("NaN")], b"[NaN]")
    assert str(refusal(load_row, b'"\xff"', "CODE")).startswith("CODE: byte 0xff is not valid UTF-8;")


def test_a_number_is_known_by_its_text():
    assert Number("1.0") == Number("1.0") != Number("1.00") != "1.00"
    assert len({hash(Number(text)) for text in ("1.0", "1.0", "1.00")}) == 2
    assert repr(Number("1e3")) == "Number('1e3')"


def test_a_foreign_object_is_not_encoded():
    with pytest.raises(TypeError, match=r"^complex is not JSON$"):
        canonical([1j])


def test_the_written_forms():
    value = {"b": [Number("1.50")], "a": "é"}
    assert lenient_json(value) == '{"a":"é","b":[1.50]}'.encode()
    indented = '{\n  "a": "é",\n  "b": [\n    1.50\n  ]\n}\n'.encode()
    assert lenient_json(value, indent=True) == pretty(value) == indented
    assert lenient_json(value | {"a": LONE}) == b'{"a":"\\ud800","b":[1.5]}'
    assert lenient_json({"a": LONE}, indent=True) == b'{\n  "a": "\\ud800"\n}\n'


def test_strings_and_numbers_are_text_as_written():
    values = ["", "a", 7, Number("1.50"), True, None, ["a"]]
    assert list(map(as_text, values)) == ["", "a", "7", "1.50", None, None, None]


@pytest.mark.parametrize(
    ("value", "pointer"),
    [(LONE, ()), ({"a": "é", "b": [0, {"c": LONE}]}, ("b", 1, "c")), ({"a": 1, LONE: 2}, (LONE,))],
    ids=["alone", "value", "key"],
)
def test_a_lone_surrogate_is_found(value, pointer):
    message = "a key or a value holds a lone surrogate, which is not text; remove it"
    assert refusal(check_encodable, value, "CODE").findings == (Finding("CODE", message, pointer=pointer),)


def test_each_value_has_its_offset():
    assert list(value_offsets('{"a": [1, {"b": [[], "]"]}, 2], "c": {}, "d": X}')) == [
        ((), 0),
        (("a",), 6),
        (("a", 0), 7),
        (("a", 1), 10),
        (("a", 1, "b"), 16),
        (("a", 1, "b", 0), 17),
        (("a", 1, "b", 1), 21),
        (("a", 2), 28),
        (("c",), 37),
        (("d",), 46),
    ]


@pytest.mark.parametrize(("pointer", "column"), [((), 2), (("a", 1), 12), (("a", 9), 8), (("z",), 2)])
def test_an_absent_value_is_located_at_what_encloses_it(pointer, column):
    text = ' {"a": [1, 2], "b": 3}'
    assert locate(text, pointer) == {"line": 1, "column": column, "excerpt": text}


def test_locating_stops_at_the_first_match_and_an_empty_text_has_a_place():
    assert locate('{"a": 1, "a": 2}', ("a",))["column"] == 7
    assert locate("", ("a",)) == {"line": 1, "column": 1, "excerpt": ""}


def test_values_in_words():
    values = [{"a": 1}, [1, 2], Number("1.50"), "é\n", None, True, 10**60]
    assert list(map(describe, values)) == [
        "an object",
        "a list of 2",
        "1.50",
        '"é\\n"',
        "null",
        "true",
        "1" + "0" * 56 + "...",
    ]
