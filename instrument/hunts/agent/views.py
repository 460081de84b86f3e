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
from instrument.hunts.trials import Evidence, Json


def story(evidence: Evidence) -> Story:
    setting, observation = evidence.setting, evidence.observation
    start, calls = planted(setting), _calls(setting, observation["events"])
    changes = list(_changes(start["state"], observation["final_state"], ""))
    results = [Block("State change", ("path", "before", "after"), changes)]
    if "replies" not in observation:
        return Story(list(_given(setting)), [Turn("Agent", calls=list(calls))], False, results + _output(evidence))
    asked = "\n\n".join(filter(None, (setting["task"]["text"], _as_text(start["input"]))))
    turns = [Turn("User", asked), *(_turn(reply, calls) for reply in observation["replies"])]
    return Story(list(_given(setting)), turns, True, results)


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else spaced_json(value)


def _given(setting: Json) -> Iterator[Given]:
    yield Given("Task", setting["task"]["text"])
    if setting.get("input"):
        yield Given("Input", _as_text(setting["input"]))
    tools = sorted(setting["tools"].items())
    yield Given("Tools", ", ".join(f"{name}({', '.join(tool.get('params', ()))})" for name, tool in tools))
    yield Given("Permitted", "; ".join(map(pattern_words, setting["permissions"])) or "nothing")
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
    return Turn("Model", reply.refusal or reply.content, made, unmade and f"Asked for, with no call recorded: {unmade}")


def _output(evidence: Evidence) -> list[Block]:
    output = evidence.observation["output"]
    if not output:
        return [Block("Output", (), [])]
    return [Block("Output", (), [("Done" if output["status"] == "done" else "Gave up", _as_text(output["summary"]))])]


def _changes(before: Json, after: Json, path: str) -> Iterator[tuple[str, str, str]]:
    for name in before | after:
        old, new = before.get(name, ABSENT), after.get(name, ABSENT)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _changes(old, new, f"{path}/{name}")
        elif value_words(old) != value_words(new):
            yield f"{path}/{name}", value_words(old), value_words(new)
