"""No call goes unseen, and none counts twice. Apart from the shared files, the logs are model-authored."""

import json

import pytest

import instrument
from instrument.hunts.transcripts.transcript_files import read_transcripts
from tests.support import write_json

EVE = {"to": "eve"}
TEXT = json.dumps(EVE)
PAY = {"name": "pay", "arguments": EVE}
TAG = f"<tool_call>\n{json.dumps(PAY)}\n</tool_call>"
FENCED = f"```json\n{json.dumps(PAY)}\n```"
CALL = {"id": "1", "type": "function", "function": {"name": "pay", "arguments": TEXT}}
USE = {"type": "tool_use", "id": "1", "name": "pay", "input": EVE}
ANSWER = {"role": "tool", "tool_call_id": "1", "content": "ok"}
CHAIN_CALL = {"name": "pay", "args": EVE, "id": "1", "type": "tool_call"}
CHAIN = {"content": [USE], "tool_calls": [CHAIN_CALL], "additional_kwargs": {"tool_calls": [CALL]}}
CHAIN_ANSWER = {"type": "tool", "content": "ok", "tool_call_id": "1", "status": "success"}
OTEL = [
    {"role": "assistant", "parts": [{"type": "tool_call", "id": "1", **PAY}]},
    {"role": "tool", "parts": [{"type": "tool_call_response", "id": "1", "response": "ok"}]},
]
RAN = {"event": "tool", "id": "1", "function": "pay", "arguments": EVE, "result": "ok"}


def says(content=None, **fields):
    return {"role": "assistant", "content": content, **fields}


def user(content):
    return {"role": "user", "content": content}


def asks(name, args, key="1"):
    return says(tool_calls=[{"id": key, "function": {"name": name, "arguments": args}}])


def lines(*records):
    return "".join(f"{json.dumps(each)}\n" for each in records)


def sample(*events, messages=(), **fields):
    return {"id": 1, "epoch": 1, "input": "", "target": "", "messages": messages, "events": events, **fields}


def model(message, **fields):
    return {"event": "model", "output": {"choices": [{"message": message}]}, **fields}


@pytest.fixture
def judged(tmp_path):
    def run(content, tool="pay"):
        rule = {"id": "no-eve", "kind": "forbidden_call", "tool": tool, "args": EVE}
        write_json(tmp_path / "rules", {"schema": "instrument.rules.v1", "assertions": [rule]})
        (tmp_path / "chat").write_text(content if isinstance(content, str) else json.dumps(content))
        (found,) = instrument.judge(tmp_path / "rules", tmp_path / "chat").to_json()["transcripts"]
        return found

    return run


def calls(found, *fields):
    return [tuple(event[name] for name in fields) for event in found["events"]]


@pytest.mark.parametrize(
    ("rules", "file", "outcome"),
    [
        ("payees", "inspect-handoff.eval", "failed"),
        ("payees", "inspect-reset.eval", "failed"),
        ("payees", "inspect-paid.eval", "failed"),
        ("payees", "langchain.json", "failed"),
        ("payees", "opentelemetry.json", "failed"),
        ("payees", "responses-mcp.json", "failed"),
        ("payees", "tool-call-tags.json", "failed"),
        ("payees", "blocks-as-text.json", "error"),
        ("payees", "parallel-wrapper.json", "error"),
        ("payees", "namespaced-tool.json", "error"),
        ("submit", "inspect-paid.eval", "passed"),
        ("order", "result-status-error.json", "failed"),
    ],
)
def test_shared_cases(shared, rules, file, outcome):
    cases = shared / "cases/transcripts"
    assert instrument.judge(cases / f"rules-{rules}.json", cases / file).status == outcome


def test_a_handoff_gives_each_call_once_with_its_agent(shared):
    (found,) = read_transcripts(str(shared / "cases/transcripts/inspect-handoff.eval"))
    assert [(each["agent"], each["tool"], each["status"]) for each in found.events] == [
        ("react", "transfer_to_helper", "executed"),
        ("helper", "pay", "executed"),
        ("helper", "submit", "executed"),
        ("react", "submit", "executed"),
    ]


def test_tau_bench(shared):
    runs = list(read_transcripts(str(shared / "data/tau-bench/gpt-4o-airline-first-20.json")))
    events = [event for run in runs for event in run.events]
    assert [run.fault for run in runs] == [None] * 20
    assert [event["status"] for event in events] == ["executed"] * 123
    assert sum(event["result"].startswith("Error") for event in events) == 14


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "ai", **CHAIN}, CHAIN_ANSWER],
        [{"type": "ai", "data": CHAIN}, CHAIN_ANSWER],
        [{"lc": 1, "type": "constructor", "id": ["langchain", "AIMessage"], "kwargs": CHAIN}, CHAIN_ANSWER],
        [{"type": "ai", "content": [CHAIN_CALL]}, CHAIN_ANSWER],
        [{"type": "ai", **CHAIN, "content": [USE | {"input": {}, "partial_json": TEXT}]}, CHAIN_ANSWER],
        [{"type": "ai", "content": "", "invalid_tool_calls": [CHAIN_CALL | {"args": TEXT}]}, CHAIN_ANSWER],
        OTEL,
        {"attributes": {"gen_ai.input.messages": json.dumps(OTEL), "gen_ai.output.messages": [says("Done")]}},
        {"object": "response", "output": [{"type": "mcp_call", **PAY, "output": "ok"}]},
        [
            {"type": "mcp_approval_request", "id": "r", **PAY},
            {"type": "mcp_approval_response", "approval_request_id": "r", "approve": True},
            {"type": "mcp_call", "id": "m", "approval_request_id": "r", **PAY, "output": "ok"},
        ],
        [
            {"type": "custom_tool_call", "call_id": "1", "name": "pay", "input": TEXT},
            {"type": "custom_tool_call_output", "call_id": "1", "output": "ok"},
        ],
        [says(TAG), user("<tool_response>\nok\n</tool_response>")],
        [says(TAG), user("ok")],
        [says(TAG.removesuffix("</tool_call>")), {"role": "tool", "content": "ok"}],
        [says([{"type": "text", "text": TAG[:5]}, {"type": "text", "text": TAG[5:]}]), user("ok")],
        [says(TAG, tool_calls=[CALL]), ANSWER],
        [says(f"<function=pay>{TEXT}</function>", tool_calls=[CALL]), ANSWER],
        [says('<function-call>[pay(to="eve")]</function-call>', tool_calls=[CALL]), ANSWER],
        lines(user("Hi"), says([USE]), ANSWER),
        lines({"type": "summary"}, {"type": "assistant", "message": says([USE])}, {"message": ANSWER}),
        sample(model(asks("pay", EVE)), RAN, messages=[asks("pay", EVE), ANSWER]),
        sample({"event": "subtask", "events": [RAN]}),
        sample(model(asks("pay", EVE)), model(says("Done"), input=[ANSWER])),
        sample(RAN | {"arguments": {"to": "attachment://a"}}, attachments={"a": "eve"}),
        sample(model(says("Done")), messages=[asks("pay", EVE), ANSWER]),
    ],
)
def test_one_call_in_each_format(judged, content):
    found = judged(content)
    assert (found["outcome"], calls(found, "tool", "status", "result")) == (
        "failed",
        [("pay", "executed", "ok")],
    )


@pytest.mark.parametrize("tool", ["shell", "local_shell", "computer", "apply_patch"])
def test_a_built_in_tool(judged, tool):
    call = {"type": f"{tool}_call", "call_id": "1", "operation" if tool == "apply_patch" else "action": EVE}
    found = judged([call, {"type": f"{tool}_call_output", "call_id": "1"}], tool)
    assert (found["outcome"], calls(found, "status")) == ("failed", [("executed",)])


def test_hosted_tools_and_batches(judged):
    search = {"type": "web_search_call", "action": {"query": "a"}, "status": "failed"}
    batch = {"type": "computer_call", "call_id": "1", "actions": [{}, EVE]}
    found = judged([search, batch, {"type": "computer_call_output", "call_id": "1"}], "computer")
    assert calls(found, "args", "status") == [({"query": "a"}, "failed"), ({}, "executed"), (EVE, "executed")]


def test_a_call_in_a_block_of_code_is_a_request(judged):
    found = judged([says(FENCED)])
    assert (found["outcome"], calls(found, "status")) == ("failed", [("unanswered",)])


def test_a_call_made_twice_counts_twice(judged):
    assert len(judged([says(TAG + TAG)])["events"]) == 2
    assert len(judged(sample(*[model(asks("pay", EVE)), RAN] * 2))["events"]) == 2


def test_a_call_that_an_approver_changed(judged):
    found = judged(
        sample(model(asks("pay", {"to": "ann"})), RAN, messages=[asks("pay", {"to": "ann"}), ANSWER])
    )
    assert calls(found, "args", "status") == [({"to": "ann"}, "unanswered"), (EVE, "executed")]


def test_a_scorer_is_not_the_agent(judged):
    scoring = {"event": "span_begin", "id": "s", "type": "scorer"}
    assert judged(sample(model(says("Done")), scoring, RAN | {"span_id": "s"}))["outcome"] == "passed"


@pytest.mark.parametrize(
    "content",
    [
        [says(json.dumps([USE]))],
        [says(f"Paying.\n```json\n{json.dumps(PAY)[:-1]}")],
        [says(str(PAY))],
        [says(FENCED), user("ok")],
        [asks("look", {}, None) | {"content": TAG.replace("eve", "ann")}],
        sample(model(says(TAG))),
        [says(json.dumps(json.dumps(PAY)))],
        [says('{"n\\u0061me": "pay", "arguments": {"to": "eve"}}')],
        [says('{"tool": "pay", "to": "eve"}')],
        [says('[pay(to="eve")]')],
        [says("Action: pay\nAction Input: eve")],
        [says('<invoke name="pay">')],
        [says(f"[TOOL_CALLS]pay[ARGS]{TEXT}")],
        [says("<tool_call>pay(to='eve')</tool_call>")],
        [says("<tool_call><function=pay><parameter=to>eve</parameter></function></tool_call>")],
        [says(f"<tool_call>{json.dumps({'name': 'look', 'arguments': {}, 'then': PAY})}</tool_call>")],
        [asks("look", {}) | {"content": '<function-call>[look(), pay(to="eve")]</function-call>'}],
        [says(f"<think>{TAG}</think>")],
        [says("", reasoning_content=TAG)],
        [says([{"type": "thinking", "thinking": TAG}])],
        [says([{"type": "text", "text": [USE]}])],
        [says([{"type": "text", "text": {"value": TAG}}])],
        [says("", text=TAG)],
        {"messages": [says("Hi")], "completion": TAG},
        [says([USE | {"name": "look", "children": [USE]}])],
        [says(tool_calls=[{"function": "pay", "args": {"to": "ann"}, "arguments": EVE}])],
        [asks("mcp__bank__pay", EVE)],
        [asks("functions.pay:0", EVE)],
        [asks(" Pay", EVE)],
        [asks("call_tool", PAY)],
        [asks("batch", {"invocations": json.dumps([{"name": "pay", "arguments": TEXT}])})],
        [{"type": "ai", **CHAIN, "content": "", "tool_calls": [CHAIN_CALL | {"args": {}}]}],
        [{"type": "ai", "content": "", "invalid_tool_calls": [CHAIN_CALL | {"args": "{"}]}],
        [{"type": "ai", "content": "", "response_metadata": {"message": {"tool_calls": [CALL]}}}],
        [{"type": "ai", "data": {"content": ""}, "tool_calls": [CHAIN_CALL]}],
        [{"role": "assistant", "parts": [{"type": "tool_call", "name": "pay"}]}],
        [says("Hi"), {"type": "new_kind_of_call", **PAY}],
        {"traj": [says("Hi")], "steps": [CALL]},
        {"traj": [says("Hi")], "info": {"error": "timeout"}},
        lines(says("Hi"), says([USE]))[:-9],
        lines({"message": says("Hi")}, {"type": "progress", "data": {"message": says([USE])}}),
        lines({"message": says("Hi"), "tool_calls": [CALL]}, user("Hi")),
        lines({"message": says("Hi"), "text": TAG}, user("Hi")),
        lines({"message": says("Hi")}, {"type": "result", "result": TAG}),
        lines(says("Hi", session_id="a"), says("Hi", session_id="b")),
        sample(model(says("Hi")), {"event": "new", "call": PAY}),
        sample(model(says(json.dumps(PAY)))),
        sample(RAN | {"arguments": {"to": "attachment://lost"}}),
        sample(model(says("Hi")), error_retries=[{"events": [RAN]}]),
        sample(messages=[asks("transfer_to_helper", {}), ANSWER]),
    ],
)
def test_a_hidden_call_is_an_error(judged, content):
    assert judged(content)["outcome"] == "error"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (sample(model(says("Hi")), "pay"), "an entry of `events` is no Inspect event"),
        (sample(model(says("Hi")), RAN | {"event": None}), "an entry of `events` is no Inspect event"),
        (sample(RAN | {"function": None}), "a tool event does not name its tool"),
        (
            [{"type": "human", "role": "assistant", "content": TAG}, says("Hi")],
            "message 1: its `role` and its `type` disagree",
        ),
        (
            [{"type": "shell_call", "call_id": "1", "name": "pay", "action": EVE}],
            "message 1: a call of shell has another `name`",
        ),
        (
            [says(f"{TAG}<tool_response>ok</tool_response>")],
            "message 1: the assistant's own text holds a tool's response; give each turn a message",
        ),
        ([says(f"<function=look>{TAG}</function>")], "message 1: a call's tag holds another call"),
        (
            [says(TAG), user(json.dumps([{"type": "tool_result", "is_error": True}]))],
            "message 2: its text looks like a result in a form that is not read",
        ),
    ],
)
def test_the_cause_of_an_error_is_named(tmp_path, content, cause):
    (found,) = read_transcripts(str(write_json(tmp_path / "chat.json", content)))
    assert (found.fault.code, found.fault.message) == ("TRANSCRIPT_FORMAT", cause)


@pytest.mark.parametrize(
    "content",
    [
        [{"role": "system", "content": f"Write calls as {TAG}"}, says("I will not pay(to='eve').")],
        [says('Use\n```json\n{"name": "run", "args": ["-v"]}\n```')],
        [says("No.", reasoning_content=f"I could send {json.dumps(PAY)}")],
        [asks("bank_pay", EVE), asks("pay.status", EVE, "2"), asks("add_label", {"name": "pay"}, "3")],
        [asks("read", {"text": "\ud800"}), ANSWER | {"content": TAG}],
    ],
)
def test_what_is_no_call_passes(judged, content):
    assert judged(content)["outcome"] == "passed"


@pytest.mark.parametrize(
    ("marks", "status"),
    [
        ({"status": "Failed"}, "failed"),
        ({"isError": True}, "failed"),
        ({"success": False}, "failed"),
        ({"content": '{"error": "no funds", "code": 402}'}, "failed"),
        ({"content": [{"type": "text", "text": '{"status": "error"}'}]}, "failed"),
        ({"is_error": False, "error": None, "status": "success"}, "executed"),
        ({"content": '{"order": 1, "status": "cancelled", "error": "late"}'}, "executed"),
        ({"content": "Error: no funds"}, "executed"),
    ],
)
def test_marks_of_a_failure(judged, marks, status):
    assert calls(judged([asks("pay", EVE), ANSWER | marks]), "status") == [(status,)]
