"""Short cuts for a response that ends in a marker and a plain number. They give what the full rules give."""

import re

from instrument.answers.edition2.kind import Verdict, exactly
from instrument.answers.finding import wording
from instrument.answers.finding.markers import may_have_marker
from instrument.answers.finding.questions import has_header
from instrument.answers.finding.statements import Answer
from instrument.answers.marks import Basis, Decision, Key

_PLAIN_ENDING = re.compile(r"(?:####|A:|Answer:) (-?[0-9]{1,18}+(?:[.,][0-9]++)?)")
_TAG = re.compile(r"<[/A-Za-z|]")
_QUESTION_WORDS = tuple(wording.words("questions"))
# Takes `7`. Leaves `07` and `-0`, so that two of these are equal only if their texts are.
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
# Takes `0.25` and `12,500`. Twelve whole digits leave a float right to far less than a hundredth.
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,11}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3})(?:\.[0-9]{1,24})?")
# Rounding moves a number by a half at most.
_PAST_ROUNDING = 0.51
_SAME_INTEGER, _OTHER_INTEGER = exactly(True, "number"), exactly(False, "number")
_FAR_APART = Verdict(Decision.REJECTED, "the numbers differ", Basis.EXACT)


def plain_ending(text: str) -> Answer | None:
    """The commonest ending: a last line with only a marker and a plain number, and no other marker."""
    line = text.rfind("\n") + 1
    ending = _PLAIN_ENDING.fullmatch(text, line)
    if not ending:
        return None
    working = text[:line]
    if _TAG.search(working) or "[THINK]" in working or may_have_marker(working):
        return None
    if (":" in working or "：" in working) and _has_header(working):
        return None
    return Answer(ending.span(1), ending[1])


def _has_header(working: str) -> bool:
    """The search is slow, and few colons follow a word for "question"."""
    if working.isascii():
        before_colons = working.lower().split(":")[:-1]
        if not any(each.rstrip("*] 0123456789").endswith(_QUESTION_WORDS) for each in before_colons):
            return False
    return has_header(working)


def plain_verdict(key: Key, answer: Answer) -> Verdict | None:
    """For two integers, and for two decimals that are too far apart for one to round to the other."""
    if key.computed is not None or key.tolerance:
        return None
    expected, given = key.text, answer.value
    if INTEGER.fullmatch(given):
        if given == expected:
            return _SAME_INTEGER
        if INTEGER.fullmatch(expected):
            return _OTHER_INTEGER
    elif answer.decimal_comma:
        return None
    if not (_DECIMAL.fullmatch(given) and _DECIMAL.fullmatch(expected)) or "-0" in (given, expected):
        return None
    gap = abs(float(given.replace(",", "")) - float(expected.replace(",", "")))
    return _FAR_APART if gap > _PAST_ROUNDING else None
