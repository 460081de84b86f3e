import pytest

import instrument
from instrument.core import limits
from instrument.languages.arithmetic import interpreter
from tests.audit.samples import EACH, REVIEW, RIGHT, UNCHECKED, WRONG, data_set, places, verdicts
from tests.support import FIXTURES


def test_each_item_gets_one_verdict(cli, tmp_path):
    rounded = {"id": "rounded", "expression": "2 / 3", "answer": 0.67}
    report = cli("audit", data_set(tmp_path, [*EACH, rounded]), "--json").json
    assert (report["status"], report["format"], report["items"], report["rounded"]) == (
        "rejected",
        "expression",
        5,
        1,
    )
    assert report["counts"] == {"verified": 2, "wrong": 1, "review": 1, "unchecked": 1}
    assert [(each["code"], each["severity"], each["line"]) for each in report["findings"]] == [
        ("KEY_MISMATCH", "error", 2),
        ("INEXACT_CLAIM", "review", 3),
        ("NO_CALCULATION", "note", 4),
    ]


@pytest.mark.parametrize(
    ("rows", "plain", "strict"),
    [
        ([RIGHT], 0, 0),
        ([RIGHT, WRONG], 1, 1),
        ([REVIEW], 0, 1),
        ([RIGHT, UNCHECKED], 0, 1),
        ([UNCHECKED], 1, 1),
    ],
)
def test_exit_status(cli, tmp_path, rows, plain, strict):
    file = data_set(tmp_path, rows)
    assert (cli("audit", file).status, cli("audit", file, "--strict").status) == (plain, strict)


def test_our_own_fault_is_no_verdict(cli, tmp_path, monkeypatch):
    run = interpreter.run
    monkeypatch.setattr(interpreter, "run", lambda item: (run(item)[0], [20, 1]))
    result = cli("audit", data_set(tmp_path, [WRONG]), "--json")
    assert (result.status, result.json["status"], result.json["items"]) == (3, "internal_error", 0)


HAZARDS = {
    "tower": ("9**9**9", "NUMBER_LIMIT"),
    "exponent": ("1e999999999", "NUMBER_LIMIT"),
    "digits": ("9" * 1_000_000, "EXPRESSION_LIMIT"),
    "brackets": ("(" * 4_000 + "1" + ")" * 4_000, "EXPRESSION_LIMIT"),
    "zero": ("1 / (2 - 2)", "DIVISION_BY_ZERO"),
}


@pytest.mark.parametrize("name", HAZARDS)
@pytest.mark.parametrize(
    "row",
    [lambda text: {"expression": text, "answer": 42}, lambda text: {"answer": f"<<{text}=42>>\n#### 42"}],
)
def test_a_hazard_costs_only_its_row(tmp_path, name, row):
    text, code = HAZARDS[name]
    if name == "digits" and "expression" not in row(""):
        code = "SOLUTION_LIMIT"
    audit = instrument.audit_keys(data_set(tmp_path, [row("6*7"), row(text), row("40+2")]))
    assert verdicts(audit) == {"1": "verified", "2": "unchecked", "3": "verified"}
    assert places(audit)[0] == (code, "note", "2", 2)
    assert len(audit.findings[0].message) < 300


@pytest.mark.parametrize("key", ["1e999999999", "9" * 1_000_000], ids=["exponent", "digits"])
def test_a_hazard_as_a_json_number_in_the_key(tmp_path, key):
    (tmp_path / "rows.jsonl").write_text(f'{{"expression": "1 + 1", "answer": {key}}}\n' * 2)
    assert ("NUMBER_LIMIT", "note", "2", 2) in places(instrument.audit_keys(tmp_path / "rows.jsonl"))


def test_a_bad_row_never_stops_the_run(tmp_path):
    file = data_set(tmp_path, [RIGHT, "broken", RIGHT | {"id": "\ud800", "answer": None}, WRONG])
    file.write_text(file.read_text().replace('"broken"', '{"id": '))
    audit = instrument.audit_keys(file)
    assert verdicts(audit) == {
        "right": "verified",
        "2": "unchecked",
        "\\ud800": "unchecked",
        "wrong": "wrong",
    }
    assert places(audit)[-1] == ("FIELD_MISSING", "note", "\\ud800", 3)


def test_a_decimal_comma_is_named(tmp_path):
    rows = [{"expression": "1,250 + 1", "answer": key} for key in ("1,251", "2,250", "7")]
    assert places(instrument.audit_keys(data_set(tmp_path, rows))) == [
        ("KEY_MISMATCH", "error", "3", 3),
        ("DECIMAL_COMMA", "note", "2", 2),
    ]


@pytest.mark.parametrize("past", [0, 1])
def test_audit_rows(tmp_path, past):
    audit = instrument.audit_keys(data_set(tmp_path, [UNCHECKED] * (limits.AUDIT_ROWS + past) + [WRONG]))
    assert (len(audit.rows), audit.counts["unchecked"]) == (limits.AUDIT_ROWS + 1, limits.AUDIT_ROWS + past)
    assert [finding.code for finding in audit.general] == ["TOO_MANY_FINDINGS"] * past
    assert audit.findings[0].item_id == "wrong"


@pytest.mark.parametrize("past", [0, 1])
def test_audit_row_findings(tmp_path, past):
    inexact = "".join(f"<<{2 * n + 1}/2={n}>>\n" for n in range(1, limits.AUDIT_ROW_FINDINGS + past))
    audit = instrument.audit_keys(data_set(tmp_path, [{"answer": inexact + "<<6*7=41>>\n#### 41"}]))
    expected = ["STEP_MISMATCH"] + ["INEXACT_CLAIM"] * (limits.AUDIT_ROW_FINDINGS - 1)
    assert [finding.code for finding in audit.findings] == expected + ["TOO_MANY_FINDINGS"] * past


def test_the_example_is_as_its_page_says():
    audit = instrument.audit_keys(FIXTURES / "example/problems.jsonl")
    others = {name: verdict for name, verdict in verdicts(audit).items() if verdict != "verified"}
    assert others == {"crates": "wrong", "pages": "review", "spider": "unchecked"}
    assert audit.totals["rounded"] == 2
