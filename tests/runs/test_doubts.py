"""Files that fit their keys badly are never scored in silence."""

import json
import shutil

import pytest

import instrument
from instrument.runs.stored_run import open_run
from instrument.runs.warnings import run_warnings
from tests.runs.test_own_keys import saved, scores
from tests.support import refusal

BANK = [{"question": f"What follows {n}?", "answer": str(n + 1)} for n in range(6)]
RIGHT = [{"question": row["question"], "response": row["answer"]} for row in BANK]
OPTIONS = [{"question": "Which?", "choices": ["red", "green", "blue"], "answer": n % 3} for n in range(6)]
LISTS = [{"question": "Which?", "answer": key} for key in [[5]] * 5 + [[1, 2]]]


def grade(folder, bank, responses):
    files = saved(folder / "bank.jsonl", bank), saved(folder / "responses.jsonl", responses)
    return instrument.grade(*files, folder / "run")


@pytest.mark.parametrize(
    ("bank", "responses", "codes"),
    [
        (BANK, RIGHT, []),
        (BANK, RIGHT[::-1], ["RESPONSE_COUNT"]),
        (BANK, [row | {"idx": n} for n, row in enumerate(RIGHT)], ["RESPONSE_COUNT"]),
        ([row | {"target": "7"} for row in BANK], RIGHT, ["KEY_FIELD_CHOSEN"]),
        (OPTIONS, [{"response": "ABC"[n % 3]} for n in range(6)], []),
        (OPTIONS, [{"response": str(n % 3)} for n in range(6)], ["KEY_FORM_ASSUMED"]),
        (LISTS, [{"response": "[5]"}] * 6, ["KEY_FORM_ASSUMED"]),
    ],
)
def test_a_doubt_is_told_and_stored(tmp_path, bank, responses, codes):
    result = grade(tmp_path, bank, responses)
    stored = [each for each in run_warnings(open_run(result.folder)) if not each.code.startswith("MANY_")]
    assert [each.code for each in stored] == codes
    assert all(each in result.findings for each in stored)


@pytest.fixture(params=["folder", "zip"])
def holding(request, tmp_path):
    def hold(files):
        (tmp_path / "held").mkdir()
        for name, rows in files.items():
            saved(tmp_path / "held" / name, rows)
        folder = str(tmp_path / "held")
        return folder if request.param == "folder" else shutil.make_archive(folder, "zip", folder)

    return hold


def doubts(result):
    return [each.code for each in run_warnings(open_run(result.folder))]


OWN = [row | {"response": row["answer"]} for row in BANK]


def test_missing_shards_are_told_once_wherever_they_are_read(tmp_path, holding):
    held, whole = holding({"part-00000-of-00002.jsonl": OWN}), saved(tmp_path / "whole.jsonl", OWN)
    for files in ((held, whole), (whole, held), (held,)):
        assert doubts(instrument.grade(*files, out=tmp_path / "run", force=True)) == ["SHARDS_MISSING"]
    for audit in (instrument.audit_keys(held), instrument.audit_keys(whole, against=held)):
        (found,) = [each for each in audit.findings if each.code == "SHARDS_MISSING"]
        assert "only 1 of 2 shards" in found.message


def test_an_import_tells_of_missing_shards(tmp_path, holding, cli):
    held = holding({"part-00000-of-00002.jsonl": [{"expression": "1 + 1", "answer": 2}]})
    run = cli("bank", "import", held, "--out", tmp_path / "bank")
    assert "SHARDS_MISSING" in run.out and "only 1 of 2 shards" in run.out


def test_a_whole_series_of_shards_does_not_hide_the_gap_in_another(tmp_path, holding):
    held = holding({"a-0-of-2.jsonl": OWN[:2], "a-1-of-2.jsonl": OWN[2:4], "b-0-of-2.jsonl": OWN[4:]})
    assert "only 3 of 4 shards" in instrument.grade(held, out=tmp_path / "run").findings[0].message


def numbered(**fields):
    return [row | {"id": n} | fields for n, row in enumerate(OWN)]


@pytest.mark.parametrize(
    ("first", "second", "is_told"),
    [
        (OWN, OWN, True),
        (numbered(), numbered()[::-1], True),
        (OWN[:3], OWN[2:], False),
        (numbered(model="a"), numbered(model="b"), False),
        (numbered(attempt=1), numbered(attempt=2), False),
    ],
)
def test_files_that_may_be_of_several_models_are_told(tmp_path, holding, first, second, is_told):
    result = instrument.grade(holding({"a.jsonl": first, "b.jsonl": second}), out=tmp_path / "run")
    assert ("RESPONSE_REPEATED" in doubts(result)) == is_told
    assert str(tmp_path) not in (tmp_path / "run/record.json").read_text()


def logged(task):
    row = {"doc_id": 0, "doc": {"id": task}, "doc_hash": task, "target": "1", "resps": [["1"]]}
    return [row | {"filter": f"{task}-strict"}, row | {"filter": f"{task}-flexible"}]


def test_no_task_of_a_log_is_taken_for_another_filter(tmp_path, holding):
    held = holding({"a.jsonl": logged("a"), "b.jsonl": logged("b") + logged("c")})
    assert list(scores(instrument.grade(held, out=tmp_path / "run")).values()) == [(3, 3)]


def test_tasks_are_told_apart_in_a_log_without_hashes(tmp_path, holding):
    rows = [row | {"doc_hash": None} for row in logged("a") + logged("b")]
    assert list(scores(instrument.grade(holding({"a.jsonl": rows}), out=tmp_path / "run")).values()) == [
        (2, 2)
    ]


def test_a_copy_of_the_bank_is_refused(tmp_path):
    assert refusal(grade, tmp_path, BANK, BANK).code == "LAYOUT_UNKNOWN"


def test_a_reply_written_as_json_is_read(tmp_path):
    replies = [{"choices": [{"message": {"content": row["answer"]}}], "usage": {"n": 99}} for row in BANK]
    assert scores(grade(tmp_path, BANK, [{"response": json.dumps(each)} for each in replies])) == {
        "default": (6, 6)
    }


def test_edition_1_takes_answer_before_target(tmp_path):
    bank = saved(tmp_path / "bank.jsonl", [row | {"target": "7"} for row in BANK])
    result = instrument.grade(bank, saved(tmp_path / "r.jsonl", RIGHT), tmp_path / "run", rules=1)
    assert scores(result) == {"default": (6, 6)}


def test_a_finding_names_the_file_that_holds_its_row(tmp_path, holding):
    held = holding({"a.jsonl": [{"id": "stray", "response": "1"}], "b.jsonl": [{"id": 1, "response": "1"}]})
    result = instrument.grade(saved(tmp_path / "bank.jsonl", BANK), held, tmp_path / "run")
    (found,) = [each for each in result.findings if each.code == "RESPONSE_UNKNOWN_ID"]
    assert (found.file, found.line) == (f"{held}/a.jsonl", 1)
