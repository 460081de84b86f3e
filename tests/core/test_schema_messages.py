"""How a schema's faults are put into words, on a small schema."""

import json

import pytest

from instrument.core import grammars, limits, schemas
from instrument.core.findings import Finding
from instrument.core.schemas import Schema, schema
from tests.support import refusal

LONE = "\ud800"
LONG = "k" * 31
OTHER = {"$defs": {"count": {"type": "integer", "title": "a count", "x-code": "COUNT"}, "name": {}}}
SMALL = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "x-order": ["NAME", "COUNT", "SHAPE"],
    "x-code": "SHAPE",
    "title": "a thing",
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "title": {"$ref": "#/$defs/name"},
        "counts": {
            "title": "a short list",
            "maxItems": 2,
            "items": {"$ref": "other.schema.json#/$defs/count"},
        },
        "names": {"items": {"$ref": "#/$defs/name"}},
        "open": {"required": list("abcdef")},
        "typed": {"required": ["a"], "additionalProperties": {"type": "null"}},
        "closed": {"required": ["a"], "properties": {"a": {}}, "additionalProperties": False},
        "bare": {"additionalProperties": False},
        "fixed": {"const": {"a": 1}},
        "listed": {"enum": [{"a": 1}]},
        "both": {"allOf": [{"type": "null"}, {"x-code": "NAME", "type": "boolean"}]},
        "child": {"$ref": "#"},
        "any": {},
        "text": {"$ref": "#/$defs/title"},
        "pair": {"prefixItems": [{}], "items": {"type": "null"}},
        LONG: {"type": "null"},
    },
    "$defs": {
        "name": {"title": "a name", "x-code": "NAME", "type": "string", "pattern": r"^\w+$"},
        "title": {"type": "string"},
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schemas")
    borrowing = {"$ref": "other.schema.json#/$defs/count"}
    for name, document in (("small", SMALL), ("other", OTHER), ("borrowing", borrowing)):
        (folder / f"{name}.schema.json").write_text(json.dumps(document))
    return folder


@pytest.fixture
def small(folder, monkeypatch):
    monkeypatch.setattr(grammars, "FOLDER", folder)
    # The second validator is built afresh, so that no test depends on which ran before it.
    schemas._strict_validator.cache_clear()
    return Schema("small.schema.json")


@pytest.mark.parametrize(
    ("value", "code", "pointer", "message"),
    [
        (1, "SHAPE", (), "the value is 1; expected a thing"),
        ({"z": 1, "any": 1}, "SHAPE", (), 'a thing has the unknown field "z"'),
        ({"open": {"z": 1}}, "SHAPE", ("open",), 'open lacks the field "a", "b", "c", "d", "e"'),
        ({"typed": {"z": None}}, "SHAPE", ("typed",), 'typed lacks the field "a"'),
        ({"bare": {"z": 1}}, "SHAPE", ("bare",), 'bare has the unknown field "z"'),
        (
            {"closed": {"z": 1}},
            "SHAPE",
            ("closed",),
            'closed lacks the field "a" and has the unknown field "z"',
        ),
        ({"closed": {"a": 1, "z": 1}}, "SHAPE", ("closed",), 'closed has the unknown field "z"'),
        ({"title": 1}, "NAME", ("title",), "title is 1; expected a name"),
        ({"title": "a\n"}, "NAME", ("title",), 'title is "a\\n"; expected a name'),
        ({"title": "é"}, "NAME", ("title",), 'title is "é"; expected a name'),
        (
            {"title": LONE},
            "NAME",
            ("title",),
            'title is "\\ud800" (a lone surrogate is not text); expected a name',
        ),
        ({"names": ["a", 1]}, "NAME", ("names", 1), "names[1] is 1; expected a name"),
        ({"counts": [1, True]}, "COUNT", ("counts", 1), "counts[1] is true; expected a count"),
        ({"counts": ["a"] * 3}, "SHAPE", ("counts",), "counts is a list of 3; expected a short list"),
        ({"counts": [1.0]}, "COUNT", ("counts", 0), "counts[0] is 1.0; expected a count"),
        ({"text": 1}, "SHAPE", ("text",), "text is 1; expected a thing"),
        ({"pair": [1, 1]}, "SHAPE", ("pair", 1), "pair[1] is 1; expected a thing"),
        ({"both": 1}, "NAME", ("both",), "both is 1; expected a thing"),
        (
            {"child": {"title": "a\n"}},
            "NAME",
            ("child", "title"),
            'child.title is "a\\n"; expected a name',
        ),
        ({LONG: 1}, "SHAPE", (LONG,), f"{'k' * 27}... is 1; expected a thing"),
    ],
)
def test_a_fault_is_put_into_words(small, value, code, pointer, message):
    assert small.findings(value) == [Finding(code, message, pointer=pointer)]


def test_faults_come_in_the_order_of_their_codes(small):
    value = {"z": 1, "counts": ["1"], "names": [1]}
    assert [finding.code for finding in small.faults(value)] == ["NAME", "COUNT", "SHAPE"]
    assert list(refusal(small.check, value).findings) == small.faults(value)


def test_both_validators_take_a_valid_value(small):
    value = {"title": "a", "counts": [1, 2], "names": 1, "fixed": {"a": 1}, "listed": {"a": 1}}
    assert (small.accepts(value), small.faults(value), small.findings(value)) == (True, [], [])


def test_a_lone_surrogate_is_left_to_the_second_validator_unless_ruled_out(small):
    value = {"any": LONE}
    assert (small.accepts(value), small.accepts(value, encodable=True)) == (False, True)
    assert small.check(value) is small.check({"text": LONE}, encodable=True) is None
    assert refusal(small.check, {"text": LONE}).findings[0].pointer == ("text",)


def test_the_faults_of_one_value_are_bounded(small, monkeypatch):
    monkeypatch.setattr(limits, "FINDINGS", 2)
    assert [len(small.findings({"names": [1] * count})) for count in (2, 3)] == [2, 2]


def test_a_schema_with_no_definitions_can_borrow_some(small):
    assert [schema("borrowing").accepts(value) for value in (1, "1")] == [True, False]
