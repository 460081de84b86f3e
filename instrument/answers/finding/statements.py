"""What finding hands to a kind of answer, and what it gets back."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol, Self

from instrument.answers.marks import Span

SEVERAL = "more than one answer is given"
NONE = "no answer is given"
TAKEN_BACK = "the answer is taken back"


class Unread(Exception):
    """No one answer can be read."""

    def __init__(self, reason: str, span: Span | None = None) -> None:
        self.reason, self.span = reason, span


class Form(Enum):
    """How a response sets its answer apart."""

    FIELD = auto()
    BOX = auto()
    TAG = auto()
    LABEL = auto()
    PHRASE = auto()
    BOLD = auto()
    """The closing sentence, which has bold type and no marker."""
    WHOLE = auto()


UNMARKED = (Form.BOLD, Form.WHOLE)
ENCLOSED = (Form.BOX, Form.TAG, Form.FIELD)


class Statement(NamedTuple):
    """A stretch of the response that may state its answer."""

    form: Form
    opening: int
    """Where its marker begins."""
    start: int
    end: int
    reach: int
    """How far an answer of several lines may go, or where the closing bracket or tag ends."""
    decimal_comma: bool = False
    fault: str | None = None

    @classmethod
    def over(cls, form: Form, start: int, end: int) -> Self:
        """One that has no marker."""
        return cls(form, start, start, end, end)


@dataclass(frozen=True, slots=True)
class Answer:
    span: Span
    value: str
    """The answer alone, as its kind compares it."""
    decimal_comma: bool = False


class Reader(Protocol):
    """All that finding may ask of a kind of answer."""

    def read(self, text: str, statement: Statement) -> Answer | None:
        """None if the statement holds nothing of this kind. Raises Unread if it holds no one answer."""

    def same(self, one: Answer, other: Answer) -> bool: ...

    def joined(self, answers: list[Answer]) -> Answer | None:
        """The one answer that these form together, if the key is of a shape that has parts."""
