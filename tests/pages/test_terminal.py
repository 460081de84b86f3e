import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from instrument import Finding
from instrument.pages.terminal import finding_lines, plain, styled, table_lines


@given(st.text(st.characters(exclude_categories=())))
def test_plain_text_is_printable_and_printable_text_is_kept(text):
    assert plain(text).isprintable()
    assert (plain(text) == text) == text.isprintable()


@pytest.mark.parametrize("before", ["", "\t\t", "漢字", "\x1b[31m", "x" * 500])
@pytest.mark.parametrize("after", ["", "y" * 500], ids=["short", "long"])
def test_the_caret_stands_under_its_column(before, after):
    place = {"file": "f", "line": 2, "column": len(before) + 1, "excerpt": f"{before}@{after}"}
    heading, excerpt, caret = finding_lines([Finding("OPERAND", "why", item_id="one", **place)])
    assert heading == f"f:2:{len(before) + 1}: error OPERAND in one: why"
    assert cell_len(excerpt.partition("@")[0]) == caret.index("^")
    assert excerpt.isprintable() and len(excerpt) <= 120


def test_a_table_aligns_wide_text_and_numbers():
    lines = table_lines(("name", "n"), [("漢字字", "-10"), ("a\n", "7")])
    assert lines == ["name      n", "漢字字  -10", "a\\n       7"]


@pytest.mark.parametrize(
    ("terminal", "no_color", "term", "expected"),
    [
        (True, "", "xterm", "\x1b[1mx\x1b[0m"),
        (False, "", "xterm", "x"),
        (True, "1", "xterm", "x"),
        (True, "", "dumb", "x"),
    ],
)
def test_colour_needs_a_willing_terminal(terminal, no_color, term, expected, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", term)
    assert styled("x", "bold") == expected
