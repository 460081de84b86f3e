"""Unmarked words after an answer that put another value or letter in its place."""

import re
from decimal import Decimal

from instrument.answers.finding import asides, wording
from instrument.answers.finding.nearby import SENTENCE_REACH, either_side, sentence_at
from instrument.answers.finding.statements import SEVERAL, TAKEN_BACK, Answer, Unread
from instrument.answers.marks import Span

_LAST_WORDS = 60
_MARKS = " \r*$\\()."
_CLOSES = r"[*$\\)\]}]{0,8}+"
_NUMBER = r"(?<![\d,.])(?P<number>\d[\d,]*+(?:\.\d++)?)"
_ANY_NUMBER = re.compile(_NUMBER)
# Takes `-18` and `\$18`. Leaves `x + 1`, after which a number is no rival.
_OPENS_WITH_NUMBER = re.compile(r"[-\\$]*+\d")
_LAST_NUMBER = re.compile(rf"{_NUMBER}{_CLOSES}(?: ?[^\W\d]{{1,12}}+)?[.。!]?\s*+\Z")
# Takes "otherwise 20" and "the real total is 20".
_OVERRULED = re.compile(
    r"\b(?i:otherwise|else|it (?:might|could|may) be|make (?:that|it)|(?:it|that) should (?:be|read)"
    r"|(?:real|correct|actual|true) (?:total|value|result|one) is)"
    rf"[ ,*$\\(]{{1,6}}+{_NUMBER}(?={_CLOSES}(?:\.(?!\d)|\s*+\Z))"
)
# Takes a sentence that opens with "However", and a "so" in the answer's own sentence.
_OBJECTION = re.compile(rf"[.!。\n][\s*_(]{{0,8}}+{wording.any_of('objections')}")
_GOES_ON = re.compile(r"[^.\n]{0,80}?, (?:so|therefore|thus|hence)\b[^.\n=]{0,80}+(?:\.\d*+){0,2}+\s*+\Z")
_OPTION = r"(?i:option |choice )?[*($]{0,4}+(?<![A-Za-z0-9'’])(?P<letter>[A-HJ])"
_ENDS_CLAUSE = rf"{_CLOSES}(?:[.,;!?。](?!\w)| too\b| as well\b|[ \r]*+(?:\n|\Z))"
_ADDED_LETTER = re.compile(rf"{_CLOSES}[,;.]? ?(?:{wording.AND}|(?i:plus)) {_OPTION}{_ENDS_CLAUSE}")
# Take "maybe C." and "C is also correct". Leave "C is wrong" and "This rules out A and C."
_OFFERED_LETTERS = (
    re.compile(
        rf"(?:{wording.any_of('hedges', 'retractions')}|\b(?i:also|rather|instead|go with|make that"
        r"|I (?:choose|pick)|(?:correct|right) one is))"
        rf"[,:]? ?(?:it is |it['’]s |be |是)?{_OPTION}{_ENDS_CLAUSE}"
    ),
    re.compile(
        rf"{_OPTION}{_CLOSES} (?:is|seems|(?:could|might|may)(?: also)? be)"
        r" (?:(?:also|actually|equally|the) ){0,2}+(?:correct|right|answer|better|best)"
        r"(?: (?:answer|option|choice|one|too))?(?![\w-]| (?!because|since)\w)"
    ),
)


def check_no_other_number(text: str, offset: int, answer: Answer) -> None:
    if not _OPENS_WITH_NUMBER.match(answer.value):
        return
    others = list(_OVERRULED.finditer(text, offset))
    last = _LAST_NUMBER.search(text, max(offset, len(text) - _LAST_WORDS))
    if last and (
        _GOES_ON.match(text, offset)
        or _OBJECTION.search(text, offset)
        or _words_round(text, last.span("number")) == _words_round(text, answer.span)
    ):
        others.append(last)
    for other in others:
        if _number(other) not in map(_number, _ANY_NUMBER.finditer(answer.value)) and _is_meant(text, other):
            raise Unread(TAKEN_BACK)


def _words_round(text: str, value: Span) -> list[str]:
    """The same for "It is **18**." and "It is 20.", of which only one can hold."""
    return [side.strip(_MARKS) for side in either_side(text, *value)]


def _number(found: re.Match[str]) -> Decimal:
    return Decimal(found["number"].replace(",", ""))


def check_no_other_letter(text: str, answer: Answer) -> None:
    offset = answer.span[1]
    added = _ADDED_LETTER.match(text, offset)
    if added and added["letter"] not in answer.value:
        raise Unread(SEVERAL, answer.span)
    for pattern in _OFFERED_LETTERS:
        for other in pattern.finditer(text, offset):
            if other["letter"] not in answer.value and _is_meant(text, other):
                raise Unread(SEVERAL, answer.span)


def _is_meant(text: str, other: re.Match[str]) -> bool:
    """Only the closing words are excused as a counterfactual, which bounds the sentences looked at."""
    is_closing = len(text) - other.end() < SENTENCE_REACH
    return not (is_closing and asides.is_counterfactual(sentence_at(text, *other.span())))
