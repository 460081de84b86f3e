"""What the tests of the arithmetic with error bounds share."""

from fractions import Fraction

import mpmath
from mpmath import libmp

from instrument.checker.numeric.allowance import Allowance, Doubt, Undefined
from instrument.checker.numeric.reals import Reals

PRECISION = 64
ORACLE = mpmath.mp.clone()
ORACLE.prec = 600
OUT_OF_RANGE = "a value is too large or too small"
UNDEFINED = "undefined"


def reals(precision=PRECISION):
    return Reals(precision, Allowance())


def two_to(exponent):
    return Fraction(2) ** exponent


def span(low, high):
    """The interval with just these ends, each a whole number over a power of 2."""
    ratios = [Fraction(end).as_integer_ratio() for end in (low, high)]
    assert all(bottom.bit_count() == 1 for _, bottom in ratios)
    return tuple(libmp.from_man_exp(top, 1 - bottom.bit_length()) for top, bottom in ratios)


def point(x):
    return span(x, x)


def vast(exponent):
    """2 to a power that may be too large for a fraction."""
    return (libmp.from_man_exp(1, exponent),) * 2


def ends(x):
    return tuple(Fraction(*map(int, libmp.to_rational(end))) for end in x)


def precise(x):
    """A fraction, as the oracle's number."""
    top, bottom = Fraction(x).as_integer_ratio()
    return ORACLE.mpf(top) / bottom


def assert_holds(x, *values, precision=PRECISION):
    low, high = map(ORACLE.make_mpf, x)
    assert low <= min(values)
    assert max(values) <= high
    assert max(bits for *_, bits in x) <= precision


def assert_tight(x, *values, precision=PRECISION, lost=4):
    """x holds the values, and reaches past them only in its last `lost` bits."""
    assert_holds(x, *values, precision=precision)
    for end, value in zip(x, (min(values), max(values)), strict=True):
        assert abs(ORACLE.make_mpf(end) - value) <= ORACLE.ldexp(abs(value), lost - precision)


def outcome(function, *arguments):
    """The value, UNDEFINED, or the reason for doubt."""
    try:
        return function(*arguments)
    except Undefined:
        return UNDEFINED
    except Doubt as doubt:
        return str(doubt)


def cases(rows):
    """Parameters from a table whose keys name its rows."""
    return {"argvalues": rows.values(), "ids": list(rows)}
