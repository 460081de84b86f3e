"""The trace checker for register-machine-v1.

The checker keeps its own place in the program, so the trace never chooses what runs next. It moves one step
for each row, so its work is bounded by the trace's length, whatever the program would do.

Types are tested by identity, because True == 1 == 1.0. A dict look-up may call the __eq__ of a foreign key,
so each field is read once, and any exception from a look-up counts as a missing field.

The loop is flat because it runs on millions of rows: an accepted row calls no helper.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from .failure import CheckFailure

MAX_MAGNITUDE = 10**18
DEFAULT_FUEL = 10_000

_END = -1
_ROW = "a dict with exactly the keys index, at and value"

Statement = Mapping[str, Any]
# A statement, and the number of what runs next after a false and after a true outcome. An instruction has no
# outcome and leaves by the first.
Node = tuple[Statement, list[int]]
# One of a node's two ways out, whose target is not known yet.
_Exit = tuple[list[int], bool]


def check(item: Mapping[str, Any], trace: object, output: object) -> None:
    """Raise CheckFailure at the first fault, unless `trace` is the run of `item` and `output` its result."""
    check_output(item, follow(item, control_flow(item["program"]), item["input"], trace), output)


def control_flow(program: Sequence[Statement]) -> list[Node]:
    """List the statements in the order of the text, each with its two successors."""
    nodes: list[Node] = []
    _append(program, nodes, [])
    return nodes


def _append(block: Sequence[Statement], nodes: list[Node], ways_in: list[_Exit]) -> list[_Exit]:
    """Add a block that is entered by `ways_in`, and return the exits that lead out of it."""
    for statement in block:
        at, successors = len(nodes), [_END, _END]
        nodes.append((statement, successors))
        for source, outcome in ways_in:
            source[outcome] = at
        ways_in = [(successors, False)]
        op = statement["op"]
        if op == "if":
            after_then = _append(statement["then"], nodes, [(successors, True)])
            ways_in = after_then + _append(statement.get("else", ()), nodes, ways_in)
        elif op == "while" or op == "repeat":
            for source, outcome in _append(statement["body"], nodes, [(successors, True)]):
                source[outcome] = at
    return ways_in


def follow(
    item: Mapping[str, Any], nodes: Sequence[Node], start: Mapping[str, int], trace: object
) -> int | None:
    """Check one run from the registers `start`. Return the output register's last value, if it has one."""
    fuel = item.get("fuel", DEFAULT_FUEL)
    if type(trace) is not list or len(trace) > fuel:
        raise CheckFailure(
            "TRACE_LENGTH", f"the trace is {describe(trace)}; expected a list of at most {fuel} rows"
        )

    low, high = -MAX_MAGNITUDE, MAX_MAGNITUDE
    # What the input and the rows accepted so far have established. `loops` holds (turns taken, count) for
    # each repeat in progress: a false decision is the only way out of one.
    registers = dict(start)
    loops: dict[int, tuple[int, int]] = {}
    at = 0
    # The copy holds the length fixed, whatever a foreign key does to the list.
    for step, row in enumerate(trace.copy()):
        if at == _END:
            raise CheckFailure("TRACE_LENGTH", "the trace goes on after the program has ended", step)
        if type(row) is not dict or len(row) != 3:
            raise CheckFailure("TRACE_SHAPE", f"the row is {describe(row)}; expected {_ROW}", step)
        try:
            index, claimed_at, value = row["index"], row["at"], row["value"]
        except Exception as error:
            raise CheckFailure("TRACE_SHAPE", f"the row has an unknown key; expected {_ROW}", step) from error
        if type(index) is not int or index != step:
            raise CheckFailure("TRACE_INDEX", f"index is {describe(index)}; expected {step}", step)
        if type(claimed_at) is not int or claimed_at != at:
            raise CheckFailure(
                "TRACE_CONTROL", f"at is {describe(claimed_at)}; statement {at} runs next", step
            )

        statement, successors = nodes[at]
        op = statement["op"]
        if "src" in statement:
            if type(value) is not int or not low <= value <= high:
                raise CheckFailure(
                    "TRACE_STATE",
                    f"value is {describe(value)}; expected an integer from {low} to {high}",
                    step,
                )
            dst, src = statement["dst"], statement["src"]
            old = registers.get(dst)
            operand = registers.get(src) if type(src) is str else src
            # Each relation holds for exactly one integer value, or for none if there is no result.
            if op == "set":
                related = value == operand
            elif old is None or operand is None:
                related = False
            elif op == "add":
                related = value - operand == old
            elif op == "sub":
                related = value + operand == old
            elif op == "mul":
                related = value == 0 if operand == 0 else value % operand == 0 and value // operand == old
            elif op == "mod":
                related = (0 <= value < operand or operand < value <= 0) and (old - value) % operand == 0
            elif op == "floordiv":
                rest = old - value * operand
                related = 0 <= rest < operand or operand < rest <= 0
            elif op == "min":
                related = value in (old, operand) and value <= old and value <= operand
            else:
                related = op == "max" and value in (old, operand) and value >= old and value >= operand
            if not related:
                raise CheckFailure(
                    "TRACE_TRANSITION",
                    f"value is {value}, which does not follow from '{op} {dst} {src}' "
                    f"where dst {_has(old)} and src {_has(operand)}",
                    step,
                )
            registers[dst] = value
            at = successors[False]
            continue

        if type(value) is not bool:
            raise CheckFailure("TRACE_STATE", f"value is {describe(value)}; expected true or false", step)
        # A repeat's decision is the test `turns taken < count`.
        if op != "repeat":
            cmp, left, right = statement["cmp"], statement["left"], statement["right"]
        elif at in loops:
            cmp, (left, right) = "lt", loops.pop(at)
        else:
            cmp, left, right = "lt", 0, statement["count"]
        if type(left) is str:
            left = registers.get(left)
        if type(right) is str:
            right = registers.get(right)
        if left is None or right is None:
            raise CheckFailure("TRACE_CONTROL", f"statement {at} reads a register that has no value", step)
        if left < right:
            holds = cmp in ("lt", "le", "ne")
        elif left > right:
            holds = cmp in ("gt", "ge", "ne")
        else:
            holds = cmp in ("eq", "le", "ge")
        if value is not holds:
            raise CheckFailure(
                "TRACE_CONTROL",
                f"value is {value}; the {op} at statement {at} tests '{left} {cmp} {right}', "
                f"which is {holds}",
                step,
            )
        if value and op == "repeat":
            loops[at] = (left + 1, right)
            if "dst" in statement:
                registers[statement["dst"]] = left
        at = successors[value]

    if at != _END:
        raise CheckFailure("TRACE_LENGTH", f"the trace ends before the program does; statement {at} is next")
    return registers.get(item["output_register"])


def check_output(item: Mapping[str, Any], final: int | None, output: object) -> None:
    """Raise CheckFailure unless `output` is the result of a run that left `final` in the output register."""
    modulus = item.get("modulus")
    if type(output) is not int or final is None:
        related = False
    elif modulus is None:
        related = output == final
    else:
        related = 0 <= output < modulus and (final - output) % modulus == 0
    if not related:
        reduced = "" if modulus is None else f", to be taken modulo {modulus}"
        raise CheckFailure(
            "TRACE_OUTPUT",
            f"the output is {describe(output)}; at the end, register {item['output_register']} "
            f"{_has(final)}{reduced}",
        )


def _has(value: int | None) -> str:
    return "has no value" if value is None else f"is {value}"


def describe(value: object) -> str:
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
    return "not plain JSON"
