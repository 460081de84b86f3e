"""What grading says of responses that it cannot use."""

import json
import zipfile

import instrument
from instrument.core import limits
from instrument.core.findings import Finding, Severity
from instrument.runs.responses import open_responses
from tests.core import samples
from tests.runs.builders import BAD, GOOD, graded
from tests.support import refusal


def test_a_flood_of_one_code_is_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FINDINGS", 2)
    *listed, last = graded(tmp_path, GOOD, BAD, *({"id": name, "response": "1"} for name in "xyz")).findings
    assert [(each.code, each.line) for each in listed] == [
        ("RESPONSE_UNKNOWN_ID", 3),
        ("RESPONSE_UNKNOWN_ID", 4),
    ]
    message = "there are 3 of RESPONSE_UNKNOWN_ID in all; `instrument report` shows every attempt"
    assert last == Finding("TOO_MANY_FINDINGS", message, Severity.NOTE)


def test_a_named_field_that_a_row_has_twice(tmp_path):
    rows = {"id": "a", "reply": "1"}, {"id": "b", "reply": "2", "Reply": "3"}
    finding = graded(tmp_path, *rows, response_field="reply").findings[0]
    assert (finding.code, finding.file, finding.line) == (
        "RESPONSE_UNREADABLE",
        str(tmp_path / "responses.jsonl"),
        2,
    )
    assert finding.message == "more than one field is named `reply`, apart from letter case"


def test_a_bank_in_place_of_the_responses(tmp_path):
    bank = samples.file_bank(tmp_path, [samples.item()])
    assert refusal(instrument.grade, bank, bank, tmp_path / "run").findings == (
        Finding("FILE_FORMAT", "this is a bank; give the bank first, then the responses", file=str(bank)),
    )


def test_text_after_a_sample_of_an_inspect_log(tmp_path):
    sample = json.dumps({"output": {"completion": "1"}})
    with zipfile.ZipFile(tmp_path / "log.eval", "w") as log:
        log.writestr("header.json", "{}")
        log.writestr("samples/a_epoch_1.json", sample)
        log.writestr("samples/b_epoch_1.json", sample + "x")
    with open_responses(str(tmp_path / "log.eval")) as (_, responses):
        assert [(each.item_id, each.unreadable) for each in responses] == [
            ("a", None),
            ("b", 'not valid JSON: found "x", expected the end of the sample'),
        ]
