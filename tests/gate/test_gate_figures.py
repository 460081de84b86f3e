"""What a number says, whether it agrees with a value, and how another is written in its style."""

from fractions import Fraction

import pytest

from instrument.core import limits
from instrument.gate.figures import Figure, figures_in
from instrument.gate.number_words import spelled, value_of
from instrument.gate.phrases import folded


def only(text):
    (figure,) = figures_in(folded(text))
    return figure


@pytest.mark.parametrize(
    ("number", "plain", "with_and"),
    [
        (0, "zero", None),
        (19, "nineteen", None),
        (20, "twenty", None),
        (21, "twenty-one", None),
        (99, "ninety-nine", None),
        (100, "one hundred", None),
        (199, "one hundred ninety-nine", "one hundred and ninety-nine"),
        (1_100, "one thousand one hundred", None),
        (1_205, "one thousand two hundred five", "one thousand two hundred and five"),
        (305_000, "three hundred five thousand", "three hundred and five thousand"),
        (2_003_004, "two million three thousand four", "two million three thousand and four"),
    ],
)
def test_numbers_in_words(number, plain, with_and):
    assert spelled(number) == plain
    assert spelled(number, with_and=True) == (with_and or plain)
    assert value_of(plain) == value_of(with_and or plain) == number


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("is 19.", Figure(3, 5, 5, 19, 0, "", False)),
        ("is -4", Figure(3, 5, 5, -4)),
        ("is +4", Figure(3, 5, 5, 4)),
        ("is 34.25 %", Figure(3, 8, 10, Fraction("34.25"), 2)),
        ("is .5 per cent", Figure(3, 5, 14, Fraction("0.5"), 1)),
        ("is 1,319.0", Figure(3, 10, 10, 1319, 1, ",")),
        ("is 1_000_000", Figure(3, 12, 12, 1_000_000, 0, "_")),
        ("is a hundred and two", Figure(3, 20, 20, 102, in_words=True)),
        ("is minus two percent", Figure(3, 12, 20, -2, in_words=True)),
        ("is 34,2%", Figure(3, 7, 8, None)),
        ("is 4 million", Figure(3, 12, 12, None)),
        ("is two and a half percent", Figure(3, 17, 25, None)),
    ],
)
def test_a_figure_is_read_whole(text, figure):
    assert figures_in(text) == [figure]
    assert only(text).percent == text.endswith(("%", "cent"))


def test_figure_digits():
    longest = "9" * limits.FIGURE_DIGITS
    assert only(longest).value == int(longest)
    assert only(longest + "9").value is None


@pytest.mark.parametrize(
    ("stated", "true", "agrees"),
    [
        ("7", "7", True),
        ("7", "7.5", True),
        ("7", "7.501", False),
        ("7", "-7", False),
        ("0", "0.4", False),
        ("1", "0.6", False),
        ("0.34", "0.335", True),
        ("0.34", "0.3349", False),
        ("0.34", "0.345", True),
        ("0.34", "0.3451", False),
        ("34,2", "34.2", False),
    ],
)
def test_a_figure_agrees_to_its_own_places(stated, true, agrees):
    assert only(stated).agrees(Fraction(true)) is agrees


@pytest.mark.parametrize(
    ("stated", "true", "too_coarse"),
    [("7", "0", False), ("7", "1", False), ("7", "0.9", True), ("0.7", "0.05", True), ("0.7", "0.06", False)],
)
def test_a_figure_with_too_few_places_for_the_value(stated, true, too_coarse):
    assert only(stated).is_too_coarse(Fraction(true)) is too_coarse


@pytest.mark.parametrize(
    ("stated", "true", "agrees"),
    [
        ("34.2", "0.342", True),
        ("0.342", "34.2", True),
        ("34.2", "34.2", False),
        ("34.2", "3.42", False),
        ("0", "7", False),
        ("34,2", "0.342", False),
    ],
)
def test_a_figure_in_another_unit(stated, true, agrees):
    assert only(stated).agrees_rescaled(Fraction(true)) is agrees


@pytest.mark.parametrize(
    ("old", "true", "new"),
    [
        ("7", "1234", "1234"),
        ("1,319", "1234567", "1,234,567"),
        ("1'319.0", "2500.04", "2'500.0"),
        ("7", "2.5", "3"),
        ("7", "2.49", "2"),
        ("9.99", "0.05", "0.05"),
        ("7", "-1", "-1"),
        ("7", "-0.4", "0"),
        ("7.0", "-0.5", "-0.5"),
        ("-7", "3", "3"),
        ("+7", "3", "+3"),
        ("+7", "-3", "-3"),
        ("−7", "-3", "−3"),
        ("–7", "-3", "–3"),
        (".5", "0.26", ".3"),
        ("−.5", "-0.26", "−.3"),
        ("+.5", "10", "+10.0"),
        ("ten", "105", "one hundred five"),
        ("Ten", "-21", "Minus twenty-one"),
        ("ten", "-1", "minus one"),
        ("minus two", "0", "zero"),
        ("a hundred and one", "205", "two hundred and five"),
        ("A HUNDRED AND ONE", "205", "TWO HUNDRED AND FIVE"),
        ("ten", "999000000", "nine hundred ninety-nine million"),
        ("ten", "1000000000", "1000000000"),
    ],
)
def test_a_value_is_written_in_the_old_style(old, true, new):
    assert only(old).restyled(Fraction(true), old) == new
