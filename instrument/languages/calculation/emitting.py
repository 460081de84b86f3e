"""What the two text forms share: turning a parse tree into instructions, and placing a fault."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from instrument.core.findings import Refusal
from instrument.core.text import place_at
from instrument.languages.arithmetic.claims import read_claim
from instrument.languages.calculation import bounds
from instrument.languages.calculation.instructions import Program, count_fault, is_number
from instrument.languages.calculation.long_powers import within_bounds
from instrument.languages.calculation.operations import OPERATIONS


@dataclass(frozen=True)
class Lowered:
    program: Program
    numbers: tuple[Fraction, ...]
    """The numbers written in the calculation itself, without sign or percent sign."""
    is_yes_no: bool
    """The output is that of a comparison: 1 for yes and 0 for no."""
    offsets: tuple[int, ...]
    """Where in the text each instruction comes from."""


class Emitter:
    """Collects the instructions for one text. An operand is a number's text or a register's name."""

    def __init__(self, text: str, scratch: str) -> None:
        """A register for a part of an expression is named by `scratch` and a count."""
        if len(text) > bounds.CALCULATION_CHARACTERS:
            message = f"the program is longer than {bounds.CALCULATION_CHARACTERS:,} characters"
            raise Refusal("PROGRAM_LENGTH", message)
        self.at = 0
        """The offset of what is being lowered."""
        self._text = text
        self._scratch = scratch
        self._program: Program = []
        self._offsets: list[int] = []
        self._numbers: list[Fraction] = []
        self._is_yes_no: dict[str, bool] = {}

    def fault(self, code: str, message: str) -> Refusal:
        return Refusal(code, message, **place_at(self._text, self.at))

    def fold(self, root: Any, combine: Callable[[str, list[Any], list[Any]], Any]) -> Any:
        """Call `combine` with each node's kind, its tokens, and what it gave for the nodes below.

        There is no recursion, since a long sum is as deep as it is long.
        """
        results: list[Any] = []
        pending = [(root, False)]
        while pending:
            node, ready = pending.pop()
            below = [child for child in node.children if not isinstance(child, str)]
            if below and not ready:
                pending += [(node, True), *((child, False) for child in reversed(below))]
                continue
            tokens: list[Any] = [child for child in node.children if isinstance(child, str)]
            self.at = tokens[0].start_pos
            first = len(results) - len(below)
            results[first:] = [combine(node.data, tokens, results[first:])]
        return results[0]

    def number(self, text: str) -> str:
        try:
            claim = read_claim(text)
        except Refusal as refusal:
            raise self.fault(refusal.code, refusal.findings[0].message) from None
        self._numbers.append(abs(Fraction(*claim.value)) * (100 if claim.percent else 1))
        return claim.plain_text

    def check_count(self, name: str, count: int, fewest: int, most: int) -> None:
        if fault := count_fault(name, count, fewest, most):
            raise self.fault("OPERAND", fault)

    def emit(self, name: str, *operands: str) -> str:
        """Add an instruction, and give the scratch register that it sets."""
        self.check_count(name, len(operands), OPERATIONS[name].fewest, OPERATIONS[name].most)
        if len(self._program) == bounds.CALCULATION_INSTRUCTIONS:
            message = f"the program has more than {bounds.CALCULATION_INSTRUCTIONS:,} instructions"
            raise self.fault("PROGRAM_LENGTH", message)
        target = f"{self._scratch}{len(self._program)}"
        self._program.append({"dst": target, "op": name, "args": list(operands)})
        self._offsets.append(self.at)
        copies_yes_no = name == "copy" and not is_number(operands[0]) and self._is_yes_no[operands[0]]
        self._is_yes_no[target] = name == "greater" or copies_yes_no
        return target

    def store(self, register: str, operand: str) -> None:
        """Set a register. A scratch register that is given here must not be read again."""
        if len(register) > bounds.CALCULATION_NAME_CHARACTERS:
            message = f"a name is longer than {bounds.CALCULATION_NAME_CHARACTERS} characters"
            raise self.fault("REGISTER_NAME", message)
        if not (operand.startswith(self._scratch) and self._was_just_set(operand)):
            operand = self.emit("copy", operand)
        self._program[-1]["dst"] = register
        self._is_yes_no[register] = self._is_yes_no[operand]

    def finish(self, output: str) -> Lowered:
        if not self._was_just_set(output):
            output = self.emit("copy", output)
        groups = within_bounds(self._program, f"{self._scratch}log")
        program = [instruction for group in groups for instruction in group]
        offsets = tuple(offset for offset, group in zip(self._offsets, groups, strict=True) for _ in group)
        return Lowered(program, tuple(self._numbers), self._is_yes_no[output], offsets)

    def _was_just_set(self, operand: str) -> bool:
        return bool(self._program) and self._program[-1]["dst"] == operand
