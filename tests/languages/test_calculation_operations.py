"""The operations of calculation-v1 at the edges of their domains, exactly and in binary floats."""

import math
from fractions import Fraction

import pytest

from instrument.core.findings import Finding
from instrument.languages.calculation import float_range, lower_assignments
from instrument.languages.calculation.interpreter import run
from instrument.languages.calculation.operations import apply, is_rounded
from tests.languages.places import faults

TOO_LARGE = ("NUMBER_LIMIT", "a value needs more than 4,096 bits")
NO_LOGARITHM = ("FUNCTION_DOMAIN", "the logarithm is of a number that is not positive")
NO_BASE = ("FUNCTION_DOMAIN", "the base of the logarithm is 1, or is not positive")
# Exactly 29, and just under it in floats.
NEAR_29 = "(0.29 * 100)"
NEAR_0 = f"({NEAR_29} - 29)"


def parts(call):
    name, *operands = call.split()
    return name, *map(Fraction, operands)


def bounds(expression):
    return float_range(lower_assignments(f"x = {expression}").program)


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("sqrt 0", "0"),
        ("power 0 0", "1"),
        ("power 1 1/1000", "1"),
        ("power 8/27 2/3", "4/9"),
        ("power 1/1000000000 -1/3", "1000"),
        ("power 1/243 1/5", "1/3"),
        ("power -1/2 -3", "-8"),
        ("log 1", "0"),
        ("log 1/8 2", "-3"),
        ("log 8 1/2", "-3"),
        ("exp 0", "1"),
        ("round 5/2", "2"),
        ("round 350 -2", "400"),
        # Published constants, to 40 significant digits.
        ("exp 1", "2.718281828459045235360287471352662497757"),
        ("log 2", "0.6931471805599453094172321214581765680755"),
        ("power 2 1/3", "1.259921049894873164767210607278228350570"),
        ("sqrt 5", "2.236067977499789696409173668731276235441"),
    ],
)
def test_an_operation_gives_its_value(call, expected):
    assert apply(*parts(call)) == Fraction(expected)


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("log 0", NO_LOGARITHM),
        ("log -1 2", NO_LOGARITHM),
        ("log 8 0", NO_BASE),
        ("log 8 1", NO_BASE),
        ("log 8 -2", NO_BASE),
        ("sqrt -1/4", ("FUNCTION_DOMAIN", "a negative number has no real root or fractional power")),
        (
            "round 1 1/2",
            ("FUNCTION_DOMAIN", "the places to round to are not a whole number from -100 to 100"),
        ),
        ("modulo 1 0", ("DIVISION_BY_ZERO", "it divides by zero")),
        ("power 0 -1/2", ("DIVISION_BY_ZERO", "it divides by zero")),
        ("exp 1e30", TOO_LARGE),
        ("exp -1e30", TOO_LARGE),
        ("power 3 3000", TOO_LARGE),
        ("power 2 1e30", TOO_LARGE),
    ],
)
def test_a_fault_names_its_step(call, fault):
    name, *operands = call.split()
    program = [{"dst": "a", "op": "copy", "args": ["1"]}, {"dst": "b", "op": name, "args": operands}]
    message = f"at step 1 (`{name}`, for `b`), {fault[1]}"
    assert faults(run, program) == [Finding(fault[0], message, pointer=("program", 1))]


def test_a_stored_number_has_at_most_4096_bits():
    def sign_of(number):
        return [{"dst": "a", "op": "greater", "args": [str(number), "0"]}]

    assert run(sign_of(2**4096 - 1))[1] == [1, 1]
    assert [fault.code for fault in faults(run, sign_of(2**4096))] == ["NUMBER_LIMIT"]


@pytest.mark.parametrize(
    ("call", "rounded"),
    [
        ("sqrt 2", True),
        ("sqrt 9/4", False),
        ("sqrt 0", False),
        ("power 2 1/3", True),
        ("power 8 1/3", False),
        ("power 2 3", False),
        # The root is 255/254, of 8 bits.
        ("power 16581375/16387064 512/3", False),
        ("power 16581375/16387064 514/3", True),
        ("exp 1", True),
        ("exp 0", False),
        ("log 2", True),
        ("log 1 2", False),
        ("pi", True),
        ("divide 1 3", False),
    ],
)
def test_which_steps_are_approximate(call, rounded):
    assert is_rounded(*parts(call)) is rounded


@pytest.mark.parametrize(
    ("expression", "low", "high"),
    [
        ("0.5 + 0.25", 0.75, 0.75),
        ("0.1", math.nextafter(0.1, 0), 0.1),
        ("0.3", 0.3, math.nextafter(0.3, 1)),
        ("2 ** 53 + 1", 2**53, 2**53 + 2),
        (f"int({NEAR_29})", 28, 29),
        (f"{NEAR_29} > 29", 0, 1),
        (f"max(int({NEAR_29}), 3, 28.5)", 28.5, 29),
        (f"min(int({NEAR_29}), 99, 28.5)", 28, 28.5),
        (f"abs(int({NEAR_29}) - 28.25)", 0, 0.75),
        (f"abs(int({NEAR_29}) - 27.5)", 0.5, 1.5),
        (f"abs(int({NEAR_29}) - 30)", 1, 2),
        (f"int({NEAR_29}) % 10", 8, 9),
        (f"int({NEAR_29}) % 29", 0, 29),
        (f"-int({NEAR_29}) % -29", -29, 0),
        (f"0 / int({NEAR_29})", 0, 0),
        ("7 / 1", 7, 7),
        ("2 ** 50 // 1", 2**50, 2**50),
        ("-2 ** 51 // 1", -(2**51) - 2, -(2**51) + 2),
        ("2 ** 51 / 1", 2**51, 2**51),
        ("(-2) ** 3", -8, -8),
        ("(-0.5) ** -2", 4, 4),
        ("0.25 ** 0.5", 0.5, 0.5),
        ("0.5 ** 3", 0.125, 0.125),
        ("0 ** 0", 1, 1),
        ("0 ** 0.5", 0, 0),
        ("1 ** -1", 1, 1),
        # A library's function may be off by a few bits.
        ("math.exp(0)", 1 - 2**-50, 1 + 2**-50),
        ("math.log(1)", 0, 0),
        ("math.log(4, 2)", 2 - 2**-49, 2 + 2**-49),
        (f"(int({NEAR_29}) - 27) ** 2", 1 - 2**-50, 4 + 2**-48),
        (f"2 ** (int({NEAR_29}) - 27)", 2 - 2**-49, 4 + 2**-48),
        (f"(int({NEAR_29}) - 28.5) ** 2", 0, 0.25 + 2**-52),
        (f"(int({NEAR_29}) - 28) ** 2", 0, 1 + 2**-50),
        (f"(int({NEAR_29}) - 29) ** 3", -1 - 2**-50, 0),
    ],
)
def test_the_range_in_floats(expression, low, high):
    assert bounds(expression) == (low, high)


@pytest.mark.parametrize("expression", ["3 ** 40", "2 ** 0.5", "math.log(3)"])
def test_a_result_that_no_double_holds_has_room_for_a_few_bits_of_error(expression):
    low, high = bounds(expression)
    assert 2**-49 <= high / low - 1 < 2**-48


@pytest.mark.parametrize(
    "expression",
    [
        f"1 / {NEAR_0}",
        f"1 // {NEAR_0}",
        f"1 % {NEAR_0}",
        f"1 % (int({NEAR_29}) - 28)",
        f"1 % (int({NEAR_29}) - 29)",
        f"{NEAR_0} ** -1",
        f"{NEAR_0} ** 0.5",
        f"(int({NEAR_29}) - 28.5) ** (int({NEAR_29}) - 29)",
        f"(-2) ** {NEAR_29}",
        f"(-2) ** int({NEAR_29})",
        f"math.sqrt({NEAR_0})",
        f"math.log(2, {NEAR_29} / 29)",
        "1e308 * 10",
    ],
)
def test_there_is_no_range_where_floats_might_fail(expression):
    assert bounds(expression) is None


@pytest.mark.parametrize("name", ["min", "max"])
def test_the_range_of_many_operands_does_not_try_each_mix_of_their_ends(name):
    assert bounds(f"{name}({'0.1, ' * 40})") == bounds("0.1")
