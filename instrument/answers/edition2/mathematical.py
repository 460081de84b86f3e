"""Answers to a mathematical key. `sentences` takes the value out of its words, and `maths` compares it."""

import re
from fractions import Fraction
from functools import cached_property

from instrument.answers import maths
from instrument.answers.edition2 import copying, keys
from instrument.answers.edition2.kind import Kind, Verdict
from instrument.answers.edition2.literals import as_code
from instrument.answers.edition2.plain_endings import plain_ending, plain_verdict
from instrument.answers.edition2.prose import WORD
from instrument.answers.edition2.sentences import SentenceReader
from instrument.answers.finding.json_fields import unescaped
from instrument.answers.finding.markup import is_quoting_literal
from instrument.answers.finding.statements import ENCLOSED, Answer, Form, Statement, Unread
from instrument.answers.marks import Decision
from instrument.core import limits

_OPENS_WITH_WORDS = re.compile(r"(?:\\text\{)?[^\W\d_]{2,}+ [^\W\d_]{2}")
# Takes "- 5". Leaves "-5".
_DASH = re.compile(r"- [$*]*+\d")
_DASH_AFTER_VERB = re.compile(rf" (?:is|are) {_DASH.pattern}")
# Takes "Step 1", and "1. Add" above "2. Halve". Leaves "1.5".
_STEPS = re.compile(r"(?:[*#]++ ?)?(?:Step [0-9]|[0-9]++[.)]\**+ [^\n]*+\n\s*+\**+[0-9]++[.)])")
_CONCLUSION = re.compile(r"\b(?:so|therefore|thus|hence|in total|altogether)\b", re.IGNORECASE)
_DIGITS = re.compile(r"\d[\d,]*+(?:\.\d++)?")
_LETTER = re.compile(r"[A-Za-z]")
_ONLY_WORDS = re.compile(r"[A-Za-z]++(?:,? [A-Za-z]++)++")
_ON_A_LINE = (Form.LABEL, Form.PHRASE)


class Mathematical(Kind):
    missing = "the answer is not a number or an expression"

    @staticmethod
    def claims(key: str, choices: tuple[str, ...] | None) -> bool:
        return maths.is_mathematical(keys.stated(key))

    @cached_property
    def _stated(self) -> str:
        return keys.stated(self.key.text)

    @cached_property
    def _comparer(self) -> maths.Comparer:
        return self._comparer_for(self._stated)

    def _comparer_for(self, key: str) -> maths.Comparer:
        return maths.Comparer(
            key, Fraction(self.key.tolerance) if self.key.tolerance else None, self.key.question
        )

    def at_once(self, text: str) -> Answer | None:
        return plain_ending(text)

    def read(self, text: str, statement: Statement) -> Answer | None:
        form, span = statement.form, (statement.start, statement.end)
        written = unescaped(text[slice(*span)]) if form is Form.FIELD else text[slice(*span)]
        if form is Form.BOX and not _OPENS_WITH_WORDS.match(written):
            return Answer(span, written, statement.decimal_comma)
        sentences = SentenceReader(self._stated, self.key.question, self._comparer)
        if form is Form.FIELD and sentences.reads(written):
            return Answer(span, written)
        for code in as_code(text, statement):
            if sentences.reads(text[slice(*code)]):
                return Answer(code, text[slice(*code)])
        _check_may_be_value(text, statement)
        answer = sentences.answer_in(text, statement)
        if answer is None:
            return Answer(span, written) if form in ENCLOSED else None
        if form in _ON_A_LINE:
            _check_not_working(text, statement, answer)
        return answer

    def same(self, one: Answer, other: Answer) -> bool:
        return one.value == other.value or self._comparer.same(one.value, other.value)

    def joined(self, answers: list[Answer]) -> Answer | None:
        if self._comparer.parts < 2:
            return None
        span = answers[0].span[0], answers[-1].span[1]
        whole = Answer(span, ", ".join(answer.value for answer in answers))
        # Boxes may build up to a last one that holds all the parts.
        return answers[-1] if maths.Comparer(answers[-1].value).parts == self._comparer.parts else whole

    def compare(self, answer: Answer) -> Verdict:
        key = self.key
        if plain := plain_verdict(key, answer):
            return plain
        result = self._comparer.against(answer.value, answer.decimal_comma)
        if result.decision is not Decision.SUPPORTED and key.computed is not None and not result.own_fault:
            second = self._comparer_for(str(key.computed)).against(answer.value, answer.decimal_comma)
            result = second if second.decision is Decision.SUPPORTED or second.own_fault else result
        if result.decision is Decision.SUPPORTED and self._hands_back_question(answer):
            return Verdict(
                Decision.INCONCLUSIVE, "the answer is the question's own expression, not worked out"
            )
        if result.differs and self._is_prose(answer.value):
            return Verdict(Decision.INCONCLUSIVE, self.missing)
        return Verdict(result.decision, result.reason, result.basis, result.own_fault)

    def _is_prose(self, value: str) -> bool:
        """Takes "It is big", which also reads as a product of letters. Leaves "twenty one"."""
        if not _ONLY_WORDS.fullmatch(value):
            return False
        return self._comparer.is_number and not maths.Comparer(value).is_number

    def _hands_back_question(self, answer: Answer) -> bool:
        question = self.key.question
        return question is not None and copying.repeats_expression(
            answer.value, self._stated, question, self._comparer.same
        )

    def readings(self, answer: Answer | None) -> tuple[str | None, str | None]:
        return maths.reading_of(self._stated), maths.reading_of(answer.value) if answer else None


def _check_may_be_value(text: str, statement: Statement) -> None:
    form, span = statement.form, (statement.start, statement.end)
    written = text[slice(*span)]
    if form is Form.WHOLE and is_quoting_literal(written) and _LETTER.search(written):
        raise Unread("the response is a literal, not a number", span)
    if form in (Form.WHOLE, *_ON_A_LINE) and _STEPS.match(text, statement.start, statement.reach):
        raise Unread("there is working where the answer should be", span)
    if (form in _ON_A_LINE and _DASH.match(written)) or _DASH_AFTER_VERB.search(written):
        raise Unread("the dash may be a minus sign or a bullet", span)


def _check_not_working(text: str, statement: Statement, answer: Answer) -> None:
    """A marker may open the working, whose first number is not the answer."""
    start, end = answer.span[1], statement.reach
    if start == end:
        return
    if not WORD.search(text, statement.start, answer.span[0]) and "=" not in answer.value:
        # A value that comes first may be explained in later paragraphs, but not overtaken in its own.
        end = start + len(text[start:end].partition("\n\n")[0])
        if not (conclusion := _CONCLUSION.search(text, start, end)):
            return
        start = conclusion.end()
    later = _DIGITS.findall(text, max(start, end - limits.ANSWER_SENTENCE), end)
    if later and later[-1].replace(",", "") not in _DIGITS.findall(answer.value.replace(",", "")):
        raise Unread("the working goes on to another value", (statement.start, statement.end))
