"""The first wrong step of a response's working. A step that cannot be read is not a wrong one."""

import re

from instrument.banks.items import run_both_paths
from instrument.banks.language_registry import pairing_for
from instrument.core.findings import Refusal, clip, counted
from instrument.datasets.calculations import calculate
from instrument.languages.arithmetic.claims import Agreement, read_claim
from instrument.languages.interface import Item
from instrument.runs.model import Unit, WrongStep
from instrument.runs.step_screen import doubtful_steps

_SHOWN = 200
# Takes `Step 2: a = 5`, also with a bullet or in bold; leaves `Step 2: add a and b`.
_TRACE_LINE = re.compile(
    r"^[-*+•>#`_ \t]*+(?:[0-9]++[.)][*`_ ]++)?(?P<line>step *+(?P<number>[0-9]{1,9})[*`_ ]*+[:.)][*`$ ]*+"
    r"(?P<register>[a-z_]\w*+)[*` ]*+=(?P<value>[^\n#]*+))",
    re.IGNORECASE | re.MULTILINE,
)


def first_wrong_step(unit: Unit, text: str) -> WrongStep | None:
    if unit.item is not None and unit.language is not None:
        wrong = _wrong_assignment(unit.language, unit.item, text)
        if wrong:
            return wrong
    return _wrong_calculation(text) if "<<" in text else None


def _wrong_calculation(text: str) -> WrongStep | None:
    for position, written in doubtful_steps(text):
        # Algebra, such as `x+56=86`, is no calculation, and the parser is slow to say so.
        if written[:1].isalpha():
            continue
        expression, _, claim = written.rpartition("=")
        if expression == claim and claim.isdecimal():
            continue
        try:
            calculation = calculate(expression, claim)
        except Refusal:
            continue
        if calculation.agreement is Agreement.WRONG:
            message = calculation.disagreement("the result", "STEP_MISMATCH").message
            return WrongStep(position, clip(written, _SHOWN), message)
    return None


def _wrong_assignment(language: str, item: Item, text: str) -> WrongStep | None:
    truth = None
    for line in _TRACE_LINE.finditer(text):
        try:
            stated = read_claim(line["value"].rpartition("=")[2].strip("*`_$.,; \t\r")).value
            truth = _assignments(language, item) if truth is None else truth
        except Refusal as refusal:
            if refusal.findings[0].code in ("NOT_A_NUMBER", "NUMBER_LIMIT"):
                continue
            return None
        if truth is None:
            return None
        number = int(line["number"])
        if message := _disagreement(truth, number, line["register"], stated):
            return WrongStep(number, clip(line["line"].strip(), _SHOWN), message)
    return None


def _assignments(language: str, item: Item) -> list[tuple[str, int]] | None:
    pairing = pairing_for(language)
    trace, _ = run_both_paths(pairing, item)
    return pairing.language.assignments(item, trace)


def _disagreement(truth: list[tuple[str, int]], number: int, register: str, stated: list[int]) -> str | None:
    """What is wrong with one line. Steps count from 1, so a step 0 only restates an input."""
    if number == 0:
        return None
    if number > len(truth):
        return f"the program runs only {counted(len(truth), 'assignment')}"
    target, value = truth[number - 1]
    if register.lower() == target.lower() and stated == [value, 1]:
        return None
    return f"step {number} makes {target} = {value}"
