"""A value with ± in it is built once for each way that its signs can be taken."""

from collections.abc import Iterable
from itertools import product

from instrument.answers.maths import bounds
from instrument.answers.maths.allowance import Unreadable


class Signs:
    """One way. `lower` says of each ± or ∓ in turn whether its lower sign is taken. By default none is."""

    def __init__(self, lower: Iterable[bool] = ()) -> None:
        self._lower = iter(lower)
        self._met: list[str] = []

    def is_minus(self, sign: str) -> bool:
        if sign in ("+", "-"):
            return sign == "-"
        self._met.append(sign)
        return next(self._lower, False) == (sign == "±")

    def other_ways(self) -> list["Signs"]:
        """With ∓ among the signs met, they change together. Otherwise each is taken as free."""
        count = len(self._met)
        if count > bounds.PLUS_MINUS_SIGNS:
            raise Unreadable(f"one value has more than {bounds.PLUS_MINUS_SIGNS} ± signs")
        if "∓" in self._met:
            return [Signs([True] * count)]
        return [Signs(lower) for lower in product((False, True), repeat=count) if any(lower)]
