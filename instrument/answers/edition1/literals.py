"""Answers to a key that is a Python literal. They are read as data, and never run."""

import re
from collections.abc import Iterator
from functools import lru_cache

from instrument.answers.edition1.locating import (
    Unread,
    after_first_marker,
    locate,
    only_fence,
    trimmed,
    unwrapped,
)
from instrument.answers.marks import Key, Span
from instrument.core.findings import Refusal
from instrument.languages.literals import equal, is_literal, read_literal

_CODE_SPAN = re.compile(
    r"(?:it|the function|the output|the result) (?:is|returns|gives):? `([^`\n]++)`\.?", re.IGNORECASE
)
_ASSERTION = re.compile(r"assert \w++\([^\n]*?\) == ")
_key = lru_cache(maxsize=256)(read_literal)


def is_whole(text: str) -> bool:
    """Whether the text is one literal that holds a string, inside which nothing is a marker or a tag."""
    text = text.strip()
    return text.endswith(("'", '"', "]", ")", "}")) and ("'" in text or '"' in text) and is_literal(text)


def judge(given: Key, text: str) -> tuple[Span, bool]:
    key = _key(given.text.strip())
    span, tried = None, set()
    for span in _candidates(text):
        if span in tried:
            continue
        tried.add(span)
        try:
            value = read_literal(text[span[0] : span[1]])
        except Refusal:
            continue
        return span, equal(value, key, given.equality, given.tolerance)
    raise Unread("the answer is not a literal", span)


def _candidates(text: str) -> Iterator[Span]:
    """The whole response comes first, so that a marker inside a string is no marker."""
    if (whole := trimmed(text, 0, len(text)))[0] < whole[1] and "\n####" not in text:
        yield whole
    if text.startswith("`", whole[0]):
        yield unwrapped(text, *locate(text, markers=False)[:2])
    place = locate(text)
    if not place.marked and (fenced := only_fence(text)):
        yield fenced
    if place.marked and (line := after_first_marker(text, place.start)) and is_whole(text[slice(*line)]):
        yield line
    if place.marked and text[place.start] in "[({" and text[place.end : place.reach].strip():
        yield unwrapped(text, place.start, place.reach)
    if not place.marked and (code := _CODE_SPAN.fullmatch(text, place.start, place.end)):
        yield code.span(1)
    if place.marked and (assertion := _ASSERTION.match(text, place.start, place.end)):
        yield assertion.end(), place.end
    # In "the answer is 5." the stop ends the sentence; it does not make a float.
    yield unwrapped(text, place.start, place.end)
