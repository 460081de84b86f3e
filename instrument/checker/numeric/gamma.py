"""Factorials and binomials of real numbers.

mpmath's gamma function has no error bound, and fills caches that are slow and unsafe in threads. This one is
Stirling's series, whose error for a positive argument is less than the first term left out.
"""

import math
from fractions import Fraction
from functools import cache

from mpmath import libmp

from .allowance import MAX_EXPONENT_BITS, Doubt, Undefined
from .intervals import DOWN, UP, Float, Interval, magnitude, spread
from .reals import HALF, ONE, OUT_OF_RANGE, TWO, ZERO, Real, Reals, fraction, sign

# So many terms reach about so many bits.
MAX_TERMS = 100
MAX_BITS = 1152
# A falling product that is not exact is multiplied out up to this length.
MAX_FACTORS = 64


def whole_number(x: Real) -> int | None:
    if isinstance(x, tuple):
        low, high = x
        # A mantissa is odd, so a negative exponent leaves a fraction.
        if low != high or low[2] < 0:
            return None
        x = fraction(low)
    return x.numerator if x.denominator == 1 else None


def factorial(reals: Reals, x: Real) -> Real:
    n = whole_number(x)
    if n is not None and n < 0:
        raise Undefined
    if n is not None and reals.exact(n * n.bit_length()):
        return Fraction(math.factorial(n))
    z = reals.interval(x)
    if sign(z):
        reals.masking_bits += 2 * abs(magnitude(z))
    if not libmp.mpf_lt(z[1], libmp.fnone):
        return _gamma(reals, reals.interval(reals.add(x, ONE)))
    # x! (-x - 1)! = -pi / sin(pi x)
    sine = reals.cos_sin(reals.multiply(reals.pi(), x))[1]
    mirrored = _gamma(reals, libmp.mpi_neg(z))
    return reals.divide(reals.negate(reals.pi()), reals.multiply(sine, mirrored))


def binomial(reals: Reals, top: Real, bottom: Real) -> Real:
    n, k = whole_number(top), whole_number(bottom)
    if k is not None and k < 0:
        return ZERO
    if k is not None and n is not None:
        if n < 0:
            mirrored = binomial(reals, Fraction(k - n - 1), bottom)
            return reals.negate(mirrored) if k % 2 else mirrored
        if k > n:
            return ZERO
        k = min(k, n - k)
        if reals.exact(min(2 * n, k * n.bit_length())):
            reals.spend(k * min(n, k * n.bit_length()) // 10_000)
            return Fraction(math.comb(n, k))
    if k is not None and k <= MAX_FACTORS:
        falling: Real = ONE
        for step in range(k):
            falling = reals.multiply(falling, reals.subtract(top, Fraction(step)))
        return reals.divide(falling, Fraction(math.factorial(k)))
    if n is not None and n < 0 and _holds_whole_number(bottom):
        raise Doubt("a binomial of a negative whole number is taken at what may be a whole number")
    numerator, rest = factorial(reals, top), reals.subtract(top, bottom)
    if whole_number(rest) is not None and sign(rest) == -1:
        return ZERO
    return reals.divide(numerator, reals.multiply(factorial(reals, bottom), factorial(reals, rest)))


def _holds_whole_number(x: Real) -> bool:
    return isinstance(x, tuple) and libmp.mpf_ge(libmp.mpf_floor(x[1]), x[0])


def _gamma(reals: Reals, z: Interval) -> Real:
    if sign(z) != 1:
        raise Doubt("a factorial is taken of what may be a negative whole number")
    if magnitude(z) > MAX_EXPONENT_BITS:
        raise Doubt(OUT_OF_RANGE)
    precision = reals.precision
    if precision > MAX_BITS:
        raise Doubt(f"a factorial is not computed to more than {MAX_BITS} bits")
    terms = min(MAX_TERMS, precision // 8)
    shift = precision // 2 if magnitude(z) < precision.bit_length() else 1
    reals.spend(shift * precision // 200 + terms * reals.step_price)

    # gamma(z) = gamma(z + shift) / (z (z + 1) ... (z + shift - 1)), and the series needs a large argument.
    rising = _rising(z[0], shift, precision, DOWN), _rising(z[1], shift, precision, UP)
    z = libmp.mpi_add(z, (libmp.from_int(shift),) * 2, precision)
    # The steps of the series say nothing of the expression, so they are not recorded.
    inner = Reals(precision, reals.allowance)
    main = inner.subtract(inner.multiply(inner.subtract(z, HALF), inner.ln(z)), z)
    scale = inner.sqrt(inner.multiply(TWO, inner.pi()))
    shifted = inner.multiply(scale, inner.exp(inner.add(main, _series(z, terms, precision))))
    return reals.seen(inner.interval(inner.divide(shifted, rising)))


def _rising(z: Float, count: int, precision: int, rounding: str) -> Float:
    """z (z + 1) ... (z + count - 1) for a positive z, rounded one way throughout."""
    up = rounding == UP
    fixed, product = libmp.to_fixed(z, precision) + up, 1 << precision
    for step in range(1, count):
        product = (product * (fixed + (step << precision)) >> precision) + up
    result: Float = libmp.mpf_mul(z, libmp.from_man_exp(product, -precision), precision, rounding)
    return result


def _series(z: Interval, terms: int, precision: int) -> Interval:
    """The sum over k of B(2k) / (2k (2k - 1) z^(2k - 1)), for z of at least 1."""
    # In units of 2**-precision, at a whole number `low` of units that is at most one below z.
    low = libmp.to_fixed(z[0], precision)
    square = low * low
    *used, left_out = _coefficients(MAX_TERMS)[:terms]
    total = 0
    for coefficient in reversed(used):
        in_units = (coefficient.numerator << precision) // coefficient.denominator
        total = (total << 2 * precision) // square + in_units
    total = (total << precision) // low
    # Each step is out by less than 2 units, and the next shrinks that. The sum changes more slowly than z.
    error = 4 + (math.ceil(abs(left_out)) << precision) // (low >> precision) ** (2 * len(used) + 1)
    middle = libmp.from_man_exp(total, -precision)
    radius = libmp.mpf_add(libmp.mpf_sub(z[1], z[0]), libmp.from_man_exp(error, -precision))
    return spread((middle, middle), radius, precision)


@cache
def _coefficients(count: int) -> tuple[Fraction, ...]:
    """B(2k) / (2k (2k - 1)) for k from 1 to `count`, from the tangent numbers 1, 2, 16, 272, ..."""
    tangent = [math.factorial(k) for k in range(count)]
    for k in range(1, count):
        for j in range(k, count):
            tangent[j] = (j - k) * tangent[j - 1] + (j - k + 2) * tangent[j]
    return tuple(
        Fraction((-1) ** (k - 1) * number, 4**k * (4**k - 1) * (2 * k - 1))
        for k, number in enumerate(tangent, 1)
    )
