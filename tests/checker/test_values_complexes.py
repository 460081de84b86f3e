"""Powers, roots and logarithms: which branch is taken, what stays exact, and where there is doubt."""

from fractions import Fraction

import pytest

from instrument.checker.numeric.complexes import UNIT, Complex, Complexes, parts
from instrument.checker.numeric.reals import HALF, ONE, TWO, ZERO
from tests.checker.enclosures import (
    ORACLE,
    OUT_OF_RANGE,
    UNDEFINED,
    assert_tight,
    cases,
    ends,
    outcome,
    point,
    precise,
    reals,
    span,
    two_to,
)

THIRD = Fraction(1, 3)
ODD = "a negative number is raised to what may be a fraction with an odd denominator"
CUT = "a value cannot be told from a negative real number, where roots and logarithms jump"


def numbers(precision=64, real_only=False):
    return Complexes(reals(precision), real_only)


def number(real, imaginary=0):
    return Complex(Fraction(real), Fraction(imaginary)) if imaginary else Fraction(real)


def assert_close(z, true):
    for found, expected in zip(parts(z), (true.real, true.imag), strict=True):
        assert_tight(reals().interval(found), expected, lost=12)


RESULTS = {
    "a sum": ("add", number(1, 2), number(3), number(-2, 5), number(2, 7)),
    "conjugates add to a real": ("add", number(1, 2), number(1, -2), TWO),
    "a difference": ("subtract", ONE, number(3, 2), number(-2, -2)),
    "a product": ("multiply", number(1, 2), number(3, 4), number(-5, 10)),
    "a quotient": ("divide", number(-5, 10), number(3, 4), number(1, 2)),
    "a size": ("absolute", number(-5, 12), number(13)),
    "a cube": ("power", number(1, 2), number(3), number(-11, -2)),
    "a reciprocal": ("power", number(1, 1), -ONE, number("1/2", "-1/2")),
    "a complex number to the 0": ("power", number(1, 1), ZERO, ONE),
    "i to a vast power": ("power", UNIT, number(10**30 + 7), number(0, -1)),
    "-i to a vast power": ("power", number(0, -1), number(10**30 + 7), UNIT),
    "1+i to a vast power": ("power", number(1, 1), two_to(64), OUT_OF_RANGE),
    "the square root of a negative": ("power", number("-4/9"), HALF, number(0, "2/3")),
    "its cube": ("power", number(-4), number("3/2"), number(0, -8)),
    "a cube root is real": ("power", number("-8/27"), THIRD, number("-2/3")),
    "its square": ("power", number(-8), number("2/3"), number(4)),
    "a tenth root": ("power", number(1024), number("-1/10"), HALF),
    "the largest whole cube root": ("power", number((2**40 - 1) ** 3), THIRD, number(2**40 - 1)),
    "a long square root": ("power", number(7**200), HALF, number(7**100)),
    "the square root of a range": ("power", span(4, 9), HALF, span(2, 3)),
    "the square root of a range from 0": ("power", span(0, 9), HALF, span(0, 3)),
    "the cube root of a range from 0": ("power", span(0, 1), THIRD, span(0, 1)),
    "a cube root around 0": ("power", span(-1, "1/8"), THIRD, span(-1, 1)),
    "a fifth root up to 0": ("power", span(-1, 0), number("1/5"), span(-1, 1)),
    "a square root around 0": ("power", span(-1, 4), HALF, Complex(span(-2, 2), span(-2, 2))),
    "a root of 0": ("power", ZERO, number("1/4"), ZERO),
    "a negative root of 0": ("power", ZERO, -HALF, UNDEFINED),
    "a float that is whole": ("power", -TWO, point(3), number(-8)),
    "0 to a float that is 0": ("power", ZERO, point(0), ONE),
    "i-1 to a float that is whole": ("power", number(-1, 1), point(2), number(0, -2)),
    "0 to a positive range": ("power", ZERO, span(1, 2), ZERO),
    "0 to a negative range": ("power", ZERO, span(-2, -1), UNDEFINED),
    "0 to what may be 0": ("power", ZERO, span(0, 1), "0 is raised to a power that may be 0"),
    "0 to 1-i": ("power", ZERO, number(1, -1), ZERO),
    "0 to i": ("power", ZERO, UNIT, UNDEFINED),
    "1 to what may be 0": ("power", ONE, span(-1, 1), ONE),
    "ln beside the cut": ("ln", Complex(-ONE, span(-1, 1)), CUT),
    "a whole logarithm": ("log", TWO, number(1024), number(10)),
    "a logarithm of a reciprocal": ("log", number(10), number("1/1000"), number(-3)),
    "a base below 1": ("log", number("4/9"), number("27/8"), number("-3/2")),
    "both below 1": ("log", HALF, number("1/8"), number(3)),
    "a logarithm in eighths": ("log", number(256), number(8), number("3/8")),
    "a large negative logarithm": ("log", TWO, two_to(-1000), number(-1000)),
    "the logarithm of 1": ("log", number(7), ONE, ZERO),
    "the logarithm of 0": ("log", TWO, ZERO, UNDEFINED),
    "the base 0": ("log", ZERO, TWO, UNDEFINED),
    "the base 1": ("log", ONE, TWO, UNDEFINED),
}


@pytest.mark.parametrize("row", **cases(RESULTS))
def test_an_exact_result_or_the_reason_for_none(row):
    name, *arguments, expected = row
    assert outcome(getattr(numbers(), name), *arguments) == expected


AMONG_REALS = {
    "a square root": ("power", number(-4), HALF, UNDEFINED),
    "a fourth root": ("power", number(-4), number("1/4"), UNDEFINED),
    "a cube root": ("power", number(-8), THIRD, -TWO),
    "a square root around 0": ("power", span(-1, 1), HALF, "a root is taken of what may be negative"),
    "a cube root around 0": ("power", span(-1, 1), THIRD, span(-1, 1)),
    "the square root of 0": ("power", ZERO, HALF, ZERO),
    "a logarithm": ("ln", -ONE, UNDEFINED),
}


@pytest.mark.parametrize("row", **cases(AMONG_REALS))
def test_a_negative_number_where_all_is_real(row):
    name, *arguments, expected = row
    assert outcome(getattr(numbers(real_only=True), name), *arguments) == expected


@pytest.mark.parametrize(
    ("real", "imaginary"), [(3, 4), (3, -4), (-3, 4), (-3, -4), (0, 2), (0, -2), (-2, 0)]
)
def test_the_principal_value_all_round_the_origin(real, imaginary):
    z, true = number(real, imaginary), ORACLE.mpc(real, imaginary)
    assert_close(numbers().ln(z), ORACLE.ln(true))
    assert_close(numbers().exp(z), ORACLE.exp(true))
    for exponent in ("1/4", "-5/6"):
        assert_close(numbers().power(z, number(exponent)), true ** precise(exponent))
    assert_close(numbers().power(z, number(1, 1)), true ** ORACLE.mpc(1, 1))


def test_a_logarithm_beside_the_positive_axis_is_in_no_doubt():
    low, high = ends(numbers().ln(Complex(ONE, span(-1, 1))).imaginary)
    assert -0.786 < low < -0.785 < 0.785 < high < 0.786


@pytest.mark.parametrize(
    ("x", "index"), [(2, 2), (7, 3), (28, 3), ("8/3", 3), ("3/8", 3), (2**120, 3), (2, 10**30)]
)
def test_a_root_that_is_not_found_exactly_is_enclosed(x, index):
    assert_tight(numbers().power(number(x), Fraction(1, index)), precise(x) ** precise(f"1/{index}"), lost=9)


def test_a_root_of_a_range_from_0_reaches_the_root_of_its_end():
    arithmetic = numbers()
    assert_tight(arithmetic.power(span(0, 2**-30), THIRD), 0, 2**-10, lost=8)
    assert arithmetic.reals.masking_bits == 0


def test_a_root_around_0_holds_the_roots_of_both_ends():
    assert_tight(numbers().power(span(-2, 2), THIRD), -ORACLE.cbrt(2), ORACLE.cbrt(2))


def test_a_positive_base_takes_a_float_as_it_is():
    assert_tight(numbers().power(number(4), point("1/2")), 2)


@pytest.mark.parametrize(
    ("base", "x"),
    [(2, 3), (2, 2**40 + 1), (10, "1000/999"), ("3/2", "9/5"), (512, 2), (1024, 2), (2**8, 2**5001)],
    ids=lambda x: str(x)[:20],
)
def test_a_logarithm_that_is_no_simple_fraction_is_enclosed(base, x):
    assert_tight(numbers().log(number(base), number(x)), ORACLE.log(precise(x), precise(base)), lost=14)


def test_a_logarithm_is_exact_while_its_numbers_are_short_enough_to_test():
    assert numbers().log(TWO, two_to(30_763)) == 30_763
    assert_tight(numbers().log(TWO, two_to(30_764)), 30_764)


def test_a_logarithm_of_a_negative_number_or_to_a_negative_base():
    assert_close(numbers().log(TWO, number(-8)), ORACLE.log(-8, 2))
    assert_close(numbers().log(-TWO, number(8)), ORACLE.log(8, -2))


def test_the_largest_power_of_a_complex_number():
    z = Complex(point(0), point(1))
    assert numbers().power(z, two_to(63)) == point(1)


DISGUISES = {
    "a third": reals(352).interval(THIRD),
    "3 at the low end": span(3, 3 + two_to(-200)),
    "3 at the high end": span(3 - two_to(-200), 3),
    "too wide around a half": span(HALF - two_to(-66), HALF + two_to(-66) + two_to(-70)),
    "a third that may be real": Complex(THIRD, span(-1, 1)),
}


@pytest.mark.parametrize("exponent", **cases(DISGUISES))
def test_an_exponent_that_may_have_an_odd_denominator(exponent):
    assert outcome(numbers(352).power, number(-8), exponent) == ODD


PLAIN = {
    "close around a half": (HALF - two_to(-66), HALF + two_to(-66)),
    "just above 3": (3 + two_to(-100), 3 + two_to(-99)),
}


@pytest.mark.parametrize(("low", "high"), **cases(PLAIN))
def test_any_other_exponent_gives_the_principal_value(low, high):
    z = numbers(352).power(number(-8), span(low, high))
    for exponent in (low, high):
        true = ORACLE.mpc(-8) ** precise(exponent)
        for found, expected in zip(parts(z), (true.real, true.imag), strict=True):
            least, most = map(ORACLE.make_mpf, found)
            assert least < expected < most < least + 2**-50
