"""A page on disk: what is refused, where its figures are, and the bytes that a fix writes."""

import codecs

import pytest

from instrument.core import limits
from instrument.gate.page import Page
from tests.places import places
from tests.support import refusal


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def page_of(content, name="a.md"):
    with open(name, "wb") as file:
        file.write(content if isinstance(content, bytes) else content.encode())
    return Page(name)


@pytest.mark.parametrize("name", ["absent.md", "."])
def test_a_page_is_a_regular_file(name):
    assert places(refusal(Page, name).findings) == [("GATE_PAGE", name, None)]


@pytest.mark.parametrize(
    ("content", "line", "column", "message"),
    [
        (b"a\0\0\0\xff", None, None, "the page is not text; save it as UTF-8"),
        (
            "a\n\nb <style>",
            3,
            3,
            "an unclosed <style> hides the rest of the page; close it or mark it as code",
        ),
    ],
)
def test_a_page_that_cannot_be_read(content, line, column, message):
    (found,) = refusal(page_of, content).findings
    assert (found.code, found.file, found.line, found.column) == ("GATE_PAGE", "a.md", line, column)
    assert found.message == message


def test_a_page_that_cannot_be_opened(monkeypatch):
    # As if the file went between the check and the read.
    monkeypatch.setattr("os.path.isfile", lambda file: True)
    (finding,) = refusal(Page, "gone.md").findings
    assert (finding.code, finding.file) == ("GATE_PAGE", "gone.md")


def test_page_bytes(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 5)
    assert page_of("has 7").prose.figures[0].value == 7
    (finding,) = refusal(page_of, "has 77").findings
    assert (finding.code, finding.file) == ("GATE_PAGE", "a.md")


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.html", "*a*"), ("a.HTM", "*a*"), ("a.xhtml", "*a*"), ("a.md", "a"), ("a.html.txt", "a")],
)
def test_the_name_says_how_a_page_is_read(name, text):
    assert page_of("*a*", name).prose.text.strip() == text


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_places_and_lines(ending):
    lines = ["1 a", "", "b *2*", "3"]
    page = page_of("\ufeff" + ending.join(lines))
    assert [page.place(figure) for figure in page.prose.figures] == [
        {"file": "a.md", "line": line, "column": column} for line, column in [(1, 1), (3, 4), (4, 1)]
    ]
    assert [page.line(number) for number in (1, 2, 3, 4)] == lines


@pytest.mark.parametrize(
    ("source", "rewritable"),
    [
        ("7", True),
        ("&fjlig;ord 7", True),
        ("a **12**% b", True),
        ("&minus;1&nbsp;000", True),
        ("> twenty\n> one", True),
        ("twenty \t\n one", True),
        ("*1*2", False),
        ("12*3*", False),
        ("twenty *one*", False),
        ("<sup>1</sup>", False),
        ("<SUP id='a'><a href='#n'>[1]</a></SUP>", False),
        ("<sup>[1](#n)</sup>", False),
        ("<sup>on 5 tests</sup>", True),
        ("a[^1] b", False),
        ("<ab:1>", False),
    ],
)
def test_only_a_bare_number_can_be_rewritten(source, rewritable):
    page = page_of(source)
    (figure,) = page.prose.figures
    assert page.can_rewrite(figure) is rewritable


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
    ],
)
def test_a_rewrite_keeps_every_other_byte(mark, encoding):
    source = "{}\r\n\r\n\r\n{}\r\né€ {}%\rb {}\r\n"
    page = page_of(mark + source.format(1, 22, 3, 4).encode(encoding))
    assert page.prose.text.strip() == "1 22 é€ 3% b 4"
    numbers = dict(zip(reversed(page.prose.figures), ["8", "777", "6", "55"], strict=True))
    assert page.rewritten(numbers) == mark + source.format(55, 6, 777, 8).encode(encoding)


def test_utf_16_that_is_cut_short_is_refused():
    assert refusal(page_of, "七十".encode("utf-16")[:-1]).code == "GATE_PAGE"


def test_a_byte_that_is_no_character_is_kept():
    page = page_of(b"\x81 7")
    assert page.rewritten({page.prose.figures[0]: "8"}) == b"\x81 8"


@pytest.mark.parametrize(
    ("old", "number", "new"),
    [
        ("&minus;1&nbsp;000", "−2\u00a0000\u00a0000", "&minus;2&nbsp;000&nbsp;000"),
        ("&minus; 1", "−2", "&minus; −2"),
        ("&minus; &#49;", "11", "&minus; 11"),
        ("&#8722; −1 &minus;", "−2", "&#8722; −2 &minus;"),
    ],
)
def test_a_sign_and_a_separator_keep_their_spelling(old, number, new):
    page = page_of(old)
    assert page.rewritten({page.prose.figures[0]: number}) == new.encode()
