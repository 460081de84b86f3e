"""An answer that only hands the question back earns nothing."""

import pytest

from instrument.answers import maths
from instrument.answers.edition2.copying import repeats_expression, repeats_number
from tests.answers.tables import cases, outcome, unbracketed
from tests.answers.verdicts import marked

PUPILS = "A class has 33 pupils. How many stay?"
OUTCOMES = {
    "there is no marker, and the only value is the question's own": {
        PUPILS: [
            "There are 33 pupils.", "\nThere are 33 pupils.", "There are **33** pupils.",
            "Let me see.\nA class has **33** pupils.", "Let me see.\nA class has **33**.",
        ],
    },
    "supported": {
        PUPILS: ["Nobody leaves.\nSo **⟦33⟧** pupils stay.", "Answer: there are ⟦33⟧"],
        "A class has 30 pupils and 3 come. How many now?": ["There are ⟦33⟧ pupils."],
    },
    "the answer is the question's own expression, not worked out": {"What is 30 + 3?": ["\\boxed{⟦30 + 3⟧}"]},
}  # fmt: skip


@pytest.mark.parametrize(("question", "response", "expected"), cases(OUTCOMES))
def test_outcome_and_span(question, response, expected):
    text = unbracketed(response)
    assert outcome(marked("33", text, question=question), text) == (expected, response)


def repeats(answer, key, question):
    return repeats_expression(answer, key, question, maths.Comparer(key).same)


@pytest.mark.parametrize(
    ("answer", "key", "question"),
    [
        ("x = $\\frac{6}{8}$", "3/4", "Reduce $\\frac{6}{8}$ by 2."),
        ("x + 1", "1 + 1x", "Rewrite x + 1=? now"),
        ("x+1", "1 + 1x", "Rewrite $x+1.$"),
        ("X+1", "1 + 1X", "Rewrite X+1"),
        ("6 \\cdot 7", "42", "Find $7 \\cdot 6$ in 1 step."),
        ("6 \\cdot 7 + 0", "42", "Find $7 \\cdot 6$."),
        ("\\sqrt{144}", "12", "What is the square root of 144?"),
        ("-\\sqrt{144}", "-12", "What is the negative root of 144?"),
        ("0.5", "1/2", "Write 0.5 as a fraction."),
    ],
)
def test_the_question_is_handed_back(answer, key, question):
    assert repeats(answer, key, question)


@pytest.mark.parametrize(
    ("answer", "key", "question"),
    [
        ("42", "42.0", "Find $42 + 0$."),
        ("144", "144", "What is the size of 144?"),
        ("40 + 2", "42", "Find $7 \\cdot 6$."),
        ("7 + 6 + 29", "42", "Two dice show $7 + 6$. Add a month."),
        ("x + 1", "y = z = x + 1", "Rewrite $x + 1$."),
        ("2x + 2 \\cdot 1", "2(x + 1)", "Rewrite $2(1 + x)$ once."),
        ("\\frac{1}{2}", "0.5", "Heads has the chance $\\frac{1}{2}$. And tails?"),
        ("\\sqrt{144}", "12", "A square has the area 144. How long is a side?"),
        ("\\sqrt{144}", "12", "What is the half of 24?"),
        ("\\sqrt{8}", "2\\sqrt2", "What is the square root of 8?"),
        ("0.5", "1/2", "Heads has the chance 0.5. And tails?"),
        ("0.5", "1/2", "Write 50% as a fraction."),
        ("0.5", "0.50", "Write 0.5 as a fraction of 1."),
    ],
)
def test_work_was_done(answer, key, question):
    assert not repeats(answer, key, question)


@pytest.mark.parametrize(
    ("answer", "question", "expected"),
    [
        ("1,200", "Of 1200?", True),
        ("1200", "Of 1,200?", True),
        ("200", "Of 1,200?", False),
        ("\\pi", "Of 3?", False),
    ],
)
def test_a_number_of_the_question(answer, question, expected):
    assert repeats_number(answer, question) is expected
