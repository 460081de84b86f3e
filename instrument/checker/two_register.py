"""The trace checker for two-register-arithmetic-v1.

Types are tested by identity, because True == 1 == 1.0 and a subclass can redefine any operation. That leaves
one place where foreign code can run: a dict look-up may call the __eq__ of a foreign key. So each field is
read once, and any exception from a look-up counts as a missing field.

The loop is flat because it runs on millions of items: an accepted trace calls no helper.
"""

from collections.abc import Mapping
from typing import Any

from .failure import CheckFailure

MAX_MAGNITUDE = 10_000

_ROW = "a dict with exactly the keys index, before and after"
_STATES = "two dicts with exactly the keys a and b"


def check(item: Mapping[str, Any], trace: object, output: object) -> None:
    """Raise CheckFailure at the first fault, unless `trace` is the run of `item` and `output` its result."""
    program = item["program"]
    if type(trace) is not list or len(trace) != len(program):
        raise CheckFailure(
            "TRACE_LENGTH",
            f"the trace is {_describe(trace)}; expected a list of length {len(program)}, "
            "one row per instruction",
        )

    low, high = -MAX_MAGNITUDE, MAX_MAGNITUDE
    # (a, b) is the state that the input and the rows accepted so far have established.
    a, b = item["input"]["a"], item["input"]["b"]
    # The copy holds the length fixed, whatever a foreign key does to the list.
    for step, row in enumerate(trace.copy()):
        if type(row) is not dict or len(row) != 3:
            raise CheckFailure("TRACE_SHAPE", f"the row is {_describe(row)}; expected {_ROW}", step)
        try:
            index, before, after = row["index"], row["before"], row["after"]
        except Exception as error:
            raise CheckFailure("TRACE_SHAPE", f"the row has an unknown key; expected {_ROW}", step) from error

        if type(index) is not int or index != step:
            raise CheckFailure("TRACE_INDEX", f"index is {_describe(index)}; expected {step}", step)

        if type(before) is not dict or type(after) is not dict or len(before) != 2 or len(after) != 2:
            raise CheckFailure(
                "TRACE_STATE",
                f"before is {_describe(before)} and after is {_describe(after)}; expected {_STATES}",
                step,
            )
        try:
            before_a, before_b = before["a"], before["b"]
            after_a, after_b = after["a"], after["b"]
        except Exception as error:
            raise CheckFailure(
                "TRACE_STATE", f"before or after has an unknown key; expected {_STATES}", step
            ) from error
        if not (
            (type(before_a) is int and low <= before_a <= high)
            and (type(before_b) is int and low <= before_b <= high)
            and (type(after_a) is int and low <= after_a <= high)
            and (type(after_b) is int and low <= after_b <= high)
        ):
            raise CheckFailure(
                "TRACE_STATE",
                f"before is {_state(before_a, before_b)} and after is {_state(after_a, after_b)}; "
                f"expected integers from {low} to {high}",
                step,
            )

        if before_a != a or before_b != b:
            origin = "the previous row's after" if step else "the input"
            raise CheckFailure(
                "TRACE_BEFORE",
                f"before is {_state(before_a, before_b)}; expected {_state(a, b)}, {origin}",
                step,
            )

        instruction = program[step]
        op, dst, src = instruction["op"], instruction["dst"], instruction["src"]
        operand = src if type(src) is int else a if src == "a" else b
        if dst == "a":
            old, new, other_kept = a, after_a, after_b == b
        else:
            old, new, other_kept = b, after_b, after_a == a

        # Given old and operand, each relation holds for exactly one integer new.
        if op == "set":
            related = new == operand
        elif op == "add":
            related = new - operand == old
        elif op == "sub":
            related = new + operand == old
        elif op == "mul":
            related = new == 0 if operand == 0 else new % operand == 0 and new // operand == old
        else:
            related = op == "mod" and 0 <= new < operand and (old - new) % operand == 0
        if not (related and other_kept):
            raise CheckFailure(
                "TRACE_TRANSITION",
                f"after is {_state(after_a, after_b)}; expected the result of '{op} {dst} {src}' "
                f"on {_state(a, b)}, with the other register unchanged",
                step,
            )
        a, b = after_a, after_b

    register = item["output_register"]
    final = a if register == "a" else b
    if type(output) is not int or output != final:
        raise CheckFailure(
            "TRACE_OUTPUT",
            f"the output is {_describe(output)}; expected {final}, the last value of register {register}",
        )


def _state(a: object, b: object) -> str:
    return f"{{a: {_describe(a)}, b: {_describe(b)}}}"


def _describe(value: object) -> str:
    """Name an untrusted value in a few words, without running any of its code."""
    if type(value) is int:
        return str(value) if abs(value) < 10**20 else "an integer of more than 20 digits"
    if value is None or type(value) is bool or type(value) is float:
        return repr(value)
    if type(value) is str:
        return "a string"
    if type(value) is list:
        return f"a list of length {len(value)}"
    if type(value) is dict:
        return f"a dict of size {len(value)}"
    return "not a plain integer"
