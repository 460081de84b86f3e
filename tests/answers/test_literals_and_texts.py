"""Keys that are Python literals or plain text, under edition 2."""

import pytest

from instrument.answers.edition2.literals import Literal
from instrument.answers.edition2.texts import Text, plain
from instrument.answers.finding.statements import SEVERAL, Answer
from instrument.answers.marks import Key
from tests.answers.tables import cases, outcome, unbracketed
from tests.answers.verdicts import marked, state

LITERALS = {
    "supported": {
        "[5]": [
            " ⟦[5]⟧\n", "It is not hard:\n```\n⟦[5]⟧\n```\nSo the result is [5].",
            "It gives\n```python\n⟦[5]⟧\n```", "\nIt returns `⟦[5]⟧`.\n", "Answer: ⟦[\n5]⟧",
            "We run it.\nAnswer: assert f(1) == ⟦[5]⟧\nThanks", "Answer: ⟦[5]⟧\nThat is all",
            "[6]\n#### ⟦[5]⟧",
            "It is **not** one or two.\nIt gives **⟦[5]⟧**.\nLet me know if **that** is not clear or so",
            "We run it. Now the answer is ⟦[5]⟧. It has one item.", "The answer is ⟦[5]⟧, because it is.",
            "Answer: ⟦[5]⟧\n\nThe answer is short.", '{"answer": "⟦[5]⟧"}', "Answer: [ 5 ]\nAnswer: ⟦[5]⟧",
            "So the answer is ⟦[5]⟧", "```\n[6]\n```\nAnswer: ⟦[5]⟧",
            "It gives\n```\n⟦[5]⟧\n```\nand **that** is all.",
        ],
        "True": ["Answer: ⟦true⟧", '{"answer": ⟦true⟧}'],
        "None": ['{"answer": ⟦null⟧}'],
        "'ab'": ['{"answer":"⟦ab⟧"}', '{"answer": "⟦\'ab\'⟧"}', '{"answer": "⟦\\"ab\\"⟧"}'],
        ' "ab"': ['{"answer": "⟦ab⟧"}'],
        "'<think>'": ["⟦'<think>'⟧"],
    },
    "rejected": {"True": ["Answer: ⟦1⟧"], "'5'": ['{"answer": ⟦5⟧}'], "[5]": ["⟦[5.0]⟧"]},
    SEVERAL: {"[5]": ["Answer: ⟦[6]\nAnswer: [5]⟧", "Answer: ⟦[5.0]\nAnswer: [5]⟧"]},
    "no answer is given": {"[5]": [" "]},
    "the answer is not a literal": {
        "[5]": [
            "Answer: ⟦a list⟧", "Answer: ⟦[⟧\n5]. It has one item", "⟦list(5)⟧", '{"answer": "⟦a list⟧"}',
            "⟦It is not **[5]**.⟧", "⟦It is **[5]** or so.⟧", "⟦It is **[5]** then **[6]**.⟧",
            "⟦assert f(1) == [5]⟧", "⟦[5]. It has one item⟧", "Answer: ⟦[X⟧\n5]",
            "⟦A\n```\n[5]\n```\nB\n```\n[6]\n```⟧", "Answer: ⟦It returns `[5]`⟧", "The answer is ⟦[5] + [6]⟧",
            "⟦The input is\n```\n[5]\n```\nand the output is `[6]`⟧", "⟦It is not:\n```\n[5]\n```⟧",
        ],
    },
}  # fmt: skip
TEXTS = {
    "supported": {
        "Paris": [
            "⟦paris.⟧", " ⟦Paris⟧\n", "⟦Paris⟧!", "Answer: “⟦Paris⟧”", "Answer: ⟦Paris⟧. It is large.",
            "Answer: ⟦Paris⟧!\nThat is all. Thanks", "Answer: (B) ⟦Paris⟧",
            "**Rome** is large.\nWe take **⟦Paris⟧**!", "We take **⟦Paris⟧**.\nLet me know if **that** helps",
            "Answer: paris\nAnswer: ⟦Paris⟧", "<answer>⟦Paris⟧\n</answer>",
        ],
        "St. Louis": ["Answer: (B) ⟦St. Louis⟧"],
        "New York": ["<answer>⟦New\nYork⟧</answer>"],
        "é": ['Answer: "⟦é⟧"', '{"answer": "⟦\\u00e9⟧"}'],
        "no": ["Answer: ⟦No⟧, it is small", "Answer: ⟦No⟧, it is small\nand yes I checked", "⟦NO⟧"],
        "the answer is blowing": ["⟦The answer is blowing⟧"],
        "\\text{east}": ["⟦East⟧"],
        "this or that": ["Answer: ⟦this or that⟧"],
    },
    "rejected": {
        "Paris": [
            "Answer: ⟦Rome. It is large⟧", "⟦Parisian⟧", "Answer: ⟦Rome⟧\nThat is all. Or so", 'Answer: ⟦""⟧',
            "⟦Rome. Oslo⟧",
        ],
        "York": ["⟦New York⟧"],
        "this or that": ["⟦here or there⟧"],
        "é": ["Answer: ⟦\\u00e9⟧"],
    },
    SEVERAL: {"Paris": ["Answer: ⟦Paris. Or Rome⟧", "⟦Paris or Rome⟧", "Answer: ⟦Rome\nAnswer: Paris⟧"]},
    "there is no marker, and more than one line": {
        "Paris": [
            "Hard to say.\nParis", "Hard to say.\nIt is not **Paris**.", "Hard to say.\nRome or **Paris**.",
            "Hard to say.\n**Paris** lies north.", "Hard to say.\nWe take **Paris** X",
        ],
    },
    "the key is only part of a longer answer": {
        "Paris": [
            "⟦near Paris⟧", "⟦The Paris⟧", "⟦A Paris⟧", "⟦In Old Paris⟧", "⟦Paris Texas⟧",
            "⟦Paris. It is large⟧", "⟦Maybe Paris⟧", "⟦Probably Paris⟧",
        ],
        "Apple": ["⟦An Apple⟧"],
        "no": ["⟦No, it is small⟧"],
    },
    "the answer differs in case, which may change a symbol": {"Co": ["⟦CO⟧"], "meV": ["⟦MeV⟧"]},
    "the key cannot be read: it is empty": {"": ["⟦Paris⟧"]},
}  # fmt: skip


@pytest.mark.parametrize(("key", "response", "expected"), cases(LITERALS))
def test_a_literal(key, response, expected):
    text = unbracketed(response)
    assert outcome(marked(key, text), text) == (expected, response)


@pytest.mark.parametrize(("key", "response", "expected"), cases(TEXTS))
def test_a_text(key, response, expected):
    text = unbracketed(response)
    assert outcome(marked(key, text), text) == (expected, response)


def test_a_tolerance_applies_to_literals_whatever_their_policy():
    assert state("[0.3]", "[0.3000001]", tolerance="1e-6") == "supported"


def test_texts_that_are_no_literals_are_the_same_only_as_written():
    kind, one, other = Literal(Key("f(", "literal")), Answer((0, 2), "f("), Answer((0, 1), "1")
    assert (kind.same(one, one), kind.same(one, other)) == (True, False)


@pytest.mark.parametrize("key", ["Paris", "[5]"])
def test_the_key_alone_is_not_enough_where_a_marker_is_required(key):
    assert state(key, key, require_marker=True) == "inconclusive"


def test_only_a_response_of_about_the_keys_length_is_compared_at_once():
    kind, longest = Text(Key("Paris", "text")), 2 * len("Paris") + 98
    assert kind.at_once("Paris".ljust(longest)).span == (0, 5)
    assert kind.at_once("Paris".ljust(longest + 1)) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\\text{New}\\ York", "New York"),
        ("it’s", "it's"),
        ("a ,b", "a, b"),
        (".NET.", ".NET"),
        ("e\u0301", "é"),
    ],
)
def test_plain_text(text, expected):
    assert plain(text) == expected
