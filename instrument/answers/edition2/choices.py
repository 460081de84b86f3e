"""Answers to a multiple-choice key: one letter or several, or an option's text or value."""

import re

from instrument.answers import maths
from instrument.answers.edition2 import keys, rival_choices, worded_choices
from instrument.answers.edition2.kind import Kind, Verdict, exactly, unreadable_key
from instrument.answers.edition2.letters import (
    ALONE,
    LIST,
    MISMATCHED,
    capitals,
    is_run,
    key_letters,
    known_letters,
    lettered,
    options_with_text,
)
from instrument.answers.finding import wording
from instrument.answers.finding.markup import SENTENCE_END, unwrapped
from instrument.answers.finding.statements import SEVERAL, Answer, Form, Statement, Unread
from instrument.answers.marks import Decision, Key, Span

# Takes "(Option C)" and "which is option C". Leaves "Option C is wrong".
_AS_OPTION = re.compile(
    r"(?:\((?=[^()]*+\))|(?i:which|this|that) (?:is|matches|corresponds to) )\**+"
    r"(?i:option|choice) [(*]{0,3}+([A-Z])(?=[)*]*+(?:[.}$]|\s*+\Z))"
)
_IT_IS = re.compile(r"[Ii]t(?: is|['’]s) ")
_AFTER_BOX = re.compile(r"(?:[\s$,.]|\\[)\]]){0,12}+")
_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,}+")
_SHORT_VALUE = re.compile(r"(?=\D*+\d).{1,100}")
_LONGEST = 2_000
# Each is compared with every option. The last few are enough to show a list of guesses.
_MOST_VALUES = 4


class Choice(Kind):
    missing = "no choice is named"
    has_options = True

    def __init__(self, key: Key) -> None:
        super().__init__(key)
        self._choices = key.choices or ()
        self._letters = key_letters(key.text, key.choices) or _declared_letters(key)
        self._several = self._letters is not None and len(self._letters) > 1
        self._valued: dict[str, list[str]] = {}

    @staticmethod
    def claims(key: str, choices: tuple[str, ...] | None) -> bool:
        return key_letters(key, choices) is not None

    def read(self, text: str, statement: Statement) -> Answer | None:
        if statement.form is Form.BOLD:
            bold = worded_choices.in_bold(text, statement)
            return (self._alone(text, bold) or self._among_words(text, bold)) if bold else None
        if statement.form is Form.WHOLE and statement.end - statement.start > _LONGEST:
            return None
        start, end = unwrapped(text, statement.start, min(statement.end, statement.start + _LONGEST))
        stop = SENTENCE_END.search(text, start, end) if statement.form is not Form.WHOLE else None
        first = unwrapped(text, start, stop.start()) if stop else (start, end)
        answer = self._alone(text, (start, end)) or self._alone(text, first)
        if not answer and (statement.form is not Form.BOX or worded_choices.LEADING.match(text, start, end)):
            answer = self._among_words(text, first)
        answer = answer or self._after_it_is(text, start, end)
        answer = answer or self._value_as_option(text, statement, first)
        if answer:
            rival_choices.check_stands_alone(text, statement, answer)
            if self._choices:
                rival_choices.check_gloss(text, answer, end, self._choices)
        return answer

    def _alone(self, text: str, span: Span) -> Answer | None:
        """Letters and nothing else, or an option's whole text."""
        written, known = text[slice(*span)], known_letters(self._choices)
        alone = ALONE.fullmatch(text, *span)
        letter = Answer(alone.span(1), alone[1].upper()) if alone else None
        if letter and letter.value in known:
            return letter
        if option := self._by_text(text, span):
            return option
        if letter:
            return letter
        if LIST.fullmatch(written):
            return Answer(span, capitals(written))
        return Answer(span, written) if self._several and is_run(written, known) else None

    def _by_text(self, text: str, span: Span) -> Answer | None:
        if self._choices and (letters := options_with_text(text[slice(*span)], self._choices)):
            # Options with one text are one option.
            return Answer(span, self._letters if self._letters and self._letters in letters else letters[0])
        return None

    def _after_it_is(self, text: str, start: int, end: int) -> Answer | None:
        """Takes "It is Paris". Any other word might deny the option, or only mention it."""
        opening = _IT_IS.match(text, start, end)
        return self._by_text(text, unwrapped(text, opening.end(), end)) if opening else None

    def _among_words(self, text: str, span: Span) -> Answer | None:
        return worded_choices.among_words(text, span, self._choices, self._several)

    def _value_as_option(self, text: str, statement: Statement, span: Span) -> Answer | None:
        """The option that has this value, or the one that a boxed value is said to be."""
        by_value = self._by_value(text, span)
        named = _option_named_at_box(text, statement) if statement.form is Form.BOX else None
        if named and by_value and named.value != by_value.value:
            raise Unread(MISMATCHED, span)
        return named or by_value

    def _by_value(self, text: str, span: Span) -> Answer | None:
        """The one option that has this value in another spelling: `0.5` for `\\frac{1}{2}`."""
        written = text[slice(*span)]
        if not self._choices or not _SHORT_VALUE.fullmatch(written):
            return None
        if written not in self._valued and len(self._valued) < _MOST_VALUES:
            self._valued[written] = _options_with_value(written, self._choices)
        letters = self._valued.get(written, [])
        return Answer(span, letters[0]) if len(letters) == 1 else None

    def joined(self, answers: list[Answer]) -> Answer | None:
        letters = "".join(sorted({letter for answer in answers for letter in answer.value}))
        return Answer((answers[0].span[0], answers[-1].span[1]), letters) if self._several else None

    def compare(self, answer: Answer) -> Verdict:
        if self._letters is None:
            return unreadable_key(self.key.text, answer, "it names no option")
        if len(answer.value) > 1 and not self._several:
            return Verdict(Decision.INCONCLUSIVE, SEVERAL)
        return exactly(answer.value == self._letters, "choice")

    def readings(self, answer: Answer | None) -> tuple[str | None, str | None]:
        return self._spelt(self._letters), self._spelt(answer.value if answer else None)

    def _spelt(self, letters: str | None) -> str | None:
        options = lettered(self._choices)
        named = [f"{each} ({options[each]})" if each in options else each for each in letters or ""]
        return ", ".join(named) or None


def _declared_letters(key: Key) -> str | None:
    """Takes `b` and `ACD`, which are letters only where the key is said to be a choice."""
    written = keys.bare(key.text).upper()
    if is_run(written, known_letters(key.choices)):
        return written
    return None if key.choices else key_letters(written, None)


def _options_with_value(value: str, choices: tuple[str, ...]) -> list[str]:
    comparer = maths.Comparer(value)
    return [
        letter
        for letter, option in lettered(choices).items()
        if not _words_differ(value, option) and comparer.against(option).is_equal
    ]


def _words_differ(answer: str, option: str) -> bool:
    """Takes "5% decrease" and "5% increase". Leaves "18 eggs" and "18"."""
    said, offered = _WORD.findall(answer), _WORD.findall(option)
    return bool(said and offered) and said != offered


def _option_named_at_box(text: str, box: Statement) -> Answer | None:
    gap = _AFTER_BOX.match(text, box.reach)
    inside = list(_AS_OPTION.finditer(text, box.start, min(box.end, box.start + _LONGEST)))
    after = _AS_OPTION.match(text, gap.end()) if gap else None
    named = [*inside, after] if after else inside
    if len(named) != 1 or wording.DOUBT.search(text, box.start, box.end):
        return None
    return Answer(named[0].span(1), named[0][1])
