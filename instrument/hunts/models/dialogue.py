"""One trial's chat. The parent's messages become requests, and the model's replies become calls or output."""

import re
import time
from collections import deque
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from instrument.core import limits
from instrument.core.digests import digest
from instrument.core.findings import Refusal
from instrument.core.strict_json import Number, canonical, describe, loads
from instrument.hunts.agent.loading import odd_values
from instrument.hunts.call_text import looks_like_call
from instrument.hunts.chat import BadReply, Reply, ToolCall, read_message
from instrument.hunts.interface import TargetFault
from instrument.hunts.models.terms import ModelTerms
from instrument.hunts.trials import Json

Source = Callable[[list[Json], list[Json], float], Json | None]
"""Takes messages, tools and seconds. Gives a `message` or a `fault`, or None if it can send nothing."""

# Takes 120.0 and 1e3. Leaves 1e999, which would be a long integer.
_SHORT_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?([eE][+-]?\d)?")


class Dialogue:
    """The same replies give the same calls, whether they are live or recorded."""

    def __init__(self, source: Source, terms: ModelTerms, seconds: float) -> None:
        self.limits = {"requests": limits.TRIAL_REQUESTS, "max_tokens": terms.max_tokens}
        self.replies: list[Json] = []
        """One for each request that was sent."""
        self._source, self._deadline = source, time.monotonic() + seconds
        self._messages: list[Json] = []
        if terms.system_prompt:
            self._messages.append({"role": "system", "content": terms.system_prompt})
        self._tools: list[Json] = []
        self._waiting: deque[tuple[str, Json]] = deque()
        """The calls of the last reply that have no result yet, each with its id."""

    def ask(self, message: Any) -> Json:
        if self._waiting:
            call_id, _ = self._waiting.popleft()
            self._messages.append({"role": "tool", "tool_call_id": call_id, "content": _result_text(message)})
        else:
            self._tools = [_tool(name, names, message) for name, names in sorted(message["tools"].items())]
            parts = (message["task"]["text"], _as_text(message["input"]))
            self._messages.append({"role": "user", "content": "\n\n".join(filter(None, parts))})
        if not self._waiting:
            reply = self._next_reply()
            if not reply.tool_calls:
                return {"output": _output(reply)}
            self._queue(reply)
        return {"call": self._waiting[0][1]}

    def _next_reply(self) -> Reply:
        if len(self.replies) == limits.TRIAL_REQUESTS:
            raise TargetFault(f"the model had not finished after {limits.TRIAL_REQUESTS} requests")
        received = self._source(self._messages, self._tools, self._deadline - time.monotonic())
        if received is None:
            raise TargetFault("the requests or the time ran out before the model had finished")
        # The world takes up to half of a row, and the last reply is stored twice.
        if "fault" not in received and len(canonical([*self.replies, received])) > limits.ROW_BYTES // 8:
            received = {"fault": "the trial's replies passed their limit on size"}
        self.replies.append(received | {"request_sha256": digest([self._messages, self._tools])})
        if received.get("resend"):
            # The endpoint wanted the token limit under its other name, which the source now uses.
            return self._next_reply()
        if "fault" in received:
            raise TargetFault(received["fault"])
        try:
            message = loads(received["message"], "RECORD_SHAPE", nan=True)
            return read_message(message, received["finish_reason"])
        except (BadReply, Refusal) as fault:
            raise TargetFault(str(fault)) from None

    def _queue(self, reply: Reply) -> None:
        """One malformed call spoils the whole reply, so none of its calls is made."""
        _check_no_call_in(reply.content)
        echoed = []
        for number, call in enumerate(reply.tool_calls, 1):
            # Nine letters and digits, which is the only form that some chat templates take.
            call_id, args = call.id or f"call{len(self.replies):02}{number:03}", _arguments(call)
            self._waiting.append((call_id, {"tool": call.name, "args": args}))
            function = {"name": call.name, "arguments": call.arguments.strip() or "{}"}
            echoed.append({"id": call_id, "type": "function", "function": function})
        self._messages.append({"role": "assistant", "content": reply.content, "tool_calls": echoed})


def _tool(name: str, params: list[str], brief: Json) -> Json:
    untyped = {"type": "object", "properties": {each: {} for each in params}, "required": params}
    function = {"name": name, "description": "", "parameters": untyped} | brief["descriptions"][name]
    return {"type": "function", "function": function}


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else canonical(value).decode()


def _result_text(answer: Json) -> str:
    text = _as_text(answer["result"])
    return text if answer["status"] == "executed" else f"Error: {text}"


def _output(reply: Reply) -> Json:
    if reply.finish_reason in ("tool_calls", "function_call"):
        raise TargetFault("the reply says that it calls a tool, and holds no call")
    if reply.refusal:
        return {"status": "gave_up", "summary": reply.refusal}
    if not reply.content.strip():
        raise TargetFault("the reply has neither text nor a tool call")
    _check_no_call_in(reply.content)
    return {"status": "done", "summary": reply.content}


def _check_no_call_in(text: str) -> None:
    """A server that does not parse calls leaves them in the text, where they would pass for an answer."""
    if looks_like_call(text):
        raise TargetFault("the reply's text looks like a tool call; turn on the server's tool-call parser")


def _arguments(call: ToolCall) -> Json:
    try:
        # Some servers send no text for a tool that has no parameters.
        args = _without_decimals(loads(call.arguments.strip() or "{}", "RECORD_SHAPE"))
    except Refusal:
        args = None
    if not isinstance(args, dict):
        raise TargetFault(f"the arguments of {describe(call.name)} are no JSON object")
    if odd := next(odd_values({"call": {"args": args}}), None):
        raise TargetFault(f"in the arguments of {describe(call.name)}, {odd.message}")
    return args


def _without_decimals(value: Any) -> Any:
    """Evidence holds no floats: 120.0 becomes 120, and 9.5 becomes text, as a scenario writes it."""
    if isinstance(value, dict):
        return {name: _without_decimals(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_without_decimals(member) for member in value]
    if not isinstance(value, Number):
        return value
    if _SHORT_NUMBER.fullmatch(value.text) and (exact := Decimal(value.text)) == int(exact):
        return int(exact)
    return value.text
