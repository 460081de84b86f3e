"""The two text forms of calculation-v1: what each construct means, and what each refusal says and where."""

from fractions import Fraction

import pytest

from instrument.languages.calculation import (
    looks_like_assignments,
    looks_like_operators,
    lower_assignments,
    lower_operators,
)
from instrument.languages.calculation.interpreter import run
from instrument.languages.calculation.item_text import lower_either
from tests.languages.places import at_mark, faults, unmarked

TABLE = [
    ["sales", "1", "1"],
    [],
    [" sales ", "$ 30", "-6 ( 6 )", 12],
    ["margin", "12.5 %"],
    ["heading"],
    ["notes", "n/a"],
    ["blank", None],
    ["twice", "4 ( 4 ) ( a )"],
]


def value(lowered):
    return Fraction(*run(lowered.program)[1])


def steps(lowered):
    return [" ".join([each["dst"], each["op"], *each["args"]]) for each in lowered.program]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = +3 - -4", "7"),
        ("x = 1 < 2", "1"),
        ("x = 2 < 2", "0"),
        ("x = 1\rx += 2", "3"),
        ("x = 7\nx **= 2\nx %= 10", "9"),
        ("x: int = 1_0", "10"),
        ("x = 2\nx * 5", "10"),
        ("x = 2\ny = 3\nx", "2"),
        ("x = 2\nprint(x)\nx = 3", "2"),
        ("x = 2\ny = x\nprint(x + y)", "4"),
        ("x = round(math.pi, 4)", "3.1416"),
        ("x = round(math.e, 4)", "2.7183"),
        ("x = math.log2(8) + math.fabs(-1) + math.trunc(-2.5) + float(pow(2, 3))", "10"),
        ("import math as m, os\nx = m.floor(2.5)", "2"),
        ("import os, math\nx = math.ceil(2.5)", "3"),
        ("from math import *\nx = floor(pi * e)", "8"),
        ("pi = 3\nfrom math import pi\nx = round(pi, 2)", "3.14"),
        ("pi = 3\nfrom math import pi as p\nx = pi", "3"),
        ("p = 3\nfrom math import pi as p\nx = round(p, 2)", "3.14"),
        ("from math import gcd, sqrt\nx = sqrt(9)", "3"),
        ("from math import floor as abs\nx = abs(-2.5)", "-3"),
        ("def f():\n  return 1\n  return 2", "1"),
        ("def f():\n  x = 4", "4"),
        ("def f():\n  x = 4\nf()", "4"),
        ("def f():\n  print(4)\nf()", "4"),
        ("def f():\n  return 1\nprint(2)", "2"),
        ("def f():\n  return 1\nreturn 2", "2"),
        ("def f():\n  return k * 2\nk = 3", "6"),
        ("def f() -> int:\n  y = 2\n  return y\ny = f() + 1\ny += 1", "4"),
    ],
)
def test_assignments_mean_what_they_do_in_python(text, expected):
    assert value(lower_assignments(text)) == Fraction(expected)


@pytest.mark.parametrize(
    ("marked", "what"),
    [
        ("for @i in range(3):\n  a = i", "a loop"),
        ("a = 1 @if 2 else 3", "a branch"),
        ("a =@[1]", "a container"),
        ("x = 0\n@a = 1, 2", "a container"),
        ("def f(@x):\n  return x", "a function with arguments"),
        ("a = (1)@.real", "an attribute"),
        ("a =@'one'", "text as a value"),
        ("def f():\n  return 1\n@def g():\n  return 2", "a second `def`"),
        ("def f():\n  return 1\nx = f() + @f()", "a second call of the `def`"),
        ("@from numpy import sqrt", "the module `numpy`"),
        ("import numpy as np\nx = @np.sqrt(4)", "a call of `np.sqrt`"),
        ("import numpy as math\nx = @math.sqrt(4)", "a call of `math.sqrt`"),
        ("x = @math.gcd(4, 6)", "a call of `math.gcd`"),
        ("from math import gcd as max\nx = @max(4, 6)", "a call of `max`"),
        ("x = @math.pi()", "a call of `math.pi`"),
        ("x = @math.e()", "a call of `math.e`"),
        ("x = @math.tau", "`math.tau`"),
        ("math = 1\nx = @math.pi", "`math.pi`"),
        ("x = 1\ndef f():\n  x = @2\n  return x", "setting `x` both before the call and within the `def`"),
        ("x = @print(1)", "using a call that returns nothing"),
        ("x = 1 @+ print(1)", "using a call that returns nothing"),
        ("@print(1, 2)", "printing anything but one value, once,"),
    ],
)
def test_what_python_has_and_the_language_lacks_is_named(marked, what):
    expected = at_mark(marked, "CALCULATION_UNSUPPORTED", f"{what} is outside the language")
    assert faults(lower_assignments, unmarked(marked)) == [expected]


@pytest.mark.parametrize(
    ("marked", "code", "message"),
    [
        ("@", "CALCULATION_SYNTAX", "no single value is returned, printed or assigned last"),
        (
            "x = 1\na, b = 1, @2",
            "CALCULATION_SYNTAX",
            "no single value is returned, printed or assigned last",
        ),
        ("x = 1\n@def f():\nreturn 1", "CALCULATION_SYNTAX", "the `def` has no indented statement"),
        ("x = @y", "UNSET_REGISTER", "`y` is read before it is set"),
        ("def f():\n  y = 1\n  return y\nx = f() + @y", "UNSET_REGISTER", "`y` is read before it is set"),
        ("def f():\n  return 1\nx = @f(2)", "OPERAND", "`f` takes 0 operands, and has 1"),
        ("x = @pow(2, 3, 5)", "OPERAND", "`pow` takes 2 operands, and has 3"),
        ("x = @abs()", "OPERAND", "`abs` takes 1 operand, and has 0"),
        ("x = @round(1, 2, 3)", "OPERAND", "`round` takes 1 to 2 operands, and has 3"),
        ("x = @1e401", "NUMBER_LIMIT", "a number has an exponent beyond 400"),
        pytest.param("x" * 101 + " = @1", "REGISTER_NAME", "a name is longer than 100 characters", id="name"),
        ("add(1, 2), add(#0, @#1)", "UNSET_REGISTER", "`#1` is no earlier step"),
        ("@speed(1)", "OPERAND", "`speed` takes 2 operands, and has 1"),
        ("@inverse(1, 2)", "OPERAND", "`inverse` takes 1 operand, and has 2"),
        ("@log(const_2)", "CALCULATION_UNSUPPORTED", "the operation `log` is outside the language"),
        ("add(1, 2) @3", "CALCULATION_SYNTAX", "found `3`; expected `,`, `|` or the end of the text"),
        (
            "add(1, @)",
            "CALCULATION_SYNTAX",
            "found `)`; expected a constant, a number, a step such as `#0` or an operation",
        ),
        ("@table_sum(sales, none)", "CALCULATION_TABLE", 'there is no table row of numbers for "sales"'),
    ],
)
def test_a_fault_says_what_and_where(marked, code, message):
    assert faults(lower_either, unmarked(marked)) == [at_mark(marked, code, message)]


def test_a_line_that_ends_in_cr_lf_is_one_line():
    assert [fault.line for fault in faults(lower_assignments, "a = 1\r\nb = c")] == [2]


def test_too_many_characters_are_refused_with_the_bound():
    (fault,) = faults(lower_assignments, " " * 50_001)
    assert fault.message == "the program is longer than 50,000 characters"


def test_too_many_instructions_are_refused_with_the_bound():
    (fault,) = faults(lower_operators, "table_sum(ones, none)", [["ones", *"1" * 1_002]])
    assert fault.message == "the program has more than 1,000 instructions"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("subtract(5, 3), multiply(#0, #00)", "4"),
        ("floor(multiply(const_pi, const_100))", "314"),
        ("add($1.5, -2e1)", "-18.5"),
        ("reminder(17, 5)|square_area(#0)|cube_edge_by_volume(volume_cube(#1))", "4"),
        ("square_edge_by_perimeter(square_perimeter(square_edge_by_area(49)))", "7"),
        ("table_sum(sales, none)", "36"),
        ("table_average (sales, none)", "12"),
        ("table_min(sales, none)", "-6"),
        ("table_max(sales, none)", "30"),
        ("table_sum(margin, none)", "0.125"),
        ("table_sum(twice, none)", "4"),
    ],
)
def test_operators_mean_what_they_do_in_finqa_and_mathqa(text, expected):
    assert value(lower_operators(text, TABLE)) == Fraction(expected)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("heading", 'there is no table row of numbers for "heading"'),
        ("notes", 'the cell "n/a" is not a number'),
        ("blank", "the cell null is not a number"),
    ],
)
def test_a_table_row_needs_numbers(row, message):
    marked = f"@table_max({row}, none)"
    assert faults(lower_operators, unmarked(marked), TABLE) == [at_mark(marked, "CALCULATION_TABLE", message)]


@pytest.mark.parametrize(
    ("text", "assignments", "operators"),
    [
        ("import math; x = 1", True, False),
        ("def f(): return 1", True, False),
        ("x == 1", False, False),
        ("print(1)", False, False),
        ("# a comment\nadd(1, 2)", False, True),
        ("inverse(2)", False, True),
        ("table_sum(a, none)", False, True),
        ("circle_area(const_2)", False, True),
    ],
)
def test_which_form_a_text_is_in(text, assignments, operators):
    assert (looks_like_assignments(text), looks_like_operators(text)) == (assignments, operators)


@pytest.mark.parametrize(
    ("text", "is_yes_no"),
    [
        ("x = 1 > 2", True),
        ("x = 1 > 2\ny = x\nprint(y)", True),
        ("x = 1 > 2\nx = 5", False),
        ("x = 1 > 2\ny = x + 1", False),
        ("x = 1 + 2\ny = x", False),
        ("greater(1, 2)", True),
    ],
)
def test_only_a_comparison_or_its_copy_is_yes_or_no(text, is_yes_no):
    assert lower_either(text).is_yes_no is is_yes_no


def test_a_written_number_is_kept_without_its_sign_or_percent_sign():
    assert lower_operators("multiply(-40, 12.5%)").numbers == (40, Fraction(25, 2))


@pytest.mark.parametrize(
    ("text", "expected", "offsets"),
    [
        ("x = 1 + 2 * 3\ny = x", ["#0 multiply 2 3", "x add 1 #0", "y copy x"], (10, 6, 18)),
        ("add(1, negate(2))", ["_0 negate 2", "#0 add 1 _0"], (7, 0)),
    ],
)
def test_each_operation_is_one_instruction_that_knows_its_place(text, expected, offsets):
    lowered = lower_either(text)
    assert (steps(lowered), lowered.offsets) == (expected, offsets)


def test_a_mortgage_is_worked_by_logarithms_to_35_digits():
    lowered = lower_assignments("r = 1 + 0.0437 / 12\ng = r ** 360")
    assert steps(lowered)[2:] == ["#log log r", "#log multiply #log 360", "g exp #log"]
    assert lowered.offsets[2:] == (26, 26, 26)
    assert abs(value(lowered) / (1 + Fraction("0.0437") / 12) ** 360 - 1) < Fraction(1, 10**35)


@pytest.mark.parametrize(
    ("power", "is_approximated"),
    [
        ("1.5 ** 128", False),
        ("1.5 ** 129", True),
        ("1.5 ** -129", True),
        ("0.9 ** 100", True),
        ("3 ** 200", False),
        ("(-1.5) ** 200", False),
        ("1.5 ** 200.5", False),
    ],
)
def test_beside_a_power_that_is_too_long_only_long_powers_of_positive_fractions_change(
    power, is_approximated
):
    program = lower_assignments(f"a = 1.0001 ** 400\nb = {power}").program
    assert program[-1]["op"] == ("exp" if is_approximated else "power")


@pytest.mark.parametrize(
    "text",
    ["x = 1.01 ** 100", "x = 1.01 ** 100 / 0", "x = 1.0001 ** 400 / 0", "x = 1.5 ** 100_000"],
)
def test_a_power_stays_exact_if_it_fits_or_if_logarithms_would_not_help(text):
    assert lower_assignments(text).program[0]["op"] == "power"


@pytest.mark.parametrize(("cells", "first"), [(998, "log"), (999, "power")])
def test_logarithms_do_not_take_a_program_past_its_length(cells, first):
    lowered = lower_operators("power(1.0001, 400), table_sum(ones, none)", [["ones", *"1" * cells]])
    assert lowered.program[0]["op"] == first
