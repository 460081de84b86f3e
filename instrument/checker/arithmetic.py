"""The trace checker for arithmetic-v1.

The text gives the numbers and the order of operations. Every other value comes from the trace, and is used
only after its row has been accepted. A rational has one spelling in lowest terms, so equal values are equal
pairs.

Types are tested by identity, because True == 1 == 1.0 and a subclass can redefine any operation. A dict
look-up may still call the __eq__ of a foreign key, so each field is read once, any exception from a look-up
counts as a missing field, and accepted values are kept as tuples of their own.
"""

from collections.abc import Mapping
from math import gcd
from typing import Any

from .arithmetic_reader import Value, read
from .failure import CheckFailure

MAX_BITS = 4096

_HIGH = 2**MAX_BITS
_LOW = -_HIGH
_ROW = "a dict with exactly the keys index, op, operands and result"
_VALUE = f"[numerator, positive denominator], integers in lowest terms and below 2**{MAX_BITS} in magnitude"


def check(item: Mapping[str, Any], trace: object, output: object) -> None:
    """Raise CheckFailure at the first fault, unless `trace` is the run of `item` and `output` its result."""
    # `known` starts as the numbers of the text and gains the result of each accepted row.
    known, operations = read(item["expression"], item.get("numbers"))
    if type(trace) is not list or len(trace) != len(operations):
        raise CheckFailure(
            "TRACE_LENGTH", f"the trace is not a list of length {len(operations)}, one row per operation"
        )

    # The copy holds the length fixed, whatever a foreign key does to the list.
    for step, row in enumerate(trace.copy()):
        if type(row) is not dict or len(row) != 4:
            raise CheckFailure("TRACE_SHAPE", f"the row is not {_ROW}", step)
        try:
            index, op, operands, result = row["index"], row["op"], row["operands"], row["result"]
        except Exception as error:
            raise CheckFailure("TRACE_SHAPE", f"the row has an unknown key; expected {_ROW}", step) from error

        if type(index) is not int or index != step:
            raise CheckFailure("TRACE_INDEX", f"index is not the integer {step}", step)

        if type(op) is not str:
            op = None
        count = 1 if op == "neg" else 2
        if type(operands) is not list or len(operands) != count:
            raise CheckFailure("TRACE_STATE", f"operands is not a list of length {count}", step)
        # For neg, left and right are both its one operand.
        left, right, value = _value(operands[0]), _value(operands[-1]), _value(result)
        if left is None or right is None or value is None:
            raise CheckFailure("TRACE_STATE", f"an operand or the result is not {_VALUE}", step)

        due, left_slot, right_slot = operations[step]
        if op != due or left != known[left_slot] or right != known[right_slot]:
            raise CheckFailure(
                "TRACE_BEFORE",
                f"the row is not {_call(due, known[left_slot], known[right_slot])}, "
                "which the text and the earlier rows give",
                step,
            )

        if not _related(due, left, right, value):
            raise CheckFailure(
                "TRACE_TRANSITION", f"{_show(value)} is not the result of {_call(due, left, right)}", step
            )
        known.append(value)

    if _value(output) != known[-1]:
        raise CheckFailure("TRACE_OUTPUT", f"the output is not {_show(known[-1])}, the expression's value")


def _value(pair: object) -> Value | None:
    """The value that an untrusted object spells, or None if it is not well formed."""
    if type(pair) is list and len(pair) == 2:
        n, d = pair
        if type(n) is int and type(d) is int and _LOW < n < _HIGH and 0 < d < _HIGH and gcd(n, d) == 1:
            return n, d
    return None


def _related(op: str, left: Value, right: Value, result: Value) -> bool:
    """Whether x op y is r, for x = a/b, y = c/d and r = n/m. At most one r satisfies each relation.

    Each is the comment above it, multiplied through by the denominators, which are positive.
    """
    (a, b), (c, d), (n, m) = left, right, result
    if op == "add":
        # r - y = x
        return (n * d - c * m) * b == a * m * d
    if op == "sub":
        # r + y = x
        return (n * d + c * m) * b == a * m * d
    if op == "mul":
        # r = x y
        return n * b * d == a * c * m
    if op == "div":
        # r y = x, and y is not 0
        return c != 0 and n * c * b == a * m * d
    if op == "neg":
        # r + x = 0
        return n * b + a * m == 0
    if op == "floordiv":
        # r is an integer, and x - r y is a remainder for y
        return m == 1 and _is_remainder(a * d - n * c * b, c * b)
    if op == "mod":
        # r is a remainder for y, and x - r is a whole multiple of y
        return _is_remainder(n * d, c * m) and (a * m - n * b) * d % (c * b * m) == 0
    # y is an integer, and r = x ** y
    return op == "pow" and d == 1 and _is_power(left, c, result)


def _is_remainder(rest: int, divisor: int) -> bool:
    """Whether `rest` lies from 0 up to, but not at, `divisor`. Nothing does if `divisor` is 0."""
    return 0 <= rest < divisor or divisor < rest <= 0


def _is_power(base: Value, exponent: int, result: Value) -> bool:
    (a, b), (n, m) = base, result
    if exponent < 0:
        # If the base is 0, the equation below becomes 0 = m, which no result satisfies.
        a, b, exponent = b, a, -exponent
    # A power of a fraction in lowest terms is in lowest terms, so past this bound it is no value at all.
    # Within it, neither power below has more than 2 * MAX_BITS bits.
    if (max(a.bit_length(), b.bit_length()) - 1) * exponent >= MAX_BITS:
        return False
    return bool(n * b**exponent == m * a**exponent)


def _call(op: str, left: Value, right: Value) -> str:
    return f"neg of {_show(left)}" if op == "neg" else f"{op} of {_show(left)} and {_show(right)}"


def _show(value: Value) -> str:
    n, d = (str(part) if abs(part) < 10**20 else "an integer of more than 20 digits" for part in value)
    return f"[{n}, {d}]"
