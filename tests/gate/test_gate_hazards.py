"""Pages on which a careless gate would pass a false figure or rewrite a true one."""

import pytest

from instrument.gate.page import Page
from tests.gate.test_gate_pages import gated
from tests.support import codes

SCORE, COUNT = ("0.342", "scores {n} on"), ("7", "{n} tests")


def left(folder, page, fact):
    result = gated(folder, page, *fact, fix=True)
    assert (folder / "README.md").read_text("utf-8") == page
    return result


def places(result):
    return [(each.code, each.line, each.column) for each in result.findings]


def test_an_autolink_is_placed_and_never_rewritten(tmp_path):
    result = left(tmp_path, "See <https://x.org/%31?q=12> tests. 7 tests", COUNT)
    assert places(result) == [("GATE_MISMATCH", 1, 26)]


def test_a_span_that_is_not_the_figure_is_not_rewritten(tmp_path):
    (tmp_path / "a.md").write_text("has 5 tests")
    page = Page(str(tmp_path / "a.md"))
    (figure,) = page.prose.figures
    assert page.can_rewrite(figure)
    page._visible.starts[figure.start] -= 1
    assert not page.can_rewrite(figure)


@pytest.mark.parametrize(("stated", "value"), [("34.2", "0.342"), ("0.8%", "0.8"), ("0.342", "34.2")])
def test_another_unit_gets_a_hint(tmp_path, stated, value):
    (finding,) = left(tmp_path, f"| ours | {stated} |\n|-|-|", (value, "ours {n}")).findings
    assert finding.code == "GATE_MISMATCH"
    assert 'unit = "percent" or scale = 100' in finding.message


@pytest.mark.parametrize(
    ("page", "code"),
    [
        *((f"{each} tests", "GATE_FIGURE") for each in ("2024-05-01", "10-20", "10–20", "12:30", "9k")),
        *((f"{each} tests", "GATE_MISMATCH") for each in ("Python 3.11", "3/4", "3 / 4", "7<sup>1</sup>")),
        *((f"[5 tests]{each}\n\n[5 tests]: /x", "GATE_MISMATCH") for each in ("", "[]")),
    ],
)
def test_another_number_is_not_rewritten(tmp_path, page, code):
    assert codes(left(tmp_path, page, COUNT)) == [code]


def test_a_numerator_is_not_rewritten_alone(tmp_path):
    assert places(left(tmp_path, "passes 3/4", ("7", "passes {n}"))) == [("GATE_MISMATCH", 1, 8)]


@pytest.mark.parametrize(
    ("page", "claim", "fixed"),
    [
        ("3/4 tests", "{n}/{n} tests", "7/7 tests"),
        ("3/9 tests", "{n}/9 tests", "7/9 tests"),
        ("0 tests", "{n} tests", "7 tests"),
        ("12<br>345 tests", "{n} tests", "12<br>7 tests"),
        ("12\\\n345 tests", "{n} tests", "12\\\n7 tests"),
        ("GPT-4 100 tests", "{n} tests", "GPT-4 7 tests"),
        ("H100&nbsp;100 tests", "{n} tests", "H100&nbsp;7 tests"),
    ],
)
def test_only_the_claimed_number_is_fixed(tmp_path, page, claim, fixed):
    assert gated(tmp_path, page, "7", claim, fix=True).status == "accepted"
    assert (tmp_path / "README.md").read_text("utf-8") == fixed


@pytest.mark.parametrize(
    "stated", ["99%[^1]", "99%<sup>1</sup>", "99%\\*", "~99%", "$99\\%$", "99.9 ± 0.2%", "９９%"]
)
def test_a_marked_second_occurrence_is_refused(tmp_path, stated):
    result = left(tmp_path, f"scores 34.2% on\n\nscores {stated} on", SCORE)
    assert places(result) == [("GATE_FIGURE", 3, 8)]


def test_a_suffix_is_refused(tmp_path):
    assert places(left(tmp_path, "size 7.\n\nsize 9k", ("7", "size {n}"))) == [("GATE_FIGURE", 3, 6)]


def test_other_prose_is_not_a_near_miss(tmp_path):
    assert codes(left(tmp_path, "scores 34.2% on, and scores 3 more points on", SCORE)) == []
    assert codes(left(tmp_path, "~7 tests in 2024. Tests on v2 tests (see 3) tests", COUNT)) == []


@pytest.mark.parametrize("opening", ["a <template>", "a <style>", "a <script>", "a <b hidden>", "<!--"])
def test_an_unclosed_unseen_part_is_refused(tmp_path, opening):
    result = left(tmp_path, f"7 tests\n\n{opening}\n\n9 tests", COUNT)
    assert places(result) == [("GATE_PAGE", 3, opening.index("<") + 1)]


@pytest.mark.parametrize("page", ["<p hidden>7 tests</p>", "<div hidden><div></div>7 tests</div>"])
def test_hidden_text_is_not_a_claim(tmp_path, page):
    assert codes(left(tmp_path, page, COUNT)) == ["GATE_CLAIM_MISSING"]
    assert codes(left(tmp_path, f"{page}\n\n<img hidden> `<style>` 7 tests", COUNT)) == []
