"""The answer field of a JSON object that a model wrote. Such JSON is often invalid, so it is not parsed.

Takes `{"reasoning": "a "raw" quote", "answer": "\\frac{1}{2}"}`. Leaves `He wrote "answer": 5`.
"""

import re

from instrument.answers.finding.statements import Form, Statement

_FIELD = re.compile(r"""(["'])(?i:(?:final[_ ]?|correct[_ ]?)?answer)\1\s{0,20}+:\s*+""")
_BEFORE_FIELD = re.compile(r"""(?:[{,]|["'\d\]][ \r]*+\n)\s*+\Z""")
_WIDEST_INDENT = 60
# A quote ends a string only where the object's next field or its end follows.
_STRING_END = {
    quote: re.compile(rf"""{quote}(?=\s*+(?:,?\s*+(?:\}}|\Z|```)|,?\s*+["'][\w ]{{1,40}}+["']\s*+:))""")
    for quote in "\"'"
}
_BARE_END = re.compile(
    r""",?\s{0,40}+(?:\}(?=\s*+(?:[,\]`{}]|\Z)|[ \r]*+\n| [A-Z])|\Z)|,\s*+["'][\w ]++["']\s*+:|\n"""
)
_LIST_END = re.compile(r"""\](?=\s*+(?:,?\s*+(?:\}|\Z)|,\s*+["'][\w ]++["']\s*+:))""")
_ENDS_AT_ONCE = re.compile(r"""["', \r\n]{0,39}+\}""")
_OBJECT_END = re.compile(r"""["'\n][ \t]{0,40}+\}""")
_ESCAPE = re.compile(r"""\\(?:u([0-9a-fA-F]{4})|([\\"'/])|(n)(?![a-z]))""")


def answer_fields(text: str) -> list[Statement]:
    """In order. Each reaches to the end of its object."""
    if "{" not in text or ('":' not in text and "':" not in text and '" :' not in text):
        return []
    found: list[Statement] = []
    position = text.find("{")
    while field := _FIELD.search(text, position):
        position = field.end()
        if _BEFORE_FIELD.search(text, field.start() - _WIDEST_INDENT, field.start()):
            found.append(_statement(text, field))
            position = max(position, found[-1].end)
    if found:
        last = found[-1]
        closing = _ENDS_AT_ONCE.match(text, last.end) or _OBJECT_END.search(text, last.end)
        found[-1] = last._replace(reach=closing.end() if closing else len(text))
    return found


def _statement(text: str, field: re.Match[str]) -> Statement:
    start = field.end()
    first = text[start : start + 1]
    if first in _STRING_END:
        start += 1
        end = closing.start() if (closing := _STRING_END[first].search(text, start)) else None
    elif first == "[":
        end = closing.end() if (closing := _LIST_END.search(text, start)) else None
    else:
        closing = _BARE_END.search(text, start)
        end = closing.start() if closing and closing.start() < len(text) else None
    if end is None:
        fault = "the answer field is never closed"
        return Statement(Form.FIELD, field.start(), start, len(text), len(text), fault=fault)
    return Statement(Form.FIELD, field.start(), start, end, end)


def unescaped(value: str) -> str:
    """With JSON's escapes undone, but for those that begin a LaTeX command, such as the `\\f` of `\\frac`."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[2] or " ", value)
