"""The checks on a row's options, and on how a file's keys are spread over them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import sqrt
from string import ascii_uppercase

from instrument.answers.edition2.keys import bare, stated
from instrument.audit.checks.values import are_equal, spaced, value_of
from instrument.core import limits
from instrument.core.findings import Finding, Refusal, Severity, clip
from instrument.datasets.option_keys import KeyForm, letter_position, named_position, position_under
from instrument.datasets.options import RowOptions, Storage
from instrument.datasets.row_fields import Fields, scalar_text
from instrument.datasets.stored_keys import StoredKeys

# Takes `AC`, `A, C`, `['A', 'C']` and `[0, 2]`; leaves `Ace`.
_SEVERAL = re.compile(r"[\[(]?(?:['\"(]?(?:[A-Z]|\d{1,2}(?!\d))['\")]?(?:[,;|&] ?| and | )?){1,26}+[\])]?")
# Takes `B) Paris` and `(B) Paris`; leaves `B cells`.
_LETTER_AND_TEXT = re.compile(r"\(?([A-Z])[).:]\s*\S")
# Takes the lines `- Yes` and `- No` that end a question, under `Options:`.
_BULLETS = re.compile(r"^(?:Options|Choices):((?:\r?\n- .++){2,26})\s*+\Z", re.MULTILINE)
# Takes GPQA's `incorrect_answer_1` and SciQ's `distractor1`; leaves `incorrect_answers`.
_DISTRACTOR = re.compile(r"(?:incorrect_answer|wrong_answer|distractor)_?[0-9]")
_HIDDEN_KEYS = ("", "-1", "-1.0", "?")
# Among more options than this, an expression is compared only with the keyed one, since pairs grow fast.
_WORKED_OPTIONS = 5
_PADDING = ("", "N/A")
# A spread is lopsided if chance hardly gives it, and guessing gains enough to matter.
_DEVIATIONS = 3
_GAIN = 0.02


@dataclass(frozen=True, slots=True)
class Choice:
    options: RowOptions
    key: str
    keyed: tuple[int, ...]
    """The positions that the key names. Empty if it names none, or if that is in doubt."""
    is_astray: bool
    """The key surely names no option."""


def read_choice(keys: StoredKeys, row: Fields, question: str) -> Choice | None:
    options = keys.options.read(row) if keys.options else _bulleted(question)
    if options is None:
        return None
    key = keys.written(row).text if "key" in keys.layout.roles else ""
    if key in _HIDDEN_KEYS and key not in options.texts:
        return Choice(options, "", (), is_astray=False)
    if keys.scores_options:
        key = keys.read(row)[0].text
    keyed = _named(key, options, keys.forms) or _named(bare(stated(key)), options, keys.forms)
    return Choice(options, key, keyed, not keyed and not _is_in_doubt(key, options, keys, question))


def distractor_columns(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(_DISTRACTOR.fullmatch, names))


def choice_among(key: str, columns: tuple[str, ...], row: Fields) -> Choice | None:
    """For a row that keeps its right answer apart from its wrong ones. The right one is option A."""
    texts = (key, *(scalar_text(row.get(name)) or "" for name in columns))
    if not key or len(texts) > len(ascii_uppercase) or sum(map(len, texts)) > limits.OPTIONS_CHARACTERS:
        return None
    return Choice(RowOptions(texts), key, (0,), is_astray=False)


def _bulleted(question: str) -> RowOptions | None:
    found = _BULLETS.search(question) if "\n- " in question else None
    return RowOptions(tuple(line.strip() for line in found[1].split("\n- ")[1:])) if found else None


def _named(key: str, options: RowOptions, forms: tuple[KeyForm, ...]) -> tuple[int, ...]:
    if (position := _position(key, options, forms)) is not None:
        return (position,)
    lettered = _LETTER_AND_TEXT.match(key)
    if lettered and (position := letter_position(lettered[1], options)) is not None:
        return (position,)
    if _SEVERAL.fullmatch(key):
        members = [_position(each, options, forms) for each in re.findall(r"[A-Z]|\d+", key)]
        if None not in members:
            return tuple(sorted({each for each in members if each is not None}))
    loose, value = _loosely(key), value_of(key)
    for position, text in enumerate(options.texts):
        if _loosely(text) == loose or are_equal(value, value_of(text)):
            return (position,)
    return ()


def _position(key: str, options: RowOptions, forms: tuple[KeyForm, ...]) -> int | None:
    try:
        return named_position(key, options, forms)
    except Refusal:
        return None


def _loosely(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")


def _is_in_doubt(key: str, options: RowOptions, keys: StoredKeys, question: str) -> bool:
    """Whether the key may name an option after all, in a way that was not read."""
    forms = (KeyForm.FROM_0, KeyForm.FROM_1) if keys.notes or not keys.forms else keys.forms
    if any(position_under(form, key, options) is not None for form in forms):
        return True
    if key.startswith("[") and any(repr(text) in key for text in options.texts):
        return True
    # Two options may share a line of the question.
    in_question = keys.options is not None and keys.options.storage is Storage.QUESTION
    letter = key.strip("().")
    return in_question and len(letter) == 1 and any(f"{letter}{stop} " in question for stop in ").:")


def astray(choice: Choice) -> Finding:
    texts = choice.options.texts
    listed = tuple(f"{ascii_uppercase[index]}: {clip(text, 80)}" for index, text in enumerate(texts))
    message = f"the key `{clip(choice.key, 80)}` names none of the {len(texts)} options"
    return Finding("KEY_NOT_AN_OPTION", message, working=listed)


def repeated_options(choice: Choice) -> Iterator[Finding]:
    """One finding at most: on the keyed option if it stands twice, or else on the first that does."""
    texts = [spaced(text) for text in choice.options.texts]
    values = [value_of(text) for text in texts]
    is_short = len(texts) <= _WORKED_OPTIONS
    pairs = [
        (one, other)
        for one, other in combinations(range(len(texts)), 2)
        if texts[one] == texts[other]
        or are_equal(
            values[one], values[other], works_out=is_short or one in choice.keyed or other in choice.keyed
        )
    ]
    keyed = [pair for pair in pairs if set(pair) & set(choice.keyed)]
    telling = keyed or [pair for pair in pairs if texts[pair[0]] not in _PADDING]
    if not telling:
        return
    one, other = telling[0]
    letters = f"{ascii_uppercase[one]} and {ascii_uppercase[other]}"
    said = f"both `{clip(texts[one], 80)}`"
    if texts[one] != texts[other]:
        said = f"equal, `{texts[one]}` and `{texts[other]}`"
    which, severity = ("the keyed option", Severity.REVIEW) if keyed else ("an option", Severity.NOTE)
    yield Finding("OPTION_REPEATED", f"{which} stands twice: {letters} are {said}", severity)


class Spread:
    """How often each position is the key, among the rows that have one keyed option."""

    def __init__(self) -> None:
        self._keyed: Counter[int] = Counter()
        self._widths: Counter[int] = Counter()

    def add(self, choice: Choice) -> None:
        if len(choice.keyed) == 1:
            self._keyed[choice.keyed[0]] += 1
            self._widths[len(choice.options.texts)] += 1

    def findings(self, file: str) -> Iterator[Finding]:
        if not any(map(self._is_favoured, self._keyed)):
            return
        total = self._keyed.total()
        ((commonest, count),) = self._keyed.most_common(1)
        chance = sum(rows / width for width, rows in self._widths.items()) / total
        spread = ", ".join(f"{ascii_uppercase[each]} {rows:,}" for each, rows in sorted(self._keyed.items()))
        message = (
            f"the keys are lopsided ({spread}): always guessing {ascii_uppercase[commonest]} "
            f"scores {count / total:.1%}, where chance scores {chance:.1%}"
        )
        yield Finding("KEYS_LOPSIDED", message, Severity.NOTE, file=file)

    def _is_favoured(self, position: int) -> bool:
        chances = [(rows, 1 / width) for width, rows in self._widths.items() if position < width]
        excess = self._keyed[position] - sum(rows * chance for rows, chance in chances)
        deviation = sqrt(sum(rows * chance * (1 - chance) for rows, chance in chances))
        return excess > max(_DEVIATIONS * deviation, _GAIN * self._keyed.total())
