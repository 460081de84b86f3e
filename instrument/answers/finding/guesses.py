"""Several marked answers in a row: one answer in parts, a revision, or a list of guesses."""

import re
from enum import Enum, auto
from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple

from instrument.answers.finding import wording
from instrument.answers.finding.nearby import just_before
from instrument.answers.finding.statements import (
    ENCLOSED,
    SEVERAL,
    Answer,
    Form,
    Reader,
    Statement,
    Unread,
)

_SHORT_GAP = 80
_FEWEST_WITH_EXAMPLES = 4
_JOINING = wording.words("and", "or", "hedges") | {"the", "also", "else", "it", "is", "be", "may", "final"}
_NO_WORDS = re.compile(r"\\[a-zA-Z]++|</?\w++>|\[/?\w++\]|\b(?i:option|candidate|guess)\b")
_FINAL = re.compile("final", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}+")
_WORKING = re.compile(r"[\d)}] ?(?:[-+*/×÷]|\\times|\\cdot) ?[\d(\\][^=]*+=")
_MOVES_ON = re.compile(
    rf"{wording.any_of('retractions')}|\b(?i:so|then|thus|hence|therefore|but|instead|gives?|means?)\b|[.!。]\s|\n"
)
_OFFERS_ANOTHER = re.compile(
    rf"(?:{wording.any_of('or', 'hedges')}"
    r"|\b(?i:alternative(?:ly)?|another|also|one option|possibility|candidate)\b)"
)
_REVISES = re.compile(
    rf"{wording.any_of('retractions')}|\b(?i:mistake|wrong|error|instead|rather|I meant?|scratch)\b"
)


class Given(NamedTuple):
    statement: Statement
    answer: Answer


class _Link(Enum):
    """What lies between two marked answers."""

    JOINED = auto()
    """Only punctuation or a conjunction, or the two are boxes in one clause."""
    NEAR = auto()
    """A few words, or working that does not lead to the second."""
    APART = auto()


def settled(text: str, last: Given, earlier: list[Statement], reader: Reader, options: bool) -> list[Given]:
    """The statements that make up the answer: the last alone, or its parts. Raises Unread on a list."""
    run, joined = _run(text, last, earlier, reader)
    if len(run) == 1:
        return run
    distinct = _distinct(run, reader)
    if len(distinct) == 1:
        return run[-joined:]
    if options and _follows_worked_examples(text, run):
        return [last]
    in_a_row = len(_distinct(run[-joined:], reader)) > 1
    parts = run[-joined:] if in_a_row else run
    are_boxes = all(each.statement.form is Form.BOX for each in parts)
    if are_boxes and reader.joined([each.answer for each in _distinct(parts, reader)]):
        _check_all_meant(text, parts, options)
        return parts
    if in_a_row or len(distinct) > 2:
        raise Unread(SEVERAL, (run[0].answer.span[0], last.answer.span[1]))
    return [last]


def _check_all_meant(text: str, parts: list[Given], options: bool) -> None:
    """No part is denied, hedged or taken back. "Or" joins the roots of an equation, but not options."""
    for before, after in pairwise(parts):
        gap = text[before.statement.end : after.statement.opening]
        if wording.DOUBT.search(gap) or _REVISES.search(gap) or (options and re.search(wording.OR, gap)):
            raise Unread(SEVERAL, (parts[0].answer.span[0], parts[-1].answer.span[1]))


def combined(parts: list[Given], reader: Reader) -> Answer:
    distinct = _distinct(parts, reader)
    whole = reader.joined([each.answer for each in distinct]) if len(distinct) > 1 else None
    return whole or parts[-1].answer


def _run(text: str, last: Given, earlier: list[Statement], reader: Reader) -> tuple[list[Given], int]:
    """The answers that stand close before the last, with it, and how many of the final ones are joined."""
    run, joined = [last], 1
    for statement in reversed(earlier):
        following = run[-1].statement
        if statement.fault or following.opening - statement.end > _SHORT_GAP:
            break
        try:
            answer = reader.read(text, statement)
        except Unread:
            answer = None
        if answer is None:
            continue
        given = Given(statement, answer)
        link = _link(text, given, following)
        if link is _Link.APART:
            break
        if link is _Link.JOINED and joined == len(run):
            joined += 1
        run.append(given)
    return run[::-1], joined


def _link(text: str, given: Given, following: Statement) -> _Link:
    statement = given.statement
    start = statement.end if statement.form in ENCLOSED else given.answer.span[1]
    gap = text[start : following.opening]
    declared = _FINAL.search(gap) and not just_before(_FINAL, text, statement.start)
    if declared or len(gap) > _SHORT_GAP:
        return _Link.APART
    if _WORKING.search(gap):
        return _Link.APART if gap.rstrip().endswith("=") or _REVISES.search(gap) else _Link.NEAR
    words = _WORD.findall(_NO_WORDS.sub(" ", gap).lower())
    is_next_step = "=" in gap and _MOVES_ON.search(gap.strip("}$\\)] \n"))
    if _JOINING.issuperset(words) and not is_next_step:
        return _Link.JOINED
    if _OFFERS_ANOTHER.search(gap) and not _REVISES.search(gap):
        return _Link.JOINED
    in_one_clause = statement.form is following.form is Form.BOX and not _MOVES_ON.search(gap)
    return _Link.JOINED if in_one_clause else _Link.NEAR


def _distinct(run: list[Given], reader: Reader) -> list[Given]:
    """Neighbours that are equal count once, and so do equal texts."""
    kept: dict[str, Given] = {}
    previous = None
    for given in run:
        if given.answer.value not in kept and not (previous and reader.same(previous, given.answer)):
            kept[given.answer.value] = given
        previous = given.answer
    return list(kept.values())


def _follows_worked_examples(text: str, run: list[Given]) -> bool:
    """A model shown worked examples may answer each again, on a line of its own, before its own question.

    Takes six lines of "The answer is (B)." in no order. Leaves A, B, C, D, and the same on one line.
    """
    letters = [each.answer.value for each in run]
    lines = all(
        each.statement.form is Form.PHRASE and "\n" in text[before.answer.span[1] : each.statement.opening]
        for before, each in pairwise(run)
    )
    ascends = letters == sorted(set(letters))
    goes_through_options = ascends or ascii_uppercase.startswith("".join(sorted(letters)))
    return lines and len(run) >= _FEWEST_WITH_EXAMPLES and not goes_through_options
