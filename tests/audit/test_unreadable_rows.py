"""What an audit or an import cannot use is named, with its place and the reason."""

import errno
import json
from tempfile import SpooledTemporaryFile

import pytest

import instrument
from instrument.pages.audit_files import report_audit
from tests.audit.samples import RIGHT, WRONG, data_set, places, verdicts
from tests.core import samples
from tests.support import cramp_databases, refusal, write_json


def only(findings):
    (finding,) = findings
    return finding.code, finding.file, finding.line


def test_a_broken_row_of_a_bank_is_unchecked(tmp_path):
    items = [samples.item()]
    audit = instrument.audit_keys(samples.file_bank(tmp_path, items, samples.lines(items) + b"{\n"))
    assert verdicts(audit) == {"one": "verified", "2": "unchecked"}
    assert [(each.code, each.file, each.line) for each in audit.findings] == [
        ("MANIFEST_JSON", str(tmp_path / "items.jsonl"), 2)
    ]


@pytest.mark.parametrize(
    ("text", "code", "line", "words"),
    [
        ("[]", "LAYOUT_UNKNOWN", None, "the file has no rows"),
        ('[\n{"id": 1, "id": 2}]', "LAYOUT_UNKNOWN", 2, "no row can be read: "),
        ('[\n{"id": 1', "FILE_BROKEN", 2, "not valid JSON: the file ends inside"),
    ],
)
def test_a_file_with_no_readable_row_says_why(tmp_path, text, code, line, words):
    (file := tmp_path / "rows.json").write_text(text)
    (finding,) = instrument.audit_keys(file).findings
    assert (finding.code, finding.file, finding.line) == (code, str(file), line)
    assert finding.message.startswith(words)


@pytest.mark.parametrize(("fields", "found"), [({}, "is missing"), ({"output": None}, "is null")])
def test_a_call_needs_its_output_as_text(tmp_path, fields, found):
    call = {"code": "def f(x): return x", "input": "1"}
    audit = instrument.audit_keys(data_set(tmp_path, [call | {"output": "1"}, call | fields]))
    (finding,) = (each for each in audit.findings if each.line == 2)
    assert finding.code == "FIELD_MISSING" and f'"output" {found}' in finding.message


def test_an_import_notes_each_row_that_it_leaves_out(tmp_path):
    file = data_set(tmp_path, [RIGHT, RIGHT])
    imported = instrument.import_bank(file, tmp_path / "bank")
    assert places(imported) == [("DUPLICATE_ITEM_ID", "note", "right", 2)]
    assert (imported.findings[0].file, imported.left_out) == (str(file), {"unsealable": 1})


def test_a_full_disk_is_no_verdict_on_the_data(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = write_json(tmp_path / "rows.json", {"rows": [RIGHT, WRONG]})
    monkeypatch.setattr(SpooledTemporaryFile, "write", full)
    assert only(refusal(instrument.audit_keys, file).findings) == ("OUTPUT_IO", str(file), None)


def test_no_room_for_the_questions_is_no_verdict_on_the_data(tmp_path, monkeypatch):
    file = data_set(tmp_path, [{"question": f"What follows {n}?", "answer": n + 1} for n in range(50)])
    cramp_databases(monkeypatch)
    (finding,) = refusal(instrument.audit_keys, file).findings
    message = "cannot keep the questions in a temporary file: database or disk is full"
    assert (finding.code, finding.message) == ("OUTPUT_IO", message)


def test_two_outputs_cannot_share_a_name(tmp_path):
    file, out = data_set(tmp_path, [RIGHT]), tmp_path / "out"
    assert only(refusal(report_audit, file, html=out, sarif=out).findings) == ("OUTPUT_IO", str(out), None)
    assert not out.exists()


def test_a_name_shared_with_the_baseline_is_refused_before_any_file_is_read(tmp_path):
    out = tmp_path / "out"
    refused = refusal(report_audit, tmp_path / "absent.csv", html=out, write_baseline=out)
    assert only(refused.findings) == ("OUTPUT_IO", str(out), None)
    assert "two outputs have this name" in str(refused) and not out.exists()


def test_a_table_of_columns_is_refused_with_the_remedy(tmp_path):
    columns = {name: {"0": RIGHT[name], "1": WRONG[name]} for name in RIGHT}
    (file := tmp_path / "rows.json").write_text("\n" + json.dumps(columns))
    findings = instrument.audit_keys(file).findings
    assert only(findings) == ("FILE_FORMAT", str(file), 2)
    assert 'to_json(orient="records")' in findings[0].message
