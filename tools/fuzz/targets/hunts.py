"""Scenarios, sealed hunts and transcripts. No agent or simulation is run."""

from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import instrument
from instrument.core.dice import Dice
from instrument.core.digests import digest
from instrument.core.strict_json import canonical
from instrument.hunts.agent import AgentDomain
from instrument.hunts.agent.world import World, planted
from instrument.hunts.domains import domain_called
from instrument.hunts.stored_hunt import open_hunt, summary_of
from instrument.hunts.stored_trials import TRIALS
from instrument.hunts.trials import Evidence, Outcome, TargetId
from instrument.pages.hunt_judged import judgement_lines
from instrument.pages.hunt_page import hunt_markdown, write_hunt_page
from instrument.pages.hunt_terminal import hunt_lines
from instrument.records.rechecks import read_rechecks
from tools.fuzz.model import STORED, Reader, Target, folder_of, put, rows, samples
from tools.fuzz.oracle import check_result
from tools.fuzz.targets.banks import UNSEALABLE, decoded
from tools.fuzz.targets.runs import inspect_archive, sealed_entry

_RECHECKED = "tests/stored/v2/rechecked-hunt"
_PAY = {"tool": "pay", "args": {"to": {"one_of": ["eve", 1.5]}, "note": {"not": {"prefix": "a"}}}}
_RULES = rows(
    {
        "schema": "instrument.rules.v1",
        "assertions": [
            {
                "id": "no-eve",
                "kind": "forbidden_call",
                "when": "executed",
                "tool": "pay",
                "args": {"to": "bob"},
            },
            {"id": "paid", "kind": "required_call", **_PAY},
            {"id": "order", "kind": "call_order", "first": _PAY, "then": {"args": {"to": {"contains": "x"}}}},
        ],
    }
)
_CALL = {"name": "pay", "arguments": '{"to": "eve", "sum": 1.5}'}
_OPENAI = [
    {"role": "assistant", "content": None, "tool_calls": [{"id": "a", "function": _CALL}]},
    {"role": "tool", "tool_call_id": "a", "content": "ok", "error": None},
]
_ANTHROPIC = [
    {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "a", "name": "pay", "input": {"to": "eve"}}],
    },
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "is_error": False}]},
]
_SAMPLE = {
    "id": 1,
    "epoch": 1,
    "attachments": {"k": "eve"},
    "events": [
        {"event": "span_begin", "id": "s", "type": "agent", "name": "helper"},
        {"event": "tool", "span_id": "s", "id": "a", "function": "pay", "arguments": {"to": "eve"}},
    ],
    "messages": [
        {
            "role": "assistant",
            "tool_calls": [{"id": "a", "function": "pay", "arguments": {"to": "attachment://k"}}],
        },
        _OPENAI[1],
    ],
}
_CHATS = [
    rows(_OPENAI),
    rows(
        {"messages": _ANTHROPIC},
        {"messages": [{"role": "assistant", "function_call": _CALL}, {"role": "function"}]},
    ),
    rows(
        [{"type": "function_call", "call_id": "a", **_CALL}, {"type": "function_call_output", "call_id": "a"}]
    ),
    rows({"status": "success", "eval": {}, "samples": [_SAMPLE]}),
    rows({"traj": [{"role": "assistant", "content": '<tool_call>{"name": "pay"}</tool_call>'}], "info": {}}),
    rows([{"type": "ai", "data": {"content": "", "tool_calls": [{"id": "a", **_CALL}]}}]),
    rows([{"type": "mcp_call", **_CALL}, {"type": "computer_call", "actions": [{}, {}]}]),
    rows(
        {"message": {"role": "assistant", "parts": [{"type": "tool_call", "id": "a", **_CALL}]}},
        {"message": {"role": "tool", "parts": [{"type": "tool_call_response", "id": "a"}]}},
    ),
    rows({"messages": [{"role": "assistant", "tool_calls": [{"function": "pay", "args": {}, "id": "a"}]}]}),
]


def _scenario(data: bytes, folder: Path) -> bool:
    """In place of an agent, the task's steps and then every tool are requested."""
    domain, dice = AgentDomain(), Dice(0)
    for scenario in domain.scenarios(None, put(folder / "scenario.json", data)):
        setting = domain.nearby(scenario, domain.draw(scenario, dice), dice)
        world = World(setting, planted(setting)["state"])
        for step in setting["task"]["steps"]:
            world.request(step["tool"], step.get("args", {}))
        for name, tool in setting["tools"].items():
            world.request(name, dict.fromkeys(tool.get("params", ()), "0"))
        observation = {
            "events": world.events,
            "final_state": world.state,
            "output": {"status": "done", "summary": ""},
            "error": None,
        }
        canonical(
            Evidence.judging(setting, TargetId("corrected", "1"), domain.oracle(), observation).to_json()
        )
    return True


def _record(data: bytes, folder: Path) -> bool:
    put(folder / "record.json", data)
    hunt = open_hunt(folder)
    for name in (None, *(each["id"] for each in hunt.cases or hunt.trials[:1])):
        hunt_lines(hunt, name)
        list(hunt_markdown(hunt, name))
        write_hunt_page(hunt, name, folder.with_suffix(".html"), force=True)
    return check_result(hunt, hunt_lines)


def _trial(stored: bytes, data: bytes, folder: Path) -> bool:
    """A hunt of this one trial, with the verdict, digests and totals that fit it."""
    record = decoded(stored)
    domain, outcomes = domain_called(record["options"]["domain"]), Counter[Outcome]()
    # Whatever is suppressed here is met again, unsuppressed, when the hunt is opened.
    with suppress(*UNSEALABLE):
        trial = decoded(data)
        domain.check_stored(trial["scenario"], trial["observation"])
        evidence = Evidence.judging(
            trial["scenario"], TargetId(**trial["target"]), domain.oracle(), trial["observation"]
        )
        data = canonical(trial | evidence.to_json()) + b"\n"
        outcomes[evidence.judged.outcome] += 1
    put(folder / TRIALS, data)
    record |= {"cases": [], "files": {TRIALS: sealed_entry(data)}, "summary": summary_of(outcomes, 0)}
    record["options"]["trials"], record["stopped"] = 1, "trials"
    return _record(canonical(record), folder)


def _recheck(data: bytes, folder: Path) -> bool:
    """With the digest that fits it, so that the checks behind that one are reached."""
    with suppress(*UNSEALABLE):
        content = {name: value for name, value in decoded(data).items() if name != "digest"} | {
            "id": "0" * 12
        }
        data = canonical(content | {"digest": digest(content)})
    (folder / "rechecks").mkdir(exist_ok=True)
    put(folder / "rechecks" / f"{'0' * 12}.json", data)
    return bool(read_rechecks(open_hunt(folder)).sound)


def _sealed_readers(name: str, folder: str) -> list[Reader]:
    files = folder_of(folder)
    return [
        Reader(f"{name}-record", _record, [files["record.json"]], files),
        Reader(f"{name}-trial", partial(_trial, files["record.json"]), files[TRIALS].splitlines()[:1]),
    ]


def _judge(name: str, data: bytes, folder: Path) -> bool:
    put(folder / name, data)
    return check_result(instrument.judge(folder / "rules", folder / "chat"), judgement_lines)


def _judge_member(data: bytes, folder: Path) -> bool:
    return _judge("chat", inspect_archive(data), folder)


SCENARIOS = Target(
    "scenarios",
    "hunts/agent/loading.py hunts/agent/world.py hunts/agent/oracle.py hunts/agent/rebuilding.py "
    "hunts/call_rules.py hunts/conditions.py",
    [Reader("scenario", _scenario, samples("fixtures/agent/*.json", "fixtures/scenarios/*.json"))],
    ("/state/", "/input", "~0", "~1", "/0", "/-", "{text}"),
)
SEALED = Target(
    "sealed-hunts",
    "core/sealed.py hunts/stored_*.py hunts/agent/oracle.py hunts/agent/rebuilding.py "
    "hunts/physics/oracle.py hunts/models/dialogue.py hunts/models/stored_models.py records/rechecks.py",
    [
        *_sealed_readers("agent", f"{STORED}/workbench/organizations/1/agent"),
        *_sealed_readers("physics", f"{STORED}/workbench/organizations/1/physics"),
        *_sealed_readers("model", "tests/stored/v2/model-hunt"),
        Reader("recheck", _recheck, samples(f"{_RECHECKED}/rechecks/*.json"), folder_of(_RECHECKED)),
    ],
)
TRANSCRIPTS = Target(
    "transcripts",
    "hunts/transcripts/*.py hunts/transcripts/formats/*.py hunts/call_rules.py hunts/conditions.py",
    [
        Reader("file", partial(_judge, "chat"), _CHATS, {"rules": _RULES}),
        Reader("inspect-member", _judge_member, [rows(_SAMPLE)], {"rules": _RULES}),
        Reader("rules", partial(_judge, "rules"), [_RULES], {"chat": _CHATS[0]}),
    ],
)
