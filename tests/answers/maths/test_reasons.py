"""What a comparison says: its decision, the path that it rests on, and why."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from instrument.answers import maths
from instrument.answers.maths import bounds
from instrument.answers.maths.comparisons import different, equal
from instrument.answers.maths.matching import matched
from instrument.answers.maths.normal_form import Normaliser


def rows():
    heading = None
    for line in Path(__file__).with_name("reasons.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            yield pytest.param(*line.strip().split("  ~  "), heading, id=line.strip())
        elif line:
            heading = line


def said(found):
    basis = f" ({found.basis.value})" if found.basis else ""
    return f"{found.decision.value}{basis}: {found.reason}"


@pytest.mark.parametrize(("key", "answer", "expected"), list(rows()))
def test_a_reason(key, answer, expected):
    pattern = ".+".join(map(re.escape, expected.split("…")))
    assert re.fullmatch(pattern, said(maths.Comparer(key).against(answer)))


SAME_NUMBER = "supported (exact): the numbers are equal"
SAME_FORM = "supported (exact): they have the same normal form"
OTHER_KIND = "rejected (exact): they are different kinds of thing"
ONE_TIME = "inconclusive: they may be one time, written in two ways"


@pytest.mark.parametrize(
    ("question", "key", "answer", "expected"),
    [
        ("At what time?", "4:30", "04:30", "supported (exact): all 2 parts are equal"),
        ("Time of arrival?", "12:30", "2:5", "rejected (exact): in part 1, the numbers differ"),
        ("What does the clock show?", "12:30", "0.4", OTHER_KIND),
        ("What time is the celebration?", "12:30", "0.4", OTHER_KIND),
        ("What is the ratio of their times?", "12:30", "0.4", SAME_FORM),
        ("At what time?", "4:00", "4", ONE_TIME),
        ("At what time?", "4:30", "4:30:00", ONE_TIME),
        ("At what time?", "4:30", "4:30:15", OTHER_KIND),
        ("At what time?", "4:30", "(4, 30)", OTHER_KIND),
        ("How much time does it take?", "1:30", "90 minutes", ONE_TIME),
        ("Find $|z|.$", "5.0", "|z| = 5", SAME_NUMBER),
        ("What is $2x?$", "5.0", "2x = 5", SAME_NUMBER),
        (r"Find $\left|z\right|$.", "5.0", "|z|=5", SAME_NUMBER),
        ("Find $y$.", "x + 1", "y = 1 + x", SAME_FORM),
        ("Find $2x$.", "2x = 5", "2x = 5.0", "supported (exact): one is a multiple of the other"),
    ],
)
def test_what_the_question_settles(question, key, answer, expected):
    assert said(maths.Comparer(key, question=question).against(answer)) == expected


@pytest.mark.parametrize(
    ("question", "key", "answer"),
    [
        ("Find $2x$.", "5", "2x = y = 5"),
        ("Find $2x$.", r"\pi", r"2x = 3 = \pi"),
        ("Solve $2x = y$.", "5", "2x = y = 5"),
        ("Find $y$.", "2y", "y = 2y"),
    ],
)
def test_what_is_asked_is_not_cut_from_an_equation_that_says_more(question, key, answer):
    assert maths.Comparer(key, question=question).against(answer).decision == "inconclusive"


def test_two_answers_are_compared_in_the_light_of_the_question():
    assert maths.Comparer("1").same("12:30", "2:5")
    assert not maths.Comparer("1", question="At what time?").same("12:30", "2:5")


def test_the_letters_of_the_key_let_a_word_be_read():
    assert maths.Comparer("m*a*s").reads("mass")
    assert not maths.Comparer("5").reads("mass")


@pytest.mark.parametrize(
    ("key", "parts", "is_number"),
    [
        ("18", 1, True),
        ("x = 2.5", 1, True),
        ("1/2 = 0.5", 1, True),
        ("x + 1", 1, False),
        ("P = (1, 2, 3)", 3, False),
        ("1, 2", 2, False),
        ("1 + + )", 1, False),
    ],
)
def test_what_a_key_is(key, parts, is_number):
    comparer = maths.Comparer(key)
    assert (comparer.parts, comparer.is_number) == (parts, is_number)


@pytest.mark.parametrize(("length", "is_equal"), [(100, True), (101, False)])
def test_only_a_short_answer_has_its_commas_respelt(length, is_equal):
    assert maths.Comparer("2.5").against("2,5".rjust(length), decimal_comma=True).is_equal == is_equal


def test_commas_are_respelt_only_against_a_number():
    assert maths.Comparer("2, 5").against("5,2", decimal_comma=True).is_equal


def test_the_reason_holds_what_the_reader_and_the_checker_found():
    assert "unfinished" in maths.Comparer("1 +").against("5").reason
    assert "5,000 characters" in maths.Comparer("5").against("x" * (bounds.CHARACTERS + 1)).reason


def test_the_points_tried_depend_on_both_texts_and_on_nothing_else():
    def witness(key, answer):
        return maths.Comparer(key).against(answer).reason

    first = witness(r"\sin x", r"\sin(x) + \lfloor x/1000 \rfloor")
    assert first == witness(r"\sin x", r"\sin(x) + \lfloor x/1000 \rfloor")
    assert first != witness(r"\sin  x", r"\sin(x) + \lfloor x/1000 \rfloor")
    assert first != witness(r"\sin x", r"\sin(x) +  \lfloor x/1000 \rfloor")


@pytest.mark.parametrize(("claim", "answer", "words"), [(True, "3", "are equal"), (False, "2", "differ")])
def test_a_contradiction_says_what_each_path_found(claim, answer, words, monkeypatch):
    monkeypatch.setattr(Normaliser, "are_equal", lambda *_: claim)
    found = maths.Comparer("1 + 1").against(answer)
    assert found.own_fault
    assert found.reason.startswith(f"the two paths contradict each other: the normal forms {words}, but ")


def test_a_tolerance_reaches_the_ends_of_intervals():
    found = maths.Comparer(r"x > \sqrt2", tolerance=Fraction(1, 1000)).against("x > 1.414")
    assert said(found) == "supported (numeric): they hold the same real numbers"


def test_ends_too_close_to_order_are_not_merged():
    assert not maths.Comparer(r"x > \sqrt2").against(r"x > \sqrt2 + 10^{-2000}").is_equal


@pytest.mark.parametrize("answer", ["dcba", "ABCD"])
def test_matching_a_reversed_or_respelt_list_compares_each_value_once(answer):
    tried = []

    def compare(one, other):
        tried.append((one, other))
        return equal("alike") if one == other.lower() else different("unlike")

    assert matched("abcd", answer, compare, repeats_count=True).is_equal
    assert len(tried) == 4
