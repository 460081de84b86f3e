"""Findings, refusals and the registry of codes, as whole values."""

import copy

import pytest

from instrument.core import codes
from instrument.core.findings import (
    Finding,
    Refusal,
    Severity,
    capped,
    clip,
    findings_json,
    has_error,
)
from instrument.core.pointers import pointer_to, steps_of
from instrument.core.progress import advance, counted, listening
from tests.support import refusal

FULL = Finding("A", "wrong", item_id="one", file="f", line=2, column=3, excerpt="x", working=("s", "t"))
FULL_JSON = {
    "code": "A",
    "severity": "error",
    "item_id": "one",
    "file": "f",
    "line": 2,
    "message": "wrong",
    "column": 3,
    "working": ["s", "t"],
}
NOTE = Finding("N", "remark", Severity.NOTE)
NOTE_JSON = {"code": "N", "severity": "note", "message": "remark"} | dict.fromkeys(
    ("item_id", "file", "line")
)


def test_a_refusal_as_json_and_as_text():
    refused = Refusal.of([NOTE, FULL])
    expected = {"status": "rejected", "code": "A", "item_id": "one", "findings": [FULL_JSON, NOTE_JSON]}
    assert refused.to_json() == findings_json([FULL, NOTE]) == expected
    assert (str(refused), refused.code, refused.args) == ("A: wrong", "A", ("A", "wrong"))
    assert copy.copy(refused).findings == (FULL, NOTE)


def test_without_an_error_a_result_has_only_its_findings():
    assert findings_json([NOTE]) == {"findings": [NOTE_JSON]}
    assert [has_error(each) for each in ([], [NOTE], [NOTE, FULL])] == [False, False, True]


def test_a_fault_of_the_tool_is_no_rejection():
    assert Refusal("A", "", own_fault=True).to_json()["status"] == "internal_error"


def test_a_place_is_filled_in_or_moved():
    assert Refusal("A", "m", line=1).placed(line=5, file="f").findings == (
        Finding("A", "m", file="f", line=1),
    )
    assert Finding("A", "m", line=1, column=2).on_line(7) == Finding("A", "m", line=7, column=2)


def test_findings_past_the_cap_become_one_note():
    assert capped((FULL,) * 1000, 1000) == [FULL] * 1000
    note = Finding("TOO_MANY_FINDINGS", "there are more than these 1,000", Severity.NOTE)
    assert capped((FULL,) * 1001, 1000) == [FULL] * 1000 + [note]


def test_long_text_is_clipped_to_its_width():
    assert (clip("x" * 60), clip("x" * 61)) == ("x" * 60, "x" * 57 + "...")
    assert (clip("abcde", 5), clip("abcdef", 5)) == ("abcde", "ab...")


@pytest.mark.parametrize(
    ("text", "steps"), [("", []), ("/", [""]), ("/a/0", ["a", "0"]), ("/a~1b/~0/~01", ["a/b", "~", "~1"])]
)
def test_a_pointer_as_text_and_back(text, steps):
    assert (steps_of(text), pointer_to(steps)) == (steps, text)


def test_progress_is_heard_only_within_the_block():
    heard = []
    with listening(lambda *report: heard.append(report)):
        assert list(counted(range(1000), "reading", 1200)) == list(range(1000))
        assert len(list(counted(range(499), "too few to report"))) == 499
        with listening(None):
            advance("silenced", 1)
        advance("writing", 3)
    advance("afterwards", 4)
    assert heard == [("reading", 500, 1200), ("reading", 1000, 1200), ("writing", 3, None)]


def test_the_registry_is_in_the_order_of_the_checks():
    names = list(codes.registry())
    assert names.index("MANIFEST_IO") < names.index("MANIFEST_SIZE") < names.index("KEY_MISMATCH")
    assert names.index("KEY_MISMATCH") < names.index("BASELINE_FORMAT")


def test_a_code_is_explained_however_it_is_typed():
    explained = codes.explain(" manifest-io\n").to_json()
    assert list(explained) == ["code", "area", "rule", "example", "remedy"]
    assert (explained["code"], explained["area"]) == ("MANIFEST_IO", "Manifests and pins")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("row_siz", "there is no code ROW_SIZ; did you mean ROW_SIZE?"),
        ("abcdef", "there is no code ABCDEF; did you mean ABCDEFG or ABCDEFGH or ABCDEFGHI?"),
        ("?", "there is no code ?; `instrument explain` lists them all"),
        ("q" * 61, f"there is no code {'Q' * 57}...; `instrument explain` lists them all"),
    ],
)
def test_an_unknown_code_gets_up_to_three_near_ones(monkeypatch, typed, message):
    known = dict.fromkeys(["ROW_SIZE", "ABCDEFG", "ABCDEFGH", "ABCDEFGHI", "ABCDEFGHIJ"])
    monkeypatch.setattr(codes, "registry", lambda: known)
    assert refusal(codes.explain, typed).findings == (Finding("UNKNOWN_CODE", message),)
