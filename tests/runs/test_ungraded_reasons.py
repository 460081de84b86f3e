"""Each way in which a row cannot be read, or cannot be graded, gives its own reason."""

import json
import zipfile

import pytest

from instrument.runs.responses import open_responses
from tests.runs.builders import GOOD, graded
from tests.support import json_lines

ASKED = {"doc_id": 0, "resps": [["1"]]}
SAMPLE = {"id": "a", "epoch": 1, "output": {"completion": "1"}}
HEADER = {"version": 2, "status": "success", "eval": {"model": "m"}}


def reasons(path):
    with open_responses(str(path)) as (_, supplied):
        return [each.unreadable for each in supplied]


@pytest.mark.parametrize(
    ("sound", "row", "reason"),
    [
        (GOOD, 7, "the row is 7; expected an object with named fields"),
        (GOOD, {"response": "1"}, "the row has no `id`"),
        (GOOD, {"id": "b"}, "the row has no `response`"),
        (GOOD, GOOD | {"ID": "b"}, "more than one field is named `id`, apart from letter case"),
        (GOOD, GOOD | {"worker": True}, "`worker` is true; expected text or a number"),
        (GOOD, GOOD | {"attempt": -1}, "`attempt` is -1; expected a whole number from 0, of up to 9 digits"),
        (ASKED, {"resps": [["1"]]}, "the row has no `doc_id`"),
        (ASKED, {"doc_id": 1, "resps": "1"}, "`resps` is not one list of generated texts"),
        (
            ASKED,
            {"doc_id": 1, "resps": [[[-1.5, False]]]},
            "the row holds log-likelihoods, not generated text; run a `generate_until` task",
        ),
    ],
)
def test_an_unreadable_row(tmp_path, sound, row, reason):
    (tmp_path / "rows.jsonl").write_text(f"{json.dumps(sound)}\n{json.dumps(row)}\n")
    assert reasons(tmp_path / "rows.jsonl") == [None, reason]


@pytest.mark.parametrize(
    ("sample", "reason"),
    [
        (SAMPLE | {"id": None}, "the sample has no `id`"),
        (SAMPLE | {"output": {}}, "the sample has no `output` with a message"),
        (7, "the sample is not an object"),
    ],
)
def test_an_unreadable_sample(tmp_path, sample, reason):
    (tmp_path / "log.json").write_text(json.dumps(HEADER | {"samples": [SAMPLE, sample]}))
    assert reasons(tmp_path / "log.json") == [None, reason]


def test_a_member_packed_in_another_way_is_not_taken_for_an_empty_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "log.eval", "w") as archive:
        archive.writestr("header.json", json.dumps(HEADER))
        archive.writestr("samples/a_epoch_1.json", "", zipfile.ZIP_BZIP2)
    assert reasons(tmp_path / "log.eval") == [
        "samples/a_epoch_1.json has a password or an unusual compression; unpack the archive first"
    ]


def test_a_response_that_is_not_graded_has_its_state_and_reason(tmp_path):
    rows = [
        {"id": "a"},
        {"id": "z", "response": "1"},
        {"id": "b", "response": "2", "error": "busy"},
        {"id": "c", "response": "3", "finish_reason": "length"},
        {"id": "d", "response": "4"},
    ]
    graded(tmp_path, *rows, keys="id,key\na,1\nb,2\nc,3\nd,\ne,5\n")
    assert {
        row["response"]["item_id"]: (row["result"]["state"], row["result"].get("reason"))
        for row in json_lines(tmp_path / "run/attempts.jsonl")
    } == {
        "a": ("result_manifest_error", "the row has no `response`"),
        "z": ("result_manifest_error", "the bank has no item with this id"),
        "b": ("worker_error", "the call failed: busy"),
        "c": ("inconclusive", "the response was cut off"),
        "d": ("verification_error", "the key cannot be read: it is missing, or too long"),
        "e": ("worker_error", "the worker has no response for this item"),
    }


def test_a_row_of_the_bank_that_is_broken_is_not_said_to_lack_its_key(tmp_path):
    run = graded(tmp_path, GOOD, keys='{"id": "a", "key": "1"}\n{"id":\n', name="keys.jsonl")
    assert [(each.item_id, each.message) for each in run.findings if each.code == "KEY_UNUSABLE"] == [
        ("2", "the key cannot be read: not valid JSON: expecting value")
    ]
