"""Whether two responses give one answer, as a vote among them needs to know."""

from fractions import Fraction

import pytest

from instrument.answers.editions import FIRST, SECOND
from instrument.answers.equality import Given, are_equal, given_in
from instrument.answers.marks import Key

NUMBER = Key("7", "number")


@pytest.mark.parametrize(
    ("edition", "response", "given"),
    [
        (FIRST, "Answer: 5 metres", Given("5")),
        (SECOND, "Answer: 5 metres", Given("5 metres")),
        (SECOND, "Antwort: 2,5", Given("2,5", decimal_comma=True)),
    ],
    ids=["as the span has it", "with its unit", "with its comma"],
)
def test_the_answer_apart_from_its_response(edition, response, given):
    assert given_in(edition, NUMBER, response, edition.mark(NUMBER, response).span) == given


@pytest.mark.parametrize("edition", [FIRST, SECOND], ids=["first", "second"])
@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("5", "5", True),
        ("5", "7", False),
        ("5", "5.0", True),
        ("0.5", "1/2", True),
        ("0.5", "7", False),
        ("1,000", "1000", True),
    ],
)
def test_numbers_are_equal_by_value(edition, one, other, equal):
    assert are_equal(edition, NUMBER, Given(one), Given(other)) is equal
    assert are_equal(edition, NUMBER, Given(other), Given(one)) is equal


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        (Given("2,5", True), Given("2.5"), True),
        (Given("2,5", True), Given("5/2", True), True),
        (Given("2,5", True), Given("3,5", True), False),
        (Given("1,500", True), Given("1500"), False),
        (Given("2.5", True), Given("5/2", True), True),
    ],
    ids=str,
)
def test_a_decimal_comma_is_read_on_either_side(one, other, equal):
    assert [are_equal(SECOND, NUMBER, *pair) for pair in [(one, other), (other, one)]] == [equal, equal]


def test_the_keys_tolerance_applies():
    assert are_equal(SECOND, Key("7", "number", tolerance="0.02"), Given("100"), Given("101"))


def test_the_keys_computed_value_does_not():
    key = Key("0.33", "number", computed=Fraction(1, 3))
    assert not are_equal(SECOND, key, Given("5"), Given("1/3"))


def test_an_answer_that_is_no_key_equals_only_itself():
    key = Key("[1]", "literal")
    assert are_equal(FIRST, key, Given("[1"), Given("[1"))
    assert not are_equal(FIRST, key, Given("[1"), Given("[1]"))
