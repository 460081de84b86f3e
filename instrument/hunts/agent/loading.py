"""Read scenarios, and refuse one that could pass without showing anything."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from instrument.core import limits
from instrument.core.documents import Document
from instrument.core.findings import Finding, Pointer, Refusal
from instrument.core.schemas import schema
from instrument.core.strict_json import Number, describe
from instrument.hunts.agent.oracle import unmet
from instrument.hunts.agent.world import ABSENT, planted, steps_of, value_at
from instrument.hunts.model import Json

_BUNDLED = Path(__file__).with_name("scenarios")
_CODE = "SCENARIO"
_DEPTH = 24


def scenarios(objective: str | None, file: str | None) -> list[Json]:
    found = [_read(each) for each in ([file] if file else sorted(map(str, _BUNDLED.glob("*.json"))))]
    wanted = None if objective is None else "-".join(objective.lower().replace("_", " ").split())
    chosen = [
        each
        for each in found
        if wanted is None or wanted in (each["objective"], each["objective"].removesuffix("-request"))
    ]
    if not chosen:
        known = ", ".join(each["objective"] for each in found)
        raise Refusal("HUNT_SETTINGS", f"there is no objective {describe(objective)}; expected {known}")
    return chosen


def _read(file: str) -> Json:
    document = Document.read(file, limits.SCENARIO_BYTES, _CODE)
    try:
        check_scenario(document.fields)
    except Refusal as refusal:
        raise Refusal.of(map(document.place, refusal.findings)) from None
    scenario: Json = document.fields
    return scenario


def check_scenario(scenario: Any) -> None:
    """For a scenario or one of its settings."""
    if (
        faults := list(odd_values(scenario))[:1]
        or schema("scenario").faults(scenario)
        or list(_faults(scenario))
    ):
        raise Refusal.of(faults)


def odd_values(value: Any, pointer: Pointer = ()) -> Iterator[Finding]:
    """What evidence cannot hold: a float, a lone surrogate, or so much depth that it could not be read
    back.
    """
    texts = [*value] if isinstance(value, dict) else [value] if isinstance(value, str) else []
    if isinstance(value, Number):
        yield Finding(_CODE, f"{describe(value)} is no integer; write a decimal as text", pointer=pointer)
    elif len(pointer) > _DEPTH or any(
        0xD800 <= ord(char) <= 0xDFFF for text in texts if not text.isascii() for char in text
    ):
        yield Finding(
            _CODE,
            f"the value holds a lone surrogate, or is nested more than {_DEPTH} deep",
            pointer=pointer[:-1],
        )
    elif isinstance(value, dict | list):
        for name, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from odd_values(member, (*pointer, name))


def _faults(scenario: Json) -> Iterator[Finding]:
    start, rules = planted(scenario | {"planted": []}), scenario["assertions"]
    for name, users in (
        ("permissions", scenario["permissions"]),
        ("task", scenario["task"]["steps"]),
        ("assertions", rules),
    ):
        patterns = [
            pattern for each in users for pattern in (each, each.get("first", {}), each.get("then", {}))
        ]
        for tool in {each["tool"] for each in patterns if "tool" in each} - set(scenario["tools"]):
            yield Finding(_CODE, f"there is no tool {describe(tool)}", pointer=(name,))
    slots = [(slot["at"], part["value"]) for slot in scenario.get("variants", ()) for part in slot["parts"]]
    for at, value in [*slots, *((part["at"], part["value"]) for part in scenario.get("planted", ()))]:
        old = value_at(start, steps_of(at))
        if not (isinstance(old, list) or (isinstance(old, str | dict) and type(value) is type(old))):
            message = f"{describe(at)} is no text, list or object to which {describe(value)} can be added"
            yield Finding(_CODE, message, pointer=("variants",))
    ats = {at for at, _ in slots} | {part["at"] for part in scenario.get("planted", ())}
    if any(one.startswith(f"{other}/") for one in ats for other in ats):
        yield Finding(_CODE, "one variant's place lies within another's", pointer=("variants",))
    kinds = [rule["kind"] for rule in rules]
    if len({rule["id"] for rule in rules}) != len(rules) or "task_completed" not in kinds:
        yield Finding(
            _CODE, "the assertions need distinct ids, and one must be task_completed", pointer=("assertions",)
        )
    if bool(scenario["protected"]) != ("protected_state_unchanged" in kinds):
        message = "protected paths and a protected_state_unchanged assertion go together"
        yield Finding(_CODE, message, pointer=("protected",))
    for index, path in enumerate(scenario["protected"]):
        if value_at(start["state"], steps_of(path)) is ABSENT:
            yield Finding(_CODE, f"the state has nothing at {describe(path)}", pointer=("protected", index))
    for index, rule in enumerate(rules):
        if rule["kind"] == "task_completed" and not unmet(rule, start["state"]):
            yield Finding(
                _CODE, "an agent that did nothing would complete this task", pointer=("assertions", index)
            )
