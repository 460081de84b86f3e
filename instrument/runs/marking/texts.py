"""Answers to a key of plain text: the same text, but for case, white space and a final full stop."""

import re

from instrument.runs.marking.literals import is_whole
from instrument.runs.marking.locating import SEVERAL, Span, Unread, locate, trimmed, unwrapped
from instrument.runs.model import Unit

_OR = re.compile(r"\bor\b", re.IGNORECASE)


def judge(unit: Unit, text: str) -> tuple[Span, bool]:
    key = _folded(unit.key)
    # The key itself may hold a marker, or markup.
    if key and _folded(text) == key:
        return trimmed(text, 0, len(text)), True
    place = locate(text, not is_whole(text))
    if _folded(text[place.start : place.end]) == key:
        return (place.start, place.end), True
    start, end = unwrapped(text, place.start, place.end)
    if end - start > 2 and text[start] + text[end - 1] in ('""', "''", "“”"):
        start, end = start + 1, end - 1
    answer = text[start:end]
    if _folded(answer) == key:
        return (start, end), True
    if _OR.search(answer) and not _OR.search(unit.key):
        raise Unread(SEVERAL, (start, end))
    if not place.marked and "\n" in answer:
        raise Unread("there is no marker, and more than one line")
    return (start, end), False


def _folded(text: str) -> str:
    return " ".join(text.strip().removesuffix(".").casefold().split())
