"""Files that hold their own keys, and the findings that put a score in doubt."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import instrument
from instrument.runs.model import Unit
from instrument.runs.stored_run import open_run
from instrument.runs.targets import is_key_of
from instrument.runs.warnings import run_warnings
from instrument.runs.worker_names import worker_names
from tests.runs.builders import BAD, GOOD, graded
from tests.support import read_json, refusal, write_json

KEYS = "id,key\n" + "".join(f"{n},{n}\n" for n in range(10))


def saved(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def sample(doc_id, target, response, **more):
    return {"doc_id": doc_id, "doc": {}, "target": target, "resps": [[response]], **more}


def scores(result):
    return {name: (row["supported"], row["attempts"]) for name, row in result.workers.items()}


def codes(result):
    return [each.code for each in result.findings]


def stored_warnings(result):
    """They lead the findings of `grade`, and the stored run gives the same."""
    found = run_warnings(open_run(result.folder))
    assert list(result.findings[: len(found)]) == found
    return found


def test_one_file_with_keys_and_responses(tmp_path, cli):
    rows = [
        {"answer": "4", "response": "4", "topic": "sums"},
        {"answer": "6", "response": "7", "topic": "areas"},
    ]
    file = saved(tmp_path / "rows.jsonl", rows)
    found = cli("grade", file, "--out", tmp_path / "run", "--by", "topic", "--json").json
    assert found["findings"] == [] and found["files"] == {"bank": None, "responses": ["rows.jsonl"]}
    assert found["fields"][0].items() >= {"key": "answer", "response": "response"}.items()
    assert [(each["value"], each["accuracy"]) for each in found["slices"]["workers"]["default"]] == [
        ("areas", 0),
        ("sums", 1),
    ]
    assert instrument.replay(tmp_path / "run").status == "match"


def test_a_bank_alone_is_refused(tmp_path):
    (tmp_path / "keys.csv").write_text(KEYS)
    assert refusal(instrument.grade, tmp_path / "keys.csv", out=tmp_path / "run").code == "LAYOUT_UNKNOWN"


def test_several_files_are_one_model_each_whatever_their_order_and_spelling(tmp_path):
    one = saved(tmp_path / "a.jsonl", [GOOD | {"key": "1"}, BAD | {"key": "0.5"}])
    other = saved(tmp_path / "b.jsonl", [{"id": "b", "key": "1/2", "response": "0.5"}, GOOD | {"key": "1"}])
    result = instrument.grade([one, other], out=tmp_path / "run", self_keyed=True)
    assert (scores(result), codes(result)) == ({"a": (1, 2), "b": (2, 2)}, [])


def test_files_that_give_one_id_two_keys_are_refused(tmp_path):
    files = [saved(tmp_path / f"{key}.jsonl", [GOOD | {"key": key}]) for key in "12"]
    (found,) = refusal(instrument.grade, files, out=tmp_path / "run", self_keyed=True).findings
    assert (found.code, found.item_id, found.file) == ("TARGET_DIFFERS", "a", str(files[1]))
    assert not (tmp_path / "run" / "record.json").exists()


def test_a_log_out_of_order_with_two_filters_is_its_own_bank(tmp_path):
    log = saved(
        tmp_path / "log.jsonl", [sample(n, str(n), str(n), filter=name) for name in "xy" for n in (7, 0, 3)]
    )
    for responses in (None, log):
        result = instrument.grade(log, responses, tmp_path / "run", force=True)
        assert (scores(result), codes(result)) == ({"default": (3, 3)}, [])


def test_rows_without_an_id_go_by_position(tmp_path):
    assert codes(graded(tmp_path, {"response": "1"}, {"response": "2"})) == []
    assert [each.code for each in stored_warnings(graded(tmp_path, {"response": "1"}))] == ["RESPONSE_COUNT"]


def test_a_list_is_several_attempts_unless_the_key_is_a_literal(tmp_path):
    rows = {"id": "a", "response": ["1", "2"]}, {"id": "b", "response": ["x", "y"]}
    assert scores(graded(tmp_path, *rows, keys="id,key\na,1\nb,\"['x', 'y']\"\n")) == {"default": (2, 3)}


def test_files_that_repeat_items_suggest_naming_workers_after_them(tmp_path):
    graded(tmp_path, GOOD)
    files = [saved(tmp_path / name, [GOOD, BAD]) for name in ("a.jsonl", "b.jsonl")]
    merged = instrument.grade(tmp_path / "keys.csv", files, tmp_path / "one")
    assert "--worker-from-file" in merged.findings[0].message
    apart = instrument.grade(tmp_path / "keys.csv", files, tmp_path / "two", worker_from_file=True)
    assert (scores(apart), codes(apart)) == ({"a": (1, 2), "b": (1, 2)}, [])


def test_names_of_workers():
    assert worker_names(["x/Qwen2.5.jsonl.gz", "y/gpt-4.1"]) == ["Qwen2.5", "gpt-4.1"]
    assert worker_names(["r/a/out.csv", "r/b/out.csv"]) == ["a/out", "b/out"]
    assert worker_names(["a.csv", "a.json"]) == ["a.csv", "a.json"]


@pytest.mark.parametrize(
    ("key", "kind", "same", "other"),
    [
        ("1000", "math", "So it is.\n#### 1,000", "100"),
        ("0.5", "math", r"\frac{1}{2}", r"\frac{1}{3}"),
        ("B", "choice", "(B)", "C"),
        ("B", "choice", "1", "0"),
        ("Paris", "text", " paris", "Rome"),
        ("[1, 2]", "literal", "[1,2]", "[2, 1]"),
    ],
)
def test_targets_are_compared_as_values(key, kind, same, other):
    assert is_key_of(Unit("a", key, kind), same) and not is_key_of(Unit("a", key, kind), other)


def test_a_target_that_is_not_the_key(tmp_path):
    (found,) = stored_warnings(graded(tmp_path, sample(0, "1.0", "1"), sample(1, "9", "9")))
    assert found.code == "TARGET_DIFFERS" and "1 of 2" in found.message
    assert "item b (target `9`, key `2`)" in found.message


@pytest.mark.parametrize(("unread", "expected"), [(4, []), (5, ["MANY_ANSWERS_UNREAD"])])
def test_many_unread_answers(tmp_path, unread, expected):
    rows = ({"id": n, "response": "No idea." if n < unread else "1"} for n in range(10))
    assert [each.code for each in stored_warnings(graded(tmp_path, *rows, keys=KEYS))] == expected


@pytest.mark.parametrize(("key", "kind"), [("", None), (r"\nonsense{", "math")])
def test_many_unread_keys(tmp_path, key, kind):
    keys = KEYS + "".join(f"k{n},{key}\n" for n in range(5))
    result = graded(tmp_path, *({"id": f"k{n}", "response": "1"} for n in range(5)), keys=keys, kind=kind)
    assert [each.code for each in stored_warnings(result)] == ["MANY_KEYS_UNREAD"]


@pytest.mark.parametrize(("last", "expected"), [("1", ["REPEATS_IDENTICAL"]), ("It is 1", [])])
def test_identical_repeats(tmp_path, last, expected):
    rows = [{"id": n, "attempt": attempt, "response": "1"} for attempt in (1, 2) for n in range(10)]
    rows[-1]["response"] = last
    assert [each.code for each in stored_warnings(graded(tmp_path, *rows, keys=KEYS))] == expected


def test_jobs_and_an_executor_give_the_same_run(tmp_path):
    rows = [{"id": n * 7 % 401, "response": str(n % 400)} for n in range(1500)]
    keys = "id,key\n" + "".join(f"{n},{n}\n" for n in range(400))
    alone = graded(tmp_path, "{broken", *rows, keys=keys)
    with ThreadPoolExecutor(2) as pool:
        for how in ({"jobs": 2}, {"executor": pool}):
            assert graded(tmp_path, "{broken", *rows, keys=keys, **how) == alone


@pytest.mark.parametrize("deleted", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        {"rules": "instrument.grading.v1"},
        {"tolerance": "0.1"},
        {"bank": {"format": "other"}},
        {"departures": ["none"]},
        {"files": {"bank": "other.csv", "responses": []}},
        {"rules": None, "files": None, "fields": None},
    ],
)
def test_an_edit_to_the_options_is_noticed(tmp_path, edit, deleted):
    graded(tmp_path, GOOD, BAD)
    record = read_json(tmp_path / "run/record.json")
    record["options"] = {
        name: value for name, value in (record["options"] | edit).items() if value is not None
    }
    if deleted:
        del record["options_sha256"]
    write_json(tmp_path / "run/record.json", record)
    for read in (instrument.report, instrument.replay):
        assert refusal(read, tmp_path / "run").code == "RECORD_DIGEST"


def test_any_of_several_targets_is_correct(tmp_path):
    samples = [{"id": n, "target": ["4", "6"], "output": {"completion": str(n)}} for n in (4, 5, 6)]
    saved(tmp_path / "log.json", [{"version": 2, "eval": {"model": "m"}, "samples": samples}])
    result = instrument.grade(tmp_path / "log.json", out=tmp_path / "run")
    assert (scores(result), codes(result)) == ({"m": (2, 3)}, [])


@pytest.mark.parametrize(
    ("row", "options", "code", "words"),
    [
        (sample(0, "1", "1"), {"key_field": "answer"}, "FILE_FORMAT", "its targets, so omit --key-field"),
        ({"custom_id": "a", "response": {"body": {}}}, {}, "LAYOUT_UNKNOWN", "batch results hold no keys"),
    ],
)
def test_a_harness_file_that_lacks_the_keys_asked_for(tmp_path, row, options, code, words):
    file = saved(tmp_path / "log.jsonl", [row])
    (finding,) = refusal(instrument.grade, file, out=tmp_path / "run", **options).findings
    assert (finding.code, finding.file) == (code, str(file))
    assert words in finding.message and "give the keys first" in finding.message


def test_a_pipe_cannot_give_both_keys_and_responses(tmp_path, cli):
    done = cli("grade", "-", "--out", tmp_path / "run", "--json", stdin="id,key,response\na,1,1\n")
    assert (done.status, done.json["code"]) == (1, "FILE_FORMAT")
    assert "cannot both be read from one pipe; save it to a file" in done.json["findings"][0]["message"]
