"""Python's literals, read as data into a JSON form that keeps their types."""

from instrument.languages.literals.checking import check_value
from instrument.languages.literals.equality import POLICIES, equal, identity
from instrument.languages.literals.literal_parser import (
    Call,
    is_literal,
    read_arguments,
    read_call,
    read_literal,
)
from instrument.languages.literals.values import Value
from instrument.languages.literals.writing import write_literal

__all__ = [
    "POLICIES",
    "Call",
    "Value",
    "check_value",
    "equal",
    "identity",
    "is_literal",
    "read_arguments",
    "read_call",
    "read_literal",
    "write_literal",
]
