"""Run a validated register program forward, recording each step.

A step is one instruction, one test of an `if` or a `while`, or one decision of a counted loop whether
to take another turn. Every way round a loop takes a step, so fuel bounds all work.
"""

import operator
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from instrument.core.findings import Refusal, counted
from instrument.languages.interface import Item, Trace
from instrument.languages.machine import bounds
from instrument.languages.registers.blocks import Statement, walk

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "eq": operator.eq,
    "ne": operator.ne,
}

_Node = tuple[int, str, Statement, list[Any], list[Any]]
"""A statement's number, operation and fields, with its first and second block."""


def run(item: Item) -> tuple[Trace, int]:
    machine = _Machine(item)
    try:
        machine.execute(_numbered(item["program"], count()))
        output = machine.read(item["output_register"], None)
    except _Trap as trap:
        code, message, number = trap.args
        places = [pointer for pointer, _ in walk(item["program"])]
        raise Refusal(
            code, message, pointer=("output_register",) if number is None else places[number]
        ) from None
    return machine.trace, output % item["modulus"] if "modulus" in item else output


class _Trap(Exception):
    """A code, a message, and the number of the statement."""


def _numbered(block: list[Statement], numbers: Iterator[int]) -> list[_Node]:
    return [
        (
            next(numbers),
            each["op"],
            each,
            [] if "src" in each else _numbered(each.get("then") or each["body"], numbers),
            _numbered(each["else"], numbers) if "else" in each else [],
        )
        for each in block
    ]


class _Machine:
    def __init__(self, item: Item) -> None:
        self.registers: dict[str, int] = item["input"].copy()
        self.fuel: int = item.get("fuel", bounds.MACHINE_DEFAULT_FUEL)
        self.trace: Trace = []

    def execute(self, block: list[_Node]) -> None:
        for number, operation, statement, first, second in block:
            if not first:
                self._instruction(number, operation, statement)
            elif operation == "if":
                self.execute(first if self._test(number, statement) else second)
            elif operation == "while":
                while self._test(number, statement):
                    self.execute(first)
            else:
                self._repeat(number, statement, first)

    def read(self, operand: int | str, number: int | None) -> int:
        if isinstance(operand, int):
            return operand
        if operand not in self.registers:
            raise _Trap("UNSET_REGISTER", f"{operand} is read before it has a value", number)
        return self.registers[operand]

    def _instruction(self, number: int, operation: str, statement: Statement) -> None:
        target, value = statement["dst"], self.read(statement["src"], number)
        if operation != "set":
            old = self.read(target, number)
            if not value and operation in ("floordiv", "mod"):
                raise _Trap("DIVISION_BY_ZERO", f"step {len(self.trace):,} divides by zero", number)
            value = OPERATIONS[operation](old, value)
            if abs(value) > bounds.MACHINE_STATE:
                message = (
                    f"step {len(self.trace):,} makes {target} = {value:,}; the limit is 10^18 either way"
                )
                raise _Trap("STATE_LIMIT", message, number)
        self.registers[target] = value
        self._record(number, value)

    def _test(self, number: int, statement: Statement) -> bool:
        left, right = self.read(statement["left"], number), self.read(statement["right"], number)
        holds = COMPARISONS[statement["cmp"]](left, right)
        self._record(number, holds)
        return holds

    def _repeat(self, number: int, statement: Statement, body: list[_Node]) -> None:
        for turn in range(self.read(statement["count"], number)):
            self._record(number, True)
            if "dst" in statement:
                self.registers[statement["dst"]] = turn
            self.execute(body)
        self._record(number, False)

    def _record(self, number: int, value: int) -> None:
        index = len(self.trace)
        if index >= self.fuel:
            message = f"the program has not ended after its fuel of {counted(self.fuel, 'step')}"
            raise _Trap("FUEL_LIMIT", message, number)
        self.trace.append({"at": number, "index": index, "value": value})
