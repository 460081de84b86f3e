"""A spreadsheet's total row is pointed out, and stays in every count."""

import pytest

import instrument
from tests.runs.builders import BAD, GOOD, graded


def places(result):
    found = [each for each in result.findings if each.code == "TOTAL_ROW"]
    for each in found:
        assert each.severity == "review"
        assert "looks like a total row" in each.message and "delete it" in each.message
    return [(each.item_id, each.file, each.line) for each in found]


@pytest.mark.parametrize("name", ["Total", "Totals", "Sum", "Grand Total", "TOTAL:"])
def test_in_the_keys(tmp_path, name):
    run = graded(tmp_path, GOOD, keys=f"id,key\na,1\n{name},1\n")
    audit = instrument.audit_keys(tmp_path / "keys.csv")
    assert places(run) == places(audit) == [(name, str(tmp_path / "keys.csv"), 3)]
    assert (run.workers["default"]["accuracy"], audit.items) == (0.5, 2)
    assert audit.cause.code == "NOTHING_CHECKED"


def test_in_the_responses(tmp_path):
    run = graded(tmp_path, GOOD, BAD, {"id": "Total", "response": "4"})
    assert places(run) == [("Total", str(tmp_path / "responses.jsonl"), 3)]
    assert run.workers["default"]["attempts"] == 3


def test_in_both(tmp_path):
    run = graded(tmp_path, GOOD, {"id": "Total", "response": "1"}, keys="id,key\na,1\nTotal,1\n")
    assert [line for _, _, line in places(run)] == [3, 2]


def test_items_that_only_have_such_a_name(tmp_path):
    run = graded(tmp_path, {"id": "Total", "response": "1"}, keys="id,key\nTotal,1\nsum,2\n")
    assert places(run) == places(instrument.audit_keys(tmp_path / "keys.csv")) == []
