"""An answer that only hands the question back. It may well equal the key, and earns nothing."""

import re
from collections import Counter
from collections.abc import Callable

from instrument.answers.edition2 import prose

_SPELLING = re.compile(
    r"\\(?:left|right|displaystyle|[,;! ()\[\]])|(?<=\\)[dt](?=frac|binom)|[\s{}$*]|\\cdot|\\times"
)
_NUMBER = re.compile(r"\d++(?:\.\d++)?")
_OPERATION = re.compile(
    r"(?<=[\w)}\]])\s*+[-+*/×÷·^!]|\\(?:[dt]?frac|sqrt|[dt]?binom|choose|cdot|times|div|log|ln|sin|cos|tan|l?floor|l?ceil)|√|\|"
)
_ONE_FRACTION = re.compile(r"-?(?:\\[dt]?frac\{?\d++\}?\{?\d*+\}?|\d++/\d++)")
_ASKS_FOR_FORM = re.compile(r"\b(?:simplif|reduc|lowest terms|decimal|percent|mixed number)", re.IGNORECASE)
_ASKS_FOR_VALUE = re.compile(r"\b(?:compute|calculate|evaluate|simplify|what is)\b", re.IGNORECASE)
_ASKS_FOR_FRACTION = re.compile(r"\b(?:as|to|into) an? (?:\w++ )?fraction", re.IGNORECASE)
_DECIMAL = re.compile(r"-?\d*+\.(?:\d|\\overline|\\bar|\\dot)++")
_EXPRESSIONS = 12
_QUESTION_CHARACTERS = 4_000


def repeats_expression(answer: str, key: str, question: str, same: Callable[[str, str], bool]) -> bool:
    """Takes `6 \\cdot 7` for "Compute $7 \\cdot 6$". Leaves `6 \\cdot 7 = 42`, and the key's own form."""
    answer = answer.rpartition("=")[2].strip(" $")
    if _is_left_undone(answer, key, question[-_QUESTION_CHARACTERS:]):
        return True
    if not _OPERATION.search(answer) or sorted(_bare(answer)) == sorted(_bare(key.rpartition("=")[2])):
        return False
    if _ONE_FRACTION.fullmatch(answer) and not _ASKS_FOR_FORM.search(question):
        return False
    question = question[-_QUESTION_CHARACTERS:]
    written, in_key = _numbers(answer), _numbers(key)
    pieces = [question[slice(*span)].rstrip("?=") for span in prose.values(question)]
    for piece in [each for each in pieces if _OPERATION.search(each)][-_EXPRESSIONS:]:
        if _bare(answer) == _bare(piece).rstrip("."):
            return True
        numbers = _numbers(piece)
        if numbers <= written and not numbers <= in_key and same(piece, answer):
            return True
    return False


def _is_left_undone(answer: str, key: str, question: str) -> bool:
    """Takes `\\sqrt{144}` for "What is the square root of 144?", and 0.5 for "Write 0.5 as a fraction"."""
    if _ONE_FRACTION.fullmatch(key) and _DECIMAL.fullmatch(_bare(answer)):
        return bool(_ASKS_FOR_FRACTION.search(question)) and _bare(answer) in _bare(question)
    is_unworked = key.lstrip("-").isdigit() and _OPERATION.search(answer) is not None
    return is_unworked and bool(_ASKS_FOR_VALUE.search(question)) and _numbers(answer) == _numbers(question)


def repeats_number(answer: str, question: str) -> bool:
    given, asked = (set(_numbers(text.replace(",", ""))) for text in (answer, question))
    return bool(given) and given <= asked


def _numbers(text: str) -> Counter[str]:
    return Counter(_NUMBER.findall(text))


def _bare(text: str) -> str:
    return _SPELLING.sub("", text)
