"""The value that a statement gives, where words may stand round it."""

import re
from dataclasses import dataclass

from instrument.answers import maths
from instrument.answers.edition2 import copying, prose, restatements
from instrument.answers.edition2.plain_endings import INTEGER
from instrument.answers.finding import wording
from instrument.answers.finding.markup import BOLD, SENTENCE_END, unwrapped
from instrument.answers.finding.statements import SEVERAL, UNMARKED, Answer, Form, Statement, Unread
from instrument.answers.marks import Span
from instrument.core import limits

# Takes "18 oder neunzehn". Leaves "1 or 2".
_OR_WORD = re.compile(rf"{wording.OR}[^\d\\=]*+\Z(?<=[^\W\d]{{2}})")
_WORDS = re.compile(r"[^\W\d_]{2} ")
_IS_SENTENCE = re.compile(r"\d (?:is|are|was|were) ")
_EXCLAIMED = re.compile(r"\d!\Z")
_BETWEEN_LISTED = re.compile(r"(?:[ ,]|and)*+")


@dataclass(slots=True)
class SentenceReader:
    key: str
    question: str | None
    comparer: maths.Comparer

    def reads(self, text: str) -> bool:
        """Whether the text is a value as it stands."""
        if INTEGER.fullmatch(text):
            return True
        if len(text) > limits.ANSWER_SENTENCE or wording.DOUBT.search(text):
            return False
        # The reader takes trailing words for a unit, and knows only English hedges.
        return self.comparer.reads(text) and not _OR_WORD.search(text)

    def answer_in(self, text: str, statement: Statement) -> Answer | None:
        start, end = place = _first_sentence(text, statement)
        sentence = prose.without_emphasis(text[start:end])
        if self._exclaims(sentence, text[statement.opening : end], statement.form):
            if self.comparer.same(self.key, sentence.strip()):
                raise Unread("the `!` may be a factorial, or may end the sentence", place)
            sentence = sentence[:-1]
        bold = [each.span(1) for each in BOLD.finditer(text[start:end])]
        found = self._value(sentence, bold, statement, place)
        if found is None:
            return None
        shown, read = found
        value = " ".join(sentence[slice(*read)].split())
        return Answer((start + shown[0], start + shown[1]), value, statement.decimal_comma)

    def _exclaims(self, sentence: str, with_marker: str, form: Form) -> bool:
        """Takes "The answer is 18!". Leaves "Answer: 18!", and any `!` where the key has a factorial."""
        if not sentence.endswith("!") or "!" in self.key or form is Form.BOX:
            return False
        return bool(_EXCLAIMED.search(sentence) and _WORDS.search(with_marker))

    def _value(
        self, sentence: str, bold: list[Span], statement: Statement, place: Span
    ) -> tuple[Span, Span] | None:
        """Where the value stands in the sentence, without and with the word that follows it."""
        whole = unwrapped(sentence, 0, len(sentence))
        if head := restatements.before_aside(sentence, whole, self.comparer):
            whole, sentence = head, sentence[: head[1]]
        written = sentence[slice(*whole)]
        if INTEGER.fullmatch(written):
            return whole, whole
        spans = prose.values(sentence)
        if len(spans) == 2 and restatements.is_restated(sentence, spans[0], spans[1], whole, self.comparer):
            return spans[0], spans[0]
        is_word = not spans and written.isalpha() and len(written) > 1 and statement.form in UNMARKED
        is_prose = is_word or "\n" in written or _IS_SENTENCE.search(written)
        if not is_prose and self.reads(" ".join(written.split())):
            has_unit = (
                len(spans) == 1 and spans[0][0] == whole[0] and prose.WORD.search(sentence, spans[0][1])
            )
            return (spans[0] if has_unit and self.comparer.is_number else whole), whole
        return self._among_words(sentence, spans, bold, statement, place) if spans else None

    def _among_words(
        self, sentence: str, spans: list[Span], bold: list[Span], statement: Statement, place: Span
    ) -> tuple[Span, Span] | None:
        emphasised = [span for span in spans if any(span[0] in range(*each) for each in bold)]
        if statement.form is Form.BOLD and len(emphasised) != 1:
            return None
        value = emphasised[0] if len(emphasised) == 1 else self._only(sentence, spans, statement, place)
        if emphasised and any(_are_listed(sentence, value, other) for other in spans if other != value):
            raise Unread(SEVERAL, place)
        read = prose.with_unit(sentence, value)
        words = prose.beside(sentence, read) if statement.form is Form.BOLD else sentence
        prose.check_words(words, read, place)
        if statement.form in UNMARKED and self._is_copied(sentence, value, statement):
            raise Unread("there is no marker, and the only value is the question's own")
        return value, read

    def _only(self, sentence: str, spans: list[Span], statement: Statement, place: Span) -> Span:
        if self.comparer.parts > 1 and self.reads(sentence[spans[0][0] : spans[-1][1]]):
            return spans[0][0], spans[-1][1]
        if len({sentence[slice(*span)] for span in spans}) == 1:
            return spans[-1]
        if statement.form in UNMARKED:
            raise Unread("there is no marker, and more than one value")
        raise Unread(SEVERAL, place)

    def _is_copied(self, sentence: str, value: Span, statement: Statement) -> bool:
        """A sentence that closes some working may well give a number that the question has too."""
        if not self.question or not copying.repeats_number(sentence[slice(*value)], self.question):
            return False
        quotes_question = " ".join(sentence.split()).rstrip(" .") in self.question
        return statement.form is Form.WHOLE or statement.start == 0 or quotes_question


def _first_sentence(text: str, statement: Statement) -> Span:
    start, end = statement.start, statement.end
    if statement.form is Form.BOX and text[start:end].count("{") == 1:
        start, end = unwrapped(text, start, end)
    if statement.form not in UNMARKED and (stop := SENTENCE_END.search(text, start, end)):
        if prose.SECOND_THOUGHT.match(text, stop.end()):
            raise Unread(SEVERAL, (start, end))
        end = stop.start()
    if end - start <= limits.ANSWER_SENTENCE:
        return start, end
    if statement.form is Form.WHOLE:
        raise Unread("there is no marker, and the response is too long to be one statement")
    raise Unread("the answer is too long", (start, end))


def _are_listed(sentence: str, one: Span, other: Span) -> bool:
    """Whether only a comma or "and" stands between two values."""
    first, second = sorted((one, other))
    return bool(_BETWEEN_LISTED.fullmatch(sentence[first[1] : second[0]]))
