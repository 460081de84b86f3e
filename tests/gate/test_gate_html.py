"""The text that a reader of HTML sees, and where each character of it is in the source."""

import pytest

from instrument.gate.visible_html import visible_html


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("", ""),
        (" a \t\n b ", " a b "),
        ("a<b>b</b>c", "abc"),
        ("a<p>b</p>c", "a\nb\nc"),
        ("a <td> </td> b", "a\nb"),
        ("7<sup>1</sup>", "7\n1\n"),
        ("10<sup>5</sup>", "10^5\n"),
        ("it has 2<SUP>&minus;8</SUP>", "it has 2^−8\n"),
        ("110<sup>5</sup>", "110\n5\n"),
        ("10<sup>a</sup>", "10\na\n"),
        ("10<b hidden><sup>5</sup></b>", "10"),
        ("a\u200bb&shy;c", "abc"),
        ("a<!-- b -->c", "ac"),
        ("a<![x]>b<![y]>c", "abc"),
        ("<b>a<![>b", "ab"),
        ("a<![x b", "a"),
        ("a<b c", "a"),
    ],
)
def test_markup_and_white_space(source, text):
    seen = visible_html(source)
    assert (seen.text, seen.unclosed, seen.locked) == (text, None, frozenset())


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("a<script>b</script>c", "ac"),
        ("a<template><p>b</p></template>c", "ac"),
        ("a<template><style>b</style>c</template>d", "ad"),
        ("a<b hidden><i>b</i><b>c</b>d</b>e", "ae"),
        ("a<b hidden><b><b>b</b></b>c</b>d<i hidden>e</i>f", "adf"),
        ("a<p hidden>b<p>c", "a\nc"),
        ("a<p hidden>b<i>c</i></p>d", "a\nd"),
        ("a<div hidden><p>b<p>c</div>d", "a\nd"),
        ("a<img hidden>b", "a\nb"),
        ("a<b title='hidden'>b</b>", "ab"),
    ],
)
def test_unseen_parts(source, text):
    seen = visible_html(source)
    assert (seen.text, seen.unclosed) == (text, None)


@pytest.mark.parametrize(
    ("source", "unclosed"),
    [
        ("a <style>b", ("<style>", 2)),
        ("a\nb\n <i hidden><i>c</i>", ("<i>", 5)),
        ("a\nb <!-- c", ("<!--", 4)),
    ],
)
def test_what_hides_the_rest_is_named(source, unclosed):
    assert visible_html(source).unclosed == unclosed


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("1&nbsp;319", "1\u00a0319"),
        ("a 1\u202f319", "a 1\u202f319"),
        ("1\t319", "1 319"),
        ("1&nbsp; 319", "1 319"),
        ("1&nbsp;a", "1 a"),
        ("a&nbsp;1", "a 1"),
        ("&nbsp;1", " 1"),
        ("1<br>2", "1\n2"),
        ("a 12 <br> 345", "a 12\n345"),
        ("1<br>a2", "1 a2"),
        ("1a<br>2", "1a 2"),
        ("<br>2", " 2"),
        ("1 2", "1 2"),
        ("a<br>1 2", "a 1 2"),
        ("<pre>1 2  3\t4\n5</pre>6  7\n8", "\n1 2\n3\n4\n5\n6 7 8"),
        ("<pre><b>1</b>\n2", "\n1\n2"),
        ("<b>1</b>\n2", "1 2"),
        ("a 1&nbsp;b", "a 1 b"),
        ("<b>1\n2", "1 2"),
    ],
)
def test_digits_are_grouped_only_where_a_reader_would(source, text):
    assert visible_html(source).text == text


@pytest.mark.parametrize(
    ("source", "spans"),
    [
        ("a<b>c", [("a", 0, 1), ("c", 4, 5)]),
        ("a\n\n<i>b", [("a", 0, 1), (" ", 1, 3), ("b", 6, 7)]),
        ("ab <i> c", [("a", 0, 1), ("b", 1, 2), (" ", 2, 3), ("c", 7, 8)]),
        ("a<p>b", [("a", 0, 1), ("\n", 1, 2), ("b", 4, 5)]),
        ("2<sup>8</sup>", [("2", 0, 1), ("^", 1, 2), ("8", 6, 7), ("\n", 7, 8)]),
        ("a&amp;&#55;b", [("a", 0, 1), ("&", 1, 6), ("7", 6, 11), ("b", 11, 12)]),
        ("&lt;b&gt;", [("<", 0, 4), ("b", 4, 5), (">", 5, 9)]),
        ("R&D7", [("R", 0, 1), ("&", 1, 2), ("D", 2, 3), ("7", 3, 4)]),
        ("&amp12", [("&", 0, 4), ("1", 4, 5), ("2", 5, 6)]),
    ],
)
def test_each_character_keeps_its_span(source, spans):
    seen = visible_html(source)
    assert list(zip(seen.text, seen.starts, seen.ends, strict=True)) == spans
