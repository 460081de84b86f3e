"""The arguments of `grade`: the names of the responses' fields, and the bank's path."""

import pytest

import instrument
from instrument.core.findings import Finding
from tests.runs.builders import GOOD, graded
from tests.support import refusal


@pytest.mark.parametrize("option", ["response_field", "response_id_field"])
@pytest.mark.parametrize(
    ("row", "what"),
    [
        ({"version": 2, "eval": {}, "samples": []}, "an Inspect log"),
        ({"doc_id": 0, "resps": [["1"]], "x": "a"}, "a log of lm-evaluation-harness"),
        ({"custom_id": "a", "response": {"body": {}}, "x": "a"}, "OpenAI Batch output"),
        ({"custom_id": "a", "result": {"type": "succeeded"}, "x": "a"}, "a file of Anthropic's batches"),
    ],
)
def test_a_harness_has_its_own_fields(tmp_path, option, row, what):
    message = f"this is {what}; --response-field and --response-id-field are for plain rows, so omit them"
    assert refusal(lambda: graded(tmp_path, row, **{option: "x"})).findings == (
        Finding("FILE_FORMAT", message, file=str(tmp_path / "responses.jsonl")),
    )


def test_plain_rows_with_a_custom_id(tmp_path):
    run = graded(
        tmp_path, {"custom_id": "a", "out": "1"}, response_id_field="custom_id", response_field="out"
    )
    assert (run.formats, run.workers["default"]["supported"]) == (("rows",), 1)


@pytest.mark.parametrize(("option", "role"), [("response_field", "response"), ("response_id_field", "id")])
def test_a_misspelt_name(tmp_path, option, role):
    message = f'there is no field "typo" for the {role}; the fields are id, response'
    assert refusal(lambda: graded(tmp_path, GOOD, "{", **{option: "typo"})).findings == (
        Finding("LAYOUT_UNKNOWN", message, file=str(tmp_path / "responses.jsonl")),
    )
    assert not (tmp_path / "run").exists()


def test_a_list_of_one_bank(tmp_path):
    digest = graded(tmp_path, GOOD).run_digest
    again = instrument.grade([tmp_path / "keys.csv"], tmp_path / "responses.jsonl", tmp_path / "again")
    assert again.run_digest == digest


@pytest.mark.parametrize("banks", [[], ["one.csv", "two.csv"]])
def test_a_list_of_no_bank_or_of_several(tmp_path, banks):
    assert refusal(instrument.grade, banks, "responses.jsonl", tmp_path / "run").findings == (
        Finding("GRADING_OPTION", "give one bank, or `self_keyed` for files that hold their own keys"),
    )


def test_the_folder_of_the_run_must_be_named():
    with pytest.raises(TypeError, match=r"^grade\(\) needs `out`"):
        instrument.grade("keys.csv", "responses.jsonl")
