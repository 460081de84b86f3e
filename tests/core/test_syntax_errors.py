"""How a grammar's syntax errors are put into words, on a small grammar."""

import pytest
from lark import Token

from instrument.core import grammars
from instrument.core.findings import Finding
from tests.support import refusal

GRAMMAR = r"""
sum: WORD (("+" | "-") WORD)*
pair: "(" WORD ")"
rows: WORD BREAK WORD TAB
block: WORD (INDENT | "+")
%declare INDENT
WORD: /[a-z]+/
BREAK: /\n/
TAB: /\t/
%ignore " "
// é
"""
NAMES = {"WORD": "a word", "BREAK": "a line break"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grammars")
    (folder / "small.lark").write_text(GRAMMAR, encoding="utf-8")
    return folder


@pytest.fixture
def parser(folder, monkeypatch):
    monkeypatch.setattr(grammars, "FOLDER", folder)
    return grammars.parser("small.lark", "sum", "pair", "rows", "block", propagate_positions=True)


def test_a_text_is_parsed_from_the_chosen_start_with_the_given_options(parser):
    tree = grammars.parse(parser, " (ab)", "CODE", NAMES, "pair")
    assert (tree.data, tree.children, tree.meta.start_pos) == ("pair", [Token("WORD", "ab")], 1)


def test_a_terminal_is_read_from_its_grammar(parser):
    assert grammars.grammar_text("small.lark") == GRAMMAR
    assert grammars.terminal_pattern("small.lark", "WORD") == "[a-z]+"


@pytest.mark.parametrize(
    ("start", "text", "column", "message"),
    [
        ("sum", "?", 1, "found `?`; expected a word"),
        ("sum", "a + é", 5, "found U+00E9 (latin small letter e with acute); expected a word"),
        ("sum", "\x01", 1, "found U+0001 (no printable character); expected a word"),
        ("sum", " a +  ", 5, "found the end of the text; expected a word"),
        ("sum", "+", 1, "found `+`; expected a word"),
        ("sum", "a b", 3, "found `b`; expected `+`, `-` or the end of the text"),
        ("pair", "(a ?", 4, "found `?`; expected `)`"),
        ("pair", "(a) ?", 5, "found `?`; expected the end of the text"),
        ("pair", "(a " + "b" * 21, 4, f"found `{'b' * 17}...`; expected `)`"),
        ("pair", "(\n", 2, "found a line break; expected a word"),
        ("block", "a", 2, "found the end of the text; expected `+` or `INDENT`"),
        ("rows", "a\t", 2, "found white space; expected a line break"),
    ],
)
def test_what_was_found_and_what_was_expected(parser, start, text, column, message):
    expected = Finding("CODE", message, line=1, column=column, excerpt=text.rstrip("\n"))
    assert refusal(grammars.parse, parser, text, "CODE", NAMES, start).findings == (expected,)
