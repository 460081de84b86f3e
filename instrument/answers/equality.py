"""Whether two responses give one answer, as an edition of the rules compares answers of the key's kind."""

import re
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from instrument.answers import edition2
from instrument.answers.editions import FIRST, Edition
from instrument.answers.finding.statements import Answer
from instrument.answers.marks import Decision, Key, Span
from instrument.core.findings import Refusal

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_NOWHERE = (0, 0)


class Given(NamedTuple):
    """An answer apart from its response."""

    value: str
    decimal_comma: bool = False

    @property
    def has_decimal_comma(self) -> bool:
        return self.decimal_comma and "," in self.value


def given_in(edition: Edition, key: Key, text: str, span: Span) -> Given:
    """The span may leave out what the comparison saw, such as a unit, so the answer is found again."""
    answer = None if edition is FIRST else edition2.answer_in(key, text)
    return Given(answer.value, answer.decimal_comma) if answer else Given(text[slice(*span)])


def are_equal(edition: Edition, key: Key, one: Given, other: Given) -> bool:
    """The key gives the kind and the tolerance. Answers that cannot be compared are not equal."""
    if one == other:
        return True
    if not key.tolerance and _INTEGER.fullmatch(one.value) and _INTEGER.fullmatch(other.value):
        return False
    with suppress(Refusal):
        as_key = replace(key, text=one.value, computed=None)
        if edition is FIRST:
            texts = other.value, f"Answer: {other.value}"
            return any(edition.mark(as_key, text).decision is Decision.SUPPORTED for text in texts)
        # A comparer reads a decimal comma only in an answer, and never in a key.
        if one.has_decimal_comma and not other.has_decimal_comma:
            return are_equal(edition, key, other, one)
        kind, answer = edition2.KINDS[key.kind](as_key), Answer(_NOWHERE, *other)
        if one.has_decimal_comma == other.has_decimal_comma and kind.same(
            Answer(_NOWHERE, one.value), answer
        ):
            return True
        return kind.compare(answer).decision is Decision.SUPPORTED
    return False
