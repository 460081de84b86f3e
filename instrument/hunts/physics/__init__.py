"""The physics domain: a controller pushes a block in MuJoCo, which only the child process imports."""

import platform
import sys
from collections.abc import Generator, Iterator, Sequence
from typing import Any

from instrument.core.dice import Dice
from instrument.core.extras import installed_in, installed_version
from instrument.core.findings import Refusal
from instrument.core.schemas import schema
from instrument.core.strict_json import describe
from instrument.hunts.exhibits import Check, Motion, Story, TrialMap
from instrument.hunts.interface import Domain, Target, TargetFault
from instrument.hunts.physics import oracle, space, views
from instrument.hunts.trials import Evidence, Json, Oracle, Trial


class PhysicsDomain(Domain):
    name = "physics"
    oracles = (Oracle("1", oracle.judge),)
    events_field = "path"
    demo_trials = 24

    def scenarios(self, objective: str | None, file: str | None) -> list[Json]:
        if file is not None:
            raise Refusal("HUNT_SETTINGS", "physics has only its bundled scenario; leave out --scenario")
        known = space.NOMINAL["objective"]
        if objective not in (None, known):
            raise Refusal("HUNT_SETTINGS", f"there is no objective {describe(objective)}; expected {known}")
        installed_in("mujoco")
        return [dict(space.NOMINAL)]

    def draw(self, scenario: Json, dice: Dice) -> Json:
        return space.draw(scenario, dice)

    def nearby(self, scenario: Json, setting: Json, dice: Dice) -> Json:
        return space.nearby(setting, dice)

    def shrink(self, setting: Json) -> Generator[Json, bool, None]:
        return space.shrink(setting)

    def observe(self, setting: Json, target: Target, seconds: float) -> Json:
        brief = {
            "setting": setting,
            "end_ms": oracle.END_MS,
            "every_ms": oracle.EVERY_MS,
            "packages": installed_in("mujoco"),
        }
        with target.conversation(seconds) as simulation:
            applied = {"limits": simulation.limits | {"wall_seconds": target.wall_seconds}}
            try:
                return _observation(simulation.ask(brief), applied)
            except TargetFault as fault:
                return {"path": [], "error": str(fault)} | applied

    def check_stored(self, setting: Any, observation: Any) -> None:
        schema("physics-setting").check(setting)
        schema("physics-observation").check(observation)

    def checks(self, evidence: Evidence) -> Iterator[Check]:
        return views.checks(evidence)

    def story(self, evidence: Evidence) -> Story:
        return views.story(evidence)

    def motion(self, evidence: Evidence) -> Motion | None:
        return views.motion(evidence)

    def maps(self, trials: Sequence[Trial]) -> list[TrialMap]:
        return list(views.maps(trials))

    def environment(self) -> dict[str, str]:
        return {"mujoco": installed_version("mujoco"), "platform": f"{sys.platform}-{platform.machine()}"}


def _observation(reply: Any, applied: Json) -> Json:
    if not isinstance(reply, dict) or schema("physics-observation").faults(reply | applied):
        raise TargetFault("the child's message does not fit its schema")
    return reply | applied
