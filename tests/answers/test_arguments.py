"""What `check` makes of its arguments, and what it says of those that it cannot use."""

import dataclasses
import decimal
from decimal import Decimal
from fractions import Fraction

import pytest

from instrument import check
from instrument.answers import checking
from instrument.answers.arguments import key_text, question_text, scalar_text
from instrument.answers.editions import FIRST, SECOND, edition_called
from instrument.answers.marks import Key
from instrument.answers.options import DEFAULTS, Options
from instrument.core import limits
from tests.support import refusal

UNUSABLE = "it is missing, too long, or neither text nor a number"


def refused(function, *arguments, **options):
    [finding] = refusal(function, *arguments, **options).findings
    return finding.code, finding.message


def test_a_result_as_json():
    assert check("1/2", "Answer: 0.25").to_json() == {
        "status": "checked",
        "state": "rejected",
        "correct": False,
        "answer": "0.25",
        "span": [8, 12],
        "reason": check("1/2", "0.25").reason,
        "basis": "exact",
        "kind": "math",
        "key_read": "1/2",
        "answer_read": "1/4",
    }


@pytest.mark.parametrize(
    ("response", "reason"),
    [(None, "there is no response"), (b"1", "the response is not text")],
    ids=["none", "bytes"],
)
def test_the_key_is_read_even_with_no_response(response, reason):
    found = check("red", response).to_json()
    assert (found["reason"], found["key_read"], found["answer_read"]) == (reason, "red", None)


def test_a_response_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "RESPONSE_BYTES", 1_000)
    assert check("1", "1".rjust(1_000))
    assert check("1", "1".rjust(1_001)).reason == "the response has more than 1,000 characters"


def test_a_lone_surrogate_is_read_as_the_replacement_character():
    assert check("a\ufffd", "a\ud800")


def test_a_crash_is_named(monkeypatch):
    monkeypatch.setattr(checking, "SECOND", dataclasses.replace(SECOND, mark=lambda key, text: 1 / 0))
    assert check("1", "1").reason == "grading failed: ZeroDivisionError"


def test_the_options_decide_the_kind_of_a_key():
    assert check(1, "Answer: B", choices=["Rome", "Paris"])


@pytest.mark.parametrize(
    ("key", "message"),
    [(None, UNUSABLE), (["1", "2"], "it is a list of 2; give one answer as text, or call once for each")],
    ids=["none", "list"],
)
def test_why_a_key_cannot_be_used(key, message):
    assert refused(key_text, key, None) == ("KEY_UNUSABLE", message)
    assert check(key, "1").reason == f"the key cannot be read: {message}"


def test_a_key_has_a_limit():
    longest = "1" * limits.KEY_CHARACTERS
    assert key_text(longest, None) == longest
    assert refused(key_text, longest + "1", None) == ("KEY_UNUSABLE", UNUSABLE)


def test_a_long_question_is_cut():
    assert question_text("a" * limits.QUESTION_CHARACTERS + "b") == "a" * limits.QUESTION_CHARACTERS


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(6, 2), "3"),
        (1e-7, "0.0000001"),
        (Decimal(f"1E+{limits.FIGURE_DIGITS}"), "1" + "0" * limits.FIGURE_DIGITS),
        (Decimal(f"1E+{limits.FIGURE_DIGITS + 1}"), f"1E+{limits.FIGURE_DIGITS + 1}"),
        (type("bool_", (), {"__str__": lambda self: "True"})(), "True"),
    ],
    ids=["whole fraction", "small float", "longest in full", "too long in full", "NumPy 1 truth value"],
)
def test_a_value_as_people_write_it(value, text):
    assert scalar_text(value) == text


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ({"question": 5}, "`question` is of the type int; expected text"),
        ({"choices": "AB"}, "`choices` is 'AB'; expected a list of the options' texts, in order"),
        ({"require_marker": "no"}, "`require_marker` is 'no'; expected true or false"),
        ({"kind": "maths"}, "`kind` is 'maths'; expected one of choice, literal, math, number, text"),
        ({"tolerance": -1}, "`tolerance` is '-1'; expected a number from 0, such as 0.01 or 1e-6"),
    ],
    ids=["question", "choices", "require_marker", "kind", "tolerance"],
)
def test_a_wrong_argument_is_shown_with_what_was_expected(argument, message):
    assert refused(check, "1", "1", **argument) == ("GRADING_OPTION", message)


def test_an_integer_too_long_to_print_is_no_tolerance():
    assert refusal(check, "1", "1", tolerance=10**5000).code == "GRADING_OPTION"


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("0.0", None),
        ("2/6", "1/3"),
        ("0.00000010", "1e-7"),
        ("0." + "1" * 40, "0." + "1" * 40),
        ("0.01e-99", "0.01e-99"),
    ],
    ids=str,
)
def test_a_tolerance_is_stored_in_one_spelling_that_can_be_read_again(given, stored):
    assert Options.read(SECOND, tolerance=given).tolerance == stored


def test_a_tolerance_does_not_depend_on_the_programs_decimal_settings(monkeypatch):
    monkeypatch.setitem(decimal.DefaultContext.traps, decimal.Inexact, True)
    assert Options.read(SECOND, tolerance="1/3").tolerance == "1/3"


def test_only_the_options_that_were_given_are_stored():
    assert Options.read(SECOND).to_json() == {}
    given = {"kind": "math", "tolerance": "0.5", "require_marker": True}
    assert Options.read(SECOND, **given).to_json() == given


def test_edition_1_has_no_options():
    message = "edition 1 of the rules has no option kind or tolerance; omit it, or give --rules 2"
    assert refused(Options.read, FIRST, "text", 1) == ("GRADING_OPTION", message)


def test_options_replace_what_an_item_says():
    item = "0.33", "math", "Why?", ("a",), "python", "0.1", Fraction(1, 3)
    key = Key("0.33", "math", "python", "0.1", Fraction(1, 3), "Why?", ("a",))
    assert DEFAULTS.key(*item) == key
    assert Options(tolerance="1/4").key(*item).tolerance == "1/4"
    literal = Options("literal", "1/4").key(*item)
    assert (literal.kind, literal.equality, literal.tolerance) == ("literal", "tolerance", "0.25")


def test_an_edition_is_called_by_its_number_or_its_name():
    assert [edition_called(name) for name in (1, "2", "instrument.grading.v1")] == [FIRST, SECOND, FIRST]
    message = "the grading rules 3 are not known to this release; expected edition 1 or 2"
    assert refused(edition_called, 3) == ("SCHEMA_VERSION", message)


@pytest.mark.parametrize(("response", "read"), [("Answer: 0.50", "0.50"), ("", None)], ids=str)
def test_edition_1_shows_both_sides_as_written(response, read):
    key = Key("1/2", "number")
    assert FIRST.readings(key, FIRST.mark(key, response)) == ("1/2", read)
