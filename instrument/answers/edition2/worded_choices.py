"""A letter among words: one that leads its option's text, or one that a sentence chooses."""

import re

from instrument.answers.edition2 import keys
from instrument.answers.edition2.letters import MISMATCHED, OPEN, options_with_text
from instrument.answers.finding import wording
from instrument.answers.finding.markup import BOLD, unwrapped
from instrument.answers.finding.statements import SEVERAL, Answer, Statement, Unread
from instrument.answers.marks import Span

_DOUBTED = "a word denies or hedges the choice"
# Takes "B) Paris" and "**B**, because". Leaves "A cat".
LEADING = re.compile(
    rf"{OPEN}([A-Z])(?:[)\]:,*}}）。，]|\.(?!\w)| [-–—(]"
    r"| (?:because|since|as|is (?:the )?(?:correct|right|best))\b)"
)
# Takes the B of "so B." Leaves those of "B12", "U.S.B" and "5 B".
_LETTER = re.compile(r"(?<![A-Za-z0-9_'’°/^\\-])(?<!\w\.)(?<!\d )[A-Z](?![A-Za-z0-9_'’^-]|\.\w)")
_CHOOSING = re.compile(
    r"(?:\A|(?<![\w)])\(|[:,.]|[^\x00-\x7f]|\b(?:is|be|s|think|say|choose|pick|select|with|option|choice|letter|answer"
    r"|so|thus|therefore|hence|probably|likely|clearly|definitely|not|es|est|ist|ni))[\s*$\"']*+\Z",
    re.IGNORECASE,
)
# Takes "(C)", "C)" and "or C". Leaves "and C major".
_NAMED = re.compile(
    r"(?<!\w)\(([A-Z])\)|(?:^|(?<= ))([A-Z])\)|^([A-Z])[.:] "
    rf"|(?:{wording.OR}|{wording.AND}|[,/&]) ?\(?([A-HJ-Z])\b(?! (?!is)[a-z])",
    re.MULTILINE,
)
# "A" and "I" before a word are English, unless that word makes them the subject or one of a list.
_ENGLISH = re.compile(r"A (?!(?:is|or|and|because|since)\b)\w|I (?!(?:is|or|and)\b)\w")
# Takes "B) is wrong" and "B) Paris, but that is wrong". Leaves "B) The statement is false".
_DENIED = re.compile(
    r"(?:^\W*+|\b(?:this|that|which|it) )(?:(?:is|was|seems|would be) )?"
    r"(?:incorrect|wrong|(?:not|isn['’]t) (?:right|correct|the answer))\b|^\W*+is (?:not|false)\b",
    re.IGNORECASE,
)
# Takes ", not (C)" at the end. Leaves "not C but D".
_RULED_OUT = re.compile(r",? (?:(?:and |but )?not|rather than) (?:option )?\(?([A-Z])\b\)?(?=[.*\s]*+\Z)")
_IS_CORRECT = re.compile(r" +is (?:the )?(?:correct|right|best)")
_CHOOSING_CHARACTERS = 30


def among_words(text: str, span: Span, choices: tuple[str, ...], several: bool) -> Answer | None:
    """`several` says that the key has more than one letter."""
    if leading := LEADING.match(text, *span):
        return _with_its_text(text, leading, span[1], choices, several)
    found = [each for each in _LETTER.finditer(text, *span) if not _ENGLISH.match(text, each.start())]
    if len({each[0] for each in found}) > 1:
        raise Unread(SEVERAL, span)
    if not any(_is_chosen(text, each, span[0]) for each in found):
        return None
    if wording.DOUBT.search(text, *span):
        raise Unread(_DOUBTED, span)
    return Answer(found[-1].span(), found[-1][0])


def in_bold(text: str, statement: Statement) -> Span | None:
    """Takes "It is **B**." and "**B** is correct." Leaves "**B** is a city." and "It is not **B**."."""
    sentence = text[statement.start : statement.end]
    pieces = BOLD.split(sentence)
    if len(pieces) != 3:
        return None
    before, bold, after = pieces
    rest = f"{before} {after}"
    if wording.DOUBT.search(rest) or _NAMED.search(rest):
        return None
    if not before and after.strip(" .") and not _IS_CORRECT.match(rest):
        return None
    start = statement.start + len(before) + len("**")
    return unwrapped(text, start, start + len(bold))


def _with_its_text(
    text: str, leading: re.Match[str], end: int, choices: tuple[str, ...], several: bool
) -> Answer:
    letter, span = leading[1], (leading.start(), end)
    if ruled_out := _RULED_OUT.search(text, leading.end(1), end):
        if ruled_out[1] == letter:
            raise Unread(_DOUBTED, span)
        end = max(ruled_out.start(), leading.end())
    rest = text[slice(*unwrapped(text, leading.end(), end))].lstrip("*).:} ")
    by_text = options_with_text(keys.bare(rest), choices)
    if letter in by_text:
        return Answer(leading.span(1), letter)
    if by_text:
        raise Unread(MISMATCHED, span)
    if _DENIED.search(rest):
        raise Unread(_DOUBTED, span)
    named = {letter, *("".join(groups) for groups in _NAMED.findall(text, leading.end(1), end))}
    if len(named) == 1:
        return Answer(leading.span(1), letter)
    if several and not re.search(wording.OR, rest) and not wording.DOUBT.search(rest):
        return Answer(span, "".join(sorted(named)))
    raise Unread(SEVERAL, span)


def _is_chosen(text: str, letter: re.Match[str], start: int) -> bool:
    """Takes "I think B" and "option (B)". Leaves "Vitamin C", "f(B)" and "V = 3"."""
    before = text[max(start, letter.start() - _CHOOSING_CHARACTERS) : letter.start()]
    return bool(_CHOOSING.search(before)) and not text.startswith((" =", "="), letter.end())
