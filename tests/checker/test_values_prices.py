"""What each step costs. Prices decide where a comparison gives up, so a new one can change a verdict."""

from fractions import Fraction
from functools import partial

import pytest

from instrument.checker.numeric import gamma
from instrument.checker.numeric.allowance import MAX_WORK
from instrument.checker.numeric.complexes import UNIT, Complexes
from instrument.checker.numeric.reals import HALF, TWO
from tests.checker.enclosures import cases, outcome, point, reals, span, two_to

RANGE = span(5, 6)
LONG = Fraction(2**998 + 1)


def spent(arithmetic, step, arguments):
    outcome(step, *arguments)
    return MAX_WORK - arithmetic.allowance.left


# The step, its arguments, and its price at 352 and at 2,000 bits.
STEPS = {
    "an interval": ("seen", RANGE, 6, 26),
    "1,000 bits rounded": ("interval", LONG, 9, 46),
    "1,024 exact bits": ("exact", 1024, 9, 9),
    "1,000 exact bits": ("exact", 1000, 8, 8),
    "30,000 exact bits": ("exact", 30_000, 1920, 1920),
    "a sum of fractions": ("add", LONG, LONG, 26, 26),
    "a sum of three intervals": ("add", RANGE, RANGE, RANGE, 18, 38),
    "a negation": ("negate", RANGE, 2, 2),
    "a first power": ("whole_power", RANGE, 1, 0, 0),
    "a power of 0": ("whole_power", Fraction(0), 5, 0, 0),
    "a power of -1": ("whole_power", Fraction(-1), 5, 0, 0),
    "a 100th power": ("whole_power", RANGE, 100, 48, 208),
    "a power of 64 bits": ("whole_power", point(1), 2**63, 390, 1690),
    "the floor of a fraction": ("floor", LONG, 8, 8),
    "the floor of an interval": ("floor", RANGE, 12, 52),
    "a square root": ("sqrt", RANGE, 24, 104),
    "exp": ("exp", RANGE, 110, 1306),
    "ln": ("ln", point(1000), 116, 1332),
    "ln near 1": ("ln", point(1 + two_to(-300)), 340, 2048),
    "ln around 1": ("ln", span("1/2", 2), 390, 7832),
    "arctan": ("arctan", point(2**100), 521, 5491),
    "arctan of a vast number": ("arctan", point(2**5000), 833, 14896),
    "cos and sin": ("cos_sin", RANGE, 116, 1332),
}


@pytest.mark.parametrize("row", **cases(STEPS))
def test_the_price_of_a_real_step(row):
    name, *arguments, at_first, at_more = row
    found = [spent(each, getattr(each, name), arguments) for each in (reals(352), reals(2000))]
    assert found == [at_first, at_more]


def test_a_price_is_rounded_down_to_whole_units():
    assert reals(4095).function_price == 4733
    arithmetic = reals(352)
    assert spent(arithmetic, partial(gamma.factorial, arithmetic), [HALF]) == 938


COMPLEX_STEPS = {
    "a real sum": ("add", RANGE, RANGE, 14),
    "i to the 0": ("power", UNIT, Fraction(0), 3),
    "a square root from 0": ("power", span(0, 4), HALF, 24),
    "a look for an odd denominator": ("power", -TWO, RANGE, 312),
    "an exact logarithm": ("log", Fraction(2**800), Fraction(2**500), 86),
}


@pytest.mark.parametrize("row", **cases(COMPLEX_STEPS))
def test_the_price_of_a_step_that_may_be_complex(row):
    name, *arguments, price = row
    arithmetic = reals(352)
    assert spent(arithmetic, getattr(Complexes(arithmetic, real_only=False), name), arguments) == price


COUNTS = {
    "100!": (gamma.factorial, Fraction(100), 5),
    "a factorial that is shifted": (gamma.factorial, point("509/2"), 1102),
    "one that needs no shift": (gamma.factorial, point("511/2"), 704),
    "the largest": (gamma.factorial, span(2**63, 2**63 + 1), 560),
    "half of 1,000": (gamma.binomial, Fraction(1000), Fraction(500), 68),
    "half of 1,001": (gamma.binomial, Fraction(1001), Fraction(500), 68),
    "100 of a million": (gamma.binomial, Fraction(10**6), Fraction(100), 38),
}


@pytest.mark.parametrize("row", **cases(COUNTS))
def test_the_price_of_a_factorial_or_binomial(row):
    function, *arguments, price = row
    arithmetic = reals(400)
    assert spent(arithmetic, partial(function, arithmetic), arguments) == price
