"""When two values are equal, under each named policy."""

import math
from typing import Any

from instrument.languages.literals.values import Value, number_of, unpack

POLICIES = ("typed", "python", "tolerance")


def equal(a: Value, b: Value, policy: str = "typed", tolerance: str | None = None) -> bool:
    if policy != "tolerance":
        return identity(a, policy) == identity(b, policy)
    if tolerance is None:
        raise ValueError("the tolerance policy needs a tolerance")
    return _close(a, b, float(tolerance))


def identity(value: Value, policy: str = "typed") -> str:
    """A text that two values share exactly when they are equal. Unlike a number's, its hash is salted."""
    if policy not in ("typed", "python"):
        raise ValueError(f"values have no identity under the policy {policy!r}")
    return _identity(value, policy == "typed")


def _identity(value: Any, typed: bool) -> str:
    # No identity is the start of another, so joining them loses nothing.
    if type(value) is str:
        return f"s{len(value)}:{value}"
    if type(value) is int:
        return f"i{value:x};"
    kind, content = unpack(value)
    if kind == "dict":
        parts = sorted([_identity(key, typed) + _identity(each, typed) for key, each in content])
    elif kind == "set":
        parts = sorted([_identity(each, typed) for each in content])
    elif kind in ("list", "tuple"):
        parts = [_identity(each, typed) for each in content]
    elif kind == "str":
        return _identity(content, typed)
    elif not typed and kind in ("bool", "float", "complex"):
        return _untyped(number_of(value))
    else:
        return f"<{kind} {content}>"
    return f"({kind} {''.join(parts)})"


def _untyped(number: complex) -> str:
    real = float(number.real)
    if not number.imag and real.is_integer():
        return f"i{int(real):x};"
    # Adding zero turns -0.0 into 0.0.
    return f"<{real + 0.0} {number.imag + 0.0}>"


def _close(a: Value, b: Value, tolerance: float) -> bool:
    (kind, left), (other, right) = unpack(a), unpack(b)
    if kind != other:
        return False
    if kind in ("float", "complex"):
        x, y = number_of(a), number_of(b)
        parts = ((x.real, y.real), (x.imag, y.imag))
        return all(math.isclose(*part, rel_tol=tolerance, abs_tol=tolerance) for part in parts)
    if kind in ("list", "tuple"):
        return len(left) == len(right) and all(
            _close(x, y, tolerance) for x, y in zip(left, right, strict=True)
        )
    if kind == "dict":
        left, right = ({identity(key): each for key, each in side} for side in (left, right))
        return left.keys() == right.keys() and all(_close(left[key], right[key], tolerance) for key in left)
    return identity(a) == identity(b)
