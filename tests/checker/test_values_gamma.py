"""Factorials and binomials, against `math` and against mpmath's own gamma function."""

import math
from fractions import Fraction

import pytest

from instrument.checker.numeric import gamma
from instrument.checker.numeric.intervals import DOWN, UP, magnitude
from instrument.checker.numeric.reals import HALF, ONE, ZERO
from tests.checker.enclosures import (
    ORACLE,
    OUT_OF_RANGE,
    UNDEFINED,
    assert_holds,
    assert_tight,
    cases,
    ends,
    outcome,
    point,
    precise,
    reals,
    span,
    two_to,
    vast,
)

# Enough to check 64 bits. mpmath's gamma function is slow to start at more.
COARSE = ORACLE.clone()
COARSE.prec = 160
POLE = "a factorial is taken of what may be a negative whole number"
MAYBE_WHOLE = "a binomial of a negative whole number is taken at what may be a whole number"

FACTORIALS = {
    "0": (ZERO, ONE),
    "20": (Fraction(20), 2_432_902_008_176_640_000),
    "an odd float": (point(5), 120),
    "an even float": (point(6), 720),
    "-1": (-ONE, UNDEFINED),
    "-3 as a float": (point(-3), UNDEFINED),
    "around -1": (span("-9/8", "-7/8"), POLE),
    "around -2": (span("-17/8", "-15/8"), "a divisor cannot be told from 0"),
    "2^64": (two_to(64), OUT_OF_RANGE),
    "a vast float": (vast(2**40), OUT_OF_RANGE),
}


@pytest.mark.parametrize(("x", "expected"), **cases(FACTORIALS))
def test_an_exact_factorial_or_the_reason_for_none(x, expected):
    assert outcome(gamma.factorial, reals(), x) == expected


@pytest.mark.parametrize("x", ["1/2", "-1/2", "1/3", "-1023/1024", "-3/2", "-16/3", "125/2", "129/2", 3000])
def test_a_factorial_is_enclosed(x):
    assert_tight(gamma.factorial(reals(), Fraction(x)), COARSE.factorial(precise(x)), lost=19)


@pytest.mark.parametrize(("low", "high"), [(2, 3), (0, 1), ("-7/8", "-3/4"), ("-13/8", "-11/8"), (100, 101)])
def test_the_factorial_of_a_range_holds_that_of_its_ends_and_middle(low, high):
    tried = low, high, (Fraction(low) + Fraction(high)) / 2
    assert_holds(gamma.factorial(reals(), span(low, high)), *(COARSE.factorial(precise(x)) for x in tried))


def test_few_bits_take_few_terms_of_a_series_that_diverges():
    assert_tight(gamma.factorial(reals(16), HALF), ORACLE.sqrt(ORACLE.pi) / 2, precision=16, lost=10)


def test_bounds_right_beside_a_pole():
    low, high = ends(gamma.factorial(reals(), -1 + two_to(-5000)))
    assert 1 - two_to(-50) < low / 2**5000 < 1 < high / 2**5000 < 1 + two_to(-50)


def test_a_tiny_float_is_no_whole_number():
    assert_tight(gamma.factorial(reals(), vast(-(2**40))), 1, lost=12)


def test_the_gamma_function_of_a_tiny_float_is_its_reciprocal():
    assert magnitude(gamma._gamma(reals(), vast(-(2**60)))) == 2**60 + 1


def test_the_most_bits_of_a_factorial():
    low, high = ends(gamma.factorial(reals(1152), -HALF))
    pi_low, pi_high = ends(reals(1200).pi())
    assert low**2 < pi_low < pi_high < high**2 < low**2 + two_to(-1100)
    assert outcome(gamma.factorial, reals(1153), HALF) == "a factorial is not computed to more than 1152 bits"


@pytest.mark.parametrize(
    ("x", "masked"),
    [(3 * two_to(-32), 60 + 62 + 1), (Fraction(2049, 2), 22 + 20 + 1)],
    ids=["small", "large"],
)
def test_a_factorial_far_from_1_in_size_could_mask_a_difference(x, masked):
    # Twice its magnitude, twice the gap in x + 1, and the one bit of that 1.
    arithmetic = reals()
    gamma.factorial(arithmetic, point(x))
    assert arithmetic.masking_bits == masked


@pytest.mark.parametrize("top", [0, 1, 5, -1, -4, "1/2", "-7/3"])
def test_a_binomial_is_a_falling_product_over_a_factorial(top):
    top = Fraction(top)
    assert gamma.binomial(reals(), top, -ONE) == 0
    for k in (*range(8), 64):
        expected = Fraction(math.prod(top - step for step in range(k)), math.factorial(k))
        assert gamma.binomial(reals(), top, Fraction(k)) == expected, k


BINOMIALS = {
    "nearly all of very many": (Fraction(10**30), Fraction(10**30 - 1), 10**30),
    "all of very many": (Fraction(10**30), Fraction(10**30), 1),
    "very many of few": (Fraction(3), Fraction(10**30), 0),
    "very many of -1": (-ONE, Fraction(10**30 + 1), -1),
    "a hundred of very many": (Fraction(10**30), Fraction(100), math.comb(10**30, 100)),
    "one more than a half": (HALF, HALF + 1, ZERO),
    "a half of -3": (Fraction(-3), HALF, UNDEFINED),
    "a range of -3": (Fraction(-3), span("9/4", "5/2"), UNDEFINED),
    "what may be 2 of -3": (Fraction(-3), span(2, "5/2"), MAYBE_WHOLE),
    "what may be 2 of -1": (-ONE, span("3/2", 2), MAYBE_WHOLE),
    "what may be 1 of 0": (ZERO, span("7/8", "9/8"), POLE),
}


@pytest.mark.parametrize(("top", "bottom", "expected"), **cases(BINOMIALS))
def test_an_exact_binomial_or_the_reason_for_none(top, bottom, expected):
    assert outcome(gamma.binomial, reals(), top, bottom) == expected


@pytest.mark.parametrize(
    ("top", "bottom"), [(5, "1/2"), (0, "1/2"), ("1/2", "1/2"), ("5/2", "3/2"), ("1/2", 65), (20_000, 10_000)]
)
def test_a_binomial_is_enclosed(top, bottom):
    found = gamma.binomial(reals(), Fraction(top), Fraction(bottom))
    assert_tight(found, COARSE.binomial(precise(top), precise(bottom)), lost=23)


@pytest.mark.parametrize("count", [1, 2, 3, 9])
def test_a_rising_product_is_rounded_one_way(count):
    for z in (Fraction(top, bottom) for top in (1, 3, 77, 127, 255) for bottom in (2, 256, 2**12)):
        low, high = bounds = [gamma._rising(point(z)[0], count, 8, way) for way in (DOWN, UP)]
        assert_holds((low, high), precise(math.prod(z + step for step in range(count))), precision=8)
        assert ends(bounds)[1] < 1.1 * ends(bounds)[0]


def stirling_terms(z, count):
    return [
        Fraction(*ORACLE.bernfrac(2 * k)) / (2 * k * (2 * k - 1) * z ** (2 * k - 1))
        for k in range(1, count + 1)
    ]


@pytest.mark.parametrize(("z", "terms"), [(3, 2), (5, 12), (7, 3), (1000, 20)])
def test_stirling_s_series_allows_for_the_term_left_out_and_for_rounding(z, terms):
    low, high = ends(gamma._series(point(z), terms, 128))
    *used, left_out = stirling_terms(Fraction(z), terms)
    power, unit = z ** (2 * terms - 1), two_to(-128)
    assert abs((low + high) / 2 - sum(used)) < 3 * unit
    assert 3 * unit < (high - low) / 2 - Fraction(math.ceil(abs(left_out) * power), power) <= 4 * unit
    true = COARSE.loggamma(z) - (z - 0.5) * ORACLE.ln(z) + z - ORACLE.ln(2 * ORACLE.pi) / 2
    assert precise(low) < true < precise(high)


def test_stirling_s_series_is_summed_at_the_low_end_and_spread_by_the_width():
    low, high = ends(gamma._series(span(1024, 1024 + two_to(-20)), 8, 64))
    assert abs((low + high) / 2 - sum(stirling_terms(Fraction(1024), 7))) < two_to(-62)
    assert (high - low) / 2 == two_to(-20) + two_to(-62)


def test_a_series_over_a_wide_range_is_rounded_to_the_precision():
    assert_holds(gamma._series(span(2, 1000), 8, 64), 0, precise("1/24"))


def test_a_series_of_no_terms_is_centred_on_0():
    assert sum(ends(gamma._series(point(1), 1, 64))) == 0
