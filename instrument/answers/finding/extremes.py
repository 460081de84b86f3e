"""`at least \\boxed{18}` is a bound and no value, unless the least value is what was asked for.

words     are an answer to                  are no answer to
at least  How many buses are needed?        How many eggs are left?
at most   What is the largest such number?  What is the smallest such number?
is over   none                              any
"""

import re

from instrument.answers.finding.nearby import just_before
from instrument.answers.finding.statements import Statement

_MARKUP = r"(?:[\s$*(){}]|\\[$()\[\] ,]){0,10}+"
# Takes "is over" and "just under". Leaves "left over", "summing over", and "is below" at the end of a line.
_BEYOND = (
    r"(?:^|: |\b(?:is|are|was|were|be|has|have|had|just|well|slightly) )(?:over|under|above|below) (?!\s)"
)
_BOUND = re.compile(rf"(?:\bat (least|most)|{_BEYOND}){_MARKUP}\Z", re.IGNORECASE)
_BOUND_AFTER = re.compile(rf"{_MARKUP},? ?at (least|most)\.?\s*+\Z")
_SEEKS = {
    "least": re.compile(
        r"(?<!\bat )\bleast\b|\b(?:min(?:im\w++)?|fewest|smallest|lowest|shortest|earliest|cheapest"
        r"|need\w*+|must|requir\w++|necessary|enough|guarantee\w*+|ensure|should|ha(?:s|ve) to)\b",
        re.IGNORECASE,
    ),
    "most": re.compile(
        r"(?<!\bat )\bmost\b|\b(?:max(?:im\w++)?|greatest|largest|biggest|highest|longest|latest"
        r"|can|could|able|afford|fit)\b",
        re.IGNORECASE,
    ),
}


def is_only_a_bound(text: str, opening: int, last: Statement, question: str | None) -> bool:
    """Of the boxes from `opening` on. Without the question, the response's own words tell what it seeks."""
    bound = just_before(_BOUND, text, opening) or _BOUND_AFTER.match(text, last.reach)
    if not bound:
        return False
    if not bound[1]:
        return True
    side = bound[1].lower()
    if question:
        return not (_SEEKS[side].search(question) or f"at {side} how" in question.lower())
    return not _SEEKS[side].search(text)
