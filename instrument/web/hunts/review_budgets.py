"""Model reviews under two more budgets: the organization's and the platform's."""

import os
import threading
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from instrument.core.findings import Refusal
from instrument.core.outputs import exclusive
from instrument.hunts.reviews.conditions import key_variable, micro_units, money, require
from instrument.hunts.reviews.ledger import Ledger
from instrument.hunts.reviews.reviewing import Review, review
from instrument.hunts.stored_hunt import Hunt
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


_Spending = dict[Path, int]
"""By the path of a ledger."""


class Reviewer:
    """What has been spent is read from the hunts' own ledgers."""

    def __init__(self, settings: ReviewSettings, accounts: Accounts, root: Path) -> None:
        self._settings, self._accounts, self._root = settings, accounts, root
        self._platform_budget = micro_units(settings.budget or "0", "--review-budget")
        self._lock = threading.Lock()

    def obstacles(self, member: Member) -> list[str]:
        """Everything that a review still needs."""
        return [name for name, holds in self._conditions(member, self._spending()).items() if not holds]

    def _conditions(self, member: Member, spending: _Spending | None) -> dict[str, bool]:
        if spending is None:
            return {"every review ledger on the server to be readable": False}
        settings, variable = self._settings, key_variable(self._settings.endpoint)
        organization, platform = self._left(member, spending)
        return {
            "the role operator": member.is_at_least("operator"),
            f"a key in {variable}": bool(os.environ.get(variable)),
            "--review-enable": settings.enable,
            "a confirmed spending limit at the provider": settings.provider_limit_confirmed,
            "the model's prices": bool(settings.input_price and settings.output_price),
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
