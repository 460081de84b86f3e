"""Edition 2: the answer within a key, and how a verdict is explained."""

import pytest

from instrument.answers import edition2
from instrument.answers.edition2.keys import stated
from instrument.answers.edition2.kind import Kind
from instrument.answers.edition2.plain_endings import plain_ending, plain_verdict
from instrument.answers.finding.statements import Answer
from instrument.answers.marks import Key
from instrument.core import limits
from instrument.languages.literals import read_literal
from tests.answers.tables import bracketed, unbracketed
from tests.answers.verdicts import marked
from tests.support import refusal

CITIES = ("Oslo", "Paris", "Rome", "Bern")


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("Add.\nHalve.\n#### 18", "18"),
        ("Add.\n### 18", "18"),
        ("Add #### 9 twice #### 18", "18"),
        ("So the answer is .5.", ".5"),
        ("So \\boxed{1}, \\boxed{2} and \\boxed{3}.", "1, 2, 3"),
        ("First \\boxed{1}, and then \\boxed{2} or \\boxed{3}.", "2, 3"),
        ("First \\boxed{1}, and then \\boxed{2}.", "2"),
        ("\\boxed{1}, \\boxed{1}", "1"),
        ("\\boxed{1}\nAnswer: see above", "1"),
        ("'\\\\boxed{1}'", "'\\\\boxed{1}'"),
        ("C# or F#", "C# or F#"),
    ],
)
def test_the_answer_within_a_key(key, answer):
    assert stated(key) == answer


def test_a_keys_last_line_is_searched_only_if_short():
    longest = " the answer is 5".rjust(limits.ANSWER_SENTENCE, "a")
    assert (stated(longest), stated(f"a{longest}")) == ("5", f"a{longest}")


def test_a_fraction_in_brackets_is_no_literal():
    assert edition2.key_kind("['\\frac']") != "literal"


@pytest.mark.parametrize(
    ("key", "kind", "text", "reason"),
    [
        ("B", None, "B", "the answer is the same choice as the key"),
        ("B", None, "C", "the answer is not the same choice as the key"),
        ("[5]", None, "[5]", "the answer is the same literal as the key"),
        ("Paris", None, "Paris", "the answer is the same text as the key"),
        ("Paris", None, "Rome", "the answer is not the same text as the key"),
        ("f(", "literal", "f(", "the answer is the same text as the key"),
    ],
)
def test_an_exact_verdict_says_what_was_compared(key, kind, text, reason):
    result = marked(key, text, kind=kind)
    assert (result.reason, result.basis) == (reason, "exact")


def test_a_key_that_is_no_literal_says_why():
    why = refusal(read_literal, "[").findings[0].message
    assert marked("[", "1", kind="literal").reason == f"the key cannot be read: {why}"


@pytest.mark.parametrize(
    ("key", "text", "readings"),
    [
        (Key("A,C", "choice"), "Answer: B", ("A, C", "B")),
        (Key("B", "choice", choices=CITIES), "Answer: E", ("B (Paris)", "E")),
        (Key("B", "choice"), "Hard to say", ("B", None)),
        (Key("Bonn", "choice"), "Answer: B or C", (None, None)),
        (Key('["a"]', "literal"), "[ 5 ]", ("['a']", "[5]")),
        (Key("f(", "literal"), "Hard to say", (None, None)),
        (Key("\\text{East}", "text"), "Answer: WEST", ("east", "west")),
        (Key("East", "text"), "", ("east", None)),
        (Key("18", "math"), "Answer: 19", ("18", "19")),
        (Key("18", "math"), "<think>Answer: 19", ("18", None)),
    ],
    ids=lambda value: getattr(value, "text", None),
)
def test_readings(key, text, readings):
    assert edition2.readings(key, edition2.mark(key, text)) == readings


def test_a_kind_shows_both_sides_as_written_unless_it_knows_better():
    kind = edition2.KINDS["text"](Key("East", "text"))
    assert Kind.readings(kind, Answer((0, 4), "West")) == ("East", "West")
    assert Kind.readings(kind, None) == ("East", None)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        (Key("5", "math"), "A: 7", "7"),
        (Key("5", "math"), "<think>6</think>It is 7 cm", "7 cm"),
        (Key("5", "math"), "She has 6 of 7", None),
        (Key("5", "math", question="Is it 7?"), "It is 7", None),
        (Key("5", "math", question="How many?"), "Q: Why?\nA: 6\nQ: How many?\nA: 7\nQ: Who?\nA: 8", "7"),
        (Key("the answer is no", "text"), "The answer is no", "The answer is no"),
        (Key("Paris", "text"), "'<think>'", "<think>"),
    ],
    ids=lambda value: getattr(value, "text", None),
)
def test_the_answer_that_is_compared(key, text, value):
    answer = edition2.answer_in(key, text)
    assert (answer and answer.value) == value


@pytest.mark.parametrize(
    "response",
    [
        "A: ⟦5⟧", "Add.\nHalve.\n#### ⟦5⟧", "Total: 9\nA: ⟦5⟧", "Café\nA: ⟦5⟧",
        "Total: 9, no problem\nA: ⟦5⟧", "<think>\nA: 5", "[THINK]\nA: 5", "\\boxed{4}\nA: 5", "Q: Why?\nA: 5",
        "问题：3?\nA: 5", "**Problem 2:** Find it.\nA: 5", "Total: 9\nQuestion 2: Why?\nTotal: 8\nA: 5",
    ],
)  # fmt: skip
def test_the_endings_that_take_the_short_cut(response):
    text = unbracketed(response)
    answer = plain_ending(text)
    assert bracketed(text, answer and answer.span) == response


@pytest.mark.parametrize(
    ("key", "given", "decision"),
    [("5", "5", "supported"), ("0", "0.52", "rejected"), ("0", "0.51", None), ("-0", "7.5", None)],
)
def test_the_verdicts_that_take_the_short_cut(key, given, decision):
    verdict = plain_verdict(Key(key, "math"), Answer((0, 1), given))
    assert (verdict and verdict.decision) == decision
