"""What stands after a chosen letter and offers another option."""

import re

from instrument.answers.edition2.letters import MISMATCHED, lettered, options_with_text
from instrument.answers.edition2.texts import plain
from instrument.answers.finding import wording
from instrument.answers.finding.statements import SEVERAL, Answer, Statement, Unread

# Takes "/C" and " or c". Leaves " and a cat".
_ALTERNATIVE = re.compile(
    rf"[)\]*]*+ ?(?:[/&|] ?\(?[A-Za-z]\b|[,.]? ?\(?(?:{wording.OR}|and) \(?(?:[B-Zb-hj-z]\b|[Aa]\b(?! \w)))"
)
_OPTION_LINE = re.compile(r"\s*+[-*( ]{0,4}+([A-Z])[).:]")
_NEXT_LINE = re.compile(r"[ \r]*+\n[-*( ]{0,4}+([A-Z])[).:]([^\n]*+)")
# Takes "London" from " (London)" and from ". London is the one".
_GLOSS = re.compile(r"[\s)\]*.:,(–—]*+(?:- )?(.+?)(?:[)}*$.]*+\Z| is (?:the|correct|right)\b|\)?[.,] )")
_GLOSS_CHARACTERS = 200


def check_stands_alone(text: str, statement: Statement, answer: Answer) -> None:
    span = statement.start, statement.end
    if _ALTERNATIVE.match(text, answer.span[1]):
        raise Unread(SEVERAL, span)
    # The options are being listed if this one has a line to itself, and another follows on the next.
    opens_line = not text[statement.opening : statement.start].rpartition("\n")[2].strip()
    following = _OPTION_LINE.match(text, statement.end, statement.reach)
    if opens_line and following and following[1] not in answer.value:
        raise Unread(SEVERAL, span)
    # So they are if the very next line gives another, and says nothing against it.
    next_line = _NEXT_LINE.match(text, statement.end, statement.reach)
    if next_line and next_line[1] not in answer.value and not wording.DOUBT.search(next_line[2]):
        raise Unread(SEVERAL, span)


def check_gloss(text: str, answer: Answer, end: int, choices: tuple[str, ...]) -> None:
    """What follows a letter is not another option's text, unless its own text begins with that."""
    start = answer.span[1]
    gloss = _GLOSS.match(text, start, min(end, start + _GLOSS_CHARACTERS))
    if not gloss:
        return
    named = options_with_text(gloss[1], choices)
    if not named or set(named) & set(answer.value):
        return
    own = lettered(choices).get(answer.value)
    if own is None or not plain(own).startswith(plain(gloss[1])):
        raise Unread(MISMATCHED, (answer.span[0], end))
