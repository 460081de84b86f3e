"""Answers to a key of plain text: the same text, but for case, white space, markup and a final full stop."""

import re
import unicodedata

from instrument.answers.edition2 import keys
from instrument.answers.edition2.kind import Kind, Verdict, exactly
from instrument.answers.finding import wording
from instrument.answers.finding.json_fields import unescaped
from instrument.answers.finding.markup import BOLD, SENTENCE_END, trimmed, unwrapped
from instrument.answers.finding.statements import SEVERAL, Answer, Form, Statement, Unread
from instrument.answers.marks import Decision, Key, Span

_OR = re.compile(wording.OR)
_NAME = re.compile(r"[A-Z][a-z]++(?: [A-Z][a-z]++)++")
# New York is not York, though Albert Einstein may be Einstein.
_OTHER_PLACE = re.compile(r"(?:New|North|South|East|West) ([A-Z].*+)")
_TEXT_COMMAND = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf)|mbox)\{([^{}]*+)\}")
_SPACING = re.compile(r"\\[ ,;]|~")
_COMMA = re.compile(r" ?, ?")
# Takes "No, it is not". Leaves "No, yes".
_YES_OR_NO = re.compile(r"\**+(yes|no)\**+, (?![^.]*\b(?:yes|no|or)\b)", re.IGNORECASE)
# Two letters alone, a short word with a capital after a small letter, or a unit whose prefix may be m or M.
_SYMBOL = re.compile(
    r"\A[A-Za-z]{2}\d*+\Z|(?<![A-Za-z])[A-Za-z]{0,2}[a-z][A-Z][A-Za-z]?(?![A-Za-z])"
    r"|(?<=\d) ?[mM](?=[A-Za-z]\b)"
)
_SHORT_WORDS = frozenset({"no", "ok", "up", "on", "ja", "si"})
_OPTION_LABEL = re.compile(r"\([A-J]\) ++")
_QUOTES = ('""', "''", "“”", "「」", "«»")


def plain(text: str) -> str:
    """Without LaTeX's text commands, spare white space and a final full stop."""
    if "\\" in text:
        text = _SPACING.sub(" ", _TEXT_COMMAND.sub(r"\1", text))
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    return _COMMA.sub(", ", " ".join(text.strip().removesuffix(".").split()))


def folded(text: str) -> str:
    return plain(text).casefold()


def differ_as_symbols(one: str, other: str) -> bool:
    """Of two texts that fold alike. Takes CO for Co, and meV for MeV. Leaves NO for No, and dna for DNA."""
    one, other = plain(one), plain(other)
    if one == other or one.casefold() in _SHORT_WORDS:
        return False
    return any(
        one[slice(*symbol.span())] != other[slice(*symbol.span())]
        for text in (one, other)
        for symbol in _SYMBOL.finditer(text)
    )


class Text(Kind):
    def __init__(self, key: Key) -> None:
        super().__init__(key)
        self._stated = keys.stated(key.text)
        # Markup may be the key's own, as in `__init__`.
        self._spellings = {folded(each) for each in (key.text, self._stated, keys.bare(self._stated))} - {""}

    @staticmethod
    def claims(key: str, choices: tuple[str, ...] | None) -> bool:
        return False

    def at_once(self, text: str) -> Answer | None:
        """The key itself may hold a marker."""
        if not self.key.require_marker and len(text) < 2 * len(self.key.text) + 99:
            whole = Answer(trimmed(text, 0, len(text)), text)
            return whole if folded(text) in self._spellings else None
        return None

    def read(self, text: str, statement: Statement) -> Answer | None:
        form, start, end = statement.form, statement.start, statement.end
        if form is Form.BOLD:
            return _bold(text, start, end)
        if form is Form.WHOLE and "\n" in text[start:end]:
            raise Unread("there is no marker, and more than one line")
        spans = [(start, end), _unquoted(text, start, end)]
        stop = SENTENCE_END.search(text, start, end) if form is not Form.WHOLE else None
        if stop and _OR.match(text, stop.end()):
            raise Unread(SEVERAL, (start, end))
        spans.append(
            _unquoted(text, start, stop.start() if stop else start + len(text[start:end].rstrip("!")))
        )
        if form is not Form.WHOLE and (reply := _YES_OR_NO.match(text, start, end)):
            spans.append(reply.span(1))
        if label := _OPTION_LABEL.match(text, *spans[1]):
            spans.append((label.end(), spans[1][1]))
        # Only the key can tell whether a stop or a star is part of the answer, as in "St. Louis".
        answers = [Answer(span, text[slice(*span)]) for span in spans]
        if form is Form.FIELD:
            answers = [Answer(each.span, unescaped(each.value)) for each in answers]
        return next((each for each in answers if folded(each.value) in self._spellings), answers[1])

    def same(self, one: Answer, other: Answer) -> bool:
        return folded(one.value) == folded(other.value)

    def compare(self, answer: Answer) -> Verdict:
        said, key = folded(answer.value), folded(keys.bare(self._stated))
        if not self._spellings:
            return Verdict(Decision.INCONCLUSIVE, "the key cannot be read: it is empty")
        if said == key and differ_as_symbols(answer.value, keys.bare(self._stated)):
            return Verdict(Decision.INCONCLUSIVE, "the answer differs in case, which may change a symbol")
        if said in self._spellings:
            return exactly(True, "text")
        if _OR.search(said) and not _OR.search(key):
            return Verdict(Decision.INCONCLUSIVE, SEVERAL)
        holds_key = key in said and re.search(rf"(?<![a-z0-9]){re.escape(key)}(?![a-z0-9])", said)
        if holds_key and not _is_other_place(answer.value, key):
            return Verdict(Decision.INCONCLUSIVE, "the key is only part of a longer answer")
        if key.endswith(f" {said}") and _may_be_shortened(keys.bare(self._stated), said):
            return Verdict(Decision.INCONCLUSIVE, "the answer is only part of the key's name")
        return exactly(False, "text")

    def readings(self, answer: Answer | None) -> tuple[str | None, str | None]:
        return folded(keys.bare(self._stated)), folded(answer.value) if answer else None


def _bold(text: str, start: int, end: int) -> Answer | None:
    """Takes "It is **Paris**." Leaves "**Paris** is large." and "It is not **Paris**."."""
    pieces = BOLD.split(text[start:end])
    if len(pieces) != 3:
        return None
    before, bold, after = pieces
    if wording.DOUBT.search(before) or _OR.search(before) or after.strip(".!"):
        return None
    start += len(before) + len("**")
    span = _unquoted(text, start, start + len(bold))
    return Answer(span, text[slice(*span)])


def _unquoted(text: str, start: int, end: int) -> Span:
    start, end = unwrapped(text, start, end)
    if end - start > 2 and text[start] + text[end - 1] in _QUOTES:
        return start + 1, end - 1
    return start, end


def _is_other_place(name: str, ending: str) -> bool:
    place = _OTHER_PLACE.fullmatch(name)
    return place is not None and folded(place[1]) == ending


def _may_be_shortened(name: str, ending: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _is_other_place(name, ending)
