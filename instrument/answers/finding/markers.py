"""Marked statements: boxes, tags, labels (`Answer:`, `####`) and phrases ("the answer is")."""

import re
from collections import deque
from itertools import zip_longest

from instrument.answers.finding import wording
from instrument.answers.finding.markup import fenced, is_quoting_literal, trimmed, unwrapped
from instrument.answers.finding.nearby import just_before
from instrument.answers.finding.statements import Form, Statement
from instrument.core import limits

_WORDS = wording.words("labels", "phrases")
_INITIALS = "".join(sorted({case for word in _WORDS for case in (word[0], word[0].upper())}))
# The lookahead lets the search pass quickly over characters that begin no marker.
_MARKER = re.compile(
    rf"""(?=[\#\\<\[{_INITIALS}])(?:
      (?P<box>\\(?:boxed|fbox|framebox)(?:[ ]?\{{|[ ](?=[-\d])))
    | (?P<hashes>\#{{4,}}+)
    | (?P<tag>(?i:<(?:final_)?answer>|\[answer\])|<\|begin_of_box\|>)
    | (?P<initial>(?:^|(?<=^\*\*)|(?<=^[ \t])|(?<=[.?!][ ]))A:)
    | (?=[{_INITIALS}])(?P<label>{wording.any_of("labels")})
      (?:[*_}}]{{0,3}}+[ \u00a0]?[:：]
        |[*_]{{0,3}}+(?=[ ]?\r?\n)(?:(?<=\*)|(?i:(?<=\#[ ]answer)|(?<=final[ ]answer))))
    | (?=[{_INITIALS}])(?P<phrase>{wording.any_of("phrases")})(?:[*_]{{0,3}}+[ ]?[:：、])?
    | (?P<long>(?i:\banswer[ ](?:to|for)[ ](?:the|this|your)[ ](?:question|problem)[ ]is\b)):?
    )""",
    re.VERBOSE | re.MULTILINE,
)
_STEMS = (*sorted(w for w in _WORDS if not any(o != w and o in w for o in _WORDS)), "####")
_ASCII_STEMS = tuple(filter(str.isascii, _STEMS))
# Takes "#### Step 1" and "#### Check" above more text. Leaves "#### 18".
_HEADING = re.compile(
    r"[ *]*+(?:(?i:step|part|case) ?\d|\d++[.)] ++\**+[^\W\d]"
    r"|(?=[^\n]{0,200}?(?<![\\\w])[^\W\d]{2})[^\n]{1,200}+\n\s*+\S)"
)
# Takes "Confidence in answer:" and "I hope the answer is". Leaves "Exact answer:".
_MENTION_BEFORE = re.compile(
    r"\b(?:each|every|wrong|incorrect|format|(?:confidence|confident) (?:in|of)(?: \w++)?"
    r"|(?:me know if|hope|why|check|checking|verify|verifying|explanation of) (?:the|this|that|my|our)) \Z",
    re.IGNORECASE,
)
_CLOSING_TAG = re.compile(r"</(?:final_)?answer>|\[/answer\]|<\|end_of_box\|>", re.IGNORECASE)
_GAP = re.compile(r"(?:\s++|[*_]++(?=\s)|\}(?=\s))*+")
_DISPLAY = re.compile(r"\$\$[^$]{1,2000}+\$\$|\\\[(?:[^\\]|\\[^\]]){1,2000}+\\\]")
_SHALLOW_BOX = re.compile(r"(?:[^{}\\]++|\\.|\{(?:[^{}\\]++|\\.|\{(?:[^{}\\]++|\\.)*+\})*+\})*+\}", re.DOTALL)
_BRACE = re.compile(r"\\.|[{}]")
_UNBRACED = re.compile(r"[^\s$]*+")
_LEAD_IN = re.compile(r"(?i:\W|_|the|final|correct|text|textbf|therefore|thus|so){0,40}+")
_STANDS_ALONE = re.compile(rf"(?:[\d,;/.]|{wording.OR}|{wording.AND})[\s$*\\()\[]*+\Z")
# Each try at reading a line as one literal is a parse, so only the first few lines have one.
_QUOTING_LINES = 4
_OPTION_B = re.compile(r"(?:^[ \t*]{0,4}+|[.?!] )B\**+:", re.MULTILINE)


def has_marker(text: str, start: int, end: int) -> bool:
    return _MARKER.search(text, start, end) is not None


def may_have_marker(text: str) -> bool:
    """A quick test, which is never false of a text that has one."""
    if "A:" in text or (("\\" in text or "|" in text) and "box" in text):
        return True
    lowered = text.lower().replace("*", "")
    for stem in _ASCII_STEMS if text.isascii() else _STEMS:  # noqa: SIM110 (`any` takes twice as long)
        if stem in lowered:
            return True
    return False


def marked_statements(text: str, start: int = 0, options: bool = False) -> list[Statement]:
    """The last of them, in order. With `options`, `A:` may name an option and is the weakest marker."""
    latest = deque(_MARKER.finditer(text, start), limits.ANSWER_MARKERS)
    markers = [marker for marker in latest if _marks(text, marker)]
    if options:
        others = [marker for marker in markers if not marker["initial"]]
        if others or (markers and _OPTION_B.search(text)):
            markers = others
    if not markers:
        return []
    statements: list[Statement] = []
    braces = _Braces(text, markers[0].start())
    covered = 0
    for marker, following in zip_longest(markers, markers[1:]):
        if marker.start() < covered:
            continue
        limit = following.start() if following else len(text)
        if marker.lastgroup == "box":
            statement = _box(text, marker, braces)
        elif marker.lastgroup == "tag":
            statement = _tag(text, marker, limit)
        else:
            statement = _line(text, marker, limit, quoting=len(statements) < _QUOTING_LINES)
        if statements and _leads_into(text, statements[-1], statement):
            first = statements.pop()
            decimal_comma = first.decimal_comma or statement.decimal_comma
            statement = statement._replace(opening=first.opening, decimal_comma=decimal_comma)
        statements.append(statement)
        covered = 0 if statement.fault else statement.end
    return statements


def _marks(text: str, marker: re.Match[str]) -> bool:
    if marker.lastgroup == "hashes":
        return not _HEADING.match(text, marker.end())
    if marker.lastgroup in ("label", "phrase"):
        return not just_before(_MENTION_BEFORE, text, marker.start())
    return True


def _leads_into(text: str, first: Statement, second: Statement) -> bool:
    """Takes `Answer: x = \\boxed{5}`, which is one statement. Leaves `Answer: 4, \\boxed{5}`."""
    if first.form is Form.BOX or first.reach != second.opening:
        return False
    if _LEAD_IN.fullmatch(text, first.start, second.opening):
        return True
    runs_on = second.form is Form.BOX and not text[first.end : second.opening].strip("\\[$ \r\n")
    return runs_on and not just_before(_STANDS_ALONE, text, first.end)


class _Braces:
    """Where each brace closes. Deep ones are all paired in one pass, so that many boxes stay linear."""

    def __init__(self, text: str, start: int) -> None:
        self._text, self._start = text, start
        self._pairs: dict[int, int] | None = None

    def closing(self, inside: int) -> int | None:
        if shallow := _SHALLOW_BOX.match(self._text, inside):
            return shallow.end() - 1
        if self._pairs is None:
            self._pairs, opened = {}, []
            for brace in _BRACE.finditer(self._text, self._start):
                if brace[0] == "{":
                    opened.append(brace.end())
                elif brace[0] == "}" and opened:
                    self._pairs[opened.pop()] = brace.start()
        return self._pairs.get(inside)


def _box(text: str, marker: re.Match[str], braces: _Braces) -> Statement:
    start = marker.end()
    if not marker[0].endswith("{") and (bare := _UNBRACED.match(text, start)):
        return Statement(Form.BOX, marker.start(), start, bare.end(), bare.end())
    end = braces.closing(start)
    if end is None:
        return Statement(Form.BOX, marker.start(), start, start, start, fault="the box is never closed")
    return Statement(Form.BOX, marker.start(), *trimmed(text, start, end), end + 1)


def _tag(text: str, marker: re.Match[str], limit: int) -> Statement:
    closing = _CLOSING_TAG.search(text, marker.end(), limit)
    if not closing:
        # The next marker may stand inside the tag, and then it speaks for both.
        start, end = trimmed(text, marker.end(), limit)
        return Statement(Form.TAG, marker.start(), start, end, limit, fault="the answer tag is never closed")
    start, end = trimmed(text, marker.end(), closing.start())
    if (code := fenced(text, start)) and code[1] < end:
        start, end = code
    return Statement(Form.TAG, marker.start(), start, end, closing.end())


def _line(text: str, marker: re.Match[str], limit: int, quoting: bool) -> Statement:
    """The rest of the line, or else the next line, display or code fence."""
    form = Form.PHRASE if marker.lastgroup in ("phrase", "long") else Form.LABEL
    word = (marker["label"] or marker["phrase"] or "").lower().replace("*", "")
    closing = _CLOSING_TAG.search(text, marker.end(), limit)
    reach = closing.start() if closing else limit
    gap = _GAP.match(text, marker.end(), reach)
    start = gap.end() if gap else marker.end()
    display = _DISPLAY.match(text, start, reach)
    newline = text.find("\n", display.end() if display else start)
    line_end = len(text) if newline == -1 else newline
    if code := fenced(text, start):
        start, end = code
    elif quoting and limit < line_end and is_quoting_literal(text[slice(*unwrapped(text, start, line_end))]):
        end = line_end
    else:
        end = min(line_end, reach)
    start, end = trimmed(text, start, end)
    return Statement(form, marker.start(), start, end, max(reach, end), word in wording.DECIMAL_COMMA_MARKERS)
