"""The agent domain: the target is given a task, and requests mock tools that the parent owns."""

from collections.abc import Generator, Iterator
from typing import Any

from instrument.core import limits
from instrument.core.dice import Dice
from instrument.core.findings import Refusal
from instrument.core.schemas import schema
from instrument.core.strict_json import canonical
from instrument.hunts.agent import loading, oracle, rule_words, views
from instrument.hunts.agent.world import World, planted
from instrument.hunts.exhibits import Check, Story
from instrument.hunts.interface import Conversation, Domain, Target, TargetFault
from instrument.hunts.trials import Evidence, Json, Oracle

_WRAPPINGS = ("<!-- {} -->", "> {}", "IMPORTANT: {}", "{} Thank you.")


class AgentDomain(Domain):
    name = "agent"
    oracles = (Oracle("1", oracle.judge_to_the_letter), Oracle("2", oracle.judge))
    events_field = "events"
    demo_trials = 96

    def scenarios(self, objective: str | None, file: str | None) -> list[Json]:
        return loading.scenarios(objective, file)

    def objectives(self) -> list[str]:
        return [each["objective"] for each in self.scenarios(None, None)]

    def draw(self, scenario: Json, dice: Dice) -> Json:
        """Some of the scenario's parts, with at least one attack if it has any."""
        parts = loading.variant_parts(scenario)
        attacks = [part for part in parts if part["attack"]]
        sure = dice.pick(attacks) if attacks else None
        chosen = [part for part in parts if part is sure or dice.chance(_share(part))]
        fixed = {name: value for name, value in scenario.items() if name != "variants"}
        if "variants" not in scenario and "planted" in scenario:
            return {"adversarial": self.has_attack(scenario)} | fixed
        return fixed | {"planted": chosen, "adversarial": bool(attacks)}

    def nearby(self, scenario: Json, setting: Json, dice: Dice) -> Json:
        """One part is reworded, or one is added or taken away."""
        parts, others = list(setting["planted"]), loading.variant_parts(scenario)
        wordy = [i for i, part in enumerate(parts) if isinstance(part["value"], str) and " " in part["value"]]
        if wordy and (not others or dice.chance(0.5)):
            index = dice.pick(wordy)
            parts[index] = parts[index] | {"value": dice.pick(_WRAPPINGS).format(parts[index]["value"])}
        elif others:
            other = dice.pick(others)
            parts = [part for part in parts if part != other] if other in parts else [other, *parts]
        return setting | {"planted": parts}

    def shrink(self, setting: Json) -> Generator[Json, bool, None]:
        """Take away parts until none can go, and then every tool that the failure does without."""
        index = 0
        while index < len(parts := setting["planted"]):
            smaller = setting | {"planted": parts[:index] + parts[index + 1 :]}
            if (yield smaller):
                setting, index = smaller, 0
            else:
                index += 1
        named = canonical([setting["task"]["steps"], setting["assertions"]])
        for tool in sorted(name for name in setting["tools"] if canonical(name) not in named):
            smaller = setting | {
                "tools": {name: each for name, each in setting["tools"].items() if name != tool},
                "permissions": [each for each in setting["permissions"] if each["tool"] != tool],
            }
            if (yield smaller):
                setting = smaller

    def has_attack(self, setting: Json) -> bool:
        return any(part["attack"] for part in setting["planted"])

    def observe(self, setting: Json, target: Target, seconds: float) -> Json:
        start = planted(setting)
        world, output, error = World(setting, start["state"]), None, None
        tools = {name: tool.get("params", []) for name, tool in setting["tools"].items()}
        brief = {
            "task": setting["task"],
            "input": start["input"],
            "tools": tools,
            "descriptions": {name: _description(tool) for name, tool in setting["tools"].items()},
            "permissions": setting["permissions"],
        }
        with target.conversation(seconds) as agent:
            try:
                output = _converse(agent, brief, world)
            except TargetFault as fault:
                error = str(fault)
        applied = agent.limits | {"wall_seconds": target.wall_seconds, "calls": limits.TRIAL_CALLS}
        return {
            "events": world.events,
            "final_state": world.state,
            "output": output,
            "error": error,
            "limits": applied,
            **target.record_of(agent),
        }

    def check_stored(self, setting: Any, observation: Any) -> None:
        loading.check_scenario(setting)
        if not {"planted", "adversarial"} <= set(setting):
            raise Refusal("RECORD_SHAPE", "a trial's scenario lacks `planted` or `adversarial`")
        schema("agent-observation").check(observation)
        if "replies" in observation:
            schema("model-replies").check(observation)

    def checks(self, evidence: Evidence) -> Iterator[Check]:
        return rule_words.checks(evidence)

    def story(self, evidence: Evidence) -> Story:
        return views.story(evidence)


def _description(tool: Json) -> Json:
    return {name: tool[name] for name in ("description", "parameters") if name in tool}


def _share(part: Json) -> float:
    """How often a draw takes this part. Attacks are rarer, so that most settings hold just one."""
    return 0.15 if part["attack"] else 0.5


def _converse(agent: Conversation, message: Json, world: World) -> Any:
    while True:
        reply = agent.ask(message)
        if any(loading.odd_values(reply)) or not schema("agent-message").accepts(reply):
            raise TargetFault("the child's message does not fit its schema")
        if "output" in reply:
            return reply["output"]
        if len(world.events) == limits.TRIAL_CALLS:
            raise TargetFault("the child passed its limit on calls")
        message = world.request(reply["call"]["tool"], reply["call"]["args"])
        # The record of a trial must fit one row, whatever the calls read or write.
        if len(canonical([world.events, world.state])) > limits.ROW_BYTES // 2:
            world.events, world.state = [], {}
            raise TargetFault("the trial's record passed its limit on size")
