"""How far a reader searches for rows, or for the end of a cell."""

import json

import pytest

from instrument.readers.cells import Splitter
from instrument.readers.json_scanner import Scanner
from instrument.readers.json_survey import Survey


@pytest.mark.parametrize(("depth", "paths"), [(4, [("data",) * 4]), (5, [])])
def test_json_wrappers(depth, paths):
    value = [{"id": 1}, {"id": 2}]
    for _ in range(depth):
        value = {"data": value}
    survey = Survey(["id"])
    survey.object(Scanner(iter([json.dumps(value).encode()])))
    assert [each.path for each in survey.holders if each.hits] == paths


@pytest.mark.parametrize(("strays", "last"), [(7, [['x"', "y\nz"]]), (8, ["ROW_QUOTE", ['z"']])])
def test_stray_quotes(strays, last):
    # Each line closes a quote that is open and opens another, so only the last two can make a row.
    splitter = Splitter(enumerate([b'x","y'] * (strays + 1) + [b'z"'], 1), ",")
    splitter.width = 2
    assert [getattr(cells, "code", cells) for _, _, cells in splitter] == ["ROW_QUOTE"] * strays + last
