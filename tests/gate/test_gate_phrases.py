"""Finding a claim's phrase in prose: its occurrences, and those that only just miss."""

import pytest

from instrument.gate.figures import Figure
from instrument.gate.phrases import Phrase, Prose, folded


def said(prose, figures):
    return [prose.text[figure.start : figure.end] for figure in figures]


def test_folding_keeps_the_length():
    assert folded("İt’s “A”–B") == 'it\'s "a"-b'


def test_a_phrase_is_parsed():
    text = " Got\n{ Right }  of {all} Or {share} percent’ "
    literals = ("got ", " of ", " or ", "'")
    assert Phrase.parse(text) == Phrase(text, literals, ("Right", "all", "share"), (False, False, True))


@pytest.mark.parametrize("marked", ["|ab| |c|", "|1.5%|,| |two hundred|", "|v2|.| |-4|", "|a|,|b|"])
def test_a_phrase_cannot_end_inside_a_word_or_a_number(marked):
    prose = Prose(marked.replace("|", ""))
    edges = ["|" * prose.is_edge(offset) + char for offset, char in enumerate([*prose.text, ""])]
    assert "".join(edges) == marked


def test_figures_are_found_by_their_starts():
    prose = Prose("a 12 b 3 c 4")
    first, second, third = prose.figures
    assert [prose.figure_at(at) for at in (0, 2, 3, 7, 11, 12)] == [None, first, None, second, third, None]
    assert prose.figures_within(3, 11) == [second]


@pytest.mark.parametrize(
    ("text", "enclosed"),
    [
        ("(9)", True),
        ('a ("9") b', True),
        ("a, b.(9)", True),
        ("(9 b)", False),
        ("(a 9)", False),
        ("f(9)", False),
        ("a f(9)", False),
    ],
)
def test_brackets_enclose_a_figure_unless_they_belong_to_a_name(text, enclosed):
    prose = Prose(text)
    assert prose.is_enclosed(*prose.figures) is enclosed


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [("20 × 5", "20 × ", ""), ("5 bn", "", " bn"), ("(5) bn", "", ") bn"), ("(top 5) bn", "", "")],
)
def test_what_scales_a_figure(text, before, after):
    prose = Prose(text)
    figure = prose.figures[-1]
    assert (prose.factor_before(figure), prose.factor_after(figure)) == (before, after)


@pytest.mark.parametrize(
    ("text", "ratios"),
    [
        ("3 of 4", [["3", "4"]]),
        ("Three out of four, 5 of the 6, 7 of all 8", [["three", "four"], ["5", "6"], ["7", "8"]]),
        ("3 in 4", []),
        ("3\nof 4", []),
        ("v3 of 4", []),
        ("3 of 4k", []),
        ("gpt-3 of 4", []),
        ("3 of two-register items", []),
        ("3 of 4-bit items", [["3", "4"]]),
    ],
)
def test_ratios(text, ratios):
    prose = Prose(text)
    assert [said(prose, sides) for sides in prose.ratios()] == ratios


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("has {n} items", "Has 1 items, has\n2\nitems, had 3 items, has 4 rows", [["1"], ["2"]]),
        ("{a} of {b} ran", "1 of 2 ran, 3 of all ran, 5 of 6 fell", [["1", "2"]]),
        ("at {n}%", "at 1, at 2%, at 3 percent", [["2%"], ["3 percent"]]),
        ("at {n}", "at 1, at 2%", [["1"], ["2%"]]),
        ("at {n}", "cat 1, at 2k", []),
        ("{n} item", "1 items", []),
        ("{n} items", "x-4 items", []),
        ("{n} items", "all-in-one items", []),
        ("{n} items", "a -4 items, (a)-5 items, a b 6 items", [["-4"], ["5"], ["6"]]),
        ("top-{n}", "top-5", [["5"]]),
        ("has {n}", "has two-register, has two-a.", []),
        (
            "has {n}",
            "has 2-bit, has three- or has four-(a), has five a",
            [["2"], ["three"], ["four"], ["five"]],
        ),
        ("{n}-shot", "five-shot", [["five"]]),
        ("{a}-shot top-{b}", "five-shot top-3", [["five", "3"]]),
        ("{a} of {b}", "x-1 of 2, 3 of two-register, 5 of 6", [["5", "6"]]),
        ("{a}, {b}, {c}", "1, 2, two-register", []),
    ],
)
def test_occurrences(phrase, text, found):
    prose = Prose(text)
    assert [said(prose, each) for each in Phrase.parse(phrase).occurrences(prose)] == found


@pytest.mark.parametrize(
    ("phrase", "text", "tied"),
    [
        ("{n} ran", "4 ran", []),
        ("{n} ran", "3/4 ran", ["4"]),
        ("{n} ran", "at 3% ± 4 ran", ["4"]),
        ("{n} ran", "issue#4 ran", ["4"]),
        ("/{n} ran", "3/4 ran", ["4"]),
        ("3/{n} ran", "3/4 ran", []),
        ("ran {n}", "ran 3 / 4", ["3"]),
        ("ran {n}/", "ran 3/4", ["3"]),
        ("ran {n}/4", "ran 3/4", []),
        ("ran {n}", "ran 3, not 1/2", []),
        ("{a}, {b} and then {c}", "1/2, 3 and then 4/5", ["2", "4"]),
    ],
)
def test_a_figure_tied_to_something_outside_the_phrase(phrase, text, tied):
    phrase, prose = Phrase.parse(phrase), Prose(text)
    (found,) = phrase.occurrences(prose)
    assert said(prose, phrase.fragments(found, prose)) == tied


@pytest.mark.parametrize(
    ("phrase", "text", "missed"),
    [
        ("has {n} items", "has 9 items", []),
        ("has {n} items", "has ~9 items, has 9 ± 2 items", [("~9", "n"), ("9 ± 2", "n")]),
        ("has {n} items", "alphas ~9 items, has 9k items", [("9k", "n")]),
        ("has {n} items", "has 9k itemsets", []),
        ("has {n} items.", "has 9k items.Next", [("9k", "n")]),
        ("got {a} of {b}.", "got 1 of 2k.Next", [("2k", "b")]),
        ("got {a}, {b} items", "got 1, 2k itemsets", []),
        ("has {n} good items", "has 9k good itemsets", []),
        ("has {n} x", "has 9k xs", []),
        ("has {n} (x)", "has 9k (x)s", [("9k", "n")]),
        ("has {n} items", "has 9 more items", []),
        ("has {n}", "has 9k, or has 8k* 7", [("9k", "n"), ("8k*", "n")]),
        ("{n} items", "9k items", [("9k", "n")]),
        ("{n} items", "1 + 9k items", [("9k", "n")]),
        ("{n} items", "a/9k items, v9k items", []),
        ("at {n}% of", "at ~9 of, at ~8% of, at 7％ of", [("~8%", "n"), ("7％", "n")]),
        ("got {a} of {b} right", "got 1 of 2k right, got ~3 of 4 right", [("2k", "b"), ("~3", "a")]),
        ("({a}/{b})", "(1k/2k)", []),
    ],
)
def test_near_misses(phrase, text, missed):
    expected = [
        (Figure(at := text.index(span), at + len(span), at + len(span), None), n) for span, n in missed
    ]
    assert list(Phrase.parse(phrase).near_misses(Prose(text), set(), set())) == expected


@pytest.mark.parametrize(
    ("own", "claimed", "missed"),
    [
        ([], [], ["1 ± 2", "3k", "９"]),
        ([0], [0], ["3k", "９"]),
        ([], [0], ["1 ± 2", "3k", "９"]),
        ([], [0, 1], ["3k", "９"]),
        ([], [0, 1, 2], ["９"]),
    ],
)
def test_a_span_that_is_checked_already_is_no_near_miss(own, claimed, missed):
    prose = Prose("has 1 ± 2 items, has 3k items, has ９ items")
    own, claimed = ({prose.figures[index] for index in each} for each in (own, claimed))
    found = Phrase.parse("has {n} items").near_misses(prose, own, claimed)
    assert said(prose, [figure for figure, _ in found]) == missed
