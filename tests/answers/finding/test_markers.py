"""Markers and JSON fields: which are seen, and how far each one's statement goes."""

import re

import pytest

from instrument.answers.finding import wording
from instrument.answers.finding.json_fields import answer_fields, unescaped
from instrument.answers.finding.markers import has_marker, marked_statements, may_have_marker
from tests.answers.finding.spans import RIGHT, cases, outcome

DEEP = "\\frac{1}{2^{3^{4}}}"


def drawn(text, statement):
    """With ‹ where the statement opens, « and » round what it holds, and › where its reach ends."""
    places = statement.opening, statement.start, statement.end, statement.reach
    for place, sign in reversed(list(zip(places, "‹«»›", strict=True))):
        text = text[:place] + sign + text[place:]
    return text


def plain(case):
    return re.sub("[‹«»›]", "", case)


def last_statement(find, case):
    last = find(plain(case))[-1]
    return drawn(plain(case), last), f"{last.form.name}: {last.fault}" if last.fault else last.form.name


@cases(
    {
        "BOX": [
            "‹\\boxed{«18»}› eggs",
            "So $‹\\boxed «18»›$ eggs",
            f"}} ‹\\boxed{{«{DEEP}»}}› }}",
            f"\\boxed{{{DEEP}}} and ‹\\boxed{{«\\{{{DEEP}»}}›",
            "‹\\boxed{«\\text{Answer: 18}»}›",
            "\\boxed{\\text{Answer: 4}} and ‹\\boxed{«18»}›",
            "\\boxed{ ‹\\boxed{«18»}›",
            "‹Answer: x = \\boxed{«18»}›",
            "So. ‹Answer: she makes\n\\[ \\boxed{«18»}› \\]",
            "Answer: 4, ‹\\boxed{«18»}›",
            "Answer: she sells nine eggs a day and so makes a sum of 4, ‹\\boxed{«18»}› now",
            "Answer: see below\nShe makes ‹\\boxed{«18»}›",
            "Answer: see below\nX ‹\\boxed{«18»}›",
            "\\boxed{the} ‹\\boxed{«18»}›",
            "<answer>so</answer> ‹\\boxed{«18»}›",
            "‹<answer>\\boxed{«18»}›</answer>",
        ],
        "BOX: the box is never closed": ["So ‹\\boxed{«»›18", f"‹\\boxed{{«»›{DEEP}"],
        "TAG": [
            "‹<answer> «18» </answer>› eggs",
            "‹<|begin_of_box|>«18»<|end_of_box|>›",
            "‹[ANSWER]\n```python\n«18»\n```\n[/ANSWER]›",
            "‹<answer>```«18»```</answer>›",
            "‹<answer>«```18»</answer>›```",
        ],
        "TAG: the answer tag is never closed": ["So ‹<answer> «18» ›"],
        "LABEL": [
            "‹Answer: «18»\nDone.›",
            "‹Answer:\n\n«18»›",
            "Working.\n‹Answer:\n```\n«18»\n```›",
            "Working.\n‹Answer: «$$\n18\n$$ eggs»\nDone.›",
            "</answer> ‹Answer: «18»›</answer> Done.",
            "‹#### «18»›",
            "‹Answer: «18»\n#### Step 1›",
            "‹Answer: «18»\nConfidence in answer: 95%›",
            "‹Answer: «18»\nI hope the answer is clear.›",
            "She sells nine eggs a day, at two dollars.\n‹Answer: «18»\nCheck each ›",
            "‹Answer: «'the answer is 4'»›",
            "Answer: 1\nAnswer: 2\nAnswer: 3\n‹Answer: «'the answer is 4'»›",
        ],
        "PHRASE": [
            "The ‹answer to the question is «18»›",
            "The **‹answer** is «18»›",
            "She sells 9. ‹Answer: the answer is «18»›",
            "Answer: 4 but the ‹answer is «18»›",
            "Answer: x but the ‹answer is «18»›",
            "Answer: 1\nAnswer: 2\nAnswer: 3\nAnswer: 4\nAnswer: 'my ‹answer is «4'»›",
        ],
    }
)
def test_the_last_marked_statement(case, result):
    assert last_statement(marked_statements, case) == (case, result)


@pytest.mark.parametrize(
    "case",
    [
        "‹<answer>«4» ›<answer>18</answer>",
        "‹Answer: «4 and» ›<answer>18</answer>",
        "‹Answer: «$$4»\n›Answer: 18$$",
        "‹Answer: «4»\n›Answer: 5\nAnswer: 18",
    ],
)
def test_a_statement_stops_at_the_next_marker(case):
    assert drawn(plain(case), marked_statements(plain(case))[0]) == case


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("A: C", ["C"]),
        ("Answer: C\nA: is too small", ["C"]),
        ("A: too small\nB: too large", []),
        ("B: too large\nAnswer: C", ["C"]),
    ],
    ids=str,
)
def test_a_colon_after_a_may_name_an_option(text, held):
    assert [text[each.start : each.end] for each in marked_statements(text, options=True)] == held


def test_markers_before_the_start_are_left_out():
    assert [each.opening for each in marked_statements("A: 1\nA: 2", len("A: 1\n"))] == [5]


def test_without_options_a_colon_after_a_is_a_marker():
    assert len(marked_statements("A: too small\nB: too large")) == 1


@cases(
    {
        RIGHT: [
            "Respuesta: «2,5»",
            "La **respuesta** es «2,5»",
            "Antwort: \\boxed{«2,5»}",
            "#### Antwort: «2,5»",
        ]
    }
)
def test_a_marker_tells_of_a_decimal_comma(case, result):
    assert outcome("2.5", case) == (case, result)


@pytest.mark.parametrize(
    "text",
    ["A: 1", "\\fbox{1}", "<|begin_of_box|>1", "ANSWER: 1", "The **best** option is B", "答案是1", "#### 1"],
)
def test_the_quick_test_misses_no_marker(text):
    assert has_marker(text, 0, len(text))
    assert may_have_marker(text)


@pytest.mark.parametrize("text", ["9 boxes", "\\frac12 |x|", "a: 9 × 2"])
def test_the_quick_test_passes_over_plain_working(text):
    assert not may_have_marker(text)


@cases(
    {
        "FIELD": [
            '{‹"answer": "«18»"}› Done {x}',
            '{‹"answer" : «18»}›',
            "{‹'answer': '«18»',\n}› 'a' }",
            '{"a": {"b": 1}, ‹"answer": «18» }›\nDone }',
            '{"a": {"b": "c"}, ‹"answer": "«18»", "why": "a {b} c"}› Done',
            '{‹"answer": "«18»", "why": "cut off›',
            '{"a": [0], ‹"answer": «[1, [2], 3]»}›',
            '{‹"answer": «[1,\n2]», "why": "x"}›',
            '{‹"answer": «18»\n›',
        ],
        "FIELD: the answer field is never closed": [
            '{‹"answer": "«18»›',
            '{‹"answer": «18»›',
            '{‹"answer": «[1, 2»›',
        ],
    }
)
def test_the_last_answer_field(case, result):
    assert last_statement(answer_fields, case) == (case, result)


@pytest.mark.parametrize(
    "text", ['He wrote, "answer": 5', 'He wrote, "answer": 5 {x}', '{x} He wrote "answer": 5']
)
def test_a_field_stands_in_an_object(text):
    assert answer_fields(text) == []


def test_escapes_are_undone_and_latex_is_kept():
    assert unescaped(r"\u221a2\n\"a\" \\pi \frac12 \neq") == '√2 "a" \\pi \\frac12 \\neq'


@pytest.mark.parametrize(
    ("role", "text", "found"),
    [
        ("or", "for order, OR oder", ["OR", "oder"]),
        ("or", "x或者y或z", ["或者", "或"]),
        ("labels", "Respuesta final: 1", ["Respuesta final"]),
        ("phrases", "the **answer** is", ["answer** is"]),
    ],
    ids=str,
)
def test_words_match_whole_and_the_longest_first(role, text, found):
    assert re.findall(wording.any_of(role), text) == found


def test_the_words_of_a_role_come_from_every_language():
    assert wording.words("and", "or") > {"and", "und", "или"}
