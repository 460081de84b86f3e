"""Letters that name options, as keys and answers write them."""

import re
from collections.abc import Iterable
from string import ascii_uppercase

from instrument.answers.edition2 import keys
from instrument.answers.edition2.texts import differ_as_symbols, folded, plain
from instrument.answers.finding import wording

MISMATCHED = "the letter and the text name different options"
OPEN = (
    r"(?:[*_$(\[{（\"' ]|\\[(\[]|\\(?:text|textbf|mathrm|mathbf|boxed)\{"
    r"|(?i:options?|choices?|letter) |选项){0,9}+"
)
_CLOSE = r"(?:[*_$)\]}）\"']|\\[)\]]){0,9}+"
_ONE = rf"{OPEN}[A-Z](?![A-Za-z0-9]){_CLOSE}"
_AND = rf"(?:[,;&、，]|\\?[ ]|\\text\{{|\}}|{wording.AND}){{1,8}}+"
ALONE = re.compile(rf"{OPEN}([A-Za-z]){_CLOSE}(?:です)?")
LIST = re.compile(rf"(?:(?i:both) )?{_ONE}(?:{_AND}{_ONE}){{1,25}}+")
_CAPITAL = re.compile(r"(?<![A-Za-z])[A-Z](?![A-Za-z])")
_POSITION = re.compile(r"[0-9]{1,2}")
_KEY_WITH_TEXT = re.compile(r"\(?([A-Z])[).:] (.+)")


def lettered(choices: Iterable[str]) -> dict[str, str]:
    return dict(zip(ascii_uppercase, choices, strict=False))


def known_letters(choices: tuple[str, ...] | None) -> str:
    return ascii_uppercase[: len(choices)] if choices else ascii_uppercase


def capitals(listed: str) -> str:
    """`AC`, for "C and A"."""
    return "".join(sorted(set(_CAPITAL.findall(listed))))


def key_letters(key: str, choices: tuple[str, ...] | None) -> str | None:
    """From `C`, `(c)` or `A,C`; with choices, also from a position or an option's text."""
    written = keys.bare(keys.stated(key))
    letters = None
    if (alone := ALONE.fullmatch(written)) and (choices or written[0] == "(" or alone[1].isupper()):
        letters = alone[1].upper() if written[0] not in "'\"{" else None
    elif LIST.fullmatch(written) and (choices or not _is_structure(written)):
        letters = capitals(written)
    if not choices:
        return letters
    known = known_letters(choices)
    if letters and set(letters) <= set(known):
        return letters
    if _POSITION.fullmatch(written) and int(written) < len(known):
        return known[int(written)]
    if by_text := options_with_text(written, choices):
        return by_text[0]
    if (both := _KEY_WITH_TEXT.fullmatch(written)) and both[1] in options_with_text(both[2], choices):
        return both[1]
    return written if is_run(written, known) else None


def _is_structure(key: str) -> bool:
    """Takes `(A, B)` and `['A', 'B']`. Leaves `(A), (B)`."""
    return bool(set(key) & set("'\"[{")) or key.count("(") == 1


def options_with_text(text: str, choices: tuple[str, ...]) -> str:
    """The options that have this text. Case is passed over only where it tells nothing apart."""
    said = folded(text)
    options = lettered(map(keys.bare, choices)).items()
    alike = {letter: plain(option) for letter, option in options if said and folded(option) == said}
    if len(set(alike.values())) > 1:
        return "".join(letter for letter, option in alike.items() if option == plain(text))
    return "".join(letter for letter, option in alike.items() if not differ_as_symbols(option, text))


def is_run(text: str, known: str) -> bool:
    """Takes `ACD`. Leaves `DNA` and `BAD`."""
    return len(text) > 1 and list(text) == sorted(set(text) & set(known))
