"""A case is a response in which « and » enclose the span that `check` must report, if it reports one."""

import pytest

from instrument import check

RIGHT, WRONG = "supported", "rejected"
SEVERAL = "more than one answer is given"
TAKEN_BACK = "the answer is taken back"
ANOTHER = "the answer may be to another question"
NOT_ASSERTED = "the answer is only supposed, or is denied"
PART = "the box is only part of the answer"
NO_NUMBER = "the answer is not a number or an expression"
NONE = "no answer is given"


def cases(table):
    """From each state, or reason for being inconclusive, to the responses that have it."""
    rows = [
        pytest.param(case, result, id=case if len(case) < 160 else f"{case[:70]}…{len(case)}…{case[-70:]}")
        for result, responses in table.items()
        for case in responses
    ]
    return pytest.mark.parametrize(("case", "result"), rows)


def outcome(key, case, **options):
    response = case.replace("«", "").replace("»", "")
    found = check(key, response, **options)
    if found.span:
        start, end = found.span
        response = f"{response[:start]}«{response[start:end]}»{response[end:]}"
    return response, found.state if found.state in (RIGHT, WRONG) else found.reason
