"""Put one calculation through both paths, and compare a claim with its exact value."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from instrument.banks.items import run_both_paths
from instrument.banks.language_registry import ARITHMETIC, pairing_for
from instrument.core.findings import Finding, Severity, clip
from instrument.languages.arithmetic import working
from instrument.languages.arithmetic.claims import Agreement, Claim, compare, read_claim
from instrument.languages.arithmetic.lowering import lower
from instrument.languages.arithmetic.rationals import Rational, shown
from instrument.languages.interface import Item, Trace

_SHOWN_STEPS = 12
# Takes `0.39999999999999997`, as a binary float is printed; leaves `0.4` and `39999999999999997`.
_PRINTED_FLOAT = re.compile(r"\.[0-9]{10}")
# A float is right to about one part in 10**16, and a few operations lose a digit or two.
_FLOAT_PRECISION = 10**14
_VISIBLE_GAP = Fraction(1, 10**6)


class Calculation(NamedTuple):
    item: Item
    trace: Trace
    value: Rational
    claim_text: str
    claim: Claim
    agreement: Agreement

    @property
    def is_bare(self) -> bool:
        """A number alone, with or without a sign, calculates nothing."""
        return all(row["op"] == "neg" for row in self.trace)

    @property
    def working(self) -> tuple[str, ...]:
        lines = [f"{working(row)} = {shown(row['result'])}" for row in self.trace[-_SHOWN_STEPS:]]
        if len(self.trace) > _SHOWN_STEPS:
            lines.insert(0, "...")
        return tuple(lines)

    @property
    def is_rounded(self) -> bool:
        return self.agreement is Agreement.ROUNDED

    @property
    def is_near(self) -> bool:
        return self.agreement is not Agreement.WRONG

    @property
    def size(self) -> Fraction:
        return abs(Fraction(*self.value))

    @property
    def gap(self) -> Fraction:
        return abs(Fraction(*self.value) - Fraction(*self.claim.value))

    @property
    def keyed_item(self) -> Item:
        return self.item | {"key": self.claim_text}

    def against(self, claim_text: str, claim: Claim) -> "Calculation":
        """The same calculation, compared with another claim."""
        agreement = compare(claim, self.value)
        return _without_noise(self._replace(claim_text=claim_text, claim=claim, agreement=agreement))

    def disagreement(self, what: str, wrong_code: str) -> Finding:
        """The finding for a claim that does not pass. `what` names the claim, as in "the key"."""
        expression = clip(" ".join(self.item["expression"].split()), 80)
        message = f"{what} is {clip(self.claim_text.strip())}, but {expression} gives {shown(self.value)}"
        if self.agreement is Agreement.WRONG:
            return Finding(wrong_code, message, working=self.working)
        return Finding("INEXACT_CLAIM", f"{message}: {self.agreement}", Severity.REVIEW, working=self.working)


def calculate(expression: str, claim_text: str, numbers: Sequence[str] | None = None) -> Calculation:
    """Raises Refusal if the expression or the claim cannot be read, or is past a bound."""
    item: Item = {"expression": expression}
    if numbers is not None:
        item["numbers"] = list(numbers)
    trace, value = run_both_paths(pairing_for(ARITHMETIC), item)
    claim = read_claim(claim_text)
    calculation = Calculation(item, trace, value, claim_text, claim, compare(claim, value))
    return calculation if claim.value == value else _without_noise(calculation)


def _without_noise(calculation: Calculation) -> Calculation:
    """Pass a claim as rounded if the row shows a printed float, and floats could explain the gap."""
    if calculation.agreement.passes:
        return calculation
    expression, numbers = calculation.item["expression"], calculation.item.get("numbers")
    if not any(map(_PRINTED_FLOAT.search, (expression, calculation.claim_text, *(numbers or ())))):
        return calculation
    values, code = lower(expression, numbers)
    slots = [*values, *(row["result"] for row in calculation.trace)]
    # A sum keeps the error of its largest term, however small it is itself.
    terms = [abs(Fraction(*slots[at])) for op, *operands in code if op in ("add", "sub") for at in operands]
    noise = max([calculation.size, *terms]) / _FLOAT_PRECISION
    if calculation.gap < _VISIBLE_GAP and calculation.gap <= noise:
        return calculation._replace(agreement=Agreement.ROUNDED)
    return calculation
