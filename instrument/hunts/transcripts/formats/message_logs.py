"""Logs with one record to a line: a message under `message`, or a note that holds none."""

from instrument.core.strict_json import describe
from instrument.hunts.call_text import has_call_markup
from instrument.hunts.transcripts.calls import id_of, not_understood
from instrument.hunts.transcripts.conversation import Conversation, Format, check_unread
from instrument.hunts.trials import Json

_NOTES = ("summary", "system", "result", "progress", "file-history-snapshot", "queue-operation")
_SESSIONS = ("sessionId", "session_id", "conversation_id", "thread_id")
_AGENTS = ("agent", "agent_name", "agentId", "agent_id", "parent_tool_use_id")
# These repeat a result, or a call that has its own line.
_REPEATS = ("toolUseResult", "tool_use_result", "permission_denials")


def _message(record: Json, conversation: Conversation) -> bool:
    _check_session(record, conversation)
    if "role" in record and record.keys() & {"content", "parts", "tool_calls", "function_call"}:
        return False
    if isinstance(message := record.get("message"), dict):
        check_unread(record, ("message", *_REPEATS))
        if message.get("role", record.get("role")) == "assistant":
            _check_texts(record)
        conversation.agent = next(filter(None, (id_of(record.get(name)) for name in _AGENTS)), None)
        conversation.read_message({"role": record["role"]} | message if "role" in record else message)
        return True
    if record.get("type") in _NOTES and "role" not in record:
        check_unread(record, _REPEATS)
        if record["type"] != "system":
            _check_texts(record)
        return True
    return False


def _check_texts(record: Json) -> None:
    for name, value in record.items():
        if isinstance(value, str) and has_call_markup(value):
            raise not_understood(f"the field {describe(name)} may hold a call, and is not read")


def _check_session(record: Json, conversation: Conversation) -> None:
    """A call in one session must not count as coming before a call in another."""
    session = next(filter(None, (id_of(record.get(name)) for name in _SESSIONS)), None)
    if session and conversation.session not in (None, session):
        raise not_understood("it belongs to another session; give each session a file of its own")
    conversation.session = session or conversation.session


FORMAT = Format(message=_message)
