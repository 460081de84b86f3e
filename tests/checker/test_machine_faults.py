"""The whole of each refusal by the register-machine and suite checkers: code, step and message."""

import pytest

from instrument.checker import machine, suite
from tests.checker.faults import DESCRIPTIONS, explode, fault, meddling

ROW = "expected a dict with exactly the keys index, at and value"
ENTRY = "expected a dict with exactly the keys index and steps"
BOUND = 10**18
ADD = {"op": "add", "dst": "a", "src": "b"}
TEST = {"op": "if", "cmp": "lt", "left": "a", "right": "b", "then": [ADD]}
ITEM = {"input": {"a": 2, "b": 3}, "program": [TEST], "output_register": "a"}
SUITE = {
    "parameters": ["a", "b"],
    "pairs": [{"arguments": [4, 1]}, {"arguments": [2, 3]}],
    "program": [TEST],
    "output_register": "a",
}


def rows(*steps):
    return [{"index": index, "at": at, "value": value} for index, (at, value) in enumerate(steps)]


FIRST, SECOND = TRACE = rows((0, True), (1, 5))
RUNS = [{"index": 0, "steps": rows((0, False))}, {"index": 1, "steps": TRACE}]


@pytest.mark.parametrize(
    ("row", "code", "message"),
    [
        ([1, 1, 5], "TRACE_SHAPE", f"the row is a list of length 3; {ROW}"),
        (dict.fromkeys("xyz"), "TRACE_SHAPE", f"the row has an unknown key; {ROW}"),
        (meddling(SECOND, explode), "TRACE_SHAPE", f"the row has an unknown key; {ROW}"),
        (SECOND | {"index": 7}, "TRACE_INDEX", "index is 7; expected 1"),
        (SECOND | {"at": 7}, "TRACE_CONTROL", "at is 7; statement 1 runs next"),
        (
            SECOND | {"value": BOUND + 1},
            "TRACE_STATE",
            f"value is {BOUND + 1}; expected an integer from -{BOUND} to {BOUND}",
        ),
        (
            SECOND | {"value": 6},
            "TRACE_TRANSITION",
            "value is 6, which does not follow from 'add a b' where dst is 2 and src is 3",
        ),
    ],
    ids=["list", "keys", "foreign keys", "index", "at", "magnitude", "result"],
)
def test_a_faulty_row(row, code, message):
    assert fault(machine.check, ITEM, [FIRST, row], 5) == (code, 1, message)


@pytest.mark.parametrize(
    ("trace", "code", "step", "message"),
    [
        (7, "TRACE_LENGTH", None, "the trace is 7; expected a list of at most 10000 rows"),
        ([FIRST], "TRACE_LENGTH", None, "the trace ends before the program does; statement 1 is next"),
        ([*TRACE, SECOND], "TRACE_LENGTH", 2, "the trace goes on after the program has ended"),
        (rows((0, 1)), "TRACE_STATE", 0, "value is 1; expected true or false"),
        (
            rows((0, False)),
            "TRACE_CONTROL",
            0,
            "value is False; the if at statement 0 tests '2 lt 3', which is True",
        ),
    ],
)
def test_a_faulty_course(trace, code, step, message):
    assert fault(machine.check, ITEM, trace, 5) == (code, step, message)


@pytest.mark.parametrize(
    ("steps", "test"),
    [([(0, False)], "'0 lt 3'"), ([(0, True), (1, 5), (0, False)], "'1 lt 3'")],
)
def test_a_repeat_compares_its_turns_with_its_count(steps, test):
    item = ITEM | {"program": [{"op": "repeat", "count": "b", "body": [ADD]}]}
    message = f"value is False; the repeat at statement 0 tests {test}, which is True"
    assert fault(machine.check, item, rows(*steps), 5) == ("TRACE_CONTROL", len(steps) - 1, message)


def test_a_register_with_no_value_is_named_as_such():
    item = ITEM | {"input": {"b": 3}}
    message = "statement 0 reads a register that has no value"
    assert fault(machine.check, item, TRACE, 5) == ("TRACE_CONTROL", 0, message)
    message = "value is 3, which does not follow from 'add a b' where dst has no value and src is 3"
    item |= {"program": [ADD]}
    assert fault(machine.check, item, rows((0, 3)), 3) == ("TRACE_TRANSITION", 0, message)


def test_a_product_is_exact_where_a_float_would_round():
    item = ITEM | {"input": {"a": 2**53 + 1, "b": 3}, "program": [ADD | {"op": "mul"}]}
    true, rounded = 3 * (2**53 + 1), 3 * 2**53
    assert fault(machine.check, item, rows((0, true)), true) is None
    assert fault(machine.check, item, rows((0, rounded)), rounded)[:2] == ("TRACE_TRANSITION", 0)


def test_an_unknown_op_has_no_result():
    item = ITEM | {"program": [ADD | {"op": "greatest"}]}
    assert fault(machine.check, item, rows((0, 3)), 3)[:2] == ("TRACE_TRANSITION", 0)


@pytest.mark.parametrize(("output", "words"), [*DESCRIPTIONS, ((5,), "not plain JSON")])
def test_a_wrong_output_is_described(output, words):
    message = f"the output is {words}; at the end, register a is 5"
    assert fault(machine.check, ITEM, TRACE, output) == ("TRACE_OUTPUT", None, message)


def test_a_multiple_of_the_modulus_has_the_output_zero():
    item = ITEM | {"modulus": 5}
    message = "the output is 5; at the end, register a is 5, to be taken modulo 5"
    assert fault(machine.check, item, TRACE, 0) is None
    assert fault(machine.check, item, TRACE, 5) == ("TRACE_OUTPUT", None, message)


@pytest.mark.parametrize(
    ("entry", "code", "message"),
    [
        ([1, TRACE], "TRACE_SHAPE", f"the entry is a list of length 2; {ENTRY}"),
        (dict.fromkeys("xy"), "TRACE_SHAPE", f"the entry has an unknown key; {ENTRY}"),
        (meddling(RUNS[1], explode), "TRACE_SHAPE", f"the entry has an unknown key; {ENTRY}"),
        ({"index": 7, "steps": TRACE}, "TRACE_INDEX", "index is 7; expected 1"),
        (
            {"index": 1, "steps": []},
            "TRACE_LENGTH",
            "pair 1: the trace ends before the program does; statement 0 is next",
        ),
        (
            {"index": 1, "steps": rows((1, 5))},
            "TRACE_CONTROL",
            "pair 1, row 0: at is 1; statement 0 runs next",
        ),
    ],
    ids=["list", "keys", "foreign keys", "index", "run", "row"],
)
def test_a_faulty_entry_of_a_suite(entry, code, message):
    assert fault(suite.check, SUITE, [RUNS[0], entry], [4, 5]) == (code, 1, message)


def test_a_suite_trace_of_the_wrong_length():
    message = "the trace is a list of length 1; expected a list of length 2, one entry per pair that runs"
    assert fault(suite.check, SUITE, RUNS[:1], [4, 5]) == ("TRACE_LENGTH", None, message)


@pytest.mark.parametrize(
    ("output", "step", "message"),
    [
        ([4], None, "the output is a list of length 1; expected a list of length 2, one value per pair"),
        ([4, 6], 1, "pair 1: the output is 6; at the end, register a is 5"),
    ],
)
def test_a_faulty_output_of_a_suite(output, step, message):
    assert fault(suite.check, SUITE, RUNS, output) == ("TRACE_OUTPUT", step, message)


def test_an_output_for_a_suite_with_no_program():
    message = "the output is 7; expected None, as there is no program to run"
    assert fault(suite.check, {"pairs": SUITE["pairs"]}, [], 7) == ("TRACE_OUTPUT", None, message)


@pytest.mark.parametrize("arguments", [[2], [2, 3, 4]])
def test_arguments_that_do_not_fit_the_parameters_are_the_callers_error(arguments):
    item = SUITE | {"pairs": [SUITE["pairs"][0], {"arguments": arguments}]}
    with pytest.raises(ValueError):
        suite.check(item, RUNS, [4, 5])


def test_no_entry_goes_unchecked_if_the_pairs_change_during_the_check():
    pairs = list(SUITE["pairs"])

    def drop_the_second_pair():
        del pairs[1:]

    with pytest.raises(ValueError):
        suite.check(SUITE | {"pairs": pairs}, [meddling(RUNS[0], drop_the_second_pair), None], [4])


def test_a_key_that_empties_the_trace_changes_no_verdict():
    trace = []
    trace += meddling(FIRST, trace.clear), SECOND
    assert fault(machine.check, ITEM, trace, 5) is None
    trace += meddling(RUNS[0], trace.clear), RUNS[1]
    assert fault(suite.check, SUITE, trace, [4, 5]) is None
