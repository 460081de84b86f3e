"""Edition 1 is closed, so what it decides and where it points are held here as they are."""

from fractions import Fraction

import pytest

from instrument.answers import edition1
from instrument.answers.edition1.literals import is_whole
from instrument.answers.edition1.locating import Place, after_first_marker, locate, without_reasoning
from instrument.answers.marks import Key
from instrument.core import limits
from tests.answers.tables import bracketed, cases, outcome, unbracketed

SEVERAL = "more than one answer is given"
NONE = "no answer is given"
NO_LITERAL = "the answer is not a literal"
OUTCOMES = {
    "supported": {
        "5": [
            "4 + 1\nA: ⟦5⟧", "Answer: ⟦5⟧ (five)", "Answer: 3\nI hope the answer is clear.\nAnswer: ⟦5⟧ eggs",
            "#### Working\n2 + 3\nAnswer: ⟦5⟧ eggs", "Hmm, wait. Answer: ⟦5⟧ eggs", "⟦5⟧ it is: yes",
            "<think>a<think>b</think>⟦5⟧", "<think>4</think> <think>6</think>⟦5⟧",
            "</answer><answer>⟦5⟧</answer>", "Answer: ⟦5⟧\n\nSo 7 are left.\n\nDone.",
            "Add.\n\nAnswer: ⟦5⟧ eggs\n\nSo 7 are left.", "\\boxed{⟦5⟧}, so 7 are left",
            "\\boxed{x = ⟦5⟧} of 7", "Answer: ⟦5⟧</answer> so 7\n\nDone.", "Answer: ⟦5⟧\nThat is 2 and 3",
            "Answer: x = ⟦5⟧\nFrom 2 and 3 we get 5", "Answer: ⟦5⟧ m^{2}",
            "Answer: ⟦5⟧ eggs\nThat is all. Thanks", "Answer: ⟦5⟧ eggs\n2 * 3 = 6", "Answer: ⟦5⟧!",
            "Answer: ⟦$5⟧$ eggs", "Answer: *⟦5⟧*", "It is 5, yes ⟦5⟧", "Answer: about ⟦5⟧",
            "Answer: ⟦5⟧! Good", "Answer: 是⟦5⟧", "Answer: ⟦5⟧ eggs\n1. Add\n2. Done", "'⟦5⟧'",
            "Answer:\n```\n⟦5⟧\n```\n```\nsix\n```", "Answer: $x$ = ⟦5⟧", "Answer: ⟦5⟧ $\\text{eggs}$",
            "Rather than guess: the answer is ⟦5⟧", "Answer: x = ⟦5⟧</answer> 7",
        ],
        "6": ["Answer: ⟦6⟧ eggs\nSo it is done"],
        "15": ["'⟦15⟧'", '"⟦15⟧"'],
        "5%": ["Answer: ⟦5⟧", "Answer: ⟦0.05⟧"],
        "$\\frac{1}{2}$": ["⟦0.5⟧", "⟦+\\frac12⟧", "⟦-\\frac{-1}{2}⟧"],
        "-0.5": ["⟦\\frac{-1}{2}⟧"],
        "B": [
            "Answer: ⟦B⟧\nC is a city, not a town", "Answer: I pick ⟦B⟧\nC is not one", "Answer: ⟦b⟧\nThanks",
            "Answer: ⟦B⟧) Paris\n(C) is a city", "Answer: ⟦B⟧) Paris. The rest is wrong.",
            "Well. Here goes\nAnswer: ⟦B⟧) Paris. The rest is wrong.", "Answer: ⟦B⟧) Paris, so (B)",
            "Answer: ⟦B⟧) Paris\nThe rest is wrong. Sorry", "Answer: ⟦B⟧) Paris, and B",
        ],
        "X": ["⟦X⟧"],
        "[1, 2]": [
            " ⟦[1, 2]⟧ ", "`⟦[1, 2]⟧`", " `⟦[1, 2]⟧`", "Answer: ⟦[1,\n2]⟧", "Answer: ⟦[1, 2]⟧\nThat is all",
            "It gives\n```\n⟦[1, 2]⟧\n```\nas a list", "It returns `⟦[1, 2]⟧`.\n",
            "Answer: assert f(1) == ⟦[1, 2]⟧\nThat is all",
        ],
        "'A: 1'": ["`⟦'A: 1'⟧`", " `⟦'A: 1'⟧`"],
        "'the answer is 1'": [
            "Answer: no\nAnswer: ⟦'the answer is 1'⟧\nThat is all\nThanks", "\nAnswer: ⟦'the answer is 1'⟧",
            "Answer: no\nSo:\n#### ⟦'the answer is 1'⟧",
        ],
        "(1,)": ["⟦(1,)⟧"],
        "Paris": [
            " ⟦Paris.⟧ ", "⟦paris⟧", "Answer: ⟦Paris⟧", "Well, wait. Answer: ⟦Paris⟧", "**Answer: ⟦Paris⟧**",
            "Answer: '⟦Paris⟧'", "Answer: “⟦Paris⟧”", "Answer: ⟦Paris⟧!\nThat is all. Thanks",
        ],
        "é": ['Answer: "⟦é⟧"'],
        "__init__": ["Answer: ⟦__init__⟧"],
    },
    "rejected": {
        "5": ["4 + 1\nA: ⟦6⟧", "Answer: ⟦6%⟧"],
        "5%": ["Answer: ⟦6⟧"],
        "B": ["Answer: ⟦C⟧"],
        "[1, 2]": ["⟦5⟧", "⟦[2, 1]⟧"],
        "York": ["⟦New York⟧"],
        "Paris": [
            'Answer: ⟦""⟧', "Answer: ⟦Rome**x⟧", "Answer: ⟦a**b**⟧", "Answer: ⟦Rome..⟧", "'⟦Answer: Rome⟧'",
        ],
    },
    SEVERAL: {
        "5": [
            "The answer is 4 or the answer is ⟦5⟧", "\\boxed{⟦5⟧} or six", "\\boxed{⟦5⟧}or six",
            "Answer: ⟦5. Perhaps six.⟧", "Answer: ⟦4 and 5⟧", "5 5 eggs", "Answer: ⟦5 m^2 and 6⟧",
            "Answer: ⟦5 ^ 6⟧", "Answer: ⟦5⟧\nor 6",
        ],
        "B": ["Answer: ⟦B) or c⟧", "Answer: ⟦B) Paris, C) Rome⟧", "Answer: ⟦It is B then C⟧"],
        "Paris": ["Answer: ⟦Rome or Oslo⟧"],
    },
    NONE: {"5": ["five", "Answer:</answer>\n5", "Answer: \n"], "[1, 2]": [" "]},
    "the answer is only supposed": {"5": ["Suppose the answer is ⟦5⟧", "If the answer is ⟦5⟧"]},
    "the answer is taken back": {"Paris": ["Answer: Paris\nWait, Rome."]},
    "the box is only part of the answer": {"5": ["\\boxed{⟦5⟧} million", "\\boxed{⟦5⟧}^2", "2^\\boxed{⟦5⟧}"]},
    "the response is a literal, not a number": {"5": ["⟦'A: 5'⟧", "⟦'x5'⟧", "⟦'5x'⟧"]},
    "the marker is followed by working": {"5": ["Answer: ⟦Step 5⟧"]},
    "the working goes on to another value": {
        "5": [
            "Answer: ⟦5⟧\nSo she has 7.", "Answer: ⟦x = 5⟧\nThat gives 7", "Answer: ⟦2 + 3 = 5⟧\n7",
            "Answer: ⟦She has 5⟧\n\nThat gives 7", "Answer: ⟦5⟧\nSo 5 and 2 make 7",
            "Add.\n\nAnswer: ⟦5⟧\nSo she has 7.",
        ],
    },
    "there is no marker, and more than one value": {"5": ["4 and 5"]},
    "the answer is not a number": {"5": ["Answer: ⟦five⟧", "\\boxed{⟦five⟧}"]},
    "the number is part of something that cannot be read": {
        "5": [
            "Answer: ⟦5x⟧", "Answer: ⟦是x5⟧", "Answer: ⟦x5⟧", "Answer: ⟦the x5⟧", "Answer: ⟦是 x5⟧",
            "Answer: ⟦5!+⟧",
        ],
    },
    "a word denies, hedges or scales the number": {
        "5": ["Answer: ⟦not 5⟧", "Answer: ⟦over 5⟧", "Answer: ⟦*not* 5⟧", "Answer: ⟦5 *million*⟧"],
    },
    "the number is malformed or too large": {"5": ["Answer: ⟦5/0⟧ eggs"]},
    "a word denies or hedges the choice": {"B": ["Answer: ⟦B) is wrong⟧", "Answer: ⟦It is not B⟧"]},
    "no choice is named": {"B": ["Answer: ⟦Paris⟧", "⟦'answer: b'⟧"]},
    NO_LITERAL: {
        "[1, 2]": [
            "Answer: ⟦a list⟧", "⟦a list⟧", "Answer: ⟦X⟧\n[1, 2]",
            "⟦One\n```\n[1, 2]\n```\nand two\n```\n[3]\n```⟧",
        ],
        "'a'": ["Answer: ⟦f(⟧\n'a')"],
    },
    "the key is only part of a longer answer": {
        "Paris": [
            "Answer: ⟦near Paris⟧", "Answer: ⟦The Paris⟧", "Answer: ⟦A Paris⟧", "Answer: ⟦In Old Paris⟧",
            "⟦Paris. It is large⟧",
        ],
        "Pear": ["⟦A Pear⟧"],
        "Apple": ["⟦An Apple⟧"],
    },
}  # fmt: skip


@pytest.mark.parametrize(("key", "response", "expected"), cases(OUTCOMES))
def test_outcome_and_span(key, response, expected):
    text = unbracketed(response)
    assert outcome(edition1.mark(Key(key, edition1.key_kind(key)), text), text) == (expected, response)


def test_a_computed_value_counts_after_a_plain_marker():
    assert edition1.mark(Key("4.9", "number", computed=Fraction(5)), "A: 5").decision == "supported"


@pytest.mark.parametrize("text", ["'a'", '"a"', "['a']", '("a",)', "{'a': 1}", " 'a' "])
def test_a_literal_that_holds_a_string_is_whole(text):
    assert is_whole(text)


@pytest.mark.parametrize("text", ["[1]", "'a' + 'b'", "5", "'a' # no"])
def test_other_text_is_not_whole(text):
    assert not is_whole(text)


def test_reasoning_is_blanked_in_place():
    assert without_reasoning("ab<think>c<think>d</think>e<think></think>f") == f"ab{' ' * 24}e{' ' * 15}f"


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("five", Place(0, 4, False, 4)),
        ("A: 1\nB: 2", Place(3, 4, True, 9)),
        ("```\n5\n```", Place(4, 5, False, 9)),
        ("```\n5\n``` eggs", Place(0, 14, False, 14)),
        ("Answer: ```5", Place(8, 12, True, 12)),
        ("\\boxed{5} eggs", Place(7, 8, True, 8)),
        ("Answer: 5</answer>\n6", Place(8, 9, True, 9)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_place(text, place):
    assert locate(text) == place


@pytest.mark.parametrize(
    "line",
    ["A: ⟦x |y⟧", "A: u\nA: v\nA: ⟦x |y⟧\nA: w\nz", "\nA: ⟦|y⟧", "A: u\nx |y A: z", "A: u\n#### ⟦|y⟧\n"],
)
def test_the_rest_of_a_line_after_its_first_marker(line):
    text, offset = unbracketed(line).replace("|", ""), unbracketed(line).index("|")
    assert bracketed(text, after_first_marker(text, offset)) == line.replace("|", "")


@pytest.mark.parametrize(("extra", "expected"), [(1, "supported"), (2, "inconclusive")])
def test_one_value_may_be_repeated_only_so_often(extra, expected):
    text = "5 eggs " * (limits.SOLUTION_STEPS + extra)
    assert edition1.mark(Key("5", "number"), text).decision == expected
