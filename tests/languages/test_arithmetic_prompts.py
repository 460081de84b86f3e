"""How an item of arithmetic-v1 is put to a model, and what is compared and counted in it."""

import pytest

from instrument.core.findings import Finding
from instrument.languages.arithmetic import LANGUAGE
from instrument.languages.interface import Prompt
from tests.languages.places import faults

INFIX = {"expression": "7 - 2"}
PREFIX = {"expression": "- number0 number1", "numbers": ["7", "2"]}


@pytest.mark.parametrize("item", [INFIX, PREFIX], ids=["infix", "prefix"])
def test_a_prompt_shows_the_infix_form(item):
    question = "Give the exact value of this expression:\n\n7 - 2\n\n"
    steps = "Work through it first, writing each calculation in the form <<expression=result>>.\n"
    ending = 'End your reply with a line of the form "Answer: <number>".'
    assert LANGUAGE.prompt(item, "answer") == Prompt(question + ending, "7 - 2")
    assert LANGUAGE.prompt(item, "trace") == Prompt(question + steps + ending, "7 - 2")
    assert faults(LANGUAGE.check_built_prompt, item, LANGUAGE.prompt(item, "answer")) == []


def test_an_infix_form_with_another_value_is_refused():
    expected = Finding("PROMPT_MISMATCH", "the infix form has another value")
    assert faults(LANGUAGE.check_built_prompt, PREFIX, Prompt("What is 2 - 7?", "2 - 7")) == [expected]


def test_a_report_shows_the_question_or_else_the_expression():
    assert LANGUAGE.question_text(INFIX) == "7 - 2"
    assert LANGUAGE.question_text(INFIX | {"question": "How many are left?"}) == "How many are left?"


def test_the_form_and_spacing_are_no_part_of_the_content():
    assert LANGUAGE.content(PREFIX) == LANGUAGE.content(INFIX) == LANGUAGE.content({"expression": "(7-2)"})
    assert LANGUAGE.content(INFIX) != LANGUAGE.content({"expression": "2 - 7"})


def test_operations_are_listed_as_they_are_done():
    item = {"expression": "1 + 2 * 3"}
    assert LANGUAGE.operations(item, LANGUAGE.run(item)[0]) == ["mul", "add"]
