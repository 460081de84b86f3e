"""Arithmetic that people write with another meaning than a calculator gives it."""

import re
from contextlib import suppress
from dataclasses import replace

from instrument.core.findings import Finding, Refusal, Severity, clip
from instrument.datasets.calculations import Calculation, calculate

# Takes the half of `6/1/2` and of `3/4 ÷ 1/2`; leaves `6 / 1 / 2`.
_FRACTION_AS_DIVISOR = re.compile(r"(?<=[/÷]) *+([0-9]++/[0-9]++)(?![.,/])")
# Takes `1-1/2`, which may be one and a half; leaves `1 - 1/2`.
_MIXED_NUMBER = re.compile(r"(?<![0-9.,/])([0-9]++)-([0-9]++/[0-9]++)(?![.,/])")
# Takes `80 + 25%`, which may be 100; leaves `80% + 25%`.
_SHARE_OF_THE_OTHER = re.compile(r"(?<![0-9.,])([0-9.][0-9.,]*+) *+([-+]) *+([0-9.]++%)")
_AS_MEANT = (
    (_FRACTION_AS_DIVISOR, r"(\1)"),
    (_MIXED_NUMBER, r"(\1+\2)"),
    (_SHARE_OF_THE_OTHER, r"(\1 * (1 \2 \3))"),
)


def written_disagreement(calculation: Calculation, what: str, wrong_code: str) -> Finding:
    """As `Calculation.disagreement`, but only for review if the claim fits what a person may have meant."""
    finding = calculation.disagreement(what, wrong_code)
    if meant := _fitting_meaning(calculation):
        message = f"{finding.message}; it is right if that means {clip(meant, 80)}"
        return replace(finding, message=message, severity=Severity.REVIEW)
    return finding


def _fitting_meaning(calculation: Calculation) -> str | None:
    if "numbers" in calculation.item:  # Prefix form has only one reading.
        return None
    written = meant = " ".join(calculation.item["expression"].split())
    for pattern, replacement in _AS_MEANT:
        meant = pattern.sub(replacement, meant)
    with suppress(Refusal):
        if meant != written and calculate(meant, calculation.claim_text).agreement.passes:
            return meant
    return None
