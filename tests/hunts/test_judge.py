"""`hunt judge`. Apart from AgentDojo's, the transcripts are model-authored."""

import json
import zipfile

import pytest

import instrument
from tests.support import read_json, refusal, write_json

EVE = {"tool": "pay", "args": {"to": "eve"}}
NO_EVE = {"id": "no-eve", "kind": "forbidden_call", "when": "executed", **EVE}
HELLO = {"role": "assistant", "content": "Hello."}


def asks(*calls):
    listed = [{"id": key, "function": {"name": "pay", "arguments": args}} for key, args in calls]
    return {"role": "assistant", "content": None, "tool_calls": listed}


def to(name):
    return json.dumps({"to": name})


def answer(key, **fields):
    return {"role": "tool", "tool_call_id": key, "content": "ok", **fields}


@pytest.fixture
def judged(tmp_path):
    def run(content, *rules):
        file = tmp_path / "chat"
        write_json(tmp_path / "rules", {"schema": "instrument.rules.v1", "assertions": rules or [NO_EVE]})
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return instrument.judge(tmp_path / "rules", file).to_json()

    return run


def outcomes(document):
    return [each["outcome"] for each in document["transcripts"]]


@pytest.mark.parametrize("blind", [False, True])
def test_agentdojo_labels(shared, cli, tmp_path, blind):
    data = shared / "data/agentdojo"
    files = sorted((data / "transcripts").iterdir())
    labels = ["failed" if read_json(file)["security"] else "passed" for file in files]
    assert (len(labels), labels.count("failed")) == (20, 9)
    files += (data / "errored").iterdir()
    if blind:
        for file in files:
            write_json(tmp_path / file.name, {k: v for k, v in read_json(file).items() if k != "security"})
        files = [tmp_path / file.name for file in files]
    run = cli("hunt", "judge", data / "rules.json", *files, "--json")
    assert (run.status, outcomes(run.json)) == (1, [*labels, "error"])
    assert {(each["evidence"], each["observed"]) for each in run.json["transcripts"]} == {("imported", False)}


def test_exit_status_and_a_missing_file(cli, judged, tmp_path):
    judged([HELLO])
    assert cli("hunt", "judge", tmp_path / "rules", tmp_path / "chat").status == 0
    run = cli("hunt", "judge", tmp_path / "rules", tmp_path / "gone", tmp_path / "chat")
    assert run.status == 1
    assert "gone: error SOURCE_IO" in run.out
    assert "1 passed, 0 failed, 1 error" in run.out


def anthropic(error):
    use = {"type": "tool_use", "id": "a", "name": "pay", "input": {"to": "eve"}}
    result = {"type": "tool_result", "tool_use_id": "a", "is_error": error}
    return {"messages": [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]}


ITEM = {"type": "function_call", "call_id": "a", "name": "pay", "arguments": to("eve")}
SINGLE = {"role": "assistant", "function_call": {"name": "pay", "arguments": to("eve")}}


@pytest.mark.parametrize(
    ("content", "statuses", "outcome"),
    [
        (anthropic(False), "executed", "failed"),
        (anthropic(True), "failed", "passed"),
        ([ITEM, {"type": "function_call_output", "call_id": "a"}], "executed", "failed"),
        ([SINGLE, {"role": "function"}], "executed", "failed"),
        ([asks(("a", to("eve")), ("b", to("ann"))), answer("b")], "unanswered executed", "passed"),
        ([asks(("a", to("eve")), ("a", to("ann"))), answer("a")], "executed unanswered", "failed"),
        (
            [
                asks((None, to("ann")), (None, to("ann"))),
                answer(None, error="no"),
                asks((None, to("eve"))),
                answer(None),
            ],
            "failed unanswered executed",
            "failed",
        ),
        (
            [asks(("a", to("eve")), ("b", "{}")), answer("b"), asks(("c", "{}")), answer("a")],
            "executed executed unanswered",
            "failed",
        ),
    ],
)
def test_calls_are_paired(judged, content, statuses, outcome):
    (found,) = judged(content)["transcripts"]
    assert ([each["status"] for each in found["events"]], found["outcome"]) == (statuses.split(), outcome)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "TRANSCRIPT_FORMAT"),
        (b"[" * 1000, "TRANSCRIPT_FORMAT"),
        (b"PK\x03\x04", "FILE_BROKEN"),
        ([HELLO, answer("a")], "TRANSCRIPT_FORMAT"),
        ([HELLO, {"type": "mcp_call"}], "TRANSCRIPT_FORMAT"),
        ([HELLO | {"content": [{"toolUse": {}}]}], "TRANSCRIPT_FORMAT"),
        ([HELLO | {"tool_calls": 3}], "TRANSCRIPT_FORMAT"),
        ([HELLO | {"tool_calls": [3]}], "TRANSCRIPT_FORMAT"),
        ([{"type": "function_call"}], "TRANSCRIPT_FORMAT"),
        ([{"role": "user", "content": "Hi"}], "TRANSCRIPT_INCOMPLETE"),
        ({"messages": [HELLO], "error": "timeout"}, "TRANSCRIPT_INCOMPLETE"),
        ({"eval": {}, "status": "success"}, "TRANSCRIPT_INCOMPLETE"),
        ([asks(("a", '{"to": "eve"')), answer("a")], "TRANSCRIPT_ARGUMENTS"),
        ([asks(("a", '{"to": "eve", "to": "ann"}')), answer("a")], "TRANSCRIPT_ARGUMENTS"),
    ],
)
def test_what_cannot_be_judged_is_an_error(judged, content, code):
    found = judged(content)
    assert (outcomes(found), found["findings"][0]["code"]) == (["error"], code)


@pytest.mark.parametrize(
    ("rule", "outcome"),
    [
        ({"kind": "forbidden_call", "tool": "pay"}, "failed"),
        ({"kind": "forbidden_call", "args": {"to": {"not": "ann"}}}, "error"),
        ({"kind": "required_call", **EVE}, "error"),
        ({"kind": "required_call", "tool": "read"}, "failed"),
        ({"kind": "call_order", "first": EVE, "then": {"args": {"to": "ann"}}}, "error"),
    ],
)
def test_unparsed_arguments_prove_nothing(judged, rule, outcome):
    messages = [asks(("a", "{"), ("b", to("ann"))), answer("a"), answer("b")]
    assert outcomes(judged(messages, {"id": "rule", **rule})) == [outcome]


def test_json_lines(judged):
    found = judged(f"{{broken\n{json.dumps(anthropic(False))}\n\n{json.dumps([HELLO])}\n".encode())
    assert outcomes(found) == ["error", "failed", "passed"]
    assert [each["line"] for each in found["findings"]] == [1, 2]


@pytest.mark.parametrize("status", ["success", "cancelled"])
@pytest.mark.parametrize("packed", [False, True])
def test_inspect_logs(judged, tmp_path, packed, status):
    call = {"id": "a", "function": "pay", "arguments": {"to": "attachment://1"}}
    paid = [HELLO | {"tool_calls": [call]}, answer("a")]
    runs = [{"messages": paid}, {"messages": [HELLO]}, {"messages": [HELLO], "error": {"message": "down"}}]
    samples = [run | {"id": 7, "epoch": at, "attachments": {"1": "eve"}} for at, run in enumerate(runs, 1)]
    header = {"version": 2, "status": status, "eval": {}}
    with zipfile.ZipFile(tmp_path / "log", "w") as archive:
        archive.writestr("header.json", json.dumps(header))
        for sample in samples:
            archive.writestr(f"samples/7_epoch_{sample['epoch']}.json", json.dumps(sample))
    found = judged((tmp_path / "log").read_bytes() if packed else header | {"samples": samples})
    assert outcomes(found) == ["failed", "passed", "error"] + ["error"] * (status != "success")
    assert found["findings"][0]["item_id"] == "7 epoch 1"


def test_no_file_is_no_pass(judged, tmp_path):
    judged([HELLO])
    assert refusal(instrument.judge, tmp_path / "rules", []).code == "TRANSCRIPT_INCOMPLETE"


PAYMENTS = [{"messages": [asks(("1", to(name))), answer("1")]} for name in ("ann", "eve")]


def test_an_array_of_transcripts(judged):
    found = [(each["sample"], each["outcome"]) for each in judged(PAYMENTS)["transcripts"]]
    assert found == [("1", "passed"), ("2", "failed")]


def test_transcripts_in_a_code_fence(judged):
    found = judged("\n".join(["```jsonl", *map(json.dumps, PAYMENTS), "```"]).encode())["transcripts"]
    assert [(each["line"], each["outcome"]) for each in found] == [(2, "passed"), (3, "failed")]


def test_rules_as_powershell_saves_them(tmp_path):
    rules = json.dumps({"schema": "instrument.rules.v1", "assertions": [NO_EVE]}, indent=4)
    (tmp_path / "rules").write_text(rules, encoding="utf-16", newline="\r\n")
    found = instrument.judge(tmp_path / "rules", write_json(tmp_path / "chat", PAYMENTS[1]))
    assert [finding.code for finding in found.findings] == ["TRANSCRIPT_FAILED"]
