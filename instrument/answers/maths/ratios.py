"""Ratios: 2:4:6 is 1:2:3, and 5:8 is also the fraction."""

import re

from instrument.answers.maths.comparisons import OTHER_SHAPE, Compare, Comparison, all_equal, doubted, unsure
from instrument.answers.maths.shapes import Ratio, Scalar, Shape, scalars_in
from instrument.answers.maths.times import on_the_clock

_RATIO = re.compile(r"\bratios?\b", re.IGNORECASE)
_TIME = re.compile("time|clock", re.IGNORECASE)


def compare_ratios(compare: Compare, question: str | None, key: Shape, answer: Shape) -> Comparison | None:
    if isinstance(key, Ratio) and on_the_clock(key.terms) is not None and _asks_for_time(question):
        return _as_times(compare, key, answer)
    if isinstance(key, Ratio) and isinstance(answer, Ratio):
        return _term_by_term(compare, key, answer)
    if not isinstance(key, Ratio) and not isinstance(answer, Ratio):
        return None
    first, second = _as_fraction(key), _as_fraction(answer)
    return compare(first, second) if first and second else OTHER_SHAPE


def _asks_for_time(question: str | None) -> bool:
    return bool(question and _TIME.search(question) and not _RATIO.search(question))


def _as_times(compare: Compare, key: Ratio, answer: Shape) -> Comparison:
    if isinstance(answer, Ratio) and len(answer.terms) == len(key.terms):
        return all_equal(map(compare, key.terms, answer.terms))
    if not isinstance(answer, Ratio | Scalar):
        return OTHER_SHAPE
    terms = list(scalars_in(answer))
    # 4:00 may be given as 4 or as 4:00:00, and 1:30 as 90 minutes.
    if any(term.unit for term in terms) or on_the_clock(terms) == on_the_clock(key.terms):
        return unsure("they may be one time, written in two ways")
    return OTHER_SHAPE


def _term_by_term(compare: Compare, key: Ratio, answer: Ratio) -> Comparison:
    if len(key.terms) != len(answer.terms):
        return OTHER_SHAPE
    as_written = all_equal(map(compare, key.terms, answer.terms))
    if as_written.is_equal:
        return as_written
    if any(term.unit and (term.unit.size or term.unit.scale != 1) for term in (*key.terms, *answer.terms)):
        return unsure("ratios with units are compared only term by term")
    found = all_equal(map(compare, _shares(key), _shares(answer)))
    if on_the_clock(key.terms) is not None and on_the_clock(answer.terms) is not None:
        return doubted(found, "they are equal as ratios, but not as times")
    return found


def _shares(ratio: Ratio) -> list[Scalar]:
    """Each keeps the word after its term, so that boys to girls is not girls to boys."""
    *others, last = ratio.terms
    return [Scalar(("quotient", term.tree, last.tree), term.unit) for term in others]


def _as_fraction(shape: Shape) -> Scalar | None:
    if isinstance(shape, Ratio) and len(shape.terms) == 2 and not any(term.unit for term in shape.terms):
        return _shares(shape)[0]
    return shape if isinstance(shape, Scalar) else None
