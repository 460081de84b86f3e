import shutil
from pathlib import Path

import pytest

import instrument
from instrument.core.digests import digest
from instrument.core.schemas import schema
from instrument.readers import lines
from instrument.runs import attempt_log
from instrument.runs.model import Result, State
from tests.core.samples import at, replaced
from tests.core.test_schema_keywords import pointer_to
from tests.runs.builders import BAD, GOOD, edit_record, edit_rows, graded
from tests.support import read_json, refusal, write_json


@pytest.fixture
def run(tmp_path):
    return Path(graded(tmp_path, GOOD, BAD).folder)


def test_a_run_replays_when_moved_and_saved_again(run, tmp_path, cli):
    saved = instrument.replay(run).saved_digest
    moved = Path(shutil.move(run, tmp_path / "elsewhere"))
    for name in ("keys.csv", "responses.jsonl"):
        (tmp_path / name).unlink()
    for file in moved.iterdir():
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n").replace(b'":', b'": '))
    found = cli("replay", moved, "--expect", saved, "--json")
    assert (found.status, found.json["status"], found.json["replayed_digest"]) == (0, "match", saved)


def test_a_forged_verdict_with_totals_to_fit_is_caught_by_replay(tmp_path, monkeypatch, cli):
    with monkeypatch.context() as forger:
        forger.setattr(
            attempt_log, "mark", lambda unit, text, *_: Result(State.SUPPORTED, None, text, (0, 1))
        )
        run = graded(tmp_path, GOOD, BAD).folder
    edit_record(run, code_sha256="0" * 64)
    found = cli("replay", run, "--allow-drift", "--json")
    (finding,) = found.json["findings"]
    assert (found.status, found.json["status"], finding["item_id"], finding["line"]) == (1, "differs", "b", 2)
    assert 'result.state was "supported", and is now "rejected"' in finding["message"]


def test_a_regraded_run_is_caught_by_its_published_digest(tmp_path):
    published = graded(tmp_path, GOOD, BAD).run_digest
    run = graded(tmp_path, GOOD, BAD | {"response": "2"}).folder
    assert instrument.replay(run).status == "match"
    assert {refusal(read, run, expect=published).code for read in (instrument.replay, instrument.report)} == {
        "RECORD_UNEXPECTED"
    }


def test_other_code_with_the_same_verdicts(run, cli):
    edit_rows(run, lambda rows: rows[0]["result"].update(reason="an older wording"))
    edit_record(run, code_sha256="0" * 64)
    runs = [cli("replay", run, "--json", *flag) for flag in ((), ("--allow-drift",))]
    assert [(each.status, each.json["status"]) for each in runs] == [
        (1, "same_verdicts"),
        (0, "same_verdicts"),
    ]


def unbind(rows):
    rows[1]["response"]["item_id"], rows[1]["work_unit_digest"] = "z", None
    rows[1]["result_manifest_digest"] = "sha256:" + digest(rows[1]["response"])


@pytest.mark.parametrize(
    ("name", "edit", "code", "words"),
    [
        ("attempts.jsonl", list.pop, "RUN_BINDING", "no attempt at some item"),
        ("attempts.jsonl", list.reverse, "RUN_BINDING", "expected attempt-001"),
        ("attempts.jsonl", unbind, "RUN_BINDING", "no item"),
        ("items.jsonl", lambda rows: rows[1].update(key="3"), "RUN_BINDING", "another work unit"),
        ("items.jsonl", lambda rows: rows.append(rows[0]), "DUPLICATE_ITEM_ID", "same id"),
        ("items.jsonl", lambda rows: rows[0].update(more=1), "RECORD_SHAPE", "more"),
        (
            "items.jsonl",
            lambda rows: rows[0].update(kind="poem"),
            "RECORD_SHAPE",
            "no kind of key called poem",
        ),
    ],
)
def test_a_resealed_edit_is_refused_by_every_read(name, edit, code, words, run):
    edit_rows(run, edit, name)
    for read in (instrument.replay, instrument.report):
        refused = refusal(read, run)
        assert refused.code == code and words in str(refused)


def test_a_repeated_key_cannot_show_two_verdicts(run):
    file = run / "attempts.jsonl"
    file.write_bytes(
        file.read_bytes().replace(b'"state":"rejected"', b'"state":"supported","state":"rejected"')
    )
    assert refusal(instrument.replay, run).code == "DUPLICATE_JSON_KEY"


def test_a_file_must_be_the_folders_own_and_readable(run, tmp_path, monkeypatch):
    with monkeypatch.context() as failing:
        failing.setattr(lines, "rows", lambda stream: open(tmp_path))  # noqa: SIM115
        assert refusal(instrument.replay, run).code == "RECORD_IO"
    (run / "items.jsonl").symlink_to((run / "items.jsonl").rename(tmp_path / "outside"))
    assert refusal(instrument.replay, run).code == "RECORD_IO"


def assert_each_is_refused(name, sample, faults):
    assert schema(name).accepts(sample)
    for path, values in faults.items():
        pointer = pointer_to(path)
        for value in values:
            value = at(sample, pointer) | {"more": 1} if value is ... else value
            assert [f.pointer for f in schema(name).findings(replaced(sample, pointer, value))] == [
                pointer
            ], path


def test_each_assertion_of_the_runs_schema(run):
    faults = {
        "": [1, {}, ...],
        "schema": ["v2"],
        "kind": ["hunt"],
        "code_sha256": [1, "0"],
        "options": [1, {}],
        "options bank": [1],
        "options bank format": [1],
        "options responses": [1],
        "options responses 0": [1],
        "files": [1, {}, ...],
        "files items.jsonl": [1, {}],
        "files items.jsonl count": ["1", 0],
        "human_decision": [{"status": "accepted"}],
        "authority": [...],
    }
    assert_each_is_refused("run", read_json(run / "record.json"), faults)


@pytest.fixture
def published(shared):
    return read_json(shared / "data" / "run-record" / "run-record.json")


def test_the_published_report_is_reproduced(shared, cli):
    folder = shared / "data" / "run-record"
    ours, theirs = (
        cli("report", folder / "run-record.json", "--json").json,
        read_json(folder / "evidence-report.json"),
    )
    assert len(ours.pop("warnings")) == len(theirs.pop("warnings"))
    assert ours == theirs


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("attempts 0 verification result_manifest_digest", "sha256:" + "0" * 64, "result_manifest_digest"),
        ("attempts 1 verification work_unit_digest", "sha256:" + "0" * 64, "work_unit_digest"),
        ("attempts 1 attempt_id", "attempt-001", "2 attempts have the id"),
        ("attempt_order", ["attempt-002", "attempt-001"], "order"),
        ("attempts 1 order", 1, "order"),
        ("attempts 0 state", "worker_error", "do not fit the state"),
    ],
)
def test_a_published_record_that_is_not_bound(path, value, words, published, tmp_path):
    refused = refusal(
        instrument.report, write_json(tmp_path / "r.json", replaced(published, pointer_to(path), value))
    )
    assert refused.code == "RUN_BINDING" and words in str(refused)


def test_a_published_check_may_lack_its_fields(published, cli, tmp_path):
    published["attempts"][0]["verification"]["checks"] = [{"id": "lint"}, {"status": "passed"}]
    shown = cli("report", write_json(tmp_path / "r.json", published)).out
    assert "lint (no status), (unnamed) passed" in shown


def test_published_errors_pass_through_and_escalation_is_inconclusive(published, tmp_path):
    published["attempts"][0]["verification"]["recommendation"] = "escalate"
    published["attempts"][1] |= {
        "state": "worker_error",
        "result_manifest": None,
        "verification": None,
        "error": "x",
    }
    found = instrument.report(write_json(tmp_path / "r.json", published)).to_json()
    assert [each["evidence_state"] for each in found["attempts"]] == ["inconclusive", "worker_error"]
    assert (found["summary"]["control_errors"], found["summary"]["verification_disagreement"]) == (1, False)
    assert "counted afresh" in found["warnings"][-1]


def test_each_assertion_of_the_published_schema(published):
    verification = "attempts 0 verification"
    faults = {
        **{
            path: [1, {}]
            for path in ("", "work_unit", "attempts 0", "attempts 0 result_manifest", verification)
        },
        **{
            path: [1] for path in ("kind", "schema_version", "run_id", "attempts 0 state", "attempts 0 error")
        },
        **{f"{verification} {path}": [1] for path in ("recommendation", "checks", "checks 0", "checks 0 id")},
        "config_digest": [1, "0"],
        "work_unit version": ["1"],
        "attempts": [1, []],
        "authority": [published["authority"] | {"merge": True}],
        "selected_attempt_id": ["attempt-001"],
        "human_decision": [{"status": "accepted"}],
    }
    sample = published | {"selected_attempt_id": None, "human_decision": attempt_log.HUMAN_DECISION}
    assert_each_is_refused("published-run", sample, faults)
