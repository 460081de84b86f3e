"""What each operation of calculation-v1 means, as a relation between its operands and its result.

An approximate result is accepted only if bounds show it to be within a relative 10**-38 of the true value.
Square roots are decided exactly. For pi, exp, log and power, a result that lies within a relative 10**-70 of
the edge of that range may be refused although it is inside. No exponential is ever computed: exp and power
are tested through logarithms, whose cost does not grow with the size of the true value.
"""

from collections.abc import Iterable
from typing import Any

MAX_BITS = 4096
MAX_PLACES = 100
ACCURACY = 10**38
# Bits for mpmath. Next to 1, up to half of them cancel in a logarithm.
PRECISION = 512

# A numerator and a positive denominator. Only those that come from the trace need be in lowest terms.
Value = tuple[int, int]
# A real number lies from the least of these values to the greatest.
Bounds = list[Value]

_ZERO, _ONE = (0, 1), (1, 1)


def related(op: str, operands: list[Value], r: Value) -> bool:
    """Whether r is a result of `op`. At most one r satisfies each exact relation."""
    match op, operands:
        case "min", _:
            # r is an operand, and none is below it
            return r in operands and _all_at_most([r], operands)
        case "max", _:
            # r is an operand, and none is above it
            return r in operands and _all_at_most(operands, [r])
        case "pi", []:
            low, high = _true_range(r)
            return _between([low], _pi(), [high])
        case _, [x]:
            return _related_to_one(op, x, r)
        case _, [x, y]:
            return _related_to_two(op, x, y, r)
    return False


def _related_to_one(op: str, x: Value, r: Value) -> bool:
    """Each test is the comment above it, for x = a/b and r = n/m, multiplied through by the denominators."""
    (a, b), (n, m) = x, r
    low, high = _true_range(r)
    match op:
        case "copy":
            return r == x
        case "negate":
            # r + x = 0
            return n * b + a * m == 0
        case "abs":
            # r is x or -x, and is not negative
            return r in (x, (-a, b)) and n >= 0
        case "floor":
            # r is an integer, and 0 <= x - r < 1
            return m == 1 and 0 <= a - n * b < b
        case "ceil":
            # r is an integer, and 0 <= r - x < 1
            return m == 1 and 0 <= n * b - a < b
        case "int":
            # r is an integer, and x - r is a remainder for 1, or for -1 if x is negative
            return m == 1 and _is_remainder(a - n * b, -b if a < 0 else b)
        case "round":
            return _is_rounded(x, 0, r)
        case "sqrt":
            # r is not negative, and low^2 <= x <= high^2
            return n >= 0 and _between(_times(low, [low]), [x], _times(high, [high]))
        case "exp":
            # r is positive, and ln low <= x <= ln high
            return n > 0 and _between(_ln(low), [x], _ln(high))
        case "log":
            # x is positive, and ln x is between low and high
            return a > 0 and _between([low], _ln(x), [high])
    return False


def _related_to_two(op: str, x: Value, y: Value, r: Value) -> bool:
    """As `_related_to_one`, with y = c/d."""
    (a, b), (c, d), (n, m) = x, y, r
    low, high = _true_range(r)
    match op:
        case "add":
            # r - y = x
            return (n * d - c * m) * b == a * m * d
        case "subtract":
            # r + y = x
            return (n * d + c * m) * b == a * m * d
        case "multiply":
            # r = x y
            return n * b * d == a * c * m
        case "divide":
            # r y = x, and y is not 0
            return c != 0 and n * c * b == a * m * d
        case "floor_divide":
            # r is an integer, and x - r y is a remainder for y
            return m == 1 and _is_remainder(a * d - n * c * b, c * b)
        case "modulo":
            # r is a remainder for y, and x - r is a whole multiple of y
            return _is_remainder(n * d, c * m) and (a * m - n * b) * d % (c * b * m) == 0
        case "greater":
            # r is 1 and x > y, or r is 0 and x <= y
            return (r == _ONE and a * d > c * b) or (r == _ZERO and a * d <= c * b)
        case "round":
            # y is a number of places, and r is x rounded to them
            return d == 1 and abs(c) <= MAX_PLACES and _is_rounded(x, c, r)
        case "power" if d == 1:
            return _is_whole_power(x, c, r)
        case "power" if a == 0:
            # y is positive, and r is 0
            return c > 0 and n == 0
        case "power":
            # x and r are positive, and ln low <= y ln x <= ln high
            return a > 0 and n > 0 and _between(_ln(low), _times(y, _ln(x)), _ln(high))
        case "log" if a > 0 and c > 0 and y != _ONE:
            # ln x is between low ln y and high ln y
            ln_y = _ln(y)
            return _between(_times(low, ln_y), _ln(x), _times(high, ln_y))
    return False


def _is_remainder(rest: int, divisor: int) -> bool:
    """Whether `rest` lies from 0 up to, but not at, `divisor`. Nothing does if `divisor` is 0."""
    return 0 <= rest < divisor or divisor < rest <= 0


def _is_rounded(x: Value, places: int, r: Value) -> bool:
    # From here on, x = a/b and r = n/m are counted in units of the last place.
    (a, b), (n, m) = _times((10 ** max(places, 0), 10 ** max(-places, 0)), [x, r])
    # r is an integer, and 2 |x - r| < 1, or 2 |x - r| = 1 and r is even
    gap = 2 * abs(a * m - n * b)
    return n % m == 0 and (gap < b * m or (gap == b * m and n % (2 * m) == 0))


def _is_whole_power(x: Value, exponent: int, r: Value) -> bool:
    # If x is 0 and the exponent negative, the equation below becomes 0 = m, which no result satisfies.
    (a, b), (n, m), times = x[::-1] if exponent < 0 else x, r, abs(exponent)
    # A power of a fraction in lowest terms is in lowest terms, so past this bound it is no value at all.
    fits = (max(abs(a), abs(b)).bit_length() - 1) * times < MAX_BITS
    return fits and bool(n * b**times == m * a**times)


def _true_range(r: Value) -> tuple[Value, Value]:
    """`low` and `high`: |r - t| <= |t| / ACCURACY just if t is between them. `low` is the nearer to 0."""
    n, m = r
    return (n * ACCURACY, m * (ACCURACY + 1)), (n * ACCURACY, m * (ACCURACY - 1))


def _between(one_end: Bounds, inner: Bounds, other_end: Bounds) -> bool:
    """Whether the inner number lies from one end to the other, wherever each is within its bounds."""
    rising = _all_at_most(one_end, inner) and _all_at_most(inner, other_end)
    return rising or (_all_at_most(other_end, inner) and _all_at_most(inner, one_end))


def _all_at_most(lesser: list[Value], greater: list[Value]) -> bool:
    return all(a * d <= c * b for a, b in lesser for c, d in greater)


def _times(factor: Value, values: list[Value]) -> list[Value]:
    return [(factor[0] * n, factor[1] * d) for n, d in values]


def _ln(x: Value) -> Bounds:
    """Bounds on the logarithm of a positive x, which agree to some 250 bits."""
    a, b = x
    if abs(a - b) << (PRECISION // 2) < b:
        # 1 - 1/x <= ln x <= x - 1. This near to 1, rounding x would give wider bounds.
        return [(a - b, a), (a - b, b)]
    from mpmath.libmp import from_rational, round_ceiling, round_floor

    around_x = from_rational(a, b, PRECISION, round_floor), from_rational(a, b, PRECISION, round_ceiling)
    return _bounds(_reals().ln(around_x))


def _pi() -> Bounds:
    return _bounds(_reals().pi())


def _reals() -> Any:
    # Imported here, so that an exact program does not wait for mpmath to load.
    from .numeric.allowance import Allowance
    from .numeric.reals import Reals

    return Reals(PRECISION, Allowance())


def _bounds(interval: Iterable[object]) -> Bounds:
    from mpmath.libmp import to_rational

    return [(int(n), int(d)) for n, d in map(to_rational, interval)]
