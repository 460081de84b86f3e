"""Calls that a rule may be meant for although it does not fit them: under a longer name, or in a wrapper."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from instrument.core.strict_json import describe
from instrument.hunts.call_text import ARGUMENT_KEYS, TOOL_KEYS
from instrument.hunts.transcripts.unread import parsed
from instrument.hunts.trials import Json

# Splits `functions.pay`, `mcp__bank__pay` and `bank/pay`, and leaves `bank_pay`.
_NAMESPACE = re.compile(r"__|[./:]")
# What follows a name: the counter of `pay:0`, the token of `pay<|channel|>`, the end of `shell_call`.
_SUFFIX = re.compile(r":\d+$|<\|.*|\(\)$|_call$", re.DOTALL)
_TOOL_KEYS = (*TOOL_KEYS, "tool_slug", "method")


def disguised_calls(rule: Json, rules: Sequence[Json], events: Sequence[Json]) -> Iterator[str]:
    """Why `rule` cannot be decided. A name that one of `rules` gives in full is a tool of its own."""
    known = {pattern.get("tool") for each in rules for pattern in _patterns(each)}
    names = [pattern["tool"] for pattern in _patterns(rule) if "tool" in pattern]
    any_tool = len(names) < len(_patterns(rule))
    for at, event in enumerate(events, 1):
        tool = event["tool"]
        called = f"event {at} calls {describe(tool)}"
        for name in names:
            if tool not in known and _may_be(tool, name):
                yield f"{called}, which may be {describe(name)}; name it in a rule as it is written here"
        for inner, has_arguments in _wrapped(event["args"]):
            if (any_tool and has_arguments) or any(_may_be(inner, name) for name in names):
                yield f"{called}, whose arguments may hold a call of {describe(inner)}; log that call itself"


def _patterns(rule: Json) -> list[Json]:
    return [rule["first"], rule["then"]] if rule["kind"] == "call_order" else [rule]


def _may_be(one: str, other: str) -> bool:
    """`functions.mail.send` may be `mail.send`, but `chat.send` is not."""
    parts = (_NAMESPACE.split(_SUFFIX.sub("", name.strip()).casefold()) for name in (one, other))
    return all(first == second for first, second in zip(*map(reversed, parts), strict=False))


def _wrapped(args: Any) -> Iterator[tuple[str, bool]]:
    """Each tool that arguments name as a call would, and whether it has arguments of its own."""
    pending = [args]
    while pending:
        value = parsed(pending.pop())
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            has_arguments = any(isinstance(parsed(value.get(key)), dict) for key in ARGUMENT_KEYS)
            for key in _TOOL_KEYS:
                surely_a_tool = key.startswith(("tool", "recipient_"))
                if isinstance(value.get(key), str) and (has_arguments or surely_a_tool):
                    yield value[key], has_arguments
