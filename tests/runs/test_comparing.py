from statistics import fmean, pstdev

import pytest

from instrument.runs.comparing import compare
from tests.support import refusal
from tests.triggers.reports import graded, one_item


def rows(worker, **answers):
    return [{"id": item, "worker": worker, "response": a} for item, each in answers.items() for a in each]


def test_two_workers_are_paired_by_item(tmp_path, cli):
    given = rows("x", a="11", b="10", c="11") + rows("y", a="11", b="111")
    run = graded(tmp_path, dict.fromkeys("abc", 1), given)
    found = cli("compare", run, "--json").json
    padded = [0, 0.5, -1, 1, -1]
    assert found["difference"] == pytest.approx(-0.5 / 3)
    assert found["interval"]["upper"] == pytest.approx(fmean(padded) + 1.959964 * pstdev(padded) / 5**0.5)
    assert [(row["item_id"], row["difference"]) for row in found["flipped"]] == [("b", 0.5), ("c", -1)]
    assert (found["first"]["control_errors"], found["second"]["control_errors"]) == (0, 1)
    assert compare(run, workers=["y", "x"]).to_json()["difference"] == -found["difference"]
    assert "0/1 (1 errored)" in cli("compare", run).out


def test_unpaired_items_are_named_and_left_out(tmp_path, cli):
    first = graded(tmp_path / "1", {"a": 1, "b": 1}, rows("x", a="1", b="0"))
    second = graded(tmp_path / "2", {"c": 1, "b": 1}, rows("y", b="1", c="0"))
    found = compare(first, second).to_json()
    assert (found["paired_items"], found["difference"]) == (1, 1)
    assert (found["first"]["unpaired_items"], found["second"]["unpaired_items"]) == (["a"], ["c"])
    assert "1 item only in the second: c" in cli("compare", first, second).out


def test_other_keys_or_other_items_are_refused(tmp_path):
    first = one_item(tmp_path / "1")
    (finding,) = refusal(compare, first, one_item(tmp_path / "2", 2)).findings
    assert (finding.code, finding.item_id) == ("COMPARE_ITEMS", "a")
    assert refusal(compare, first, graded(tmp_path / "3", {"z": 1}, rows("x", z="1"))).code == "COMPARE_ITEMS"


@pytest.mark.parametrize("runs", [1, 2])
@pytest.mark.parametrize("workers", ["", "xq", "xyz"])
def test_sides_are_never_guessed(tmp_path, runs, workers):
    run = graded(tmp_path, {"a": 1}, [row for name in "xyz" for row in rows(name, a="1")])
    assert refusal(lambda: compare(*[run] * runs, workers=list(workers))).code == "COMPARE_WORKERS"
