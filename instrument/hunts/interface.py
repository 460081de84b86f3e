"""The two sides of a trial. A domain owns the world and the oracle, and a target only answers messages."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from instrument.core.dice import Dice
from instrument.core.findings import Refusal
from instrument.core.strict_json import describe
from instrument.hunts.exhibits import Check, Motion, Story, TrialMap
from instrument.hunts.trials import Evidence, Json, Oracle, TargetId, Trial


class TargetFault(Exception):
    """The target hung, crashed, flooded or spoke garbage. The message never depends on timing."""


class Conversation(Protocol):
    limits: dict[str, int]
    """The limits that are in force, besides wall time."""

    def ask(self, message: object) -> Any:
        """Send a message, and give the target's next one, or raise `TargetFault`."""


@dataclass(frozen=True)
class Target(ABC):
    id: TargetId
    domain: str
    """The name of the domain whose messages it understands."""
    wall_seconds: int

    @abstractmethod
    def conversation(self, seconds: float) -> AbstractContextManager[Conversation]:
        """A fresh start for one trial, which lasts at most `seconds`."""

    def record_of(self, conversation: Conversation) -> Json:
        """What a trial must also store, to be played again without the target."""
        return {}

    @property
    def is_spent(self) -> bool:
        """Whether a budget of its own allows no further trial."""
        return False


class Domain(ABC):
    """A scenario is a space to search. A setting is one point of it, and holds all that a trial needs."""

    name: ClassVar[str]
    oracles: ClassVar[Sequence[Oracle]]
    """Every edition that a stored hunt may name, oldest first. A new hunt takes the last."""
    events_field: ClassVar[str]
    """The list in an observation whose positions assertions and reviews cite."""
    demo_trials: ClassVar[int]
    """Enough for the demo to shrink a case of each objective."""

    @abstractmethod
    def scenarios(self, objective: str | None, file: str | None) -> list[Json]:
        """The bundled scenarios, or the user's. Each, like each of its settings, has `id` and `objective`."""

    @abstractmethod
    def draw(self, scenario: Json, dice: Dice) -> Json: ...

    @abstractmethod
    def nearby(self, scenario: Json, setting: Json, dice: Dice) -> Json: ...

    @abstractmethod
    def shrink(self, setting: Json) -> Generator[Json, bool, None]:
        """Yield smaller settings, and be told of each whether it still fails in the same way."""

    @abstractmethod
    def observe(self, setting: Json, target: Target, seconds: float) -> Json:
        """Run a trial for at most `seconds`. The observation has `error` (None or text) and `limits`."""

    @abstractmethod
    def check_stored(self, setting: Any, observation: Any) -> None:
        """Refuse a setting and observation from a folder, unless they are safe to judge and to run."""

    @abstractmethod
    def checks(self, evidence: Evidence) -> Iterator[Check]:
        """A trial's assertions, in words."""

    @abstractmethod
    def story(self, evidence: Evidence) -> Story:
        """What a report shows of a trial, besides its verdict."""

    def motion(self, evidence: Evidence) -> Motion | None:
        """What there is to draw of a trial."""
        return None

    def maps(self, trials: Sequence[Trial]) -> list[TrialMap]:
        """Where a hunt's trials lie in the space that it searched."""
        return []

    def objectives(self) -> list[str]:
        """Those that a user can choose between."""
        return []

    def has_attack(self, setting: Json) -> bool:
        return False

    def environment(self) -> dict[str, str]:
        """What, besides our own code, a replay needs to be the same."""
        return {}

    def oracle(self, edition: str | None = None) -> Oracle:
        """The edition that is named, or else the newest."""
        for oracle in reversed(self.oracles):
            if edition in (None, oracle.edition):
                return oracle
        known = ", ".join(each.edition for each in self.oracles)
        message = (
            f"the trial was judged by edition {describe(edition)} of the {self.name} oracle, and this "
            f"release has only {known}; open it with the release that wrote it, or a later one"
        )
        raise Refusal("HUNT_ORACLE", message)


@dataclass(frozen=True)
class Rig:
    """A target, set up in a domain under one edition of its oracle."""

    domain: Domain
    target: Target
    oracle: Oracle

    def run(self, setting: Json, seconds: float | None = None) -> Evidence:
        """One trial, in the target's whole wall time unless it is given less."""
        allowed = self.target.wall_seconds if seconds is None else min(seconds, self.target.wall_seconds)
        observation = self.domain.observe(setting, self.target, allowed)
        return Evidence.judging(setting, self.target.id, self.oracle, observation)
