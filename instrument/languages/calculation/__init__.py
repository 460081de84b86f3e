"""calculation-v1: a straight-line program over exact rationals, with named registers and fixed functions."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from instrument.core.findings import Refusal, clip
from instrument.languages import prompts
from instrument.languages.arithmetic.claims import compare, read_claim
from instrument.languages.arithmetic.rational_keys import RationalLanguage
from instrument.languages.arithmetic.rationals import Rational, decimal_text, exact_text, shown
from instrument.languages.calculation import instructions, interpreter, item_text
from instrument.languages.calculation.assignments import looks_like_assignments, lower_assignments
from instrument.languages.calculation.emitting import Lowered
from instrument.languages.calculation.floats import float_range
from instrument.languages.calculation.operations import is_rounded
from instrument.languages.calculation.operator_form import looks_like_operators, lower_operators
from instrument.languages.interface import Draft, Item, Prompt, Trace, TraceTable

if TYPE_CHECKING:
    from instrument.languages.generators import Generator

__all__ = [
    "LANGUAGE",
    "Lowered",
    "float_range",
    "looks_like_assignments",
    "looks_like_operators",
    "lower_assignments",
    "lower_operators",
    "working",
]

_PROGRAM = "What does this program print, if its arithmetic is exact?\n\n```python\n{}```\n\n"
_PROGRAM_STEPS = "Work through it first, writing each calculation in the form <<expression=result>>.\n"
# A value with a larger denominator is of no use to a reader as a fraction, and is seldom exact.
_READABLE_DENOMINATOR = 10**20
_SHOWN_DIGITS = 15
# How far the rounding of approximate steps may move an output: relatively, or absolutely below 1.
_DRIFT = Fraction(1, 10**30)


class Calculation(RationalLanguage):
    schema = "calculation-item"
    suffixes = (".calc",)
    subject = "program"

    def read_source(self, source: str) -> list[Draft | Refusal]:
        return item_text.read_source(source)

    def adopt(self, item: Item) -> Item:
        """An author may give the program in either text form."""
        if isinstance(item.get("program"), str):
            try:
                item = item | {"program": item_text.lower_either(item["program"]).program}
            except Refusal as refusal:
                fault = refusal.findings[0]
                message = f"on line {fault.line or 1} of the program, {fault.message}"
                raise Refusal(fault.code, message, pointer=("program",)) from None
        return super().adopt(item)

    def check_rules(self, item: Item) -> None:
        instructions.check_program(item["program"])

    def check_prompt(self, item: Item) -> None:
        source = prompts.shown_program(item["prompt"])
        try:
            program = lower_assignments(source).program
        except Refusal as refusal:
            raise prompts.mismatch(
                f"shows a program that cannot be read: {refusal.findings[0].message}"
            ) from None
        if instructions.nameless(program) != self.content(item):
            raise prompts.mismatch("shows a program with other steps than the item's")

    def run(self, item: Item) -> tuple[Trace, Any]:
        return interpreter.run(item["program"])

    def key_for(self, item: Item, output: Any) -> Any:
        whole = round(Fraction(*output))
        if self._is_within_drift(item, Fraction(whole), output):
            return str(whole)
        text = _readable(output)
        return text if compare(read_claim(text), output).passes else exact_text(output)

    def check_key(self, item: Item, output: Any) -> None:
        try:
            super().check_key(item, output)
        except Refusal as refusal:
            if refusal.code != "KEY_MISMATCH":
                raise
            if not self._is_within_drift(item, Fraction(*read_claim(item["key"]).value), output):
                message = f"the key is {clip(item['key'])}, but the program gives {_shown(output)}"
                raise Refusal("KEY_MISMATCH", message, pointer=("key",)) from None

    def _is_within_drift(self, item: Item, key: Fraction, output: Rational) -> bool:
        """As the key 2 is of the output of `sqrt(2) * sqrt(2)`."""
        value = Fraction(*output)
        if key == value:
            return True
        sizes = [abs(Fraction(*row["result"])) for row in self.run(item)[0] if _is_rounded(row)]
        return bool(sizes) and abs(key - value) <= _DRIFT * max(abs(value), min(*sizes, Fraction(1)))

    def prompt(self, item: Item, ask: str) -> Prompt:
        source = item_text.listing(item["program"])
        return Prompt(prompts.worded(item, ask, _PROGRAM.format(source), _PROGRAM_STEPS, "number"), source)

    def content(self, item: Item) -> Any:
        return instructions.nameless(item["program"])

    def operations(self, item: Item, trace: Trace) -> list[str]:
        return [row["op"] for row in trace]

    def tabulate(self, item: Item, trace: Trace, output: Any) -> TraceTable:
        rows = tuple(
            (str(row["index"]), instruction["dst"], working(row), _shown(row["result"]))
            for instruction, row in zip(item["program"], trace, strict=True)
        )
        return TraceTable(("step", "register", "operation", "result"), rows, _shown(output))

    def generator(self) -> "Generator":
        from instrument.languages.calculation.generator import GENERATOR

        return GENERATOR


LANGUAGE = Calculation()


def working(row: dict[str, Any]) -> str:
    """The operation of one trace row, as text."""
    return item_text.expression(row["op"], [clip(_readable(operand), 40) for operand in row["operands"]])


def _is_rounded(row: dict[str, Any]) -> bool:
    return is_rounded(row["op"], *(Fraction(*operand) for operand in row["operands"]))


def _readable(value: Rational) -> str:
    """Exact, or else a decimal with about as many digits as a float."""
    numerator, denominator = value
    if denominator <= _READABLE_DENOMINATOR:
        return exact_text(value)
    places = max(2, _SHOWN_DIGITS - len(str(abs(numerator))) + len(str(denominator)))
    return decimal_text(round(Fraction(numerator * 10**places, denominator)), places)


def _shown(value: Rational) -> str:
    return shown(value) if value[1] <= _READABLE_DENOMINATOR else f"about {clip(_readable(value))}"
