"""What a language does unless it says otherwise."""

import pytest

from instrument.core.findings import Finding
from instrument.languages.interface import Draft
from instrument.languages.two_register import TwoRegister
from tests.languages.places import faults

LANGUAGE = TwoRegister()


@pytest.mark.parametrize(
    ("pointer", "offset"), [(("a", 0, "b"), 7), (("a", 0, "c"), 5), (("a", 1, "b"), 3), (("z",), 0), ((), 0)]
)
def test_a_part_with_no_place_takes_that_of_the_nearest_around_it(pointer, offset):
    assert Draft({}, {("a",): 3, ("a", 0): 5, ("a", 0, "b"): 7}).offset_of(pointer) == offset


def test_an_item_is_stored_as_given_and_its_key_is_its_output():
    item = {"key": 3}
    assert (LANGUAGE.adopt(item), LANGUAGE.key_of(item), LANGUAGE.key_for(item, 3)) == ({"key": 3}, 3, 3)
    assert (LANGUAGE.is_checkable(item), LANGUAGE.notes(item)) == (True, ())
    assert faults(LANGUAGE.check_key, item, 3) == []
    message = "the key is 3, but the program gives 2"
    assert faults(LANGUAGE.check_key, item, 2) == [Finding("KEY_MISMATCH", message, pointer=("key",))]


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("3", 3),
        ("+3", 3),
        ("-3", -3),
        ("\N{MINUS SIGN}3", -3),
        ("3.", 3),
        ("3.00", 3),
        ("3,", 3),
        ("1,23,456", 123456),
        ("1234", 1234),
        ("999999999999999999", 10**18 - 1),
        ("-1,234.0", -1234),
        ("1,000,000,000,000,000,000", 10**18),
    ],
)
def test_an_answer_states_one_integer(answer, key):
    assert [each for each in (key, -key, key + 1) if LANGUAGE.states_key({"key": each}, answer)] == [key]


@pytest.mark.parametrize(
    "answer",
    ["", "three", "3.5", "--3", "3 or 4", "0,3", "0,003", "0" * 5000 + "3"],
    ids=lambda answer: answer[:9],
)
def test_anything_else_states_no_key(answer):
    assert LANGUAGE.states_key({"key": 3}, answer) is False
