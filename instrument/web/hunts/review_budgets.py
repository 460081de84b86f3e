"""Model reviews under two more budgets: the organization's and the platform's."""

import os
import threading
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from instrument.core.findings import Refusal
from instrument.core.outputs import exclusive
from instrument.hunts.reviews.conditions import (
    Terms,
    chosen_endpoint,
    key_variable,
    micro_units,
    money,
    require,
    token_limit,
)
from instrument.hunts.reviews.ledger import Ledger
from instrument.hunts.reviews.messages import Question
from instrument.hunts.reviews.reviewing import Review, review
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.trials import Trial
from instrument.web.people.accounts import Accounts, Member


@dataclass(frozen=True)
class ReviewSettings:
    """Set at start-up, so that no request chooses where a key is sent. `budget` is the platform's."""

    enable: bool = False
    budget: str | None = None
    provider_limit_confirmed: bool = False
    input_price: str | None = None
    output_price: str | None = None
    endpoint: str | None = None
    model: str | None = None


@dataclass(frozen=True)
class Budget:
    """An organization's, as decimal text."""

    whole: str
    left: str


@dataclass(frozen=True)
class Prospect:
    """What a member is told before asking for a review."""

    budget: Budget | None
    obstacle: str | None = None
    most_cost: str | None = None


_Spending = dict[Path, int]
"""By the path of a ledger."""


class Reviewer:
    """What has been spent is read from the hunts' own ledgers."""

    def __init__(self, settings: ReviewSettings, accounts: Accounts, root: Path) -> None:
        self._settings, self._accounts, self._root = settings, accounts, root
        self._platform_budget = micro_units(settings.budget or "0", "--review-budget")
        self._lock = threading.Lock()

    def budget(self, member: Member) -> Budget | None:
        spending = self._spending()
        return None if spending is None else self._budget(member, spending)

    def prospect(self, member: Member, hunt: Hunt, trial: Trial) -> Prospect:
        spending = self._spending()
        budget = None if spending is None else self._budget(member, spending)
        question = Question.about(trial.evidence, hunt.domain.events_field, token_limit(None))
        cost = self._most_cost(question)
        if cost is None:
            return Prospect(
                budget, "Model reviews are not set up on this server. Whoever runs it can do that."
            )
        if spending is None:
            return Prospect(budget, "Reviews are paused, since a record of what they cost cannot be read.")
        if not question.events:
            return Prospect(budget, "Nothing happened in this trial for a review to cite.")
        for left, whose in zip(
            self._left(member, spending), ("your organization's", "the server's"), strict=True
        ):
            if left < max(cost, 1):
                obstacle = f"A review may cost {money(cost)}, which {whose} budget does not cover."
                return Prospect(budget, f"{obstacle} Whoever runs the server can raise it.", money(cost))
        return Prospect(budget, None, money(cost))

    def _budget(self, member: Member, spending: _Spending) -> Budget:
        _, whole = self._accounts.organizations()[member.organization]
        left, _ = self._left(member, spending)
        return Budget(money(whole), money(max(left, 0)))

    def _most_cost(self, question: Question) -> int | None:
        """None unless the server's settings allow a review."""
        settings = self._settings
        try:
            require(self._server_conditions())
            prices = (
                micro_units(settings.input_price, "a price"),
                micro_units(settings.output_price, "a price"),
            )
            endpoint = chosen_endpoint(settings.endpoint, settings.model)
        except Refusal:
            return None
        return Terms(self._platform_budget, *prices).cost(*question.most_tokens(endpoint))

    def _server_conditions(self) -> dict[str, bool]:
        settings, variable = self._settings, key_variable(self._settings.endpoint)
        return {
            f"a key in {variable}": bool(os.environ.get(variable)),
            "--review-enable": settings.enable,
            "a confirmed spending limit at the provider": settings.provider_limit_confirmed,
            "the model's prices": bool(settings.input_price and settings.output_price),
            "--review-model": settings.endpoint is None or settings.model is not None,
        }

    def _conditions(self, member: Member, spending: _Spending | None) -> dict[str, bool]:
        if spending is None:
            return {"every review ledger on the server to be readable": False}
        organization, platform = self._left(member, spending)
        return {
            "the role operator": member.is_at_least("operator"),
            **self._server_conditions(),
            "budget left for the organization": organization > 0,
            "budget left for the platform": platform > 0,
        }

    def review(self, member: Member, hunt: Hunt, trial: str) -> Review:
        # One at a time, here and in any other server on this folder, so that two cannot spend the same money.
        with self._lock, exclusive(self._root):
            spending = self._spending()
            require(self._conditions(member, spending))
            assert spending is not None
            spent_here = spending.get(Ledger.of_hunt(hunt.sealed.folder).path, 0)
            budget = money(spent_here + min(self._left(member, spending)))
            return review(hunt.sealed.folder, trial, **asdict(replace(self._settings, budget=budget)))

    def _spending(self) -> _Spending | None:
        """None if any ledger cannot be read, since the total is then unknown."""
        try:
            return {file: Ledger(file).spent() for file in self._root.glob("*/*/reviews/ledger.json")}
        except Refusal:
            return None

    def _left(self, member: Member, spending: _Spending) -> tuple[int, int]:
        """For the organization, and for the platform."""
        home = self._root / str(member.organization)
        own = sum(cost for file, cost in spending.items() if file.is_relative_to(home))
        _, budget = self._accounts.organizations()[member.organization]
        return budget - own, self._platform_budget - sum(spending.values())
