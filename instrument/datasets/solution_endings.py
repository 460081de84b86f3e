"""The numbers in which a worked solution ends, where that is not its key."""

import re
from itertools import takewhile

from instrument.datasets.steps import KEY_MARK

# Takes `18`, `1,200.50`, `.5` and the `-3` of `=-3`. Takes only the 3 of `5-3`.
_NUMBER = re.compile(r"(?:(?<![\w)])-)?(?:[0-9]++(?:,[0-9]{3})*+(?:\.[0-9]++)?|\.[0-9]++)")
_ENDING_CHARACTERS = 200


def numbers_after_key(solution: str, key: str, question: str) -> tuple[str, ...]:
    """Those on the last line of the working, before its `####`, that follow the last mention of the key.

    In "15 of the 24 liters", a 24 that the question gives is no result.
    """
    last_line = solution.rpartition(KEY_MARK)[0].strip().rpartition("\n")[2][-_ENDING_CHARACTERS:]
    numbers = _numbers(last_line)
    after_key = list(takewhile(plain_number(key).__ne__, reversed(numbers)))
    given = _numbers(question) if 0 < len(after_key) < len(numbers) else []
    return tuple(dict.fromkeys(each for each in reversed(after_key) if each not in given))


def _numbers(text: str) -> list[str]:
    return [plain_number(each) for each in _NUMBER.findall(text)]


def plain_number(text: str) -> str:
    """`1,200.00` is `1200`."""
    text = text.replace(",", "")
    return text.rstrip("0").rstrip(".") if "." in text else text
