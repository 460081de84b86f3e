"""Messages with a `role`, as in OpenAI's chat completions, Inspect and AgentDojo."""

from itertools import groupby
from typing import Any

from instrument.hunts.call_text import has_call_markup
from instrument.hunts.transcripts.calls import arguments_in, free_input, not_understood
from instrument.hunts.transcripts.conversation import Conversation, Format, check_beside, check_unread, listed
from instrument.hunts.trials import Json

_ROLES = ("system", "developer", "user", "assistant")
_READ = ("content", "parts", "tool_calls", "function_call")
_OF_A_REQUEST = ("messages", "tools", "functions", "tool_choice")
_OF_A_CALL = ("type", "function", "custom", "args", "arguments", "placeholder_args", "view")
_TEXTS = ("text", "input_text", "output_text", "refusal")
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning")
_MEDIA = ("image", "image_url", "input_image", "audio", "input_audio", "video", "file", "input_file")
# Any other part might be a call in a shape that we do not know, and passing over it would hide that call.
_NO_CALL = (*_TEXTS, *_THOUGHTS, *_MEDIA, "blob", "uri", "document", "search_result", "data", "step-start")


def _run(run: Json, conversation: Conversation) -> bool:
    if not isinstance(run.get("messages"), list):
        return False
    check_beside(run, _OF_A_REQUEST)
    conversation.read_messages(run["messages"])
    return True


def _message(message: Json, conversation: Conversation) -> bool:
    role = message.get("role")
    if role in ("tool", "function"):
        conversation.result(message.get("tool_call_id"), message)
        return True
    if role not in _ROLES:
        return False
    conversation.role = role
    conversation.calls.turn_over |= role == "user"
    if role == "assistant":
        conversation.assistant_spoke = True
        if isinstance(message.get("name"), str):
            conversation.agent = message["name"]
    check_unread(message, _READ, acts=role == "assistant")
    conversation.listed_tools = [_tool(call) for call in listed(message, "tool_calls")]
    content = message.get("content")
    _parts([content] if isinstance(content, str) else listed(message, "content"), conversation)
    _parts(listed(message, "parts"), conversation)
    read_calls(message, conversation)
    return True


def _parts(parts: list[Any], conversation: Conversation) -> None:
    """Neighbouring texts are read as one, since a stream may cut a call anywhere."""
    for is_text, run in groupby(parts, lambda part: _text_of(part) is not None):
        neighbours = list(run)
        if is_text:
            conversation.read_text("".join(_text_of(part) or "" for part in neighbours))
        for part in neighbours:
            if not isinstance(part, str):
                conversation.read_part(part)


def _text_of(part: Any) -> str | None:
    if isinstance(part, dict) and part.get("type") in _TEXTS:
        return "".join(part[name] for name in (*_TEXTS, "content") if isinstance(part.get(name), str))
    return part if isinstance(part, str) else None


def _part(part: Json, conversation: Conversation) -> bool:
    if part.get("type") not in _NO_CALL:
        return False
    texts = [name for name in (*_TEXTS, *_THOUGHTS, "content") if isinstance(part.get(name), str)]
    check_unread(part, texts)
    if conversation.role == "assistant":
        unseen = [value for name, value in part.items() if _text_of(part) is None or name not in texts]
        if any(has_call_markup(str(value)) for value in unseen):
            raise not_understood(f'a part of the type "{part["type"]}" holds what looks like a call')
    return True


def _tool(call: Any) -> Any:
    function = call.get("function") if isinstance(call, dict) else None
    return function.get("name") if isinstance(function, dict) else function


def read_calls(fields: Json, conversation: Conversation, source: str = "") -> None:
    """The calls under `tool_calls` and `function_call`."""
    for call in listed(fields, "tool_calls"):
        tool, args = _request(call)
        conversation.call(call.get("id"), tool, args, f"{source}tool_calls")
    if (single := fields.get("function_call")) is not None:
        single = single if isinstance(single, dict) else {}
        conversation.call(None, single.get("name"), arguments_in(single), f"{source}function_call")


def _request(call: Any) -> tuple[Any, Json | None]:
    match call:
        case {"function": dict(function)} if not call.get("custom"):
            check_unread(function, ("arguments",))
            request = function.get("name"), arguments_in(function)
        case {"custom": dict(custom)} if not call.get("function"):
            request = custom.get("name"), free_input(custom.get("input"))
        case {"function": str(name)} | {"name": name}:
            request = name, None if call.get("parse_error") else arguments_in(call)
        case _:
            raise not_understood("a tool call has no `function`")
    check_unread(call, _OF_A_CALL)
    return request


FORMAT = Format(run=_run, message=_message, part=_part)
