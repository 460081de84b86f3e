"""What editors and chats leave in JSON is named in the refusal."""

import pytest

from instrument.core.strict_json import loads
from tests.support import refusal


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('```json\n{"a": 1}\n```', 1, "code fence"),
        ('{\n// why\n"a": 1}', 2, "no comments"),
        ("{'a': 1}", 1, "straight double quotes"),
        ("{\u201ca\u201d: 1}", 1, "straight double quotes"),
        ('{"a": 1,}', 1, "comma after the last"),
        ("[\n1, ]", 2, "comma after the last"),
        ('{"a": 1}\r{"a": 2}', 1, "CR alone"),
    ],
)
def test_the_cause_is_named(text, line, cause):
    (finding,) = refusal(loads, text, "CODE").findings
    assert (finding.code, finding.line) == ("CODE", line) and cause in finding.message


@pytest.mark.parametrize("text", ["", "[1 2]", '{"a": }', "[1,", '{"a": 1} {"a": 2}'])
def test_no_cause_is_made_up(text):
    assert ";" not in refusal(loads, text, "CODE").findings[0].message
