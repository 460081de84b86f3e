"""Judge a worked solution: its steps, the equations in its prose, and the key after `####`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from instrument.core.findings import Finding, Refusal, Severity, clip
from instrument.datasets.calculations import Calculation
from instrument.datasets.conversions import asked_conversion
from instrument.datasets.notation import written_disagreement
from instrument.datasets.prose import Equation, prose_equations
from instrument.datasets.row_verdicts import RowVerdict, unchecked, unchecked_because
from instrument.datasets.steps import KEY_MARK, Step, checked_steps
from instrument.languages.arithmetic.claims import read_claim
from instrument.languages.arithmetic.rationals import shown

# Takes `= $1,200.50`; leaves `= about 3`.
_STATED_RESULT = re.compile(r"=[ $]*+(-?[0-9]++(?:[.,][0-9]++)*+)")
_COUNTS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 2))


class _Result(NamedTuple):
    """A step, or a prose equation that holds."""

    offset: int
    calculation: Calculation
    annotated: bool


def judge_solution(text: str, question: str = "") -> RowVerdict:
    body, key = _body_and_key(text)
    steps = list(checked_steps(text))
    checked = [
        _Result(each.offset, each.result, True) for each in steps if isinstance(each.result, Calculation)
    ]
    findings = [finding for step in steps for finding in _step_findings(step)]
    complete = len(checked) == len(steps)
    try:
        equations = _not_repeating(prose_equations(body), checked)
    except Refusal as refusal:
        equations, complete = [], False
        findings += unchecked(refusal.findings).findings
    findings += _prose_findings(equations)
    results = checked + [_Result(each.offset, each.calculation, False) for each in equations if each.holds]
    calculations = [each.calculation for each in checked] + [each.calculation for each in equations]
    of_key = _judge_ending(body, key, results, question) if complete else RowVerdict()
    rounded = of_key.rounded + sum(each.is_rounded for each in calculations)
    return RowVerdict((*findings, *of_key.findings), of_key.item, len(calculations), rounded)


def _judge_ending(body: str, key: str, results: Iterable[_Result], question: str) -> RowVerdict:
    """The key is supported only by the calculation with which the solution ends."""
    in_order = sorted(results, key=lambda each: each.offset)
    verdict = _judge_key(key, in_order, body, question)
    if verdict.item and (later := _later_result(body, in_order[-1].offset, key)):
        message = f"the solution goes on to `= {clip(later)}`, in a calculation that could not be read"
        return unchecked_because("NO_CALCULATION", message)
    return verdict


def _later_result(body: str, last_read: int, key: str) -> str | None:
    """The last result on a line below the last calculation that was read, unless it is the key."""
    stated = _STATED_RESULT.findall(body[last_read:].partition("\n")[2])
    with suppress(Refusal):
        if stated and read_claim(stated[-1]).value != read_claim(key).value:
            return str(stated[-1])
    return None


def _body_and_key(text: str) -> tuple[str, str]:
    body, mark, rest = text.rpartition(KEY_MARK)
    if not mark:
        return text, ""
    first_line = rest.strip().partition("\n")[0]
    return body.rstrip("#").rstrip(), first_line.strip()


def _step_findings(step: Step) -> Iterator[Finding]:
    if isinstance(step.result, Refusal):
        for note in unchecked(step.result.findings).findings:
            message = f"step {step.position}, <<{clip(step.text)}>>, was not checked: {note.message}"
            yield Finding(note.code, message, Severity.NOTE)
    elif not step.result.agreement.passes:
        yield written_disagreement(step.result, f"the result of step {step.position}", "STEP_MISMATCH")


def _not_repeating(equations: Iterable[Equation], steps: Sequence[_Result]) -> list[Equation]:
    """Drop each equation that says no more than the step inside it, as in `2 + 3 = <<2+3=5>>5`."""
    kept, index = [], 0
    for equation in equations:
        while index < len(steps) and steps[index].offset < equation.offset:
            index += 1
        has_step = index < len(steps) and steps[index].offset < equation.result_offset
        if not (has_step and _repeats(equation, steps[index].calculation)):
            kept.append(equation)
    return kept


def _repeats(equation: Equation, step: Calculation) -> bool:
    if step.agreement.passes:
        return equation.holds and not step.is_bare
    # The step is at fault already. A bare one has no calculation, so the prose may add a fault of its own.
    return not step.is_bare or step.claim.value == equation.calculation.claim.value


def _prose_findings(equations: Iterable[Equation]) -> Iterator[Finding]:
    for equation in equations:
        if not equation.holds:
            finding = equation.calculation.disagreement("a result in the prose", "PROSE_MISMATCH")
            yield replace(finding, severity=Severity.REVIEW)


def _judge_key(key: str, results: Sequence[_Result], body: str, question: str) -> RowVerdict:
    if not key:
        return unchecked_because("SOLUTION_KEY_MISSING", "no key follows a ####")
    try:
        claim = read_claim(key)
    except Refusal as refusal:
        return unchecked(replace(each, message=f"the key: {each.message}") for each in refusal.findings)
    keyed = [each._replace(calculation=each.calculation.against(key, claim)) for each in results]
    if keyed and (converted := _converted(keyed[-1].calculation, question, body)):
        return _supported(converted)
    if differing := _differing_step(keyed, last_line=body.rfind("\n")):
        if _counts_steps(key, keyed, body[differing.offset :]):
            return unchecked_because("NO_CALCULATION", "the key counts the steps, and is the result of none")
        # A key that repeats a faulty result is not a second fault.
        stated = next(each.calculation for each in results if each.offset == differing.offset)
        if stated.claim.value == claim.value and not stated.agreement.passes:
            return RowVerdict()
        finding = differing.calculation.disagreement("the key", "LAST_STEP_DIFFERS")
        return RowVerdict((replace(finding, severity=Severity.REVIEW),))
    calculating = [each.calculation for each in keyed if not each.calculation.is_bare]
    return _supported(calculating[-1] if calculating else None)


def _converted(final: Calculation, question: str, body: str) -> Calculation | None:
    """The final calculation in the unit that is asked for, if only that gives the key."""
    if final.agreement.passes or final.is_bare:
        return None
    conversion = asked_conversion(final, question, body)
    with suppress(Refusal):
        if conversion and (converted := conversion.applied(final)).agreement.passes:
            return converted
    return None


def _counts_steps(key: str, results: Sequence[_Result], ending: str) -> bool:
    """Whether the solution takes a step a day, say, and concludes that "it took three days"."""
    steps = sum(each.annotated for each in results)
    return key == str(steps) and _COUNTS.get(steps) in re.findall(r"\w+", ending.partition(". ")[2].lower())


def _differing_step(keyed: Sequence[_Result], last_line: int) -> _Result | None:
    """The last line's last step, unless it or an equation after it gives the key."""
    for result in reversed(keyed):
        if result.offset < last_line or result.calculation.agreement.passes:
            break
        if result.annotated:
            return result
    return None


def _supported(final: Calculation | None) -> RowVerdict:
    if final is None:
        return unchecked_because("NO_CALCULATION", "the solution has no calculation")
    if not final.agreement.passes:
        message = f"the key is {clip(final.claim_text)}, but the final calculation gives {shown(final.value)}"
        return RowVerdict((Finding("NO_CALCULATION", message, Severity.NOTE, working=final.working),))
    return RowVerdict(item=final.keyed_item, rounded=int(final.is_rounded))
