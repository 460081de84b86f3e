"""Compare a row's key with what its program gives."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from instrument.banks.items import run_both_paths
from instrument.banks.language_registry import CALCULATION, pairing_for
from instrument.core.findings import Finding, Refusal, Severity, clip
from instrument.core.strict_json import describe
from instrument.datasets.conversions import TIMES_HUNDRED, Conversion, asks_for_percent, money_conversion
from instrument.datasets.program_texts import calculates
from instrument.datasets.row_verdicts import RowVerdict, unchecked_because
from instrument.languages.arithmetic.claims import Agreement, Claim, compare, read_claim
from instrument.languages.arithmetic.rationals import Rational, reduced, shown
from instrument.languages.calculation import LANGUAGE, Lowered, float_range, working
from instrument.languages.calculation.instructions import is_number
from instrument.languages.interface import Item, Trace

_SHOWN_STEPS = 12
_FLOAT_NOISE = Fraction(1, 10**12)
_TRUTH_VALUES = {"yes": "1", "true": "1", "no": "0", "false": "0"}
# Takes `rs . 400`, `- 3 / 4` and `58 %`; leaves `1 : 2`, `2 √ 3` and `none of these`.
_QUANTITY = re.compile(
    r"(?:(?:rs|[$€£¥₹]) ?(?:\.(?= )|(?<=rs)\.)? *+)?(?P<number>(?:- ?)?[0-9.][0-9.,]*+(?: ?/ ?[0-9]++)? ?%?)"
    r"(?P<unit>[a-z ./°]*+)",
    re.IGNORECASE,
)
# A unit that changes the value. Takes `pi`, `x` and `million`; leaves `km`, `m` and `s`.
_FACTOR = re.compile(
    r"\b(?:pi|e|[a-df-hj-ln-rt-z]|hundred|thousand|lakh|crore|(?:[mb]|tr)illion)s?\b", re.IGNORECASE
)


class _Run(NamedTuple):
    item: Item
    trace: Trace
    value: Rational

    def supporting(self, key: str, *, rounded: bool) -> RowVerdict:
        return RowVerdict(item=self.item | {"key": key}, calculations=1, rounded=int(rounded))

    def disputing(self, key: str, code: str, severity: Severity, remark: str = "") -> RowVerdict:
        message = f"the key is {clip(key)}, but the program gives {shown(self.value)}{remark}"
        steps = list(zip(self.item["program"], self.trace, strict=True))
        lines = [
            f"{clip(instruction['dst'])} = {_operation(row)}" for instruction, row in steps[-_SHOWN_STEPS:]
        ]
        last = ("...", *lines) if len(steps) > _SHOWN_STEPS else tuple(lines)
        return RowVerdict((Finding(code, message, severity, working=last),), calculations=1)


def judge_program(lowered: Lowered, key: str, question: str, *, promised: bool) -> RowVerdict:
    """Raises Refusal if the key is no number, or the program cannot be run."""
    claim_text = _TRUTH_VALUES.get(key.lower(), key) if lowered.is_yes_no else key
    claim = read_claim(claim_text)
    run = _run(list(lowered.program))
    verdict = _agreeing(run, claim_text, claim, question) or _differing(run, key, claim, promised)
    if verdict.item and not calculates(lowered):
        return replace(
            unchecked_because("NO_CALCULATION", "the program only states a number"), calculations=1
        )
    return verdict


def option_value(option: str) -> str:
    """The number in an option, without its currency and unit."""
    quantity = _QUANTITY.fullmatch(option.strip())
    if quantity and not _FACTOR.match(quantity["unit"].strip()):
        return quantity["number"].replace(" ", "").rstrip(".,")
    if option.lower() in _TRUTH_VALUES:
        return option
    raise Refusal("NOT_A_NUMBER", f"the keyed option, {describe(option)}, is not one number")


def _run(program: list[Item]) -> _Run:
    item = {"program": program}
    return _Run(item, *run_both_paths(pairing_for(CALCULATION), item))


def _operation(row: Item) -> str:
    if row["op"] == "copy":
        return shown(row["result"])
    return f"{working(row)} = {shown(row['result'])}"


def _agreeing(run: _Run, key: str, claim: Claim, question: str) -> RowVerdict | None:
    agreement = compare(claim, run.value)
    if agreement.passes:
        return run.supporting(key, rounded=agreement is Agreement.ROUNDED)
    if agreement is Agreement.LABELLED:
        # The program has multiplied by 100 already.
        number = key.replace("%", "")
        return run.supporting(number, rounded=read_claim(number).value != run.value)
    if not claim.percent and (conversion := _conversion(run, question)):
        converted = compare(claim, _times(run.value, conversion.ratio))
        if converted.passes:
            program = run.item["program"]
            scaling = {
                "dst": "converted",
                "op": "multiply",
                "args": [program[-1]["dst"], str(conversion.ratio)],
            }
            return _run([*program, scaling]).supporting(key, rounded=converted is Agreement.ROUNDED)
    if _is_float_noise(run, claim):
        return run.supporting(LANGUAGE.key_for(run.item, run.value), rounded=True)
    return None


def _conversion(run: _Run, question: str) -> Conversion | None:
    if _multiplies_by_hundred(run):
        return None
    if asks_for_percent(question):
        return TIMES_HUNDRED
    written = " ".join(each for step in run.item["program"] for each in step["args"] if is_number(each))
    return money_conversion(written, question)


def _multiplies_by_hundred(run: _Run) -> bool:
    return any(row["op"] == "multiply" and [100, 1] in row["operands"] for row in run.trace)


def _is_float_noise(run: _Run, claim: Claim) -> bool:
    """A float above 2^53 is whole, so its noise is not in a fractional part, where `compare` allows it."""
    claimed, exact = Fraction(*claim.value), Fraction(*run.value)
    if abs(claimed - exact) > abs(exact) * _FLOAT_NOISE:
        return False
    bounds = float_range(run.item["program"])
    return bounds is not None and _reaches(claim, *bounds)


def _differing(run: _Run, key: str, claim: Claim, promised: bool) -> RowVerdict:
    agreement = compare(claim, run.value)
    if agreement is not Agreement.WRONG:
        return run.disputing(key, "INEXACT_CLAIM", Severity.REVIEW, f": {agreement}")
    if _is_percent_apart(claim, run.value):
        return run.disputing(key, "PROGRAM_DIFFERS", Severity.REVIEW, ": one of them may be a percentage")
    if not promised:
        return run.disputing(key, "PROGRAM_DIFFERS", Severity.REVIEW)
    bounds = float_range(run.item["program"])
    if bounds is None or _reaches(claim, *bounds):
        return run.disputing(key, "FLOAT_DIFFERENCE", Severity.REVIEW, ": binary floats could explain that")
    return run.disputing(key, "KEY_MISMATCH", Severity.ERROR)


def _is_percent_apart(claim: Claim, value: Rational) -> bool:
    larger, smaller = compare(claim, _times(value, 100)), compare(claim, _times(value, Fraction(1, 100)))
    # Any small value rounds to a key of 0.
    return claim.value[0] != 0 and (larger is not Agreement.WRONG or smaller.passes)


def _times(value: Rational, factor: Fraction | int) -> Rational:
    return reduced(value[0] * factor.numerator, value[1] * factor.denominator)


def _reaches(claim: Claim, low: Fraction, high: Fraction) -> bool:
    """Whether some float between the bounds could have been written as the claim."""
    claimed = Fraction(*claim.value)
    nearest = min(max(claimed, low), high)
    # A float is printed with the fewest digits that name it, which are off by up to half its last bit.
    if abs(claimed - nearest) * 2**53 <= abs(nearest):
        return True
    return compare(claim, [nearest.numerator, nearest.denominator]).passes
