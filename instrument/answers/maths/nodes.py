"""Questions about how something was written, which only its parse tree can answer."""

from collections.abc import Sequence
from typing import Any

from instrument.answers.maths.numerals import fraction_parts

Node = Any
"""A tree or a token of Lark's."""


def form_of(node: Node) -> str:
    return str(node.type if hasattr(node, "type") else node.data)


def is_numeral(node: Node) -> bool:
    return form_of(node.children[-1] if form_of(node) == "signed" else node) == "NUMBER"


def is_call(product_node: Node) -> bool:
    """Whether a product is only a function and its argument, as `ln 3` is."""
    first, *rest = product_node.children
    while not isinstance(first, str) and first.data in ("factor", "subscripted"):
        first = first.children[0]
    return form_of(first) == "FUNCTION" and len(rest) == 1


def is_mixed_number(product_node: Node) -> bool:
    """Takes `2\\frac12`. Leaves `2\\frac32` and `2\\frac12 x`."""
    whole, fraction, *rest = product_node.children
    parts = whole_parts(fraction)
    is_whole = form_of(whole) == "NUMBER" and whole.isdecimal()
    return is_whole and not rest and parts is not None and parts[0] < parts[1]


def ends_in_bare_argument(node: Node) -> bool:
    """Takes `2 sin x`. Leaves `sin(x)` and `2x`."""
    if form_of(node) != "product":
        return False
    return form_of(node.children[-1]) != "bracketed" and "FUNCTION" in map(form_of, node.children)


def whole_parts(atom: Node) -> tuple[int, int] | None:
    if form_of(atom) == "FRACTION":
        return fraction_parts(atom)
    if form_of(atom) != "fraction":
        return None
    parts: Sequence[Node] = [
        part.children[1] if form_of(part) == "braced" else part for part in atom.children[1:]
    ]
    are_whole = all(isinstance(part, str) and part.isdecimal() for part in parts)
    return (int(parts[0]), int(parts[1])) if are_whole else None
