"""The ranked rules. The first that applies to the item's own part of a response gives its answer.

rule          takes                                  leaves
quoted        'A: 1', a literal that is read whole   A: '1'
field         {"answer": "18"}                       He wrote "answer": 18
marked        \\boxed{18}, <answer>, Answer: 18       The answer is verified in step 3.
closing bold  Her gain is **$18**.                   **Step 2** Add them.
closing line  18 alone after a paragraph             18 alone after 17
whole         It costs $18.                          9 eggs make $18.
"""

import re

from instrument.answers.finding import asides, corrections, doubts, guesses, wording
from instrument.answers.finding.guesses import Given
from instrument.answers.finding.json_fields import answer_fields
from instrument.answers.finding.markers import marked_statements
from instrument.answers.finding.markup import BOLD, fenced, is_quoting_literal, trimmed
from instrument.answers.finding.nearby import just_before, preceding
from instrument.answers.finding.questions import ANOTHER, own_part
from instrument.answers.finding.statements import (
    NONE,
    TAKEN_BACK,
    Answer,
    Form,
    Reader,
    Statement,
    Unread,
)
from instrument.answers.marks import Span

# Takes "The answer is rounded to 2 places". Leaves "The answer is verified to be 20".
_REMARK = re.compile(
    r"(?:(?:also|indeed|now|thus|therefore) )?"
    r"(?:an? (?:whole|positive|integer|multiple|rational)|verified|confirmed|checked"
    r"|rounded (?:to|up|down|off)|expressed"
    r"|written|shown|given (?:in|to)|based on|consistent|correct|right|reasonable|unique|valid|accurate|exact"
    r"|supported|derived|obtained|found by|in (?:the|simplest|lowest))\b(?! to be| as \W*+\d|:)"
)
# Takes "[LETTER]" and "<your answer>". Leaves "[B]".
_PLACEHOLDER = re.compile(
    r"[\[<({$]++(?:your |the |final )*+(?:letter|answer|number|value|result)(?: here)?(?:[\]>)}$]|\W*+\Z)"
    r"|(?:\.\.\.|\\[lc]?dots|\\quad|\?|(?:your|final) answer|answer)\Z",
    re.IGNORECASE,
)
_SENTENCE_START = re.compile(r"(?<=[.!?])[*]{0,2}+ (?=[*]{0,2}+[A-ZА-Я])|[。\n]")
_COURTESY = re.compile(r"\s(?:Let me know|I hope|Hope th|Feel free|Would you like)[^\n\d]{0,200}+\Z")
_BARE = r"(-?\$?\d[\d,./]*+|\(?[A-Z]\)?\.?)"
_CLOSING_LINE = re.compile(
    rf"\w[.:](?:\r?\n){{2}}{_BARE}\s*+\Z"
    r"|\w\.\s++(?:(?:So|Thus|Hence|Therefore),? )?(?:[Oo]ption |[Cc]hoice )?"
    rf"{_BARE} is (?:correct|the (?:correct |final |best )?(?:answer|option|choice))\.?\s*+\Z"
)
# Takes "The wrong answer is:" and "It is not:".
_DENIES_NEXT = re.compile(r"\b(?:(?:wrong|incorrect|mistaken) \w++(?: is| would be| was)?|not):\s*+\Z")
_FIRST_NUMBER = re.compile(r"[^\W\d]++ [^\W\d][^\d\-−]*+(\d++(?:\.\d++)?)(?![\d,/^]\d)[*$\\)]*+ [a-z]")
_LONGEST_SENTENCE = 600
_LONGEST_COURTESY = 220
_FIRST_WORDS = 20


def find(
    text: str, reader: Reader, *, question: str | None, require_marker: bool, options: bool, missing: str
) -> Answer:
    """Raises Unread if there is no one answer, with `missing` as its reason where a marker has none."""
    if is_quoting_literal(text[slice(*_unfenced(text))]):
        statements = answer_fields(text)
    else:
        text = own_part(text, question)
        # What an object's other fields say is reasoning, whatever markers they hold.
        statements = answer_fields(text)
        statements += marked_statements(text, statements[-1].reach if statements else 0, options)
    if statements:
        return _marked(text, statements, reader, question, options, missing)
    if require_marker:
        raise Unread("no answer is marked, and a marker is required")
    return _closing_bold(text, reader) or _closing_line(text, reader) or _whole(text, reader, missing)


def _marked(
    text: str, statements: list[Statement], reader: Reader, question: str | None, options: bool, missing: str
) -> Answer:
    """The last marked statement that is no remark, unless it is one of a list, supposed or taken back."""
    statements = asides.without_counterfactuals(text, statements)
    last = _last_answer(text, statements, reader, missing)
    parts = guesses.settled(text, last, statements, reader, options) if statements else [last]
    answer = guesses.combined(parts, reader) if len(parts) > 1 else last.answer
    if statements and len(parts) == 1 and asides.speaks_of_elsewhere(text, last.statement, statements[-1]):
        _check_agrees(text, statements[-1], answer, reader)
    doubts.check_before(text, parts[0].statement, answer)
    if last.statement.form is Form.BOX:
        doubts.check_boxes(text, parts[0].statement, last.statement, answer, question)
    doubts.check_no_rival(text, last.statement, answer, reader)
    in_object = last.statement.form is Form.FIELD
    doubts.check_not_retracted(text, last.statement.reach if in_object else answer.span[1], answer)
    if options and not in_object:
        corrections.check_no_other_letter(text, answer)
    return answer


def _check_agrees(text: str, earlier: Statement, answer: Answer, reader: Reader) -> None:
    if earlier.fault or earlier.start == earlier.end or _is_remark(text, earlier):
        return
    other = reader.read(text, earlier)
    if other and not reader.same(other, answer):
        raise Unread(ANOTHER, answer.span)


def _last_answer(text: str, statements: list[Statement], reader: Reader, missing: str) -> Given:
    """Takes statements off the end of the list, up to and with the one that it returns."""
    final = statements[-1]
    while statements:
        statement = statements.pop()
        span = statement.start, statement.end
        if statement.fault:
            raise Unread(statement.fault)
        if statements and (_is_remark(text, statement) or _retells_box(text, statement, statements[-1])):
            continue
        if statement.start == statement.end:
            raise Unread(NONE)
        if answer := reader.read(text, statement):
            return Given(statement, answer)
        if statement.form not in (Form.PHRASE, Form.BOX):
            raise Unread(missing, span)
        if statements and wording.DENIAL.search(
            text, statement.start, min(statement.end, statement.start + _FIRST_WORDS)
        ):
            raise Unread(TAKEN_BACK, span)
    raise Unread(missing, (final.start, final.end))


def _is_remark(text: str, statement: Statement) -> bool:
    if statement.form is Form.PHRASE and _REMARK.match(text, statement.start, statement.end):
        return True
    is_empty_box = statement.form is Form.BOX and statement.start == statement.end
    return is_empty_box or bool(_PLACEHOLDER.match(text, statement.start, statement.end))


def _retells_box(text: str, statement: Statement, box: Statement) -> bool:
    """Takes "Answer: she makes 18 from 9 eggs" after `\\boxed{18}`. Leaves "Answer: she makes 18 or 20"."""
    if box.form is not Form.BOX or statement.form is not Form.LABEL:
        return False
    sentence = text[statement.start : min(statement.end, statement.start + _LONGEST_SENTENCE)]
    first = _FIRST_NUMBER.match(sentence)
    doubted = wording.DOUBT.search(sentence) or re.search(wording.OR, sentence)
    return first is not None and first[1] == text[box.start : box.end] and not doubted


def _closing_line(text: str, reader: Reader) -> Answer | None:
    found = _CLOSING_LINE.search(text, len(text) - _LONGEST_SENTENCE)
    if not found:
        return None
    start, end = found.span(1) if found[1] else found.span(2)
    if just_before(_DENIES_NEXT, text, start):
        return None
    return reader.read(text, Statement.over(Form.TAG, start, end))


def _closing_bold(text: str, reader: Reader) -> Answer | None:
    if "**" not in text:
        return None
    end = len(text.rstrip())
    if courtesy := _COURTESY.search(text, end - _LONGEST_COURTESY, end):
        end = len(text[: courtesy.start()].rstrip())
    breaks = [each.end() for each in _SENTENCE_START.finditer(text, end - _LONGEST_SENTENCE, end - 1)]
    start, end = trimmed(text, breaks[-1] if breaks else 0, end)
    if end - start > _LONGEST_SENTENCE or not BOLD.search(text, start, end):
        return None
    if _is_item_of_list(text, start):
        return None
    answer = reader.read(text, Statement.over(Form.BOLD, start, end))
    if answer:
        doubts.check_not_retracted(text, answer.span[1], answer)
    return answer


def _is_item_of_list(text: str, start: int) -> bool:
    """Takes the last of `- **12**` and `- **14**`, and "Or **14**". Leaves a sentence after such a list."""
    sentence = text[start : start + _LONGEST_SENTENCE]
    if re.match(rf"[-•*] |\d++[.)] |{wording.OR}", sentence):
        return True
    before = re.split(r"(?<=[.!?]) |\n", preceding(text, start, _LONGEST_SENTENCE).strip())[-1]
    return bool(BOLD.search(before)) and _plain_words(before) == _plain_words(sentence)


def _plain_words(sentence: str) -> str:
    return BOLD.sub("", sentence).strip(" .,\n")


def _unfenced(text: str) -> Span:
    start, end = trimmed(text, 0, len(text))
    code = fenced(text, start)
    return code if code and text[code[1] :].strip() == "```" else (start, end)


def _whole(text: str, reader: Reader, missing: str) -> Answer:
    start, end = _unfenced(text)
    if start == end:
        raise Unread(NONE)
    answer = reader.read(text, Statement.over(Form.WHOLE, start, end))
    if answer is None:
        raise Unread(missing)
    doubts.check_no_rival(text, Statement.over(Form.WHOLE, *answer.span), answer, reader)
    doubts.check_not_retracted(text, answer.span[1], answer)
    return answer
