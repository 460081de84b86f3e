import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import instrument
from instrument.core import limits
from instrument.runs import attempt_log
from tests.runs.builders import BAD, GOOD, graded
from tests.support import FIXTURES, json_lines, pinned_fixtures, read_json, refusal
from tests.triggers.fresh import BANK, holdout


def states(result):
    return [row["result"]["state"] for row in json_lines(Path(result.folder, "attempts.jsonl"))]


def test_the_exact_value_of_a_banks_rounded_key_is_supported(tmp_path):
    (tmp_path / "items.arith").write_text("third: 1/3 = 0.33\n")
    instrument.author(tmp_path / "items.arith", tmp_path / "bank.json")
    rows = [{"id": "third", "attempt": n, "response": text} for n, text in enumerate(("1/3", "0.33", "0.3"))]
    (tmp_path / "responses.json").write_text(json.dumps(rows))
    result = instrument.grade(tmp_path / "bank.json", tmp_path / "responses.json", tmp_path / "run")
    assert states(result) == ["supported", "supported", "rejected"]
    assert instrument.replay(tmp_path / "run").status == "match"


def test_every_attempt_has_one_state_and_stays_in_the_denominator(tmp_path):
    keys = "id,equation,answer\na,0+1,1\nb,1+1,2\nc,1+2,3\nd,2+2,4\ne,2+3,6\nf,3+3,6\n"
    rows = [
        GOOD,
        BAD,
        {"id": "c", "response": "3 or 4"},
        {"id": "d", "error": "429"},
        {"id": "e", "response": "6"},
    ]
    result = graded(tmp_path, *rows, '{"id": "f", "resp', {"id": "z", "response": "1"}, keys=keys)
    assert states(result) == [
        *("supported", "rejected", "inconclusive", "worker_error", "verification_error"),
        *("result_manifest_error", "result_manifest_error", "worker_error"),
    ]
    (worker,) = result.to_json()["workers"].values()
    assert (worker["attempts"], worker["accuracy"], worker["pass_at"]) == (
        8,
        1 / 8,
        {"1": pytest.approx(1 / 6)},
    )
    assert [(f.code, f.item_id, f.line) for f in result.findings] == [
        ("KEY_UNUSABLE", "e", None),
        ("RESPONSE_UNKNOWN_ID", "z", 7),
        ("RESPONSE_UNREADABLE", None, 6),
        ("RESPONSE_MISSING", "f", None),
    ]


def test_repeats_are_named_and_kept(tmp_path):
    result = graded(tmp_path, *(GOOD | {"attempt": n} for n in (1, 2, 2)), BAD, BAD)
    assert [(f.code, f.line) for f in result.findings] == [("RESPONSE_REPEATED", 3), ("RESPONSE_REPEATED", 5)]
    assert len(states(result)) == 5


def test_an_unreadable_row_is_charged_to_nobody_among_several_workers(tmp_path):
    workers = graded(tmp_path, GOOD | {"worker": "x"}, "{", GOOD | {"worker": "y"}).workers
    assert {name: row["attempts"] for name, row in workers.items()} == {"x": 2, "y": 2, "(unknown)": 1}


def test_a_response_that_breaks_the_grader_costs_only_itself(tmp_path, monkeypatch):
    mark = attempt_log.mark
    monkeypatch.setattr(
        attempt_log, "mark", lambda unit, text, *_: 1 / 0 if unit.id == "b" else mark(unit, text)
    )
    assert states(graded(tmp_path, GOOD, BAD)) == ["supported", "verification_error"]


def test_a_worker_with_only_unknown_ids_still_owes_every_item(tmp_path):
    assert states(graded(tmp_path, GOOD | {"id": "z"})) == ["result_manifest_error", *["worker_error"] * 2]


def test_a_response_that_was_cut_off_is_inconclusive(tmp_path):
    assert states(graded(tmp_path, GOOD | {"finish_reason": "MAX_TOKENS"}))[0] == "inconclusive"


def test_keys_of_every_kind(tmp_path):
    keys = {"n": 1.50, "l": [1, {"k": 0.5}], "t": True, "c": "B", "w": "Paris"}
    rows = zip(keys, ("Answer: 1.5", "[1, {'k': 0.5}]", "True", "The answer is (B).", "paris."), strict=True)
    table = "".join(json.dumps({"id": name, "key": key}) + "\n" for name, key in keys.items())
    result = graded(
        tmp_path, *({"id": i, "response": text} for i, text in rows), keys=table, name="keys.jsonl"
    )
    assert states(result) == ["supported"] * 5


def test_a_wrong_key_in_a_manifest_spoils_its_item_and_any_other_fault_the_bank(tmp_path):
    manifest, responses = pinned_fixtures(tmp_path), tmp_path / "r.jsonl"
    responses.write_text(
        '{"id": "trade-and-square", "response": "0"}\n{"id": "single-step", "response": "1"}\n'
    )
    for case in ("wrong-key", "changed-source-hash"):
        instrument.damage(manifest, tmp_path / f"{case}.json", case=case)
    result = instrument.grade(tmp_path / "wrong-key.json", responses, tmp_path / "run")
    assert states(result)[:2] == ["verification_error", "supported"]
    refused = refusal(instrument.grade, tmp_path / "changed-source-hash.json", responses, tmp_path / "other")
    assert refused.code == "SPEC_HASH_MISMATCH" and not (tmp_path / "other").exists()


def test_a_suite_is_answered_with_its_results(tmp_path):
    (tmp_path / "r.jsonl").write_text(
        '{"id": "gcd-cases", "response": [6, 7, 5, 1]}\n{"id": "clamp-cases", "response": "[0, 5, 9.0]"}\n'
    )
    result = instrument.grade(pinned_fixtures(tmp_path, "suite-spec"), tmp_path / "r.jsonl", tmp_path / "run")
    assert states(result)[:2] == ["supported", "rejected"]


def test_a_bank_with_a_repeated_id_is_refused(tmp_path):
    assert refusal(graded, tmp_path, GOOD, keys="id,key\na,1\na,2\n").code == "DUPLICATE_ITEM_ID"


def test_no_path_is_in_the_digest_and_nothing_is_overwritten(tmp_path, cli):
    first = graded(tmp_path, GOOD, BAD)
    (tmp_path / "again").mkdir()
    keys, responses = (
        shutil.copy(tmp_path / name, tmp_path / "again") for name in ("keys.csv", "responses.jsonl")
    )
    assert (
        cli("grade", keys, responses, "--out", tmp_path / "two", "--json").json["run_digest"]
        == first.run_digest
    )
    assert cli("grade", keys, responses, "--out", tmp_path / "two", "--json").json["code"] == "OUTPUT_EXISTS"
    responses = shutil.copy(responses, tmp_path / "again" / "attempts.jsonl")
    assert refusal(instrument.grade, keys, responses, responses.parent, force=True).code == "OUTPUT_IS_INPUT"


def test_departures_from_a_frozen_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    holdout()
    Path("r.jsonl").write_text('{"id": "item-1", "response": "1"}\n' * 2)
    result = instrument.grade(BANK, "r.jsonl", "run")
    (departure,) = read_json("run/record.json")["options"]["departures"]
    assert "another number of attempts than the frozen 1: 1" in departure
    assert [f.severity for f in result.findings if f.code == "PROTOCOL_DEPARTURE"] == ["review", "note"]
    instrument.grade(BANK, "r.jsonl", "looser", tolerance=0.5)
    assert "without the option tolerance" in read_json("looser/record.json")["options"]["departures"][0]


def test_attempts_are_numbered_across_batches_and_files(tmp_path):
    graded(tmp_path, *[GOOD] * 70, {"id": "a"}, {"id": "a"})
    instrument.grade(tmp_path / "keys.csv", [tmp_path / "responses.jsonl"] * 2, tmp_path / "twice")
    responses = [row["response"] for row in json_lines(tmp_path / "twice/attempts.jsonl")]
    assert [each["attempt"] for each in responses if each["item_id"] == "a"] == list(range(1, 145))


def test_run_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RUN_CELLS", 2_000)
    rows = [GOOD | {"worker": name} for name in "xyz"]
    assert len(graded(tmp_path, *rows[:2]).workers) == 2
    assert refusal(graded, tmp_path, *rows).code == "RUN_LIMIT"


def test_response_bytes(tmp_path):
    result = graded(tmp_path, *(GOOD | {"response": "1".rjust(3_900_000 - 2 + past)} for past in (0, 1)))
    assert states(result)[:2] == ["supported", "result_manifest_error"]
    assert instrument.replay(result.folder).status == "match"


def test_the_layer_is_recorded_only_if_its_self_check_passes(tmp_path):
    fixtures = shutil.copytree(FIXTURES / "runs", tmp_path / "fixtures" / "runs")
    (file,) = instrument.record(tmp_path).files
    assert [row["passed"] for row in read_json(file)["checks"]] == [True] * 14
    (fixtures / "keys.csv").write_text("id,key\nsum,41\nproduct,56\n")
    assert instrument.record(tmp_path).status == "self_check_failed"


@pytest.mark.parametrize(
    ("bank", "supported"),
    [
        ("gsm8k/test.jsonl", [286, 515, 458, 742]),
        ("bbh/multistep_arithmetic_two.json", [3, 119]),
        ("cruxeval/cruxeval.jsonl", [2737]),
    ],
)
def test_published_scores_whatever_the_labels_say(bank, supported, shared, tmp_path):
    bank = shared / "data" / bank
    result = instrument.grade(bank, bank.with_name("responses.jsonl"), tmp_path / "run")
    assert [row["supported"] for row in result.workers.values()] == supported
    assert result.summary["harness_differs"] == 0 and result.findings == ()
    rows = json_lines(bank.with_name("responses.jsonl"))
    flipped = "".join(json.dumps(row | {"correct": not row.get("correct")}) + "\n" for row in rows)
    (tmp_path / "flipped.jsonl").write_text(flipped)
    assert states(instrument.grade(bank, tmp_path / "flipped.jsonl", tmp_path / "flipped")) == states(result)
    if "codellama-7b" in result.workers:
        rates = result.workers["codellama-7b"]["pass_at"]
        assert (rates["1"], round(rates["5"], 6)) == (0.342125, 0.402867)


def test_a_worker_with_another_installation_marks_nothing(tmp_path, monkeypatch):
    caller, own = threading.current_thread(), attempt_log.running_digest

    def installed(work):
        return own(work) if threading.current_thread() is caller else "0" * 64

    monkeypatch.setattr(attempt_log, "running_digest", installed)
    with ThreadPoolExecutor(1) as pool:
        (finding,) = refusal(graded, tmp_path, GOOD, executor=pool).findings
    assert (finding.code, finding.own_fault) == ("WORKER_LOST", True)
    assert "other grading source" in finding.message and not (tmp_path / "run").exists()
