"""Keys, options and labels as data sets store them."""

import json

import pytest

import instrument
from instrument.answers.editions import FIRST
from instrument.core.findings import Refusal
from instrument.datasets.roles import Choices
from instrument.runs.units import open_units
from tests.runs.builders import GOOD, graded
from tests.support import json_lines, refusal

XYZ = ["x", "y", "z"]


@pytest.fixture
def read(tmp_path):
    def units_of(rows, edition=None, **choices):
        is_text = isinstance(rows, str)
        file = tmp_path / ("keys.csv" if is_text else "keys.jsonl")
        file.write_text(rows if is_text else "".join(json.dumps(row) + "\n" for row in rows))
        with open_units(str(file), Choices(**choices), edition) as found:
            return list(found.units), found

    return units_of


def keys(units):
    return [unit.key for unit in units]


@pytest.mark.parametrize(
    ("row", "field"),
    [
        ({"answer": "1", "target": "2"}, "target"),
        ({"answer": "1", "correct": True}, "answer"),
        ({"answer": "1", "correct": 0.5}, "answer"),
        ({"answer": "1", "correct": [1, 0]}, "answer"),
        ({"answer": "1", "target": None}, "answer"),
        ({"answer": "1", "target": r"So \boxed{1}."}, "answer"),
        ({"answer": "7", "ground_truth": "So\n#### 1"}, "ground_truth"),
        ({"answer": "So\n#### 1", "output": "7"}, "answer"),
        ({"answer": "1", "gt": "1", "pred": ["1", "2"]}, "answer"),
        ({"answer": "2", "gt": "1", "pred": "2"}, "gt"),
        ({"answer": "1", "gt": "1", "pred": "1"}, "gt"),
        ({"rationale": "So", "correct": "A"}, "correct"),
        ({"reward_model": {"ground_truth": "1"}}, "reward_model.ground_truth"),
    ],
)
def test_the_key_field(read, row, field):
    assert read([row, row])[1].fields["key"] == field


def test_fields_passed_over_are_named(read):
    (note,) = read([{"answer": "1", "target": "2"}])[1].notes
    assert note.code == "KEY_FIELD_CHOSEN"
    assert "`answer`" in note.message


def test_a_response_is_never_the_key(read):
    with pytest.raises(Refusal) as refused:
        read([{"output": "So\n#### 1", "result": True}], responses=("Output",))
    assert refused.value.code == "LAYOUT_UNKNOWN"


def test_a_final_answer_beside_a_response_is_the_models(read):
    rows = [{"answer": "1", "final_answer": "2", "response": "It is 2."}]
    assert keys(read(rows, responses=("response",))[0]) == ["1"]


@pytest.mark.parametrize(
    "row",
    [
        {"choices": XYZ, "answer": "B"},
        {"choices": XYZ, "answer": "y"},
        {"choices": XYZ, "answer_index": 1},
        {"choices": XYZ, "gold_index": [1]},
        {"choices": {"text": XYZ, "label": ["1", "2", "3"]}, "answerKey": "2"},
        {
            "question": {"choices": [{"label": a, "text": b} for a, b in zip("ABC", XYZ, strict=True)]},
            "answerKey": "B",
        },
        {"options": {"B": "y", "A": "x", "C": "z", "D": None}, "answer": "b"},
        {"options": ["A)x", "B)y", "C)z"], "correct": "B"},
        {"options": "a ) x , b ) y , c ) z", "correct": "b"},
        {"options": "['x', \"y\", 'z']", "answer": "B"},
        {"options": "['x' 'y'\n 'z']", "answer": "B"},
        {
            "choices": "{'text': array(['x', 'y', 'z'], dtype=object), 'label': ['A', 'B', 'C']}",
            "answer": "B",
        },
        {"A": "x", "B": "y", "C": "z", "D": "", "answer": "B"},
        {"option_a": "x", "option_b": "y", "option_c": "z", "answer": "B"},
        {"input": "Which?\nOptions:\n(A) x\n(B) y\n(C) z", "target": "(B)"},
        {"mc1_targets": {"choices": XYZ, "labels": [0, 1, 0]}},
        {"target_scores": {"no": 0, "yes": 1, "z": 0}},
    ],
)
def test_options_and_the_letter_of_the_key(read, row):
    (unit, _), _ = read([row, row])
    texts = ("no", "yes", "z") if "target_scores" in row else tuple(XYZ)
    assert (unit.key, unit.kind, unit.choices) == ("B", "choice", texts)


@pytest.mark.parametrize(
    ("options", "written", "form", "letters", "notes"),
    [
        (XYZ, [0, 2], None, ["A", "C"], []),
        (XYZ, ["1", "3"], None, ["A", "C"], []),
        (XYZ, [1, 2], None, ["B", "C"], ["KEY_FORM_ASSUMED"]),
        (XYZ, [1, 2], "from-1", ["A", "B"], []),
        (XYZ, [0, 2, -1], None, ["A", "C", ""], []),
        (XYZ, [0, 2], "plain", ["0", "2"], []),
        ([7, 2, 1], [7, 2], None, ["A", "B"], []),
        ([1, 2, 3], [2], None, [""], []),
        ([1, 2, 3], [2], "text", ["B"], []),
        ([1, 2, 3], [2], "from-0", ["C"], []),
    ],
)
def test_a_number_beside_options(read, options, written, form, letters, notes):
    units, found = read([{"choices": options, "answer": key} for key in written], key_form=form)
    assert keys(units) == letters
    assert [bool(unit.key_fault) for unit in units] == [not letter for letter in letters]
    assert [note.code for note in found.notes] == notes


def test_operands_are_no_options(read):
    (unit,), _ = read([{"a": 1, "b": 0, "answer": 1}])
    assert (unit.key, unit.choices) == ("1", None)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([{"final_answer": ["2"]}], ["2"]),
        ([{"answer": [1]}, {"answer": [1, 2]}], ["[1]", "[1, 2]"]),
        ([{"solution": r"So it is $\boxed{\frac{1}{2}}$."}], [r"\frac{1}{2}"]),
        ([{"answer": "# 18"}], ["18"]),
        ("id;answer\na;2,5\nb;2.400\nc;1,250\n", ["2.5", "2400", "1.250"]),
        ("id;answer\na;2.400\n", ["2.400"]),
        ("What is six times 7?\t42\nWhat is 1 and 2?\t3\n", ["42", "3"]),
        ("Which is it?,1,2,3,4,B\nAnd now?,5,6,7,8,D\n", ["B", "D"]),
    ],
)
def test_a_key_is_the_answer_that_it_stands_for(read, rows, expected):
    assert keys(read(rows)[0]) == expected


def test_a_literal_list_of_one_stays_a_list(read):
    assert keys(read([{"answer": [1]}], literal=True)[0]) == ["[1]"]


def test_class_labels(shared):
    pytest.importorskip("pyarrow")
    with open_units(str(shared / "cases/logs/keys-class-label.parquet"), Choices()) as found:
        assert keys(found.units) == ["B", "A"]


def test_labels_put_rows_in_groups(read):
    rows = [
        {"answer": 1, "subject": "law", "metadata": {"hard": n % 2}, "serial": n, "pred": "A", "seconds": 0.5}
        for n in range(20)
    ]
    assert read(rows)[0][3].labels == {"subject": "law", "hard": "1"}
    assert read(rows, labels=("Serial",))[0][3].labels["serial"] == "3"


def test_edition_1_stores_rows_as_written(read):
    (unit,), _ = read([{"choices": XYZ, "answer": 0, "subject": "law"}], FIRST)
    assert (unit.key, unit.choices, unit.labels) == ("0", None, None)


def test_a_field_without_a_name_is_only_an_id(read):
    (unit,), _ = read([{"": 0, "answer": "5"}])
    assert (unit.id, unit.question) == ("0", None)


@pytest.mark.parametrize(
    ("row", "name"), [({"unique_id": "t/7", "response": "5"}, "t/7"), ({"id": "1", "response": "5"}, "1")]
)
def test_an_id_of_another_name_is_used_if_the_responses_use_it(tmp_path, row, name):
    graded(tmp_path, row, keys="unique_id,answer\nt/7,5\n")
    assert [unit["id"] for unit in json_lines(tmp_path / "run/items.jsonl")] == [name]


def test_a_file_graded_alone_says_what_was_assumed_of_its_keys(tmp_path):
    file = tmp_path / "rows.jsonl"
    file.write_text(2 * (json.dumps({"choices": XYZ, "answer": 1, "response": "B"}) + "\n"))
    findings = instrument.grade(file, out=tmp_path / "run").findings
    assert "KEY_FORM_ASSUMED" in [finding.code for finding in findings]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"key_form": "from-2"}, "the key form is from-2; expected one of from-0, from-1, text, plain"),
        (
            {"key_form": "from-0", "rules": 1},
            "edition 1 of the rules takes keys as they are written; omit --key-form or --rules",
        ),
    ],
)
def test_a_key_form_that_cannot_be_used(tmp_path, options, message):
    (finding,) = refusal(graded, tmp_path, GOOD, **options).findings
    assert (finding.code, finding.message) == ("GRADING_OPTION", message)


@pytest.mark.parametrize("columns", ["Correct Answer,Incorrect Answer 1", "correct_answer,distractor1"])
def test_options_in_no_order_put_letters_in_doubt(tmp_path, columns):
    run = graded(tmp_path, {"id": "a", "response": "A"}, keys=f"id,question,{columns}\na,Which?,Oslo,Rome\n")
    (doubt,) = [each for each in run.findings if each.code == "KEY_FORM_ASSUMED"]
    assert doubt.severity == "review" and "does not say in which order the options" in doubt.message
