"""The whole of each refusal by the two-register checker: code, step and message."""

import pytest

from instrument.checker.two_register import check
from tests.checker.faults import DESCRIPTIONS, fault

ROW = "expected a dict with exactly the keys index, before and after"
STATES = "expected two dicts with exactly the keys a and b"
ITEM = {
    "input": {"a": 2, "b": 3},
    "program": [{"op": "add", "dst": "a", "src": "b"}, {"op": "mod", "dst": "b", "src": 2}],
    "output_register": "b",
}
FIRST = {"index": 0, "before": {"a": 2, "b": 3}, "after": {"a": 5, "b": 3}}
SECOND = {"index": 1, "before": {"a": 5, "b": 3}, "after": {"a": 5, "b": 1}}


@pytest.mark.parametrize(
    ("row", "code", "message"),
    [
        ([1, 2, 3], "TRACE_SHAPE", f"the row is a list of length 3; {ROW}"),
        (dict.fromkeys("xyz"), "TRACE_SHAPE", f"the row has an unknown key; {ROW}"),
        (SECOND | {"index": 7}, "TRACE_INDEX", "index is 7; expected 1"),
        (SECOND | {"before": 7}, "TRACE_STATE", f"before is 7 and after is a dict of size 2; {STATES}"),
        (
            SECOND | {"after": {"a": 5, "c": 1}},
            "TRACE_STATE",
            f"before or after has an unknown key; {STATES}",
        ),
        (
            SECOND | {"after": {"a": 10_001, "b": 1}},
            "TRACE_STATE",
            "before is {a: 5, b: 3} and after is {a: 10001, b: 1}; expected integers from -10000 to 10000",
        ),
        (
            SECOND | {"before": {"a": 6, "b": 4}},
            "TRACE_BEFORE",
            "before is {a: 6, b: 4}; expected {a: 5, b: 3}, the previous row's after",
        ),
        (
            SECOND | {"after": {"a": 6, "b": 0}},
            "TRACE_TRANSITION",
            "after is {a: 6, b: 0}; expected the result of 'mod b 2' on {a: 5, b: 3}, "
            "with the other register unchanged",
        ),
    ],
)
def test_a_faulty_row(row, code, message):
    assert fault(check, ITEM, [FIRST, row], 1) == (code, 1, message)


def test_the_first_row_starts_from_the_input():
    message = "before is {a: 3, b: 2}; expected {a: 2, b: 3}, the input"
    trace = [FIRST | {"before": {"a": 3, "b": 2}}, SECOND]
    assert fault(check, ITEM, trace, 1) == ("TRACE_BEFORE", 0, message)


def test_a_short_trace():
    message = "the trace is a list of length 1; expected a list of length 2, one row per instruction"
    assert fault(check, ITEM, [FIRST], 1) == ("TRACE_LENGTH", None, message)


@pytest.mark.parametrize(("output", "words"), [*DESCRIPTIONS, ((1,), "not a plain integer")])
def test_a_wrong_output_is_described(output, words):
    message = f"the output is {words}; expected 1, the last value of register b"
    assert fault(check, ITEM, [FIRST, SECOND], output) == ("TRACE_OUTPUT", None, message)


def test_an_unknown_op_has_no_result():
    item = ITEM | {"program": [ITEM["program"][0], {"op": "rem", "dst": "b", "src": 2}]}
    assert fault(check, item, [FIRST, SECOND], 1)[:2] == ("TRACE_TRANSITION", 1)
