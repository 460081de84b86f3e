"""Claimed numbers, keys, prompts and source lines of arithmetic items."""

from fractions import Fraction

import pytest

from instrument.core.findings import Finding
from instrument.core.strict_json import Number
from instrument.languages.arithmetic import Arithmetic
from instrument.languages.arithmetic.claims import Agreement, Claim, compare, read_claim
from instrument.languages.arithmetic.rationals import shown
from instrument.languages.interface import Draft
from tests.support import refusal

LANGUAGE = Arithmetic()
COMMA = "; a comma may only separate thousands, so write a decimal comma as a point"


@pytest.mark.parametrize(
    ("text", "claim", "plain"),
    [
        ("007", Claim([7, 1], 0), "7"),
        (" +1,200 ", Claim([1200, 1], 0), "1200"),
        ("-$1.50", Claim([-3, 2], 2), "-1.50"),
        ("$ −.05", Claim([-1, 20], 2), "-0.05"),
        ("0.0", Claim([0, 1], 1), "0.0"),
        ("0.3", Claim([3, 10], 1), "0.3"),
        ("15%", Claim([3, 20], 2, percent=True), "0.15"),
        ("2e3", Claim([2000, 1], -3), "2000"),
        ("1.5e3", Claim([1500, 1], -2, scientific=True), "1500"),
        ("-1.5 / 6", Claim([-1, 4], None), "-1/4"),
    ],
)
def test_a_claim_keeps_how_it_was_written(text, claim, plain):
    assert (repr(read_claim(text)), claim.plain_text) == (repr(claim), plain)


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("٢", "NOT_A_NUMBER", '"٢" is not a number'),
        ("-$-1", "NOT_A_NUMBER", '"-$-1" is not a number'),
        ("1,5", "NOT_A_NUMBER", f'"1,5" is not a number{COMMA}'),
        ("1/0", "DIVISION_BY_ZERO", '"1/0" divides by zero'),
        pytest.param("1" * 601, "NUMBER_LIMIT", "a number has more than 600 digits", id="long"),
    ],
)
def test_a_key_that_is_no_number_is_pointed_at(text, code, message):
    expected = (Finding(code, message, pointer=("key",)),)
    assert refusal(LANGUAGE.adopt, {"key": text}).findings == expected
    assert refusal(LANGUAGE.check_key, {"key": text}, [1, 1]).findings == expected


@pytest.mark.parametrize(
    ("claim", "agreements"),
    {
        "0.25": {
            "EQUAL": ["0.25"],
            "ROUNDED": ["0.245", "0.255"],
            "TRUNCATED": ["0.2551", "0.2599"],
            "WRONG": ["0.2449", "0.26", "-0.25"],
        },
        "-5": {"WHOLE": ["-4.5", "-5.5"], "TRUNCATED": ["-5.51", "-5.99"], "WRONG": ["-4.49", "-6"]},
        "1": {"WRONG": ["0", "-1"]},
        "5.0": {"WHOLE": ["4.5"], "TRUNCATED": ["5.9"]},
        "0": {"WHOLE": ["0.5"], "TRUNCATED": ["0.9", "-0.9"], "WRONG": ["1"]},
        "1.000000000001": {"ROUNDED": ["1"], "WRONG": ["0.9999999999999"]},
        "1000000000001": {"WRONG": ["1e12"]},
        "1.000000000001e12": {"ROUNDED": ["1e12"]},
        "1.5e3": {"WHOLE": ["1450", "1550", "1549.5"], "WRONG": ["1449", "1551", "1550.5"]},
        "1.5e2": {"WHOLE": ["155"], "WRONG": ["156"]},
        "1.5e1": {"WHOLE": ["15.5"], "TRUNCATED": ["15.9"]},
        "2e3": {"WRONG": ["2001"]},
        "1/4": {"EQUAL": ["0.25"], "WRONG": ["0.2500001"]},
        "33%": {"EQUAL": ["0.33"], "WHOLE": ["1/3"], "TRUNCATED": ["0.339"], "LABELLED": ["33"]},
        "12.5%": {"ROUNDED": ["0.1255"], "LABELLED": ["12.55"], "WRONG": ["0.126", "12.56"]},
        "0.0%": {"EQUAL": ["0"], "WHOLE": ["0.001"]},
        "1.5e3%": {"WHOLE": ["15.5"]},
    }.items(),
)
def test_where_each_agreement_ends(claim, agreements):
    for name, values in agreements.items():
        for exact in values:
            assert compare(read_claim(claim), list(Fraction(exact).as_integer_ratio())) is Agreement[name], (
                exact
            )


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([-5, 1], "-5"),
        ([-1, 40], "-0.025"),
        ([1, 10**20], "0.00000000000000000001"),
        ([1, 10**21], "1/1000000000000000000000 (about 0.000000)"),
        ([1, 3], "1/3 (about 0.333333)"),
        ([20, 3], "20/3 (about 6.666667)"),
        ([10**79, 1], "1" + "0" * 79),
        ([10**80, 1], "1" + "0" * 39 + "... (81 characters)"),
    ],
)
def test_a_value_in_a_message(value, text):
    assert shown(value) == text


@pytest.mark.parametrize(
    ("given", "adopted"),
    [
        (
            {"numbers": [1, Number("0.10"), "2", True], "key": 3},
            {"numbers": ["1", "0.10", "2", True], "key": "3"},
        ),
        ({"key": Number("1.10")}, {"key": "1.10"}),
        ({"key": "$1,200"}, {"key": "1200"}),
        ({"numbers": "12", "key": True}, {"numbers": "12", "key": True}),
        ({}, {}),
    ],
)
def test_numbers_are_adopted_as_text_and_the_rest_is_left_for_the_schema(given, adopted):
    before = given.copy()
    assert (LANGUAGE.adopt(given), given) == (adopted, before)


def test_a_key_may_be_exact_or_rounded_but_not_truncated():
    assert LANGUAGE.key_for({"expression": "20 / 3"}, [20, 3]) == "20/3"
    for key in ("20/3", "40/6", "6.67"):
        LANGUAGE.check_key({"key": key}, [20, 3])
    message = "the key is 6.66, but the expression gives 20/3 (about 6.666667)"
    expected = Finding("KEY_MISMATCH", message, pointer=("key",))
    assert refusal(LANGUAGE.check_key, {"key": "6.66"}, [20, 3]).findings == (expected,)


def test_its_own_key_is_accepted_even_if_too_long_to_be_read_as_a_claim():
    assert LANGUAGE.check_key({"key": str(10**700)}, [10**700, 1]) is None


@pytest.mark.parametrize(
    ("answer", "states"), [("6.670", True), ("20/3", True), ("6.7", False), ("x", False)]
)
def test_an_answer_states_a_rounded_key_or_its_exact_value(answer, states):
    assert LANGUAGE.states_key({"expression": "20 / 3", "key": "6.67"}, answer) is states


ONCE = "must show the expression once, exactly as the item writes it"
PART = "shows the expression only as part of a longer one"


@pytest.mark.parametrize(
    "prompt",
    ["2 + 3", "?2 + 3", "Is 2 + 3 odd?", "Work it out. 2 + 3", "Work it out.\n2 + 3", f"1{' ' * 80}2 + 3"],
)
def test_a_prompt_that_shows_the_expression(prompt):
    assert LANGUAGE.check_prompt({"expression": " 2 + 3 = ", "prompt": prompt}) is None


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ({"prompt": "2+3"}, ONCE),
        ({"prompt": "5 x 2 + 3"}, PART),
        ({"prompt": "2 + 3 · (1 + 4)"}, PART),
        ({"prompt": "2 + 3 or 2 + 3"}, ONCE),
        ({"expression": "1", "prompt": "11"}, ONCE),
        ({"prompt": "-2 + 3"}, PART),
        ({"prompt": ".2 + 3"}, PART),
        ({"prompt": "4 *\n2 + 3"}, PART),
        ({"prompt": f"1{' ' * 79}2 + 3"}, PART),
        ({"prompt": "Is 2 + 3 * 4 odd?"}, PART),
        (
            {"prompt": "2 + 3", "numbers": []},
            "cannot be checked against prefix form; keep such text in `question`",
        ),
    ],
)
def test_a_prompt_that_does_not(item, reason):
    expected = Finding("PROMPT_MISMATCH", f"the prompt {reason}", pointer=("prompt",))
    assert refusal(LANGUAGE.check_prompt, {"expression": "2 + 3"} | item).findings == (expected,)


def test_each_source_line_is_a_draft_that_knows_where_its_parts_are():
    assert LANGUAGE.read_source("# sums\n a: 1 + 2 = 3 # easy\n\n4\n= 5") == [
        Draft(
            {"id": "a", "expression": "1 + 2", "key": "3"},
            {(): 7, ("id",): 8, ("expression",): 11, ("key",): 19},
        ),
        Draft({"expression": "4"}, {(): 29, ("expression",): 29}),
        Draft({"expression": "", "key": "5"}, {(): 31, ("expression",): 31, ("key",): 33}),
    ]
