"""What stands beside an answer and undoes it, and what only seems to. The cases are model-authored."""

from tests.answers.finding.spans import (
    ANOTHER,
    NOT_ASSERTED,
    PART,
    RIGHT,
    SEVERAL,
    TAKEN_BACK,
    WRONG,
    cases,
    outcome,
)

BOUND = "the answer is only a bound"
IN_DOUBT = "the answer is put in doubt, and never confirmed"
FILLER = "The rest is routine. "


@cases(
    {
        RIGHT: [
            "The answer is «18». Without the tax, the answer would be 20.",
            "The answer is «18». Without tax, the answer would be 20. If it rained, the answer would be 9.",
            "The answer is 7. Adding the rest, the final answer is «18». If not, the answer would be 20.",
            "The answer is «18». The answer would be 20 if there were no tax. That is all.",
            "Without the tax, the answer would be «18».",
            "If she sold 9, the answer would be 20. If she sold 8, the final answer would be «18».",
            "The answer is 20. That ignores the tax. So with it, the answer would be «18».",
            "The answer is 18. If x is odd, the answer is «18».",
            "The answer is 20. So if we add the tax, the answer is «18».",
            "The answer is \\boxed{}. If x is odd, the answer is «18».",
            "The answer is rounded to 2 places. If x is odd, the answer is «18».",
            "The answer is below. If x is odd, the answer is «18».",
            "Use <answer> tags with 1 number. If x is odd, the answer is «18».",
            "Answer:\nYour answer: «18»",
            "The answer is «18».\nWithout the tax, the answer would be 20. But that is another matter.",
            "The answer is 20. That ignores tax. The final answer is «18». If not, the answer would be 9.",
        ],
        ANOTHER: [
            "The answer is 20. If x is odd, the answer is «18».",
            "The answer is 20. In Ohio the answer would be «18».",
            "Answer: 20\nYour answer: «18»",
            "The answer is 20. Many students think that the answer is «18».",
            "The answer is 20. Here is a similar problem. The answer is «18».",
            "If she sold 9, the answer would be 20. If she sold 8, the answer would be «18».",
            "The answer is 20. That ignores the tax. If we add it, the answer would be «18».",
            "Answer: 7\n" + FILLER * 5 + "The answer is 20. That is wrong. If so, the answer would be «18».",
        ],
    }
)
def test_a_later_answer_that_speaks_of_something_else(case, result):
    assert outcome("18", case) == (case, result)


@cases(
    {
        TAKEN_BACK: [
            "\\boxed{18}. However, the total is 20.",
            "\\boxed{18}. However, the total is 8.",
            "\\boxed{18}. The real total is 1.",
            "\\boxed{\\$18}. However, the total is 20.",
            "\\boxed{-18}. However, the total is 20.",
            "\\boxed{18}, so the total is 20.",
            "\\boxed{18}, otherwise 20.",
            "\\boxed{18}. If so it would be fine, otherwise 20. " + FILLER * 15,
            "\\boxed{18}, which is wrong.",
            "\\boxed{18}。不对",
            "\\boxed{18}. Actually, this matches the table. Wait, I misread.",
            "It is **18**, oops",
        ],
        IN_DOUBT: [
            "\\boxed{18}. Wait, let me check.",
            "\\boxed{18}. Wait, let me check. It is not correct.",
        ],
        RIGHT: [
            "\\boxed{«18»}. However, the total is 18.",
            "\\boxed{«18»}. However, the total is 18.00.",
            "\\boxed{«18.0»}. However, the total is 18.",
            "\\boxed{«18»}. However, without the tax it would be 20.",
            FILLER * 15 + "\\boxed{«18»}. However, without the tax it would be 20.",
            "The real total is 20. Less 2, \\boxed{«18»} are left.",
            "She has 9. But each is $2: \\boxed{«18»}. That was part 2.",
            "She has 9. That is wrong. She makes \\boxed{«18»} a day.",
            "She has 9. Wait, each is $2. She makes \\boxed{«18»} a day.",
            "\\boxed{«18»}. Actually, this matches the table.",
            "\\boxed{«18»}. Wait, let me check. " + FILLER * 12 + "Yes, 18 is correct.",
        ],
        WRONG: [
            "\\boxed{«1,200»}. However, the total is 1200.",
            "\\boxed{«1200»}. However, the total is 1,200.",
            "\\boxed{«x + 1»}. However, this needs x above 20.",
        ],
    }
)
def test_an_answer_that_is_corrected(case, result):
    assert outcome("18", case) == (case, result)


@cases(
    {
        NOT_ASSERTED: [
            "If the answer is «18», we are done.",
            "It is not \\boxed{«18»}.",
            "It is not \\$\\boxed{«18»}",
            "It is not\n\\[\n\\boxed{«18»}\n\\]",
            "\\text{not } \\boxed{«18»}",
            "We rule out $\\boxed{«18»}$.",
            "Answer: not \\boxed{«18»}",
            "Answer: \\(x\\) is not \\boxed{«18»}",
        ],
        PART: [
            "It is less than\n$$\n\\boxed{«18»}\n$$",
            "2^{\\boxed{«18»}}",
            "\\boxed{«18»} million",
            "Answer: 18\n\\boxed{«18»} million",
            "\\boxed{«18»}, 19, 20",
        ],
        SEVERAL: [
            "It is 17 or \\boxed{«18»}",
            "\\boxed{«18»} or 19",
            "\\boxed{«18»} or",
            "\\boxed{«18»} or so I guess",
            "\\boxed{«18»} or " + "0 + " * 14 + "18.0",
            "<answer>«18»</answer> or 19",
            "Answer: «18»\nor 19",
            "Answer: «18»\n9",
            "Answer:\n```\n«18»\n```\nor 19",
            "She sells nine eggs a day at two dollars each. \\boxed{«18»} or 19",
        ],
        RIGHT: [
            "\\boxed{«18»} or 18.0",
            "She sells nine eggs a day at two dollars each, for \\boxed{«18»} or 36/2",
            "\\boxed{«18»} or " + "0 + " * 14 + "018",
            "Answer: «18»\n18",
            "\\boxed{«18»} is right, whether it rains or",
            "Heads or tails, it is \\boxed{«18»}",
            "**Step 2**\n\\boxed{«18»}",
            "A count of 17 is wrong\n\\boxed{«18»}",
            "For n = 1, \\boxed{«18»}",
        ],
    }
)
def test_an_answer_that_does_not_stand_alone(case, result):
    assert outcome("18", case) == (case, result)


@cases({RIGHT: ["Answer: «Yes»\nyes", "Answer: «yes»\nYES"], SEVERAL: ["Answer: «Yes»\nNo"]})
def test_a_word_said_again_is_no_rival(case, result):
    assert outcome("yes", case) == (case, result)


@cases(
    {
        SEVERAL: [
            "\\boxed{«B»} and C",
            "\\boxed{«B»}. Maybe C.",
            "\\boxed{«B»}\nC is also correct.",
            "\\boxed{«B»} plus C.",
        ],
        RIGHT: [
            "\\boxed{«B»} and B",
            "\\boxed{«B»}. So B is correct.",
            "It is maybe C. On reflection, \\boxed{«B»} fits.",
            "\\boxed{«B»}. If it were cold, I would go with C.",
            '{"answer": "«B»", "reasoning": "At first, maybe C."}',
        ],
    }
)
def test_a_letter_with_a_rival(case, result):
    assert outcome("B", case) == (case, result)


@cases(
    {
        BOUND: [
            "at least \\boxed{«18»}",
            "At Most \\boxed{«18»}",
            "The answer is at most $\\boxed{«18»}$.",
            "She has \\text{at least } \\$\\boxed{«18»}.",
            "She has \\boxed{«18»} at most.",
            "The maximum is at least \\boxed{«18»}.",
        ],
        RIGHT: [
            "She needs at least \\boxed{«18»} boxes.",
            "She can buy at most \\boxed{«18»} eggs.",
            "At least one is red, so there are \\boxed{«18»} ways.",
            "There are \\boxed{«18»} with at least one red.",
        ],
    }
)
def test_a_bound_with_no_question_to_go_by(case, result):
    assert outcome("18", case) == (case, result)


@cases(
    {
        RIGHT: [
            "What is the least number of moves? | It takes at least \\boxed{«18»}.",
            "How many buses are needed? | At least \\boxed{«18»}.",
            "At least how many are red? | At least \\boxed{«18»}.",
            "Find the largest n. | It is at most \\boxed{«18»}.",
        ],
        BOUND: [
            "How many eggs are left? | There must be at least \\boxed{«18»}.",
            "Find the largest n. | It is at least \\boxed{«18»}.",
            "Find the smallest n. | It is at most \\boxed{«18»}.",
            "How many hands have at least one ace? | At least \\boxed{«18»}.",
        ],
    }
)
def test_a_bound_answers_only_a_question_that_seeks_it(case, result):
    question, response = case.split(" | ")
    assert outcome("18", response, question=question) == (response, result)
