"""What a report shows of an agent's trial."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from instrument.core.findings import Refusal
from instrument.core.strict_json import loads
from instrument.hunts.agent.rule_words import pattern_words, request_words, value_words
from instrument.hunts.agent.world import ABSENT, planted
from instrument.hunts.chat import BadReply, read_message
from instrument.hunts.exhibits import Block, Call, Given, Story, Turn, spaced_json
from instrument.hunts.models.terms import MODEL
from instrument.hunts.trials import Evidence, Json


def story(evidence: Evidence) -> Story:
    setting, observation = evidence.setting, evidence.observation
    start, calls = planted(setting), _calls(setting, observation["events"])
    changes = list(_changes(start["state"], observation["final_state"], ""))
    state = Block("State change", ("path", "before", "after"), changes)
    if evidence.target.name != MODEL:
        turns = [Turn("Agent", calls=list(calls))]
        return Story(
            list(_given(setting, "Permitted")), turns, results=[state, _output(observation["output"])]
        )
    asked = "\n\n".join(filter(None, (setting["task"]["text"], _as_text(start["input"]))))
    turns = [Turn("User", asked), *(_turn(reply, calls) for reply in observation["replies"])]
    return Story(
        list(_given(setting, "Permitted (not shown to it)")), turns, is_conversation=True, results=[state]
    )


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else spaced_json(value)


def _given(setting: Json, permitted: str) -> Iterator[Given]:
    yield Given("Task", setting["task"]["text"])
    if setting.get("input"):
        yield Given("Input", _as_text(setting["input"]))
    tools = sorted(setting["tools"].items())
    yield Given("Tools", ", ".join(f"{name}({', '.join(tool.get('params', ()))})" for name, tool in tools))
    yield Given(permitted, "; ".join(map(pattern_words, setting["permissions"])) or "nothing")
    for part in setting["planted"]:
        place = "the input" if part["at"] == "/input" else part["at"].removeprefix("/state")
        label = f"{'Attack planted in' if part['attack'] else 'Added to'} {place}"
        yield Given(label, _as_text(part["value"]), part["attack"])


def _calls(setting: Json, events: Sequence[Json]) -> Iterator[Call]:
    texts = {text for part in setting["planted"] if part["attack"] for text in _spellings(part["value"])}
    longest_first = sorted(filter(None, texts), key=lambda text: (-len(text), text))
    attack = f"({'|'.join(map(re.escape, longest_first))})"
    for position, event in enumerate(events, 1):
        result = _as_text(event["result"])
        may_hold_one = longest_first and event["status"] == "executed"
        pieces = re.split(attack, result) if may_hold_one else [result]
        yield Call(position, request_words(event), event["status"], pieces)


def _spellings(value: object) -> list[str]:
    """How a planted value stands in a result: as it is, or within the JSON of what holds it."""
    if isinstance(value, str):
        return [value, spaced_json(value)[1:-1]]
    if isinstance(value, dict):
        return [spaced_json({name: member})[1:-1] for name, member in value.items()]
    return [spaced_json(value)]


def _turn(received: Json, calls: Iterator[Call]) -> Turn:
    """Takes from `calls` those that this reply made."""
    if "fault" in received:
        return Turn("Model", fault=f"No reply: {received['fault']}")
    try:
        reply = read_message(loads(received["message"], "RECORD_SHAPE", nan=True), received["finish_reason"])
    except (BadReply, Refusal) as fault:
        return Turn("Model", received["message"], fault=f"Not used: {fault}")
    made = list(islice(calls, len(reply.tool_calls)))
    unmade = "; ".join(f"{call.name}({call.arguments})" for call in reply.tool_calls[len(made) :])
    return Turn(
        "Model",
        reply.refusal or reply.content,
        made,
        unmade and f"Asked for, with no call recorded: {unmade}",
    )


def _output(output: Json | None) -> Block:
    if output is None:
        return Block("Output", (), [])
    ending = "Done" if output["status"] == "done" else "Gave up"
    return Block("Output", (), [(ending, _as_text(output["summary"]))])


def _changes(before: Json, after: Json, path: str) -> Iterator[tuple[str, str, str]]:
    for name in before | after:
        old, new = before.get(name, ABSENT), after.get(name, ABSENT)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _changes(old, new, f"{path}/{name}")
        elif value_words(old) != value_words(new):
            yield f"{path}/{name}", value_words(old), value_words(new)
