"""Multiple choice under edition 2: which option a key and a response name."""

import pytest

from instrument.answers.edition2.letters import is_run, key_letters, options_with_text
from instrument.answers.edition2.worded_choices import in_bold
from instrument.answers.finding.statements import SEVERAL, Form, Statement
from tests.answers.tables import bracketed, cases, outcome, unbracketed
from tests.answers.verdicts import marked, state

CHOICES = {
    "cities": ("Oslo", "Paris", "Rome", "Bern"),
    "values": ("1/3", "1/2", "5 cm", "7% increase"),
    "blood": ("B", "O", "AB", "A"),
    "twins": ("Oslo", "Paris", "Paris", "Paris"),
    "nested": ("Paris", "Paris, Texas", "Rome", "Bern"),
    "dotted": ("Oslo", "St. Louis", "Xian", "Plan C or D"),
}
DOUBTED = "a word denies or hedges the choice"
MISMATCHED = "the letter and the text name different options"
OUTCOMES = {
    "supported": {
        "B": [
            "Answer: ⟦b⟧. It is large.", "Some working.\nAnswer: ⟦b⟧. It is large.", "So \\boxed{⟦B⟧) Paris}",
            "Answer: I pick ⟦B⟧\nC is not one", "Answer: I think B, so ⟦B⟧", "Answer: I pick ⟦B⟧\n= fine",
            "= I pick ⟦B⟧", "Answer: ⟦B⟧) Paris, not (C)\nThat is all", "Answer: ⟦B⟧, not C",
            "Answer: ⟦B⟧) Paris, so (B)", "Answer: ⟦B⟧) Paris\nC) is wrong", "Answer:\n⟦B⟧\n</answer>",
            "Answer: ⟦B⟧\n\nC) Rome lies in Italy", "Answer:\n⟦B⟧\n\nB) Paris lies in France",
            "Answer:\n⟦B⟧</answer>\nC) Rome", "\\boxed{⟦B⟧}\nC) Rome", "**Rome** is large.\nWe take **⟦B⟧**.",
            "A is small.\n**⟦B⟧** is correct.", "A is small.\n**⟦B⟧**.", "A is small.\nWe take **⟦B⟧** here.",
            "A is small.\nWe take **⟦B⟧) Paris**.", "\\boxed{42}, which is option ⟦B⟧.",
            "It is not hard: \\boxed{42 (Option ⟦B⟧)} with no rest", "\\boxed{42}\n\nAnswer: ⟦B⟧",
        ],
        "A,C": [
            "Answer: ⟦C and A⟧", "Answer: ⟦AC⟧", "Answer: ⟦A) Oslo and C) Rome⟧",
            "\\boxed{⟦C} and \\boxed{A⟧}",
        ],
        "A,C,D": ["\\boxed{⟦A}, \\boxed{C}, \\boxed{D⟧}"],
        "B cities": [
            "Answer: ⟦Paris⟧", "Answer: ⟦B⟧ (Paris)", "Answer: ⟦B⟧) Paris\nRome", "We take **⟦Paris⟧**.",
            "Answer: ⟦B⟧. A large town", "Answer: ⟦B⟧\nRome",
        ],
        "A,C cities": ["Answer: ⟦A, C⟧. Oslo is the first"],
        "B values": ["\\boxed{⟦0.5⟧}", "\\boxed{0.5}, which is option ⟦B⟧.", "Answer: ⟦2/4⟧"],
        "C values": ["Answer: ⟦5.0 cm⟧"],
        "D values": ["Answer: ⟦7.0% increase⟧"],
        "B blood": ["Answer: ⟦B⟧", "Answer: ⟦b⟧", "Answer: ⟦O⟧"],
        "Paris cities": ["Answer: ⟦B⟧"],
        "C twins": ["Answer: ⟦Paris⟧"],
        "B nested": ["Answer: ⟦B⟧) Paris, Texas"],
        "B dotted": ["Answer: ⟦St. Louis⟧"],
        "D dotted": ["Answer: ⟦D⟧) Plan C or D", "Answer: **⟦D⟧**: Plan C or D"],
    },
    "rejected": {
        "B": ["Answer: ⟦C⟧"],
        "A,C": ["Answer: ⟦A⟧"],
        "B cities": ["Answer: (⟦e⟧)", "Answer: ⟦Rome⟧"],
        "A twins": ["Answer: ⟦Paris⟧"],
        "B values": ["\\boxed{⟦2/6⟧}"],
    },
    SEVERAL: {
        "B": [
            "Answer: ⟦B, C⟧", "Answer: ⟦It is B then C⟧", "Answer: ⟦B) Paris and C) Rome⟧",
            "Answer: ⟦B) or c⟧", "Answer:\n⟦B) Paris⟧\n\nC) Rome", "Answer:\n\n⟦B) Paris⟧\n\nC) Rome",
            "Answer: ⟦B) Paris⟧\nC) Rome", "\\boxed{⟦B} and \\boxed{C⟧}",
        ],
        "A,C": ["Answer: ⟦A) Oslo or C) Rome⟧", "Answer: ⟦A) Oslo, maybe C) Rome⟧"],
        "B values": ["\\boxed{⟦2/6}, \\boxed{0.5⟧}", "Answer: ⟦2/6\nAnswer: 0.5⟧"],
    },
    DOUBTED: {"B": ["Answer: ⟦It is not B⟧", "Answer: ⟦B) Paris, not B⟧", "Answer: ⟦B) is wrong⟧"]},
    MISMATCHED: {
        "B cities": [
            "Answer: ⟦B) Rome⟧", "Answer: ⟦B. Rome⟧\nThanks", "Answer: ⟦b. Rome is the one⟧",
            "It is **⟦B) Rome⟧**.",
        ],
        "A,C cities": ["Answer: ⟦A, C. Paris is the one⟧"],
        "A dotted": ["Answer: ⟦A) Xian⟧"],
        "A cities": ["Answer: ⟦A.) Rome⟧"],
        "B values": ["\\boxed{⟦2/6⟧}, which is option B."],
    },
    "no choice is named": {
        "B": [
            "Answer: ⟦Vitamin B⟧", "b. It is large", "<answer>⟦42⟧</answer>, which is option B.",
            "Answer: ⟦so B = 3⟧", "Answer: ⟦so B=3⟧", "\\boxed{⟦I think B⟧}", "Answer: ⟦AB⟧",
            "\\boxed{⟦not 42 (Option B)⟧}", "\\boxed{⟦42 (Option C)⟧}, which is option B.",
            "We weigh **B** and **Paris**.", "Answer: ⟦42⟧\n",
        ],
        "B cities": ["Hard to say.\nIt is not **Paris**."],
        "A,C cities": ["Answer: ⟦AZ⟧"],
        "D values": ["Answer: ⟦7% decrease⟧"],
        "B values": ["Answer: ⟦9⟧"],
    },
}  # fmt: skip


@pytest.mark.parametrize(("item", "response", "expected"), cases(OUTCOMES))
def test_outcome_and_span(item, response, expected):
    key, _, choices = item.partition(" ")
    text = unbracketed(response)
    assert outcome(marked(key, text, choices=CHOICES.get(choices)), text) == (expected, response)


@pytest.mark.parametrize(
    "sentence",
    [
        "We take **⟦B⟧** here.", "**⟦B⟧** is the best.", "**⟦B⟧** .", "**B** lies north.", "**B** X",
        "We weigh **B** against (C).", "Not **B**.", "We weigh **B** and **Rome**.",
    ],
)  # fmt: skip
def test_the_bold_type_that_gives_a_choice(sentence):
    text = unbracketed(sentence)
    assert bracketed(text, in_bold(text, Statement(Form.BOLD, 0, 0, len(text), len(text)))) == sentence


@pytest.mark.parametrize(("spellings", "expected"), [(3, "inconclusive"), (4, "supported")])
def test_only_the_last_few_values_are_matched_with_options(spellings, expected):
    boxes = ["\\boxed{2/6}", *(f"\\boxed{{0.5{'0' * zeros}}}" for zeros in range(spellings))]
    assert state("B", ", ".join(boxes), choices=CHOICES["values"]) == expected


@pytest.mark.parametrize(("length", "expected"), [(2_000, "supported"), (2_001, "inconclusive")])
def test_an_unmarked_response_is_read_only_if_short(length, expected):
    assert state("B", "\n" + "B) ".ljust(length, "o")) == expected
    assert state("B", "Answer: " + "B) ".ljust(length, "o")) == "supported"


@pytest.mark.parametrize(
    ("key", "choices", "letters"),
    [
        ("b", None, None), ("'B'", None, None), ("{B}", None, None), ("X", None, "X"),
        ("(A), (B)", None, "AB"), ("(A, B)", None, None), ("[A, B]", None, None), ("X, A", None, "AX"),
        ("A, B, C, D", "cities", "ABCD"), ("3", "cities", "D"), ("03", "cities", "D"), ("4", "cities", None),
        ("E", "cities", None), ("B) Paris", "cities", "B"), ("B) Rome", "cities", None),
        ("ACD", "cities", "ACD"), ("ACE", "cities", None), ("Bonn", "cities", None), ("O", "blood", "B"),
    ],
)  # fmt: skip
def test_the_letters_of_a_key(key, choices, letters):
    assert key_letters(key, CHOICES.get(choices)) == letters


@pytest.mark.parametrize(
    ("key", "choices", "text", "expected"),
    [
        ("b", None, "B", "supported"),
        ("acd", None, "A, C and D", "supported"),
        ("ac", "cities", "A", "rejected"),
        ("xy", "cities", "A", "the key cannot be read: it names no option"),
        ("e", "cities", "A", "the key cannot be read: it names no option"),
        ("E", "cities", "E", "supported"),
        ("Bonn", None, "B", "the key cannot be read: it names no option"),
    ],
)
def test_a_key_that_is_said_to_be_a_choice(key, choices, text, expected):
    assert outcome(marked(key, text, choices=CHOICES.get(choices), kind="choice"), text)[0] == expected


def test_case_counts_only_where_it_tells_options_apart():
    assert options_with_text("paris", ("Paris", "Rome", "Paris")) == "AC"
    assert options_with_text("Polish", ("Polish", "polish", "Polish")) == "AC"


def test_a_run_is_two_letters_or_more_in_order():
    assert [text for text in ("A", "AC", "CA", "AA", "AE") if is_run(text, "ABCD")] == ["AC"]
