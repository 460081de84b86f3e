"""The one mathematical value in a sentence, among plain words that do not change what it means."""

import re

from instrument.answers.finding import wording
from instrument.answers.finding.statements import Unread
from instrument.answers.marks import Span

WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,}+")
SECOND_THOUGHT = re.compile(wording.any_of("or", "hedges", "retractions"))
_DELIMITED = re.compile(
    r"\$\$[^$]{1,600}+\$\$|(?<![\\\d])\$(?=\S)(?:[^$\n\\]|\\.){1,600}+(?<=\S)\$(?!\d)"
    r"|\\\((?:[^\\]|\\[^)(]){1,600}+\\\)|\\\[(?:[^\\]|\\[^\]\[]){1,600}+\\\]"
)
_TOKEN = re.compile(
    rf"{_DELIMITED.pattern}|[A-Za-zÀ-ÿА-я\d\\{{}}^_/*+\-−–=≈.,:%$€£¥₹√π∞°!<>≤≥±()\[\]|²³×÷·¼-¾⅐-⅞]++"
)
_VALUE = re.compile(r"[\d\\√π∞¼-¾⅐-⅞]")
_OPERATOR = re.compile(r"[-−–+*/×÷·=≈<>≤≥±^]++")
_VARIABLE = re.compile(r"(?:\$|\\\() ?\\?[A-Za-z]{1,7}(?:_\w)? ?(?:\$|\\\))")
_SCALING = re.compile(
    r"\b(?:between|than|least|most|minus|negative|plus|times|squared|cubed|root|sqrt|log|ln|sin|cos|tan|pi"
    r"|factorial|twice|double|half|halves|thirds?|quarters?|bn|reciprocal|divided|power"
    r"|(?:four|fif|six|seven|eigh|nin|ten|hundred|thousand)ths?"
    r"|(?:dozen|hundred|thousand|million|billion|trillion|lakh|crore)s?)\b|[万億亿千百]",
    re.IGNORECASE,
)
_BOUND = re.compile(
    r"\b(?:over|under|above|below|anything but|up to|almost|nearly|square of|cube of)\W*+\Z", re.IGNORECASE
)
_SPELLED_RANGE = re.compile(r"\W*+(?:and|to) (?:one|two|three|four|five|six|seven|eight|nine|ten)\b")
_OR = re.compile(wording.OR)
_NEXT_WORD = re.compile(
    r" ++(?!(?:in|for|an?|per(?! cent\b)|is|are|was|of|to|at|on|each|every|and|as|when|with|after|from|by|the"
    r"|al|de|en|el|la|du|im|zu)\b)"
    r"(?:per cent|[^\W\d_]++(?:/[a-z]++)?)"
)
_UNSURE = re.compile(
    r"\b(?:think|believe|sure|unable|cannot|maybe|perhaps|possibly|might|if)\b", re.IGNORECASE
)
_PAST_TWO_WORDS = re.compile(r"\A(\s*+\S*+(?:\s++\S++)?).*", re.DOTALL)
_STRONG = re.compile(r"(?<![\d)])\*\*|\*\*(?![\d(])|[`\"“”]")


def without_emphasis(text: str) -> str:
    """Of the same length. The `**` of `2**3` stays."""
    return _STRONG.sub(lambda marks: " " * len(marks[0]), text)


def values(sentence: str) -> list[Span]:
    """Takes `$18`, `\\(x + 1\\)` and `9 * 2 = 18`, each as one value. Leaves words, and a lone `$x$`."""
    found: list[Span] = []
    previous: re.Match[str] | None = None
    for token in _TOKEN.finditer(sentence):
        is_operator = _OPERATOR.fullmatch(token[0])
        is_value = _VALUE.search(token[0]) or _DELIMITED.match(token[0])
        if previous and sentence[previous.end() : token.start()].strip(" "):
            previous = None
        is_open = previous and found and found[-1][1] == previous.end()
        if previous and is_open and (is_operator or _runs_on(previous[0], bool(is_value))):
            found[-1] = found[-1][0], token.end()
        elif is_operator:
            found.append(((previous or token).start(), token.end()))
        elif is_value and not _VARIABLE.fullmatch(token[0]):
            found.append(token.span())
        previous = token
    return [_without_punctuation(sentence, *span) for span in found if _holds_value(sentence[slice(*span)])]


def _runs_on(previous: str, into_value: bool) -> bool:
    """Anything may follow an operator. Only a value may follow a value, and not after punctuation."""
    return bool(_OPERATOR.fullmatch(previous)) or (into_value and previous[-1] not in ".,:!")


def _holds_value(piece: str) -> bool:
    return bool(_VALUE.search(piece) or "$" in piece)


def _without_punctuation(sentence: str, start: int, end: int) -> Span:
    piece = sentence[start:end]
    if not piece.endswith(".."):
        piece = piece.rstrip(".,:")
    if piece.endswith(")") and "(" not in piece and "[" not in piece:
        piece = piece[:-1]
    return start, start + len(piece)


def with_unit(sentence: str, value: Span) -> Span:
    """The word after a number may be its unit or its scale, which only the reader can tell."""
    word = _NEXT_WORD.match(sentence, value[1])
    if (
        not word
        or not sentence[value[1] - 1].isalnum()
        or _OR.search(word[0])
        or wording.DOUBT.search(word[0])
    ):
        return value
    return value[0], word.end()


def beside(sentence: str, value: Span) -> str:
    """Blank but for the words next to a value in bold. The rest may speak of other things."""
    if _UNSURE.search(sentence) or _OR.search(sentence):
        return sentence
    start = len("".join(sentence[: value[0]].rstrip().rsplit(" ", 2)[:-2]))
    after = _PAST_TWO_WORDS.sub(r"\1", sentence[value[1] :])
    return " " * start + sentence[start : value[1]] + after


def is_qualifier(words: str) -> bool:
    """Takes "million" and "at least". Leaves "in millions", which names the unit that was asked for."""
    return bool(_SCALING.fullmatch(words.removeprefix("at ")))


def check_words(sentence: str, value: Span, place: Span) -> None:
    before, after = sentence[: value[0]], sentence[value[1] :]
    rest = f"{before} {after}"
    bounded = _BOUND.search(before[-40:]) or _SPELLED_RANGE.match(after)
    if bounded or "?" in after[:2] or wording.DOUBT.search(rest) or _SCALING.search(rest) or _OR.search(rest):
        raise Unread("a word denies, hedges or scales the number", place)
