"""A limit that several readers share holds in each of them: at its value, and one past it."""

import io
import json
import time
import zipfile
from contextlib import nullcontext

import pytest

import instrument
from instrument.banks import evidence, generating
from instrument.banks.edits import Inapplicable, edit_values
from instrument.banks.holdout.exposures import sightings
from instrument.banks.language_registry import pairing_called
from instrument.banks.sealing import manifest_bytes
from instrument.banks.sources import read_supplied
from instrument.core import limits
from instrument.core.findings import Finding, Refusal
from instrument.datasets.solutions import judge_solution
from instrument.hunts.transcripts.judging import judge
from instrument.hunts.transcripts.transcript_files import read_transcripts
from instrument.readers.archive import Archive
from instrument.readers.json_scanner import Scanner
from instrument.readers.tables import open_table
from instrument.runs import working
from instrument.runs.published import published_report
from instrument.runs.remarks import Remarks
from instrument.runs.tally import Tally
from instrument.web.people.throttle import Throttle
from tests.support import refusal

pytestmark = pytest.mark.parametrize("past", [0, 1], ids=["at", "past"])


def code_of(function, *arguments):
    try:
        function(*arguments)
    except Refusal as refused:
        return refused.code
    return None


def problems(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    with open_table(str(tmp_path / name), wanted={"id", "answer"}) as table:
        return [row.problem and row.problem.code for row in table]


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream


@pytest.mark.parametrize(
    ("name", "layout", "row"),
    [
        ("a.csv", "id,answer\n%s\n", "1," + "x" * 40),
        ("a.csv", "id,answer\n%s\n", '1,"' + "x" * 20 + "\nx\n" + "x" * 20 + '"'),
        ("a.jsonl", '{"id": 0}\n%s\n', json.dumps({"id": 1, "answer": "x" * 40})),
        ("a.json", '[{"id": 0}, %s]', json.dumps({"id": 1, "answer": ["x" * 40]})),
    ],
    ids=["csv", "quoted lines", "json lines", "array"],
)
def test_the_bytes_of_a_row_of_a_data_set(tmp_path, monkeypatch, name, layout, row, past):
    monkeypatch.setattr(limits, "ROW_BYTES", len(row) - past)
    assert problems(tmp_path, name, layout % row).count("ROW_SIZE") == past


def test_the_depth_of_a_row_of_a_data_set(tmp_path, past):
    lists = limits.JSON_DEPTH - 1 + past
    text = '{"id": 0}\n{"id": 1, "answer": ' + "[" * lists + "]" * lists + "}\n"
    assert problems(tmp_path, "a.jsonl", text) == [None, "ROW_JSON" if past else None]


def test_the_bytes_skipped_in_a_json_value(monkeypatch, past):
    monkeypatch.setattr(limits, "SKIPPED_BYTES", 100)
    scanner = Scanner(iter([b'"' + b"x" * (99 + past), b'"']))
    assert code_of(scanner.value) == ("ROW_SIZE" if past else None)


def test_the_bytes_of_a_member_of_an_archive(monkeypatch, past):
    monkeypatch.setattr(limits, "SKIPPED_BYTES", 100)
    archive = Archive(zipped({"a": b"x" * (100 + past)}))
    assert code_of(list, archive.chunks("a")) == ("ROW_SIZE" if past else None)


def test_the_bytes_of_a_whole_archive(monkeypatch, past):
    stream = zipped(dict.fromkeys("ab", b"x" * 2000))
    monkeypatch.setattr(limits, "GZIP_BYTES_PER_BYTE", 2)
    monkeypatch.setattr(limits, "SKIPPED_BYTES", 4000 - 2 * len(stream.getvalue()) - past)
    assert code_of(Archive(stream).check_size, ["a", "b"]) == ("FILE_LIMIT" if past else None)


@pytest.mark.parametrize(
    ("limit", "read", "code"),
    [
        ("SOURCE_BYTES", published_report, "RECORD_SHAPE"),
        ("SOURCE_BYTES", lambda file: sightings(file, None), "EXPOSURE_TABLE"),
        ("SCENARIO_BYTES", lambda file: judge(file, file), "RULES"),
        ("RECORD_BYTES", lambda file: evidence.read_record(file, "audit"), evidence._CODE),
    ],
    ids=["published run", "exposures", "rules", "evidence"],
)
def test_the_bytes_of_a_whole_file(tmp_path, monkeypatch, limit, read, code, past):
    monkeypatch.setattr(limits, limit, 50)
    (tmp_path / "f").write_bytes(b"?" * (50 + past))
    # At the limit the file is read, and is refused for what it holds.
    too_large = str(refusal(read, str(tmp_path / "f"))) == f"{code}: the file is larger than 50 bytes"
    assert too_large == bool(past)


def test_the_bytes_of_a_text_source(tmp_path, monkeypatch, past):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 50)
    (tmp_path / "a.reg").write_bytes(b"#" * (50 + past))
    supplied = read_supplied(str(tmp_path / "a.reg"), pairing_called("two-register"))
    assert [getattr(each, "code", None) for each in supplied].count("SOURCE_SIZE") == past


@pytest.mark.parametrize("packed", [False, True])
def test_the_bytes_of_a_transcript(tmp_path, monkeypatch, packed, past):
    monkeypatch.setattr(limits, "RECORD_BYTES", 1000)
    data = json.dumps({"messages": [{"role": "user", "content": "Hello"}]}).ljust(1000 + past).encode()
    (tmp_path / "t").write_bytes(zipped({"samples/1.json": data}).getvalue() if packed else data)
    fault = next(read_transcripts(str(tmp_path / "t"))).fault
    assert (fault is not None and fault.code == "FILE_LIMIT") == bool(past)


def test_the_bytes_of_a_manifest_that_is_written(past):
    fields = {"a": "x" * (limits.MANIFEST_BYTES - len('{"a":""}') + past)}
    assert code_of(manifest_bytes, fields) == ("MANIFEST_SIZE" if past else None)


def test_the_steps_of_a_solution(monkeypatch, past):
    monkeypatch.setattr(limits, "SOLUTION_STEPS", 3)
    judgement = judge_solution("<<1+1=2>>" * (3 + past) + "\n#### 2")
    assert [finding.code for finding in judgement.findings] == ["SOLUTION_LIMIT"] * past


@pytest.mark.parametrize(("limit", "value"), [("SOLUTION_STEPS", 3), ("SOLUTION_STEP_CHARACTERS", 15)])
def test_the_steps_that_are_checked_in_a_response(monkeypatch, limit, value, past):
    monkeypatch.setattr(limits, limit, value - past)
    wrong = working._wrong_calculation("<<1+1=2>><<1+1=2>><<1+1=3>>")
    assert (wrong is None) == bool(past)


def test_the_draws_that_give_nothing_new(tmp_path, monkeypatch, past):
    # The last task that may be drawn either gives the item or, past the limit, comes one too late.
    barren, draw = limits.FRUITLESS_DRAWS // generating._DRAWS_PER_TASK - 1 + past, generating._draw
    monkeypatch.setattr(generating._Plan, "draws_per_task", 5)
    monkeypatch.setattr(generating, "_draw", lambda plan, task: [] if task < barren else draw(plan, task))
    outcome = code_of(instrument.generate, "arithmetic", 1, 1, tmp_path)
    assert outcome == ("SPACE_TOO_SMALL" if past else None)


def test_the_cells_of_a_run(monkeypatch, past):
    monkeypatch.setattr(limits, "RUN_CELLS", 1_500)
    assert code_of(Tally(1_500 + past)._new_worker, "w") == ("RUN_LIMIT" if past else None)


def test_the_findings_of_one_code_in_a_run(past):
    remarks = Remarks()
    for _ in range(limits.FINDINGS + past):
        remarks.add(Finding("A", ""))
    assert [finding.code for finding in remarks] == ["A"] * limits.FINDINGS + ["TOO_MANY_FINDINGS"] * past


def test_the_attempts_to_sign_in_from_one_address(past):
    throttle = Throttle()
    for number in range(10 * limits.SIGN_IN_ATTEMPTS - 1 + past):
        throttle.attempt(str(number), "here")
    assert code_of(throttle.attempt, "last", "here") == ("WEB_BUSY" if past else None)


def test_attempts_to_sign_in_count_for_five_minutes(monkeypatch, past):
    throttle = Throttle()
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    for _ in range(limits.SIGN_IN_ATTEMPTS):
        throttle.attempt("name", "here")
    monkeypatch.setattr(time, "monotonic", lambda: 300 + past)
    assert code_of(throttle.attempt, "name", "here") == (None if past else "WEB_BUSY")


def test_the_bytes_that_the_edits_of_a_case_copy(monkeypatch, past):
    monkeypatch.setattr(limits, "ROW_BYTES", 2 * len('"abc"') - past)
    document, edits = {"a": "abc"}, [{"op": "copy", "from": "/a", "path": path} for path in ("/b", "/c")]
    with pytest.raises(Inapplicable) if past else nullcontext():
        edit_values(document, edits, pairing_called("two-register"))
    assert document["b"] == "abc"
