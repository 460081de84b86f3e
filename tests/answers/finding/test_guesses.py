"""Several marked answers: a revision, guesses, or the parts of one. The cases are model-authored."""

from tests.answers.finding.spans import PART, RIGHT, SEVERAL, WRONG, cases, outcome


def lines(letters, between="\n"):
    return between.join(f"The answer is {letter}." for letter in letters)


@cases(
    {
        SEVERAL: [
            "\\boxed{«12} or \\boxed{18»}",
            "\\boxed{«12} for Ann against \\boxed{18»}",
            "\\boxed{«12}, x = \\boxed{18»}",
            "$x = \\boxed{«12}$\n$x = \\boxed{18»}$",
            "\\boxed{«12}.\n\\boxed{18»}",
            "\\boxed{«12}\n\\quad\n\\boxed{18»}",
            "<answer>«12</answer>\n<answer>18»</answer>",
            "Answer: «12\nAnswer: 18»",
            "Answer: «12\nAlternatively, one gets this.\nAnswer: 18»",
            "Final answer: «12\nFINAL answer: 18»",
            "\\boxed{«12}\nThe answer is shown.\n\\boxed{7}\nThe answer is shown.\n\\boxed{18»}",
            "\\boxed{«1}. So \\boxed{2}. So \\boxed{18»}",
            "\\boxed{«1} 1+1=2 \\boxed{2} 1+1=2 \\boxed{18»}",
            "\\boxed{«12}, \\boxed{18}, \\boxed{18}, \\boxed{18»}",
            "\\boxed{«12}" + " " * 79 + "\\boxed{18»}",
        ],
        RIGHT: [
            "\\boxed{12}" + " " * 80 + "\\boxed{«18»}",
            "\\boxed{12}. So she makes \\boxed{«18»}",
            "\\boxed{12}. x = \\boxed{«18»}",
            "\\boxed{12}\n**Final Answer:** «18»",
            "Answer: 12\nFinal answer: «18»",
            "\\boxed{1}. So \\boxed{2}. Now 9 * 2 = \\boxed{«18»}",
            "\\boxed{1}. So \\boxed{2}. A mistake: 9 * 2 = 18, \\boxed{«18»}",
            "\\boxed{12}. Another way shows a mistake: \\boxed{«18»}",
            "\\boxed{12}. So \\boxed{18}, \\boxed{«18»}",
            "\\boxed{12} for Ann and Bob, and the answer is «18»",
            "The answer is 12 for Ann\nand Bob gets \\boxed{«18»}",
            "Answer: 12 eggs are sold\nAnswer: «18»",
            "\\boxed{12}, \\boxed{ \\boxed{«18»}",
            "The answer is not 5.\nThe answer is «18».",
            "Answer: 1\nNext.\nAnswer: 2. "
            + "She goes on selling. " * 3
            + "\nShe has some more.\nAnswer: «18»",
        ],
    }
)
def test_a_revision_counts_and_a_list_does_not(case, result):
    assert outcome("18", case) == (case, result)


@cases(
    {
        RIGHT: [
            "\\boxed{«2} and \\boxed{11»}",
            "\\boxed{«2} or \\boxed{11»}",
            "One root is \\boxed{«2}. The second root is \\boxed{11»}.",
            "First try \\boxed{5}. So the roots are \\boxed{«2} and \\boxed{11»}",
            "\\boxed{2}, \\boxed{11}, \\boxed{«2, 11»}",
            "For n = 1, \\boxed{«2} and \\boxed{11»}",
            "\\boxed{«2} and \\boxed{11»}. If n is odd, that is all.",
            "\\boxed{5}. So \\boxed{«2, 11»}, \\boxed{2, 11}",
        ],
        WRONG: ["\\boxed{«2}, \\boxed{11}, \\boxed{5»}", "\\boxed{2}, \\boxed{2}, \\boxed{«2»}"],
        SEVERAL: [
            "\\boxed{«2}, maybe \\boxed{11»}",
            "\\boxed{«2}, \\boxed{5}, not \\boxed{11»}",
            "\\boxed{«2}, oops, \\boxed{11»}",
            "Answer: «2\nAnswer: 11»",
        ],
        PART: ["The roots are 1, \\boxed{«2}, \\boxed{11»}"],
    }
)
def test_boxes_that_make_up_one_answer(case, result):
    assert outcome("2, 11", case) == (case, result)


@cases({RIGHT: ["\\boxed{«A} and \\boxed{C»}"], SEVERAL: ["\\boxed{«A} or \\boxed{C»}"]})
def test_or_joins_no_options(case, result):
    assert outcome("A,C", case) == (case, result)


@cases(
    {
        RIGHT: [lines(["C", "A", "C", "«B»"]), lines(["C", "A", "D", "D", "«B»"])],
        SEVERAL: [
            lines(["«C", "D", "B»"]),
            lines(["«D", "C", "A", "B»"]),
            lines(["«B", "C", "D", "E»"]),
            lines(["«C", "A", "C", "B»"], " "),
            "Answer: «C\nAnswer: A\nAnswer: C\nAnswer: B»",
        ],
    }
)
def test_worked_examples_answered_again(case, result):
    assert outcome("B", case) == (case, result)
