"""What one point shows, how it is worded, and the precision that is spent on it."""

from fractions import Fraction

import pytest
from mpmath import libmp

from instrument.checker.numeric import findings
from instrument.checker.numeric.allowance import Allowance
from instrument.checker.numeric.findings import Examiner, Finding, bits_short, show_point
from instrument.checker.numeric.points import Point
from instrument.checker.numeric.reals import Reals
from instrument.checker.numeric.survey import Survey
from tests.checker.trees import tree

TOO_DEEP = Finding.UNSETTLED, "telling them apart could take more than 4096 bits"
POLE = Finding.UNSETTLED, "a divisor cannot be told from 0"
CONSTANT, AT_1 = Point({}), Point({"x": Fraction(1)})


@pytest.fixture
def precisions(monkeypatch):
    used = []

    def recording(precision, allowance):
        used.append(precision)
        return Reals(precision, allowance)

    monkeypatch.setattr(findings, "Reals", recording)
    return used


def examine(pair, point=CONSTANT, **options):
    left, right = map(tree, pair.split(" vs "))
    survey = Survey()
    survey.read(left)
    survey.read(right)
    return Examiner(left, right, survey, Allowance()).examine(point, **options)


def masked_by(bits):
    """Two equal sides of six nodes in all, with a number of so many bits in them."""
    return f"pi*{2**bits - 1} vs {2**bits - 1}*pi"


def agree_to(bits):
    return Finding.SAME, f"they agree to {bits} bits or more"


FINDINGS = {
    "1/2+1/3 vs 5/6": (Finding.SAME, "they are exactly equal"),
    "(1+i)^2 vs 2*i": (Finding.SAME, "they are exactly equal"),
    "sin(pi) vs 0": agree_to(128 + 4 * 3),
    "1/0 vs 1/0": (Finding.UNDEFINED, "neither side has a value"),
    "1/0 vs 1": (Finding.UNDEFINED, "one side has no value"),
    "22/7 vs pi": (Finding.APART, "22/7 and about 3.14159265359 differ by about 0.00126448926735"),
    "sin(pi)+i vs 0": (Finding.APART, "(about 0) + (1)i and 0 differ by (about 0) + (1)i"),
    "2^98 vs 2^99": (Finding.APART, f"{2**98} and about 6.33825300114e+29 differ by {-(2**98)}"),
}


@pytest.mark.parametrize("pair", FINDINGS)
def test_a_finding_says_what_was_seen(pair):
    assert examine(pair) == FINDINGS[pair]


def test_rationals_too_long_to_subtract_are_still_told_apart():
    long = 10**3000
    left, right = (("number", Fraction(long + step, long + 7)) for step in (1, 2))
    finding = Examiner(left, right, Survey(), Allowance()).examine(CONSTANT)
    assert finding == (Finding.APART, "about 1.0 and about 1.0 differ in their last digits")


def test_a_wide_interval_is_shown_by_its_lower_end():
    assert examine("pi+2^345-2^345 vs 0")[1] == "about 3.140625 and 0 differ by about 3.140625"


@pytest.mark.parametrize(
    ("pair", "finding"),
    [
        ("sqrt(-1)^2 vs -1", Finding.SAME),
        ("sqrt(-x)^2 vs -x", Finding.UNDEFINED),
        ("sqrt(-x) vs i", Finding.SAME),
    ],
    ids=["constants", "a variable", "a variable and i"],
)
def test_values_stay_real_only_with_a_variable_and_no_i(pair, finding):
    assert examine(pair, AT_1)[0] is finding


SCHEDULES = {
    "just enough": (masked_by(197), CONSTANT, agree_to(349), [352]),
    "one bit short": (masked_by(198), CONSTANT, agree_to(350), [352, 528]),
    "far short": (masked_by(500), CONSTANT, agree_to(652), [352, 688]),
    "a constant goes to the last": (masked_by(5000), CONSTANT, TOO_DEEP, [352, 4096]),
    "a point within reach": (masked_by(3940), AT_1, agree_to(4092), [352, 4096]),
    "a point out of reach": (masked_by(3941), AT_1, TOO_DEEP, [352]),
    "a constant in doubt": ("tan(pi/2) vs 1", CONSTANT, POLE, [352, 1056, 3168, 4096]),
    "a point in doubt": ("tan(pi/2) vs 1", AT_1, POLE, [352, 1056]),
    "a magnified zero": ("sin(pi)*2^200+1 vs 1", CONSTANT, agree_to(167), [352, 605]),
}


@pytest.mark.parametrize("name", SCHEDULES)
def test_precision_rises_as_far_as_it_can_help(name, precisions):
    pair, point, finding, expected = SCHEDULES[name]
    assert (examine(pair, point), precisions) == (finding, expected)


def test_an_optional_point_is_tried_once(precisions):
    assert examine(masked_by(500), AT_1, optional=True)[0] is Finding.UNSETTLED
    assert precisions == [352]


def between(low, high):
    return libmp.from_int(low), libmp.from_int(high)


@pytest.mark.parametrize(
    ("width", "sides", "hidden", "expected"),
    [
        (0, [(8, 9)], False, 0),
        (1, [(8, 9), (512, 513)], False, 1 - 4 + 100),
        (1, [(-1, 1)], False, 1 + 100),
        (1, [(8, 9)], True, 1 + 30 + 100),
        (2**17 - 1, [], False, 18 + 100),
    ],
    ids=["no width", "the smallest side", "no side but 0", "a hidden value", "the width is rounded up"],
)
def test_a_shortfall_is_measured_from_the_smallest_value_that_matters(width, sides, hidden, expected):
    reals = Reals(352, Allowance())
    reals.smallest, reals.largest = -10, 20
    assert bits_short(reals, between(0, width), 100, [between(*side) for side in sides], hidden) == expected


def test_a_point_is_shown_with_six_names_of_twenty_characters_at_most():
    values = {"f()": libmp.fone, "g" * 30 + "()": libmp.fone, "v" * 30: libmp.fhalf}
    values |= dict.fromkeys("abcd", Fraction(2))
    assert show_point(Point(values)) == (
        f"one choice of f(), one choice of {'g' * 20}, {'v' * 20} = about 0.5, a = 2, b = 2, c = 2"
    )
