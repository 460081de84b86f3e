"""A register program as data: the rules on it, its run, and its trace as a table."""

from unittest.mock import ANY

import pytest

from instrument.core.findings import Finding
from instrument.languages.interface import TraceTable
from instrument.languages.machine import RegisterMachine, bounds
from instrument.languages.machine.program_parser import read_listing
from tests.languages.places import faults, step

MACHINE = RegisterMachine()
ADD = step("add", "a", 1)
TURNS = """\
b = 0
a = 5
for i in range(2):
    if i == 0:
        a -= 1
    else:
        for _ in range(1):
            a *= 3
while b < 0:
    b = 1
if a < 0:
    a = 0
print(a % 5)
"""


def item(lines, output="a"):
    return read_listing(f"{lines}\nprint({output})")


def test_a_run_records_each_step_under_the_number_of_its_statement():
    program = read_listing(TURNS)
    trace, output = MACHINE.run(program)
    steps = [(0, True), (1, True), (2, 4), (0, True), (1, False), (3, True), (4, 12), (3, False)]
    steps += [(0, False), (5, False), (7, False)]
    assert trace == [{"at": at, "index": index, "value": value} for index, (at, value) in enumerate(steps)]
    assert (output, MACHINE.steps(trace), program["input"]) == (2, 11, {"a": 5, "b": 0})


def test_a_table_shows_each_step_at_its_depth():
    program = read_listing(TURNS)
    rows = (
        ("", "input", "a = 5, b = 0"),
        ("0", "for i in range(2):", "turn 1: i = 0"),
        ("1", "    if i == 0:", "true"),
        ("2", "        a -= 1", "a = 4"),
        ("3", "for i in range(2):", "turn 2: i = 1"),
        ("4", "    if i == 0:", "false: else"),
        ("5", "        for _ in range(1):", "turn 1"),
        ("6", "            a *= 3", "a = 12"),
        ("7", "        for _ in range(1):", "ends after 1 turn"),
        ("8", "for i in range(2):", "ends after 2 turns"),
        ("9", "while b < 0:", "ends after 0 turns"),
        ("10", "if a < 0:", "false: skipped"),
    )
    table = MACHINE.tabulate(program, *MACHINE.run(program))
    assert table == TraceTable(("step", "statement", "effect"), rows, "a % 5 = 2")


@pytest.mark.parametrize(
    ("lines", "output"),
    [
        ("a = -7\na //= 2", -4),
        ("a = -7\na %= 3", 2),
        ("a = 7\na *= 0", 0),
        ("b = 7\na = b", 7),
        ("a = 1\nwhile a < 9: a *= 2", 16),
        ("a = 1\nfor _ in range(-1): a = 0", 1),
        (f"a = {1 - 10**18}\na -= 1", -(10**18)),
    ],
)
def test_a_run_gives_what_python_would(lines, output):
    assert MACHINE.run(item(lines))[1] == output


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("a += t", "UNSET_REGISTER"),
        ("t += a", "UNSET_REGISTER"),
        ("if t < 1: a = 1", "UNSET_REGISTER"),
        ("while 1 < t: a = 1", "UNSET_REGISTER"),
        ("for _ in range(t): a = 1", "UNSET_REGISTER"),
        ("a //= 0", "DIVISION_BY_ZERO"),
        ("a %= 0", "DIVISION_BY_ZERO"),
        (f"a += {10**18}", "STATE_LIMIT"),
    ],
)
def test_a_run_stops_at_the_statement_that_has_no_result(line, code):
    found = faults(MACHINE.run, item(f"a = 0\na += 1\n{line}"))
    assert found == [Finding(code, ANY, pointer=("program", 1))]


def test_an_output_that_was_never_set_is_refused():
    found = faults(MACHINE.run, item("a = 0\nif a > 0: t = 1", "t"))
    assert found == [Finding("UNSET_REGISTER", ANY, pointer=("output_register",))]


def test_fuel_is_the_most_steps_that_a_run_may_take(monkeypatch):
    monkeypatch.setattr(bounds, "MACHINE_DEFAULT_FUEL", 2)
    program = item("a = 0\na *= 2\nif a < 1: a += 1")
    assert MACHINE.run(program | {"fuel": 3})[1] == 1
    assert faults(MACHINE.run, program) == [Finding("FUEL_LIMIT", ANY, pointer=("program", 1, "then", 0))]
    assert faults(MACHINE.run, program | {"fuel": 1})[0].message.endswith("its fuel of 1 step")


@pytest.mark.parametrize(
    ("lines", "code", "pointer"),
    [
        ("a = 1\nlambda = 1\na += 1", "REGISTER_NAME", ("input",)),
        ("a = 1\nTrue = a\nTrue = a", "REGISTER_NAME", ("program", 0, "dst")),
        ("a, b = 1, 2\nc = a\nd = a", "REGISTER_LIMIT", ("program", 1, "dst")),
        ("b = 1\nb += 1", "OUTPUT_REGISTER", ("output_register",)),
        ("a = 1\na += z", "OPERAND", ("program", 0, "src")),
        ("a = 1\nif z < 1: a = 1", "OPERAND", ("program", 0, "left")),
        ("a = 1\nif 1 < z: a = 1", "OPERAND", ("program", 0, "right")),
        ("a = 1\nfor _ in range(z): a = 1", "OPERAND", ("program", 0, "count")),
    ],
)
def test_a_rule_on_registers(monkeypatch, lines, code, pointer):
    monkeypatch.setattr(bounds, "MACHINE_REGISTERS", 3)
    assert faults(MACHINE.check_rules, item(lines)) == [Finding(code, ANY, pointer=pointer)]


@pytest.mark.parametrize("first", [step("set", "a", 1), step("set", "b", "a"), step("add", "b", 1)])
def test_a_program_may_start_with_anything_but_a_new_constant(first):
    program = {"input": {"a": 0}, "program": [first, step("set", "b", 1)], "output_register": "a"}
    assert faults(MACHINE.check_rules, program) == []
    found = faults(MACHINE.check_rules, program | {"program": [step("set", "b", 1), first]})
    assert found == [Finding("INPUT_SHAPE", ANY, pointer=("program", 0))]


@pytest.mark.parametrize(("key", "fits"), [(-1, False), (0, True), (4, True), (5, False)])
def test_a_key_lies_below_its_modulus(key, fits):
    fault = Finding("KEY_VOCABULARY", ANY, pointer=("key",))
    found = faults(MACHINE.check_rules, item("a = 1\na += 1", "a % 5") | {"key": key})
    assert found == ([] if fits else [fault])


@pytest.mark.parametrize(
    "program",
    [
        None,
        [None, 5],
        [{"body": "not a block"}],
        [ADD | {"body": [ADD] * 9}],
        [{"then": [ADD], "else": [ADD]}, ADD],
        [{"body": [{"else": [ADD]}]}],
    ],
)
def test_a_small_program_is_left_to_the_schema_however_it_is_formed(monkeypatch, program):
    monkeypatch.setattr(bounds, "MACHINE_STATEMENTS", 4)
    monkeypatch.setattr(bounds, "MACHINE_NESTING", 2)
    assert faults(MACHINE.check_size, {"program": program}) == []


def test_the_statements_of_every_block_count(monkeypatch):
    monkeypatch.setattr(bounds, "MACHINE_STATEMENTS", 4)
    program = [{"then": [ADD] * 2, "else": [ADD], "body": None}, ADD]
    found = faults(MACHINE.check_size, {"program": program})
    assert found == [Finding("PROGRAM_LENGTH", ANY, pointer=("program",))]


def test_the_statement_that_nests_too_deep_is_named(monkeypatch):
    monkeypatch.setattr(bounds, "MACHINE_NESTING", 2)
    found = faults(MACHINE.check_size, {"program": [ADD, {"body": [{"else": [{"then": [ADD]}]}]}]})
    pointer = ("program", 1, "body", 0, "else", 0)
    assert found == [Finding("NESTING_LIMIT", ANY, pointer=pointer)]


def test_blocks_side_by_side_all_count(monkeypatch):
    monkeypatch.setattr(bounds, "MACHINE_STATEMENTS", 3)
    found = faults(MACHINE.check_size, {"program": [{"body": [ADD]}, {"body": [ADD]}]})
    assert [fault.code for fault in found] == ["PROGRAM_LENGTH"]
