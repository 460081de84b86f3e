"""Ask a chat endpoint once, and give its reply as data or the cause of its failure.

The key is in nothing that this module returns or raises.
"""

import re
import socket
import ssl
from collections.abc import Sequence
from dataclasses import dataclass, replace
from http.client import HTTPException
from typing import Any

from instrument.core import limits
from instrument.core.findings import Refusal, clip
from instrument.core.strict_json import canonical, describe, lenient_json, load_row
from instrument.hunts.endpoints import Endpoint, LimitName
from instrument.hunts.posting import post

Json = dict[str, Any]

# The address, the key, the credit, the request's form or the rate was refused. After any other status,
# such as 408 or 500, the model may have run.
_BEFORE_WORK = frozenset({400, 401, 402, 403, 404, 405, 413, 415, 422, 429})
_NEVER_SENT = (ConnectionRefusedError, socket.gaierror, ssl.SSLCertVerificationError)
# Takes "Use 'max_completion_tokens' instead". Leaves "'max_tokens' or 'max_completion_tokens' is too large".
_NAME_REFUSED = re.compile(r"\buse\W+max_completion_tokens", re.IGNORECASE)
# Takes the doubled escapes of JSON within JSON: `\\u0041` and `\\/`.
_ESCAPE = re.compile(r"\\\\(?:u([0-9a-fA-F]{4})|/)")
_QUOTED_CHARACTERS = 400
_HOLDS_KEY = "the reply holds the key, so it is neither shown nor stored"


@dataclass(frozen=True)
class ToolCall:
    id: str
    """Empty if the server gave none."""
    name: str
    arguments: str
    """As the model wrote them, which need not be JSON."""


@dataclass(frozen=True)
class Reply:
    content: str
    """The text, without the reasoning of a leading <think>."""
    tool_calls: tuple[ToolCall, ...]
    finish_reason: str | None
    refusal: str
    """The model's words, if it marked them as a refusal."""
    usage: tuple[int, int] | None
    """Tokens in and out, if the server counted them."""
    message: Json
    """As it was received. It can be stored."""


class ChatFault(Exception):
    """No whole reply. Its text is the cause, then the service's own message, if there is one."""

    def __init__(
        self,
        cause: str,
        *,
        said: str = "",
        status: int | None = None,
        before_work: bool = False,
        amended: Endpoint | None = None,
    ) -> None:
        super().__init__(f'{cause}: "{said}"' if said else cause)
        self.cause, self.said, self.status = cause, said, status
        self.before_work = before_work
        self.amended = amended
        """The endpoint to ask instead, if this one refused the name of the token limit."""


class BadReply(ChatFault):
    """The exchange succeeded, but what came is malformed, cut off or withheld."""

    def __init__(self, cause: str, *, said: str = "") -> None:
        super().__init__(cause, said=said, status=200)


class CutOff(BadReply):
    def __init__(self, content: str, *, reasoning: bool) -> None:
        stage = " while the model was still reasoning" if reasoning else ""
        super().__init__(f"the reply was cut off at the token limit{stage}")
        self.content = content


def request_body(
    endpoint: Endpoint,
    messages: Sequence[Json],
    *,
    max_tokens: int,
    tools: Sequence[Json] | None = None,
    options: Json | None = None,
) -> bytes:
    fields = {"model": endpoint.model, "messages": messages, endpoint.limit_name.value: max_tokens}
    return canonical((options or {}) | fields | ({"tools": tools} if tools else {}))


def complete(
    endpoint: Endpoint,
    messages: Sequence[Json],
    *,
    max_tokens: int,
    seconds: float,
    tools: Sequence[Json] | None = None,
    options: Json | None = None,
) -> Reply:
    """`options` are further fields of the request. A reply that was cut off is a fault."""
    body = request_body(endpoint, messages, max_tokens=max_tokens, tools=tools, options=options)
    status, data = _post(endpoint, body, seconds)
    if status != 200:
        raise _status_fault(endpoint, status, data)
    if len(data) > limits.MODEL_REPLY_BYTES:
        raise ChatFault(f"the reply is larger than {limits.MODEL_REPLY_BYTES:,} bytes", status=status)
    return read_completion(data, endpoint.key)


def _post(endpoint: Endpoint, body: bytes, seconds: float) -> tuple[int, bytes]:
    try:
        return post(endpoint, body, seconds)
    except TimeoutError:
        raise ChatFault(f"no whole reply within {seconds:g} seconds") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.__context__ if isinstance(error.__context__, OSError) else error
        message = f"the request failed with {type(cause).__name__}"
        raise ChatFault(message, before_work=isinstance(cause, _NEVER_SENT)) from None


def _status_fault(endpoint: Endpoint, status: int, data: bytes) -> ChatFault:
    said = _error_message(data, endpoint.key)
    renamed = status in (400, 422) and endpoint.limit_name is LimitName.OLD and _NAME_REFUSED.search(said)
    return ChatFault(
        f"the endpoint answered with HTTP status {status}",
        said=said,
        status=status,
        before_work=status in _BEFORE_WORK,
        amended=replace(endpoint, limit_name=LimitName.NEW) if renamed else None,
    )


def _error_message(data: bytes, key: str) -> str:
    """Servers put it in `error.message`, `error`, `message` or `detail`, or send plain text."""
    try:
        found, _ = load_row(data, "REVIEW_REPLY", nan=True)
    except Refusal:
        found = data.decode(errors="replace")
    for name in ("error", "message", "detail"):
        if isinstance(found, dict) and found.get(name):
            found = found[name]
    return quoted(found if isinstance(found, str) else lenient_json(found).decode(), key)


def quoted(text: str, key: str) -> str:
    """A server's words as one short, printable line, with no key."""
    shown = " ".join("".join(each if each.isprintable() else " " for each in text).split())
    if key:
        # Services also quote a key's start, or its two ends around stars.
        words = shown.replace(key, "[key]").split()
        shown = " ".join("[key]" if key[:8] in word or "***" in word else word for word in words)
    return clip(shown, _QUOTED_CHARACTERS)


def read_completion(data: bytes, key: str) -> Reply:
    try:
        envelope, _ = load_row(data, "REVIEW_REPLY", nan=True)
        choice = envelope["choices"][0]
        message, finish_reason = choice["message"], choice.get("finish_reason")
        stored = canonical([message, finish_reason])
    except (Refusal, LookupError, TypeError, UnicodeEncodeError):
        raise BadReply("the reply is no chat completion", said=_error_message(data, key)) from None
    # This comes first because later messages quote the reply.
    if key and (key.encode() in stored or key in _unescaped(stored.decode())):
        raise BadReply(_HOLDS_KEY)
    reply = read_message(message, finish_reason)
    # A text that came in parts may spell the key only once they are joined.
    if key and (key in reply.content or key in reply.refusal):
        raise BadReply(_HOLDS_KEY)
    return replace(reply, usage=_usage(envelope.get("usage")))


def _unescaped(text: str) -> str:
    """A call's arguments are JSON within JSON, whose escapes are undone before a trial is stored."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else "/", text)


def read_message(message: object, finish_reason: object) -> Reply:
    """A received or recorded message, or BadReply."""
    if not isinstance(message, dict) or not isinstance(finish_reason, str | None):
        raise BadReply("the reply is no chat completion")
    content, thinking = _without_reasoning(_text(message.get("content")))
    if finish_reason == "length":
        reasoned = thinking or message.get("reasoning_content") or message.get("reasoning")
        raise CutOff(content, reasoning=bool(reasoned) and not content)
    if finish_reason == "content_filter":
        raise BadReply("the service's content filter withheld the reply")
    if finish_reason in ("error", "abort"):
        raise BadReply(f"the service ended the reply early, with the reason {describe(finish_reason)}")
    if thinking:
        raise BadReply("the reply was cut off while the model was still reasoning")
    return Reply(content, _tool_calls(message), finish_reason, _text(message.get("refusal")), None, message)


def _text(content: object) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list) and all(isinstance(part, dict) for part in content):
        parts = [part for part in content if part.get("type") != "thinking"]
        if all(isinstance(part.get("text"), str) for part in parts):
            return "".join(part["text"] for part in parts)
    raise BadReply(f"the reply's text is {describe(content)}")


def _without_reasoning(text: str) -> tuple[str, bool]:
    """The answer, and whether the reasoning never ended."""
    if not text.lstrip().startswith("<think>"):
        return text, False
    _, closed, answer = text.partition("</think>")
    return answer.lstrip(), not closed


def _tool_calls(message: Json) -> tuple[ToolCall, ...]:
    calls = message.get("tool_calls") or []
    if not isinstance(calls, list):
        raise BadReply(f"the reply's tool_calls is {describe(calls)}")
    if not calls and message.get("function_call"):
        calls = [{"function": message["function_call"]}]
    return tuple(_tool_call(each) for each in calls)


def _tool_call(call: object) -> ToolCall:
    match call:
        case {"function": {"name": str(name), "arguments": str() | dict() as arguments}, **rest}:
            text = arguments if isinstance(arguments, str) else canonical(arguments).decode()
            return ToolCall(_text(rest.get("id")), name, text)
    raise BadReply("the reply has a tool call without a function's name and arguments")


def _usage(usage: object) -> tuple[int, int] | None:
    if not isinstance(usage, dict):
        return None
    counts: Any = usage.get("prompt_tokens"), usage.get("completion_tokens")
    return counts if all(type(count) is int and 0 < count < 2**32 for count in counts) else None
