"""Match supplied rows with items, workers and attempt numbers. Nothing is merged or dropped."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from instrument.answers.edition2.keys import stated as stated_key
from instrument.core import limits
from instrument.core.findings import clip
from instrument.core.strict_json import canonical
from instrument.core.text import storable
from instrument.runs.attempt_log import AttemptLog
from instrument.runs.model import UNKNOWN_WORKER, Response
from instrument.runs.read_ahead import batches
from instrument.runs.supplied import Supplied
from instrument.runs.targets import is_key_of

DEFAULT_WORKER = "default"
_NAME_CHARACTERS = 250


Matched = list[tuple[Supplied, Response]]


class Intake:
    def __init__(
        self,
        log: AttemptLog,
        worker: str | None,
        named_after: Sequence[str] = (),
        *,
        renames: bool = False,
        numbered: bool = False,
    ) -> None:
        """`named_after` stand in for `worker`, one a file. With `renames`, for the rows' own too."""
        self._log, self._worker, self._numbered = log, worker or DEFAULT_WORKER, numbered
        self._named_after, self._renames = named_after, renames
        self._worker_numbers: dict[str, int] = {}
        self._first_sources: dict[str, int] = {}
        self._stated: set[int] = set()
        # The attempts so far, by worker and item, where the log may not have counted them all yet.
        self._ahead: dict[tuple[str, int], int] = {}
        self._given = 0
        # For the present file: the name that its rows give, and the worker whom that stands for.
        self._file_workers: dict[str | None, str] = {}
        self._orphans: list[Supplied] = []
        self.rows_by_position = 0
        """How many rows the present file has, if they go by position."""

    def responses(self, source: int, rows: Iterable[Supplied]) -> Matched:
        """Of a batch of rows. Batches must be entered in the log in the order in which they were given."""
        self._forget_entered()
        found = []
        for row in rows:
            if row.position is not None:
                self.rows_by_position = row.position + 1
            if row.unreadable is not None and row.worker is None:
                self._orphans.append(row)
                continue
            worker = self._file_workers.get(row.worker) or self._new_worker(source, row.worker)
            if row.samples and not self._wants_literal(row):
                found += [(each, self._response(source, each, worker)) for each in row.samples]
            else:
                found.append((row, self._response(source, row, worker)))
        return found

    def end_file(self, source: int) -> Iterator[Matched]:
        """The unreadable rows that name no worker. They count against the file's, if it has just one."""
        workers = set(self._file_workers.values()) or {self._new_worker(source, None)}
        owner = UNKNOWN_WORKER if len(workers) > 1 else workers.pop()
        orphans = self._orphans
        self._file_workers, self._orphans, self.rows_by_position = {}, [], 0
        for batch in batches(orphans):
            self._forget_entered()
            yield [(row, self._response(source, row, owner)) for row in batch]

    def first_source(self, worker: str) -> int | None:
        return self._first_sources.get(worker)

    def _new_worker(self, source: int, written: str | None) -> str:
        usual = self._named_after[source - 1] if self._named_after else self._worker
        worker = written or usual
        if self._renames and written:
            # A file of several workers keeps them apart.
            worker = f"{usual}/{written}" if self._file_workers else usual
        worker = self._file_workers[written] = clip(storable(worker), _NAME_CHARACTERS)
        self._first_sources.setdefault(worker, source)
        return worker

    def _wants_literal(self, row: Supplied) -> bool:
        units = self._log.units
        position = units.positions.get(self._item_id(row) or "")
        return position is not None and (self._log.options.kind or units.at(position)[0].kind) == "literal"

    def _response(self, source: int, row: Supplied, worker: str) -> Response:
        self._given += 1
        name, positions = row.item_id, self._log.units.positions
        if name not in positions:
            name = self._item_id(row)
        position = positions.get(name or "")
        earlier = 0 if position is None else self._count_attempt(worker, position)
        stated = row.attempt if row.attempt is not None and 0 <= row.attempt <= limits.LAST_ATTEMPT else None
        text, unreadable = None if row.text is None else storable(row.text), row.unreadable
        # JSON may take six bytes for a character, and the stored row must be readable again.
        if text and len(text) > limits.RESPONSE_BYTES // 6 and len(canonical(text)) > limits.RESPONSE_BYTES:
            text, unreadable = None, f"the response takes more than {limits.RESPONSE_BYTES:,} bytes"
        has_target = row.target is not None or row.targets is not None
        return Response(
            name,
            worker,
            earlier + 1 if stated is None else stated,
            text,
            error=None if row.error is None else clip(storable(row.error), 2_000),
            unreadable=None if unreadable is None else clip(storable(unreadable), 2_000),
            cut_off=row.cut_off,
            repeated=position is not None and self._repeats(worker, position, stated, earlier),
            harness_correct=row.harness_correct,
            source=source,
            line=row.line,
            other_target=self._other_target(row, position) if has_target and position is not None else None,
        )

    def _other_target(self, row: Supplied, position: int) -> str | None:
        unit, targets = self._log.units.at(position)[0], row.targets or (row.target or "",)
        if not (unit.key and targets[0].strip()) or any(is_key_of(unit, storable(each)) for each in targets):
            return None
        return clip(storable(stated_key(targets[0])), _NAME_CHARACTERS)

    def _count_attempt(self, worker: str, position: int) -> int:
        """Gives how many came before it."""
        earlier = self._ahead.get((worker, position)) or self._entered(worker, position)
        self._ahead[worker, position] = earlier + 1
        return earlier

    def _entered(self, worker: str, position: int) -> int:
        tally = self._log.tally.workers.get(worker)
        return tally.attempts_by_item[position] if tally else 0

    def _forget_entered(self) -> None:
        waiting = self._given - self._log.rows.count
        if not waiting:
            self._ahead.clear()
        elif len(self._ahead) > 4 * waiting:
            self._ahead = {cell: count for cell, count in self._ahead.items() if count > self._entered(*cell)}

    def _item_id(self, row: Supplied) -> str | None:
        known = self._log.units.positions
        name = None if row.item_id is None else storable(row.item_id)
        if name is not None:
            return name if name in known else clip(name.strip(), _NAME_CHARACTERS)
        if row.position is None:
            return None
        if self._numbered:
            return str(row.position + 1)
        return self._ids[row.position] if 0 <= row.position < len(known) else None

    @cached_property
    def _ids(self) -> list[str]:
        return list(self._log.units.positions)

    def _repeats(self, worker: str, position: int, stated: int | None, earlier: int) -> bool:
        if stated is None:
            return earlier > 0
        # One integer for the three, since a million tuples would not fit.
        number = self._worker_numbers.setdefault(worker, len(self._worker_numbers))
        cell = number * len(self._log.units) + position
        before = len(self._stated)
        self._stated.add(stated * limits.RUN_CELLS * 2 + cell)
        return len(self._stated) == before
