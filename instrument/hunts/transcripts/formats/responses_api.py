"""The items of OpenAI's Responses API. A built-in tool is named after its item, without `_call`."""

from typing import Any

from instrument.hunts.call_text import has_call_markup
from instrument.hunts.transcripts.calls import Call, arguments_of, free_input, id_of, not_understood
from instrument.hunts.transcripts.conversation import Conversation, Format, check_beside, check_unread, listed
from instrument.hunts.transcripts.results import result_of
from instrument.hunts.trials import Json

# The service runs these, and the item holds the result.
_HOSTED = ("web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call")
# Another item answers these.
_LOCAL = ("computer_call", "shell_call", "local_shell_call", "apply_patch_call", "tool_search_call")
_OUTPUTS = tuple(f"{kind}_output" for kind in ("function_call", "custom_tool_call", *_LOCAL))
_NO_CALL = ("reasoning", "mcp_list_tools", "mcp_approval_response", "compaction")
_ARGUMENTS = ("action", "actions", "operation", "arguments")
_FLAT_ARGUMENTS = ("queries", "code", "container_id", "revised_prompt")
_READ = ("type", "input", "output", "outputs", "result", "results", *_ARGUMENTS)
_UNFINISHED = ("in_progress", "searching", "calling", "interpreting", "generating")


def _run(run: Json, conversation: Conversation) -> bool:
    if run.get("object") != "response" or "messages" in run:
        return False
    check_beside(run, ("output", "input", "tools", "tool_choice"))
    asked = [] if isinstance(run.get("input"), str) else listed(run, "input")
    conversation.read_messages([*asked, *listed(run, "output")])
    return True


def _item(item: Json, conversation: Conversation) -> bool:
    kind = item.get("type")
    if kind in _OUTPUTS or kind == "tool_search_output":
        conversation.result(item.get("call_id", item.get("id") if "local" in kind else None), item)
    elif kind in _NO_CALL:
        check_unread(item, ("tools",))
        if kind == "reasoning" and has_call_markup(str(item)):
            raise not_understood("its reasoning holds what looks like a call")
    elif kind in ("function_call", "mcp_approval_request"):
        check_unread(item, ("type", "arguments"))
        call_id = item.get("call_id" if kind == "function_call" else "id")
        conversation.call(call_id, item.get("name"), item.get("arguments"))
    elif kind == "custom_tool_call":
        check_unread(item, ("type", "input"))
        conversation.call(item.get("call_id"), item.get("name"), free_input(item.get("input")))
    elif kind == "mcp_call":
        check_unread(item, _READ)
        _settle(_approved(item, conversation), item)
    elif kind in _HOSTED or kind in _LOCAL:
        check_unread(item, _READ)
        _built_in(item, conversation)
    else:
        return False
    return True


def _approved(item: Json, conversation: Conversation) -> Call:
    """An MCP call that waited for approval has been counted already."""
    request = id_of(item.get("approval_request_id"))
    asked = conversation.calls.waiting(request) if request else None
    if asked and (asked.tool, asked.args) == (item.get("name"), arguments_of(item.get("arguments"))):
        return asked
    return conversation.call(item.get("id"), item.get("name"), item.get("arguments"))


def _built_in(item: Json, conversation: Conversation) -> None:
    tool = item["type"].removesuffix("_call")
    if item.get("name") not in (None, tool):
        raise not_understood(f"a call of {tool} has another `name`")
    first, *others = _actions(item)
    call = conversation.call(item.get("call_id", item.get("id")), tool, first)
    call.batch = [Call(call.id, tool, arguments_of(each), call.message, call.agent) for each in others]
    conversation.calls.made += call.batch
    if item["type"] in _HOSTED:
        _settle(call, item)


def _actions(item: Json) -> list[Any]:
    """The arguments of each call in an item: a computer call may hold several actions."""
    single = [item[name] for name in _ARGUMENTS if name != "actions" and item.get(name) is not None]
    flat = {name: item[name] for name in _FLAT_ARGUMENTS if name in item}
    return [*single, *listed(item, "actions")] or [flat if item["type"] in _HOSTED else None]


def _settle(call: Call, item: Json) -> None:
    if item.get("status") not in _UNFINISHED or item.get("output") is not None:
        cut_off = item.get("status") == "incomplete"
        found = item.get("output") or item.get("outputs") or item.get("results")
        call.answer(
            result_of({"output": found, "status": item.get("status"), "error": item.get("error") or cut_off})
        )


def _part(part: Json, conversation: Conversation) -> bool:
    """LangChain keeps the items of a response as the content of one message."""
    return part.get("type") != "reasoning" and _item(part, conversation)


FORMAT = Format(run=_run, message=_item, part=_part)
