"""The `.reg` text form of two-register items, which is a subset of Python."""

import re
from typing import TYPE_CHECKING, Any

from instrument.core import grammars, limits
from instrument.core.findings import Pointer, Refusal, clip
from instrument.core.text import place_at
from instrument.languages.interface import Draft, Item

if TYPE_CHECKING:
    from lark import Token

_SIGNS = {"set": "", "add": "+", "sub": "-", "mul": "*", "mod": "%"}
_OPERATIONS = {sign: name for name, sign in _SIGNS.items()}
_TERMINALS = {
    "NAME": "a register",
    "INTEGER": "an integer",
    "LABEL": "a label (id, family_id, template_id)",
    "STRING": "a quoted name",
    "UPDATE": "an operator such as `+=`",
    "OPERATOR": "an operator",
    "_NL": "the end of the line",
}


def statement(step: dict[str, Any]) -> str:
    sign = _SIGNS.get(step["op"], step["op"])
    return f"{step['dst']} {sign}= {step['src']}"


def listing(item: Item) -> str:
    """The item as plain Python that prints its output."""
    lines = [f"{name} = {value}" for name, value in sorted(item["input"].items())]
    lines += map(statement, item["program"])
    return "\n".join([*lines, f"print({item['output_register']})\n"])


def read_source(source: str) -> list[Draft | Refusal]:
    drafts: list[Draft | Refusal] = []
    for tree in _parse(source, "source").children:
        try:
            drafts.append(_ItemReader(source).read(tree))
        except Refusal as refusal:
            drafts.append(refusal)
    return drafts


def read_listing(source: str) -> Item:
    """Read one program as a model is shown it: no labels, no key, and indented as Python requires."""
    if indented := re.search(r"^[ \t\f]++(?=[^#\n])", source, re.MULTILINE):
        raise Refusal("SOURCE_SYNTAX", "the line is indented", **place_at(source, indented.end()))
    return _ItemReader(source).read(_parse(source, "listing")).item


def _parse(source: str, start: str) -> Any:
    lark = grammars.parser("two-register.lark", "source", "listing")
    return grammars.parse(lark, source + "\n", "SOURCE_SYNTAX", _TERMINALS, start)


class _ItemReader:
    """Turns one item's parse tree into data. Whether that data is allowed is the schema's business."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._item: Item = {"input": {}, "program": []}
        self._offsets: dict[Pointer, int] = {}

    def read(self, tree: Any) -> Draft:
        for line in tree.children:
            self._mark((), line.children[0])
            getattr(self, f"_{line.data}")(*line.children)
        return Draft(self._item, self._offsets)

    def _label(self, name: "Token", value: "Token") -> None:
        if name in self._item:
            raise self._fault(name, f"{name} is given twice for one item")
        self._item[str(name)] = value[1:-1]
        self._mark((str(name),), value)

    def _inputs(self, *tokens: "Token") -> None:
        self._input(tokens[0], tokens[2])
        self._input(tokens[1], tokens[3])

    def _assign(self, target: "Token", source: "Token") -> None:
        if len(self._item["input"]) < 2:
            self._input(target, source)
            return
        self._instruction(target, "", target, source)
        self._refuse_lost_ending()

    def _refuse_lost_ending(self) -> None:
        """`%= 4`, a blank line and two constants is two items that lack a `print` between them."""
        program = self._item["program"]
        if len(program) < 3 or (program[-3]["op"], program[-3]["src"]) != ("mod", 4):
            return
        reset = {step["dst"] for step in program[-2:] if step["op"] == "set" and type(step["src"]) is int}
        start, end = (self._offsets["program", len(program) - back] for back in (3, 2))
        if len(reset) == 2 and re.search(r"\n[ \t]*\n", self._source[start:end]):
            message = (
                "a new item seems to start here: end the one above with `print`, or remove the blank line"
            )
            raise Refusal("SOURCE_SYNTAX", message, **place_at(self._source, end))

    def _update(self, target: "Token", sign: "Token", source: "Token") -> None:
        self._instruction(target, sign[:-1], sign, source)

    def _spelled_out(self, target: "Token", left: "Token", sign: "Token", source: "Token") -> None:
        if left != target:
            name = clip(target, 20)
            raise self._fault(left, f"an instruction updates one register: expected `{name}` here")
        self._instruction(target, sign, sign, source)

    def _output(self, register: "Token") -> None:
        if self._item.setdefault("output_register", str(register)) != register:
            raise self._fault(register, "the key must be about the register that is printed")
        self._mark(("output_register",), register)

    def _key(self, register: "Token", key: "Token") -> None:
        self._output(register)
        self._item["key"] = self._value(key)
        self._mark(("key",), key)

    def _input(self, name: "Token", value: "Token") -> None:
        if self._item["program"] or name in self._item["input"]:
            raise self._fault(name, "an item starts by giving `a` and `b` one input value each")
        self._item["input"][str(name)] = self._value(value)
        self._mark(("input",), name)
        self._mark(("input", str(name)), value)

    def _instruction(self, target: "Token", sign: str, at: "Token", source: "Token") -> None:
        if len(self._item["input"]) < 2:
            raise self._fault(target, "an item starts with its two inputs, such as `a = 2` and `b = 3`")
        place: Pointer = ("program", len(self._item["program"]))
        operation = _OPERATIONS.get(str(sign), str(sign))
        self._item["program"].append({"op": operation, "dst": str(target), "src": self._value(source)})
        for pointer, token in ((place[:1], target), (place, target), ((*place, "op"), at)):
            self._mark(pointer, token)
        self._mark((*place, "src"), source)

    def _value(self, token: "Token") -> int | str:
        if token.type == "NAME":
            return str(token)
        if len(token) > limits.INTEGER_DIGITS:
            raise self._fault(token, f"the number has more than {limits.INTEGER_DIGITS:,} digits")
        return int("".join(token.split()))

    def _mark(self, pointer: Pointer, token: "Token") -> None:
        self._offsets.setdefault(pointer, token.start_pos or 0)

    def _fault(self, token: "Token", message: str) -> Refusal:
        return Refusal("SOURCE_SYNTAX", message, **place_at(self._source, token.start_pos or 0))
