"""This project's own pages, under its own gate."""

import re
import shutil
from itertools import count

import pytest

import instrument
from tests.support import ROOT
from tools.markdown_page import markdown_page

PAGES = ("README.md", "validation/README.md", "validation/index.html")
FIGURES = re.compile(r"([\d,]+)\s+of\s+([\d,]+)\s+(?:fixture|damaged)|([\d,]+)\s+test\s+functions")


def test_the_html_page_is_generated_from_the_markdown():
    source = (ROOT / "validation" / "README.md").read_text(encoding="utf-8")
    assert (ROOT / "validation" / "index.html").read_bytes() == markdown_page(source)


@pytest.fixture(scope="module")
def misstated(tmp_path_factory):
    """A copy in which each figure is wrong in its own way, those figures by page, and what the gate finds."""
    root, numbers, planted = tmp_path_factory.mktemp("pages"), count(900_001), {}
    for folder in ("fixtures", "validation", "tests", "docs"):
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("README.md", "pyproject.toml"):
        shutil.copy(ROOT / file, root)
    for name in PAGES:
        text = (root / name).read_text(encoding="utf-8")
        spans = [match.span(group) for match in FIGURES.finditer(text) for group in (1, 2, 3) if match[group]]
        planted[name] = [str(next(numbers)) for _ in spans]
        for wrong, (start, end) in zip(planted[name], reversed(spans), strict=True):
            text = f"{text[:start]}{wrong}{text[end:]}"
        (root / name).write_text(text, encoding="utf-8")
    return root, planted, instrument.gate_counts(root / "pyproject.toml").findings


@pytest.mark.parametrize("name", PAGES)
def test_each_figure_of_each_page_is_checked(name, misstated):
    root, planted, findings = misstated
    lines = (root / name).read_text(encoding="utf-8").splitlines()
    assert len(planted[name]) == (4 if name == "README.md" else 5)
    for wrong in planted[name]:
        (finding,) = [each for each in findings if wrong in each.message]
        assert (finding.file, finding.severity) == (str(root / name), "error")
        assert wrong in lines[finding.line - 1]
