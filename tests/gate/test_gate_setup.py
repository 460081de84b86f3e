"""What a set-up file is read as, each way to get it wrong, and the paths and lines that it gives."""

import os
import tomllib

import pytest

from instrument.core import limits
from instrument.core.findings import clip
from instrument.gate.phrases import Phrase
from instrument.gate.setup import Claim, Fact, Setup, read_setup
from tests.gate.small_projects import put
from tests.places import places
from tests.support import refusal


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_of(fact='tests = "t"', claim='"and {n}"', more=""):
    return (
        f'[tool.instrument.gate]\npages = ["a.md"]\nclaims = [\n"has {{n}}",\n{claim},\n]\n{more}\n'
        f"[tool.instrument.gate.facts]\nn = {{{fact}}}\n"
    )


def read(text):
    put("gate.toml", text)
    return read_setup("gate.toml")


def faults(text):
    return places(refusal(read, text).findings)


def fault(line=None):
    return [("GATE_SETUP", "gate.toml", line)]


@pytest.mark.parametrize(("more", "unclaimed"), [("", "review"), ('unclaimed = "error"', "error")])
def test_a_whole_set_up(more, unclaimed):
    text = text_of(claim='{phrase = "and {n}", pages = ["b.md", "c.md"]}, {phrase = "or {n}"}', more=more)
    claims = (
        Claim(Phrase.parse("has {n}"), ("a.md",)),
        Claim(Phrase.parse("and {n}"), ("b.md", "c.md")),
        Claim(Phrase.parse("or {n}"), ("a.md",)),
    )
    fact = Fact("n", "tests", "t", None, None, {}, False, False, False)
    assert read(text) == Setup("gate.toml", ("a.md",), claims, (fact,), unclaimed, text)


@pytest.mark.parametrize(
    ("source", "rest", "parts"),
    [
        ("record", 'field = "a"', {"field": "a"}),
        ("record", 'field = "a", unit = "percent"', {"field": "a", "percent": True}),
        ("record", 'field = "a", scale = 100', {"field": "a", "scaled": True}),
        ("record", 'count = "a"', {"count": "a"}),
        ("record", 'count = "a", where = {on = 2020-01-02}', {"count": "a", "where": {"on": "2020-01-02"}}),
        ("manifest", 'count = "items"', {"count": "items"}),
        ("manifest", 'count = "negative_cases"', {"count": "negative_cases"}),
        ("validation", 'count = "checks", foreign = true', {"count": "checks", "foreign": True}),
        ("run", 'field = "a"', {"field": "a"}),
        ("run", 'field = "a", model = "m"', {"field": "a", "model": "m"}),
        ("run", 'field = "a", model = "m", where = {k = 1}', {"field": "a", "model": "m", "where": {"k": 1}}),
    ],
)
def test_each_form_of_fact(source, rest, parts):
    plain = {"field": None, "count": None, "where": {}, "percent": False, "scaled": False, "foreign": False}
    assert read(text_of(f'{source} = "f", {rest}')).facts == (Fact("n", source, "f", **plain | parts),)


@pytest.mark.parametrize(
    ("fact", "remedy"),
    [
        ("", "; manifest, count; "),
        ('manifest = "f"', "manifest, count"),
        ('tests = "f", count = "items"', "manifest, count"),
        ('manifest = "f", count = "checks"', 'the fact "n" can count only items or negative_cases'),
        ('validation = "f", count = "items"', "accepted_items"),
    ],
)
def test_a_faulty_fact_is_told_what_is_allowed(fact, remedy):
    found = refusal(read, text_of(fact)).findings
    assert places(found) == fault(9)
    assert remedy in found[0].message


@pytest.mark.parametrize(
    ("claim", "message"),
    [("plain", '"plain" has no {fact} to check'), ("{n} of {m}", 'there is no fact named "m"')],
)
def test_a_faulty_claim(claim, message):
    found = refusal(read, text_of(claim=f'"{claim}"')).findings
    assert places(found) == fault(5)
    assert (found[0].message, found[0].pointer) == (message, ("claims", claim))


def test_an_unused_fact():
    found = refusal(read, text_of(more="# m = 1") + 'm = {tests = "t"}').findings
    assert places(found) == fault(10)
    assert found[0].message == 'no claim uses the fact "m"; state it or remove it'


def test_a_value_of_the_wrong_type_is_placed_at_its_list():
    (found,) = refusal(read, text_of(claim="5")).findings
    assert (found.code, found.file, found.line) == ("GATE_SETUP", "gate.toml", 3)


@pytest.mark.parametrize("text", ["", "tool = 1", "[tool]\ninstrument = []", "[tool.instrument.other]"])
def test_a_file_without_the_table(text):
    found = refusal(read, text).findings
    assert places(found) == fault()
    assert found[0].message == "there is no [tool.instrument.gate] table, so no claim to check"


@pytest.mark.parametrize(
    ("text", "line"), [("\n" * 11 + "a b\n", 12), (f"[{'a' * 200}]\n" * 2, 2), ("a = [", None)]
)
def test_broken_toml_is_refused_in_the_parsers_words(text, line):
    with pytest.raises(tomllib.TOMLDecodeError) as error:
        tomllib.loads(text)
    found = refusal(read, text).findings
    assert places(found) == fault(line)
    assert found[0].message.endswith(clip(str(error.value), 120))


def test_a_file_that_is_absent_or_not_text():
    (absent,) = refusal(read_setup, "gate.toml").findings
    (binary,) = refusal(read, b"\n\xff").findings
    assert (absent.code, absent.file, absent.line) == ("GATE_SETUP", "gate.toml", None)
    assert (binary.code, binary.file, binary.line) == ("GATE_SETUP", "gate.toml", 2)


def test_the_size_of_a_set_up(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 200)
    assert read(text_of().ljust(200)).pages == ("a.md",)
    assert faults(text_of().ljust(201)) == fault()


@pytest.mark.parametrize(
    ("file", "pattern", "paths"),
    [
        ("gate.toml", "*.md", ["top.md"]),
        ("p/gate.toml", "*.md", ["p/a.md", "p/b1.md", "p/b[1].md"]),
        ("p/gate.toml", "b[1].md", ["p/b[1].md"]),
        ("p/gate.toml", "b[12].md", ["p/b1.md"]),
        ("p/gate.toml", "**/c.md", ["p/d/e/c.md"]),
        ("p/gate.toml", "../top.md", ["top.md"]),
        ("p/gate.toml", "*/../a.md", ["p/a.md"]),
        ("p/gate.toml", "absent.md", []),
        ("p/gate.toml", "d\0/*", []),
    ],
)
def test_paths_are_from_the_set_ups_folder(file, pattern, paths):
    for name in ("top.md", "p/b[1].md", "p/a.md", "p/b1.md", "p/d/e/c.md", "p/f/g.txt"):
        put(name, "")
    assert Setup(file, (), (), (), "review", "").matches(pattern) == paths


def test_a_file_with_two_names_matches_once():
    put("a.md", "")
    os.symlink("a.md", "b.md")
    assert Setup("gate.toml", (), (), (), "review", "").matches("*.md") == ["b.md"]


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ("n = 1\n[tool.instrument.gate]\nn = 1\n[tool.instrument.gate.facts]\nn = 1", ["n"], 3),
        ("\n[tool.instrument.gate]\nn = 1\n", [], 2),
        ("\n[tool.instrument]\ngate = 1\n", [], 1),
        ("\n[tool.instrument.gate]\n\nfacts.m = 1\n", ["facts", "absent"], 4),
        ("[tool.instrument.gate]\nn = 1\nfacts = {\nn = 1}", ["facts", "n"], 4),
        ('[tool.instrument.gate]\nan = "{n.}"\nno = 1\n[x.n]', ["n"], 4),
        ("[tool.instrument.gate]\n'axmd',\n'a.md'", ["a.md"], 3),
    ],
)
def test_a_place_is_found_word_by_word(text, words, line):
    assert Setup("gate.toml", (), (), (), "review", text).place(*words) == {"file": "gate.toml", "line": line}
