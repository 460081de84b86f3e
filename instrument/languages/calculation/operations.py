"""The fixed table of operations, over exact rationals."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from instrument.core.findings import Refusal
from instrument.languages.calculation import approximations
from instrument.languages.calculation.bounds import CALCULATION_BITS, CALCULATION_OPERANDS, ROUND_PLACES

_HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Operation:
    apply: Callable[..., Fraction | int]
    """May raise ZeroDivisionError."""
    fewest: int
    most: int


def bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _round(x: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    if places.denominator != 1 or abs(places) > ROUND_PLACES:
        message = f"the places to round to are not a whole number from -{ROUND_PLACES} to {ROUND_PLACES}"
        raise Refusal("FUNCTION_DOMAIN", message)
    return round(x, int(places))


def _power(x: Fraction, y: Fraction) -> Fraction:
    exact = _exact_power(x, y)
    return approximations.power(x, y) if exact is None else exact


def _exact_power(x: Fraction, y: Fraction) -> Fraction | None:
    """None if it is irrational, or is a long power of a root."""
    if y.denominator == 1 or x == 0:
        if not _power_fits(x, y.numerator):
            raise approximations.too_large()
        return x**y.numerator
    if x < 0:
        raise Refusal("FUNCTION_DOMAIN", "a negative number has no real root or fractional power")
    root = approximations.rational_root(x, y.denominator)
    if root is not None and bits(root) * abs(y.numerator) <= CALCULATION_BITS:
        return root**y.numerator
    return None


def _power_fits(x: Fraction, exponent: int) -> bool:
    """By a lower bound on the result's size, which is tested before the work is done."""
    return (bits(x) - 1) * abs(exponent) <= CALCULATION_BITS


OPERATIONS = {
    "copy": Operation(operator.pos, 1, 1),
    "negate": Operation(operator.neg, 1, 1),
    "abs": Operation(abs, 1, 1),
    "add": Operation(operator.add, 2, 2),
    "subtract": Operation(operator.sub, 2, 2),
    "multiply": Operation(operator.mul, 2, 2),
    "divide": Operation(operator.truediv, 2, 2),
    "floor_divide": Operation(operator.floordiv, 2, 2),
    "modulo": Operation(operator.mod, 2, 2),
    "floor": Operation(math.floor, 1, 1),
    "ceil": Operation(math.ceil, 1, 1),
    "int": Operation(math.trunc, 1, 1),
    "round": Operation(_round, 1, 2),
    "min": Operation(lambda *values: min(values), 1, CALCULATION_OPERANDS),
    "max": Operation(lambda *values: max(values), 1, CALCULATION_OPERANDS),
    "greater": Operation(lambda x, y: int(x > y), 2, 2),
    "power": Operation(_power, 2, 2),
    "sqrt": Operation(lambda x: _power(x, _HALF), 1, 1),
    "exp": Operation(approximations.exp, 1, 1),
    "log": Operation(approximations.log, 1, 2),
    "pi": Operation(lambda: approximations.PI, 0, 0),
}
SIGNS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "floor_divide": "//",
    "modulo": "%",
    "power": "**",
    "greater": ">",
}


def is_rounded(name: str, *operands: Fraction) -> bool:
    """Whether `apply` gives an approximation: it does for the root of 2, and not for that of 4."""
    if name == "sqrt":
        return _exact_power(operands[0], _HALF) is None
    if name == "power":
        return _exact_power(*operands) is None
    if name == "exp":
        return operands[0] != 0
    if name == "log":
        return operands[0] != 1
    return name == "pi"


def apply(name: str, *operands: Fraction) -> Fraction:
    try:
        result = Fraction(OPERATIONS[name].apply(*operands))
    except ZeroDivisionError:
        raise Refusal("DIVISION_BY_ZERO", "it divides by zero") from None
    if bits(result) > CALCULATION_BITS:
        raise approximations.too_large()
    return result
