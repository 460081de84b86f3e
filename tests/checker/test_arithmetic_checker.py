"""Literal traces with one known defect each, and generated expressions against a Fraction oracle."""

import copy
import operator
from fractions import Fraction

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from instrument.checker.arithmetic import check
from instrument.checker.failure import CheckFailure

BOUND = 2**4096
SYNTAX = ("EXPRESSION_SYNTAX", None)


def pair(value):
    return [value, 1] if type(value) is int else value


def rows(*steps):
    return [
        {"index": index, "op": op, "operands": [pair(value) for value in operands], "result": pair(result)}
        for index, (op, *operands, result) in enumerate(steps)
    ]


def fault(text, trace, output, **fields):
    try:
        check({"expression": text, **fields}, trace, output)
    except CheckFailure as failure:
        assert len(failure.message) < 400
        return failure.code, failure.step
    return None


def run(text, *steps, **fields):
    return fault(text, rows(*steps), pair(steps[-1][-1]), **fields)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("007", 7), ("5.", 5), (".5", [1, 2]), ("1,234.5", [2469, 2]), ("1,000,000", 10**6), ("0.0", 0)],
        *[("1.5E+2", 150), ("5.e-1", [1, 2]), ("50%", [1, 2]), ("1e2%", 1), ("\u2003+$€£¥[(3)] =\n", 3)],
    ],
)
def test_a_bare_number_has_the_empty_trace(text, value):
    assert fault(text, [], pair(value)) is None
    assert fault(text, [], [99, 1]) == ("TRACE_OUTPUT", None)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("16-3-4", [("sub", 16, 3, 13), ("sub", 13, 4, 9)]),
        ("-2**2", [("pow", 2, 2, 4), ("neg", 4, -4)]),
        ("2**-1*4", [("neg", 1, -1), ("pow", 2, -1, [1, 2]), ("mul", [1, 2], 4, 2)]),
        ("2**3**2", [("pow", 3, 2, 9), ("pow", 2, 9, 512)]),
        ("-3*2", [("neg", 3, -3), ("mul", -3, 2, -6)]),
        ("0**0", [("pow", 0, 0, 1)]),
        ("7% 4", [("mod", 7, 4, 3)]),
        ("7%.4", [("mod", 7, [2, 5], [1, 5])]),
        ("7%(4)", [("mod", 7, 4, 3)]),
        ("7% [4]", [("mod", 7, 4, 3)]),
        ("7 %-4", [("neg", 4, -4), ("mod", 7, -4, -1)]),
        ("7%-4", [("sub", [7, 100], 4, [-393, 100])]),
        *[(f"{sign}6{sign}2", [("neg", 6, -6), ("sub", -6, 2, -8)]) for sign in "-−‐‑‒–—"],
        *[(f"6{sign}2", [("mul", 6, 2, 12)]) for sign in "*×·⋅∗"],
        *[(f"6{sign}4", [("div", 6, 4, [3, 2])]) for sign in "/÷"],
    ],
)
def test_literal_traces_are_accepted(text, steps):
    assert run(text, *steps) is None


@pytest.mark.parametrize(
    "text",
    [
        *["", ".", "1 2", "1.2.3", "1,23", "0,123", "1234,567", "1,2345", "1e", "٣", "1+", "2* *3", "2$"],
        *["(1", "1)", "(1]", "()", "2(3)", "1==", "1=1", "=", "5 %", "number0"],
    ],
)
def test_unreadable_infix(text):
    assert fault(text, [], [1, 1]) == SYNTAX


@pytest.mark.parametrize("text", ["", "+ 1", "1 2", "- 1", "number2", "number1", "( 1 )", "--1", "−1", "+1"])
def test_unreadable_prefix(text):
    assert fault(text, [], [1, 1], numbers=["1", "x"]) == SYNTAX


def test_a_sign_in_prefix_form_is_part_of_the_number():
    steps = ("pow", -2, 2, 4), ("mul", [-1, 2], 1000, -500), ("sub", 4, -500, 504)
    assert run("- ** number1 2 × -50% number0", *steps, numbers=["1,000", "-2"]) is None


@pytest.mark.parametrize(
    ("at", "value", "past"),
    [
        ("1".ljust(10_000), 1, "1".ljust(10_001)),
        ("9" * 600, 10**600 - 1, "9" * 601),
        ("." + "0" * 599 + "1", [1, 10**600], "." + "0" * 600 + "1"),
        ("1e400", 10**400, "1e401"),
        ("1e-400", [1, 10**400], "1e-401"),
        ("1e" + "0" * 5000 + "1", 10, "1e" + "1" * 5000),
        ("(" * 100 + "1" + ")" * 100, 1, "(" * 101 + "1" + ")" * 101),
    ],
    ids=["characters", "digits", "decimals", "exponent", "negative exponent", "long exponent", "depth"],
)
def test_limits_of_the_text(at, value, past):
    assert fault(at, [], pair(value)) is None
    assert fault(past, [], pair(value)) == SYNTAX


def test_the_bound_on_values():
    top = ("pow", 2, 4095, BOUND // 2)
    below = top, ("sub", BOUND // 2, [1, 1], BOUND // 2 - 1), top
    assert run("2**4095-1+2**4095", *below, ("add", BOUND // 2 - 1, BOUND // 2, BOUND - 1)) is None
    assert run(".5**4095", ("pow", [1, 2], 4095, [1, BOUND // 2])) is None
    assert run("2**4095*2", top, ("mul", BOUND // 2, 2, BOUND)) == ("TRACE_STATE", 1)
    assert run("2**4095/.5", top, ("div", BOUND // 2, [1, 2], -BOUND)) == ("TRACE_STATE", 1)
    assert run(".5**4096", ("pow", [1, 2], 4096, [1, BOUND])) == ("TRACE_STATE", 0)
    assert run("(-1)**1e400", ("neg", 1, -1), ("pow", -1, 10**400, 1)) is None


def test_long_expressions_need_no_recursion():
    sums = [("add", n, 1, n + 1) for n in range(1, 5000)]
    assert run("+".join("1" * 5000), *sums) is None
    assert run("+ " * 2499 + "1 " * 2500, *sums[:2499], numbers=[]) is None
    assert run("-" * 5000 + "1", *[("neg", 1, -1), ("neg", -1, 1)] * 2500) is None


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        *[("0/0", [("div", 0, 0, 0)]), ("0//0", [("floordiv", 0, 0, 0)]), ("0%0", [("mod", 0, 0, 0)])],
        *[("7//2", [("floordiv", 7, 2, wrong)]) for wrong in (2, 4, [3, 2], [7, 2])],
        *[("6%3", [("mod", 6, 3, wrong)]) for wrong in (3, -3, 1)],
        ("6//3", [("floordiv", 6, 3, 1)]),
        ("6 %-3", [("neg", 3, -3), ("mod", 6, -3, -3)]),
        ("0**-1", [("neg", 1, -1), ("pow", 0, -1, 0)]),
        *[("4**.5", [("pow", 4, [1, 2], wrong)]) for wrong in (2, 4)],
        ("9**1e400", [("pow", 9, 10**400, 1)]),
    ],
)
def test_a_result_that_does_not_follow(text, steps):
    assert run(text, *steps) == ("TRACE_TRANSITION", len(steps) - 1)


MALFORMED = [None, 1, "1", [1], [1, 1, 1], (1, 1), [True, 1], [1, True], [1.0, 1], [2, 2], [-1, -1], [1, 0]]
FIRST, SECOND = rows(("sub", 5, 3, 2), ("sub", 2, 1, 1))


@pytest.mark.parametrize(
    ("row", "code"),
    [
        *[(row, "TRACE_SHAPE") for row in (None, {}, {**SECOND, "note": 1}, dict.fromkeys("abcd"))],
        *[({**SECOND, "index": index}, "TRACE_INDEX") for index in (0, True, 1.0, "1")],
        *[({**SECOND, "result": bad}, "TRACE_STATE") for bad in MALFORMED],
        *[({**SECOND, "operands": [[2, 1], bad]}, "TRACE_STATE") for bad in MALFORMED],
        *[({**SECOND, "operands": [bad, [1, 1]]}, "TRACE_STATE") for bad in MALFORMED],
        *[({**SECOND, "operands": bad}, "TRACE_STATE") for bad in (None, [], [[2, 1]], [[1, 1]] * 3)],
        ({**SECOND, "op": "neg"}, "TRACE_STATE"),
        *[({**SECOND, "op": op}, "TRACE_BEFORE") for op in ("add", "minus", None, [])],
        ({**SECOND, "operands": [[3, 1], [1, 1]]}, "TRACE_BEFORE"),
        ({**SECOND, "operands": [[2, 1], [2, 1]]}, "TRACE_BEFORE"),
        ({**SECOND, "result": [2, 1]}, "TRACE_TRANSITION"),
    ],
)
def test_a_faulty_row(row, code):
    assert fault("5-3-1", [FIRST, row], [1, 1]) == (code, 1)


@pytest.mark.parametrize("trace", [None, {}, (FIRST, SECOND), [FIRST], [FIRST, SECOND, SECOND]])
def test_a_faulty_length(trace):
    assert fault("5-3-1", trace, None) == ("TRACE_LENGTH", None)


@pytest.mark.parametrize("output", [*MALFORMED, [2, 1]])
def test_a_faulty_output(output):
    assert fault("5-3-1", [FIRST, SECOND], [1, 1]) is None
    assert fault("5-3-1", [FIRST, SECOND], output) == ("TRACE_OUTPUT", None)


class Traced:
    """A Fraction that records its operations, so that Python's own parser decides their order."""

    def __init__(self, value, steps=()):
        self.value, self.steps = Fraction(value), steps

    def apply(self, op, *others):
        values = [self.value, *(other.value for other in others)]
        if op == "pow" and (values[1].denominator != 1 or abs(values[1]) > 5):
            reject()
        if op in ("div", "floordiv", "mod") and values[1] == 0:
            reject()
        if op == "pow" and values[0] == 0 and values[1] < 0:
            reject()
        result = Fraction(getattr(operator, "truediv" if op == "div" else op)(*values))
        if max(abs(result.numerator), result.denominator) >= BOUND // 2:
            reject()
        step = (op, *(list(value.as_integer_ratio()) for value in (*values, result)))
        return Traced(result, (*self.steps, *(step for other in others for step in other.steps), step))

    def __pos__(self):
        return self


for name in ("add", "sub", "mul", "div", "floordiv", "mod", "pow", "neg"):
    method = "__truediv__" if name == "div" else f"__{name}__"
    setattr(Traced, method, lambda self, *others, op=name: self.apply(op, *others))

LEAVES = st.sampled_from(["1", "2", "3", "0", "17", "1.5", ".25", "4e-1"]).map(lambda n: (n, f"T('{n}')"))
SIGNS = st.sampled_from(["+", "-", "*", "/", "//", "%", "**"])


def infix_forms(inner):
    return st.one_of(
        st.builds(lambda x, sign, y: (f"{x[0]} {sign} {y[0]}", f"{x[1]} {sign} {y[1]}"), inner, SIGNS, inner),
        st.builds(lambda sign, x: (sign + x[0], sign + x[1]), st.sampled_from("-+"), inner),
        inner.map(lambda x: (f"[{x[0]}]", f"({x[1]})")),
    )


def prefix_forms(inner):
    return st.builds(
        lambda sign, x, y: (f"{sign} {x[0]} {y[0]}", f"({x[1]}{sign}{y[1]})"), SIGNS, inner, inner
    )


def oracle(forms, **fields):
    traced = eval(forms[1], {"T": Traced})
    return forms[0], rows(*traced.steps), list(traced.value.as_integer_ratio()), fields


RUNS = st.one_of(
    infix_forms(st.recursive(LEAVES, infix_forms, max_leaves=6)).map(oracle),
    st.recursive(LEAVES | st.just(("number0", "T('-3.5')")), prefix_forms, max_leaves=6).map(
        lambda forms: oracle(forms, numbers=["-3.5"])
    ),
)


@given(RUNS)
def test_the_oracle_is_accepted_and_every_single_change_is_refused(case):
    text, trace, output, fields = case
    assert fault(text, trace, output, **fields) is None
    for step, row in enumerate(trace):
        assert fault(text, trace[:step] + trace[step + 1 :], output, **fields) == ("TRACE_LENGTH", None)
        changes = [{"index": step + 1}]
        changes += [{"op": op} for op in ("add", "sub", "mul", "div", "floordiv", "mod", "pow", "neg")]
        for place in range(len(row["operands"]) + 1):
            for part, change in ((0, 1), (0, -1), (1, 1), (1, -1)):
                values = copy.deepcopy([*row["operands"], row["result"]])
                values[place][part] += change
                changes.append({"operands": values[:-1], "result": values[-1]})
        for changed in ({**row, **change} for change in changes):
            if changed != row:
                found = fault(text, [*trace[:step], changed, *trace[step + 1 :]], output, **fields)
                assert found is not None and found[1] == step
    assert fault(text, trace, [output[0] + output[1], output[1]], **fields) == ("TRACE_OUTPUT", None)
