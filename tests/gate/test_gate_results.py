"""The gate's whole result: which pages it reads, what it reports, and what a fix writes."""

import os
from pathlib import Path

import pytest

from instrument.core.findings import Finding, Severity
from instrument.gate.counts import GateResult, gate_counts
from instrument.gate.page_check import StatedFigure
from tests.gate.small_projects import put, watch_renames
from tests.places import places


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put("r.json", '{"n": 0.25, "note": "has 0.5"}')


def set_up(*pages, claims='"has {n}"', more=""):
    listed = "".join(f'"{page}",\n' for page in pages)
    fact = 'facts.n = {record = "r.json", field = "n"}'
    put(
        "pyproject.toml", f"[tool.instrument.gate]\npages = [\n{listed}]\nclaims = [{claims}]\n{fact}\n{more}"
    )


def figure(file, stated="25%", true="25%"):
    return StatedFigure(file, 1, 8, "n", stated, true, "0.25", stated == true)


def fixed(file, stated, true):
    message = f"n was stated as {stated}, and is now {true}"
    return Finding("GATE_FIXED", message, Severity.NOTE, file=file, line=1, column=8)


def test_an_accepted_result():
    set_up("a.md")
    put("a.md", "It has 25%.")
    row = {"file": "a.md", "line": 1, "column": 8, "fact": "n", "stated": "25%", "true": "25%"}
    assert gate_counts().to_json() == {
        "status": "accepted",
        "findings": [],
        "figures": [row | {"exact": "0.25", "agrees": True}],
        "pages": ["a.md"],
    }


@pytest.mark.parametrize("config", ["p", Path("p"), Path("p/pyproject.toml")])
def test_a_set_up_is_named_by_its_file_or_its_folder(config):
    put("p/pyproject.toml", "")
    result = gate_counts(config)
    assert places(result.findings) == [("GATE_SETUP", "p/pyproject.toml", None)]
    assert (result.status, result.to_json()["code"]) == ("rejected", "GATE_SETUP")


def test_a_wrong_figure_is_left_unless_a_fix_is_asked_for():
    set_up("a.md")
    put("a.md", "It has 30%.")
    result = gate_counts()
    assert [(each.code, each.file) for each in result.findings] == [("GATE_MISMATCH", "a.md")]
    assert (result.figures, Path("a.md").read_text()) == ((figure("a.md", "30%"),), "It has 30%.")


def test_each_page_is_read_once_for_the_claims_that_name_it():
    set_up("a.md", "link.md", "b.md", claims='{phrase = "has {n}", pages = ["a.md", "link.md", "c.md"]}')
    for name in ("a.md", "b.md", "c.md"):
        put(name, "It has 25%.")
    os.symlink("a.md", "link.md")
    assert gate_counts() == GateResult((), (figure("a.md"), figure("c.md")), ("a.md", "b.md", "c.md"))


@pytest.mark.parametrize("fix", [False, True])
def test_each_fault_is_reported_once_beside_any_fix(fix):
    absent = 'facts.m = {record = "absent", field = "m"}'
    set_up("folder", "gone.md", "a.md", claims='"has {n}", "and {m}"', more=absent)
    os.mkdir("folder")
    put("a.md", "It has 30% and 1." if fix else "It has 25% and 1.")
    expected = [
        ("GATE_FACT", "pyproject.toml", 9),
        ("GATE_PAGE", "pyproject.toml", 4),
        ("GATE_PAGE", "folder", None),
    ]
    if fix:
        expected.append(("GATE_FIXED", "a.md", 1))
    assert places(gate_counts(fix=fix).findings) == expected


def test_a_missing_page_is_named():
    set_up("docs/*.md")
    message = 'there is no page at "docs/*.md"'
    assert gate_counts().findings == (Finding("GATE_PAGE", message, file="pyproject.toml", line=3),)


def test_a_fix_rewrites_only_the_wrong_pages_and_each_stands_alone(monkeypatch):
    set_up("*.md")
    for name, stated in {"a.md": "30%", "b.md": "0.30", "c.md": "25%"}.items():
        put(name, f"It has {stated}.")
    renames = watch_renames(monkeypatch)
    assert gate_counts(fix=True) == GateResult(
        (fixed("a.md", "30%", "25%"), fixed("b.md", "0.30", "0.25")),
        (figure("a.md"), figure("b.md", "0.25", "0.25"), figure("c.md")),
        ("a.md", "b.md", "c.md"),
    )
    assert [Path(name).read_text() for name in ("a.md", "b.md")] == ["It has 25%.", "It has 0.25."]
    assert renames == [False, False]


@pytest.mark.parametrize("page", ["r.json", "pyproject.toml"])
def test_a_fix_never_writes_its_evidence(page):
    set_up(page, more="# It has 0.5.")
    before = Path(page).read_bytes()
    first = gate_counts(fix=True).findings[0]
    assert (first.code, first.file, Path(page).read_bytes()) == ("OUTPUT_IS_INPUT", page, before)
