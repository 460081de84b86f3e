"""What the languages of register programs share: prompts, measures and sensitivity."""

import pytest

from instrument.core.findings import Finding
from instrument.languages import machine, suite, two_register
from instrument.languages.interface import Prompt
from instrument.languages.registers.sensitivity import is_sensitive
from tests.languages.places import faults, step

MACHINE, SUITE = machine.LANGUAGE, suite.LANGUAGE
LOOP = "x = 2\ny = 5\ny *= 3\nfor i in range(2):\n    y += x\ny -= 1\nprint(y % 7)\n"
DOUBLE = "def double(n, m):\n    n += m\n    n *= 2\n    return n\n"
ENDING = 'End your reply with a line of the form "Answer: <{}>".'


def item_of(source, language=MACHINE):
    (draft,) = language.read_source(source)
    return language.adopt(draft.item) | {"id": "one"}


def suite_of(pairs, source=DOUBLE):
    return item_of(f"{source}SuiteSpec(subject='double', pairs={pairs})\n", SUITE)


def test_a_prompt_asks_for_the_answer_or_for_each_assignment_too():
    item, question = item_of(LOOP), f"What does this Python program print?\n\n```python\n{LOOP}```\n\n"
    steps = (
        "Work through it first. After the opening inputs, write one line for each assignment that runs, "
        'in order, in the form "step <number from 1>: <register> = <new value>". '
        "Loop counters and tests get no line.\n"
    )
    assert MACHINE.prompt(item, "answer") == Prompt(question + ENDING.format("integer"), LOOP)
    assert MACHINE.prompt(item, "trace") == Prompt(question + steps + ENDING.format("integer"), LOOP)


def test_a_built_prompt_must_show_its_item():
    item, other = item_of(LOOP), item_of(LOOP.replace("-= 1", "-= 2"))
    assert faults(MACHINE.check_built_prompt, item, MACHINE.prompt(item, "answer")) == []
    (fault,) = faults(MACHINE.check_built_prompt, item, MACHINE.prompt(other, "answer"))
    assert fault.code == "PROMPT_MISMATCH"


def test_marking_has_the_key_and_each_assignment():
    item = item_of(LOOP) | {"key": 4, "question": "What is printed?"}
    trace, output = MACHINE.run(item)
    assert MACHINE.assignments(item, trace) == [("y", 15), ("y", 17), ("y", 19), ("y", 18)]
    assert (MACHINE.key_text(item), MACHINE.exact_value(item, "4")) == ("4", (4, 1))
    assert (MACHINE.needs_item(item, output), MACHINE.question_text(item)) == (True, "What is printed?")


def test_each_instruction_of_two_registers_is_an_assignment():
    program = [step("add", "a", "b"), step("mul", "b", 2), step("mod", "a", 4)]
    item, language = (
        {"input": {"a": 2, "b": 5}, "program": program, "output_register": "a"},
        two_register.LANGUAGE,
    )
    assert language.assignments(item, language.run(item)[0]) == [("a", 7), ("b", 10), ("a", 3)]


def test_the_measures_of_a_program():
    item = item_of(LOOP)
    asked = {"input": {"x": 2, "y": 5}, "program": item["program"], "output_register": "y", "modulus": 7}
    assert MACHINE.content(item | {"fuel": 50}) == asked
    assert MACHINE.operations(item, MACHINE.run(item)[0]) == ["mul", "repeat", "add", "sub"]
    assert MACHINE.shortcuts(item) == {"last_1": 4, "last_2": 1, "last_3": 4}
    assert (MACHINE.vocabulary(item), MACHINE.has_mutants(item)) == (7, False)


def test_a_structure_names_the_registers_in_order_of_use():
    loop = {"op": "repeat", "dst": "r1", "count": 2, "body": [step("add", "r0", "r2")]}
    assert MACHINE.structure(item_of(LOOP)) == [[step("mul", "r0", 3), loop, step("sub", "r0", 1)], "r0", 7]


def test_a_shortcut_that_traps_has_no_output():
    assert MACHINE.shortcuts(item_of("a = 0\na += 2\na //= a\nprint(a)\n"))["last_1"] is None


@pytest.mark.parametrize(
    ("lines", "fixed", "sensitive"),
    [
        ("a += b", 0, True),
        ("a += 1", 0, False),
        ("a += b|a += 0", 0, False),
        ("a += b|a += 0|a *= 2", 0, True),
        ("a += b|a += 0|a *= 2|a *= 1", 0, False),
        ("a += b|a += 0|a *= 2|a *= 1", 1, True),
        ("a += b|a += 0|a *= 2", 1, False),
        ("for _ in range(2):|    a += b", 0, True),
        ("a += b|if a < 0:|    a *= 2", 0, False),
        ("a += b|if a > 0:|    a += 1", 0, True),
        ("a += b|if a > 0:|    a *= 1", 0, False),
        ("a += 0|if a > 0:|    a += b|    a *= 2|a += 0", 0, False),
        # A greater `b` changes nothing, and a lesser one changes the output, or traps.
        ("b = min(b, 5)|b -= 1|a += b", 0, True),
        ("b //= 5|a //= b|a += 1|a += 1|a += 1", 0, False),
    ],
)
def test_an_output_must_depend_on_each_input_and_on_most_instructions(lines, fixed, sensitive):
    item = item_of("\n".join(["a = 3", "b = 5", *lines.split("|"), "print(a)\n"]))
    assert is_sensitive(MACHINE.run, item, MACHINE.run(item)[1], fixed=fixed) is sensitive


@pytest.mark.parametrize(
    ("pairs", "question", "form", "key"),
    [
        ("[((1, 2), 6)]", "does this call return?\n\ndouble(1, 2)", "integer", "6"),
        (
            "[((1, 2), 6), ((0, -1), -2)]",
            "do these calls return?\n\ndouble(1, 2)\ndouble(0, -1)",
            "Python list of the results, in order",
            "[6, -2]",
        ),
    ],
    ids=["one", "several"],
)
def test_a_suite_asks_what_its_calls_return(pairs, question, form, key):
    item = suite_of(pairs)
    text = f"Here is a Python function.\n\n```python\n{DOUBLE}```\n\nWhat {question}\n\n{ENDING.format(form)}"
    assert SUITE.prompt(item, "answer") == Prompt(text, DOUBLE)
    assert (SUITE.key_text(item), SUITE.needs_item(item, SUITE.run(item)[1])) == (key, False)


@pytest.mark.parametrize(
    ("source", "ask", "reason"),
    [
        ("", "answer", "the suite has no program to show"),
        (DOUBLE, "trace", "a suite has no one trace to ask for"),
    ],
    ids=["no program", "trace"],
)
def test_a_prompt_that_a_suite_cannot_give(source, ask, reason):
    item = suite_of("[((1, 2), 6)]", source) | {"id": "x" * 201}
    assert faults(SUITE.prompt, item, ask) == [
        Finding("PROMPT_UNAVAILABLE", reason, item_id="x" * 197 + "...")
    ]


def test_a_suite_with_a_program_is_measured_by_it():
    item = suite_of("[((3, 4), 14), ((1, 2), 6), ((1, 2), 6)]")
    subject = {"parameters": ["n", "m"], "program": item["program"], "output_register": "n"}
    assert SUITE.content(item) == subject | {"calls": ["[1,2]", "[3,4]"], "subject": None}
    assert SUITE.structure(item) == [[step("add", "r0", "r1"), step("mul", "r0", 2)], "r0", None]
    assert (SUITE.operations(item, []), SUITE.has_mutants(item)) == (["add", "mul"], True)
    assert SUITE.shortcuts(item) == {"last_1": [6, 2, 2], "last_2": [14, 6, 6], "last_3": [14, 6, 6]}


def test_a_suite_with_no_program_is_known_by_its_subject_and_calls():
    item = suite_of("[((1, 2), 6)]", "")
    assert SUITE.content(item) == SUITE.structure(item) == {"calls": ["[1,2]"], "subject": "double"}
    assert (SUITE.operations(item, []), SUITE.shortcuts(item), SUITE.has_mutants(item)) == ([], {}, False)


@pytest.mark.parametrize(
    ("change", "code", "message", "pointer"),
    [
        ({"key": 7}, "KEY_VOCABULARY", "the key is 7; expected an integer from 0 to 6", ("key",)),
        (
            {"program": [step("set", "z", 1)]},
            "INPUT_SHAPE",
            "the program starts by giving z a constant; make that an input",
            ("program", 0),
        ),
    ],
    ids=["key", "input"],
)
def test_a_broken_rule_of_the_machine_says_what_is_expected(change, code, message, pointer):
    assert faults(MACHINE.check_rules, item_of(LOOP) | change) == [Finding(code, message, pointer=pointer)]


def test_two_registers_must_end_by_reducing_the_output():
    program = [step("mod", "a", 4), step("add", "a", "b"), step("mul", "b", 2), step("mod", "b", 4)]
    (fault,) = faults(two_register.LANGUAGE.check_rules, {"program": program, "output_register": "a"})
    assert fault.message == "the last instruction is `b %= 4`; expected `a %= 4`"


def test_a_label_loses_its_quotes_and_a_sign_may_stand_apart():
    (draft,) = MACHINE.read_source("id = 'first'\na = - 2\na += 1\nprint(a)\n")
    assert (draft.item["id"], draft.item["input"]) == ("first", {"a": -2})
