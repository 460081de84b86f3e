"""Words that undo an answer or leave it open, each beside the like words that do not."""

import pytest

from instrument.answers.finding.statements import SEVERAL, TAKEN_BACK
from tests.answers.tables import cases, outcome, unbracketed
from tests.answers.verdicts import marked

OUTCOMES = {
    "supported": {
        "18": [
            "She has left over \\boxed{⟦18⟧}", "Summing over n gives \\boxed{⟦18⟧}",
            "We round up to \\boxed{⟦18⟧}", "The sum is below \n\\boxed{⟦18⟧}",
            "Tom is **⟦18⟧**. Ann is 20.", "She has **⟦18⟧** figs. She has 20 pears.",
            "It is **⟦18⟧**. It is 18.", "```\n⟦18⟧\n```\nis right.", "```\n⟦18⟧\n```\nis not hard to get.",
            "Answer: ⟦18⟧ (eighteen)", "She has ⟦18⟧ (eighteen)", "Answer: ⟦18⟧ (nine pairs)",
            "⟦18⟧ (from 18 to 20)", "⟦18⟧ (from 15 to 18)", "⟦18⟧ (from 2 to 20)", "⟦18⟧ (from 3 to 20)",
            "⟦18⟧ (from 40 to 49)", "⟦18⟧ (from 15 to 20 May)", "⟦36/2⟧ (from 15 to 20)",
            "⟦18⟧ (using 3 for a, 6 for b)",
        ],
        "[5]": ["```\n⟦[5]⟧\n```\nis correct."],
    },
    "rejected": {
        "18": ["Answer: ⟦twenty one⟧", "Answer: ⟦xy⟧", "Answer: ⟦x y + 1⟧"],
        "x+1": ["Answer: ⟦a b⟧"],
        "Virginia": ["⟦West Virginia⟧"],
        "New York": ["⟦York⟧"],
        "Albert Einstein": ["⟦Bohr⟧", "⟦stein⟧", "⟦Albert⟧"],
        "not valid": ["⟦valid⟧"],
    },
    "the answer is only a bound": {
        "18": [
            "over \\boxed{⟦18⟧}", "The answer is over $\\boxed{⟦18⟧}$.", "Answer: under \\boxed{⟦18⟧}",
            "She needs just above \\boxed{⟦18⟧}", "It was below \\boxed{⟦18⟧}",
        ],
    },
    TAKEN_BACK: {
        "18": [
            "It is **18**.\nIt is 20.", "It is **18**. It is 20.",
            "She has **$18** left.\r\nShe has $20 left.", "```\n18\n```\nis wrong. It is 20.",
            "Answer:\n```\n18\n```\nis not the answer.",
        ],
        "[5]": ["```\n[5]\n```\nis incorrect."],
    },
    SEVERAL: {
        "18": [
            "Answer: 18 (nineteen)", "She has 18 (twenty-one)", "18 (from 15 to 20)", "18 (from 4 to 20)",
            "18 (from 1 to 20)", "$18 (from $17.50 to $19)", "18 (using 3; 20 using 4)",
            "Answer: 18 (rounded down, or 19 if rounded up)",
        ],
    },
    "the answer is not a number or an expression": {
        "18": ["⟦It is large⟧", "⟦It is big⟧.", "Answer: ⟦a lot⟧"],
    },
    "the key is only part of a longer answer": {
        "Einstein": ["⟦Albert Einstein⟧"],
        "York": ["⟦New York City⟧"],
        "car": ["⟦New car⟧"],
    },
    "the answer is only part of the key's name": {"Albert Einstein": ["⟦Einstein⟧", "Answer: ⟦einstein⟧"]},
}  # fmt: skip
CHOSEN = {
    "supported": {
        "B": ["It is ⟦Paris⟧.", "Answer: it's ⟦Paris⟧\nThanks", "It is `⟦Paris⟧`"],
        "C": ["⟦It is Rome⟧."],
    },
    "rejected": {"A": ["It is ⟦Paris⟧."]},
    "no choice is named": {
        "B": [
            "It is not Paris.", "It is Paris or Rome.", "It is Paris?", "It is Paris. It is Rome.",
            "It is near Paris.", "I doubt it is Paris.", "It is Oslo.",
        ],
    },
}  # fmt: skip


@pytest.mark.parametrize(("key", "response", "expected"), cases(OUTCOMES))
def test_outcome_and_span(key, response, expected):
    text = unbracketed(response)
    assert outcome(marked(key, text), text) == (expected, response)


@pytest.mark.parametrize(("key", "response", "expected"), cases(CHOSEN))
def test_an_option_after_it_is(key, response, expected):
    text = unbracketed(response)
    assert outcome(marked(key, text, choices=("Rome", "Paris", "It is Rome")), text) == (expected, response)
