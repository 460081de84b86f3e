"""One page set against its facts: the figures listed, the findings made and the fixes offered."""

from fractions import Fraction

import pytest

from instrument.core.findings import Finding, Severity
from instrument.gate import page_check
from instrument.gate.facts import Value
from instrument.gate.page import Page
from instrument.gate.page_check import PageCheck, StatedFigure
from instrument.gate.phrases import Phrase
from instrument.gate.setup import Setup

TEXTS = {"n": "7", "m": "9", "same": "7", "share": "0.342", "rate": "34.2", "whole": "1"}
VALUES = {name: Value(Fraction(text), text, False) for name, text in TEXTS.items()}
UNREADABLE = "; the figure cannot be read without a guess, so write it like 1,319 or 34.2"
NO_SHARE = '; that is not a share from 0 to 1, so if it is a percentage add unit = "percent"'
RESCALED = (
    "; they differ by a factor of 100, so --fix leaves it:"
    ' if the page is right, give the fact unit = "percent" or scale = 100'
)


@pytest.fixture
def checked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(source, *claims):
        (tmp_path / "a.html").write_text(source, "utf-8")
        return PageCheck(Page("a.html"), [Phrase.parse(claim) for claim in claims], VALUES)

    return check


def findings(check, unclaimed="review", text=""):
    return list(check.findings(Setup("gate.toml", (), (), (), unclaimed, text)))


def test_figures_are_listed_in_the_order_of_the_page(checked):
    source = "At +34.2 Percent,\nat 12%, has Six, has 9k,\nsaw 3, saw 4k"
    check = checked(source, "saw {unknown}", "has {n}", "at {share}")
    assert [stated for _, stated in check.figures] == [
        StatedFigure("a.html", 1, 4, "share", "+34.2 Percent", "+34.2 Percent", "0.342", True),
        StatedFigure("a.html", 2, 4, "share", "12%", "34%", "0.342", False),
        StatedFigure("a.html", 2, 13, "n", "Six", "Seven", "7", False),
        StatedFigure("a.html", 2, 22, "n", "9k", "7", "7", False),
        StatedFigure("a.html", 3, 5, "unknown", "3", None, None, False),
        StatedFigure("a.html", 3, 12, "unknown", "4k", None, None, False),
    ]


def test_a_figure_that_agrees_is_its_own_true_form(checked):
    ((_, stated),) = checked("has 007", "has {n}").figures
    assert (stated.true, stated.agrees) == ("007", True)


@pytest.mark.parametrize(
    ("stated", "fact", "code", "true", "fix"),
    [
        ("8", "n", "GATE_MISMATCH", "7", "7"),
        ("eight", "n", "GATE_MISMATCH", "seven (7)", "seven"),
        ("TEN percent", "share", "GATE_MISMATCH", "THIRTY-FOUR percent (0.342)", "THIRTY-FOUR percent"),
        ("0.5", "share", "GATE_MISMATCH", "0.3 (0.342)", "0.3"),
        ("99.5%", "whole", "GATE_MISMATCH", "100.0% (1)", "100.0%"),
        ("3.11", "n", "GATE_MISMATCH", "7.00 (7)", None),
        ("8/9", "n", "GATE_MISMATCH", "7", None),
        ("1<b>2</b>", "n", "GATE_MISMATCH", "7", None),
        ("34.2%", "rate", "GATE_MISMATCH", f"34.2{NO_SHARE}", None),
        ("34.2", "share", "GATE_MISMATCH", f"0.3 (0.342){RESCALED}", None),
        ("0.34%", "share", "GATE_MISMATCH", f"34.20% (0.342){RESCALED}", None),
        ("34,2", "rate", "GATE_FIGURE", f"34.2{UNREADABLE}", None),
    ],
)
def test_a_wrong_figure(checked, stated, fact, code, true, fix):
    line = f"It has {stated} now."
    check = checked(f"Title\n{line}\nEnd", f"has {{{fact}}}")
    shown = {"8/9": "8", "1<b>2</b>": "12"}.get(stated, stated)
    message = f"{fact} is stated as {shown}, but is {true}"
    assert findings(check) == [Finding(code, message, file="a.html", line=2, column=8, excerpt=line)]
    assert [each.true for each in check.fixes.values()] == ([fix] if fix else [])


@pytest.mark.parametrize("claim", ["has {n}", "has {unknown}"])
def test_nothing_is_said_of_a_true_figure_or_an_unknown_fact(checked, claim):
    check = checked("has 7", claim)
    assert (findings(check), check.fixes) == ([], {})


@pytest.mark.parametrize(
    ("stated", "other", "fixes"),
    [("8", "same", ["7"]), ("8", "m", []), ("9", "m", []), ("8", "unknown", [])],
)
def test_two_claims_must_want_the_same_fix(checked, stated, other, fixes):
    check = checked(f"has {stated} items", "has {n}", f"{{{other}}} items")
    assert [each.true for each in check.fixes.values()] == fixes


def test_a_missing_claim_says_where_it_is_made_and_what_is_true(checked):
    claim = "{n} of {unknown} or {share}"
    text = f'[tool.instrument.gate]\n# "{claim}"\nclaims = [\n"has {{m}}",\n"{claim}"]'
    message = f'the page does not say "{claim}" (gate.toml:5); n is 7; share is 0.342'
    assert findings(checked("has 9", "has {m}", claim), text=text) == [
        Finding("GATE_CLAIM_MISSING", message, file="a.html", line=1)
    ]


@pytest.mark.parametrize(
    ("claims", "codes"),
    [
        (["has {n} items"], ["GATE_FIGURE"]),
        (["has {n} items", "{n} ± {m}"], ["GATE_CLAIM_MISSING"]),
    ],
)
def test_a_near_miss_is_not_also_missing(checked, claims, codes):
    assert [each.code for each in findings(checked("has 7 ± 9 items", *claims))] == codes


@pytest.mark.parametrize("mode", ["review", "error", "ignore"])
def test_a_ratio_needs_a_claim_on_both_sides(checked, mode):
    check = checked("got 7 of 9\nhas 7 Of 12 now", "got {n} of {m}", "has {n}")
    expected = [] if mode == "ignore" else [("GATE_UNCLAIMED", Severity(mode), 2, 5)]
    assert [(each.code, each.severity, each.line, each.column) for each in findings(check, mode)] == expected


def test_an_unclaimed_ratio_is_quoted_as_the_page_has_it(checked):
    (found,) = findings(checked("It has 7 Of 12 now"))
    assert found.message == 'no claim checks both sides of "7 Of 12"'


def test_a_scaled_figure_is_quoted_with_its_scale(checked):
    ((figure, stated),) = checked("has 7 bn rows", "has {n}").figures
    assert (stated.stated, stated.agrees, figure.percent) == ("7 bn", False, False)


def test_findings_stop_one_past_the_cap(checked, monkeypatch):
    monkeypatch.setattr(page_check, "FINDINGS", 1)
    found = findings(checked("has 8 of 9\n" * 3, "has {n}"))
    assert [(each.code, each.line) for each in found] == [
        (code, line) for code in ("GATE_MISMATCH", "GATE_UNCLAIMED") for line in (1, 2)
    ]
