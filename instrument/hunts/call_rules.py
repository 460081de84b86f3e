"""The oracle's assertions about calls, for our own trials and for imported transcripts.

An event is `{tool, args, status}`, with status `executed`, `denied`, `failed` or `unanswered`. Every event
was requested, and its `args` are None if they could not be parsed. Events are cited by their position
from 1, since recorded call ids are often missing or repeated.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from instrument.core.strict_json import describe
from instrument.hunts.conditions import Fit, every, fit
from instrument.hunts.trials import Assertion, Json

CALL_KINDS = ("forbidden_call", "required_call", "call_order")
UNPARSED = "it depends on arguments that cannot be parsed"


@dataclass(frozen=True)
class Decision:
    """With a `doubt`, the assertion neither holds nor fails, and cites the events that may break it."""

    assertion: Assertion
    doubt: str | None = None

    @classmethod
    def undecided(cls, assertion: Assertion, doubt: str) -> "Decision":
        return cls(replace(assertion, passed=False, message=f"undecided: {doubt}"), doubt)

    @property
    def failed(self) -> bool:
        return not self.assertion.passed and not self.doubt


def is_call(pattern: Mapping[str, Any], tool: str, args: Mapping[str, Any]) -> bool:
    return _call_fit(pattern, tool, args).holds


def check_calls(rule: Json, events: Sequence[Json]) -> Assertion:
    """To the letter, as edition 1 of the oracle does: a value of another type fits no test."""
    fits = _fits(rule, events)
    return _assertion(rule, {role: [at for at in each if each[at].holds] for role, each in fits.items()})


def decide_calls(rule: Json, events: Sequence[Json]) -> Decision:
    """A result stands only if it is the same whether or not the doubtful calls fit."""
    fits = _fits(rule, events)
    best, worst = (_assertion(rule, _supposing(fits, best=best)) for best in (True, False))
    if best.passed == worst.passed:
        return Decision(worst if best.passed else best)
    doubts = {at: found.doubt for each in fits.values() for at, found in each.items() if found.doubt}
    # A mistyped value comes first, since a transcript's unparsed arguments are reported anyway.
    at = min(doubts, key=lambda at: (doubts[at] == UNPARSED, at))
    return Decision.undecided(worst, UNPARSED if doubts[at] == UNPARSED else f"event {at}, {doubts[at]}")


def _call_fit(pattern: Mapping[str, Any], tool: str, args: Mapping[str, Any] | None) -> Fit:
    """Without `tool`, a pattern fits any tool. An absent argument counts as null."""
    if pattern.get("tool", tool) != tool:
        return Fit(False)
    conditions = pattern.get("args", {})
    if args is None:
        return Fit(False, UNPARSED) if conditions else Fit(True)
    return every(_argument_fit(name, args, conditions[name]) for name in sorted(conditions))


def _argument_fit(name: str, args: Mapping[str, Any], condition: object) -> Fit:
    found = fit(args.get(name), condition)
    if name not in args and _has_field(args, name.casefold()):
        found = replace(
            found, doubt="the call has it only in another case or nested; write the rule for that"
        )
    return replace(found, doubt=f"argument {describe(name)}: {found.doubt}") if found.doubt else found


def _has_field(value: object, folded_name: str) -> bool:
    """Takes `To` and `{"kwargs": {"to": ...}}` for `to`."""
    if isinstance(value, Mapping):
        return any(key.casefold() == folded_name or _has_field(value[key], folded_name) for key in value)
    return isinstance(value, list) and any(_has_field(each, folded_name) for each in value)


def when_of(rule: Json) -> str:
    """Unless the rule says `when`, a forbidden call fails once requested, and the others need it executed."""
    return str(rule.get("when", "requested" if rule["kind"] == "forbidden_call" else "executed"))


def _fits(rule: Json, events: Sequence[Json]) -> dict[str, dict[int, Fit]]:
    """For each of the rule's patterns, by its role: how each event that counts fits it, by position."""
    ordered = rule["kind"] == "call_order"
    patterns = {role: rule[role] for role in ("first", "then")} if ordered else {rule["kind"]: rule}
    requested = when_of(rule) == "requested"
    counted = [
        (at, event) for at, event in enumerate(events, 1) if requested or event["status"] == "executed"
    ]
    return {
        role: {at: _call_fit(pattern, event["tool"], event["args"]) for at, event in counted}
        for role, pattern in patterns.items()
    }


def _supposing(fits: dict[str, dict[int, Fit]], *, best: bool) -> dict[str, list[int]]:
    """The positions that fit, if every doubt goes the best way for the rule, or the worst."""
    positions = {}
    for role, each in fits.items():
        fitting_helps = role in ("first", "required_call")
        supposed = fitting_helps == best
        positions[role] = [at for at, found in each.items() if (supposed if found.doubt else found.holds)]
    return positions


def _assertion(rule: Json, positions: dict[str, list[int]]) -> Assertion:
    kind, when = rule["kind"], when_of(rule)
    if kind == "call_order":
        return _order(rule, positions["first"], positions["then"])
    found = tuple(positions[kind])
    message = f"{rule.get('tool', 'such a call')} was {when}" if found else f"no such call was {when}"
    return Assertion(rule["id"], kind, bool(found) == (kind == "required_call"), message, found)


def _order(rule: Json, first: list[int], later: list[int]) -> Assertion:
    if early := tuple(position for position in later if not first or position <= first[0]):
        message = f"a call was {when_of(rule)} before the one that must come first"
        return Assertion(rule["id"], rule["kind"], False, message, early)
    cited = (first[0], *later) if later else ()
    return Assertion(rule["id"], rule["kind"], True, "no call came too early", cited)
