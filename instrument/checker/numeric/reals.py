"""Real arithmetic in which every result is exact, or an interval that holds the true value."""

from collections.abc import Callable
from fractions import Fraction
from math import floor

from mpmath import libmp

from .allowance import MAX_EXACT_BITS, MAX_EXPONENT_BITS, Allowance, Doubt, Undefined
from .intervals import Float, Interval, cos_sin_bounds, magnitude, pi_bounds, rising_bounds, rounded

Real = Fraction | Interval

ZERO, HALF, ONE, TWO = Fraction(0), Fraction(1, 2), Fraction(1), Fraction(2)
OUT_OF_RANGE = "a value is too large or too small"


def bits(x: Fraction) -> int:
    return x.numerator.bit_length() + x.denominator.bit_length()


def sign(x: Real) -> int | None:
    """-1, 0 or 1, or None if the bounds do not tell."""
    if not isinstance(x, tuple):
        return (x.numerator > 0) - (x.numerator < 0)
    low, high = x
    if low[1] and high[1] and low[0] == high[0]:
        return -1 if low[0] else 1
    return None


def fraction(x: Float) -> Fraction:
    if abs(x[2]) > MAX_EXACT_BITS:
        raise Doubt(OUT_OF_RANGE)
    return Fraction(*map(int, libmp.to_rational(x)))


def _function_price(precision: int) -> int:
    return 30 + precision // 8 + precision**2 // 4000


class Reals:
    """Arithmetic at one precision. It also records how deep a difference between two results could hide."""

    def __init__(self, precision: int, allowance: Allowance) -> None:
        self.precision = precision
        self.allowance = allowance
        self.spend = allowance.spend
        self.step_price = 6 + precision**2 // 200_000
        self.function_price = _function_price(precision)
        self._rounded: dict[tuple[int, int], Interval] = {}
        # Bits that could mask a difference: those of each rational that was rounded, and twice those of
        # each gap in size, as in 1 + 10^-100. Twice, because cos(x) is 1 to within x squared.
        self.masking_bits = 0
        # The range of the magnitudes seen, and whether some value could not be told from 0.
        self.smallest = self.largest = 0
        self.met_zero = False

    def interval(self, x: Real) -> Interval:
        if isinstance(x, tuple):
            return x
        key = x.numerator, x.denominator
        if key not in self._rounded:
            self.spend(bits(x) * self.precision // 100_000)
            low, high = self._rounded[key] = rounded(x, self.precision)
            self.masking_bits += low[3] if low == high else bits(x)
            self.seen((low, high))
        return self._rounded[key]

    def seen(self, x: Interval) -> Real:
        """Every interval that is computed passes through here."""
        self.spend(self.step_price)
        if not x[0][1] and not x[1][1]:
            return ZERO
        size = magnitude(x)
        if size.bit_length() > MAX_EXPONENT_BITS:
            raise Doubt(OUT_OF_RANGE)
        if sign(x) is None:
            self.met_zero = True
        elif size < self.smallest:
            self.smallest = size
        elif size > self.largest:
            self.largest = size
        return x

    def exact(self, size: int) -> bool:
        """Whether a rational of `size` bits may be computed. If so, it is paid for."""
        if size > MAX_EXACT_BITS:
            return False
        self.spend(3 + size // 256 + size**2 // 500_000)
        return True

    def add(self, *terms: Real) -> Real:
        rational, intervals = ZERO, []
        for term in terms:
            if not isinstance(term, tuple) and self.exact(bits(rational) + bits(term)):
                rational = term if rational is ZERO else rational + term
            else:
                intervals.append(self.interval(term))
        if not intervals:
            return rational
        if rational:
            intervals.append(self.interval(rational))
        self.spend(4 * len(intervals))
        total = intervals[0]
        for interval in intervals[1:]:
            total = libmp.mpi_add(total, interval, self.precision)
        sizes = [magnitude(x) for x in (*intervals, total) if sign(x)]
        if sizes:
            self.masking_bits += 2 * (max(sizes) - min(sizes))
        return self.seen(total)

    def negate(self, x: Real) -> Real:
        self.spend(2)
        return libmp.mpi_neg(x) if isinstance(x, tuple) else -x

    def subtract(self, x: Real, y: Real) -> Real:
        return self.add(x, self.negate(y))

    def multiply(self, x: Real, y: Real) -> Real:
        if not isinstance(x, tuple) and not isinstance(y, tuple) and self.exact(bits(x) + bits(y)):
            return x * y
        return self.seen(libmp.mpi_mul(self.interval(x), self.interval(y), self.precision))

    def divide(self, x: Real, y: Real) -> Real:
        if sign(y) is None:
            raise Doubt("a divisor cannot be told from 0")
        if sign(y) == 0:
            raise Undefined
        if not isinstance(x, tuple) and not isinstance(y, tuple) and self.exact(bits(x) + bits(y)):
            return x / y
        return self.seen(libmp.mpi_div(self.interval(x), self.interval(y), self.precision))

    def whole_power(self, x: Real, n: int) -> Real:
        if n == 0:
            return ONE
        if n < 0:
            return self.divide(ONE, self.whole_power(x, -n))
        if n == 1 or x in (0, 1, -1):
            return x if n % 2 else self.absolute(x)
        if not isinstance(x, tuple) and self.exact((bits(x) - 1) * n):
            return x**n
        if n.bit_length() > MAX_EXPONENT_BITS:
            size = self.exp(self.multiply(Fraction(n), self.ln(self.absolute(x))))
            return self.negate(size) if sign(x) == -1 and n % 2 else size
        self.spend(self.step_price * n.bit_length())
        return self.seen(libmp.mpi_pow_int(self.interval(x), n, self.precision))

    def absolute(self, x: Real) -> Real:
        return self.seen(libmp.mpi_abs(x)) if isinstance(x, tuple) else abs(x)

    def least(self, x: Real, y: Real) -> Real:
        order = sign(self.subtract(x, y))
        if order is not None:
            return x if order < 0 else y
        (a, b), (c, d) = self.interval(x), self.interval(y)
        return self.seen((a if libmp.mpf_lt(a, c) else c, b if libmp.mpf_lt(b, d) else d))

    def floor(self, x: Real) -> Fraction:
        if not isinstance(x, tuple):
            self.exact(bits(x))
            return Fraction(floor(x))
        self.spend(2 * self.step_price)
        low, high = libmp.mpf_floor(x[0]), libmp.mpf_floor(x[1])
        if low != high:
            raise Doubt("a floor or ceiling is taken of what may be a whole number")
        return fraction(low)

    def sqrt(self, x: Real) -> Real:
        """The square root of the part of x that is not negative."""
        self.spend(3 * self.step_price)
        low, high = (libmp.fzero if end[0] else end for end in self.interval(x))
        return self.seen(libmp.mpi_sqrt((low, high), self.precision))

    def pi(self) -> Real:
        return self.seen(pi_bounds(self.precision))

    def exp(self, x: Real) -> Real:
        if sign(x) == 0:
            return ONE
        x = self.interval(x)
        if magnitude(x) > MAX_EXPONENT_BITS:
            raise Doubt(OUT_OF_RANGE)
        self._note_small(x)
        return self._rising(libmp.mpf_exp, x)

    def ln(self, x: Real) -> Real:
        if x == 1:
            return ZERO
        if sign(x) is None:
            raise Doubt("a logarithm is taken of what may be 0")
        if sign(x) != 1:
            raise Undefined
        x = self.interval(x)
        # Near 1, mpmath adds a bit of precision for each bit that cancels.
        offset = libmp.mpi_sub(x, (libmp.fone, libmp.fone), self.precision)
        cancelled = max(0, -magnitude(offset)) if sign(offset) else self.precision
        self.spend(self.step_price + 2 * (_function_price(self.precision + cancelled) - self.function_price))
        return self._rising(libmp.mpf_log, x)

    def arctan(self, x: Real) -> Real:
        if sign(x) == 0:
            return ZERO
        x = self.interval(x)
        # mpmath adds a bit of precision for each doubling or halving of the argument.
        self.spend(3 * _function_price(self.precision + min(abs(magnitude(x)), self.precision)))
        if sign(x):
            self.masking_bits += 2 * abs(magnitude(x))
        return self._rising(libmp.mpf_atan, x)

    def cos_sin(self, x: Real) -> tuple[Real, Real]:
        if sign(x) == 0:
            return ONE, ZERO
        x = self.interval(x)
        if magnitude(x) > self.precision:
            raise Doubt("an angle is too large")
        self.spend(self.function_price)
        cos, sin = cos_sin_bounds(x, self.precision)
        # Where one of the two is small, the other is flat.
        self._note_small(cos)
        self._note_small(sin)
        return self.seen(cos), self.seen(sin)

    def _note_small(self, x: Interval) -> None:
        if sign(x):
            self.masking_bits += 2 * max(0, -magnitude(x))

    def _rising(self, function: Callable[[Float, int], Float], x: Interval) -> Real:
        self.spend(self.function_price)
        return self.seen(rising_bounds(function, x, self.precision))
