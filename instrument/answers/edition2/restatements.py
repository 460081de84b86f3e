"""A value that is said again or explained, and is still one answer: `1/2 or 0.5`, `18 (9 * 2)`."""

import re
from decimal import Decimal

from instrument.answers import maths
from instrument.answers.edition2 import prose
from instrument.answers.edition2.plain_endings import INTEGER
from instrument.answers.finding import wording
from instrument.answers.finding.markup import trimmed
from instrument.answers.finding.statements import SEVERAL, Unread
from instrument.answers.marks import Span

_ASIDE = re.compile(r"(?<=\S) ++\(((?:[^()]|\([^()]*+\))++)\)\Z")
_EXPLAINS = re.compile(r"(?:rounded|to \w++ (?:decimal|sig)|since|because|from|for|using|i\.e\.)\b", re.I)
_ARITHMETIC = re.compile(r" [-+*/×÷] ")
_IN_OTHER_WORDS = re.compile(r"\A(?:or|i\.e\.,?) ")
_OR_BETWEEN = re.compile(rf"[ ,]*+{wording.OR}[ ,]*+")
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\$?(\d{1,18}+(?:\.\d{1,18}+)?)")
_RANGE = re.compile(rf"from {_NUMBER.pattern} to {_NUMBER.pattern}")
# Takes the end of "using 3; 20 using 4". Leaves that of "using 3 for a, 4 for b".
_OTHER_CASE = re.compile(rf"[;,] (?:or |but )?{_NUMBER.pattern} (?:using|if|when|assuming|otherwise)\b")


def is_restated(sentence: str, first: Span, second: Span, whole: Span, comparer: maths.Comparer) -> bool:
    """Takes `1/2 or 0.5`. Leaves `1/2 or 0.6`, and `not 1/2 or 0.5`."""
    is_all = first[0] <= whole[0] and whole[1] <= second[1]
    if not (is_all and _OR_BETWEEN.fullmatch(sentence, first[1], second[0])):
        return False
    return comparer.same(sentence[slice(*first)], sentence[slice(*second)])


def before_aside(sentence: str, whole: Span, comparer: maths.Comparer) -> Span | None:
    """Takes `18 (9 * 2)` and `18 (rounded)`. Leaves `18 (or 19)`. Raises Unread on `18 (nineteen)`."""
    aside = _ASIDE.search(sentence, *whole)
    if not aside:
        return None
    head = trimmed(sentence, whole[0], aside.start())
    said = _IN_OTHER_WORDS.sub("", aside[1])
    value = _closing_value(sentence[slice(*head)], comparer)
    if said == aside[1] and _only_explains(said):
        if _OTHER_CASE.search(said) or _is_range_round(said, value) or _spells_another(said, value, comparer):
            raise Unread(SEVERAL)
        return head
    return head if _works_out(said, value, comparer) else None


def _closing_value(head: str, comparer: maths.Comparer) -> str:
    """`18`, of "she has 18"."""
    spans = prose.values(head)
    return head[slice(*spans[-1])] if spans and not comparer.reads(head) else head


def _only_explains(aside: str) -> bool:
    if wording.DOUBT.search(aside) or prose.is_qualifier(aside):
        return False
    is_words = prose.WORD.match(aside) and not _DIGIT.search(aside)
    return bool(is_words or _EXPLAINS.match(aside))


def _is_range_round(aside: str, value: str) -> bool:
    """Takes "from 3 to 8" for 4. Leaves it for 5 and for 6, which are its length and its count."""
    ends, number = _RANGE.fullmatch(aside), _NUMBER.fullmatch(value)
    if not (ends and number):
        return False
    low, high, given = map(Decimal, (*ends.groups(), number[1]))
    return low < given < high and given not in (high - low, high - low + 1)


def _spells_another(aside: str, value: str, comparer: maths.Comparer) -> bool:
    """Takes "nineteen" for 18. Leaves "eighteen" and "nine pairs"."""
    spelt = maths.reading_of(aside)
    return bool(spelt and INTEGER.fullmatch(spelt) and not comparer.same(value, spelt))


def _works_out(aside: str, value: str, comparer: maths.Comparer) -> bool:
    """Takes `9 * 2` and `9 eggs × $2` for 18."""
    if comparer.same(value, aside):
        return True
    if wording.DOUBT.search(aside) or prose.SECOND_THOUGHT.search(aside) or not _ARITHMETIC.search(aside):
        return False
    return comparer.same(value, prose.WORD.sub("", aside).replace("$", "").strip())
