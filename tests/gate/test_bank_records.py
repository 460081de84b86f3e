"""The record of a bank with one negative case: what it holds, where it goes, and how it goes stale."""

import os
import platform
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

import instrument
from instrument.core import limits
from instrument.core.findings import Finding, Severity
from instrument.gate.records import Recorded, record, stale_findings
from tests.gate.small_projects import CASE, MANIFEST, put, put_cases, small_bank, watch_renames
from tests.support import codes, read_json, refusal, write_json

FILE = "validation/two-register.json"
SCHEMA = {"schema": "instrument.validation.v1"}
ABSENT = Finding("RECORD_STALE", "there is no saved record", file=FILE)
CASE_BYTES = b'{"edits":[{"op":"remove","path":"/items/0/key"}],"rehash":true}'


@pytest.fixture(autouse=True)
def bank(tmp_path, monkeypatch):
    small_bank(tmp_path, monkeypatch)


def copy(file):
    put(file, Path(MANIFEST).read_bytes())
    return file


def noted(finding):
    return replace(finding, severity=Severity.NOTE)


def change(**fields):
    """Save the record with some fields changed and put first."""
    record()
    write_json(FILE, fields | read_json(FILE) | fields)


def at(line, code, message, *pointer):
    excerpt = Path(FILE).read_text().splitlines()[line - 1]
    return Finding(code, message, file=FILE, line=line, excerpt=excerpt, pointer=pointer)


@pytest.mark.parametrize("inline", [True, False])
def test_the_whole_record(inline):
    manifest = "bank/manifest.json"
    if inline:
        copy(manifest)
    else:
        instrument.author(MANIFEST, manifest, items_file=True)
    expected, fields = instrument.verify(manifest, self_check=True).to_json(), read_json(manifest)
    del expected["findings"]
    expected["negative_checks"][0]["case_sha256"] = sha256(CASE_BYTES).hexdigest()
    for index, row in enumerate(expected.get("items", [])):
        row["spec_sha256"] = fields["items"][index]["spec_sha256"]
    record(manifests=["bank"])
    assert ("items" in expected) is inline
    assert read_json("validation/bank.json") == expected | SCHEMA | {
        "manifest": "../bank/manifest.json",
        "pinned_runtime_version": fields["runtime"]["version"],
    }


def test_a_check_writes_nothing_and_a_record_is_written_once(monkeypatch):
    renames = watch_renames(monkeypatch)
    assert record(check=True) == Recorded("rejected", (FILE,), (ABSENT,))
    assert record().to_json() == {
        "status": "recorded",
        "records": [FILE],
        "findings": [noted(ABSENT).to_json()],
    }
    assert record() == record(check=True) == Recorded("unchanged", (FILE,), ())
    assert (stale_findings(FILE), len(renames)) == ([], 1)


def test_each_record_stands_alone(monkeypatch):
    copy("fixtures/a/manifest.json")
    renames = watch_renames(monkeypatch)
    assert (record().files, renames) == (("validation/a.json", FILE), [False, False])


@pytest.mark.parametrize(
    ("options", "files"),
    [
        ({"root": "p"}, ["p/validation/a.json"]),
        ({"root": "p", "out": Path("o")}, ["o/a.json"]),
        ({"manifests": ["z.json", "p/fixtures/a"]}, ["validation/a.json", "validation/z.json"]),
        ({"manifests": ["z.json", "./z.json"]}, ["validation/z.json"]),
    ],
)
def test_where_records_go(options, files):
    copy("p/fixtures/a/manifest.json")
    copy("z.json")
    result = record(**options, check=True)
    assert (list(result.files), codes(result)) == (files, ["RECORD_STALE"] * len(files))


def test_a_saved_record_keeps_its_name_and_its_bank():
    record(manifests=[copy("z.json")])
    os.rename("validation/z.json", "validation/renamed.json")
    assert record(manifests=["z.json"]) == Recorded("unchanged", ("validation/renamed.json",), ())
    assert record(manifests=[MANIFEST], check=True).files == (FILE,)
    assert record(check=True) == Recorded("rejected", ("validation/renamed.json", FILE), (ABSENT,))


def test_a_record_in_the_working_folder():
    record(out=".")
    assert read_json("two-register.json")["manifest"] == MANIFEST
    assert stale_findings("two-register.json") == []


def test_two_banks_cannot_share_a_record():
    message = "validation/z.json is the record of another bank; rename this one"
    assert refusal(record, manifests=[copy("a/z.json"), copy("b/z.json")]).findings == (
        Finding("RECORD_SETUP", message, file="b/z.json"),
    )


def test_a_record_never_replaces_its_bank():
    assert refusal(record, manifests=[copy("z.json")], out=".").code == "OUTPUT_IS_INPUT"


def test_a_project_without_a_bank():
    message = "there is no bank to record: name a manifest, or keep one in fixtures/NAME/"
    assert refusal(record, "catalogue").findings == (Finding("RECORD_SETUP", message),)


@pytest.mark.parametrize("name", ["items_sha256", "manifest_sha256"])
def test_a_changed_field_is_placed_and_renewed(name):
    change(**{name: 1})
    message = f"{name} was 1, and is now {instrument.verify(MANIFEST).to_json()[name][:12]}"
    if name == "manifest_sha256":
        message += "; it is of the file's bytes, so line ends changed by a checkout or an editor count too"
    finding = at(2, "RECORD_STALE", message, name)
    assert stale_findings(FILE) == [finding]
    assert record() == Recorded("recorded", (FILE,), (noted(finding),))
    assert stale_findings(FILE) == []


@pytest.mark.parametrize(("version", "allowed"), [("3.99.0", True), ("3.10.0", False)])
def test_another_python_is_a_note_only_in_a_check_that_is_not_exact(version, allowed):
    change(
        runtime={"version": version} | instrument.verify(MANIFEST).to_json()["runtime"] | {"version": version}
    )
    message = f'runtime.version was "{version}", and is now "{platform.python_version()}"'
    stale = at(3, "RECORD_STALE", message, "runtime", "version")
    note = noted(replace(stale, code="RECORD_RUNTIME"))
    rejected = Recorded("rejected", (FILE,), (stale,))
    assert stale_findings(FILE) == ([] if allowed else [stale])
    assert record(check=True) == (Recorded("unchanged", (FILE,), (note,)) if allowed else rejected)
    assert record(check=True, exact=True) == rejected
    assert record() == Recorded("recorded", (FILE,), (noted(stale),))


def test_a_bank_that_fails_its_self_check():
    record()
    put_cases("catalogue/two-register.json", CASE | {"expect": "KEY_MISMATCH"})
    why = "case no-key must give KEY_MISMATCH, but gave ITEM_SHAPE"
    assert record() == Recorded("self_check_failed", (FILE,), (Finding("SELF_CHECK_FAILED", why),))
    message = (
        f"its bank no longer passes (SELF_CHECK_FAILED: {why}); once it does, `instrument record` renews it"
    )
    assert stale_findings(FILE) == [Finding("RECORD_STALE", message, file=FILE, line=1)]


@pytest.mark.parametrize("text", ["", "[]", '{"schema": "other", "manifest": "../z.json"}'])
def test_a_strangers_file_names_no_bank(text):
    put("validation/z.json", text)
    message = (
        "this is not a record of `instrument record`, so it cannot be shown to be current; "
        "`foreign = true` takes it as it is"
    )
    assert stale_findings("validation/z.json") == [
        Finding("RECORD_STALE", message, file="validation/z.json", line=1)
    ]
    assert record(check=True).files == (FILE,)


@pytest.mark.parametrize("fields", [{}, {"manifest": 1}, {"manifest": "a\0"}])
def test_a_record_that_names_no_manifest_is_still_ours(fields):
    os.mkdir("validation")
    write_json("validation/z.json", SCHEMA | fields)
    result = record()
    assert (result.status, [(each.code, each.file) for each in result.findings]) == (
        "rejected",
        [("MANIFEST_IO", "validation/(no manifest named)")],
    )


def test_the_size_of_a_saved_record(monkeypatch):
    record()
    size = os.path.getsize(FILE)
    monkeypatch.setattr(limits, "RECORD_BYTES", size)
    assert record(check=True).findings == ()
    monkeypatch.setattr(limits, "RECORD_BYTES", size - 1)
    assert record(check=True).findings == (
        Finding("RECORD_STALE", f"the file is larger than {size - 1:,} bytes", file=FILE),
    )


@pytest.mark.parametrize("fields", [{}, {"runtime": 1}, {"runtime": {"version": "3.99.0"}}])
def test_a_field_that_is_only_named_like_the_version_is_stale(fields):
    os.mkdir("validation")
    write_json(FILE, {"runtime.version": 1} | fields)
    assert at(2, "RECORD_STALE", "runtime.version is gone", "runtime.version") in record(check=True).findings
