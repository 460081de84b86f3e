"""The exhaustive comparison holds at depth one and at the bound, and notices planted faults."""

import math

import pytest
from click.testing import CliRunner

from instrument.checker import two_register as checker
from instrument.languages.two_register import interpreter
from tools import exhaust_two_register as tool

INCREMENT = {"op": "add", "dst": "a", "src": 1}
# One step from an input never leads near the bound, so these states are given directly.
EDGE = [(9_999, 0), (10_000, 0)]


def run(*arguments):
    return CliRunner().invoke(tool.main, arguments, catch_exceptions=False)


def test_all_three_paths_agree_at_depth_one():
    result = run("--depth", "1")
    assert result.exit_code == 0
    assert result.output.splitlines() == [
        "184 instructions, 361 inputs, 2,641 states at depth 1",
        "485,944 transitions agree (0 refused past the bound); 0 disagree",
    ]


@pytest.mark.parametrize("register", ["a", "b"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_bound_itself_is_allowed_and_one_more_is_refused(register, sign):
    step = {"op": "add", "dst": register, "src": sign}
    assert tool.compare(step, [(sign * 9_999, sign * 9_999)]) == tool.Tally(1, 0, 0, None)
    assert tool.compare(step, [(sign * 10_000, sign * 10_000)]) == tool.Tally(1, 1, 0, None)


def test_every_instruction_agrees_at_the_corners_in_one_process_or_two():
    corners = [(a, b) for a in (-10_000, 10_000) for b in (-10_000, 10_000)]
    tallies = tool.exhaust(tool.instructions(), corners)
    assert {tally.agreed for tally in tallies} == {4}
    assert {tally.past_bound for tally in tallies} == {0, 2, 4}
    assert tool.exhaust(tool.instructions(), corners, jobs=2) == tallies


def test_a_truncating_remainder_in_the_interpreter_is_caught(monkeypatch):
    monkeypatch.setitem(interpreter.OPERATIONS, "mod", lambda x, y: int(math.fmod(x, y)))
    result = run("--depth", "0")
    assert result.exit_code == 1
    assert "`a %= 4` on a = -9, b = -9: CPython gives a = 3, b = -9" in result.output


@pytest.mark.parametrize(
    ("module", "name"), [(interpreter, "TWO_REGISTER_STATE"), (checker, "MAX_MAGNITUDE")]
)
@pytest.mark.parametrize(("bound", "state"), [(9_999, 9_999), (10_001, 10_000)])
def test_a_bound_that_is_off_by_one_is_caught(monkeypatch, module, name, bound, state):
    monkeypatch.setattr(module, name, bound)
    tally = tool.compare(INCREMENT, EDGE)
    assert tally.disagreed == 1
    assert tally.first_disagreement.startswith(f"`a += 1` on a = {state}, b = 0")


def test_a_schema_that_accepts_no_probe_is_not_a_pass(monkeypatch):
    monkeypatch.setitem(tool._VALID_ITEM, "key", 4)
    result = run("--depth", "0")
    assert result.exit_code == 1
    assert "nothing to compare" in result.output
