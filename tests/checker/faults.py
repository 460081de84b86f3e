"""What the tests of the checkers' messages share."""

from instrument.checker.failure import CheckFailure

LONG = "an integer of more than 20 digits"
DESCRIPTIONS = [
    (10**20 - 1, "9" * 20),
    (1 - 10**20, "-" + "9" * 20),
    (10**20, LONG),
    (-(10**20), LONG),
    (None, "None"),
    (True, "True"),
    (1.5, "1.5"),
    ("7", "a string"),
    ([7, 7], "a list of length 2"),
    ({"a": 7}, "a dict of size 1"),
]


def fault(check, item, trace, output):
    """The code, step and message of the refusal, or None if the trace is accepted."""
    try:
        check(item, trace, output)
    except CheckFailure as failure:
        assert failure.args == (failure.code, failure.message, failure.step)
        assert str(failure) == failure.message
        return failure.code, failure.step, failure.message
    return None


class Meddling(str):
    """A field name that calls `action` whenever a look-up compares it."""

    __hash__ = str.__hash__

    def __new__(cls, name, action):
        key = super().__new__(cls, name)
        key.action = action
        return key

    def __eq__(self, other):
        self.action()
        return True


def meddling(row, action):
    return {Meddling(name, action): value for name, value in row.items()}


def explode():
    raise RuntimeError("compared")
