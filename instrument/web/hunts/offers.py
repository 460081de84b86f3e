"""What can be hunted here. Models are set at start-up, so that no request chooses where a key is sent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from instrument.core.findings import Refusal, clip
from instrument.hunts.agent.loading import model_scenarios
from instrument.hunts.domains import DOMAINS, domain_called
from instrument.hunts.interface import Domain
from instrument.hunts.models.terms import MODEL, ModelOptions
from instrument.hunts.targets import target_called, targets_of

MODEL_PREFIX = f"{MODEL}:"
_MODEL_DOMAIN = "agent"


@dataclass(frozen=True)
class ServedModel:
    name: str
    model: str
    endpoint: str = field(repr=False)
    max_requests: int | None
    """For each hunt or regression."""


@dataclass(frozen=True)
class Offer:
    """One form's worth of choices, any of which go together."""

    domain: str
    targets: dict[str, str]
    """The words for each."""
    objectives: list[str]


class Offers:
    def __init__(self, models: Sequence[ServedModel] = ()) -> None:
        self._models = {MODEL_PREFIX + each.name: each for each in models}
        if len(self._models) < len(models):
            raise Refusal("WEB_START", "two of --model have the same name")
        for each in models:
            _check(each)

    def hunts(self) -> dict[str, Offer]:
        """By the name of a domain that can run here, and `model` if there is one."""
        domains = [domain for domain in map(domain_called, DOMAINS) if not why_unusable(domain)]
        offers = {each.name: Offer(each.name, _bundled(each), each.objectives()) for each in domains}
        if self._models:
            objectives = list(dict.fromkeys(each["objective"] for each in model_scenarios(None, None)))
            offers[MODEL] = Offer(_MODEL_DOMAIN, self._model_words(), objectives)
        return offers

    def targets(self, domain: Domain) -> dict[str, str]:
        return _bundled(domain) | (self._model_words() if domain.name == _MODEL_DOMAIN else {})

    def aim(self, target: str, domain: Domain) -> dict[str, Any]:
        """The arguments that point a hunt or a regression at `target`."""
        if not target.startswith(MODEL_PREFIX):
            target_called(target, domain)
            return {"target": target}
        if target not in self.targets(domain):
            known = ", ".join(self.targets(domain))
            raise Refusal(
                "HUNT_TARGET", f"this server has no {clip(target)} for {domain.name}; it has {known}"
            )
        served = self._models[target]
        asked = {"endpoint": served.endpoint, "model": served.model, "max_requests": served.max_requests}
        return {"target": MODEL, **asked}

    def _model_words(self) -> dict[str, str]:
        return {
            target: f"{each.name} ({each.model}, at most {each.max_requests:,} requests)"
            for target, each in self._models.items()
        }


def why_unusable(domain: Domain) -> Refusal | None:
    """A domain may need an extra that is not installed."""
    try:
        domain.scenarios(None, None)
    except Refusal as refusal:
        return refusal
    return None


def _bundled(domain: Domain) -> dict[str, str]:
    return {name: name for name in targets_of(domain)}


def _check(served: ServedModel) -> None:
    if not re.fullmatch(r"[\w.-]{1,64}", served.name, re.ASCII):
        raise Refusal("WEB_START", "--model takes first a name of up to 64 letters, digits or any of . - _")
    if served.max_requests is None:
        raise Refusal("WEB_START", "--model needs --model-max-requests")
    options = ModelOptions(served.endpoint, served.model, served.max_requests, None, None, None, None)
    try:
        options.settled(_MODEL_DOMAIN, repeats=1)
    except Refusal as refusal:
        raise Refusal("WEB_START", f"--model {served.name}: {refusal.findings[0].message}") from None
