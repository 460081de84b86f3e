"""The trace checker for calculation-v1.

The program gives the operations and its own numbers. Every other value comes from the trace, and is used only
after its row has been accepted. Untrusted objects are read as in `arithmetic`: types by identity, each field
once.
"""

from collections.abc import Mapping
from math import gcd
from typing import Any

from .calculation_relations import MAX_BITS, Value, related
from .failure import CheckFailure

_HIGH = 2**MAX_BITS
_ROW = "a dict with exactly the keys index, op, operands and result"
_VALUE = f"[numerator, positive denominator], integers in lowest terms and below 2**{MAX_BITS} in magnitude"


def check(item: Mapping[str, Any], trace: object, output: object) -> None:
    """Raise CheckFailure at the first fault, unless `trace` is a run of `item` and `output` its result."""
    program = item["program"]
    if type(trace) is not list or len(trace) != len(program):
        raise CheckFailure(
            "TRACE_LENGTH", f"the trace is not a list of length {len(program)}, one row per instruction"
        )

    registers: dict[str, Value] = {}
    # The copy holds the length fixed, whatever a foreign key does to the list.
    for step, row in enumerate(trace.copy()):
        instruction = program[step]
        due = instruction["op"]
        given = [_number(arg) if arg[0] in "-0123456789" else registers[arg] for arg in instruction["args"]]
        op, operands, result = _read_row(row, step, len(given))
        if op != due or operands != given:
            raise CheckFailure(
                "TRACE_BEFORE",
                f"the row is not {_call(due, given)}, which the program and the earlier rows give",
                step,
            )
        if not related(due, given, result):
            raise CheckFailure(
                "TRACE_TRANSITION",
                f"{_show(result)} is not shown to be the result of {_call(due, given)}",
                step,
            )
        registers[instruction["dst"]] = result

    last = registers[program[-1]["dst"]]
    if _value(output) != last:
        raise CheckFailure("TRACE_OUTPUT", f"the output is not {_show(last)}, the last instruction's result")


def _read_row(row: object, step: int, count: int) -> tuple[str | None, list[Value | None], Value]:
    """The operation, the `count` operands and the result of a well-formed row."""
    if type(row) is not dict or len(row) != 4:
        raise CheckFailure("TRACE_SHAPE", f"the row is not {_ROW}", step)
    try:
        index, op, operands, result = row["index"], row["op"], row["operands"], row["result"]
    except Exception as error:
        raise CheckFailure("TRACE_SHAPE", f"the row has an unknown key; expected {_ROW}", step) from error
    if type(index) is not int or index != step:
        raise CheckFailure("TRACE_INDEX", f"index is not the integer {step}", step)
    if type(operands) is not list or len(operands) != count:
        raise CheckFailure("TRACE_STATE", f"operands is not a list of length {count}", step)
    values, value = [_value(operand) for operand in operands], _value(result)
    if value is None or None in values:
        raise CheckFailure("TRACE_STATE", f"an operand or the result is not {_VALUE}", step)
    return op if type(op) is str else None, values, value


def _value(pair: object) -> Value | None:
    """The value that an untrusted object spells, or None if it is not well formed."""
    if type(pair) is list and len(pair) == 2:
        n, d = pair
        if type(n) is int and type(d) is int and -_HIGH < n < _HIGH and 0 < d < _HIGH and gcd(n, d) == 1:
            return n, d
    return None


def _number(text: str) -> Value:
    """The value of `18`, `-0.25` or `1/3`, in lowest terms."""
    top, _, bottom = text.partition("/")
    whole, _, places = top.partition(".")
    n, d = int(whole + places), int(bottom or 1) * 10 ** len(places)
    common = gcd(n, d)
    return n // common, d // common


def _call(op: str, operands: list[Value]) -> str:
    if len(operands) > 2:
        return f"{op} of {_show(operands[0])} and {len(operands) - 1} more values"
    return f"{op} of {' and '.join(map(_show, operands))}" if operands else op


def _show(value: Value) -> str:
    n, d = (str(part) if abs(part) < 10**20 else "an integer of more than 20 digits" for part in value)
    return f"[{n}, {d}]"
