"""Answers to a key that is a Python literal. They are read as data, and never run."""

import re
from collections.abc import Iterator
from functools import lru_cache

from instrument.answers.edition2.kind import Kind, Verdict, exactly, unreadable_key
from instrument.answers.finding.json_fields import unescaped
from instrument.answers.finding.markup import BOLD, SENTENCE_END, fenced, trimmed, unwrapped
from instrument.answers.finding.statements import UNMARKED, Answer, Form, Statement, Unread
from instrument.answers.finding.wording import DOUBT, OR
from instrument.answers.marks import Span
from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.languages.literals import equal, is_literal, read_literal, write_literal

# Takes 'a', True, {1: 2}, [], [5] and (5,). Leaves 18, (3, 4), [1, 2] and {1, 2}, which are mathematics.
_ONLY_PYTHON = re.compile(r"""['":]|True|False|None|set\(|\[[^,\[\]]*+\]|\(\s*+\)|\{\s*+\}|,\s*+\)""")
_CODE_SPAN = re.compile(
    r"(?:it|the function|the output|the result) (?:is|returns|gives):? `([^`\n]++)`\.?", re.IGNORECASE
)
_ASSERTION = re.compile(r"assert \w++\([^\n]*?\) == ")
# Takes "the output is [6]". Leaves "the output is a list".
_RESULT = re.compile(r"""\b(?:output|result|total) (?:is|will be):? [`*$]*+(?=[-\d\[({'"]|True|False|None)""")
_ALTERNATIVE = re.compile(OR)
_TRUTH = {"true": "True", "false": "False"}
_value = lru_cache(maxsize=256)(read_literal)


def as_code(text: str, statement: Statement) -> Iterator[Span]:
    """Where a value written as code stands: in the one fence, over several lines, in an assertion."""
    form, _, start, end, reach = statement[:5]
    if form is Form.WHOLE and (code := _only_fence(text)):
        yield code
    if form is Form.WHOLE and (span := _CODE_SPAN.fullmatch(text, start, end)):
        yield span.span(1)
    if form in (Form.LABEL, Form.PHRASE) and text[end - 1] in "[({," and text[end:reach].strip():
        yield unwrapped(text, start, reach)
    if form not in UNMARKED and (assertion := _ASSERTION.match(text, start, end)):
        yield assertion.end(), end


def _only_fence(text: str) -> Span | None:
    """What the one fence holds, unless the word before denies it or the words after give another result."""
    pieces = text.split("```")
    if len(pieces) != 3:
        return None
    before, _, after = pieces
    code = fenced(text, len(before))
    if not code or any(map(DOUBT.search, before.split()[-1:])):
        return None
    held = text[slice(*code)]
    return code if all(after.startswith(held, result.end()) for result in _RESULT.finditer(after)) else None


class Literal(Kind):
    missing = "the answer is not a literal"

    @staticmethod
    def claims(key: str, choices: tuple[str, ...] | None) -> bool:
        return bool(_ONLY_PYTHON.search(key)) and "\\frac" not in key and is_literal(key)

    def at_once(self, text: str) -> Answer | None:
        whole = text.strip()
        is_field = (
            whole.startswith("{") and "answer" in whole.lower() and "answer" not in self.key.text.lower()
        )
        if self.key.require_marker or is_field or "\n####" in text:
            return None
        return Answer(trimmed(text, 0, len(text)), whole) if whole and self._reads(whole) else None

    def read(self, text: str, statement: Statement) -> Answer | None:
        if statement.form is Form.FIELD:
            return self._field(text, statement)
        for span in _candidates(text, statement):
            written = text[slice(*span)]
            if self.key.text.strip() in _TRUTH.values():
                written = _TRUTH.get(written.lower(), written)
            if self._reads(written):
                return Answer(span, written)
        if statement.form is Form.BOLD or (statement.form is Form.PHRASE and text[statement.start].isalpha()):
            return None
        raise Unread(self.missing, (statement.start, statement.end))

    def _reads(self, text: str) -> bool:
        key = self.key.text.strip()
        return text == key or (len(text) <= limits.ANSWER_LITERAL + 4 * len(key) and is_literal(text))

    def _field(self, text: str, statement: Statement) -> Answer:
        """A JSON string holds the literal's text. Where the key is a string, it may be that string itself."""
        span = statement.start, statement.end
        written = unescaped(text[slice(*span)])
        quoted = text[statement.start - 1] in "\"'"
        if quoted and self.key.text.lstrip().startswith(("'", '"')) and not written.startswith(("'", '"')):
            written = text[statement.start - 1 : statement.end + 1]
        written = {"null": "None", **_TRUTH}.get(written.lower(), written)
        if not self._reads(written):
            raise Unread(self.missing, span)
        return Answer(span, written)

    def same(self, one: Answer, other: Answer) -> bool:
        try:
            return equal(_value(one.value), _value(other.value), "typed", None)
        except Refusal:
            return one.value == other.value

    def compare(self, answer: Answer) -> Verdict:
        try:
            key = _value(self.key.text.strip())
        except Refusal as refusal:
            return unreadable_key(self.key.text, answer, refusal.findings[0].message)
        policy = "tolerance" if self.key.tolerance else self.key.equality
        return exactly(equal(read_literal(answer.value), key, policy, self.key.tolerance), "literal")

    def readings(self, answer: Answer | None) -> tuple[str | None, str | None]:
        return _spelt(self.key.text.strip()), _spelt(answer.value) if answer else None


def _candidates(text: str, statement: Statement) -> Iterator[Span]:
    start, end = statement.start, statement.end
    if statement.form is Form.BOLD:
        bold, sentence = list(BOLD.finditer(text, start, end)), text[start:end]
        if len(bold) == 1 and not DOUBT.search(sentence) and not _ALTERNATIVE.search(sentence):
            yield unwrapped(text, *bold[0].span(1))
    yield from as_code(text, statement)
    # In "the answer is 5." the stop ends the sentence; it does not make a float.
    yield unwrapped(text, start, end)
    if statement.form not in UNMARKED and (stop := SENTENCE_END.search(text, start, end)):
        yield unwrapped(text, start, stop.start())


def _spelt(text: str) -> str | None:
    return write_literal(read_literal(text)) if is_literal(text) else None
