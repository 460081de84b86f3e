"""Right keys in another unit or notation pass, and wrong ones still do not."""

import json

import pytest

import instrument
from tests.audit.samples import data_set, verdicts

TAT_QA = "data/tat-qa/tatqa_dataset_dev.json"


def outcome(folder, **row):
    return instrument.audit_keys(data_set(folder, [row])).rows[0].outcome


def flattened(shared):
    documents = json.loads((shared / TAT_QA).read_bytes())
    return [row | {"table": each["table"]["uid"]} for each in documents for row in each["questions"]]


def test_tat_qa_is_verified_nested_or_flat(shared, tmp_path):
    audit = instrument.audit_keys(shared / TAT_QA)
    assert (audit.items, audit.counts["wrong"], audit.counts["unchecked"]) == (1668, 0, 950)
    assert audit.counts["verified"] >= 710
    assert verdicts(instrument.audit_keys(data_set(tmp_path, flattened(shared)))) == verdicts(audit)
    lines = (shared / TAT_QA).read_text(encoding="utf-8").split("\n")
    assert all(row.id in lines[row.line] for row in audit.rows)


@pytest.mark.parametrize("factor", [-1, 100, 0.01, 1000, 0.001])
def test_no_planted_tat_qa_key_is_verified(shared, tmp_path, factor):
    rows = [row for row in flattened(shared) if row["answer_type"] == "arithmetic" and row["answer"]]
    right = verdicts(instrument.audit_keys(data_set(tmp_path, rows)))
    planted = [
        row | {"answer": round(row["answer"] * factor, 8)} for row in rows if right[row["uid"]] == "verified"
    ]
    counts = instrument.audit_keys(data_set(tmp_path, planted)).counts
    assert counts["verified"] == 0
    assert counts["wrong"] > counts["review"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "solutions.jsonl",
            {"slip": "review", "cents": "verified", "percent": "verified", "float": "verified"},
        ),
        ("accounting.csv", {"right": "verified", "wrong": "review"}),
        ("decimal-comma.csv", {"a": "review", "b": "unchecked"}),
    ],
)
def test_the_shared_cases(shared, name, expected):
    assert verdicts(instrument.audit_keys(shared / "cases/audit" / name)) == expected


def test_a_models_answer_is_passed_over_and_named(shared):
    audit = instrument.audit_keys(shared / "data/big-bench-mistake/multistep_arithmetic.jsonl")
    assert (audit.items, audit.counts["verified"]) == (300, 300)
    assert ["`answer`" in each.message for each in audit.general if each.code == "KEY_FIELD_CHOSEN"] == [True]


def test_mgsm_is_read(shared):
    assert instrument.audit_keys(shared / "data/mgsm/mgsm_de.tsv").items == 250


@pytest.mark.parametrize("name", ["target", "ground_truth", "correct", "answerKey", "gold"])
def test_the_truth_is_preferred(tmp_path, name):
    assert outcome(tmp_path, expression="6 * 7", answer=41, **{name: 42}) == "verified"


@pytest.mark.parametrize(
    ("expression", "key", "others", "expected"),
    [
        ("1/4", 25, {"question": "What percentage is full?"}, "verified"),
        ("1/4", -25, {"question": "What percentage is full?"}, "wrong"),
        ("1/4", 25, {"question": "What part is full?"}, "wrong"),
        ("1/4*100", 2500, {"question": "What percentage is full?"}, "wrong"),
        ("20/100*50", 1000, {"question": "What is 20 percent of 50?"}, "wrong"),
        ("2/8", 25, {"question": "8 cost $2.00. What is one, in cents?"}, "verified"),
        ("2/8", "25 (cents)", {"question": "8 cost $2.00. What is one?"}, "verified"),
        ("30+5", 3500, {"question": "She has 30 cents and finds 5. How many cents?"}, "wrong"),
        ("75+50", 1.25, {"question": "75 cents and 50 cents are how many dollars?"}, "verified"),
        ("(4+6)/2", 500, {"scale": "percent"}, "review"),
        ("1/4", 0.25, {"scale": "percent"}, "review"),
        ("2 million + 5 thousand", 2005, {"scale": "thousand"}, "verified"),
        ("2 million + 5 thousand", 2005, {"scale": "million"}, "wrong"),
        ("3 + (13)", -10, {"scale": ""}, "verified"),
        ("3 + (13)", -10, {}, "wrong"),
        ("3 - 1203", "($1,200)", {}, "verified"),
        ("3 - 11", "(7)", {}, "wrong"),
        ("0.1 + 0.2 - 0.3", 5.551115123125783e-17, {}, "verified"),
        ("0.3333333333333333 * 3", 1, {}, "verified"),
        ("0.3333333333333333 * 3", 1.01, {}, "wrong"),
        ("0.3333 * 3000000", 1000000, {}, "review"),
        ("10**16 + 1", 10**16, {}, "wrong"),
        ("6 * 7", 1, {"choices": ["41", "42"]}, "review"),
        ("70-x=27", 43, {}, "verified"),
        ("70-x=27", 44, {}, "wrong"),
        ("70-x=27", -43, {}, "wrong"),
        ("X = 3*4", 12, {}, "verified"),
        ("miles=3*4", 13, {}, "wrong"),
        ("x=2x-3", 3, {}, "verified"),
        ("2(x+1)=8", 3, {}, "verified"),
        ("3*x=10", 3.33, {}, "verified"),
        ("3*x=10", 3, {}, "review"),
        ("3*x=10", 3.4, {}, "review"),
        ("1/(x-2.52)=1", 2.5, {}, "wrong"),
        ("x+x=2*x", 5, {}, "unchecked"),
        ("x+y=3", 1, {}, "unchecked"),
        ("3 x 4 = 12", 12, {}, "unchecked"),
        ("x:The smaller; x+(x+1)=7", 4, {}, "review"),
    ],
)
def test_a_row(tmp_path, expression, key, others, expected):
    assert outcome(tmp_path, equation=expression, answer=key, **others) == expected


def test_only_an_arithmetic_derivation_promises_the_key(tmp_path):
    row = {"derivation": "6 * 7", "answer": 40}
    assert outcome(tmp_path, **row) == "review"
    assert outcome(tmp_path, **row, answer_type="arithmetic") == "wrong"
    assert outcome(tmp_path, **row, answer_type="count") == "unchecked"


def test_converted_rows_and_equations_keep_their_keys_in_a_bank(tmp_path):
    rows = [{"equation": "70-x=27", "answer": 43}, {"equation": "1/4", "answer": 25, "scale": "percent"}]
    instrument.import_bank(data_set(tmp_path, rows), tmp_path / "bank")
    items = (tmp_path / "bank/items.jsonl").read_text().splitlines()
    assert [str(json.loads(item)["key"]) for item in items] == ["43", "25"]
    assert instrument.verify(tmp_path / "bank/manifest.json").accepted


def test_rows_nested_twice_have_their_own_ids_and_lines(tmp_path):
    rows = [{"id": "a", "question": "Who?", "answer": "Ann"}, 7, {"question": "When?", "answer": "May"}]
    document = {"id": "doc", "paragraphs": [{"context": "Ann came in May.", "qas": rows}]}
    text = json.dumps({"version": "1", "data": [document]}, indent=1)
    (tmp_path / "nested.json").write_text(text)
    audit = instrument.audit_keys(tmp_path / "nested.json")
    assert [(row.id, row.line) for row in audit.rows] == [("a", 10), ("2", 15), ("3", 16)]
    assert audit.rows[2].texts["context"] == "Ann came in May."


@pytest.mark.parametrize(
    ("equation", "code"),
    [
        ("5 + 3 = 8 apples", "NOT_A_NUMBER"),
        ("33 / 4 = 8 r1", "NOT_A_NUMBER"),
        ("2 x 4 = 8", "EXPRESSION_SYNTAX"),
    ],
)
def test_a_unit_a_remainder_or_a_times_sign_is_no_unknown(tmp_path, equation, code):
    (row,) = instrument.audit_keys(data_set(tmp_path, [{"equation": equation, "answer": 8}])).rows
    assert (row.outcome, row.findings[0].code) == ("unchecked", code)
    assert "found `(`" not in row.findings[0].message


@pytest.mark.parametrize(
    ("question", "calculation", "key", "outcome"),
    [
        ("What percent of 80 is 20?", {"equation": "x * 80 = 20"}, 25, "verified"),
        ("What percent of 60 is 20?", {"equation": "x * 60 = 20"}, 33.3, "verified"),
        ("What percent of 80 is 20?", {"equation": "x * 80 = 20"}, 35, "wrong"),
        ("What percent of 80 is 20?", {"equation": "x / 100 * 80 = 20"}, 2500, "wrong"),
        ("What share of 80 is 20?", {"equation": "x * 80 = 20"}, 25, "wrong"),
        ("How much of 80 is 20?", {"equation": "0.01 * x * 80 = 20"}, "25%", "verified"),
        ("Two pens cost $3. How many cents is one?", {"equation": "2 * x = 3"}, 150, "verified"),
        ("A pen costs $2.50. How many cents are two?", {"code": "a = 2.5; b = a * 2"}, 500, "verified"),
        ("A pen costs 75 cents. How many dollars are two?", {"code": "a = 75; b = a * 2"}, 1.5, "verified"),
        ("A pen costs 75 cents. How many cents are two?", {"code": "a = 75; b = a * 2"}, 15000, "review"),
    ],
)
def test_an_unknown_or_a_program_is_converted_where_the_row_says_so(
    tmp_path, question, calculation, key, outcome
):
    file = data_set(tmp_path, [{"question": question, **calculation, "answer": key}])
    assert [row.outcome for row in instrument.audit_keys(file).rows] == [outcome]


@pytest.mark.parametrize(
    ("expression", "key", "expected"),
    [
        ("6/1/2", "12", "review"),
        ("6/1/2 = 12", "12", "review"),
        ("3/4/1/2", "1.5", "review"),
        ("1-1/2 * 4", "6", "review"),
        ("80 + 25%", "100", "review"),
        ("6/1/2", "3", "verified"),
        ("6/1/2", "13", "wrong"),
        ("6 / 1 / 2", "12", "wrong"),
        ("1 - 1/2 * 4", "6", "wrong"),
    ],
)
def test_a_key_that_fits_what_a_person_may_have_meant_is_not_wrong(tmp_path, expression, key, expected):
    assert outcome(tmp_path, expression=expression, answer=key) == expected
    step = expression.partition(" = ")[0]
    assert outcome(tmp_path, answer=f"<<{step}={key}>>{key}\n#### {key}") == expected
