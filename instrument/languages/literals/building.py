"""The value of each rule of the grammar, built as the parser reduces it. A refusal's `within` is its offset.

Each method takes a rule's children, tokens included. A value is kept on the node of its first token.
"""

from typing import Any

from instrument.core.findings import Refusal
from instrument.languages.literals.equality import identity
from instrument.languages.literals.keys import COLLIDING, colliding, set_order, unhashable
from instrument.languages.literals.lexing import Node
from instrument.languages.literals.values import Value, number_of, store_number, store_text, unpack

Children = list[Any]


class Builder:
    def same(self, children: Children) -> Any:
        return children[0]

    def first_item(self, children: Children) -> Children:
        return children

    def next_item(self, children: Children) -> Any:
        children[0].append(children[-1])
        return children[0]

    first_strings = first_item

    def first_pair(self, children: Children) -> Children:
        return [(children[0], children[2])]

    def next_pair(self, children: Children) -> Any:
        children[0].append((children[2], children[4]))
        return children[0]

    def group(self, children: Children) -> Node:
        return _holding(children[0], children[1].value, children[1].parts)

    def sign(self, children: Children) -> Node:
        sign, operand = children
        return _holding(sign, store_number(-number_of(operand.value)) if sign.value == "-" else operand.value)

    def complex_sum(self, children: Children) -> Node:
        left, sign, right = children
        try:
            real = complex(number_of(left.value))
        except OverflowError:
            message = "the real part is too large for a float"
            raise Refusal("LITERAL_LIMIT", message, within=left.start_pos) from None
        imaginary = number_of(right.value)
        return _holding(left, store_number(real + imaginary if sign.value == "+" else real - imaginary))

    def joined(self, children: Children) -> Node:
        nodes = children[0]
        kinds, pieces = zip(*(unpack(node.value) for node in nodes), strict=True)
        for node, kind in zip(nodes, kinds, strict=True):
            if kind != kinds[0]:
                raise Refusal("LITERAL_SYNTAX", "bytes and a string cannot be joined", within=node.start_pos)
        whole = "".join(pieces)
        return _holding(nodes[0], {"bytes": whole} if kinds[0] == "bytes" else store_text(whole))

    def list_display(self, children: Children) -> Node:
        items = children[1] if len(children) > 2 else []
        return _holding(children[0], [item.value for item in items], items)

    def tuple_display(self, children: Children) -> Node:
        items = children[1] + children[3:-1] if len(children) > 2 else []
        return _holding(children[0], {"tuple": [item.value for item in items]}, items)

    def bare_tuple(self, children: Children) -> Node:
        return Node("BARE", {"tuple": [item.value for item in children[0] + children[2:]]}, 0)

    def empty_set(self, children: Children) -> Node:
        return _holding(children[0], {"set": []})

    def set_display(self, children: Children) -> Node:
        members: dict[str, Value] = {}
        for member in children[1]:
            members.setdefault(_key(member), member.value)
        _check_collisions(list(members.values()), children[0])
        return _holding(children[0], {"set": sorted(members.values(), key=set_order)}, children[1])

    def dict_display(self, children: Children) -> Node:
        pairs = children[1] if len(children) > 2 else []
        entries: dict[str, list[Value]] = {}
        for key, each in pairs:
            entries.setdefault(_key(key), [key.value, None])[1] = each.value
        _check_collisions([key for key, _ in entries.values()], children[0])
        return _holding(children[0], {"dict": list(entries.values())}, [key for key, _ in pairs])

    def arguments(self, children: Children) -> list[Value]:
        return [item.value for item in children[0]] if children else []

    def call(self, children: Children) -> Children:
        return children


def _holding(node: Node, value: Value, parts: Any = ()) -> Node:
    node.value, node.parts = value, parts
    return node


def _key(node: Node) -> str:
    if type(node.value) in (list, dict) and (kind := unhashable(node.value)):
        message = f"a {kind} cannot be, or be part of, a dict's key or a set's member"
        raise Refusal("LITERAL_UNHASHABLE", message, within=node.start_pos)
    return identity(node.value, "python")


def _check_collisions(keys: list[Value], opening: Node) -> None:
    if colliding(keys):
        raise Refusal("LITERAL_LIMIT", COLLIDING, within=opening.start_pos)
