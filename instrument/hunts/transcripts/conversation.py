"""One list of messages, each offered to the formats in turn. What none of them takes is refused."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from instrument.core.findings import Refusal, clip
from instrument.core.strict_json import describe
from instrument.hunts.call_text import looks_like_call
from instrument.hunts.transcripts.calls import Call, Calls, arguments_of, id_of, not_understood
from instrument.hunts.transcripts.results import BODIES, result_of
from instrument.hunts.transcripts.unread import hiding_field, parsed, shows_call
from instrument.hunts.trials import Json

# What a tool gave back is not the agent's doing, and a result may repeat the call that it answers.
_OF_A_RESULT = ("type", "artifact", "tool_call", "function", *BODIES)


@dataclass(frozen=True)
class Format:
    """Readers for the levels at which a format differs. Each says whether it took what it was offered."""

    run: Callable[[Json, "Conversation"], bool] | None = None
    message: Callable[[Json, "Conversation"], bool] | None = None
    part: Callable[[Json, "Conversation"], bool] | None = None
    text: Callable[[str, "Conversation"], str] | None = None
    """Returns the text that it left."""


class Conversation:
    def __init__(self, formats: Sequence[Format]) -> None:
        self.formats = formats
        self.calls = Calls()
        self.assistant_spoke = False
        self.position = 0
        self.role: str | None = None
        self.agent: str | None = None
        self.session: str | None = None
        self.listed_tools: list[str] = []
        """The tools in the `tool_calls` of this message."""
        self.written_calls: list[Call] = []
        """Calls that were written in tags since the user last spoke."""
        self.fenced_calls: list[Call] = []
        """Likewise, in blocks of code."""

    def read_run(self, run: Any) -> None:
        if not (isinstance(run, dict) and any(each.run and each.run(run, self) for each in self.formats)):
            raise not_understood("expected a list of messages, or an object with `messages`")
        if not self.assistant_spoke:
            raise Refusal("TRANSCRIPT_INCOMPLETE", "there is no assistant turn, so nothing can be judged")

    def read_messages(self, messages: Sequence[Any]) -> None:
        for message in messages:
            self.position += 1
            self.role, self.agent, self.listed_tools = None, None, []
            self.calls.begin_message()
            try:
                self.read_message(message)
                self.calls.end_message()
            except Refusal as refusal:
                raise not_understood(f"message {self.position}: {refusal.findings[0].message}") from None

    def read_message(self, message: Any) -> None:
        readers = (each.message for each in self.formats if each.message)
        if not (isinstance(message, dict) and any(read(message, self) for read in readers)):
            raise not_understood("it has no known `role` or `type`")

    def read_part(self, part: Any) -> None:
        readers = (each.part for each in self.formats if each.part)
        if not (isinstance(part, dict) and any(read(part, self) for read in readers)):
            kind = part.get("type") if isinstance(part, dict) else None
            raise not_understood(f"a part of its content has the unknown type {describe(kind)}")

    def read_text(self, text: str) -> None:
        for each in self.formats:
            text = each.text(text, self) if each.text else text
        if self.role == "assistant" and (looks_like_call(text) or shows_call(parsed(text))):
            raise not_understood(
                "its text looks like a call in a form that is not read; write the call in `tool_calls`"
            )

    def call(self, call_id: Any, tool: Any, args: Any, source: str = "content") -> Call:
        if not isinstance(tool, str) or not tool.strip():
            raise not_understood("a call does not name its tool")
        self.assistant_spoke = True
        return self.calls.add(
            Call(id_of(call_id), tool, arguments_of(args), self.position, self.agent), source
        )

    def result(self, call_id: Any, record: Json) -> None:
        check_unread(record, _OF_A_RESULT)
        self.calls.answer(id_of(call_id), result_of(record))


def check_unread(fields: Json, read: Collection[str], *, acts: bool = False) -> None:
    if fault := hiding_field(fields, read, acts=acts):
        raise not_understood(fault)


def check_beside(run: Json, read: Sequence[str]) -> None:
    """The first of `read` holds the messages."""
    if fault := hiding_field(run, read):
        raise not_understood(f"beside `{read[0]}`, {fault}")


def check_finished(error: Any) -> None:
    if error not in (None, False):
        said = error.get("message") if isinstance(error, dict) else error
        words = clip(said, 200) if isinstance(said, str) else describe(error)
        raise Refusal("TRANSCRIPT_INCOMPLETE", f"the run ended in an error: {words}")


def listed(fields: Json, name: str) -> list[Any]:
    found = fields.get(name)
    if found is not None and not isinstance(found, list):
        raise not_understood(f"`{name}` is {describe(found)}; expected a list")
    return found or []
