"""Items of calculation-v1: their files, rules, keys, prompts and tables."""

import pytest

from instrument.core.findings import Finding
from instrument.languages.calculation import LANGUAGE, lower_assignments
from instrument.languages.interface import Prompt, TraceTable
from tests.languages.places import at_mark, faults, parts, source_faults

ENDING = 'End your reply with a line of the form "Answer: <number>".'


def stored(*steps):
    return {"program": [{"dst": dst, "op": op, "args": args} for dst, op, *args in map(str.split, steps)]}


def written(text):
    return {"program": lower_assignments(text).program}


def output(item):
    return LANGUAGE.run(item)[1]


def test_each_id_begins_an_item_whose_parts_know_their_places():
    source = "# Two items.\n# id: a \n# key: 3\nx = 1 + 2\n\n# id: b\n#question: How many?\nadd(4, 5)\n"
    first, second = LANGUAGE.read_source(source)
    assert first.item == {"id": "a", "key": "3", **stored("x add 1 2")}
    assert second.item == {"id": "b", "question": "How many?", **stored("#0 add 4 5")}
    assert parts(source, first) == {
        (): (2, "# id: a "),
        ("id",): (2, "a "),
        ("key",): (3, "3"),
        ("program", 0): (4, "+ 2"),
    }


@pytest.mark.parametrize(
    ("source", "ids"),
    [("", []), ("# key: 3\n", []), ("x = 1", [None]), ("x = 1\n# id: a\ny = 2", [None, "a"])],
)
def test_what_stands_before_the_first_id_is_an_item_if_it_holds_a_program(source, ids):
    assert [draft.item.get("id") for draft in LANGUAGE.read_source(source)] == ids


@pytest.mark.parametrize(
    ("marked", "code", "message"),
    [
        ("x = 1\n# id: a\nx = 2\n\n# id: b\nx = @y", "UNSET_REGISTER", "`y` is read before it is set"),
        ("x = 1\n@# id: a", "CALCULATION_SYNTAX", "no single value is returned, printed or assigned last"),
        (
            "@# key: 1\n# id: a\nx = 1",
            "CALCULATION_SYNTAX",
            "no single value is returned, printed or assigned last",
        ),
    ],
)
def test_a_fault_in_an_item_has_its_line_in_the_file(marked, code, message):
    assert source_faults(LANGUAGE, marked) == [at_mark(marked, code, message)]


def test_a_second_key_shows_that_an_id_is_missing():
    message = "the item has a second `key`; begin each item with a line `# id: NAME`"
    source = "\n# key: 1\nx = 1\n# key: 2\nx = 2\n"
    assert source_faults(LANGUAGE, source) == [Finding("CALCULATION_SYNTAX", message, line=4)]


def test_a_fault_in_a_whole_item_is_on_its_first_line():
    assert [fault.line for fault in source_faults(LANGUAGE, "x = 1\n# id: a\n" + " " * 50_000)] == [2]


def test_an_author_may_give_the_program_as_text():
    adopted = {"key": "1000", **stored("x multiply 10 100")}
    assert LANGUAGE.adopt({"key": "1,000", "program": "x = 10 * 100"}) == adopted
    assert LANGUAGE.adopt(adopted) == adopted


@pytest.mark.parametrize(
    ("text", "code", "message"),
    [
        ("x = 1\nx = y", "UNSET_REGISTER", "on line 2 of the program, `y` is read before it is set"),
        (
            " " * 50_001,
            "PROGRAM_LENGTH",
            "on line 1 of the program, the program is longer than 50,000 characters",
        ),
    ],
    ids=["unset", "long"],
)
def test_a_fault_in_such_a_text_points_at_the_program(text, code, message):
    assert faults(LANGUAGE.adopt, {"program": text}) == [Finding(code, message, pointer=("program",))]


@pytest.mark.parametrize(
    ("step", "code", "message", "position"),
    [
        ("b add a", "OPERAND", "`add` takes 2 operands, and has 1", ()),
        ("b pi a", "OPERAND", "`pi` takes 0 operands, and has 1", ()),
        ("b add a 1/0", "OPERAND", '"1/0" is not a number such as 18, -0.25 or 1/3', (1,)),
        ("b add 1e5 a", "OPERAND", '"1e5" is not a number such as 18, -0.25 or 1/3', (0,)),
        ("b add a b", "UNSET_REGISTER", '"b" is read before it is set', (1,)),
    ],
)
def test_a_stored_instruction_that_breaks_a_rule(step, code, message, position):
    expected = Finding(code, message, pointer=("program", 1, "args", *position))
    assert faults(LANGUAGE.check_rules, stored("a max 18 -0.25 1/3", step)) == [expected]


@pytest.mark.parametrize(
    ("expression", "key"),
    [
        ("6 / 3", "2"),
        ("1 / 8", "0.125"),
        ("1 / 3", "1/3"),
        ("1e-20", "0.00000000000000000001"),
        ("1 + 1e-20", "1.00000000000000000001"),
        ("math.sqrt(2)", "1.414213562373095"),
        ("-math.pi / 1000", "-0.003141592653589793"),
        ("math.pi * 1e15", "3141592653589793.24"),
        ("math.sqrt(2) * math.sqrt(2)", "2"),
        ("math.sqrt(3) ** 2 - 3", "0"),
        # No rounding made this differ from 1.
        ("1 + 1e-35", f"{10**35 + 1}/{10**35}"),
    ],
)
def test_the_key_that_an_author_left_out(expression, key):
    item = written(f"x = {expression}")
    assert LANGUAGE.key_for(item, output(item)) == key
    assert faults(LANGUAGE.check_key, item | {"key": key}, output(item)) == []


@pytest.mark.parametrize(
    ("expression", "key", "passes"),
    [
        ("math.sqrt(2) ** 2 * 1e37", 2 * 10**37 + 5, True),
        ("math.sqrt(4) * 1e37", 2 * 10**37 + 5, False),
        ("8 ** (1 / 3) * 1e37", 2 * 10**37 + 5, False),
        ("math.sqrt(2) ** 2 + 1e-29", 2, False),
        ("math.log(1) + math.sqrt(2) ** 2 - 2", 0, True),
        ("math.pi - math.pi + 1e-30", 0, True),
        ("math.pi - math.pi + 1.5e-30", 0, False),
        ("math.exp(-100)", 0, False),
        ("math.log(0.5) * 0 + 1e-31", 0, True),
    ],
)
def test_a_key_may_be_off_only_by_what_rounding_explains(expression, key, passes):
    item = written(f"x = {expression}") | {"key": str(key)}
    codes = [fault.code for fault in faults(LANGUAGE.check_key, item, output(item))]
    assert codes == ([] if passes else ["KEY_MISMATCH"])


@pytest.mark.parametrize(
    ("expression", "key", "code", "message"),
    [
        ("2 / 3", "0.66", "KEY_MISMATCH", "the key is 0.66, but the program gives 2/3 (about 0.666667)"),
        ("1e-20", "1", "KEY_MISMATCH", "the key is 1, but the program gives 0.00000000000000000001"),
        (
            "math.sqrt(2)",
            "1.5",
            "KEY_MISMATCH",
            "the key is 1.5, but the program gives about 1.414213562373095",
        ),
        ("2", "two", "NOT_A_NUMBER", '"two" is not a number'),
    ],
)
def test_a_wrong_key_is_told_the_output(expression, key, code, message):
    item = written(f"x = {expression}") | {"key": key}
    assert faults(LANGUAGE.check_key, item, output(item)) == [Finding(code, message, pointer=("key",))]


@pytest.mark.parametrize(("key", "needed"), [("1/3", False), ("0.33", True)])
def test_marking_needs_the_item_only_behind_a_rounded_key(key, needed):
    item = written("x = 1 / 3") | {"key": key}
    assert LANGUAGE.needs_item(item, [1, 3]) is needed
    assert (LANGUAGE.key_text(item), LANGUAGE.exact_value(item, key)) == (key, (1, 3))


def test_a_prompt_asks_for_the_answer_or_for_the_steps_too():
    item, source = stored("x add 1 2"), "x = 1 + 2\nprint(x)\n"
    question = f"What does this program print, if its arithmetic is exact?\n\n```python\n{source}```\n\n"
    steps = "Work through it first, writing each calculation in the form <<expression=result>>.\n"
    assert LANGUAGE.prompt(item, "answer") == Prompt(question + ENDING, source)
    assert LANGUAGE.prompt(item, "trace") == Prompt(question + steps + ENDING, source)


@pytest.mark.parametrize(
    ("steps", "source"),
    [
        (["x power -2 1/3"], "x = (-2) ** (1/3)"),
        (["a negate -007", "x negate a"], "a = -(-7)\nx = -a"),
        (["x add 100.05 00.5"], "x = 100.05 + 0.5"),
        (["a copy 1", "b min a", "c max b", "x max a c"], "a = 1\nb = a\nc = b\nx = max(a, c)"),
        (["a pi", "b abs a", "x log b 2"], "import math\na = math.pi\nb = abs(a)\nx = math.log(b, 2)"),
        (["#0 copy 1", "t2 copy 2", "if add #0 t2", "x copy if"], "t1 = 1\nt2 = 2\nt3 = t1 + t2\nx = t3"),
        (["max copy 1", "é copy 2", "x max max é"], "t1 = 1\nt2 = 2\nx = max(t1, t2)"),
    ],
    ids=["brackets", "signs", "zeros", "copies", "functions", "keywords", "names"],
)
def test_a_stored_program_is_shown_as_python_with_the_same_steps(steps, source):
    item = stored(*steps)
    prompt = LANGUAGE.prompt(item, "answer")
    assert prompt.source == f"{source}\nprint(x)\n"
    assert faults(LANGUAGE.check_built_prompt, item, prompt) == []


@pytest.mark.parametrize(
    ("shown", "reason"),
    [
        ("a = 3 - 5", "shows a program with other steps than the item's"),
        ("a = 5 - 3\nprint(5)", "shows a program with other steps than the item's"),
        ("a = b", "shows a program that cannot be read: `b` is read before it is set"),
    ],
)
def test_a_prompt_that_shows_another_program(shown, reason):
    item = stored("x subtract 5 3") | {"prompt": f"What is printed?\n{shown}"}
    expected = Finding("PROMPT_MISMATCH", f"the prompt {reason}", pointer=("prompt",))
    assert faults(LANGUAGE.check_prompt, item) == [expected]


def test_the_content_has_no_names_or_copies_and_each_step_once():
    item = stored("a copy -1/4", "b min a", "c add b 0.50", "d add a 0.5", "e max c d", "f max e")
    steps = [["negate", "1"], ["divide", 0, "4"], ["add", 1, "1/2"], ["max", 2, 2]]
    assert LANGUAGE.content(item) == LANGUAGE.structure(item) == [*steps, 3]


def test_a_table_shows_each_step_with_its_operands():
    item = stored("a divide -1 3", "b abs a", "c sqrt 2", "d floor c")
    trace, result = LANGUAGE.run(item)
    rows = (
        ("0", "a", "(-1) / 3", "-1/3 (about -0.333333)"),
        ("1", "b", "abs(-1/3)", "1/3 (about 0.333333)"),
        ("2", "c", "math.sqrt(2)", "about 1.414213562373095"),
        ("3", "d", "math.floor(1.414213562373095)", "1"),
    )
    columns = ("step", "register", "operation", "result")
    assert LANGUAGE.tabulate(item, trace, result) == TraceTable(columns, rows, "1")
    assert LANGUAGE.operations(item, trace) == ["divide", "abs", "sqrt", "floor"]


def test_a_table_shortens_a_long_operand():
    item = stored(f"a int {'9' * 41}")
    assert LANGUAGE.tabulate(item, *LANGUAGE.run(item)).rows[0][2] == f"int({'9' * 37}...)"
