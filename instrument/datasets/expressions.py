"""Judge a row that has an expression and a key."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from instrument.core.findings import Refusal, Severity
from instrument.datasets.calculations import Calculation, calculate
from instrument.datasets.notation import written_disagreement
from instrument.datasets.readings import ACCOUNTING_NEGATIVE, Setting, doubt, stated_reading
from instrument.datasets.row_verdicts import RowVerdict, unchecked, unchecked_because
from instrument.datasets.unknowns import Unknown, judge_unknown
from instrument.languages.arithmetic.bounds import EXPRESSION_CHARACTERS

# Takes the unknown from `x = 3 + 4` and `3 + 4 = ?`; leaves `3 + 4 = 7`.
_UNKNOWN = re.compile(r"\A\s*+[A-Za-z]\s*+=|=\s*+[A-Za-z?]\s*+\Z")
# Takes the unit from `7 (apples)`; leaves `7 (3)`.
_UNIT = re.compile(r" \([A-Za-z ]++\)\s*+\Z")
# Takes `[8.0]`, `(3/4)` and `((3)/(4))`; leaves `[3, 4]`.
_BRACKETED = re.compile(r"[(\[]{1,2}(-?[0-9.]++)(?:\)?/\(?([0-9]++))?[)\]]{1,2}")
# Takes `-12.5%`, which a conversion does not make a calculation; leaves `12 - 5`.
_LONE_NUMBER = re.compile(r"[\s$-]*+[0-9.,]++%?\s*+")
# Takes the comma of `1,5`; leaves that of `1, 5`.
_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")


class _Check(NamedTuple):
    calculation: Calculation
    what: str
    wrong_code: str


def judge_expression(
    expression: str, key: str, numbers: Sequence[str] | None = None, setting: Setting | None = None
) -> RowVerdict:
    """Without a `setting`, as for a bank's item, nothing is converted and a mismatch has no excuse."""
    may_be_equation = numbers is None and "=" in expression and len(expression) <= EXPRESSION_CHARACTERS
    equation = Unknown.of(expression) if may_be_equation else None
    try:
        if equation is None:
            return _judge_value(_UNKNOWN.sub("", expression, count=1), key, numbers, setting)
        if solved := equation.solved:
            return _judge_value(solved, key, numbers, setting)
        stated = setting or Setting()
        asked = f"{stated.question} {key} ({stated.scale})"
        return judge_unknown(equation, _plain_key(key), asked, stated.no_promise)
    except Refusal as refusal:
        return unchecked(refusal.findings)


def _judge_value(
    expression: str, key: str, numbers: Sequence[str] | None, setting: Setting | None
) -> RowVerdict:
    text, _, stated = expression.partition("=")
    if setting:
        main = stated_reading(text, _plain_key(key), numbers, setting, unit=key)
    else:
        main = calculate(text, _plain_key(key), numbers)
    checks = [_Check(main, "the key", "KEY_MISMATCH")]
    if stated.strip():
        result = calculate(text, stated, numbers)
        repeats_right_key = main.agreement.passes and result.claim == main.claim
        checks.append(_Check(main if repeats_right_key else result, "the equation's result", "STEP_MISMATCH"))
    failing = [check for check in checks if not check.calculation.agreement.passes]
    if failing and all(_holds_with_decimal_commas(check.calculation) for check in failing):
        message = (
            "the row is right if its commas are decimal commas, and wrong if they part thousands; use points"
        )
        return unchecked_because("DECIMAL_COMMA", message)
    if not failing and (main.is_bare or _LONE_NUMBER.fullmatch(text)):
        return unchecked_because("NO_CALCULATION", "the expression is a bare number")
    disagreement = written_disagreement if setting else Calculation.disagreement
    findings = [disagreement(*check) for check in failing]
    if setting and not main.is_near and (reason := doubt(main, text, key, setting)):
        findings[0] = replace(
            findings[0], message=f"{findings[0].message}; {reason}", severity=Severity.REVIEW
        )
    rounded = sum(check.calculation.is_rounded for check in checks)
    return RowVerdict(tuple(findings), main.keyed_item, calculations=1, rounded=rounded)


def _plain_key(key: str) -> str:
    key = _UNIT.sub("", key)
    if negative := ACCOUNTING_NEGATIVE.fullmatch(key.strip().lstrip("$€£¥ ")):
        return f"-{negative[1]}"
    bracketed = _BRACKETED.fullmatch(key.strip())
    if not bracketed:
        return key
    numerator, denominator = bracketed.groups()
    return f"{numerator}/{denominator}" if denominator else numerator


def _holds_with_decimal_commas(calculation: Calculation) -> bool:
    item = calculation.item
    texts = [item["expression"], calculation.claim_text, *item.get("numbers", ())]
    if not any(map(_COMMA.search, texts)):
        return False
    expression, claim, *numbers = (_COMMA.sub(".", text) for text in texts)
    try:
        return calculate(expression, claim, numbers if "numbers" in item else None).agreement.passes
    except Refusal:
        return False
