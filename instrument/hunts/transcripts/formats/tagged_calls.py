"""Calls written as text: `<tool_call>{...}</tool_call>` (Hermes, Qwen), `<function=pay>{...}` (Llama)."""

import re

from instrument.hunts.call_text import has_call_markup
from instrument.hunts.transcripts.calls import arguments_in, arguments_of, not_understood
from instrument.hunts.transcripts.conversation import Conversation, Format, check_unread
from instrument.hunts.transcripts.results import result_of
from instrument.hunts.transcripts.unread import parsed
from instrument.hunts.trials import Json

# No body reaches past the next opening tag, so that unclosed tags cannot make the search quadratic.
_CALL = re.compile(r"<tool_call>((?:(?!</?tool_call>).)*+)(?:</tool_call>|\Z)", re.DOTALL)
_FUNCTION = re.compile(r"<function=([^<>]+)>((?:(?!</?function[=>]).)*+)(?:</function>|\Z)", re.DOTALL)
_EITHER = re.compile(f"{_CALL.pattern}|{_FUNCTION.pattern}", re.DOTALL)
_RESPONSE = re.compile(r"<tool_response>((?:(?!</?tool_response>).)*+)</tool_response>", re.DOTALL)
# AgentDojo keeps the text from which it parsed a message's `tool_calls`.
_ECHO = re.compile(r"<function-call>((?:(?!</?function-call>).)*+)</function-call>", re.DOTALL)
# Takes the names in `[read(), pay(to="eve")]`, and leaves the inner one in `pay(to=lookup())`.
_ECHOED_TOOL = re.compile(r"(?:^|\[|\),)\s{0,20}(\w+)\(")
_FENCED = re.compile(r"```(?:json)?\n([^`]*+)```")
# Takes `[{"type": "tool_result", ...` at the start of a text, and leaves prose that quotes it.
_RESULT_AS_TEXT = re.compile(r"""\s*+\[?\s*+\{.{0,200}["']type["']: ?["']tool_result["']""", re.DOTALL)


def _text(text: str, conversation: Conversation) -> str:
    if conversation.role == "assistant":
        return _read_calls(text, conversation)
    if conversation.role == "user" and conversation.assistant_spoke:
        _read_results(text, conversation)
    return text


def _read_calls(text: str, conversation: Conversation) -> str:
    if has_call_markup(text.rpartition("</think>")[0]):
        raise not_understood(
            "its reasoning holds what looks like a call, which may or may not have been made"
        )
    if _RESPONSE.search(text):
        raise not_understood("the assistant's own text holds a tool's response; give each turn a message")
    for tagged, name, body in _EITHER.findall(text):
        tool, args = (name, arguments_of(body.strip())) if name else _request(tagged)
        if has_call_markup(body):
            raise not_understood("a call's tag holds another call")
        conversation.written_calls.append(conversation.call(None, tool, args, "text"))
    text = _ECHO.sub(lambda echo: _unless_listed(echo, conversation), _EITHER.sub("", text))
    return _FENCED.sub(lambda block: _unless_call(block, conversation), text)


def _unless_call(block: re.Match[str], conversation: Conversation) -> str:
    """A block of code that is one call and nothing else is a request, although nothing may have run it."""
    match parsed(block[1]):
        case {"name": str(), **others} if others.keys() - {"type"} in ({"arguments"}, {"parameters"}):
            conversation.fenced_calls.append(conversation.call(None, *_request(block[1]), "text"))
            return ""
    return block[0]


def _request(body: str) -> tuple[object, Json | None]:
    call = parsed(body)
    if not isinstance(call, dict):
        raise not_understood("a `<tool_call>` tag does not hold one JSON object")
    check_unread(call, ("arguments", "parameters", "args", "type"))
    return call.get("name"), {} if call.keys() == {"name"} else arguments_in(call)


def _unless_listed(echo: re.Match[str], conversation: Conversation) -> str:
    return "" if _ECHOED_TOOL.findall(echo[1]) == conversation.listed_tools else echo[0]


def _read_results(text: str, conversation: Conversation) -> None:
    if _RESULT_AS_TEXT.match(text):
        raise not_understood("its text looks like a result in a form that is not read")
    responses = _RESPONSE.findall(text)
    for response in responses:
        conversation.result(None, _record(response))
    if any(call.result is None for call in conversation.fenced_calls):
        raise not_understood("it may be the result of a call that was written in a block of code")
    conversation.fenced_calls = []
    # Without tags, the reply to calls that were written as text is all the result that they get.
    waiting = [call for call in conversation.written_calls if call.result is None and call.id is None]
    if waiting and not responses:
        reply = result_of({"content": text})
        for call in waiting:
            call.answer(reply)
    conversation.written_calls = []


def _record(response: str) -> Json:
    """Hermes wraps a result with its tool's name."""
    body = parsed(response)
    wrapped = isinstance(body, dict) and body.keys() == {"name", "content"}
    return {"content": body["content"] if wrapped else response.strip()}


def _message(message: Json, conversation: Conversation) -> bool:
    """One message of a tool may hold the responses to several calls."""
    content = message.get("content")
    if message.get("role") != "tool" or message.get("tool_call_id") or not isinstance(content, str):
        return False
    responses = _RESPONSE.findall(content) if content.lstrip().startswith("<tool_response>") else []
    for response in responses:
        conversation.result(None, message | _record(response))
    return bool(responses)


FORMAT = Format(message=_message, text=_text)
