"""Where variables are tried: the properties that the points are chosen for, and the points themselves."""

from fractions import Fraction
from hashlib import sha256
from itertools import islice, product

import pytest
from mpmath import libmp

from instrument.checker.numeric.points import RANDOM_BITS, Point, Points
from instrument.checker.numeric.reals import fraction, rounded

LANDMARKS = {
    "none": [],
    "small": [1, 2, 3, 11],
    "twelve": [12],
    "mixed": [Fraction(1, 1000), Fraction(7, 10), Fraction(100, 3), 1000],
    "largest with neighbours": [2**127, Fraction(1, 2**129)],
    "too large for neighbours": [2**128, Fraction(1, 2**130)],
    "huge": [2**3000],
}


def search(numbers, names="x", whole=False, smooth=False):
    landmarks = [rounded(Fraction(number), 352) for number in numbers]
    return list(Points(b"seed", set(names), whole).searching(landmarks, smooth))


def exactly(value):
    return value if isinstance(value, Fraction) else fraction(value)


def values(points, name="x"):
    return [exactly(point.values[name]) for point in points]


def counted(points):
    return [point for point in points if not point.probe]


def test_the_first_two_points_are_of_both_signs_and_on_both_sides_of_1():
    first, second = values(islice(Points(b"", {"x"}, whole=False).ordinary(), 2))
    assert 1 / 2 < first < 1
    assert -4 < second < -2


def test_ordinary_points_give_two_variables_every_pair_of_signs_and_never_one_value():
    points = list(islice(Points(b"", {"x", "y"}, whole=False).ordinary(), 40))
    pairs = list(zip(values(points, "x"), values(points, "y"), strict=True))
    assert {(x > 0, y > 0) for x, y in pairs} == set(product([False, True], repeat=2))
    assert len({value for pair in pairs for value in pair}) == 80


def test_whole_points_are_positive_and_begin_with_every_small_number():
    found = values(search([1000], whole=True))
    assert found[:12] == list(range(1, 13))
    assert found[-3:] == [999, 1000, 1001]
    assert all(value.denominator == 1 and value > 0 for value in found)


@pytest.mark.parametrize("number", [Fraction(1, 1000), 3, 1000, 10**30], ids=str)
def test_points_that_count_lie_on_each_side_of_a_number_and_of_its_negative(number):
    found, reach = values(counted(search([number]))), min(Fraction(number), Fraction(1)) / 8
    for centre in (number, -number):
        assert any(centre - reach < value < centre for value in found)
        assert any(centre < value < centre + reach for value in found)


def test_a_number_with_wide_bounds_has_points_beside_the_lower_one():
    landmark = libmp.from_int(100), libmp.from_int(101)
    beside = values(Points(b"", {"x"}, whole=False).searching([landmark], smooth=False))[-4:]
    assert list(map(round, beside)) == [100, 100, -100, -100]


def test_probes_pass_the_product_of_the_numbers_and_e_to_their_power():
    far = sorted(values(search([300, 1000])))[-3:]
    assert far[0] > 300 * 1000
    assert far[1] > (300 * 1000) ** 2
    assert far[2] > 3**1000


def test_a_large_value_is_not_whole():
    assert all(value.denominator > 1 for value in values(counted(search([10**30]))))


def test_each_variable_is_once_far_above_the_others():
    points = counted(search([1000], "xy"))
    pairs = list(zip(values(points, "x"), values(points, "y"), strict=True))
    assert any(x > 1000 and 0 < y < 2 for x, y in pairs)
    assert any(y > 1000 and 0 < x < 2 for x, y in pairs)


def test_a_near_point_moves_by_at_most_a_quarter():
    points = Points(b"", {"x"}, whole=False)
    for point in islice(points.ordinary(), 30):
        before, after = values([point, points.near(point)])
        assert 0 < abs(after - before) <= abs(before) / 4


def test_a_near_point_gains_no_more_bits_than_one_draw():
    moved = Points(b"", {"x"}, whole=False).near(Point({"x": libmp.fone}))
    assert exactly(moved.values["x"]).numerator.bit_length() <= 1 + RANDOM_BITS


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"x": Fraction(-1, 2), "y": Fraction(1)}, True),
        ({"x": libmp.fone, "y": libmp.fnone}, True),
        ({"x": Fraction(0), "y": libmp.fone}, False),
        ({"f()": libmp.fnone, "x": Fraction(1)}, False),
    ],
    ids=["rational", "float", "zero", "height of a function"],
)
def test_a_point_has_a_negative_if_a_variable_is_below_0(given, expected):
    assert Point(given).has_negative is expected


def test_each_function_has_its_own_coefficients_at_each_point():
    points = islice(Points(b"", {"x"}, whole=False).ordinary(), 2)
    found = [c for point in points for name in ("f", "g", "\ud800") for c in point.coefficients(name, 3)]
    assert len(set(found)) == 18
    assert all(low == high and 1 / 4 <= fraction(low) < 1 / 2 for low, high in found)


def digest(points):
    """Integers are written in hexadecimal, so that mpmath's choice of integer type does not show."""

    def written(value):
        return [hex(part) for part in (value.as_integer_ratio() if isinstance(value, Fraction) else value)]

    rows = [
        [point.probe, written(point.coefficients("f", 2)[1][0])]
        + [(name, written(value)) for name, value in point.values.items()]
        for point in points
    ]
    return sha256(repr(rows).encode()).hexdigest()[:12]


# A verdict is the same on every machine only if the points are. A change to them must be meant.
@pytest.mark.parametrize(
    ("whole", "pinned"), [(False, "8491c61a6436"), (True, "81db7eb02898")], ids=["real", "whole"]
)
def test_ordinary_and_near_points_are_pinned(whole, pinned):
    points = Points(b"seed", {"y", "x"}, whole)
    ordinary = list(islice(points.ordinary(), 60))
    assert digest([*ordinary, *map(points.near, ordinary)]) == pinned


SEARCHES = {
    "none": "8bb34e8809b2",
    "small": "ef613cb9c5c7",
    "twelve": "73ebed38199a",
    "mixed": "2c3164244aec",
    "largest with neighbours": "dfd200b0199e",
    "too large for neighbours": "4a08f6dc3924",
    "huge": "71ba7688d9b2",
}


@pytest.mark.parametrize("name", SEARCHES)
def test_searching_points_are_pinned(name):
    ways = [("x", False, False), ("xyz", False, False), ("n", True, True), ("mn", True, False)]
    assert digest(point for way in ways for point in search(LANDMARKS[name], *way)) == SEARCHES[name]
