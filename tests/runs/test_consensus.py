import json

import pytest

import instrument
from instrument.datasets.solution_endings import numbers_after_key
from tests.runs.builders import graded
from tools.benchmarks.planted_keys import planted_ranks


def overview(folder, keys, answers, **options):
    """`answers` gives each (model, item) its responses."""
    rows = [
        {"id": item, "worker": model, "response": text}
        for (model, item), texts in answers.items()
        for text in texts
    ]
    bank = "".join(json.dumps({"id": name, "key": key}) + "\n" for name, key in keys.items())
    graded(folder, *rows, keys=bank, name="keys.jsonl", **options)
    return instrument.report(folder / "run").overview()


LONG = "x" * 300


@pytest.mark.parametrize(
    ("key", "answers", "credit"),
    [
        ("3", ["3", "3", "4"], 1),
        ("3", ["3", "1/2", "0.5"], 0),
        ("3", ["3", "4"], 1 / 2),
        ("3", ["3", "4", "5"], 1 / 3),
        ("3", ["3", "unsure", "unsure"], 1),
        ("3", ["unsure", "unsure"], 0),
        ("B", ["B", "(C)", "C"], 0),
        ("Paris", ["Paris", "Rome", "rome."], 0),
        ("['a']", ["['a']", "['b']", '[ "b" ]'], 0),
        ("Paris", ["Paris", LONG + "a", LONG + "b"], 1 / 3),
    ],
)
@pytest.mark.parametrize("rules", [1, 2])
def test_the_vote_is_over_equal_answers(tmp_path, key, answers, credit, rules):
    found = overview(tmp_path, {"a": key}, {("m", "a"): [f"Answer: {each}" for each in answers]}, rules=rules)
    assert found["workers"]["m"]["majority_vote"] == pytest.approx(credit)


def test_an_unanswered_item_stays_in_the_vote(tmp_path):
    found = overview(tmp_path, {"a": "1", "b": "2"}, {("m", "a"): ["1", "1"]})
    assert found["workers"]["m"]["majority_vote"] == 0.5


def test_disputes_are_ranked_and_need_several_models(tmp_path):
    keys = {"choice": "A", "three": "1", "two": "1", "scattered": "1", "alone": "1"}
    given = {
        "choice": ["B", "B", "B"],
        "three": ["1/2", "0.5", "0.50"],
        "two": ["2", "2", "1"],
        "scattered": ["2", "3", "4"],
    }
    answers = {(m, item): [text] for item in given for m, text in zip("xyz", given[item], strict=True)}
    found = overview(tmp_path, keys, answers | {("x", "alone"): ["5"] * 9})["disputed_keys"]
    assert [(row["item_id"], row["workers"]) for row in found["items"] if row["item_id"] != "two"] == [
        ("three", ["x", "y", "z"]),
        ("choice", ["x", "y", "z"]),
    ]
    assert (found["count"], found["items"][-1]["workers_for_key"]) == (3, ["z"])


def test_a_planted_key_heads_the_disputed_keys(shared, tmp_path):
    ranks = planted_ranks(shared / "data/gsm8k", tmp_path)
    assert len(ranks["with --data"]) == 156
    assert set(ranks["with --data"]) == {1}
    assert set(ranks["the run alone"]) == {1}


@pytest.mark.parametrize(
    ("last_line", "key", "endings"),
    [
        ("So 9 + 6 = 15 of the 24 liters are water.", "15", ()),
        ("So 9 + 6 = 15, and 24 - 15 = 9.0 are not.", "6", ("15", "9")),
        ("So 9 + 15 = 24.", "7", ("9", "15", "24")),
        ("So 9 + 6 = 15.", "15", ()),
    ],
)
def test_a_number_of_the_question_after_the_key_is_no_ending(last_line, key, endings):
    assert numbers_after_key(f"{last_line}\n#### {key}", key, "How much of 24 liters is water?") == endings
