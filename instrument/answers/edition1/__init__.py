"""Edition 1 of the grading rules, under which stored runs replay. It is closed: nothing is added here."""

from instrument.answers.edition1 import choices, literals, numbers, texts
from instrument.answers.edition1.locating import Unread, without_reasoning
from instrument.answers.marks import AnswerKind, Decision, Key, Mark
from instrument.languages.literals import is_literal

KINDS = {
    "number": AnswerKind(numbers.is_number, numbers.judge),
    "choice": AnswerKind(choices.is_choice, choices.judge),
    "literal": AnswerKind(is_literal, literals.judge),
    "text": AnswerKind(lambda key: False, texts.judge),
}


def key_kind(key: str) -> str:
    """A key that no kind claims is text."""
    return next((name for name, kind in KINDS.items() if kind.claims(key.strip())), "text")


def mark(key: Key, text: str) -> Mark:
    shown = text
    try:
        if not literals.is_whole(text):
            shown = without_reasoning(text)
        span, agrees = KINDS[key.kind].judge(key, shown)
    except Unread as unread:
        return Mark(Decision.INCONCLUSIVE, shown, unread.span, unread.reason)
    return Mark(Decision.SUPPORTED if agrees else Decision.REJECTED, shown, span)
