"""A mathematical answer under edition 2: taking the value out of its statement."""

from fractions import Fraction

import pytest

from instrument.answers import maths
from instrument.answers.edition2 import prose
from instrument.answers.edition2.sentences import SentenceReader
from instrument.answers.finding.statements import SEVERAL
from instrument.core import limits
from tests.answers.tables import bracketed, cases, outcome, unbracketed
from tests.answers.verdicts import marked, state

QUALIFIED = "a word denies, hedges or scales the number"
WORKING = "the working goes on to another value"
OUTCOMES = {
    "supported": {
        "18": [
            '{"answer": "⟦18⟧"}', '{"answer": "⟦18 eggs⟧"}', '{"answer": "She has ⟦18⟧"}',
            "It gives\n```\n⟦18⟧\n```", "Answer: assert f(2) == ⟦18⟧",
            "So {a} \\boxed{\\text{The sum is ⟦18⟧}} {b}", "\\boxed{\\text{She has ⟦18⟧ eggs}}",
            "Answer: ⟦18⟧\nThat is all. Thanks", "The answer is ⟦18⟧!", "Answer: ⟦18⟧ eggs",
            "Answer: ⟦18⟧. Thanks", "She has ⟦18⟧ eggs. Is it so?", "Answer: 'about ⟦18⟧'",
            "Answer: ⟦x = 18⟧", "Answer: ⟦eighteen⟧", "⟦18⟧ is the total", "It is 18, yes ⟦18⟧",
            "Answer: ⟦18⟧ (rounded)", "Answer: ⟦18⟧ (rounded to 2 digits)", "Answer: ⟦18⟧ (the total)",
            "Answer: ⟦18⟧ (9 * 2)", "Answer: ⟦18⟧ (in millions)", "Answer: ⟦eighteen⟧ (9 * 2)",
            "Answer: ⟦18⟧ (9 eggs × $2)", "Answer: ⟦18⟧ (or 36/2)", "Answer: ⟦18⟧ (i.e. 36/2)",
            "She has ⟦18⟧ (9 * 2).", "Answer: $⟦18⟧ (9 * 2)$", "**She has ⟦18⟧** (9 * 2)",
            "Answer: 9 hens lay **⟦18⟧** eggs", "Answer: **all** 9 hens lay **⟦18⟧** eggs\n**Done**",
            "Answer: hens lay **⟦18⟧** eggs, as 18 is all", "Answer: in **all** she has ⟦18⟧",
            "We add.\nThe eggs that are not sold come to **⟦18⟧** a day, less than before.",
            "1. Add\n2. Halve to get it.\n\nThe sum is **⟦18⟧**.", "Step 2 gives **⟦18⟧**.", "'⟦18⟧'",
            "Answer: ⟦18⟧\n\nSo 7 are left.\n\nDone.", "Answer: ⟦18⟧\nThat is 9 and 9",
            "Answer: ⟦18⟧</answer> so 7", "Answer: ⟦18⟧ eggs\n\nSo 7 are left.",
            "Answer: she has ⟦18⟧</answer> of 20", "Answer: she has ⟦18⟧\nThanks",
            "Answer: ⟦18⟧\nSo 9 and 9 make 18", "Answer: ⟦18⟧\nThat is 9 and 9, so all is well",
            "She has (about ⟦18⟧)", "It is ⟦18⟧, see?", "It is ⟦18⟧ a day", "She gets ⟦\\(x = 18\\)⟧",
        ],
        "1200": ["Answer: she has ⟦1,200⟧\nThat is 1200", "Answer: she has ⟦1200⟧\nThat is 1,200"],
        "5000000": ["She has ⟦5⟧ million"],
        "0.5": [
            "Answer: ⟦1/2⟧ or 0.5", "Answer: ⟦1/2⟧, or 0.5", '{"answer": "⟦\\u0030.5⟧"}',
            '{"answer": "⟦\\\\frac{1}{2}⟧"}', "Answer: ⟦\\tfrac{1}{2}⟧", "\\boxed{⟦\\tfrac{1}{2}⟧}",
        ],
        "2.5": ["Die Antwort ist \\boxed{⟦2,5⟧}", "Die Antwort ist ⟦2,5⟧"],
        "120": ["Answer: ⟦5!⟧", "Answer: ⟦5!⟧\nThat is all", "The answer is \\boxed{⟦5!⟧}"],
        "5!": ["The answer is ⟦5!⟧"],
        "x": ["⟦x⟧"],
        "-5": ["<answer>⟦- 5⟧</answer>"],
        "1, 2": ["Answer: the roots are ⟦1 and 2⟧"],
        "2ab": ["Answer: ⟦2 ab⟧"],
        "1, 2, 3": ["Answer: the roots are ⟦1, 2 and 3⟧", "\\boxed{⟦1}, \\boxed{2}, \\boxed{3⟧}"],
    },
    "rejected": {
        "18": [
            "Answer: ⟦19⟧ (rounded)", "So 9 hens lay **⟦19⟧** (18 + 1)",
            "We start from\n```\n18\n```\nand add one.\nThe total is **⟦19⟧**.",
        ],
    },
    SEVERAL: {
        "18": [
            "Answer: ⟦18. Perhaps more.⟧", "Answer: ⟦she has 17 of 18⟧", "Answer: ⟦18 (or 19)⟧",
            "Answer: ⟦she has 18 and 19⟧", "⟦It is 17, **18** in all⟧", "⟦It is **18** and 19 in all⟧",
            "Answer: ⟦18 (maybe 9 * 2)⟧", "Answer: ⟦18 (actually 9 * 2)⟧", "Answer: ⟦18 (not 9 * 2)⟧",
            "Answer: ⟦she has 18 (Tom has 18.5)⟧", "Answer: ⟦she has 18 (9 eggs × $3)⟧",
        ],
        "0.5": [
            "Answer: ⟦1/2 or 0.6⟧", "Answer: ⟦not 1/2 or 0.5⟧", "Answer: ⟦1/2 or 0.5 is wrong⟧",
            "Answer: ⟦1/2 plus 0.5⟧",
        ],
        "1, 2": ["Answer: ⟦we take 1 but never 2⟧"],
    },
    QUALIFIED: {
        "18": [
            "⟦It is not 18⟧", "⟦We do not find that she has 18⟧", "Answer: ⟦she has over 18⟧",
            "⟦She has, when all of the eggs have been counted, over 18⟧", "⟦Is it 18?⟧", "⟦Is it 18)?⟧",
            "⟦She has 18 to ten⟧", "⟦She has twice 18⟧", "⟦She has 18 or more⟧", "⟦She has 18 maybe⟧",
            "Answer: ⟦she has 18 (or more)⟧", "Answer: ⟦she has 18 (not sure)⟧", "⟦She has $18$ million⟧",
            "We add.\n⟦Perhaps we can say that her total is **18**.⟧",
            "We add.\n⟦Her total is **18** in all, or a few more.⟧",
            "We add.\n⟦Her total is **18** at most.⟧", "We add.\n⟦Her total is less than **18**.⟧",
            "Answer: ⟦she has 18 (million)⟧", "Answer: ⟦she has 18 (at least)⟧",
        ],
    },
    WORKING: {
        "18": [
            "Answer: ⟦18⟧\nSo she has 7.", "Answer: ⟦x = 18⟧\nThat gives 7",
            "Answer: ⟦She has 18⟧\n\nThat gives 7", "Answer: ⟦She has 18⟧\n7",
        ],
    },
    "there is no marker, and more than one value": {
        "18": ["9 eggs make $18.", "We start from\n```\n18\n```\nand so the total is 19."],
    },
    "the answer is not a number or an expression": {
        "18": ["Answer: ⟦we cannot say⟧", "eighteen", "She has **many**"],
        "2ab": ["ab"],
    },
    "the response is a literal, not a number": {"18": ["⟦'a 18'⟧"]},
    "there is working where the answer should be": {
        "1": ["Answer: ⟦Step 1⟧", "⟦Step 1⟧", "Answer: ⟦1. Add⟧\n2. Halve"],
    },
    "the dash may be a minus sign or a bullet": {"5": ["Answer: ⟦- 5⟧", "⟦The total is - 5⟧"]},
    "the `!` may be a factorial, or may end the sentence": {"120": ["The answer is ⟦5!⟧"]},
}  # fmt: skip


@pytest.mark.parametrize(("key", "response", "expected"), cases(OUTCOMES))
def test_outcome_and_span(key, response, expected):
    text = unbracketed(response)
    assert outcome(marked(key, text, kind="math"), text) == (expected, response)


def test_enclosed_words_are_compared_as_they_stand():
    result = marked("18", "<answer>we cannot say</answer>")
    assert (result.decision, result.span) == ("inconclusive", (8, 21))
    assert result.reason.startswith(("the answer cannot be read", "they cannot be compared"))


def test_a_sentence_that_is_too_long():
    sentence = " it is 5".rjust(limits.ANSWER_SENTENCE + 1, "a")
    whole, labelled = marked("5", sentence), marked("5", f"Answer: {sentence}")
    assert (whole.reason, whole.span) == (
        "there is no marker, and the response is too long to be one statement",
        None,
    )
    assert (labelled.reason, labelled.span) == ("the answer is too long", (8, 8 + len(sentence)))
    assert state("5", f"Answer: {sentence[1:]}") == "supported"


def test_a_value_is_read_up_to_the_length_of_a_sentence():
    reader = SentenceReader("5", None, maths.Comparer("5"))
    assert reader.reads("5".ljust(limits.ANSWER_SENTENCE))
    assert not reader.reads("5".ljust(limits.ANSWER_SENTENCE + 1))


@pytest.mark.parametrize(
    "sentence",
    [
        "so ⟦9 * 2 = 18⟧ eggs", "so ⟦x = y + 1⟧ holds", "so; ⟦- 5⟧", "⟦= 5⟧", "it is ⟦1 1/2⟧ cups",
        "⟦1⟧, ⟦2⟧: ⟦3⟧. ⟦4!⟧ ⟦5⟧", "⟦1⟧\n⟦2⟧", "⟦1⟧ ; ⟦2⟧", "⟦2X 3⟧", "take ⟦$a+b$⟧ for $x$", "a = b",
        "it is ⟦5...⟧", "(it is ⟦5⟧)", "it is ⟦(5)⟧", "it is ⟦[1,5)⟧", "it is ⟦.5⟧.", "it is ⟦125⟧)",
        "it is ⟦2X⟧",
    ],
)  # fmt: skip
def test_the_values_in_a_sentence(sentence):
    text = unbracketed(sentence)
    for span in reversed(prose.values(text)):
        text = bracketed(text, span)
    assert text == sentence


@pytest.mark.parametrize(
    "sentence", ["⟦5 cm⟧ long", "⟦5 per cent⟧ off", "⟦5⟧ in all", "⟦5⟧ or six", "⟦5⟧ maybe", "⟦5%⟧ off"]
)
def test_the_word_that_may_be_a_unit(sentence):
    text = unbracketed(sentence)
    assert bracketed(text, prose.with_unit(text, prose.values(text)[0])) == sentence


def test_two_words_stay_on_each_side_of_a_bold_value():
    assert prose.beside("so she has 5 big eggs left", (11, 12)) == "   she has 5 big eggs"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Die Antwort ist 2,5", "supported"), ("Answer: 2.4", "supported"), ("Answer: 7", "rejected")],
)
def test_the_computed_value_is_right_too(text, expected):
    assert state("2.4", text, computed=Fraction(5, 2)) == expected


def test_a_wrong_answer_is_judged_against_the_key_and_not_the_computed_value():
    assert state("7", "Answer: 0.333", computed=Fraction(1, 3)) == "rejected"


def test_the_question_reaches_the_comparison():
    assert state("5", "\\boxed{|z| = 5}", question="Find $|z|$.") == "supported"
    assert state("5", "\\boxed{|z| = 5}", question="Solve $|z| = 5$.") != "supported"


@pytest.mark.parametrize("faulty", ["0.3", "1/3"])
def test_a_contradiction_is_reported_whichever_value_it_concerns(monkeypatch, faulty):
    fault = maths.Comparison("inconclusive", "the paths contradict each other", own_fault=True)
    against = maths.Comparer.against
    monkeypatch.setattr(
        maths.Comparer,
        "against",
        lambda self, *answer: fault if self._key == faulty else against(self, *answer),
    )
    result = marked("0.3", "\\boxed{2/6}", computed=Fraction(1, 3))
    assert (result.own_fault, result.reason) == (True, fault.reason)
