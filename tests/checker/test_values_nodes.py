"""The meaning of each node of a tree, against mpmath's own functions."""

from fractions import Fraction

import mpmath
import pytest

from instrument.checker.numeric.allowance import Allowance, Doubt
from instrument.checker.numeric.complexes import Complexes, parts
from instrument.checker.numeric.points import Point
from instrument.checker.numeric.reals import Reals, fraction
from instrument.checker.numeric.trees import Evaluation
from tests.checker.trees import tree

ORACLE = mpmath.mp.clone()
ORACLE.prec = 300
CALLS = ["exp", "ln", "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh"]
CALLS += ["arcsin", "arccos", "arctan", "arcsec", "arccsc"]
ARGUMENTS = {"3/4": 0.75, "5/4": 1.25, "1/2+2*i": 0.5 + 2j, "-3/2-i/4": -1.5 - 0.25j}


def evaluation(point=None):
    return Evaluation(Complexes(Reals(128, Allowance()), real_only=False), point or Point({}), {})


def assert_encloses(value, true):
    for part, expected in zip(parts(value), (true.real, true.imag), strict=True):
        low, high = map(ORACLE.make_mpf, Reals(128, Allowance()).interval(part))
        assert low - 2.0**-250 <= expected <= high + 2.0**-250
        assert high - low < 2.0**-100


@pytest.mark.parametrize("name", CALLS)
def test_a_function_takes_its_principal_value(name):
    for text, argument in ARGUMENTS.items():
        true = getattr(ORACLE, name.replace("arc", "a"))(argument)
        assert_encloses(evaluation().value(tree(f"{name}({text})")), true)


@pytest.mark.parametrize(("text", "parts_of_pi"), [("arccot(0)", 2), ("arccot(sqrt(3))", 6)])
def test_arccot_is_taken_where_books_agree(text, parts_of_pi):
    assert_encloses(evaluation().value(tree(text)), ORACLE.pi / parts_of_pi)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("arccot(-1)", "books differ on the arccot of a number that is not positive"),
        ("arccot(1+i)", "books differ on the arccot of a number that is not positive"),
        ("floor(i)", "a function of real numbers is applied to what may be complex"),
        ("max(1, i)", "a function of real numbers is applied to what may be complex"),
    ],
    ids=["negative arccot", "complex arccot", "floor", "max"],
)
def test_a_value_without_an_agreed_meaning_is_in_doubt(text, reason):
    with pytest.raises(Doubt, match=f"^{reason}$"):
        evaluation().value(tree(text))


def test_an_unknown_function_is_a_wave():
    point = Point({"f()": Fraction(3)}, b"seed")
    offset, phase, first, second = (ORACLE.make_mpf(low) for low, _ in point.coefficients("f", 4))
    true = 3 * (offset + ORACLE.sin(phase + 5 * first + 7 * second))
    assert_encloses(evaluation(point).value(tree("f(5, 7)")), true)


def test_whole_numbers_divide_exactly():
    assert evaluation().value(("quotient", ("number", 1), ("number", 3))) == Fraction(1, 3)


def test_a_variable_with_more_bits_than_the_precision_is_rounded_outward():
    low, high = evaluation(Point({"x": mpmath.libmp.from_int(2**128 + 1)})).value(tree("x"))
    assert (fraction(low), fraction(high)) == (2**128, 2**128 + 2)


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("min(5, 3, 4)", {1}),
        ("max(1, 2, pi)", {2}),
        ("max(2, 2, 1)", set()),
        ("abs(-pi)", {-1}),
        ("abs(2)", {1}),
        ("abs(0)", set()),
        ("abs(sin(pi))", set()),
        ("abs(1+i)", {1, -1}),
        ("floor(pi)", {3}),
        ("ceil(pi)", {4}),
    ],
)
def test_a_switch_records_the_formula_that_it_took(text, formulas):
    switch, recording = tree(text), evaluation()
    recording.value(switch)
    assert recording.choices == {id(switch): formulas}


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (("integral", tree("1")), "a tree has no node called 'integral'"),
        (tree("zeta(2)"), "a tree has no function called 'zeta'"),
    ],
    ids=["node", "function"],
)
def test_a_tree_outside_the_format_is_the_callers_fault(node, message):
    with pytest.raises(ValueError, match=f"^{message}$"):
        evaluation().value(node)
