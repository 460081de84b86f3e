"""What the numeric path learns from the form of a tree, before it evaluates anything."""

from fractions import Fraction

import pytest

from instrument.checker.numeric.survey import Survey, never_negative
from tests.checker.trees import tree

X = tree("x")


def surveyed(*texts):
    survey = Survey()
    for text in texts:
        survey.read(tree(text) if isinstance(text, str) else text)
    return survey


def number(*ratio):
    return "number", Fraction(*ratio)


def test_a_survey_gathers_both_trees():
    assert surveyed("min(x, 10^9) + abs(-2)", "i*f(y, 3) + pi") == Survey(
        names={"x", "y", "f()"},
        constants=[tree("10^9"), tree("abs(-2)"), tree("3"), tree("i"), tree("pi")],
        switches=[tree("min(x, 10^9)")],
        nodes=16,
        has_variable=True,
        has_i=True,
        smooth=False,
    )


def test_a_constant_is_only_counted():
    assert surveyed("floor(sqrt(pi)) + ln(e)") == Survey(nodes=7)


def test_an_unknown_function_varies_without_a_variable():
    assert surveyed("f(1)") == Survey(names={"f()"}, constants=[tree("1")], nodes=2)


def test_an_unknown_function_is_not_taken_for_the_call_of_its_name():
    survey = surveyed(("unknown", "abs", X), ("unknown", "ln", X))
    assert (survey.switches, survey.logarithms) == ([], 0)


@pytest.mark.parametrize(
    "text",
    ["x*y+1/x", "e^x", "pi^x", "1^x", "2^x", "(1/2)^x", "(3/1)^x", "x^3", "x^-2", "tan(x)", "x*sqrt(2)"],
)
def test_one_analytic_formula_is_smooth(text):
    assert surveyed(text).smooth is True


@pytest.mark.parametrize(
    "text",
    ["0^x", "(-1)^x", "(0/2)^x", "(1/0)^x", "x^x", "x^(1/2)", "x^0.5", "x^-0.5", "sqrt(x)", "ln(x)+x"],
)
def test_what_may_have_branches_is_not_smooth(text):
    assert surveyed(text).smooth is False


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt((ln(x)-100)^2)", True),
        ("sqrt(sqrt((log(2, x)-100)^2))", True),
        ("arcsin(sin(ln(x)/1000))", True),
        ("sqrt(ln(x)-100)+sqrt(x)", True),
        ("ln(x)+1+sqrt(ln(y)+1)", True),
        ("sqrt(2*ln(x+1)/x)", False),
        ("sqrt(x+ln(2))", False),
        ("sqrt(x+sin(x))", False),
        ("(ln(x)-100)^2", False),
        ("(ln(x)-100)*sqrt(x+1)", False),
    ],
)
def test_a_branch_over_a_shifted_logarithm_may_change_far_out(text, expected):
    assert surveyed(text).changes_far_out is expected


def test_logarithms_and_the_parts_that_hold_them_are_counted():
    survey = surveyed("ln(x)+1", "sin(log(2, y))")
    assert (survey.logarithms, survey.slow_parts) == (2, 2)


@pytest.mark.parametrize(
    "text", ["0", "0.5", "pi", "x^2+1", "2*x^4/e", "2^x", "sqrt(x^2)", "abs(x)", "exp(x)", "cosh(x)"]
)
def test_some_forms_are_never_negative(text):
    assert never_negative(tree(text), whole=False) is True


@pytest.mark.parametrize("text", ["i", "-1", "x^2-1", "sin(x^2)", "ln(x^2)", "f(x^2)", "(-2)^x"])
def test_others_may_be_negative_even_at_whole_values(text):
    assert never_negative(tree(text), whole=True) is False


@pytest.mark.parametrize("text", ["n", "n+1", "m/n", "n^3", "root(n, 3)"])
def test_a_whole_variable_is_positive_and_a_real_one_need_not_be(text):
    assert [never_negative(tree(text), whole) for whole in (True, False)] == [True, False]


def test_a_negative_number_and_a_name_like_a_call_may_be_negative():
    assert not never_negative(number(-1, 2), whole=True)
    assert not never_negative(("unknown", "exp", X), whole=True)
