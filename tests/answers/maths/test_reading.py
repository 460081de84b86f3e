"""How a text is read, where reading stops, and why two values that were read are equal or not."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from instrument.answers import maths
from instrument.answers.maths import bounds, trees
from instrument.answers.maths.allowance import Allowance, Unreadable
from instrument.answers.maths.answer_reader import read, scan
from instrument.answers.maths.shapes import scalars_in
from instrument.answers.maths.showing import shown
from instrument.answers.maths.spelling import respelt, split_remark

DECISIONS = {"==": "supported", "=/=": "rejected", "??": "inconclusive"}


def sections(name, pattern):
    """The rows under each heading of a table."""
    _, *blocks = Path(__file__).with_name(name).read_text(encoding="utf-8").split("\n\n# ")
    return {
        heading: [re.fullmatch(pattern, line).groups() for line in lines]
        for heading, *lines in map(str.splitlines, blocks)
    }


READINGS = sections("readings.txt", r"(.+?)  ((?:-->|-/>)  .+)")
PAIRS = sections("reasoned_pairs.txt", r"(.+?)  (==|=/=|\?\?)  (.+?)  #  (?:(exact|numeric): )?(.+)")


def reading(text, allowance=None):
    allowance = allowance or Allowance()
    return read(scan(text, allowance), allowance)


def refusal(text):
    with pytest.raises(Unreadable) as caught:
        reading(text)
    return str(caught.value)


def outcome(text):
    try:
        found = reading(text)
    except Unreadable as unreadable:
        return f"-/>  {unreadable}"
    return "-->  " + "  ??  ".join([shown(found.shape), *dict.fromkeys(found.doubts)])


@pytest.mark.parametrize("heading", READINGS)
def test_texts(heading):
    expected = dict(READINGS[heading])
    assert {text: outcome(text) for text in expected} == expected


@pytest.mark.parametrize("heading", PAIRS)
def test_pairs(heading):
    for key, sign, answer, basis, reason in PAIRS[heading]:
        found = maths.Comparer(key).against(answer)
        assert (found.decision, found.basis, found.reason) == (DECISIONS[sign], basis, reason), (key, answer)


SYMBOLS, DIGITS = "it has more than 1,000 symbols", "a number has more than 4,000 digits"
BOUNDS = {
    "characters": (lambda n: "1".ljust(n), bounds.CHARACTERS, "it is longer than 5,000 characters"),
    "symbols": (lambda n: "-" * (n - 1) + "1", bounds.TOKENS, SYMBOLS),
    "letters of a product": (lambda n: "-" * (n - 2) + "xy", bounds.TOKENS, SYMBOLS),
    "digits": (lambda n: "1" * n, bounds.DIGITS, DIGITS),
    "an exponent": (lambda n: f"12e{n - 2}", bounds.DIGITS, DIGITS),
    "brackets": (lambda n: "(" * n + "1" + ")" * n, bounds.DEPTH, "it is nested too deeply"),
    "functions": (lambda n: r"\sin " * n + "x", 32, "a value is missing, or too deeply nested"),
    "an expression": (lambda n: r"\sin^2 " * 31 + r"\sqrt" * (n - 63) + " x", 64, "it is nested too deeply"),
}


@pytest.mark.parametrize("bound", BOUNDS)
def test_a_text_is_read_up_to_a_bound_and_no_further(bound):
    text_of, most, reason = BOUNDS[bound]
    assert reading(text_of(most)).shape
    assert refusal(text_of(most + 1)) == reason


def test_too_many_symbols_are_refused_before_they_are_parsed():
    assert len(scan("-" * bounds.TOKENS, Allowance()).tokens) == bounds.TOKENS
    with pytest.raises(Unreadable, match=SYMBOLS):
        scan("-" * (bounds.TOKENS + 1), Allowance())


def test_depth_is_of_one_branch_and_not_of_all():
    assert shown(reading("+".join(["(x)"] * 70)).shape) == " + ".join("x" * 70)
    assert refusal("(" * 40 + "(x) + " + "(" * 40 + "1" + ")" * 80) == "it is nested too deeply"


def test_a_number_is_spelt_out_up_to_13000_bits():
    assert maths.reading_of(str(2**13_000 - 1)) == str(2**13_000 - 1)
    assert maths.reading_of(str(2**13_000)) == "(a very long number)"


class Counting(Allowance):
    spent = 0

    def spend(self, steps):
        self.spent += steps


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        # A plain number is not parsed, and costs a step for two characters.
        ("12345", 2),
        ("-12345", 3),
        # Then six for a token, one for a node of the parse tree, and one for an operand.
        ("x+1", 1 + 3 * 6 + 3 + 2),
        # And one for sixteen digits.
        ("x+" + "1" * 40, 21 + 3 * 6 + 3 + 2 + 2),
    ],
)
def test_the_work_of_reading_is_counted(text, steps):
    allowance = Counting()
    reading(text, allowance)
    assert allowance.spent == steps


@pytest.mark.parametrize(
    ("key", "answer", "tolerance", "basis"),
    [
        (r"\frac13", "0.333", "1/1000", "exact"),
        (r"\pi", "3.14", "1/1000", "numeric"),
        ("3.14", r"\pi", "1/1000", "numeric"),
        ("5 km", "5004 meters", "1/1000", "exact"),
    ],
)
def test_within_a_tolerance(key, answer, tolerance, basis):
    found = maths.Comparer(key, Fraction(tolerance)).against(answer)
    assert (found.is_equal, found.basis) == (True, basis)
    assert found.reason == "they differ by no more than the tolerance"


@pytest.mark.parametrize(("key", "answer"), [("5 mm", "0.9 cm"), ("500 nm", "2 mm")])
def test_a_tolerance_is_in_the_unit_of_the_key(key, answer):
    assert maths.Comparer(key, Fraction(1, 100)).against(answer).differs


@pytest.mark.parametrize(
    ("key", "answer", "decision", "reason"),
    [
        ("52_8", "52", "supported", "the digits are the same, and the question gives the base"),
        ("52_8", "42", "inconclusive", "the number is right, in another base"),
        ("52_8", "-52", "rejected", "the numbers differ"),
    ],
)
def test_a_question_that_asks_for_a_base(key, answer, decision, reason):
    found = maths.Comparer(key, question="Give it in Base 8.").against(answer)
    assert (found.decision, found.reason) == (decision, reason)


@pytest.mark.parametrize(
    ("text", "kept", "letters_range"),
    [
        ("2n for all positive integers n", "2n", "positive integers"),
        (r"$2X$, $(X \in \mathbb{Z})$", "$2X", "integers"),
        (r"$2X$, \text{for all real } X", "$2X", "reals"),
        (r"\{2X; X \in \mathbb{Q}\}", r"\{2X\}", "rationals"),
        ("2X for all X", "2X", None),
        ("x for x > 0", "x for x > 0", None),
    ],
)
def test_a_closing_remark(text, kept, letters_range):
    assert split_remark(text) == (kept, letters_range)
    assert scan(text, Allowance()).letters_range == letters_range


@pytest.mark.parametrize(
    ("text", "spelt"),
    [("\frac12", r"\frac12"), ("2\times3", r"2\times3"), ("4 p.m. ", "4 pm"), ("(C) 12", " 12")],
)
def test_respelling(text, spelt):
    assert respelt(text) == spelt


@pytest.mark.parametrize(
    ("key", "is_mathematical"),
    [("x", True), (r"\text{x}", False), ("$xy$", True), ("xy", False), (r"$\text{(C)}$", False)],
)
def test_letters_alone_are_mathematics_only_when_set_as_such(key, is_mathematical):
    assert maths.is_mathematical(key) is is_mathematical


@pytest.mark.parametrize(
    "text",
    [
        "1, 2",
        "(1, 2)",
        "1:2",
        "1 = 2",
        "1 < 2",
        r"\{1\} \cup \{2\}",
        "x = (1, 2)",
        r"\begin{matrix}1&2\end{matrix}",
    ],
)
def test_the_scalars_of_a_structure(text):
    assert list(map(shown, scalars_in(reading(text).shape))) == ["1", "2"]


def test_the_variables_and_calls_of_an_expression():
    tree = reading(r"\log x + \sin(\pi y) + f(2)").shape.tree
    assert (trees.variables(tree), trees.calls(tree)) == ({"x", "y"}, {"log", "sin"})
