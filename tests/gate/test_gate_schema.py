"""Each assertion of the set-up's schema refuses a value."""

import pytest

from instrument.core.schemas import schema
from tests.core.samples import replaced
from tests.core.test_schema_keywords import pointer_to

FACT = {"record": "r.json", "field": "a", "count": "rows", "unit": "percent", "where": {"ok": True}}
CLAIM = {"phrase": "{n}"}
SETUP = {"pages": ["README.md"], "unclaimed": "error", "claims": [CLAIM], "facts": {"n": FACT}}
FAULTS = {
    "": [1, {}, SETUP | {"more": 1}],
    "unclaimed": ["warn"],
    "pages": ["README.md", []],
    "pages 0": [1, "", "x" * 1001],
    "claims": ["{n}", [], [CLAIM] * 1001],
    "claims 0": [1, {}, CLAIM | {"more": 1}],
    "claims 0 phrase": [1],
    "facts": [1],
    "facts n": [1, FACT | {"more": 1}],
    "facts n model": [1],
    "facts n field": [1],
    "facts n count": [1],
    "facts n unit": ["%"],
    "facts n where": [1, {}],
    "facts n where ok": [[]],
}


@pytest.mark.parametrize("path", FAULTS)
def test_a_bad_value_is_refused_at_its_place(path):
    assert schema("gate").findings(SETUP) == []
    for value in FAULTS[path]:
        findings = schema("gate").findings(replaced(SETUP, pointer_to(path), value))
        assert [(finding.code, finding.pointer) for finding in findings] == [("GATE_SETUP", pointer_to(path))]
