"""The whole of each refusal by the arithmetic checker, and each relation on every small value."""

import operator
from fractions import Fraction

import pytest

from instrument.checker.arithmetic import check
from tests.checker.faults import LONG, explode, fault, meddling

BOUND = 2**4096
ROW = "a dict with exactly the keys index, op, operands and result"
VALUE = (
    "an operand or the result is not [numerator, positive denominator], "
    "integers in lowest terms and below 2**4096 in magnitude"
)
EARLIER = "which the text and the earlier rows give"
ITEM = {"expression": "-5 + .5"}
FIRST = {"index": 0, "op": "neg", "operands": [[5, 1]], "result": [-5, 1]}
SECOND = {"index": 1, "op": "add", "operands": [[-5, 1], [1, 2]], "result": [-9, 2]}


@pytest.mark.parametrize(
    ("row", "code", "message"),
    [
        ([1, 2, 3, 4], "TRACE_SHAPE", f"the row is not {ROW}"),
        (dict.fromkeys("wxyz"), "TRACE_SHAPE", f"the row has an unknown key; expected {ROW}"),
        (meddling(SECOND, explode), "TRACE_SHAPE", f"the row has an unknown key; expected {ROW}"),
        (SECOND | {"index": 7}, "TRACE_INDEX", "index is not the integer 1"),
        (SECOND | {"operands": []}, "TRACE_STATE", "operands is not a list of length 2"),
        (SECOND | {"op": "neg"}, "TRACE_STATE", "operands is not a list of length 1"),
        (SECOND | {"result": [-18, 4]}, "TRACE_STATE", VALUE),
        (SECOND | {"op": "sub"}, "TRACE_BEFORE", f"the row is not add of [-5, 1] and [1, 2], {EARLIER}"),
        (
            SECOND | {"result": [9, 2]},
            "TRACE_TRANSITION",
            "[9, 2] is not the result of add of [-5, 1] and [1, 2]",
        ),
    ],
    ids=["list", "keys", "foreign keys", "index", "two operands", "one operand", "value", "op", "result"],
)
def test_a_faulty_row(row, code, message):
    assert fault(check, ITEM, [FIRST, row], [-9, 2]) == (code, 1, message)


def test_neg_is_shown_with_one_operand():
    trace = [FIRST | {"operands": [[4, 1]]}, SECOND]
    message = f"the row is not neg of [5, 1], {EARLIER}"
    assert fault(check, ITEM, trace, [-9, 2]) == ("TRACE_BEFORE", 0, message)
    trace = [FIRST | {"result": [5, 1]}, SECOND]
    message = "[5, 1] is not the result of neg of [5, 1]"
    assert fault(check, ITEM, trace, [-9, 2]) == ("TRACE_TRANSITION", 0, message)


def test_a_short_trace():
    message = "the trace is not a list of length 2, one row per operation"
    assert fault(check, ITEM, [FIRST], [-9, 2]) == ("TRACE_LENGTH", None, message)


def test_a_wrong_output():
    message = "the output is not [-9, 2], the expression's value"
    assert fault(check, ITEM, [FIRST, SECOND], [-5, 1]) == ("TRACE_OUTPUT", None, message)


@pytest.mark.parametrize(
    ("number", "shown"),
    [
        ("9" * 20, f"[{'9' * 20}, 1]"),
        ("1e20", f"[{LONG}, 1]"),
        ("-1e20", f"[{LONG}, 1]"),
        ("1e-20", f"[1, {LONG}]"),
    ],
)
def test_a_long_integer_is_not_printed(number, shown):
    message = f"the output is not {shown}, the expression's value"
    assert fault(check, {"expression": number, "numbers": []}, [], None) == ("TRACE_OUTPUT", None, message)


@pytest.mark.parametrize(
    ("result", "code"),
    [
        *[(pair, "TRACE_TRANSITION") for pair in ([BOUND - 1, 1], [1 - BOUND, 1], [1, BOUND - 1])],
        *[(pair, "TRACE_STATE") for pair in ([BOUND, 1], [-BOUND, 1], [1, BOUND])],
    ],
)
def test_each_bound_on_a_value(result, code):
    assert fault(check, ITEM, [FIRST, SECOND | {"result": result}], [-9, 2])[:2] == (code, 1)


def test_an_op_that_only_claims_to_be_equal_is_refused():
    op = next(iter(meddling({"add": None}, explode)))
    assert fault(check, ITEM, [FIRST, SECOND | {"op": op}], [-9, 2])[:2] == ("TRACE_BEFORE", 1)


def test_a_key_that_empties_the_trace_changes_no_verdict():
    trace = []
    trace += meddling(FIRST, trace.clear), SECOND
    assert fault(check, ITEM, trace, [-9, 2]) is None


def pair(value):
    return list(Fraction(value).as_integer_ratio())


def verdict(sign, op, left, right, result):
    """The code with which `left sign right = result` is refused, or None."""
    row = {"index": 0, "op": op, "operands": [pair(left), pair(right)], "result": result}
    found = fault(check, {"expression": f"{sign} {left} {right}", "numbers": []}, [row], result)
    return found and found[0]


def power(base, exponent):
    return base**exponent if exponent.denominator == 1 else None


OPERANDS = ["-2", "-1.5", "0", ".4", "1", "3"]
RESULTS = {Fraction(n, d) for n in range(-3, 4) for d in (1, 2, 5)}


@pytest.mark.parametrize("left", OPERANDS)
@pytest.mark.parametrize(
    ("sign", "op", "oracle"),
    [
        ("+", "add", operator.add),
        ("-", "sub", operator.sub),
        ("*", "mul", operator.mul),
        ("/", "div", operator.truediv),
        ("//", "floordiv", operator.floordiv),
        ("%", "mod", operator.mod),
        ("**", "pow", power),
    ],
)
def test_an_operation_admits_only_its_result(sign, op, oracle, left):
    for right in OPERANDS:
        try:
            true = oracle(Fraction(left), Fraction(right))
        except ZeroDivisionError:
            true = None
        for result in RESULTS | {true or 0}:
            expected = None if result == true else "TRACE_TRANSITION"
            assert verdict(sign, op, left, right, pair(result)) == expected


@pytest.mark.parametrize("number", ["0", "3", ".4", "1.5"])
def test_neg_admits_only_its_result(number):
    true = -Fraction(number)
    for result in RESULTS:
        row = {"index": 0, "op": "neg", "operands": [pair(number)], "result": pair(result)}
        found = fault(check, {"expression": f"-{number}"}, [row], pair(result))
        assert (found and found[0]) == (None if result == true else "TRACE_TRANSITION")


@pytest.mark.parametrize(
    ("base", "exponent", "result"),
    [("2", "4095", [BOUND // 2, 1]), ("2", "-4095", [1, BOUND // 2]), ("1", "1e400", [1, 1])],
)
def test_the_largest_powers(base, exponent, result):
    assert verdict("**", "pow", base, exponent, result) is None


@pytest.mark.parametrize("base", ["2", ".5", "-2"])
@pytest.mark.parametrize("exponent", ["4096", "1e400", "-1e400"])
def test_a_power_past_the_bound_is_refused_without_being_computed(base, exponent):
    assert verdict("**", "pow", base, exponent, [1, 1]) == "TRACE_TRANSITION"
