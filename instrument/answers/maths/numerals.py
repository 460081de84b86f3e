"""The exact value of a number, in each way that the grammar lets one be written."""

import re
from fractions import Fraction

from instrument.answers.maths import bounds
from instrument.answers.maths.allowance import Unreadable
from instrument.answers.maths.shapes import Scalar

_SEPARATOR = re.compile(r"(?:\{,\}|,\\! ?|\\[, ]|[ ,])(?=\d{3}(?!\d))")
# It takes 1{,}250. It leaves 0{,}125 and 1234{,}567, where the comma can only be a decimal mark.
_FIRST_GROUP = re.compile(rf"[1-9]\d{{0,2}}{_SEPARATOR.pattern}")
_NOT_A_DIGIT = re.compile(r"\D")
_REPEATS = re.compile(r"[\\(]")
_LARGEST_BASE = 36


def numeral(kind: str, text: str) -> Scalar:
    """`kind` is the type of the token."""
    if len(text) > bounds.DIGITS:
        raise Unreadable(f"a number has more than {bounds.DIGITS:,} digits")
    if text.isdecimal():
        return Scalar(("number", Fraction(int(text))), digits=text)
    if kind == "FRACTION":
        return Scalar(("number", _fraction(text)))
    if kind == "REPEATING":
        return Scalar(("number", _repeating(text)))
    return _in_base(text) if kind == "BASED" else _decimal(text)


def fraction_parts(text: str) -> tuple[int, int]:
    above, below = re.findall(r"\d+", text)
    return int(above), int(below)


def _fraction(text: str) -> Fraction:
    above, below = fraction_parts(text)
    if not below:
        raise Unreadable("it divides by zero")
    return Fraction(above, below)


def _decimal(text: str) -> Scalar:
    ungrouped = _SEPARATOR.sub("", text) if _FIRST_GROUP.match(text) else text
    digits, _, exponent = ungrouped.replace("{,}", ".").lower().partition("e")
    if digits.count(".") > 1:
        raise Unreadable("a number has two decimal marks")
    if not exponent:
        return Scalar(("number", Fraction(digits)), digits=digits)
    if abs(int(exponent)) + len(digits) > bounds.DIGITS:
        raise Unreadable(f"a number has more than {bounds.DIGITS:,} digits")
    return Scalar(("number", Fraction(digits) * Fraction(10) ** int(exponent)))


def _repeating(text: str) -> Fraction:
    fixed, rest = _REPEATS.split(text, maxsplit=1)
    period = _NOT_A_DIGIT.sub("", rest)
    places = len(fixed.partition(".")[2])
    return Fraction(f"0{fixed}0") + Fraction(int(period), 10**places * (10 ** len(period) - 1))


def _in_base(text: str) -> Scalar:
    written, subscript = text.split("_")
    digits, base = written.strip("()"), int(_NOT_A_DIGIT.sub("", subscript))
    whole, _, places = digits.partition(".")
    if not 2 <= base <= _LARGEST_BASE or any(int(digit, _LARGEST_BASE) >= base for digit in whole + places):
        raise Unreadable("a number has a digit that its base lacks")
    return Scalar(
        ("number", Fraction(int(whole + places, base), base ** len(places))), digits=digits, base=base
    )
