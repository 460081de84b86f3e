"""Each bad trace is a literal one with a known defect; tests assert the code and the pair's position."""

import pickle

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from instrument.checker.failure import CheckFailure
from instrument.checker.suite import check

# The second pair's expected value is wrong, which is no fault of the trace.
NAMED = {
    "subject": "double_gap",
    "pairs": [{"arguments": [5, 2], "expected": 6}, {"arguments": [1, 4], "expected": 0}],
}
ITEM = NAMED | {
    "parameters": ["b", "a"],
    "program": [{"op": "sub", "dst": "b", "src": "a"}, {"op": "mul", "dst": "b", "src": 2}],
    "output_register": "b",
    "fuel": 2,
}
OUTPUT = [6, -6]


def run(index, *values):
    return {"index": index, "steps": [{"index": n, "at": n, "value": v} for n, v in enumerate(values)]}


def valid_trace():
    return [run(0, 3, 6), run(1, -3, -6)]


def fault(item, trace, output):
    try:
        check(item, trace, output)
    except CheckFailure as failure:
        return failure.code, failure.step
    return None


def test_each_pair_has_its_own_full_fuel():
    assert fault(ITEM, valid_trace(), OUTPUT) is None
    assert fault(ITEM | {"fuel": 1}, valid_trace(), OUTPUT) == ("TRACE_LENGTH", 0)


@pytest.mark.parametrize("trace", [None, [], valid_trace()[:1], valid_trace() * 2, tuple(valid_trace())])
def test_there_is_one_entry_per_pair(trace):
    assert fault(ITEM, trace, OUTPUT) == ("TRACE_LENGTH", None)


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ([1, []], "TRACE_SHAPE"),
        (run(1, -3, -6) | {"note": 0}, "TRACE_SHAPE"),
        ({"index": 1, "rows": []}, "TRACE_SHAPE"),
        (run(0, -3, -6), "TRACE_INDEX"),
        (run(True, -3, -6), "TRACE_INDEX"),
        ({"index": 1, "steps": None}, "TRACE_LENGTH"),
        (run(1, -3), "TRACE_LENGTH"),
        (run(1, -3.0, -6), "TRACE_STATE"),
        (run(1, 3, 6), "TRACE_TRANSITION"),
    ],
)
def test_a_bad_entry_is_reported_at_its_pair_before_any_output(entry, code):
    assert fault(ITEM, [run(0, 3, 6), entry], [0, 0]) == (code, 1)


@pytest.mark.parametrize(
    ("output", "step"),
    [(None, None), ([6], None), ([6, -6, 0], None), ((6, -6), None), ([6.0, -6], 0), ([6, 0], 1)],
)
def test_a_bad_output_is_refused(output, step):
    assert fault(ITEM, valid_trace(), output) == ("TRACE_OUTPUT", step)


def test_the_modulus_applies_to_every_output():
    assert fault(ITEM | {"modulus": 5}, valid_trace(), [1, 4]) is None
    assert fault(ITEM | {"modulus": 5}, valid_trace(), [1, -6]) == ("TRACE_OUTPUT", 1)


def test_a_suite_with_no_program_has_no_run():
    assert fault(NAMED, [], None) is None
    assert fault(NAMED, valid_trace(), None) == fault(NAMED, None, None) == ("TRACE_LENGTH", None)
    assert fault(NAMED, [], []) == ("TRACE_OUTPUT", None)


def test_a_failure_names_pair_and_row_and_survives_pickling():
    with pytest.raises(CheckFailure) as caught:
        check(ITEM, [run(0, 3, 6), run(1, 3, 6)], OUTPUT)
    failure = pickle.loads(pickle.dumps(caught.value))
    assert (failure.code, failure.step) == ("TRACE_TRANSITION", 1)
    assert failure.message.startswith("pair 1, row 0: ")


VALUES = st.integers(-7, 7) | st.integers() | st.sampled_from([True, False, None, 0.0, 1.0, "0", [], {}])


@given(st.integers(0, 1), st.data(), VALUES)
def test_any_changed_field_is_refused_at_its_pair(position, data, value):
    trace = valid_trace()
    holder = data.draw(st.sampled_from([trace[position], *trace[position]["steps"]]))
    field = data.draw(st.sampled_from(sorted(holder)))
    assume(repr(value) != repr(holder[field]))
    holder[field] = value
    assert fault(ITEM, trace, OUTPUT)[1] == position
