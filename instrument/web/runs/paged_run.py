"""A validated run, from which any page of attempts is quick to get."""

import threading
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from instrument.readers import lines
from instrument.runs.attempt_log import ATTEMPTS
from instrument.runs.model import Attempt, State
from instrument.runs.run_report import RunReport
from instrument.runs.stored_run import open_run
from instrument.web.filters import PAGE_ROWS

_STATES = list(State)


class PagedRun:
    """A validated run, with the state of each attempt so that any page of any filter is one scan away."""

    def __init__(self, folder: Path) -> None:
        self.report = RunReport(open_run(folder))
        self.overview = self.report.overview()
        self._states = bytes(_STATES.index(attempt.result.state) for _, attempt in self.report.run.attempts())
        self._lock = threading.Lock()

    def page(self, number: int, state: str | None) -> tuple[list[dict[str, Any]], int]:
        """The rows of a page, from 1, and how many rows the filter has in all."""
        wanted = {index for index, each in enumerate(_STATES) if state in (None, each)}
        orders = (order for order, found in enumerate(self._states, 1) if found in wanted)
        chosen = set(islice(orders, (number - 1) * PAGE_ROWS, number * PAGE_ROWS))
        with open(self.report.run.sealed.path(ATTEMPTS), "rb") as stream:
            numbered = enumerate(islice(lines.rows(stream), max(chosen, default=0)), 1)
            found = [
                (order, msgspec.json.decode(row, type=Attempt))
                for order, (_, row) in numbered
                if order in chosen
            ]
        # The work units are read through one file position.
        with self._lock:
            return [self.report.row(*each) for each in found], sum(map(self._states.count, wanted))
