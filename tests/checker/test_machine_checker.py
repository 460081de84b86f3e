"""Each bad trace is a literal one with a known defect; tests assert the code and the step."""

import operator

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from instrument.checker.failure import CheckFailure
from instrument.checker.machine import check

BOUND = 10**18


def do(op, dst, src):
    return {"op": op, "dst": dst, "src": src}


def when(cmp, left, right, then):
    return {"op": "if", "cmp": cmp, "left": left, "right": right, "then": then}


def repeat(count, *body, **fields):
    return {"op": "repeat", "count": count, "body": list(body), **fields}


def make_item(start, *program, **fields):
    return {"input": start, "program": list(program), "output_register": "a", **fields}


def rows(*steps):
    return [{"index": index, "at": at, "value": value} for index, (at, value) in enumerate(steps)]


def fault(item, trace, output):
    try:
        check(item, trace, output)
    except CheckFailure as failure:
        assert 0 < len(failure.message) < 300
        return failure.code, failure.step
    return None


ITEM = make_item(
    {"a": 1, "n": 2},
    repeat("n", when("eq", "i", 0, [do("add", "a", 4)]) | {"else": [do("mul", "a", -1)]}, dst="i"),
    {"op": "while", "cmp": "lt", "left": "a", "right": 0, "body": [do("add", "a", 3)]},
    do("sub", "a", "i"),
)
REPEAT = [(0, True), (1, True), (2, 5), (0, True), (1, False), (3, -5), (0, False)]
STEPS = [*REPEAT, (4, True), (5, -2), (4, True), (5, 1), (4, False), (6, 0)]


def test_a_valid_trace_is_accepted_and_nothing_is_changed():
    trace = rows(*STEPS)
    assert fault(ITEM, trace, 0) is None
    assert (trace, ITEM["input"]) == (rows(*STEPS), {"a": 1, "n": 2})


@pytest.mark.parametrize(
    ("trace", "expected"),
    [
        (None, ("TRACE_LENGTH", None)),
        (tuple(rows(*STEPS)), ("TRACE_LENGTH", None)),
        ([], ("TRACE_LENGTH", None)),
        (rows(*STEPS[:-1]), ("TRACE_LENGTH", None)),
        (rows(*STEPS, (6, -1)), ("TRACE_LENGTH", 13)),
        ([[0, 0, True]], ("TRACE_SHAPE", 0)),
        ([{"index": 0, "at": 0, "value": True, "note": 0}], ("TRACE_SHAPE", 0)),
        ([*rows((0, True)), {"index": 1, "at": 1, "note": True}], ("TRACE_SHAPE", 1)),
        ([{"index": 1, "at": 1, "value": 1}], ("TRACE_INDEX", 0)),
        ([{"index": False, "at": 0, "value": True}], ("TRACE_INDEX", 0)),
        (rows((0, True), (True, True)), ("TRACE_CONTROL", 1)),
        (rows((1, None)), ("TRACE_CONTROL", 0)),
        (rows((0, 1)), ("TRACE_STATE", 0)),
        (rows(*STEPS[:2], (2, 5.0)), ("TRACE_STATE", 2)),
        (rows(*STEPS[:10], (5, True)), ("TRACE_STATE", 10)),
        (rows(*STEPS[:2], (2, 6)), ("TRACE_TRANSITION", 2)),
        pytest.param(rows((0, True), (1, False), (3, -1)), ("TRACE_CONTROL", 1), id="wrong outcome"),
        pytest.param(rows((0, True), (1, True), (3, -1)), ("TRACE_CONTROL", 2), id="wrong branch"),
        pytest.param(rows(*STEPS[:3], (0, False)), ("TRACE_CONTROL", 3), id="skipped turn"),
        pytest.param(rows(*STEPS[:6], (0, True)), ("TRACE_CONTROL", 6), id="extra turn"),
        pytest.param(rows(*STEPS[:9], (4, False)), ("TRACE_CONTROL", 9), id="while left early"),
    ],
)
def test_a_defect_is_refused_at_its_step(trace, expected):
    assert fault(ITEM, trace, 0) == expected


@pytest.mark.parametrize(
    ("op", "old", "operand", "new"),
    [
        ("set", 3, -2, -2),
        ("add", -7, -2, -9),
        ("sub", -7, -2, -5),
        ("mul", -7, -2, 14),
        ("mul", -7, 0, 0),
        *[("floordiv", *case) for case in [(-7, 2, -4), (7, -2, -4), (-7, -2, 3), (-6, 2, -3), (6, -2, -3)]],
        *[("mod", *case) for case in [(-7, 3, 2), (7, -3, -2), (-7, -3, -1), (-6, 3, 0), (6, -3, 0)]],
        *[("min", *case) for case in [(-7, -2, -7), (-2, -7, -7)]],
        *[("max", *case) for case in [(-7, -2, -2), (-2, -7, -2)]],
        ("floordiv", 0, 0, None),
        ("mod", -7, 0, None),
    ],
)
def test_an_instruction_admits_only_its_result(op, old, operand, new):
    for src in (operand, "b"):
        item = make_item({"a": old, "b": operand}, do(op, "a", src))
        for value in range(-20, 21):
            assert fault(item, rows((0, value)), value) == (None if value == new else ("TRACE_TRANSITION", 0))


@pytest.mark.parametrize("cmp", ["lt", "le", "gt", "ge", "eq", "ne"])
@pytest.mark.parametrize("left", [-3, -2, -1])
def test_a_comparison_admits_only_its_outcome(cmp, left):
    item = make_item({"a": left}, when(cmp, "a", -2, [do("add", "a", 0)]))
    taken, skipped = rows((0, True), (1, left)), rows((0, False))
    good, bad = (taken, skipped) if getattr(operator, cmp)(left, -2) else (skipped, taken)
    assert (fault(item, good, left), fault(item, bad, left)) == (None, ("TRACE_CONTROL", 0))


@pytest.mark.parametrize(
    ("statement", "value", "expected"),
    [
        (do("set", "x", 0), 0, None),
        (do("set", "a", "x"), 0, ("TRACE_TRANSITION", 0)),
        (do("mul", "x", 0), 0, ("TRACE_TRANSITION", 0)),
        (do("add", "a", "x"), 0, ("TRACE_TRANSITION", 0)),
        (when("ne", "x", 0, [do("set", "a", 0)]), False, ("TRACE_CONTROL", 0)),
        (when("eq", 0, "x", [do("set", "a", 0)]), False, ("TRACE_CONTROL", 0)),
        (repeat("x", do("set", "a", 0)), False, ("TRACE_CONTROL", 0)),
    ],
)
def test_a_register_with_no_value_can_only_be_set(statement, value, expected):
    assert fault(make_item({"a": 0}, statement), rows((0, value)), 0) == expected


@pytest.mark.parametrize("count", [0, -1])
def test_a_repeat_with_no_turn_leaves_its_counter(count):
    assert fault(make_item({"a": 7}, repeat(count, do("set", "a", 0), dst="a")), rows((0, False)), 7) is None


def test_the_body_changes_neither_the_count_nor_the_next_turns_number():
    item = make_item({"a": 2}, repeat("a", do("add", "a", 10), dst="a"))
    assert fault(item, rows((0, True), (1, 10), (0, True), (1, 11), (0, False)), 11) is None


def test_an_inner_repeat_reads_its_count_at_each_entry():
    item = make_item({"a": 1}, repeat(2, repeat("a", do("add", "a", 1))))
    first = [(0, True), (1, True), (2, 2), (1, False)]
    second = [(0, True), (1, True), (2, 3), (1, True), (2, 4), (1, False)]
    assert fault(item, rows(*first, *second, (0, False)), 4) is None


@pytest.mark.parametrize("sign", [1, -1])
def test_the_magnitude_bound(sign):
    at, past = sign * BOUND, sign * (BOUND + 1)
    assert fault(make_item({"a": at - sign}, do("add", "a", sign)), rows((0, at)), at) is None
    assert fault(make_item({"a": at}, do("add", "a", sign)), rows((0, past)), past) == ("TRACE_STATE", 0)


@pytest.mark.parametrize(("fields", "fuel"), [({}, 10_000), ({"fuel": 1}, 1), ({"fuel": 100_000}, 100_000)])
def test_the_fuel(fields, fuel):
    for length, expected in [(fuel, None), (fuel + 1, ("TRACE_LENGTH", None))]:
        item = make_item({}, *[do("set", "a", 0)] * length, **fields)
        assert fault(item, rows(*[(at, 0) for at in range(length)]), 0) == expected


def test_the_deepest_nesting():
    statement = do("add", "a", 1)
    for _ in range(12):
        statement = repeat(1, statement)
    trace = rows(*[(at, True) for at in range(12)], (12, 1), *[(at, False) for at in reversed(range(12))])
    assert fault(make_item({"a": 0}, statement), trace, 1) is None


@pytest.mark.parametrize("output", [-4, 0, 6, True, 1.0, "1", None])
def test_the_output_is_the_least_residue(output):
    item = make_item({}, do("set", "a", -4), modulus=5)
    assert fault(item, rows((0, -4)), 1) is None
    assert fault(item, rows((0, -4)), output) == ("TRACE_OUTPUT", None)


@pytest.mark.parametrize("output", [0, None])
def test_an_output_register_with_no_value_has_no_output(output):
    assert fault(make_item({}, do("set", "b", 0)), rows((0, 0)), output) == ("TRACE_OUTPUT", None)


VALUES = st.integers(-6, 14) | st.integers() | st.sampled_from([True, False, None, 0.0, 1.0, "0", [], {}])


@given(st.integers(0, len(STEPS) - 1), st.sampled_from(["index", "at", "value"]), VALUES)
def test_any_changed_field_is_refused_at_its_row(step, field, value):
    trace = rows(*STEPS)
    assume(repr(value) != repr(trace[step][field]))
    trace[step][field] = value
    assert fault(ITEM, trace, 0)[1] == step


@given(st.integers(0, len(STEPS) - 1), st.sampled_from(STEPS))
def test_any_dropped_or_added_row_is_refused_even_if_renumbered(step, extra):
    assert fault(ITEM, rows(*STEPS[:step], *STEPS[step + 1 :]), 0) is not None
    assert fault(ITEM, rows(*STEPS[:step], extra, *STEPS[step:]), 0) is not None


@given(VALUES.filter(lambda value: repr(value) != "0"))
def test_any_changed_output_is_refused(output):
    assert fault(ITEM, rows(*STEPS), output) == ("TRACE_OUTPUT", None)
