"""Whether a field that we do not read may hold a call. Passing over one that does would hide the call."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from instrument.core.findings import Refusal
from instrument.core.strict_json import describe, loads
from instrument.hunts.call_text import has_call_markup, looks_like_call
from instrument.hunts.trials import Json

# The words of a name, in any case style: `toolCalls` has two.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A name for calls. Takes `tool_calls`, and leaves `tool_call_id`.
_CALL = re.compile(r"(?:^|_)(?:(?:tool|function|mcp)_?(?:call|use|invocation|request)s?|calls|invocations)$")
# The type of a call. Takes `web_search_call`, and leaves `tool_result`.
_CALL_TYPE = re.compile(r"_call$|^(?:dynamic_)?tool_(?!result)")
# A span's attribute for a call's tool. Takes `gen_ai.tool.name` and `llm.0.tool_calls.0.function.name`.
_SPAN_TOOL = re.compile(r"^gen_ai_tool_name$|_tool_calls?_(?:function_)?name$")
_TOOL_KEYS = frozenset(("name", "tool", "tool_name", "function", "function_name", "action"))
_ARGUMENT_KEYS = frozenset(("arguments", "args", "input", "tool_input", "action_input", "params"))
# A name after acting. Takes `next_action`, and leaves `reaction`.
_ACTING = re.compile(r"(?:^|_)(?:tool|function|call|invocation|action|command|argument|arg)s?(?:_|$)")
# A name for metadata. Takes `tool_call_id`, and leaves `model_action`.
_ABOUT = re.compile(
    r"(?:^|_)(?:ids?|meta|metadata|usage|tokens|cost|annotations|citations|logprobs|time|timestamps?|timings?"
    r"|at|model|sources?|author|user|audio|images|attachments|reasoning|thinking|refusal|error|internal"
    r"|cache_control|options|choice|tags|labels|filter_results|reasoning_details|thinking_blocks)$"
)
# A name for what a model wrote. Takes `final_response`, and leaves `system_prompt`.
_REPLY = re.compile(r"(?:^|_)(?:completion|response|output|reply|choice|generation)s?$")


def hiding_field(fields: Json, read: Collection[str], *, acts: bool = False) -> str | None:
    """Why a field outside `read` may hold a call, or None.

    Any field may, if something in it looks like a call. In a message that `acts`, the doubt goes the
    other way: so may any that is named after acting or has room for a call, unless it is named as metadata.
    """
    for name, value in fields.items():
        if name in read or not value:
            continue
        words = _snake(name)
        written = (acts or _REPLY.search(words)) and _writes_call(words, value)
        if written or shows_call({name: parsed(value)}) or (acts and _has_room(words, value)):
            return (
                f"the field {describe(name)} may hold a call, and is not read; "
                "write its calls as `tool_calls` of a message, or remove it if it has none"
            )
    return None


def _snake(name: str) -> str:
    return "_".join(_WORD.findall(name)).lower()


def parsed(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(Refusal):
            return loads(value, "TRANSCRIPT_FORMAT", nan=True)
    return value


def _writes_call(name: str, value: Any) -> bool:
    if isinstance(value, dict):
        return any(_writes_call(name, each) for each in value.values())
    if isinstance(value, list):
        return any(_writes_call(name, each) for each in value)
    # Reasoning often drafts the JSON of a call that is then made.
    looks = has_call_markup if name.startswith(("reasoning", "thinking")) else looks_like_call
    return isinstance(value, str) and looks(value)


def shows_call(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(shows_call, value))
    if not isinstance(value, dict):
        return False
    named = [(_snake(name), each) for name, each in value.items()]
    has_arguments = any(name in _ARGUMENT_KEYS for name, _ in named)
    return any(_member_shows_call(name, each, beside_arguments=has_arguments) for name, each in named)


def _member_shows_call(name: str, value: Any, *, beside_arguments: bool) -> bool:
    if not isinstance(value, str):
        return bool(_CALL.search(name) and _holds_text(value)) or shows_call(value)
    if name == "type":
        return _is_call_type(_snake(value))
    if _SPAN_TOOL.search(name) or (beside_arguments and name in _TOOL_KEYS):
        return True
    # A span's attributes keep their messages as JSON in a string.
    return name.endswith(("message", "messages")) and shows_call(parsed(value))


def _is_call_type(kind: str) -> bool:
    return bool(_CALL.search(kind) or _CALL_TYPE.search(kind))


def _has_room(name: str, value: Any) -> bool:
    if _ABOUT.search(name):
        return False
    if name == "recipient":
        return bool(value != "all")
    if _ACTING.search(name):
        return _holds_text(value)
    if isinstance(value, list):
        return any(isinstance(each, dict | list) for each in value)
    return isinstance(value, dict) and any(isinstance(each, str | dict | list) for each in value.values())


def _holds_text(value: Any) -> bool:
    """A call names its tool, so numbers alone, such as counts of calls, are none."""
    if isinstance(value, dict):
        return any(isinstance(each, dict) or _holds_text(each) for each in value.values())
    return any(map(_holds_text, value)) if isinstance(value, list) else isinstance(value, str)
