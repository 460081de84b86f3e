"""Real arithmetic: what stays exact, that bounds hold the true value, and what is recorded on the way."""

import operator
import random
from fractions import Fraction
from itertools import product

import pytest
from mpmath import libmp

from instrument.checker.numeric.allowance import MAX_EXACT_BITS
from instrument.checker.numeric.intervals import magnitude, rising_bounds, rounded, spread
from instrument.checker.numeric.reals import ONE, ZERO, fraction, sign
from tests.checker.enclosures import (
    ORACLE,
    OUT_OF_RANGE,
    PRECISION,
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

THIRD = Fraction(1, 3)
NEAR_ZERO = span(-two_to(-60), two_to(-60))


@pytest.mark.parametrize(
    ("low", "high", "side", "size"),
    [
        (3, 5, 1, 3),
        (1, 8, 1, 4),
        (-12, -3, -1, 4),
        ("5/64", "7/64", 1, -3),
        (-20, 3, None, 5),
        (-3, 20, None, 5),
        (-20, 0, None, 5),
        (0, 20, None, 5),
        (-3, 0, None, 2),
        ("-3/64", 0, None, -4),
        (0, "3/64", None, -4),
    ],
)
def test_the_sign_and_size_of_an_interval(low, high, side, size):
    assert (sign(span(low, high)), magnitude(span(low, high))) == (side, size)


@pytest.mark.parametrize("scale", [-20, -3, 0, 3, 20])
def test_a_fraction_is_rounded_to_the_floats_on_either_side(scale):
    for top, bottom in product((0, 1, -1, 7, 15, -15, 17, -17, 31, 100, -1001), (1, 3, 7, 16)):
        x = Fraction(top, bottom) * two_to(scale)
        assert rounded(x, 4) == tuple(libmp.from_rational(*x.as_integer_ratio(), 4, way) for way in "fc"), x


@pytest.mark.parametrize(("low", "high", "wider"), [(8, 9, (7.5, 10)), (-9, -8, (-10, -7.5))])
def test_spreading_rounds_outward(low, high, wider):
    assert ends(spread(span(low, high), point("1/64")[0], 4)) == wider


def test_a_function_is_computed_once_for_a_point_and_with_spare_bits():
    calls = []

    def identity(x, precision):
        calls.append(precision)
        return x

    assert ends(rising_bounds(identity, point(3), 4)) == (2.75, 3.25)
    assert calls == [36]


def test_a_float_becomes_a_fraction_up_to_the_exact_size():
    for side in (1, -1):
        assert fraction(vast(side * MAX_EXACT_BITS)[0]) == two_to(side * MAX_EXACT_BITS)
        assert outcome(fraction, vast(side * (MAX_EXACT_BITS + 1))[0]) == OUT_OF_RANGE


OPERATIONS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "least": min,
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_holds_its_value_at_every_corner(name):
    spans = [("5/8", "15/16"), (-13, -11), ("3/4", 13), ("11/16", "13/16"), (-7, 9), (0, 5), (-5, 0)]
    for left, right in product(spans, spans[:4]):
        low, high = ends(getattr(reals(4), name)(span(*left), span(*right)))
        corners = [OPERATIONS[name](Fraction(x), Fraction(y)) for x, y in product(left, right)]
        nearest = rounded(min(corners), 4)[0], rounded(max(corners), 4)[1]
        assert (low, high) == ends(nearest), (left, right)


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_on_fractions_is_exact(name):
    for x, y in product((THIRD, -THIRD, Fraction(22, 7)), repeat=2):
        assert getattr(reals(), name)(x, y) == OPERATIONS[name](x, y)


@pytest.mark.parametrize("name", ["add", "multiply", "divide"])
def test_fractions_are_exact_up_to_a_size_and_enclosed_past_it(name):
    # A third has 3 bits, and the denominator 1 has one.
    largest = Fraction(2 ** (MAX_EXACT_BITS - 4) - 1)
    assert getattr(reals(), name)(largest, THIRD) == OPERATIONS[name](largest, THIRD)
    low, high = ends(getattr(reals(), name)(largest + 2, THIRD))
    assert low < OPERATIONS[name](largest + 2, THIRD) < high


@pytest.mark.parametrize("name", ["exp", "ln", "arctan", "sqrt"])
def test_a_rising_function_is_enclosed_tightly(name):
    rng, true = random.Random(name), getattr(ORACLE, name.replace("arc", "a"))
    for _ in range(12):
        low = Fraction(rng.getrandbits(60), 2 ** rng.randint(55, 70))
        low *= rng.choice((1, -1)) if name in ("exp", "arctan") else 1
        high = low + rng.choice((0, abs(low) / 2))
        assert_tight(getattr(reals(), name)(span(low, high)), true(precise(low)), true(precise(high)))


@pytest.mark.parametrize(
    "x",
    ["1/4", 1 - two_to(-64), 1 + two_to(-63), two_to(-2) + two_to(-65), two_to(-2) + two_to(-300)],
    ids=str,
)
def test_a_logarithm_where_digits_cancel_or_seem_to(x):
    assert_tight(reals().ln(Fraction(x)), ORACLE.ln(precise(x)))


def test_the_logarithm_of_a_vast_number():
    assert_tight(reals().ln(vast(2**62)), 2**62 * ORACLE.ln2)


def test_pi():
    assert_tight(reals().pi(), +ORACLE.pi)


@pytest.mark.parametrize("x", ["1/1024", "-3/4", 11, 355, -(10**15), 2**64 - 1])
def test_the_cosine_and_sine_of_a_point(x):
    cos, sin = reals().cos_sin(point(x))
    assert_tight(cos, ORACLE.cos(precise(x)))
    assert_tight(sin, ORACLE.sin(precise(x)))


@pytest.mark.parametrize(("low", "high"), [(1, 2), (3, "13/4"), ("-1/2", "1/2"), (-2, -1), (0, 7)])
def test_the_cosine_and_sine_of_a_range_hold_its_peaks_and_stay_within_one(low, high):
    first, last = precise(low), precise(high)
    angles = [x for x in (first, last, *(k * ORACLE.pi / 2 for k in range(-2, 5))) if first <= x <= last]
    for found, true in zip(reals().cos_sin(span(low, high)), (ORACLE.cos, ORACLE.sin), strict=True):
        assert_holds(found, *map(true, angles))
        assert max(map(abs, ends(found))) <= 1


def test_the_sine_of_a_range_that_starts_at_0_is_no_larger_than_its_width():
    assert reals().cos_sin(span(0, "1/4"))[1] == span("-1/4", "1/4")


def test_the_sine_of_a_range_whose_ends_are_far_apart_in_size():
    assert_holds(reals().cos_sin((vast(-(2**62))[0], libmp.fone))[1], 0, ORACLE.sin(1))


@pytest.mark.parametrize(
    ("x", "n"), [(3, 2**64), (-3, 2**64), (3, 2**64 + 1), (-3, 2**64 + 1), (-3, 2**64 + 2)]
)
def test_a_power_with_a_vast_exponent_keeps_its_sign(x, n):
    base = Fraction(x, 3) * (1 + two_to(-62))
    assert_tight(reals().whole_power(base, n), precise(base) ** n, lost=6)


RESULTS = {
    "0 to a vast power": ("whole_power", ZERO, 10**30, ZERO),
    "1 to a vast power": ("whole_power", ONE, -(10**30), ONE),
    "-1 to a vast even power": ("whole_power", -ONE, 10**30, ONE),
    "-1 to a vast odd power": ("whole_power", -ONE, 10**30 + 1, -ONE),
    "0 to the 0": ("whole_power", ZERO, 0, ONE),
    "0 to the -1": ("whole_power", ZERO, -1, UNDEFINED),
    "a negative power": ("whole_power", Fraction(-2, 3), -3, Fraction(-27, 8)),
    "the largest exact power of 2": ("whole_power", Fraction(2), 2**14, two_to(2**14)),
    "the next power of 2": ("whole_power", Fraction(2), 2**14 + 1, vast(2**14 + 1)),
    "the largest power": ("whole_power", Fraction(2), 2**64 - 2, vast(2**64 - 2)),
    "a power past the largest": ("whole_power", Fraction(2), 2**64 - 1, OUT_OF_RANGE),
    "an even power around 0": ("whole_power", span(-3, 2), 2, span(0, 9)),
    "an odd power around 0": ("whole_power", span(-3, 2), 3, span(-27, 8)),
    "0 times an interval": ("multiply", ZERO, span(1, 2), ZERO),
    "division by 0": ("divide", span(1, 2), ZERO, UNDEFINED),
    "division by what may be 0": ("divide", ONE, span(0, 1), "a divisor cannot be told from 0"),
    "a size around 0": ("absolute", span(-3, 2), span(0, 3)),
    "a size up to 0": ("negate", span(0, 3), span(-3, 0)),
    "the lesser is a fraction": ("least", THIRD, span(1, 2), THIRD),
    "the lesser is second": ("least", span(1, 2), THIRD, THIRD),
    "a tie goes to the second": ("least", point(2), Fraction(2), Fraction(2)),
    "the floor of a fraction": ("floor", -THIRD, -ONE),
    "the floor of a range": ("floor", span(-3, "-5/2"), Fraction(-3)),
    "a floor that jumps": (
        "floor",
        span("5/2", 3),
        "a floor or ceiling is taken of what may be a whole number",
    ),
    "a square root around 0": ("sqrt", span(-1, 4), span(0, 2)),
    "exp 0": ("exp", ZERO, ONE),
    "exp of too much": ("exp", point(-(2**64)), OUT_OF_RANGE),
    "ln 1": ("ln", ONE, ZERO),
    "ln 0": ("ln", ZERO, UNDEFINED),
    "ln of a negative": ("ln", span(-2, -1), UNDEFINED),
    "ln of what may be 0": ("ln", span(0, 1), "a logarithm is taken of what may be 0"),
    "arctan 0": ("arctan", ZERO, ZERO),
    "the angle 0": ("cos_sin", ZERO, (ONE, ZERO)),
    "an angle with no bit after the point": ("cos_sin", point(2**PRECISION), "an angle is too large"),
}


@pytest.mark.parametrize("row", **cases(RESULTS))
def test_an_exact_result_or_the_reason_for_none(row):
    name, *arguments, expected = row
    assert outcome(getattr(reals(), name), *arguments) == expected


def test_the_largest_exponential():
    assert_tight(reals().exp(point(2**63)), ORACLE.exp(2**63))


MASKS = {
    "nothing is rounded": ("add", THIRD, THIRD, 0),
    "a float has the bits of its mantissa": ("interval", Fraction(5 * 2**40), 3),
    "a fraction has those of both parts": ("interval", Fraction(22, 7), 8),
    "a gap of 30 bits in a sum": ("add", point(1), point(two_to(-30)), 60),
    "30 bits cancel": ("add", point(2**30 + 1), point(-(2**30)), 60),
    "a term that may be 0 has no size": ("add", point(5), NEAR_ZERO, 0),
    "exp of a small number": ("exp", point(two_to(-31)), 60),
    "exp of a large number": ("exp", point(100), 0),
    "exp of what may be 0": ("exp", NEAR_ZERO, 0),
    "arctan of a small number": ("arctan", point(two_to(-31)), 60),
    "arctan of a large number": ("arctan", point(2**29), 60),
    "arctan of what may be 0": ("arctan", NEAR_ZERO, 0),
    "a small sine": ("cos_sin", point(3 * two_to(-32)), 60),
    "cos 11 is 0.0044": ("cos_sin", point(11), 14),
}


@pytest.mark.parametrize("row", **cases(MASKS))
def test_the_bits_that_could_mask_a_difference_add_up(row):
    name, *arguments, masked = row
    arithmetic = reals()
    arithmetic.interval(THIRD)
    getattr(arithmetic, name)(*arguments)
    assert arithmetic.masking_bits == 3 + masked


def test_the_range_of_sizes_seen():
    arithmetic = reals()
    for x, expected in [
        (point(0), (0, 0, False)),
        (span(-5, -4), (0, 3, False)),
        (point("1/8"), (-2, 3, False)),
        (point(1), (-2, 3, False)),
        (span(0, 100), (-2, 3, True)),
        (span(-1, 0), (-2, 3, True)),
    ]:
        assert arithmetic.seen(x) == (ZERO if x == point(0) else x)
        assert (arithmetic.smallest, arithmetic.largest, arithmetic.met_zero) == expected
