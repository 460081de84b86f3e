"""A key as data sets write it."""

import re

from instrument.answers.finding.markers import marked_statements
from instrument.answers.finding.markup import is_quoting_literal, unwrapped
from instrument.answers.finding.statements import Form
from instrument.core import limits

_LAST_LINE = re.compile(r"(?:#{4} ?|#{1,3} (?=[-$]?\d))(\S.*)|.*\b[Tt]he (?:final )?answer is:? (\S.*)")
_JOINER = re.compile(r"(?:[\s$,;]|\\[()\[\], ]|and|or|\\q?quad|\\text\{[ a-z]{1,6}\}|[a-z](?:_\d)? ?=)*+")


def stated(key: str) -> str:
    """The answer itself, where the key is a worked solution that ends in a box or in `#### 18`."""
    key = key.strip()
    if not ("#" in key or "box" in key or "answer is" in key) or is_quoting_literal(key):
        return key
    if "box" in key and (boxes := _closing_boxes(key)):
        return ", ".join(boxes)
    line = key[key.rfind("\n") + 1 :]
    if " #### " in line:
        line = line[line.rfind("#### ") :]
    if len(line) <= limits.ANSWER_SENTENCE and (last := _LAST_LINE.fullmatch(line)):
        return last[1] or last[2].removesuffix(".")
    return key


def _closing_boxes(key: str) -> list[str]:
    """The last box, with those that are joined to it: `\\boxed{2}` and `\\boxed{11}`."""
    boxes = [each for each in marked_statements(key) if each.form is Form.BOX and not each.fault]
    run = boxes[-1:]
    for box in reversed(boxes[:-1]):
        if not _JOINER.fullmatch(key, box.reach, run[0].opening):
            break
        run.insert(0, box)
    return list(dict.fromkeys(key[box.start : box.end] for box in run))


def bare(key: str) -> str:
    """Without markup: `$C$` and `\\text{(C)}` are `C` and `(C)`."""
    return key[slice(*unwrapped(key, 0, len(key)))]
