"""The numbers in a page's text: where each is, what it says, and how to write another in its style."""

import re
from dataclasses import dataclass
from fractions import Fraction

from instrument.core import limits
from instrument.gate import number_words

GROUP_SPACES = "\u00a0\u2009\u202f"
PERCENT = r"(?: ?%| per ?cent\b)"
_SEPARATORS = f",'_{GROUP_SPACES}"
_EXPONENT = r"(?:e[-+]?[0-9]++)?"
# A number that is attached to a name never takes a group across a space: only the 4 of `gpt-4 100`.
_AFTER_NAME = rf"(?:(?<=[a-z])|(?<=[a-z]-))[0-9]++(?:[-:.,'_][0-9]++)*+{_EXPONENT}"
# Takes `1 319`, and leaves `1 3190`.
_IN_GROUPS = r"[0-9]{1,3}(?: [0-9]{3}(?![0-9]))++"
# Takes `.5`, and leaves the stop in `end.5`.
_FROM_POINT = r"(?<![\w.)])\.[0-9]++"
# Takes all that a reader would take for one number, such as `1.2.3`, even where `_DECIMAL` cannot read it.
_DIGITS = rf"{_AFTER_NAME}|(?:{_IN_GROUPS}|[0-9]++|{_FROM_POINT})(?:[-:.{_SEPARATORS}][0-9]++)*+{_EXPONENT}"
# Takes the sign of `-3` and `minus three`, and leaves the dash in `5%-7%`.
_SIGN = r"(?<![\w%)-])[-+](?=[0-9.])|\bminus "
# Words that change the number before them: takes `3 million`, and leaves `3 millionaires`.
_SCALE = r"[ -](?:dozen|hundred|thousand|[mb]illion|trillion)\b"
_TAIL = rf"(?: point {number_words.PATTERN}| and a half\b|{_SCALE})*+"
_UNSIGNED = rf"(?P<digits>{_DIGITS})|\b(?P<words>{number_words.PATTERN})"
_FIGURE = re.compile(
    rf"(?P<number>(?P<sign>{_SIGN})?(?:{_UNSIGNED})(?P<tail>{_TAIL}))(?P<percent>{PERCENT})?"
)
# Takes `1,319.5`, and leaves `34,2`.
_DECIMAL = re.compile(
    rf"(?:[1-9][0-9]{{0,2}}(?P<separator>[{_SEPARATORS}])[0-9]{{3}}(?:(?P=separator)[0-9]{{3}})*|[0-9]*)"
    r"(?:\.(?P<places>[0-9]+))?"
)


@dataclass(frozen=True, slots=True)
class Figure:
    """Offsets are in the visible text. The number ends at `number_end`, and its percent sign at `end`."""

    start: int
    number_end: int
    end: int
    value: Fraction | None
    """None for a number that cannot be read without a guess, such as `34,2`."""
    places: int = 0
    separator: str = ""
    in_words: bool = False

    @property
    def percent(self) -> bool:
        return self.end > self.number_end

    @property
    def _half_unit(self) -> Fraction:
        return Fraction(1, 2 * 10**self.places)

    def agrees(self, true: Fraction) -> bool:
        """Whether `true` rounds to this figure. An exact tie may go either way, as conventions differ."""
        if self.value is None or (self.value != true and self.is_too_coarse(true)):
            return False
        return abs(self.value - true) <= self._half_unit

    def is_too_coarse(self, true: Fraction) -> bool:
        """Whether these places would show `true` as zero, or a fraction of one as a whole number."""
        may_show_as_zero = abs(true) <= self._half_unit
        return true != 0 and (may_show_as_zero or (not self.places and abs(true) < 1))

    def agrees_rescaled(self, true: Fraction) -> bool:
        """Whether this may be right in another unit. Zero is the same in all."""
        return bool(self.value) and (self.agrees(true * 100) or self.agrees(true / 100))

    def restyled(self, true: Fraction, old: str) -> str:
        """`true`, written as `old` (this figure's number) is."""
        units = int(abs(true) * 10**self.places + Fraction(1, 2))
        negative = true < 0 and units > 0
        if self.in_words and units < number_words.LIMIT:
            words = number_words.spelled(units, with_and=" and " in old.lower())
            return _in_case_of(old, f"minus {words}" if negative else words)
        whole, part = divmod(units, 10**self.places)
        digits = f"{whole:,}".replace(",", self.separator)
        if self.places:
            digits += f".{part:0{self.places}}"
        if old.lstrip("+-−–").startswith("."):
            digits = digits.removeprefix("0")
        return _sign_like(old, negative) + digits


def _in_case_of(old: str, words: str) -> str:
    if old.isupper():
        return words.upper()
    return words.capitalize() if old[0].isupper() else words


def _sign_like(old: str, negative: bool) -> str:
    if negative:
        return old[0] if old[0] in "−–" else "-"
    return "+" if old[0] == "+" else ""


def figures_in(folded: str) -> list[Figure]:
    """Every number in folded text, each taken whole."""
    return [_figure(found) for found in _FIGURE.finditer(folded)]


def _figure(found: re.Match[str]) -> Figure:
    span = found.start(), found.end("number"), found.end()
    sign = -1 if found["sign"] in ("-", "minus ") else 1
    if found["tail"] or len(found[0]) > limits.FIGURE_DIGITS:
        return Figure(*span, None)
    if found["words"]:
        return Figure(*span, Fraction(sign * number_words.value_of(found["words"])), in_words=True)
    if not (decimal := _DECIMAL.fullmatch(found["digits"])):
        return Figure(*span, None)
    places = len(decimal["places"] or "")
    value = Fraction(sign * int(re.sub("[^0-9]", "", decimal[0])), 10**places)
    return Figure(*span, value, places, decimal["separator"] or "")
