"""The edges of the calculation checker's relations, and the words of its refusals."""

from fractions import Fraction

import pytest

from instrument.checker.calculation import check
from instrument.checker.calculation_relations import _ln, related
from tests.checker.enclosures import ORACLE, cases, precise, two_to
from tests.checker.faults import DESCRIPTIONS, fault


def row(index, op, operands, result):
    return {"index": index, "op": op, "operands": [[x, 1] for x in operands], "result": [result, 1]}


def refusal(op, operands, recorded):
    item = {"program": [{"dst": "r", "op": op, "args": [str(x) for x in operands]}]}
    return fault(check, item, [recorded], recorded["result"])


@pytest.mark.parametrize(
    ("op", "operands", "call"),
    [
        ("pi", [], "pi"),
        ("negate", [5], "negate of [5, 1]"),
        ("add", [5, 6], "add of [5, 1] and [6, 1]"),
        ("max", [5, 6, 7], "max of [5, 1] and 2 more values"),
    ],
    ids=["pi", "negate", "add", "max"],
)
def test_a_refusal_names_the_call_that_was_due(op, operands, call):
    message = f"[3, 1] is not shown to be the result of {call}"
    assert refusal(op, operands, row(0, op, operands, 3)) == ("TRACE_TRANSITION", 0, message)
    message = f"the row is not {call}, which the program and the earlier rows give"
    assert refusal(op, operands, row(0, "min", operands, 3)) == ("TRACE_BEFORE", 0, message)


@pytest.mark.parametrize(("number", "shown"), DESCRIPTIONS[:4])
def test_a_long_integer_is_not_written_out(number, shown):
    message = f"[{shown}, 1] is not shown to be the result of pi"
    assert refusal("pi", [], row(0, "pi", [], number)) == ("TRACE_TRANSITION", 0, message)


def test_a_register_may_have_a_capital_name():
    program = [{"dst": "X", "op": "copy", "args": ["5"]}, {"dst": "Y", "op": "negate", "args": ["X"]}]
    trace = [row(0, "copy", [5], 5), row(1, "negate", [5], -5)]
    assert fault(check, {"program": program}, trace, [-5, 1]) is None


@pytest.mark.parametrize(("op", "count"), [("copy", 0), ("add", 1), ("copy", 2), ("add", 3)])
def test_an_operation_with_the_wrong_number_of_operands_has_no_result(op, count):
    assert not related(op, [(0, 1)] * count, (0, 1))


@pytest.mark.parametrize(("x", "base"), [(0, 2), (2, 0), (-4, 2), (4, -2), (1, 1), (-1, 1)])
def test_a_logarithm_outside_its_domain_has_no_result(x, base):
    assert not any(related("log", [(x, 1), (base, 1)], (result, 1)) for result in (0, 1, 2))


def test_a_logarithm_to_the_base_one_half():
    assert [r for r in range(-4, 5) if related("log", [(8, 1), (1, 2)], (r, 1))] == [-3]


NEAR_ONE = {
    f"1{'+' if side > 0 else '-'}2^-{bits}/{odd}": 1 + side * two_to(-bits) / odd
    for side in (1, -1)
    for bits in (2, 200, 254, 256)
    for odd in (1, 3, 7)
}


@pytest.mark.parametrize("x", **cases(NEAR_ONE))
def test_bounds_on_a_logarithm_near_1_hold_it_to_250_bits(x):
    low, high = sorted(Fraction(*end) for end in _ln(x.as_integer_ratio()))
    assert precise(low) < ORACLE.log1p(precise(x - 1)) < precise(high)
    assert high - low < abs(low) / 2**250
