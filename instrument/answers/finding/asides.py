"""A later marked statement that speaks of something else, and so does not replace the answer before it.

rule            takes                                         result
counterfactual  Without the tax, the answer would be 20.      passed over
elsewhere       If x is odd, the answer is 20.                inconclusive, unless the two agree
                Your answer: 20
                A similar problem: … The answer is 20.
"""

import re

from instrument.answers.finding import wording
from instrument.answers.finding.nearby import SENTENCE_BREAK, SENTENCE_REACH, just_before, sentence_at
from instrument.answers.finding.statements import Statement

_CONDITION = re.compile(wording.any_of("conditions"))
_WOULD = re.compile(r"\bwould\b|['’]d\b", re.IGNORECASE)
_CONCLUDES = re.compile(r"\W*+(?:so|thus|therefore|hence)\b|.*\bfinal answer", re.IGNORECASE)
_DISPUTES = re.compile(
    rf"{wording.any_of('objections', 'retractions')}|\b(?i:ignor|forg[eo]t|miss|mistake|wrong|overlook|omit)"
)
_HEARSAY = re.compile(
    r"\b(?:common (?:mistake|error)|(?:many|some|most) (?:students|people)|one might|tempting)", re.IGNORECASE
)
_ANOTHERS = re.compile(
    r"(?:\b(?:your|his|her|their|original|previous|old|naive|tempting|common)|(?<!\bit)(?<!\bhere)\w['’]s)"
    r" (?:final )?\Z",
    re.IGNORECASE,
)
_NEW_PROBLEM = re.compile(
    r"\b(?:similar|another|related|different|new|practice|bonus|follow-up) (?:problem|question|exercise)"
    r"|\b(?:what is|what['’]s|how m(?:any|uch))\b[^\n?\d]{0,80}+\d[^\n?]{0,80}+\?",
    re.IGNORECASE,
)


def is_counterfactual(sentence: str) -> bool:
    return bool(_WOULD.search(sentence) and _CONDITION.search(sentence)) and not _CONCLUDES.match(sentence)


def without_counterfactuals(text: str, statements: list[Statement]) -> list[Statement]:
    """Up to the last that is stated as a fact, or all of them if none is."""
    kept = list(statements)
    while kept and is_counterfactual(_sentence_of(text, kept[-1])):
        if len(kept) > 1 and _is_disputed(text, kept[-2], kept[-1]):
            break
        kept.pop()
    return kept or statements


def _is_disputed(text: str, earlier: Statement, later: Statement) -> bool:
    """After "That ignores the tax.", what would be is a correction."""
    *between, _ = SENTENCE_BREAK.split(_between(text, earlier, later))
    return any(map(_DISPUTES.search, between))


def speaks_of_elsewhere(text: str, statement: Statement, earlier: Statement) -> bool:
    """Whether it may be the answer in another case, of another person, or to another problem."""
    gap = _between(text, earlier, statement)
    lead_in, sentence = SENTENCE_BREAK.split(gap)[-1], _sentence_of(text, statement)
    if (_CONDITION.search(lead_in) or _WOULD.search(sentence)) and not _CONCLUDES.match(sentence):
        return True
    is_anothers = just_before(_ANOTHERS, lead_in, len(lead_in)) or _HEARSAY.search(lead_in)
    return bool(is_anothers or _NEW_PROBLEM.search(gap))


def _sentence_of(text: str, statement: Statement) -> str:
    return sentence_at(text, statement.opening, statement.start)


def _between(text: str, earlier: Statement, later: Statement) -> str:
    return text[max(earlier.start, later.opening - SENTENCE_REACH) : later.opening]
