"""Read the answer out of a response, compare it with the key, and find the first wrong step."""

from instrument.core.findings import Refusal, clip
from instrument.runs.marking import choices, literals, numbers, texts
from instrument.runs.marking.locating import Unread, without_reasoning
from instrument.runs.marking.working import first_wrong_step
from instrument.runs.model import Kind, Result, State, Unit

__all__ = ["first_wrong_step", "key_kind", "mark"]

_ANSWER_CHARACTERS = 200
_JUDGES = {"number": numbers.judge, "literal": literals.judge, "choice": choices.judge, "text": texts.judge}


def key_kind(key: str) -> Kind:
    """How a key from a plain table is compared."""
    key = key.strip()
    if numbers.is_number(key):
        return "number"
    if choices.is_choice(key):
        return "choice"
    return "literal" if literals.is_literal(key) else "text"


def mark(unit: Unit, text: str) -> Result:
    """Any text has a result. It is a verification error only if the unit's own key cannot be read."""
    shown, reason, span = text, None, None
    try:
        if not literals.is_whole(text):
            shown = without_reasoning(text)
        span, agrees = _JUDGES[unit.kind](unit, shown)
        state = State.SUPPORTED if agrees else State.REJECTED
    except Unread as unread:
        state, reason, span = State.INCONCLUSIVE, unread.reason, unread.span
    except Refusal as refusal:
        return Result(State.VERIFICATION_ERROR, f"the key cannot be read: {refusal.findings[0].message}")
    answer = clip(text[span[0] : span[1]], _ANSWER_CHARACTERS) if span else None
    return Result(state, reason, answer, span, first_wrong_step(unit, shown))
