"""One page of an audit's rows or a judgement's transcripts."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TypeVar

from instrument.web.filters import Filters, check_known

Row = TypeVar("Row")


def one_page(
    rows: Sequence[Row],
    filters: Filters,
    states: Sequence[StrEnum],
    state_of: Callable[[Row], StrEnum],
) -> tuple[Sequence[Row], int]:
    """The rows of a page, in the order of `states`, and how many the filter has in all."""
    check_known("state", filters.state, states)
    wanted = [filters.state] if filters.state else states
    matching = [row for state in wanted for row in rows if state_of(row) == state]
    return filters.cut(matching), len(matching)
