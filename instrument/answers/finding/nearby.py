"""Looking round a place in a response. Every look is bounded, so that a long response stays linear."""

import re

SENTENCE_REACH = 300
SENTENCE_BREAK = re.compile(r"[.!?][*)]{0,3}+\s|[。\n]")
_FEW_WORDS = 40


def just_before(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    """Searches the few words up to this position, so that the pattern's `\\Z` matches there."""
    return pattern.search(text, position - _FEW_WORDS, position)


def preceding(text: str, position: int, length: int) -> str:
    return text[max(0, position - length) : position]


def either_side(text: str, start: int, end: int) -> tuple[str, str]:
    """What its sentence has before this stretch, and after it."""
    before = SENTENCE_BREAK.split(preceding(text, start, SENTENCE_REACH))[-1]
    after = SENTENCE_BREAK.split(text[end : end + SENTENCE_REACH])[0]
    return before, after


def sentence_at(text: str, start: int, end: int) -> str:
    """The sentence in which this stretch stands."""
    before, after = either_side(text, start, end)
    return before + text[start : min(end, start + SENTENCE_REACH)] + after
