"""Each path catches faults in the other. Faults are planted in memory, so the source pin still holds."""

import inspect

import pytest

import instrument
from instrument.checker import two_register as checker
from instrument.languages.two_register import interpreter
from tests.core.samples import EVERY_OPERATION, encoded, file_bank, item, manifest

SQUARING = [*[("mul", "a", "a")] * 3, ("mod", "a", 4)]
APPLY = 'OPERATIONS[step["op"]](state[target], state.get(source, source))'
RESULT = 'state[item["output_register"]]'
STEPS = 'enumerate(item["program"])'
INTERPRETER_FAULTS = {
    **{
        f"{op} is off by one": (APPLY, f'{APPLY} - (step["op"] == "{op}")', "TRACE_TRANSITION")
        for op in interpreter.OPERATIONS
    },
    "remainder as in C": (
        APPLY,
        f'-(-state[target] % source) if step["op"] == "mod" and state[target] < 0 else {APPLY}',
        "TRACE_TRANSITION",
    ),
    "reads the wrong register": (
        "state.get(source, source)",
        "state[target] if source in state else source",
        "TRACE_TRANSITION",
    ),
    "writes the wrong register": ("state[target] = value", 'state["a"] = value', "TRACE_TRANSITION"),
    "writes both registers": ("state[target] = value", 'state["a"] = state["b"] = value', "TRACE_TRANSITION"),
    "skips a step": (STEPS, 'enumerate(item["program"][1:])', "TRACE_LENGTH"),
    "records a step that it skipped": (
        "state[target] = value",
        "state[target] = value if index else state[target]",
        "TRACE_TRANSITION",
    ),
    "swaps the inputs": (
        '{"a": item["input"]["a"], "b": item["input"]["b"]}',
        'dict(zip("ba", item["input"].values()))',
        "TRACE_BEFORE",
    ),
    "counts from one": (STEPS, 'enumerate(item["program"], 1)', "TRACE_INDEX"),
    "gives the wrong output": (RESULT, f"({RESULT} + 1) % 4", "TRACE_OUTPUT"),
    "has no state limit": ("abs(value) > TWO_REGISTER_STATE", "False", "TRACE_STATE"),
}
START = 'program = item["program"]'
CHECKER_FAULTS = {
    "any set": ("related = new == operand", "related = True"),
    "any add": ("new - operand == old", "True"),
    "any sub": ("new + operand == old", "True"),
    "any mul": ("new == 0 if operand == 0 else new % operand == 0 and new // operand == old", "True"),
    "inexact product": ("new % operand == 0 and ", ""),
    "any mod": ("0 <= new < operand and (old - new) % operand == 0", "True"),
    "negative remainder": ("0 <= new < operand", "new < operand"),
    "unreduced remainder": ("0 <= new < operand", "0 <= new"),
    "incongruent remainder": (" and (old - new) % operand == 0", ""),
    "b may change": ("after_b == b", "True"),
    "a may change": ("after_a == a", "True"),
    "any transition": ("not (related and other_kept)", "False"),
    "any length": (" or len(trace) != len(program)", ""),
    "any row": (" or len(row) != 3", ""),
    "any index": ("type(index) is not int or index != step", "False"),
    "any type of register": ("(type(before_a) is int and low <= before_a <= high)", "True"),
    "any magnitude": ("-MAX_MAGNITUDE, MAX_MAGNITUDE", "-(10**99), 10**99"),
    "any before": ("before_a != a or before_b != b", "False"),
    "any output": ("type(output) is not int or output != final", "False"),
    "accepts everything": (START, "return"),
}


@pytest.fixture
def plant(monkeypatch):
    def edit(function, old, new):
        source, scope = inspect.getsource(function), dict(function.__globals__)
        assert source.count(old) == 1, "the source has changed; plant this fault anew"
        exec(source.replace(old, new), scope)
        monkeypatch.setattr(function, "__code__", scope[function.__name__].__code__)

    return edit


@pytest.fixture(params=["inline", "file-backed"])
def bank(request, tmp_path):
    """The least that a bank can offer the self-check: one instruction, and no cases of its own."""
    items = [item(program=[("mod", "a", 4)], start=(9, 9), key=1)]
    if request.param == "file-backed":
        return file_bank(tmp_path, items)
    (tmp_path / "bank.json").write_bytes(encoded(manifest(items)))
    return tmp_path / "bank.json"


@pytest.mark.parametrize("fault", INTERPRETER_FAULTS)
def test_the_checker_alone_catches_a_faulty_interpreter(fault, plant, cli, tmp_path):
    old, new, code = INTERPRETER_FAULTS[fault]
    plant(interpreter.run, old, new)
    program = SQUARING if code == "TRACE_STATE" else EVERY_OPERATION
    output = interpreter.run(item(program=program))[1]
    path = file_bank(tmp_path, [item(program=program, key=output % 4)])

    run = cli("verify", path, "--json")
    assert (run.status, run.json["status"], run.json["code"]) == (3, "internal_error", code)
    assert [(finding["item_id"], finding["line"]) for finding in run.json["findings"]] == [("one", 1)]

    # Without the checker the fault passes, unless its output is one that no key can state.
    plant(checker.check, START, "return")
    assert instrument.verify(path).code == (None if output in range(4) else "KEY_MISMATCH")


@pytest.mark.parametrize("fault", CHECKER_FAULTS)
def test_the_self_check_catches_a_lenient_checker(fault, plant, cli, bank):
    plant(checker.check, *CHECKER_FAULTS[fault])
    assert instrument.verify(bank).accepted
    run = cli("verify", bank, "--self-check", "--json")
    assert (run.status, run.json["status"]) == (3, "self_check_failed")
    assert {finding["code"] for finding in run.json["findings"]} == {"SELF_CHECK_FAILED"}


def test_the_self_check_catches_a_checker_that_refuses_what_the_bank_does_not_use(plant, cli, bank):
    plant(checker.check, "new + operand == old", "False")
    assert instrument.verify(bank).accepted
    run = cli("verify", bank, "--self-check", "--json")
    assert (run.status, run.json["status"]) == (3, "self_check_failed")


def test_a_checker_that_refuses_everything_is_caught_before_any_damage(plant, cli, bank):
    plant(checker.check, START, 'raise CheckFailure("TRACE_TRANSITION", "no")')
    run = cli("verify", bank, "--self-check", "--json")
    assert (run.status, run.json["status"]) == (3, "internal_error")


def test_a_checker_that_refuses_everything_from_then_on_fails_the_control(plant, cli, bank, monkeypatch):
    monkeypatch.setattr(checker, "first_call", iter([True]), raising=False)
    plant(
        checker.check,
        START,
        f'{START}\n    if not next(first_call, False): raise CheckFailure("TRACE_STATE", "no")',
    )
    run = cli("verify", bank, "--self-check", "--json")
    assert (run.status, run.json["status"], run.json["negative_checks"]) == (3, "self_check_failed", [])
    assert "control" in run.json["findings"][0]["message"]


def test_an_edit_that_changes_nothing_survives(plant, cli, bank):
    plant(checker.check, START, f"{START}  # a comment")
    plant(interpreter.run, RESULT, f"{RESULT}  # a comment")
    run = cli("verify", bank, "--self-check", "--json")
    assert (run.status, run.json["status"]) == (0, "accepted")
