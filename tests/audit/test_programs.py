"""Rows that hold a calculation program."""

import json

import pytest

import instrument
from instrument.runs.units import bank_units
from tests.audit.samples import data_set
from tests.support import json_lines

ROLLS = "def solution():\n    trays = 6\n    rolls = trays * 7\n    return rolls"
TABLE = [["", "2019", "2020"], ["sales", "$ 30", "$ 12"]]
OPTIONS = "a ) rs . 24 , b ) rs . 42 , c ) 6 : 7 , d ) 42 pi , e ) none of these"
TURNS = {"dialogue_break": ["Trays?", "And rolls?"], "turn_program": ["6", "multiply(6, 7)"]}

# Each takes the key, which should be 42.
PROMISING = {
    "GSM-Hard": lambda key: {"input": "How many?", "code": ROLLS, "target": key},
    "FinanceMath": lambda key: {"question": "How many?", "python_solution": ROLLS, "ground_truth": key},
    "joined": lambda key: {"program": "trays = 6; rolls = trays * 7", "answer": key},
    "FinQA": lambda key: {
        "table": TABLE,
        "qa": {"question": "All?", "program": "table_sum(sales, none)", "answer": "$ 40", "exe_ans": key},
    },
    "ConvFinQA": lambda key: {
        "qa": {"question": "Other?", "program": "add(1, 2)", "exe_ans": 3},
        "annotation": TURNS | {"exe_ans_list": [6, key]},
    },
    "ConvFinQA by turn": lambda key: {
        "annotation": {"turn_program": ["multiply(6, 7)", "add(1, 2)"], "exe_ans_list": [42, 3]}
        | {"cur_dial": ["Rolls?"], "cur_program": "multiply(6, 7)", "exe_ans": key}
    },
    "ConvFinQA cleaned": lambda key: {"dialogue": TURNS | {"executed_answers": [6, key]}},
}
UNPROMISING = {
    "formula": lambda key: {"formula": "multiply(6, add(3, 4))", "answer": key},
    "MathQA": lambda key: {"annotated_formula": "multiply(6, 7)", "answer": key},
    "solution": lambda key: {"solution": ROLLS, "answer": key},
    "any name": lambda key: {"how": ROLLS, "answer": key},
    "a model's": lambda key: {"code": ROLLS, "pred": "42", "answer": key},
    "for readers": lambda key: {"program": "multiply(6, 7)", "answer": key, "exe_ans": 42},
}


def judged(tmp_path, *rows):
    (file := tmp_path / "rows.json").write_text(json.dumps(rows))
    audit = instrument.audit_keys(file)
    assert audit.layout == "program"
    return [(row.outcome, *(each.code for each in row.findings)) for row in audit.rows]


@pytest.mark.parametrize("row", PROMISING.values(), ids=PROMISING)
def test_a_differing_key_is_wrong_where_a_run_made_the_keys(tmp_path, row):
    assert judged(tmp_path, row(42)) + judged(tmp_path, row(45)) == [("verified",), ("wrong", "KEY_MISMATCH")]


@pytest.mark.parametrize("row", UNPROMISING.values(), ids=UNPROMISING)
def test_elsewhere_it_is_up_for_review(tmp_path, row):
    assert judged(tmp_path, row(42)) + judged(tmp_path, row(45)) == [
        ("verified",),
        ("review", "PROGRAM_DIFFERS"),
    ]


@pytest.mark.parametrize(
    ("formula", "letter", "expected"),
    [
        ("multiply(n0,n1)|", "b", ("verified",)),
        ("multiply(n0,n1)|", "a", ("review", "PROGRAM_DIFFERS")),
        ("multiply(n0,n1)|", "c", ("unchecked", "NOT_A_NUMBER")),
        ("multiply(n0,n1)|", "d", ("unchecked", "NOT_A_NUMBER")),
        ("multiply(n0,n2)|", "b", ("unchecked", "FIELD_MISSING")),
    ],
)
def test_mathqa_takes_numbers_from_its_question_and_its_option(tmp_path, formula, letter, expected):
    row = {"Problem": "6 at rs . 7 each ?", "options": OPTIONS, "correct": letter, "linear_formula": formula}
    assert judged(tmp_path, row) == [expected]


@pytest.mark.parametrize(
    ("program", "key", "expected"),
    [
        ("divide(1, 3)", 0.33333, ("verified",)),
        ("divide(2, 3)", 0.66, ("review", "INEXACT_CLAIM")),
        ("divide(1, 8)", "12.5%", ("verified",)),
        ("divide(100, 8)", "12.5%", ("verified",)),
        ("divide(1, 8)", "17.5%", ("review", "PROGRAM_DIFFERS")),
        ("divide(1, 8)", 12.5, ("review", "PROGRAM_DIFFERS")),
        ("greater(2, 1)", "yes", ("verified",)),
        ("greater(1, 2)", False, ("verified",)),
        ("greater(2, 1)", "no", ("wrong", "KEY_MISMATCH")),
        ("subtract(2, 1)", "yes", ("unchecked", "NOT_A_NUMBER")),
        ("a = 0.29\nb = int(a * 100)", 28, ("review", "FLOAT_DIFFERENCE")),
        ("a = 0.29\nb = int(a * 100)", 20, ("wrong", "KEY_MISMATCH")),
        ("a = 123456789.0\nb = a * 987654321", int(123456789.0 * 987654321), ("verified",)),
        ("a = 5\nb = a", 5, ("unchecked", "NO_CALCULATION")),
    ],
)
def test_roundings_and_conversions(tmp_path, program, key, expected):
    assert judged(tmp_path, {"program": program, "answer": key}) == [expected]


def test_one_key_with_a_percent_sign_shows_that_no_run_made_the_keys(tmp_path):
    rows = [{"program": "divide(1, 8)", "answer": key} for key in ("12.5%", "0.5")]
    assert judged(tmp_path, *rows) == [("verified",), ("review", "PROGRAM_DIFFERS")]


def test_a_field_that_the_user_names_promises_the_key(tmp_path):
    file = data_set(tmp_path, [{"how": ROLLS, "answer": 45}])
    assert instrument.audit_keys(file, expression_field="how").counts["wrong"] == 1


def test_a_loop_is_unchecked_with_its_line(tmp_path):
    code = "def solution():\n    total = 0\n    for n in range(4):\n        total += n\n    return total"
    (row,) = instrument.audit_keys(data_set(tmp_path, [{"code": code, "target": 6}])).rows
    assert (row.outcome, row.findings[0].line) == ("unchecked", 1)
    assert row.findings[0].message.startswith("line 3 of the program")


@pytest.mark.parametrize(
    ("row", "layout"),
    [
        ({"code": "def f():\n    return 1 + 1", "input": "", "output": "2"}, "input-output"),
        ({"code": ROLLS, "test_list": ["assert solution() == 42"], "answer": 42}, "assert-list"),
        ({"equation": "x = 6 * 7", "code": ROLLS, "answer": 42}, "expression"),
        ({"solution": "x = 6 * 7, so there are 42.", "answer": 42}, "keys-only"),
        ({"code": "A17", "answer": 42}, "keys-only"),
    ],
)
def test_other_layouts_keep_their_rows(tmp_path, row, layout):
    assert instrument.audit_keys(data_set(tmp_path, [row])).layout == layout


def test_verified_rows_become_a_bank(tmp_path):
    rows = [
        {"question": "What percentage is 1 of 8?", "program": "divide(1, 8)", "answer": 12.5},
        {"question": "What share is 1 of 3?", "program": "divide(1, 3)", "answer": 0.333},
        {"question": "Is 2 more than 1?", "program": "greater(2, 1)", "answer": "yes"},
        {"question": "What is 6 times 7?", "program": "multiply(6, 7)", "answer": 45},
    ]
    imported = instrument.import_bank(data_set(tmp_path, rows), tmp_path / "bank")
    assert (imported.bank.language, imported.left_out) == ("calculation-v1", {"wrong": 1})
    assert instrument.verify(tmp_path / "bank/manifest.json").accepted


def test_grade_takes_the_keys_and_withholds_a_disproved_one(tmp_path):
    keys = data_set(tmp_path, map(PROMISING["ConvFinQA"], (42, 42, 45)))
    answers = [{"id": name, "response": text} for name, text in {"1": "42", "2": "6", "3": "45"}.items()]
    instrument.grade(keys, data_set(tmp_path, answers, "responses.jsonl"), tmp_path / "run")
    states = [row["result"]["state"] for row in json_lines(tmp_path / "run/attempts.jsonl")]
    assert states == ["supported", "rejected", "verification_error"]
    assert next(bank_units(keys)).question == "Trays? And rolls?"


def test_finqa(shared):
    counts = instrument.audit_keys(shared / "data/finqa/test_500.json").counts
    assert counts["verified"] >= 495
    assert counts["wrong"] == 0


@pytest.mark.parametrize(
    ("file", "field"), [("finqa/test_500.json", "answer"), ("gsm-hard/gsmhardv2.jsonl", "target")]
)
def test_planted_keys_are_caught(shared, tmp_path, file, field):
    path = shared / "data" / file
    rows = json_lines(path) if file.endswith("l") else json.loads(path.read_text())
    sound = [rows[index] for index in verified_positions(tmp_path, rows[:200])]
    for row in sound:
        key = row[field]
        row[field] = {"yes": "no", "no": "yes"}[key] if isinstance(key, str) else key + 2 + abs(key) / 1000
    assert instrument.audit_keys(data_set(tmp_path, sound)).counts["wrong"] == len(sound) > 180


def verified_positions(tmp_path, rows):
    audit = instrument.audit_keys(data_set(tmp_path, rows))
    return [row.line - 1 for row in audit.rows if row.outcome == "verified"]


MORTGAGE = "r = 0.0437 / 12; f = (1 + r) ** 360; payment = 250000 * r * f / (f - 1)"


@pytest.mark.parametrize(
    ("program", "key", "expected"),
    [
        (MORTGAGE, 1247.48, ("verified",)),
        (MORTGAGE, 1247.58, ("wrong", "KEY_MISMATCH")),
        ("n = -360; n = (1 + 0.0437 / 12) ** n", 0.2702, ("verified",)),
        ("a = (241 / 240) ** 360; b = a * (251 / 250) ** 360", 18.803, ("verified",)),
        ("divide(0.05, 365), add(const_1, #0), exp(#1, 10950)", 4.48123, ("verified",)),
        ("a = 3 ** 5000 % 7", 2, ("unchecked", "NUMBER_LIMIT")),
        ("a = 1.5 ** 50000", 2, ("unchecked", "NUMBER_LIMIT")),
    ],
)
def test_a_power_too_long_to_keep_exactly_is_approximated(tmp_path, program, key, expected):
    assert judged(tmp_path, {"program": program, "answer": key}) == [expected]


@pytest.mark.parametrize(
    ("question", "outcome"),
    [
        ("What was the percentage change?", "verified"),
        ("A fixed percentage is kept. What share is that?", "review"),
        ("The rates are in percent. Give the change as a decimal.", "review"),
    ],
)
def test_a_share_is_a_percentage_only_if_one_is_asked_for(tmp_path, question, outcome):
    assert (
        judged(tmp_path, {"question": question, "program": "divide(1, 8)", "answer": 12.5})[0][0] == outcome
    )


@pytest.mark.parametrize("beside", [{"id": "a"}, {"table": TABLE}, {"table": TABLE, "pre_text": ["a"]}])
def test_json_lines_with_one_nested_row(tmp_path, beside):
    row = beside | {
        "qa": {"question": "All?", "program": "add(30, 12)", "exe_ans": 42, "steps": [{"op": "add"}]}
    }
    audit = instrument.audit_keys(data_set(tmp_path, [row]))
    assert (audit.items, audit.counts["verified"]) == (1, 1)


@pytest.mark.parametrize("program", ["42", " -1,000.5 ", "5%", "const_100"])
def test_a_bare_number_is_no_calculation(tmp_path, program):
    rows = [{"program": text, "answer": 42} for text in (ROLLS, ROLLS, ROLLS, program)]
    row = instrument.audit_keys(data_set(tmp_path, rows)).rows[-1]
    assert row.outcome == "unchecked"
    assert [(each.code, each.message) for each in row.findings] == [
        ("NO_CALCULATION", "the program is a bare number")
    ]
