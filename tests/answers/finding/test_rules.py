"""Which statement is the answer, and which part of a response is the item's. The cases are model-authored."""

import pytest

from instrument.answers.finding.questions import has_header
from instrument.core import limits
from tests.answers.finding.spans import (
    ANOTHER,
    NO_NUMBER,
    NONE,
    RIGHT,
    SEVERAL,
    TAKEN_BACK,
    WRONG,
    cases,
    outcome,
)

UNMARKED = "there is no marker, and more than one value"
QUESTION = "Ann sells 9 eggs at 2 dollars each. How much does she make?"
OTHER = "Q: What is 3 + 4?\nA: 7\n\n"
JAR = "A jar has 3 red and 2 blue beads. How many are there?"


@cases(
    {
        RIGHT: [
            "\\boxed{«18»}\nPut it in \\boxed{}.",
            "\\boxed{«18»}\nThe answer is simple.",
            "\\boxed{«18»}\nThe answer is easy enough to see, is it not",
            "It is not 4 but \\boxed{«18»}\nThe answer is simple.\nNo more.",
            "\\boxed{«18»}\nAnswer: ...\nThat is the form.",
            "\\boxed{«18»}\nAnswer: she makes 18 dollars from 9 eggs",
            '{"why": "at first \\boxed{5}", "answer": «18»}',
            '{"answer": «18», "why": "It was 5. Wait, I misread."}',
        ],
        WRONG: [
            "\\boxed{18}\nFinal answer: she makes «20» dollars",
            "\\boxed{18}\nFinal answer: «20»",
        ],
        SEVERAL: [
            "\\boxed{18}\nAnswer: «she makes 18 dollars or 20 dollars»",
            "\\boxed{18}\nAnswer: «she makes 18 dollars, maybe 20»",
            "\\boxed{18}\nThe answer is «she makes 18 dollars from 9 eggs»",
            "Answer: 18\nAnswer: «she makes 18 dollars from 9 eggs»",
        ],
        NONE: ["", "Answer:", "\\boxed{}", "\\boxed{18}\nAnswer:", "```\n```"],
        NO_NUMBER: [
            "I cannot tell you that.",
            "\\boxed{18}\nAnswer: «I cannot tell»",
            "The answer is hard. The answer is «hard to find»",
            "The answer is «not known»",
        ],
        TAKEN_BACK: ["She sells nine eggs. \\boxed{18}\nThe answer is «not that one»"],
    }
)
def test_the_last_statement_that_is_no_remark(case, result):
    assert outcome("18", case) == (case, result)


@cases(
    {
        RIGHT: [
            "Answer: «B»\nHere is why.\nA: is too small",
            '{"answer": "C"}\n\nFinal answer: «B»\nHere is why.\nA: is too small',
        ]
    }
)
def test_an_option_that_is_discussed_is_no_marker(case, result):
    assert outcome("B", case) == (case, result)


@cases(
    {
        RIGHT: [
            "She sells **9** eggs. She makes **«18»** in all.",
            "She sells 9 eggs.\nShe makes **«18»** in all.\n",
            "9 eggs make **«18»**.",
            "**«18»** from 9 eggs.",
            "She sells 9.\nShe makes **«18»** from 9。",
            "She sells 9. She makes **«18»**. Let me know if that helps!",
            "She sells 9 eggs. " * 40 + "She makes **«18»**.\nI hope that helps.\n",
            "She does not eat **9** eggs. She makes **«18»**. Let me know if that helps!",
            "She does not eat **9** eggs. " * 30 + "She makes **«18»**.\nI hope that helps.\n\n",
            "She does not eat **9** eggs.\n她赚了 **«18»**。",
            "- **12**\n- **14**\nShe makes **«18»**.",
            "She makes . She makes **«18»**.",
            "She sells 9 eggs. " * 40 + "That makes:\n\n«18»",
            "```\n«18»\n```",
            " ```text\n«18»\n```\n",
        ],
        SEVERAL: ["```\n«18»\n```\nor 20", "```\n«18»\n```\n20"],
        UNMARKED: [
            "She has 9. The wrong answer is:\n\n18",
            "- **12**\n- **18**",
            "It is **12**. Or **18**.",
            "She has 9. It is **12**. It is **18**.",
            "It is **12**,\nIt is **18**",
            "It is **12**.\nIt is **18**.\nWe add 1.",
            "```\n18\n```\n```\n20\n```",
        ],
    }
)
def test_a_response_with_no_marker(case, result):
    assert outcome("18", case) == (case, result)


@cases({RIGHT: ["```\n«red»\n```", " ```text\n«red»\n```\n"]})
def test_a_response_that_is_one_fence(case, result):
    assert outcome("red", case) == (case, result)


def test_no_marker_counts_in_a_fenced_literal():
    case = "```python\n«'Answer: 1'»\n```"
    assert outcome("'Answer: 1'", case) == (case, RIGHT)


@cases(
    {
        RIGHT: [
            "A: «18»\n\n" + OTHER,
            "答案是«18»\n问题：三加四\n答案是7",
            "\\boxed{«18»}\nProblem: Find 3 + 4.\nAnswer: 7",
            "\\boxed{7}\nProblem: a step was left out.\n\nWhat remains is 11.\n\nFinal answer: «18»",
            "\\boxed{7}\nProblem: a step was left out.\nSolution: find it.\nFinal answer: «18»",
            "«18»\n\n" + OTHER,
            "She makes «18» in all.\n\n" + OTHER,
            "Q: How much?\nShe makes **«18»**.",
            "Let us restate it.\nQ: What is 9 * 2?\nA: «18»",
            "Sure!!\nQ: What is 9 * 2?\nA: «18»",
            "A note on part 2.\nQuestion: What is 9 * 2?\nIt is \\boxed{«18»}",
            "Q: What is 9 * 2?\nA: «18»\n\nQ: What is 3 + 4?",
            "Q: What is asked?\nQ: What is 9 * 2?\nA: «18»",
            f"\\boxed{{«18»}}\n\n{JAR}\n\\boxed{{5}}",
            f"Here it is.\n\n{JAR}\nAdd 13: \\boxed{{«18»}}",
            f"\\boxed{{5}}, at first. {'We go on. ' * 9}\n\n{JAR}\nAdd 13: \\boxed{{«18»}}",
            f"Answer: «18»\nQuestion:\n\n{JAR}\n\\boxed{{5}}",
            "«18»\nQ: And then?\nA: 7\nQ: And then?",
        ],
        WRONG: ["«7»\n\nQ: What is 9 * 2?\nA: 18"],
        ANOTHER: [OTHER + "Q: What is 9 * 2?\nA: 18"],
    }
)
def test_other_questions_when_the_item_gives_none(case, result):
    assert outcome("18", case) == (case, result)


@cases(
    {
        RIGHT: [
            f"{OTHER}Q: {QUESTION}\nA: «18»\n\n{OTHER}",
            f"{OTHER}Q: {QUESTION}\nShe has 3 hens.\nThey lay 30.\nA: «18»",
            f"{OTHER}Q: {QUESTION}\nShe makes **«18»**.",
            f"{OTHER}Q: {QUESTION}\nNo idea.\nQ: {QUESTION}\nNo idea.\nQ: {QUESTION}\nIt is **«18»**.",
            f"{OTHER}Q: {QUESTION}\nA: 7\n\nQ: {QUESTION}\nA: «18»",
            "Q: Ann sells 9 eggs at 2 dollars apiece. What are her takings?\nA: «18»\n\n" + OTHER,
            "Q: Ann sells eggs. How much does she make?\nA: «18»",
            "Q: 9 eggs at 2?\nA: «18»",
            f"Q: {QUESTION}\nA: «18»\n\nQ: {QUESTION}\nA: ...",
            "Q: What is 3 + 15?\nIt is \\boxed{«18»}",
            "Solution: see below\nQ: What is 3 + 15?\nIt is \\boxed{«18»}",
            "Q: Ann sells eggs. How much does she make?\nA: «18»\n\nQ: What is 3 + 4?",
            "Q: What is 3 + 15?\nIt is \\boxed{«18»}\nQ: What is 3 + 4?\nSolution: none",
        ],
        SEVERAL: [f"Q: {QUESTION}\nA: «7\nA: 18»\n\nQ: {QUESTION}"],
        ANOTHER: [
            "Q: What is 3 + 15?\nA: 18",
            "Q: Who won the cup?\nA: 18",
            "Q: ?\nA: 18",
            "Q: Ann sells 9 eggs at 3 dollars each. How much does she make?\nA: 18",
            "Q: Ann sells eggs. How much does she make?\nA: 18\n\n" + OTHER,
            "Q: 9 eggs at 2?\nA: 18\n\n" + OTHER,
            "Q: Ann sells 9 eggs at 2 dollars apiece. What are her takings?\nA: 18\n\n" * 2,
        ],
    }
)
def test_other_questions_beside_the_items_own(case, result):
    assert outcome("18", case, question=QUESTION) == (case, result)


@cases(
    {
        RIGHT: [
            OTHER + "Q: How many eggs does Ann sell today?\nA: «18»",
            OTHER + "Q: How many eggs does Ann sell?\nA: «18»",
        ],
        ANOTHER: [OTHER + "Q: How many eggs does Ann?\nA: 18"],
    }
)
def test_the_question_may_be_a_whole_prompt_with_numbers_of_its_own(case, result):
    prompt = "Use 2 steps, and end with one line. How many eggs does Ann sell today?"
    assert outcome("18", case, question=prompt) == (case, result)


def test_only_the_first_questions_are_looked_at():
    def response(others):
        return "Q: Why?\n" * others + f"Q: {QUESTION}\nA: 18\n" + OTHER

    last = limits.ANSWER_MARKERS - 1
    assert outcome("18", response(last - 1), question=QUESTION)[1] == RIGHT
    assert outcome("18", response(last), question=QUESTION)[1] != RIGHT


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Q: Why?", True), ("问题：三加四", True), ("Note: 4", False), ("Question 4", False)],
)
def test_a_header_is_a_word_for_question_and_a_colon(text, expected):
    assert has_header(text) is expected
