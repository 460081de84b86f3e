import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from instrument import Refusal
from instrument.core import grammars
from instrument.core.codes import registry
from instrument.core.schemas import schema
from instrument.core.strict_json import Number, canonical, loads
from tests.core import samples
from tests.core.samples import AWKWARD, at, json_texts, pointers, replaced, spliced
from tests.support import refusal

EDITS = [
    {"op": "alter", "path": "/items/0/key", "by": 1, "modulo": 4},
    {"op": "copy", "from": "/items/0", "path": "/items/1"},
    {"op": "replace_text", "old": "a", "new": "b", "file": "items"},
    {"op": "pad", "bytes": 9},
]
CASE = {
    "name": "one",
    "about": "",
    "setup": "first",
    "edits": EDITS,
    "rehash": True,
    "expect": "KEY_MISMATCH",
}
SETUPS = {"first": [{"op": "set", "path": "/items/0/key", "value": 1}]}
SAMPLES = [
    ("manifest", samples.manifest([{}])),
    ("manifest", samples.manifest({"path": "items.jsonl", "sha256": "0" * 64, "count": 1})),
    ("published-manifest", samples.published_manifest() | {"items": [{"id": "one"}]}),
    ("two-register-item", samples.item(program=[("add", "a", "b"), ("mod", "a", 4)], prompt="", trace=[])),
    ("negative-fixtures", {"schema": "instrument.negative.v1", "setups": SETUPS, "cases": [CASE]}),
]
NAMES = sorted(path.name.removesuffix(".schema.json") for path in grammars.FOLDER.glob("*.schema.json"))
each_sample = pytest.mark.parametrize(("name", "sample"), SAMPLES, ids=[name for name, _ in SAMPLES])


def is_exact(value):
    try:
        canonical(value)
    except UnicodeEncodeError:
        return False
    return not any(isinstance(at(value, pointer), Number) for pointer in pointers(value))


def assert_validators_agree(name, text):
    try:
        value = loads(text, "CODE")
    except Refusal:
        return
    accepted, findings = schema(name).accepts(value), schema(name).findings(value)
    assert not (accepted and findings), text
    # The compiled validator may decline a float or a lone surrogate where the schema allows anything.
    assert accepted or findings or not is_exact(value), text


@each_sample
def test_validators_agree_on_awkward_values_in_every_place(name, sample):
    assert schema(name).accepts(sample) and not schema(name).findings(sample)
    for pointer in pointers(sample):
        old = at(sample, pointer)
        near = [old + "\n", old.upper(), old.replace("0", "\u0660"), old * 40] if isinstance(old, str) else []
        if isinstance(old, dict):
            near = [old | {"more": 1}, *({k: v for k, v in old.items() if k != gone} for gone in old)]
        for text in (*AWKWARD, *map(json.dumps, near)):
            assert_validators_agree(name, spliced(sample, pointer, text))


@given(st.sampled_from(SAMPLES), st.data(), json_texts)
def test_validators_agree_on_arbitrary_values(named, data, text):
    name, sample = named
    assert_validators_agree(name, spliced(sample, data.draw(st.sampled_from(list(pointers(sample)))), text))


@pytest.mark.parametrize("name", [name for name in NAMES if name not in ("common", "register-program")])
def test_codes_are_registered_and_references_are_local(name):
    document = schema(name).document
    assert set(document["x-order"]) <= set(registry())
    references = [at(document, pointer) for pointer in pointers(document) if pointer[-1:] == ("$ref",)]
    assert all(reference.startswith("#") for reference in references)


@pytest.mark.parametrize(
    ("pointer", "value", "code"),
    [
        (("input", "a"), True, "INPUT_RANGE"),
        (("input", "a"), Number("1.0"), "INPUT_RANGE"),
        (("input", "a"), "1", "INPUT_RANGE"),
        (("id",), "one\n", "ITEM_ID"),
        (("program", 4, "src"), "b", "OPERAND"),
        (("program", 4, "src"), 1, "MODULUS"),
    ],
)
def test_the_usual_leniencies_are_refused(pointer, value, code):
    (finding,) = refusal(schema("two-register-item").check, replaced(samples.item(), pointer, value)).findings
    assert (finding.code, finding.pointer) == (code, pointer)
