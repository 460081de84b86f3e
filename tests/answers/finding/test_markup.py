"""What stands round an answer and is no part of it."""

import pytest

from instrument.answers.finding.markup import fenced, is_quoting_literal, unwrapped, without_reasoning
from instrument.answers.finding.nearby import sentence_at
from instrument.core import limits
from tests.answers.finding.spans import RIGHT, cases, outcome


def split(case):
    text = case.replace("«", "").replace("»", "")
    return text, (case.index("«"), case.index("»") - 1)


@pytest.mark.parametrize(
    "case",
    [
        " **$«18»$**. ",
        " «18»**",
        " **«18»",
        "«2**3»",
        "«2**3%»",
        "«-2**3»",
        "«2**3**»",
        "«**2**3»",
        "«x»。",
        "«18»।",
        "«1, 2, ...»",
        "\\(«x»\\)",
        "\\text{«a»}",
        "\\text{«a{b}c{d}»}",
        "«\\text{a} + \\text{b}»",
        "«\\text{a}{b}{c}»",
        "«\\text{{a}{b}»",
        "«\\text{a»",
        "«a}»",
        "«$x$ and $y$»",
        "$«\\$18»$",
        "***«18»***",
        "«$»",
        "«1.5».",
    ],
)
def test_wrappers_come_off_only_in_pairs(case):
    text, span = split(case)
    assert unwrapped(text, 0, len(text)) == span


@pytest.mark.parametrize("case", ["So ```py\n«18»\n``` and ```4```", "So ```«18»```"])
def test_a_fence_ends_at_its_first_closing(case):
    text, span = split(case)
    assert fenced(text, len("So ")) == span


def test_a_fence_must_open_here_and_close():
    assert [fenced(text, 0) for text in ("```18", "So ```18```")] == [None, None]


@pytest.mark.parametrize("text", ["'a'", ' "a"\n', "b'a'", "['a',\n1]", "('a',)", "{'a': 1}"])
def test_a_literal_with_a_string_quotes(text):
    assert is_quoting_literal(text)


@pytest.mark.parametrize("text", ["[1]", "'a' + 'b'", "1, 'a'", "'a', 1", ""])
def test_other_texts_do_not_quote(text):
    assert not is_quoting_literal(text)


def test_a_quoting_literal_has_a_limit():
    longest = "a" * (limits.ANSWER_LITERAL - 2)
    assert [is_quoting_literal(repr(each)) for each in (longest, longest + "a")] == [True, False]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a<think>b</think>c<think>d</think>e", "a" + " " * 16 + "c" + " " * 16 + "e"),
        ("a<think>b<think>c</think>d", "a" + " " * 24 + "d"),
        ("b</think>c", " " * 9 + "c"),
        ("[think] 1 < 2", "[think] 1 < 2"),
    ],
    ids=repr,
)
def test_reasoning_is_blanked_in_place(text, shown):
    assert without_reasoning(text) == shown


@cases({"a reasoning block is never closed": ["<think>\\boxed{18}"], RIGHT: ["<think>4</think>«18»"]})
def test_reasoning_holds_no_answer(case, result):
    assert outcome("18", case) == (case, result)


def test_the_sentence_round_a_place():
    text = "One two three. Four five six. Seven."
    assert [sentence_at(text, start, start + 3) for start in (4, 20)] == ["One two three", "Four five six"]
