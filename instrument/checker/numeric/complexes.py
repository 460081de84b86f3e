"""Arithmetic on values that may be complex, with powers and logarithms. Built from `Reals` alone."""

import math
from dataclasses import dataclass
from fractions import Fraction

from .allowance import MAX_EXPONENT_BITS, Doubt, Undefined
from .intervals import Interval
from .reals import HALF, ONE, OUT_OF_RANGE, TWO, ZERO, Real, Reals, bits, fraction, sign

# A float finds a whole root of up to this many bits, whatever the machine's last digits are.
MAX_GUESSED_BITS = 40
# An exponent that is only enclosed may be a fraction in disguise, with a denominator up to this.
MAX_DISGUISED_DENOMINATOR = 2**32


@dataclass(frozen=True, slots=True)
class Complex:
    """A value whose imaginary part is not known to be 0."""

    real: Real
    imaginary: Real


Value = Real | Complex
UNIT = Complex(ZERO, ONE)


def parts(z: Value) -> tuple[Real, Real]:
    return (z.real, z.imaginary) if isinstance(z, Complex) else (z, ZERO)


def from_parts(real: Real, imaginary: Real) -> Value:
    return real if sign(imaginary) == 0 else Complex(real, imaginary)


class Complexes:
    """With `real_only`, a step that would leave the real numbers is undefined."""

    def __init__(self, reals: Reals, real_only: bool) -> None:
        self.reals = reals
        self.real_only = real_only

    def add(self, *terms: Value) -> Value:
        real = self.reals.add(*[parts(term)[0] for term in terms])
        if Complex not in map(type, terms):
            return real
        return from_parts(real, self.reals.add(*[parts(term)[1] for term in terms]))

    def negate(self, z: Value) -> Value:
        if isinstance(z, Complex):
            return Complex(self.reals.negate(z.real), self.reals.negate(z.imaginary))
        return self.reals.negate(z)

    def subtract(self, z: Value, w: Value) -> Value:
        return self.add(z, self.negate(w))

    def multiply(self, z: Value, w: Value) -> Value:
        reals, times = self.reals, self.reals.multiply
        if not isinstance(z, Complex) and not isinstance(w, Complex):
            return times(z, w)
        (a, b), (c, d) = parts(z), parts(w)
        return from_parts(reals.subtract(times(a, c), times(b, d)), reals.add(times(a, d), times(b, c)))

    def divide(self, z: Value, w: Value) -> Value:
        if isinstance(w, Complex):
            z, w = self.multiply(z, Complex(w.real, self.reals.negate(w.imaginary))), self._norm(w)
        if isinstance(z, Complex):
            return from_parts(self.reals.divide(z.real, w), self.reals.divide(z.imaginary, w))
        return self.reals.divide(z, w)

    def absolute(self, z: Value) -> Real:
        return self._root(self._norm(z), 2) if isinstance(z, Complex) else self.reals.absolute(z)

    def exp(self, z: Value) -> Value:
        if isinstance(z, Complex):
            return self.multiply(self.reals.exp(z.real), from_parts(*self.reals.cos_sin(z.imaginary)))
        return self.reals.exp(z)

    def ln(self, z: Value) -> Value:
        reals = self.reals
        if isinstance(z, Complex):
            return from_parts(reals.multiply(HALF, reals.ln(self._norm(z))), self._angle(z))
        if sign(z) == -1 and not self.real_only:
            return Complex(reals.ln(reals.negate(z)), reals.pi())
        return reals.ln(z)

    def log(self, base: Value, z: Value) -> Value:
        if isinstance(base, Fraction) and isinstance(z, Fraction) and sign(base) == sign(z) == 1:
            exponent = self._exact_log(base, z)
            if exponent is not None:
                return exponent
        return self.divide(self.ln(z), self.ln(base))

    def power(self, base: Value, exponent: Value) -> Value:
        if isinstance(exponent, tuple) and sign(parts(base)[0]) != 1:
            # Such a base may have a power only because the exponent is exactly some fraction.
            low, high = exponent
            if low == high:
                exponent = fraction(low)
        if isinstance(exponent, Fraction):
            return self._rational_power(base, exponent)
        if base == ZERO and sign(parts(exponent)[0]) == 1:
            return ZERO
        if base == ZERO and sign(parts(exponent)[0]) is None:
            raise Doubt("0 is raised to a power that may be 0")
        if not isinstance(base, Complex) and sign(base) == -1:
            self._doubt_odd_denominator(exponent)
        return self.exp(self.multiply(exponent, self.ln(base)))

    def _rational_power(self, base: Value, exponent: Fraction) -> Value:
        reals, n, index = self.reals, exponent.numerator, exponent.denominator
        if index == 1:
            return self._whole_power(base, n)
        if isinstance(base, Complex):
            return self.exp(self.multiply(exponent, self.ln(base)))
        if sign(base) in (0, 1) or (isinstance(base, tuple) and not base[0][0]):
            return reals.whole_power(self._root(base, index), n)
        if sign(base) is None:
            return self._whole_power(self._root_near_zero(base, index), n)
        if index % 2 == 0 and self.real_only:
            raise Undefined
        root = self._root(reals.negate(base), index)
        if index % 2:
            return reals.whole_power(reals.negate(root), n)
        if index == 2:
            return self._whole_power(Complex(ZERO, root), n)
        turn = from_parts(*reals.cos_sin(reals.multiply(exponent, reals.pi())))
        return self.multiply(reals.whole_power(root, n), turn)

    def _whole_power(self, base: Value, n: int) -> Value:
        if not isinstance(base, Complex):
            return self.reals.whole_power(base, n)
        if base in (UNIT, Complex(ZERO, -ONE)):
            n %= 4
        if n.bit_length() > MAX_EXPONENT_BITS:
            raise Doubt(OUT_OF_RANGE)
        result: Value = ONE
        for digit in f"{abs(n):b}":
            result = self.multiply(result, result)
            if digit == "1":
                result = self.multiply(result, base)
        return self.divide(ONE, result) if n < 0 else result

    def _root(self, x: Real, index: int) -> Real:
        """The real root of an x that is not negative."""
        reals = self.reals
        if isinstance(x, Fraction) and reals.exact(bits(x)):
            top, bottom = _whole_root(x.numerator, index), _whole_root(x.denominator, index)
            if top is not None and bottom is not None:
                return Fraction(top, bottom)
        if index > 2 and isinstance(x, tuple) and sign(x) is None:
            return x[0], self._largest_root(x, index)[1]
        return _enclosed_root(reals, x, index)

    def _largest_root(self, x: Interval, index: int) -> Interval:
        """The root of the size of the end of x that is farther from 0."""
        far = self.reals.interval(self.reals.absolute(x))[1]
        # That end is only a bound. It says nothing of the expression, so its root is not recorded.
        inner = Reals(self.reals.precision, self.reals.allowance)
        return inner.interval(_enclosed_root(inner, (far, far), index))

    def _root_near_zero(self, x: Real, index: int) -> Value:
        if index % 2 == 0 and self.real_only:
            raise Doubt("a root is taken of what may be negative")
        largest = self._largest_root(self.reals.interval(x), index)
        around = self.reals.seen((self.reals.interval(self.reals.negate(largest))[0], largest[1]))
        return around if index % 2 else Complex(around, around)

    def _norm(self, z: Complex) -> Real:
        return self.reals.add(self.reals.whole_power(z.real, 2), self.reals.whole_power(z.imaginary, 2))

    def _angle(self, z: Complex) -> Real:
        reals, side = self.reals, sign(z.imaginary)
        if sign(z.real) == 1:
            return reals.arctan(reals.divide(z.imaginary, z.real))
        if side is None:
            raise Doubt("a value cannot be told from a negative real number, where roots and logarithms jump")
        upright = reals.divide(reals.pi(), TWO * side)
        return reals.subtract(upright, reals.arctan(reals.divide(z.real, z.imaginary)))

    def _exact_log(self, base: Fraction, x: Fraction) -> Fraction | None:
        """The logarithm if it is a simple fraction. Floats only guess it."""
        if base == 1 or not self.reals.exact(bits(base) + bits(x) + 2000):
            return None
        ratio = math.log(max(x.as_integer_ratio())) / math.log(max(base.as_integer_ratio()))
        # 840 is a multiple of every denominator up to 8.
        guess = Fraction(round(840 * ratio), 840 if (x > 1) == (base > 1) else -840)
        if guess.denominator > 8 or not self.reals.exact(bits(x) * guess.denominator):
            return None
        return guess if base**guess.numerator == x**guess.denominator else None

    def _doubt_odd_denominator(self, exponent: Interval | Complex) -> None:
        """A negative number to such a fraction is real, and to anything near it is not."""
        real, imaginary = parts(exponent)
        if sign(imaginary):
            return
        self.reals.spend(3 * self.reals.function_price)
        low, high = map(fraction, self.reals.interval(real))
        nearest = ((low + high) / 2).limit_denominator(MAX_DISGUISED_DENOMINATOR)
        # Where the bounds are this wide, an even denominator may have an odd one beside it.
        wide = (high - low) * nearest.denominator > 2**-64
        if low <= nearest <= high and (nearest.denominator % 2 or wide):
            raise Doubt("a negative number is raised to what may be a fraction with an odd denominator")


def _enclosed_root(reals: Reals, x: Real, index: int) -> Real:
    return reals.sqrt(x) if index == 2 else reals.exp(reals.divide(reals.ln(x), Fraction(index)))


def _whole_root(n: int, index: int) -> int | None:
    if n < 2:
        return n
    if index == 2:
        guess = math.isqrt(n)
    elif index < n.bit_length() <= MAX_GUESSED_BITS * index:
        guess = round(2 ** (math.log2(n) / index))
    else:
        return None
    return guess if guess**index == n else None
