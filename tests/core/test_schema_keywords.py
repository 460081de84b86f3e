"""Each assertion in a schema refuses a value. The values are written here, never derived from the schema."""

import pytest

from instrument.core.schemas import schema
from tests.core import samples
from tests.core.samples import at, replaced
from tests.support import refusal

MANIFEST = samples.manifest({"path": "items.jsonl", "sha256": "0" * 64, "count": 1})
PUBLISHED = samples.published_manifest()
ITEM = samples.item(program=[("add", "a", 1), ("mod", "a", 4)], prompt="")
STEP = {"dst": "a", "op": "copy", "args": ["1"]}
CALCULATION = {
    "id": "one",
    "family_id": "tests",
    "template_id": "sample",
    "program": [STEP],
    "key": "1",
    "spec_sha256": "0" * 64,
}
EDIT = {"op": "set", "path": "/items/0/key", "value": 1}
CASE = {"name": "one", "edits": [EDIT], "rehash": True, "expect": "KEY_MISMATCH"}
CASES = {"schema": "instrument.negative.v1", "setups": {}, "cases": [CASE]}


def pointer_to(path):
    return tuple(int(step) if step.isdigit() else step for step in path.split())


def misshapen(sample, path):
    """For an object: another type, nothing in it, and a field too many."""
    return [1, {}, at(sample, pointer_to(path)) | {"more": 1}]


def header(sample):
    return [
        ("", "MANIFEST_SHAPE", misshapen(sample, "")),
        ("language", "SCHEMA_VERSION", [1]),
        ("instrument_sha256", "INSTRUMENT_HASH_FORMAT", [1, "0"]),
        ("runtime", "RUNTIME_SHAPE", misshapen(sample, "runtime")),
        ("runtime implementation", "RUNTIME_SHAPE", [1, ""]),
        ("runtime version", "RUNTIME_SHAPE", [3, "3"]),
        ("provenance", "PROVENANCE_SHAPE", misshapen(sample, "provenance")),
        ("provenance created_utc", "PROVENANCE_DATE", [1, "2025-01-02"]),
        ("provenance author", "PROVENANCE_SHAPE", [1]),
    ]


MANIFEST_FAULTS = [
    *header(MANIFEST),
    ("schema", "SCHEMA_VERSION", ["other"]),
    ("runtime sha256", "RUNTIME_SHAPE", [1, "0"]),
    ("provenance holdout_eligible", "PROVENANCE_SHAPE", [0]),
    ("provenance independent_key_adjudication", "PROVENANCE_SHAPE", [0]),
    ("items", "MANIFEST_SHAPE", [{}, MANIFEST["items"] | {"more": 1}]),
    ("items", "ITEM_COUNT", [1, []]),
    ("items path", "ITEMS_PATH", [1]),
    ("items sha256", "MANIFEST_SHAPE", [1, "0"]),
    ("items count", "ITEM_COUNT", ["1", 0]),
]
PUBLISHED_FAULTS = [
    *header(PUBLISHED),
    ("provenance purpose", "PROVENANCE_SCOPE", ["other"]),
    ("provenance holdout_eligible", "PROVENANCE_SCOPE", [True]),
    ("provenance independent_key_adjudication", "PROVENANCE_SCOPE", [True]),
    ("items", "ITEM_COUNT", [1, [], [{}] * 17]),
    ("items 0 prompt", "ITEM_SHAPE", [""]),
    ("items 0 trace", "ITEM_SHAPE", [[]]),
]
ITEM_FAULTS = [
    ("", "ITEM_SHAPE", misshapen(ITEM, "")),
    ("id", "ITEM_ID", [1, "One"]),
    ("spec_sha256", "SPEC_HASH_FORMAT", [1, "0"]),
    ("prompt", "ITEM_SHAPE", [1, "." * 100_001]),
    ("input", "INPUT_SHAPE", misshapen(ITEM, "input")),
    ("input a", "INPUT_RANGE", ["1", -10, 10]),
    ("output_register", "OUTPUT_REGISTER", ["c"]),
    ("key", "KEY_VOCABULARY", ["1", -1, 4]),
    ("program", "PROGRAM_LENGTH", [1, [], ITEM["program"][:1] * 9]),
    ("program 0", "INSTRUCTION_SHAPE", misshapen(ITEM, "program 0")),
    ("program 0 op", "INSTRUCTION_NAME", ["div"]),
    ("program 0 dst", "INSTRUCTION_NAME", ["c"]),
    ("program 0 src", "OPERAND", ["c", -10, 10]),
    ("program 1 src", "OPERAND", ["a"]),
    ("program 1 src", "MODULUS", [1, 10]),
]
CALCULATION_FAULTS = [
    ("", "ITEM_SHAPE", misshapen(CALCULATION, "")),
    ("question", "ITEM_SHAPE", [1]),
    ("key", "KEY_VOCABULARY", [1, "one", "01", "1.", "1/0", "1e3"]),
    ("program", "PROGRAM_LENGTH", [1, [], [STEP] * 1001]),
    ("program 0", "INSTRUCTION_SHAPE", misshapen(CALCULATION, "program 0")),
    ("program 0 dst", "REGISTER_NAME", [1, "1a", "a" * 101]),
    ("program 0 op", "INSTRUCTION_NAME", ["other"]),
    ("program 0 args", "OPERAND", ["1", ["1"] * 101]),
    ("program 0 args 0", "OPERAND", [1, "1" * 1301]),
]
INCOMPLETE_EDITS = [
    {"path": "/", "value": 1, "from": "/", "old": "a", "new": "", "bytes": 1},
    {"op": "remove"},
    {"op": "set", "path": "/"},
    {"op": "copy", "path": "/"},
    {"op": "replace_text", "old": "a"},
    {"op": "replace_text", "new": "a"},
    {"op": "pad"},
]
CASE_FAULTS = [
    (path, "NEGATIVE_FIXTURE", values)
    for path, values in {
        "": misshapen(CASES, ""),
        "schema": ["other"],
        "setups": [1],
        "cases": [1, [CASE] * 1001],
        "cases 0": misshapen(CASES, "cases 0"),
        "cases 0 name": [1, "One"],
        "cases 0 about": [1],
        "cases 0 setup": [1],
        "cases 0 rehash": [1],
        "cases 0 expect": [1, "lower"],
        "cases 0 edits": [1, [], [EDIT] * 65],
        "cases 0 edits 0": [1, EDIT | {"more": 1}, *INCOMPLETE_EDITS],
        "cases 0 edits 0 op": ["other"],
        "cases 0 edits 0 path": [1, "items", "/" * 201],
        "cases 0 edits 0 by": ["1", -1_000_001, 1_000_001],
        "cases 0 edits 0 modulo": ["2", 1],
        "cases 0 edits 0 file": ["other"],
        "cases 0 edits 0 old": [1, ""],
        "cases 0 edits 0 new": [1],
        "cases 0 edits 0 bytes": ["1", 0, 8_000_001],
    }.items()
]
TABLES = [
    ("manifest", MANIFEST, MANIFEST_FAULTS),
    ("published-manifest", PUBLISHED, PUBLISHED_FAULTS),
    ("two-register-item", ITEM, ITEM_FAULTS),
    ("calculation-item", CALCULATION, CALCULATION_FAULTS),
    ("negative-fixtures", CASES, CASE_FAULTS),
]


@pytest.mark.parametrize(
    ("name", "sample", "pointer", "code", "values"),
    [
        pytest.param(name, sample, pointer_to(path), code, values, id=f"{name}-{path}-{code}")
        for name, sample, faults in TABLES
        for path, code, values in faults
    ],
)
def test_a_bad_value_gives_one_finding_with_its_code_and_place(name, sample, pointer, code, values):
    assert schema(name).accepts(sample)
    for value in values:
        findings = refusal(schema(name).check, replaced(sample, pointer, value)).findings
        assert [(finding.code, finding.pointer) for finding in findings] == [(code, pointer)], value
