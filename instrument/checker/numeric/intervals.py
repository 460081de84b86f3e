"""Intervals of binary floats, and bounds on the functions that mpmath only approximates.

mpmath rounds +, *, /, whole powers and square roots outward. Its exp, log, atan, sin and cos only round an
approximation, which may fall on the wrong side, so they are computed with spare bits and then widened.
Its interval cosine and its gamma function are not used.
"""

from collections.abc import Callable
from fractions import Fraction

from mpmath import libmp

from .allowance import MAX_EXPONENT_BITS, MAX_PRECISION

# mpmath's binary float: sign, mantissa, exponent, and the bits of the mantissa.
Float = tuple[int, int, int, int]
# The low end and the high end. Neither has more bits than the precision in use.
Interval = tuple[Float, Float]

DOWN, UP = libmp.round_floor, libmp.round_ceiling
SPARE_BITS = 32

# mpmath updates its memo of a constant in two steps, which a thread could see half done. Filled here past
# any precision that we ask for, the memos are only read. The other caches in use gain whole entries.
for _constant in (libmp.pi_fixed, libmp.ln2_fixed):
    _constant(5 * MAX_PRECISION)
libmp.e_fixed(2 * MAX_PRECISION)
libmp.ln10_fixed(4 * MAX_EXPONENT_BITS)


def magnitude(x: Interval) -> int:
    """The least m for which all of x, which is not just 0, is less than 2**m in size."""
    low, high = x
    if low[1] and high[1]:
        return max(low[2] + low[3], high[2] + high[3])
    return low[2] + low[3] if low[1] else high[2] + high[3]


def rounded(x: Fraction, precision: int) -> Interval:
    top, bottom = x.as_integer_ratio()
    if bottom == 1 and top.bit_length() <= precision:
        exact = libmp.from_int(top)
        return exact, exact
    shift = precision + bottom.bit_length() - top.bit_length()
    units, rest = divmod(top << max(shift, 0), bottom << max(-shift, 0))
    above = units + 1 if rest else units
    low = libmp.from_man_exp(units, -shift, precision, DOWN)
    return low, libmp.from_man_exp(above, -shift, precision, UP)


def spread(x: Interval, radius: Float, precision: int) -> Interval:
    """All that is within `radius` of x."""
    return libmp.mpf_sub(x[0], radius, precision, DOWN), libmp.mpf_add(x[1], radius, precision, UP)


def pi_bounds(precision: int) -> Interval:
    return _widened(libmp.mpf_pi(precision + SPARE_BITS), precision)


def rising_bounds(function: Callable[[Float, int], Float], x: Interval, precision: int) -> Interval:
    """Bounds on a function that never falls."""
    # mpmath's log relies on short ends: it takes a longer number just above 1/4 for one just above 1.
    low = _widened(function(x[0], precision + SPARE_BITS), precision)
    high = low if x[0] == x[1] else _widened(function(x[1], precision + SPARE_BITS), precision)
    return low[0], high[1]


def cos_sin_bounds(x: Interval, precision: int) -> list[Interval]:
    # Neither function changes faster than its argument.
    width = libmp.mpi_delta(x, precision)
    results = []
    for at_low_end in libmp.mpf_cos_sin(x[0], precision + SPARE_BITS):
        low, high = spread(_widened(at_low_end, precision), width, precision)
        low = libmp.fnone if libmp.mpf_lt(low, libmp.fnone) else low
        high = libmp.fone if libmp.mpf_gt(high, libmp.fone) else high
        results.append((low, high))
    return results


def _widened(x: Float, precision: int) -> Interval:
    return spread((x, x), libmp.mpf_shift(libmp.mpf_abs(x), -precision), precision)
