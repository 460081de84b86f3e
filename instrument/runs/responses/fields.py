"""Reading single fields of a response, whose types no file can be trusted to keep."""

from typing import Any

from instrument.core import limits
from instrument.core.strict_json import Number, as_text, describe, lenient_json

_RIGHT = ("true", "yes", "1", "1.0")
_WRONG = ("false", "no", "0", "0.0")
_VERDICTS = dict.fromkeys(_RIGHT, True) | dict.fromkeys(_WRONG, False)
_PAST_COUNTS = 10**limits.COUNT_DIGITS


class Unreadable(Exception):
    """One row cannot be read; the others can."""


def at(value: Any, *path: str) -> Any:
    """What stands at `path` in nested objects, or None."""
    for key in path:
        value = value.get(key) if type(value) is dict else None
    return value


def name(value: Any, field: str) -> str | None:
    if type(value) is str:
        return value.strip() or None
    text = as_text(value)
    if text is None and value is not None:
        raise Unreadable(f"`{field}` is {describe(value)}; expected text or a number")
    return text


def count(value: Any, field: str) -> int | None:
    """A data frame with gaps writes 2 as 2.0."""
    if type(value) is int and 0 <= value < _PAST_COUNTS:
        return value
    if (text := name(value, field)) is None:
        return None
    digits = text.removesuffix(".0")
    if not (digits.isascii() and digits.isdigit() and len(digits) <= limits.COUNT_DIGITS):
        expected = f"a whole number from 0, of up to {limits.COUNT_DIGITS} digits"
        raise Unreadable(f"`{field}` is {describe(value)}; expected {expected}")
    return int(digits)


def verdict(value: Any) -> bool | None:
    """A harness's verdict is only shown, so one that is neither right nor wrong spoils nothing."""
    if value is None or type(value) is bool:
        return value
    return _VERDICTS.get((as_text(value) or "").strip().lower())


def failure(value: Any) -> str | None:
    """The message of an `error` field, or None if the field reports no error."""
    if not value or value == Number("NaN"):
        return None
    if type(value) is str:
        return None if value.strip().lower() in ("", "false", "null", "none", "nan", "0") else value
    if value is True:
        return "the call failed"
    return as_text(at(value, "message")) or lenient_json(value).decode()


def content(value: Any) -> str | None:
    """The text of a chat message, given whole or in parts. Reasoning, images and calls are left out."""
    if type(value) is not list:
        return value if type(value) is str else None
    kept = (part for part in value if at(part, "type") in ("text", "output_text", "refusal"))
    return "\n".join(as_text(part.get("text", part.get("refusal"))) or "" for part in kept)
