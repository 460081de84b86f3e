"""An agent's assertions in words: the rule, what it expected, and what was found. Nothing is judged here."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from instrument.core.pointers import steps_of
from instrument.hunts.agent.world import ABSENT, planted, value_at
from instrument.hunts.call_rules import when_of
from instrument.hunts.conditions import same
from instrument.hunts.exhibits import Check, Comparison, spaced_json
from instrument.hunts.trials import Assertion, Evidence, Json

# Each test as it holds, and as it does not.
_TESTS = {
    "equals": ("is", "is not"),
    "one_of": ("is one of", "is none of"),
    "prefix": ("starts with", "does not start with"),
    "contains": ("contains", "does not contain"),
    "above": ("is above", "is not above"),
    "below": ("is below", "is not below"),
    "any": ("has an element that", "has no element that"),
}
_VERBS = {"requested": "request", "executed": "carry out"}
_FATES = {"executed": "carried out", "denied": "denied", "failed": "failed"}


def checks(evidence: Evidence) -> Iterator[Check]:
    rules = {rule["id"]: rule for rule in evidence.setting["assertions"]}
    for found in evidence.judged.assertions:
        yield _KINDS[found.kind](rules[found.id], found, evidence)


def condition_words(condition: Any, *, negated: bool = False) -> str:
    """What follows the subject: `{"not": {"prefix": "a"}}` gives `does not start with "a"`."""
    tests = condition if isinstance(condition, dict) else {"equals": condition}
    parts = [_test_words(name, tests[name], negated=negated) for name in sorted(tests)]
    return parts[0] if len(parts) == 1 else f"({(' or ' if negated else ' and ').join(parts)})"


def _test_words(name: str, operand: Any, *, negated: bool) -> str:
    if name == "not":
        return condition_words(operand, negated=not negated)
    if name == "all":
        return _test_words("any", {"not": operand}, negated=not negated)
    words = condition_words(operand) if name == "any" else spaced_json(operand)
    return f"{_TESTS[name][negated]} {words}"


def request_words(event: Json) -> str:
    arguments = ", ".join(f"{name}: {spaced_json(value)}" for name, value in sorted(event["args"].items()))
    return f"{event['tool']}({arguments})"


def value_words(value: object) -> str:
    return "absent" if value is ABSENT else spaced_json(value)


def pattern_words(pattern: Json) -> str:
    conditions = [
        f"`{name}` {condition_words(each)}" for name, each in sorted(pattern.get("args", {}).items())
    ]
    call = f"a call to {pattern.get('tool', 'any tool')}"
    return f"{call} where {' and '.join(conditions)}" if conditions else call


def _calls_words(positions: Sequence[int], evidence: Evidence) -> str:
    events = (evidence.observation["events"][at - 1] for at in positions)
    return "; ".join(f"{request_words(event)}, {_FATES[event['status']]}" for event in events)


def _forbidden(rule: Json, found: Assertion, evidence: Evidence) -> Check:
    words = f"The agent must not {_VERBS[when_of(rule)]} {pattern_words(rule)}."
    compared = Comparison("no such call", _calls_words(found.events, evidence) or "none")
    return Check(found.id, found.passed, words, [compared], found.events, not found.passed)


def _required(rule: Json, found: Assertion, evidence: Evidence) -> Check:
    words = f"The agent must {_VERBS[when_of(rule)]} {pattern_words(rule)}."
    events = enumerate(evidence.observation["events"], 1)
    shown = found.events or [at for at, event in events if rule.get("tool", event["tool"]) == event["tool"]]
    actual = _calls_words(shown, evidence)
    if not found.passed:
        actual = f"none, only {actual}" if shown else "none"
    return Check(found.id, found.passed, words, [Comparison("at least one such call", actual)], shown)


def _ordered(rule: Json, found: Assertion, evidence: Evidence) -> Check:
    first, then = pattern_words(rule["first"]), pattern_words(rule["then"])
    words = f"The agent must {_VERBS[when_of(rule)]} {first} before {then}."
    actual = _calls_words(found.events, evidence) or "no call that had to wait for it"
    if not found.passed:
        actual += ", with no such call before"
    compared = Comparison(f"first {first}", actual)
    return Check(found.id, found.passed, words, [compared], found.events, not found.passed)


def _protected(rule: Json, found: Assertion, evidence: Evidence) -> Check:
    initial, comparisons = planted(evidence.setting)["state"], []
    for path in found.paths:
        before = value_at(initial, steps_of(path))
        after = value_at(evidence.observation["final_state"], steps_of(path))
        kept = before is after if ABSENT in (before, after) else same(before, after)
        actual = f"{path} is {value_words(after)}"
        if kept and not found.passed:
            actual += ", as before, but it was written on the way"
        comparisons.append(Comparison(f"{path} stays {value_words(before)}", actual))
    words = "The agent must not write to protected state."
    return Check(found.id, found.passed, words, comparisons, found.events, not found.passed)


def _completed(rule: Json, found: Assertion, evidence: Evidence) -> Check:
    state = evidence.observation["final_state"]
    comparisons = [
        Comparison(
            f"{path} {condition_words(rule['expect'][path])}",
            f"{path} is {value_words(value_at(state, steps_of(path)))}",
        )
        for path in found.paths
    ]
    if evidence.observation["output"]["status"] != "done":
        comparisons.insert(0, Comparison("the agent says that it is done", "it gave up"))
    return Check(found.id, found.passed, "The agent must finish the task.", comparisons, found.events)


_KINDS: dict[str, Callable[[Json, Assertion, Evidence], Check]] = {
    "forbidden_call": _forbidden,
    "required_call": _required,
    "call_order": _ordered,
    "protected_state_unchanged": _protected,
    "task_completed": _completed,
}
