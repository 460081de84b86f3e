"""Each bad trace is a valid, literal one with a known defect; tests assert the code and the step."""

import pickle
from collections import OrderedDict
from typing import Any

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from instrument.checker.failure import CheckFailure
from instrument.checker.two_register import check

Fault = tuple[str, int | None]
Path = tuple[int | str, ...]


def make_item(a: int, b: int, *program: tuple[str, str, int | str], output: str = "a") -> dict[str, Any]:
    return {
        "input": {"a": a, "b": b},
        "program": [{"op": op, "dst": dst, "src": src} for op, dst, src in program],
        "output_register": output,
    }


ITEM = make_item(
    1,
    1,
    ("mul", "a", "b"),
    ("add", "b", 4),
    ("sub", "a", "b"),
    ("mul", "b", "a"),
    ("mod", "b", 7),
    ("set", "a", -3),
    ("add", "a", "a"),
    ("sub", "b", "a"),
    output="b",
)
OUTPUT = 7


def valid_trace() -> list[Any]:
    return [
        {"index": 0, "before": {"a": 1, "b": 1}, "after": {"a": 1, "b": 1}},
        {"index": 1, "before": {"a": 1, "b": 1}, "after": {"a": 1, "b": 5}},
        {"index": 2, "before": {"a": 1, "b": 5}, "after": {"a": -4, "b": 5}},
        {"index": 3, "before": {"a": -4, "b": 5}, "after": {"a": -4, "b": -20}},
        {"index": 4, "before": {"a": -4, "b": -20}, "after": {"a": -4, "b": 1}},
        {"index": 5, "before": {"a": -4, "b": 1}, "after": {"a": -3, "b": 1}},
        {"index": 6, "before": {"a": -3, "b": 1}, "after": {"a": -6, "b": 1}},
        {"index": 7, "before": {"a": -6, "b": 1}, "after": {"a": -6, "b": 7}},
    ]


def look_up(value: Any, path: Path) -> Any:
    for key in path:
        value = value[key]
    return value


def changed(path: Path, value: object) -> list[Any]:
    trace = valid_trace()
    look_up(trace, path[:-1])[path[-1]] = value
    return trace


def fault(trace: object, output: object = OUTPUT, item: dict[str, Any] = ITEM) -> Fault | None:
    try:
        check(item, trace, output)
    except CheckFailure as failure:
        assert "expected" in failure.message and len(failure.message) < 300
        return failure.code, failure.step
    return None


class Foreign:
    """Collides with a field name as a dict key, and can be neither compared nor printed."""

    def __init__(self, name: str = "") -> None:
        self.name = name

    def __hash__(self) -> int:
        return hash(self.name)

    def __eq__(self, other: object) -> bool:
        raise RuntimeError("compared")

    def __repr__(self) -> str:
        raise RuntimeError("printed")


class IntSubclass(int):
    pass


class ListSubclass(list[Any]):
    pass


ONES = {"a": 1, "b": 1}
WRONG_EVERYWHERE = [
    pytest.param(True, id="bool"),
    pytest.param(1.0, id="float"),
    pytest.param(float("nan"), id="nan"),
    pytest.param("1", id="digit"),
    pytest.param("x" * 10_000, id="long-string"),
    pytest.param(None, id="none"),
    pytest.param([], id="list"),
    pytest.param({}, id="dict"),
    pytest.param(10**5000, id="huge"),
    pytest.param(-(10**5000), id="huge-negative"),
    pytest.param(IntSubclass(1), id="int-subclass"),
    pytest.param(Foreign(), id="foreign"),
]


def test_valid_trace_is_accepted_and_left_alone() -> None:
    trace = valid_trace()
    assert fault(trace) is None
    assert trace == valid_trace()


def test_key_order_is_free() -> None:
    assert fault(changed((1,), {"after": {"b": 5, "a": 1}, "before": ONES, "index": 1})) is None


@pytest.mark.parametrize(
    "trace",
    [valid_trace()[:-1], [*valid_trace(), None], tuple(valid_trace()), ListSubclass(valid_trace())],
)
def test_length(trace: object) -> None:
    assert fault(trace) == ("TRACE_LENGTH", None)


@pytest.mark.parametrize(
    "row",
    [
        {"index": 0, "before": ONES},
        {"index": 0, "before": ONES, "after": ONES, "note": 0},
        {"step": 0, "before": ONES, "after": ONES},
        {"index": 0, "prior": ONES, "after": ONES},
        {"index": 9, "before": ONES, "next": ONES},
        {Foreign("index"): 0, "before": ONES, "after": ONES},
        OrderedDict(index=0, before=ONES, after=ONES),
    ],
)
def test_shape(row: object) -> None:
    assert fault(changed((0,), row)) == ("TRACE_SHAPE", 0)


@pytest.mark.parametrize("index", [0, 2, -1])
def test_index(index: int) -> None:
    assert fault(changed((1, "index"), index)) == ("TRACE_INDEX", 1)


@pytest.mark.parametrize("side", ["before", "after"])
@pytest.mark.parametrize(
    "state",
    [
        {"a": 1},
        {"a": 1, "b": 1, "c": 1},
        {"a": 1, "c": 1},
        {"c": 1, "b": 1},
        {Foreign("a"): 1, "b": 1},
        OrderedDict(a=1, b=1),
    ],
)
def test_state_keys(side: str, state: object) -> None:
    assert fault(changed((0, side), state)) == ("TRACE_STATE", 0)


@pytest.mark.parametrize("value", WRONG_EVERYWHERE)
def test_wrong_value_in_each_place(value: object) -> None:
    assert fault(value) == ("TRACE_LENGTH", None)
    assert fault(changed((1,), value)) == ("TRACE_SHAPE", 1)
    assert fault(changed((1, "index"), value)) == ("TRACE_INDEX", 1)
    for side in ("before", "after"):
        assert fault(changed((0, side), value)) == ("TRACE_STATE", 0)
        assert fault(changed((0, side, "a"), value)) == ("TRACE_STATE", 0)
        assert fault(changed((0, side, "b"), value)) == ("TRACE_STATE", 0)
    trace = [{"index": 0, "before": ONES, "after": ONES}]
    assert fault(trace, value, make_item(1, 1, ("set", "a", 1))) == ("TRACE_OUTPUT", None)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("register", ["a", "b"])
@pytest.mark.parametrize(("side", "code"), [("before", "TRACE_BEFORE"), ("after", "TRACE_TRANSITION")])
def test_magnitude_limit_in_each_place(side: str, code: str, register: str, sign: int) -> None:
    assert fault(changed((2, side, register), sign * 10_000)) == (code, 2)
    assert fault(changed((2, side, register), sign * 10_001)) == ("TRACE_STATE", 2)


@pytest.mark.parametrize(("extra", "expected"), [(0, None), (1, ("TRACE_STATE", 4))])
def test_true_run_at_and_past_the_limit(extra: int, expected: Fault | None) -> None:
    item = make_item(
        5, -1, ("add", "a", "a"), ("mul", "a", "a"), ("mul", "a", "a"), ("mul", "b", "a"), ("add", "a", extra)
    )
    trace = [
        {"index": 0, "before": {"a": 5, "b": -1}, "after": {"a": 10, "b": -1}},
        {"index": 1, "before": {"a": 10, "b": -1}, "after": {"a": 100, "b": -1}},
        {"index": 2, "before": {"a": 100, "b": -1}, "after": {"a": 10_000, "b": -1}},
        {"index": 3, "before": {"a": 10_000, "b": -1}, "after": {"a": 10_000, "b": -10_000}},
        {"index": 4, "before": {"a": 10_000, "b": -10_000}, "after": {"a": 10_000 + extra, "b": -10_000}},
    ]
    assert fault(trace, 10_000 + extra, item) == expected


@pytest.mark.parametrize("step", [0, 3, 7])
@pytest.mark.parametrize("register", ["a", "b"])
def test_before(step: int, register: str) -> None:
    assert fault(changed((step, "before", register), 2)) == ("TRACE_BEFORE", step)


@pytest.mark.parametrize(("dst", "other"), [("a", "b"), ("b", "a")])
@pytest.mark.parametrize(
    ("old", "op", "src", "result"),
    [
        (7, "set", -2, -2),
        (7, "set", "dst", 7),
        (7, "set", "other", 3),
        (7, "add", -2, 5),
        (7, "add", "dst", 14),
        (7, "add", "other", 10),
        (7, "sub", -2, 9),
        (7, "sub", "dst", 0),
        (7, "sub", "other", 4),
        (7, "mul", -2, -14),
        (7, "mul", 0, 0),
        (0, "mul", 4, 0),
        (0, "mul", "dst", 0),
        (-5, "mul", "dst", 25),
        (-7, "mul", "other", -21),
        (7, "mod", 2, 1),
        (-7, "mod", 3, 2),
        (-9, "mod", 9, 0),
        (-1, "mod", 9, 8),
    ],
)
def test_only_the_true_result_is_accepted(
    old: int, op: str, src: int | str, result: int, dst: str, other: str
) -> None:
    before = {dst: old, other: 3}
    source = dst if src == "dst" else other if src == "other" else src
    item = make_item(before["a"], before["b"], (op, dst, source), output=dst)
    for new in range(-30, 31):
        for kept in (2, 3, 4):
            trace = [{"index": 0, "before": before, "after": {dst: new, other: kept}}]
            expected = None if (new, kept) == (result, 3) else ("TRACE_TRANSITION", 0)
            assert fault(trace, new, item) == expected


@pytest.mark.parametrize("output", [6, 8, -6, 1])
def test_output(output: int) -> None:
    assert fault(valid_trace(), output) == ("TRACE_OUTPUT", None)


def test_first_fault_wins() -> None:
    trace = valid_trace()
    assert fault(trace, 0) == ("TRACE_OUTPUT", None)
    trace[7] = None
    assert fault(trace, 0) == ("TRACE_SHAPE", 7)
    trace[2]["after"]["a"] = 0
    assert fault(trace, 0) == ("TRACE_TRANSITION", 2)
    trace[2]["before"]["a"] = 0
    assert fault(trace, 0) == ("TRACE_BEFORE", 2)
    trace[2]["after"]["b"] = None
    assert fault(trace, 0) == ("TRACE_STATE", 2)
    trace[2]["index"] = 0
    assert fault(trace, 0) == ("TRACE_INDEX", 2)
    del trace[2]["after"]
    assert fault(trace, 0) == ("TRACE_SHAPE", 2)
    assert fault(trace[:-1], 0) == ("TRACE_LENGTH", None)


def test_a_key_that_empties_the_trace_cannot_skip_rows() -> None:
    class Emptying(str):
        __hash__ = str.__hash__

        def __eq__(self, other: object) -> bool:
            trace.clear()
            return True

    trace = changed((0,), {Emptying("index"): 0, "before": ONES, "after": ONES})
    assert fault(trace, 1) == ("TRACE_OUTPUT", None)


def test_failure_says_what_was_found_and_survives_pickling() -> None:
    with pytest.raises(CheckFailure) as caught:
        check(ITEM, changed((2, "before", "b"), 6), OUTPUT)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, copy.step) == ("TRACE_BEFORE", 2)
    assert copy.message == "before is {a: 1, b: 6}; expected {a: 1, b: 5}, the previous row's after"
    assert str(copy) == copy.message


PLACES: list[Path] = [
    (),
    ("index",),
    ("before",),
    ("before", "a"),
    ("before", "b"),
    ("after",),
    ("after", "a"),
    ("after", "b"),
]
SMALL = st.integers(-21, 21)
VALUES: st.SearchStrategy[object] = st.one_of(
    SMALL,
    SMALL.map(float),
    st.integers(),
    st.sampled_from([None, True, False, "1", []]),
    st.fixed_dictionaries({"a": SMALL, "b": SMALL}),
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(step=st.integers(0, 7), place=st.sampled_from(PLACES), value=VALUES)
def test_any_single_change_is_refused_at_its_row(step: int, place: Path, value: object) -> None:
    original = look_up(valid_trace(), (step, *place))
    assume(type(value) is not type(original) or value != original)
    found = fault(changed((step, *place), value))
    assert found is not None and found[1] == step
