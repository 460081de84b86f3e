"""The quick decoder is held to the same limit on nesting as the careful one."""

from instrument.core import limits
from instrument.readers.json_lines import json_row


def nested(depth):
    return json_row(b'{"a":%b%b}' % (b"[" * (depth - 1), b"]" * (depth - 1)), 3)


def test_a_row_may_be_nested_up_to_the_limit():
    assert list(nested(limits.JSON_DEPTH)) == ["a"]
    finding = nested(limits.JSON_DEPTH + 1)
    assert (finding.code, finding.line) == ("ROW_JSON", 3)
