"""Whole outcomes of the numeric path, and the work that they take."""

from fractions import Fraction

import pytest

from instrument.checker.numeric import allowance
from instrument.checker.numeric.allowance import Allowance, Exhausted
from instrument.checker.values import Agreement, Evaluator, Outcome
from tests.checker.trees import tree

SPENT = Outcome(Agreement.UNDECIDED, "the work allowed for one response is spent")
NEGATIVE_WITNESS = (
    "at x = about -2.16405433619, about 2.16405433619 and about -2.16405433619 differ by about 4.32810867239"
)


def compare(case, evaluator=None):
    """A case may begin with an option, as in `whole: n vs 1`."""
    option, _, pair = case.rpartition(": ")
    options = {option: True} if option else {}
    return (evaluator or Evaluator(b"")).compare(*map(tree, pair.split(" vs ")), **options)


def agree(points, **marks):
    return Outcome(Agreement.AGREE, f"they agree at all {points} points compared", **marks)


def undecided(why, **marks):
    return Outcome(Agreement.UNDECIDED, why, **marks)


def untried(name):
    return undecided(f"no point was found at which {name} changes its formula")


OUTCOMES = {
    "1/2+1/3 vs 5/6": Outcome(Agreement.AGREE, "they are exactly equal"),
    "1/2 vs 1/3": Outcome(Agreement.DIFFER, "1/2 and 1/3 differ by 1/6"),
    "1/0 vs 1": undecided("one side has no value", domains_differ=True),
    # Few points speak for smooth sides, but not at whole values.
    "(x+1)^2 vs x^2+2*x+1": agree(3),
    "quick: (x+1)^2 vs x^2+2*x+1": agree(2),
    "quick: sqrt(x^2) vs abs(x)": undecided("too few points could be compared: 2"),
    "sqrt(x^2) vs abs(x)": agree(16),
    "whole: cos(2*pi*n) vs 1": agree(17),
    "whole: (-1)^(2*n) vs 1": agree(20),
    "tanh(10000+x^2) vs 1": undecided("too few points could be compared: 0"),
    # The far probes cannot be settled here, and need not be.
    "sqrt(4*x^2+4000) vs 2*sqrt(x^2+1000)": agree(28),
    # Domains.
    "sqrt(x)^2 vs x": agree(8, domains_differ=True),
    "sqrt(x*y)^2 vs x*y": agree(22, domains_differ=True),
    "sqrt((x-30)*(31-x)) vs sqrt(x-30)*sqrt(31-x)": agree(5),
    "sqrt(x)+1/0 vs sqrt(x)": undecided("too few points could be compared: 0", domains_differ=True),
    "sqrt(x)+arccot(-1) vs x": undecided(
        "at x = about 0.884986508515, books differ on the arccot of a number that is not positive",
        domains_differ=True,
    ),
    "sqrt(x^2) vs x": Outcome(Agreement.DIFFER, NEGATIVE_WITNESS, agrees_where_positive=True),
    "quick: sqrt(x^2) vs x": Outcome(Agreement.DIFFER, NEGATIVE_WITNESS, agrees_where_positive=True),
    # A switch must be seen to take each formula, unless it cannot switch or both sides have it.
    "floor(x+1) vs floor(x)+1": agree(16),
    "floor(1/(2+x^2)) vs 0": untried("floor"),
    "max(x,-x,1) vs max(abs(x),1)": agree(16),
    "max(x,-x,-1) vs abs(x)": untried("max"),
    "min(x,-x,1) vs -abs(x)": untried("min"),
    "abs(x^2+1) vs x^2+1": agree(16),
    "whole: abs(m*n) vs m*n": agree(32),
    "abs(x+i) vs sqrt(x^2+1)": agree(16),
    "abs((i*x)^2) vs x^2": untried("abs"),
    "abs(x^2-x+1) vs x^2-x+1": untried("abs"),
    "x^2-x+1 vs abs(x^2-x+1)": untried("abs"),
    "abs(x^2+1)+abs(x^2-x+1) vs 2*x^2-x+2": untried("abs"),
    "abs(x)+abs(x^2-x+1) vs sqrt(x^2)+x^2-x+1": untried("abs"),
    "abs(x^2-x+1)*2 vs abs(x^2-x+1)+abs(x^2-x+1)": agree(16),
    # These differ: between 1 and 1.001, and past e^1000.
    "max(0,(x-1)*(1001/1000-x)) vs 0": untried("max"),
    "min(ln(x),1000)+x vs ln(x)+x": untried("min"),
    # Logarithms below a root are no obstacle in themselves.
    "sqrt(4+4*ln(x)) vs 2*sqrt(1+ln(x))": agree(9),
    "sqrt(2*ln(n+1)/n) vs sqrt(2*ln(n+1))/sqrt(n)": agree(8, domains_differ=True),
}


@pytest.mark.parametrize("case", OUTCOMES)
def test_an_outcome_gives_its_reason_and_marks(case):
    assert compare(case) == OUTCOMES[case]


@pytest.mark.parametrize(
    "case",
    [
        "sqrt((ln(x)-100)^2)+x vs 100-ln(x)+x",
        "sqrt(ln(x)^2-200*ln(x)+10000)+x vs 100-ln(x)+x",
        "sqrt((log(2,x)-5000)^2)+x^2 vs 5000-log(2,x)+x^2",
        "arcsin(sin(ln(x^2+1)/1000))+x vs ln(x^2+1)/1000+x",
    ],
)
def test_a_change_of_formula_that_a_huge_term_hides_is_no_agreement(case):
    assert compare(case).agreement is not Agreement.AGREE


def test_agreement_at_negative_values_says_nothing_of_positive_ones():
    # Both sides are defined only below 0, and are equal only above -1000.
    outcome = compare("sqrt(-x)*sqrt((x+1000)^2) vs sqrt(-x)*(x+1000)")
    assert (outcome.agreement, outcome.agrees_where_positive) == (Agreement.DIFFER, False)


def test_every_number_written_has_points_beside_it():
    assert compare("sqrt(((x-500)*(x-501))^2)+7 vs (x-500)*(x-501)+7").agreement is Agreement.DIFFER


# Work is counted and not timed, so each comparison needs the same allowance on every machine.
WORK = {
    "1 vs 1": 30,
    "e^2 vs exp(2)": 291,
    "x+y vs y+x": 443,
    "f(x,y)*2 vs f(x,y)+f(x,y)": 2333,
    "sqrt(x^2)*y vs x*y": 4713,
    "sqrt(x*y) vs sqrt(y*x)": 7656,
    "floor(1/(2+x^2)) vs -floor(1/(2+x^2))": 5729,
    "sqrt(4*x^2+4000) vs 2*sqrt(x^2+1000)": 11476,
    "sqrt((x-30)*(31-x)) vs sqrt(x-30)*sqrt(31-x)": 9176,
}


@pytest.mark.parametrize("case", WORK)
def test_a_comparison_needs_exactly_its_work(case, monkeypatch):
    unhindered = compare(case)
    monkeypatch.setattr(allowance, "MAX_WORK", WORK[case])
    assert compare(case) == unhindered
    monkeypatch.setattr(allowance, "MAX_WORK", WORK[case] - 1)
    assert compare(case) != unhindered


def test_once_the_work_is_spent_nothing_more_is_compared(monkeypatch):
    monkeypatch.setattr(allowance, "MAX_WORK", 100)
    evaluator = Evaluator(b"")
    assert compare("x+x vs 2*x", evaluator) == SPENT
    assert compare("1 vs 1", evaluator) == SPENT
    assert evaluator.enclose(tree("1")) is None


def test_a_witness_outlasts_the_work_but_says_nothing_of_positive_values(monkeypatch):
    monkeypatch.setattr(allowance, "MAX_WORK", 1000)
    assert compare("sqrt(x^2) vs x") == Outcome(Agreement.DIFFER, NEGATIVE_WITNESS)


def test_an_allowance_can_be_spent_to_the_last_unit():
    work = Allowance()
    work.spend(allowance.MAX_WORK - 1)
    work.spend(1)
    with pytest.raises(Exhausted):
        work.spend(1)


@pytest.mark.parametrize(("work", "expected"), [(11, (-2, -2)), (10, None)], ids=["enough", "one short"])
def test_an_enclosure_needs_exactly_its_work(work, expected, monkeypatch):
    monkeypatch.setattr(allowance, "MAX_WORK", work)
    assert Evaluator(b"").enclose(tree("-2")) == expected


@pytest.mark.parametrize(("text", "value"), [("abs(-2)", 2), ("sqrt(-4)^2", -4)])
def test_a_real_constant_is_enclosed_whatever_its_steps(text, value):
    assert Evaluator(b"").enclose(tree(text)) == (value, value)


@pytest.mark.parametrize(("cancelled", "precision"), [(252, 352), (253, 1056), (1200, 4096)])
def test_an_enclosure_takes_the_first_precision_that_is_enough(cancelled, precision):
    low, high = Evaluator(b"").enclose(tree(f"pi+2^{cancelled}-2^{cancelled}"))
    assert high - low == Fraction(2, 2 ** (precision - cancelled))
    assert high - low <= low / 2**100
