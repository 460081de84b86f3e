"""A record that an earlier release saved is held to what it stated, and to nothing that came later."""

import pytest

from instrument.banks.verdict import Verdict
from instrument.core import releases
from instrument.core.findings import Finding, Severity
from instrument.gate import upgrades
from instrument.gate.records import Recorded, record, stale_findings
from instrument.runs import self_check
from tests.gate.small_projects import CASE, put, put_cases, small_bank
from tests.support import read_json, write_json

FILE = "validation/two-register.json"
RELEASE = read_json(releases.LIST)["releases"][0]
NAME = f"{RELEASE['version']} ({RELEASE['commit'][:7]})"
MADE_BY = f"the record was made by release {NAME}, and is checked again by this one"
NEWER = "these self-check cases pass, and are newer than the record: "
PIN = {"instrument_sha256": RELEASE["digests"]["bank"][0]}


@pytest.fixture
def saved(tmp_path, monkeypatch):
    small_bank(tmp_path, monkeypatch)
    record()
    write_json(FILE, read_json(FILE) | PIN)
    return read_json(FILE)


def unchanged(*notes, file=FILE):
    findings = (Finding("RECORD_RELEASE", note, Severity.NOTE, file=file) for note in notes)
    return Recorded("unchanged", (file,), tuple(findings))


def errors(**options):
    found = [each for each in record(check=True, **options).findings if each.severity is Severity.ERROR]
    assert {each.code for each in found} == {"RECORD_STALE"}
    return [each.message for each in found]


def test_it_passes_with_a_note_unless_the_check_is_exact(saved):
    assert record(check=True) == unchanged(MADE_BY)
    assert stale_findings(FILE) == []
    (message,) = errors(exact=True)
    assert message.startswith(f"instrument_sha256 was {PIN['instrument_sha256'][:12]}, and is now ")


def test_it_is_renewed(saved):
    assert record().status == "recorded"
    assert record(check=True, exact=True) == unchanged()


@pytest.mark.parametrize(
    ("names", "listed"),
    [
        (["b", "c"], "b, c"),
        ([letter * 60 for letter in "abcdefg"], ", ".join(letter * 60 for letter in "abcdefg")[:397] + "..."),
    ],
    ids=["few", "many"],
)
def test_built_in_cases_that_came_later_are_named(saved, names, listed):
    put_cases("catalogue/shared.json", *(CASE | {"name": name} for name in names))
    assert record(check=True) == unchanged(MADE_BY, NEWER + listed)


def test_no_release_brings_a_case_of_the_projects_own(saved):
    put_cases("fixtures/two-register/manifest.negative.json", CASE | {"name": "own"})
    assert sorted(errors()) == ["negative_check_count was 1, and is now 2", "negative_checks[own] is new"]


def test_what_it_stated_must_still_hold(saved):
    saved["negative_checks"][0]["observed_rejection"] = "OTHER"
    write_json(FILE, saved)
    assert errors() == ['negative_checks[no-key].observed_rejection was "OTHER", and is now "ITEM_SHAPE"']


def test_a_field_of_the_first_format_cannot_be_left_out(saved):
    del saved["items_sha256"]
    write_json(FILE, saved)
    assert errors() == ["items_sha256 is new"]


def test_a_later_field_is_compared_only_if_the_record_has_it(saved, monkeypatch):
    to_json = Verdict.to_json
    monkeypatch.setattr(Verdict, "to_json", lambda verdict: to_json(verdict) | {"later": 2})
    assert record(check=True) == unchanged(MADE_BY)
    write_json(FILE, saved | {"later": 1})
    assert errors() == ["later was 1, and is now 2"]


def test_a_release_with_the_same_code_is_not_earlier(saved, monkeypatch):
    record()
    monkeypatch.setattr(upgrades, "earlier_release", lambda work, stored: NAME)
    assert record(check=True) == unchanged()


@pytest.mark.parametrize(
    "fields",
    [
        {"instrument_sha256": "0" * 64},
        {"instrument_sha256": None},
        {"instrument_sha256": RELEASE["digests"]["run"][0]},
        {"negative_checks": None},
    ],
)
def test_a_record_that_no_release_saved_is_stale(saved, fields):
    write_json(FILE, saved | fields)
    found = record(check=True).findings
    assert {each.code for each in found} == {"RECORD_STALE"}
    assert ("instrument_sha256",) in [each.pointer for each in found]


def test_a_file_that_holds_no_object_is_stale(saved):
    put(FILE, "1")
    assert errors() == ["the record was 1, and is now an object"]


def test_the_record_of_a_layer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checks = [("first", "a", "a")]
    monkeypatch.setattr(self_check, "check_runs", lambda _: checks)
    for name in ("keys.csv", "responses.jsonl"):
        put(f"fixtures/runs/{name}", "")
    (file,) = record().files
    write_json(file, read_json(file) | {"code_sha256": RELEASE["digests"]["run"][0]})
    checks.append(("second", "b", "b"))
    assert record(check=True) == unchanged(MADE_BY, NEWER + "second", file=file)
