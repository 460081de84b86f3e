"""A row's program, in whichever form it is written, as a program of calculation-v1."""

import re

from instrument.core.findings import Refusal, clip, counted
from instrument.languages.calculation import (
    Lowered,
    looks_like_assignments,
    looks_like_operators,
    lower_assignments,
    lower_operators,
)

# Takes MathQA's `n0`, the question's first number; leaves `n0x` and `const_n0`.
_NUMBER_NAME = re.compile(r"(?<=[(,]) *+n([0-9]{1,3})(?= *+[,)])")
# Takes `1,200.50`, and the `3` and the `4` of `3 / 4`.
_QUESTION_NUMBER = re.compile(r"[0-9]++(?:,[0-9]{3}(?![0-9]))*+(?:\.[0-9]++)?|(?<![\w.])\.[0-9]++")
# Takes `206588`, `-3.5%` and `const_100`.
_BARE_NUMBER = re.compile(r"\s*+(?:-?[0-9.,]++%?|const_\w++)\s*+")
# Takes the start of a second statement; leaves `x = 3 + 4`, which is an expression's way to begin.
_SECOND_STATEMENT = re.compile(r"[;\n] *+[A-Za-z_]")


def looks_like_program(text: str) -> bool:
    return looks_like_operators(text) or looks_like_assignments(text)


def is_surely_program(text: str) -> bool:
    if looks_like_operators(text):
        # Both forms could write `sqrt(4) + 1`, but only one writes `add(`.
        return bool(re.search(r"\b(?:add|subtract|multiply|divide|greater|table_\w++)\(", text))
    if not (_SECOND_STATEMENT.search(text.strip()) and looks_like_assignments(text)):
        return False
    try:
        return calculates(lower_assignments(text))
    except Refusal:
        return False


def calculates(lowered: Lowered) -> bool:
    """A number that is only copied, with or without a sign, supports no key."""
    return any(instruction["op"] not in ("copy", "negate") for instruction in lowered.program)


def lower_program(text: str, question: str | None, table: list[list[str]] | None) -> Lowered:
    if _BARE_NUMBER.fullmatch(text):
        raise Refusal("NO_CALCULATION", "the program is a bare number")
    if not looks_like_operators(text):
        return lower_assignments(text)
    return lower_operators(_with_numbers(text, question or ""), table)


def _with_numbers(text: str, question: str) -> str:
    if not _NUMBER_NAME.search(text):
        return text
    numbers: list[str] = _QUESTION_NUMBER.findall(question)

    def number(name: re.Match[str]) -> str:
        if int(name[1]) >= len(numbers):
            has = counted(len(numbers), "number")
            message = f"the program names n{name[1]}, but the question has only {has}"
            raise Refusal("FIELD_MISSING", message)
        # No language reads a number this long, and a cut one must not pass for a shorter.
        return clip(numbers[int(name[1])].replace(",", ""), 200)

    return _NUMBER_NAME.sub(number, text)
