"""A saved validation record is judged by its rows."""

import pytest

from instrument.core.findings import Finding
from instrument.gate.validation import faults, is_validation, totals

ROW = {"case": "a", "expected_rejection": "X", "observed_rejection": "X"}
RECORD = {"status": "accepted", "accepted_fixture_count": 2, "negative_checks": [ROW]}


@pytest.mark.parametrize(
    "fields",
    [
        RECORD,
        RECORD | {"items": [1, 2], "negative_check_count": 1},
        RECORD | {"accepted_fixture_count": 0, "negative_checks": []},
    ],
)
def test_a_sound_record(fields):
    assert is_validation(fields)
    assert list(faults(fields)) == []


def test_totals_come_from_the_rows():
    fields = RECORD | {"accepted_fixture_count": 5, "negative_checks": [ROW, {"passed": True}, ROW]}
    assert totals(fields) == {"accepted_items": 5, "checks": 3, "passed_checks": 2}


@pytest.mark.parametrize(
    ("fields", "recognised"),
    [
        (list(RECORD), False),
        ({"negative_checks": []}, False),
        ({"accepted_fixture_count": 1}, False),
        ({"accepted_fixture_count": 1, "negative_checks": {}}, True),
    ],
)
def test_something_else(fields, recognised):
    message = "a validation record has accepted_fixture_count and a list of negative_checks"
    assert is_validation(fields) is recognised
    assert list(faults(fields)) == [Finding("GATE_RECORD", message)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"status": "rejected"}, 'the status is "rejected", not accepted'),
        ({"accepted_fixture_count": -1}, "accepted_fixture_count is -1, not a count"),
        ({"accepted_fixture_count": True}, "accepted_fixture_count is true, not a count"),
        ({"accepted_fixture_count": "2"}, 'accepted_fixture_count is "2", not a count'),
        (
            {"accepted_fixture_count": 2, "items": [1]},
            "accepted_fixture_count states 2, but items is a list of 1",
        ),
        ({"accepted_fixture_count": 2, "items": "ab"}, 'accepted_fixture_count states 2, but items is "ab"'),
        ({"negative_check_count": 2}, "negative_check_count states 2, but negative_checks is a list of 1"),
        (
            {"negative_check_count": True},
            "negative_check_count states true, but negative_checks is a list of 1",
        ),
    ],
)
def test_a_faulty_field(change, message):
    assert list(faults(RECORD | change)) == [Finding("GATE_RECORD", message, pointer=(next(iter(change)),))]


@pytest.mark.parametrize(
    ("row", "case", "expected", "observed"),
    [
        (ROW | {"observed_rejection": "Y", "passed": True}, '"a"', '"X"', '"Y"'),
        (ROW | {"expected_rejection": " ", "observed_rejection": " "}, '"a"', '" "', '" "'),
        (ROW | {"expected_rejection": 1, "observed_rejection": 1}, '"a"', "1", "1"),
        ({"case": "a"}, '"a"', "null", "null"),
        (True, "null", "null", "null"),
    ],
)
def test_a_row_that_did_not_pass(row, case, expected, observed):
    message = f"the check {case} did not pass: it expected {expected} and observed {observed}"
    assert list(faults(RECORD | {"negative_checks": [ROW, row]})) == [
        Finding("GATE_ROW", message, pointer=("negative_checks", 1))
    ]
