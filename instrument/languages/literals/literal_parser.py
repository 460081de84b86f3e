"""Read a literal, a list of arguments or a call, by grammars/literal.lark. Nothing is evaluated."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from instrument.core.findings import Pointer, Refusal, clip
from instrument.core.grammars import parser
from instrument.core.text import place_at
from instrument.languages.literals import bounds
from instrument.languages.literals.building import Builder
from instrument.languages.literals.checking import check_value
from instrument.languages.literals.diagnosis import diagnose
from instrument.languages.literals.lexing import GRAMMAR, Node, check_characters, token_pattern, tokens
from instrument.languages.literals.scalars import SCALARS
from instrument.languages.literals.values import Value

if TYPE_CHECKING:
    from lark import Lark


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: list[Value]
    keywords: dict[str, Value]
    end: int
    """The offset after the closing bracket."""
    offsets: Mapping[Pointer, int]
    """Where each argument starts, and each of its direct elements as written (for a dict, each key)."""


def read_literal(text: str) -> Value:
    try:
        found = token_pattern().match(text) if len(text) <= bounds.LITERAL_CHARACTERS else None
        if found and (kind := found.lastgroup) in SCALARS and found[kind] == text:
            value = SCALARS[kind](text, 0)
        else:
            value = _whole(_parse(text, 0, "literal"))
        check_characters(text, 0, len(text))
    except Refusal as refusal:
        raise _placed(refusal, text) from None
    return value


def is_literal(text: str) -> bool:
    try:
        read_literal(text)
    except Refusal:
        return False
    return True


def read_arguments(text: str) -> list[Value]:
    try:
        values: list[Value] = _parse(text, 0, "arguments")
        check_characters(text, 0, len(text))
    except Refusal as refusal:
        raise _placed(refusal, text) from None
    return values


def read_call(text: str, start: int = 0) -> Call:
    try:
        call = _call(_parse(text, start, "call"))
        check_characters(text, start, call.end)
    except Refusal as refusal:
        raise _placed(refusal, text) from None
    return call


def _whole(node: Node) -> Value:
    value: Value = node.value
    if node.type == "BARE":
        # The lexer counts brackets, and this tuple has none.
        try:
            check_value(value)
        except Refusal as refusal:
            raise Refusal("LITERAL_LIMIT", refusal.findings[0].message) from None
    return value


def _call(children: list[Any]) -> Call:
    arguments: list[Value] = []
    keywords: dict[str, Value] = {}
    offsets: dict[Pointer, int] = {}
    key: int | str
    for entry in (entry for child in children if isinstance(child, list) for entry in child):
        if isinstance(entry, Node):
            key, node = len(arguments), entry
            arguments.append(node.value)
        else:
            name, node = entry
            if name.value in keywords:
                message = f"the keyword `{clip(name.value)}` is given twice"
                raise Refusal("LITERAL_SYNTAX", message, within=name.start_pos)
            key = name.value
            keywords[name.value] = node.value
        offsets[key,] = node.start_pos
        offsets.update(((key, index), part.start_pos) for index, part in enumerate(node.parts))
    return Call(children[0].value, arguments, keywords, children[-1].start_pos + 1, offsets)


@cache
def _parser() -> "Lark":
    from lark.lexer import Lexer

    class Ready(Lexer):
        """Hands on the tokens that it is given in place of a text."""

        def __init__(self, configuration: object) -> None:
            pass

        def lex(self, stream: Any) -> Any:  # type: ignore[override]
            return stream

    options = {"lexer": Ready, "transformer": Builder(), "keep_all_tokens": True, "maybe_placeholders": False}
    return parser(GRAMMAR, "literal", "arguments", "call", **options)


def _parse(text: str, start: int, rule: str) -> Any:
    try:
        return _parser().parse(tokens(text, start, rule), rule)
    except _unexpected() as error:
        token, expected = error.token, error.expected
    place = len(text) if token.type == "$END" else token.start_pos
    seen = []
    for node in tokens(text, start, rule):
        seen.append((node.type, node.start_pos))
        if node.start_pos == place:
            break
    else:
        seen.append(("END", place))
    message, offset = diagnose(text, seen, expected)
    raise Refusal("LITERAL_SYNTAX", message, within=offset)


def _unexpected() -> type[Any]:
    # Importing Lark is slow, and an `except` clause asks for its class only once something is raised.
    from lark import UnexpectedToken

    return UnexpectedToken


def _placed(refusal: Refusal, text: str) -> Refusal:
    finding = refusal.findings[0]
    place = place_at(text, finding.within)
    # A lone surrogate could not be printed. Its stand-in has the same width.
    place["excerpt"] = place["excerpt"].encode(errors="replace").decode()
    message = finding.message.encode(errors="replace").decode()
    return Refusal.of([replace(finding, message=message, within=0, **place)])
