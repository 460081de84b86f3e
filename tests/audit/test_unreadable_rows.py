"""What an audit or an import cannot use is named, with its place and the reason."""

import errno
import json
from tempfile import SpooledTemporaryFile

import pytest

import instrument
from instrument.core.findings import Finding, Severity
from instrument.pages.audit_files import report_audit
from tests.audit.samples import RIGHT, WRONG, data_set, verdicts
from tests.core import samples
from tests.support import refusal, write_json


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
    assert [(each.code, each.message) for each in audit.findings if each.line == 2] == [
        ("FIELD_MISSING", f'the field "output" {found}; expected Python text')
    ]


def test_an_import_notes_each_row_that_it_leaves_out(tmp_path):
    file = data_set(tmp_path, [RIGHT, RIGHT])
    message = "left out as unsealable: an earlier item has the same id"
    assert instrument.import_bank(file, tmp_path / "bank").findings == (
        Finding("DUPLICATE_ITEM_ID", message, Severity.NOTE, "right", str(file), 2),
    )


def test_a_full_disk_is_no_verdict_on_the_data(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = write_json(tmp_path / "rows.json", {"rows": [RIGHT, WRONG]})
    monkeypatch.setattr(SpooledTemporaryFile, "write", full)
    assert refusal(instrument.audit_keys, file).findings == (
        Finding("OUTPUT_IO", "cannot write a temporary file: no space left on device", file=str(file)),
    )


def test_two_outputs_cannot_share_a_name(tmp_path):
    file, out = data_set(tmp_path, [RIGHT]), tmp_path / "out"
    assert refusal(report_audit, file, html=out, sarif=out).findings == (
        Finding("OUTPUT_IO", "two outputs have this name; give each its own", file=str(out)),
    )


def test_a_table_of_columns_is_refused_with_the_remedy(tmp_path):
    columns = {name: {"0": RIGHT[name], "1": WRONG[name]} for name in RIGHT}
    (file := tmp_path / "rows.json").write_text("\n" + json.dumps(columns))
    message = (
        'the JSON holds columns, not rows; with pandas, write it by to_json(orient="records"), '
        "or if it is one row, put it in [ ]"
    )
    assert instrument.audit_keys(file).findings == (Finding("FILE_FORMAT", message, file=str(file), line=2),)
