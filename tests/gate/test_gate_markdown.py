"""The text that a reader of Markdown sees, and where each character of it is in the source."""

import re

import pytest

from instrument.gate.visible_markdown import visible_markdown


def unmarked(marked):
    """The source without its «marks», and the offsets of the characters that were between them."""
    source, offsets = "", []
    for index, part in enumerate(re.split("[«»]", marked)):
        offsets += range(len(source), len(source) + len(part)) if index % 2 else ()
        source += part
    return source, offsets


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("", ""),
        ("a\nb\n\nc", "\na b\nc\n"),
        ("a  \nb\\\nc", "\na b c\n"),
        ("1\n2  \n3 \n4\\\n5  *6*", "\n1 2\n3 4\n5 6\n"),
        ("*a* ~~b~~ [c](d 'e') ![f](g)h", "\na b c h\n"),
        ("a|b\n-|-\nc|d", "\na\nb\nc\nd\n"),
        ("`<b> &amp; \"'` \\<i> &lt;u&gt;", "\n<b> &amp; \"' <i> <u>\n"),
        ("a<!-- b -->c<br>d", "\nac d\n"),
        ("```x\n1  2\n3 <b>\n```\n4  5", "\n1\n2\n3 <b>\n4 5\n"),
        ("    1  2\n\n3  4", "\n1\n2\n3 4\n"),
        ("<div>1  &amp; <b>2</b></div>", "\n1 & 2\n"),
        ("a <http://b/%31> c", "\na http://b/%31 c\n"),
    ],
)
def test_visible_text(source, text):
    seen = visible_markdown(source)
    assert (seen.text, seen.unclosed) == (text, None)


@pytest.mark.parametrize(
    "marked",
    [
        "«1»",
        "«1»\n\n```",
        "«1»\n\n\u00a0\n«1»",
        "«1» | «1»\n-|-",
        "«\0»|«1»\n-|-\n«\ufffd»|«1»",
        "«1»\n  «1»\n\n\n«1»",
        "«1»  \n«1»\\\n«1»",
        "\u00a0\n\u00a0\n«1»\n«1»",
        "«1»\n\u00a0«1»",
        "# «1» #\n«1»\n=",
        "> «1»\n>   «1»\n«1»",
        "1. «1.1»",
        "1. «1»\n1. «1»\n\n   «1»",
        "**«1»**_«a»_ [«1»](1 '1') ![1](1)«1»",
        "«1» \\«*1»\\«<1»",
        "«1» «&amp;1&#49;»",
        "«1»<b title='1'>«1»</b>«1»",
        "`«1»` ``«1`1»`` ` «1» ` `«1»\n«1»`«1»",
        "`\n«1»\n` `  «1»  ` ` «1»`",
        "<«ab:1»> <«ab:%31»>«1» «>»",
        "```1\n«1»\n\n  «1»\n```",
        "«1»\n\n```\n«1»",
        "    «1»\n    «1»",
        "- «1»\n\n\t\t«1»",
        "«1»\n\n<div>«1»\n  «1»</div>",
        "|«1»|«1»|\n|-|-|\n|«11»| «1» |\n\n> «1»\n> «1»",
        "«a»\n\n«1»\\«|1» | «1»\n-|-\n«1» | «1» | 1",
        "1. |«1»|«1»|\n   |-|-|\n1. |«1»|«1»|\n   |-|-|",
        "1. 1. |«1»|«1»|\n      |-|-|",
        "«a.»\n\n1. |«1.1»|«1»|\n   |-|-|",
        "|«1»|\n|-|\n# «1»",
        "«1»\n\n«2»\n\n\u00a0\n«1»",
    ],
)
def test_each_character_keeps_its_place(marked):
    source, offsets = unmarked(marked)
    seen = visible_markdown(source)
    spans = zip(seen.text, seen.starts, seen.ends, strict=True)
    assert [at for char, start, end in spans if not char.isspace() for at in range(start, end)] == offsets


@pytest.mark.parametrize(
    ("source", "span"),
    [("ab\ncd", (2, 3)), ("ab\\\ncd", (2, 3)), ("ab   cd", (2, 5)), ("ab&nbsp;cd", (2, 8))],
)
def test_a_space_keeps_its_place(source, span):
    seen = visible_markdown(source)
    index = seen.text.index(" ")
    assert (seen.starts[index], seen.ends[index]) == span


def test_a_break_between_blocks_is_placed_at_the_last_character_before_it():
    seen = visible_markdown("abc\n\ndef")
    assert (seen.text, list(seen.starts)) == ("\nabc\ndef\n", [0, 0, 1, 2, 2, 5, 6, 7, 7])


def test_an_attribute_left_open_ends_at_the_next_apostrophe():
    assert visible_markdown("<div title='a\n\nb'\n\nc").text.split() == ["c"]


@pytest.mark.parametrize(
    "marked",
    [
        "a > <«http://b/1»> c >",
        "a] [«5 Tests»] b]",
        "[«5 tests»][] b",
        "[«5 tests»][",
        "[5 tests][5 tests]",
        "[5 tests][x]",
        "[«5 \\] tests»]",
        "[a [b] c][5 tests]",
        "[5 tests](/x) *b*",
    ],
)
def test_text_that_names_a_target_is_locked(marked):
    source, offsets = unmarked(marked)
    assert visible_markdown(f"{source}\n\n[5 tests]: /x\n[x]: /x\n[5 \\] tests]: /x").locked == frozenset(
        offsets
    )


@pytest.mark.parametrize(
    ("source", "unclosed"), [("a\n\n*b* <style> c", ("<style>", 7)), ("a\n\n <!-- b\n\nc", ("<!--", 4))]
)
def test_what_hides_the_rest_is_placed_in_the_source(source, unclosed):
    assert visible_markdown(source).unclosed == unclosed
