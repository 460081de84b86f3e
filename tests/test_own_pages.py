"""This project's own pages, under its own gate."""

import re
import shutil

import pytest

import instrument
from tests.support import ROOT
from tools.markdown_page import markdown_page

PAGES = ("README.md", "validation/README.md", "validation/index.html")
FIGURES = re.compile(r"([\d,]+)\s+of\s+([\d,]+)\s+(?:fixture|damaged)|([\d,]+)\s+test\s+functions")


def test_the_html_page_is_generated_from_the_markdown():
    source = (ROOT / "validation" / "README.md").read_text(encoding="utf-8")
    assert (ROOT / "validation" / "index.html").read_bytes() == markdown_page(source)


@pytest.mark.parametrize("name", PAGES)
def test_each_figure_of_each_page_is_checked(name, tmp_path):
    for folder in ("fixtures", "validation", "tests", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("README.md", "pyproject.toml"):
        shutil.copy(ROOT / file, tmp_path)
    page = tmp_path / name
    text = page.read_text(encoding="utf-8")
    spans = [match.span(group) for match in FIGURES.finditer(text) for group in (1, 2, 3) if match[group]]
    assert len(spans) == 5
    for wrong, (start, end) in enumerate(reversed(spans), 900_001):
        text = f"{text[:start]}{wrong}{text[end:]}"
    page.write_text(text, encoding="utf-8")
    findings = instrument.gate_counts(tmp_path / "pyproject.toml").findings
    for wrong in range(900_001, 900_006):
        (finding,) = [each for each in findings if str(wrong) in each.message]
        assert (finding.file, finding.severity) == (str(page), "error")
        assert str(wrong) in text.splitlines()[finding.line - 1]
