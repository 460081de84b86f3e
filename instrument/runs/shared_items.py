"""Notice that the files of one folder or zip answer the same items, as those of several models do."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from instrument.core.findings import Finding, Severity
from instrument.readers.shards import listed
from instrument.runs.supplied import Supplied
from instrument.runs.unit_store import UnitStore

# This many rows of each file are remembered, so that memory does not grow with the files' length.
_SAMPLE_ROWS = 20


class SharedItems:
    """Of one folder or zip. Rows that name their model, or give another attempt number, are no sign."""

    def __init__(self, units: UnitStore) -> None:
        self._units = units
        self._first_members: dict[int, str] = {}
        self._sampled: Counter[str] = Counter()
        self._met_again: dict[tuple[str, str], set[int]] = defaultdict(set)

    def see(self, member: str, row: Supplied, item_id: str | None) -> None:
        if row.worker is not None or not (asked := row.item_id or self._content(item_id)):
            return
        mark = hash((asked, row.attempt))
        first = self._first_members.get(mark)
        if first is None and self._sampled[member] < _SAMPLE_ROWS:
            self._first_members[mark] = member
            self._sampled[member] += 1
        elif first is not None and first != member:
            self._met_again[first, member].add(mark)

    def findings(self) -> Iterator[Finding]:
        """One at most. The shards of one model may share a few questions."""
        for (first, other), marks in self._met_again.items():
            if 2 * len(marks) > self._sampled[first]:
                message = (
                    f"{listed([first, other])} answer the same items, and were counted as one model. If each "
                    "is another model's, give the files one by one, with --worker-from-file"
                )
                yield Finding("RESPONSE_REPEATED", message, Severity.REVIEW)
                return

    def _content(self, item_id: str | None) -> tuple[object, ...] | None:
        """Positions run on from file to file, so without an id only its content tells the item."""
        if (position := self._units.positions.get(item_id or "")) is None:
            return None
        unit = self._units.at(position)[0]
        return (unit.question, unit.choices, unit.key) if unit.question else None
