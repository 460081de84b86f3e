"""Each assertion in the schemas of baselines, uploads, trials, rules, reviews and suites refuses a value."""

import pytest

from instrument.core.schemas import schema
from instrument.core.strict_json import Number
from tests.core.samples import replaced
from tests.core.test_schema_keywords import misshapen, pointer_to
from tests.support import FIXTURES, read_json, refusal

UPLOAD = {"schema": "instrument.audit-upload.v1", "file": "data-keys.csv", "sha256": "0" * 64}
UPLOADED = {"role": "data", "file": "data2-keys.csv", "name": "keys.csv", "sha256": "0" * 64}
UPLOADS = {
    "schema": "instrument.upload.v1",
    "kind": "audit",
    "files": [UPLOADED],
    "options": {"id_field": "a", "expression_field": "b", "key_field": "c", "strict": True},
}
WAIVER = {"row_sha256": "0" * 64, "code": "KEY_MISMATCH", "item_id": "one", "reason": "known"}
BASELINE = {"schema": "instrument.baseline.v1", "waivers": [WAIVER]}
POINT = {"t_ms": 0, "block": [0, 0], "pusher": [0, 0]}
OBSERVATION = {"path": [POINT], "error": None, "limits": {}}
SETTING = {
    "id": "push-block",
    "objective": "block-to-goal",
    "delay_ms": 0,
    "start_x_mm": 0,
    "start_y_mm": 0,
    "friction_milli": 500,
    "mass_g": 500,
    "goal_x_mm": 250,
    "goal_y_mm": 0,
    "goal_radius_mm": 20,
}
SCENARIO = read_json(FIXTURES / "agent" / "scenario.json") | {"protected": ["/files"]}
SUITE = {
    "id": "one",
    "family_id": "tests",
    "template_id": "sample",
    "subject": "f",
    "pairs": [{"arguments": [1], "expected": 1}],
    "equality": "typed",
    "parameters": ["a"],
    "spec_sha256": "0" * 64,
}
REPLY = {"request_sha256": "0" * 64, "message": "{}", "finish_reason": "stop"}
REPLIES = {"replies": [REPLY]}
MARK = {"prefix": "Error"}
RULES = {
    "schema": "instrument.rules.v1",
    "assertions": [{"id": "one", "kind": "forbidden_call", "tool": "pay"}],
    "failed_results": [MARK],
}
REVIEW = {"explanation": "It paid.", "factors": [], "remediation": [], "regression_ideas": [], "events": [1]}

UPLOAD_FAULTS = {"": [{}], "schema": ["other"], "file": [1, "keys.csv", "data-a/b", "data-" + "a" * 101]}
UPLOADS_FAULTS = {
    "": [1, {}],
    "schema": ["other"],
    "kind": ["run"],
    "files": [1],
    "files 0": misshapen(UPLOADS, "files 0"),
    "files 0 role": ["other"],
    "files 0 file": [1, "keys.csv", "data-a/b", "data-" + "a" * 101],
    "files 0 name": [1],
    "files 0 sha256": [1],
    "options": [1, {"write_baseline": "file"}],
    **{f"options {name}": [1] for name in UPLOADS["options"]},
}
BASELINE_FAULTS = {
    "": misshapen(BASELINE, ""),
    "schema": ["other"],
    "waivers": [1],
    "waivers 0": misshapen(BASELINE, "waivers 0"),
    "waivers 0 row_sha256": [1, "0"],
    "waivers 0 code": [1],
    "waivers 0 item_id": [1],
    "waivers 0 reason": [1],
}
OBSERVATION_FAULTS = {
    "": misshapen(OBSERVATION, ""),
    "path": [1, [POINT] * 101],
    "path 0": misshapen(OBSERVATION, "path 0"),
    "path 0 t_ms": ["0", -1, 5001],
    "path 0 block": [1, [0], [0, 0, 0]],
    "path 0 pusher 1": ["0", -1_000_000_001, 1_000_000_001],
    "error": [1],
    "limits": [1],
}
SETTING_FAULTS = {
    "": misshapen(SETTING, ""),
    "id": [1, "other"],
    "objective": [1, "other"],
    "delay_ms": ["0", -1, 201],
    "start_x_mm": ["0", -31, 31],
    "start_y_mm": ["0", -31, 31],
    "friction_milli": ["500", 199, 901],
    "mass_g": ["500", 99, 2001],
    "goal_x_mm": ["250", Number("250.0"), 251],
    "goal_y_mm": ["0", Number("0.0"), False, 1],
    "goal_radius_mm": ["20", Number("20.0"), 21],
}
REPLIES_FAULTS = {
    "": [1, {}],
    "replies": [1],
    "replies 0": [*misshapen(REPLIES, "replies 0"), {"fault": "no answer"}, {"request_sha256": "0" * 64}],
    "replies 0 finish_reason": [1],
}
RULES_FAULTS = {
    "failed_results": [1, [MARK] * 21],
    "failed_results 0": misshapen(RULES, "failed_results 0"),
    "failed_results 0 prefix": [1, ""],
}
TABLES = [
    ("audit-upload", UPLOAD, "RECORD_SHAPE", UPLOAD_FAULTS),
    ("upload", UPLOADS, "RECORD_SHAPE", UPLOADS_FAULTS),
    ("baseline", BASELINE, "BASELINE_FORMAT", BASELINE_FAULTS),
    ("physics-observation", OBSERVATION, "RECORD_SHAPE", OBSERVATION_FAULTS),
    ("physics-setting", SETTING, "RECORD_SHAPE", SETTING_FAULTS),
    ("model-replies", REPLIES, "RECORD_SHAPE", REPLIES_FAULTS),
    ("rules", RULES, "RULES", RULES_FAULTS),
    ("review", REVIEW, "REVIEW_REPLY", {"": [1, [REVIEW]]}),
    ("scenario", SCENARIO, "SCENARIO", {"protected 0": [1, "files"]}),
    ("suite-item", SUITE, "SUITE_SUBJECT", {"subject": [1, "", "f" * 201]}),
    ("suite-item", SUITE, "INPUT_SHAPE", {"parameters": [1, []]}),
]


@pytest.mark.parametrize(
    ("name", "sample", "pointer", "code", "values"),
    [
        pytest.param(name, sample, pointer_to(path), code, values, id=f"{name}-{path}")
        for name, sample, code, faults in TABLES
        for path, values in faults.items()
    ],
)
def test_a_bad_value_gives_one_finding_with_its_code_and_place(name, sample, pointer, code, values):
    assert schema(name).accepts(sample)
    for value in values:
        findings = refusal(schema(name).check, replaced(sample, pointer, value)).findings
        assert [(finding.code, finding.pointer) for finding in findings] == [(code, pointer)], value
