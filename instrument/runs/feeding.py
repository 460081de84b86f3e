"""Feed response files through intake and marking into the log, in order, however many jobs mark them."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

from instrument.core import progress
from instrument.core.findings import Finding
from instrument.core.parallel import ordered_map
from instrument.readers.totals import total_row
from instrument.runs.attempt_log import AttemptLog, Batch, mark_batch
from instrument.runs.intake import Intake, Matched
from instrument.runs.key_sources import ResponseFile
from instrument.runs.mismatches import Mismatches
from instrument.runs.model import Attempt
from instrument.runs.protocols import ProtocolWatch
from instrument.runs.read_ahead import batches
from instrument.runs.remarks import Remarks, row_findings
from instrument.runs.responses import open_responses
from instrument.runs.shared_items import SharedItems
from instrument.runs.supplied import Format, Supplied

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True)
class _Waiting:
    file: ResponseFile
    matched: Matched
    batch: Batch


class Feeder:
    def __init__(
        self, log: AttemptLog, intake: Intake, watch: ProtocolWatch, remarks: Remarks, mismatches: Mismatches
    ) -> None:
        self._mismatches = mismatches
        self._folders: dict[str, SharedItems] = {}
        self.formats: list[Format] = []
        self.positional_rows: list[int] = []
        """For each file, how many rows it has if they meet a bank's items by position, and else 0."""
        self.totals: list[Finding] = []
        """Apart from the remarks on rows, whose order must not depend on the jobs."""
        self._log, self._intake, self._watch, self._remarks = log, intake, watch, remarks
        self._waiting: deque[_Waiting] = deque()

    def feed(self, files: Iterable[ResponseFile], jobs: int, executor: "Executor | None") -> None:
        with (
            closing(self._batches(files)) as tasks,
            closing(ordered_map(mark_batch, tasks, jobs=jobs, executor=executor)) as marked,
        ):
            for results in marked:
                waiting = self._waiting.popleft()
                attempts = self._log.enter_marked(waiting.batch, results)
                for (row, response), attempt in zip(waiting.matched, attempts, strict=True):
                    self._watch.see(response.item_id, row.prompt)
                    self._mismatches.see(row, response)
                    if row.member and not waiting.file.hints.worker_named:
                        self._see_member(waiting.file.path, row.member, row, response.item_id)
                    is_usual = not (response.repeated or response.unreadable) and row.invalidated is None
                    if not is_usual or attempt.work_unit_digest is None:
                        self._remark(waiting.file.path, row, attempt)

    def doubts(self) -> Iterator[Finding]:
        """Once every file has been fed."""
        yield from self._mismatches.findings()
        for shared in self._folders.values():
            yield from shared.findings()
        for form in self.formats:
            yield from form.doubts

    def _see_member(self, folder: str, member: str, row: Supplied, item_id: str | None) -> None:
        if folder not in self._folders:
            self._folders[folder] = SharedItems(self._log.units)
        # The record holds no path.
        name = member.removeprefix(folder.rstrip("/") + "/")
        self._folders[folder].see(name, row, item_id)

    def _remark(self, file: str, row: Supplied, attempt: Attempt) -> None:
        response = attempt.response
        shares_worker = self._intake.first_source(response.worker) != response.source
        for finding in row_findings(row, attempt, shares_worker=shares_worker):
            self._remarks.add(
                finding.placed(item_id=response.item_id, file=row.member or file, line=row.line)
            )

    def _batches(self, files: Iterable[ResponseFile]) -> Generator[Batch, None, None]:
        for source, file in enumerate(files, 1):
            for matched in self._matched(source, file):
                batch = self._log.batch([response for _, response in matched])
                self._waiting.append(_Waiting(file, matched, batch))
                yield batch

    def _matched(self, source: int, file: ResponseFile) -> Iterator[Matched]:
        last = Supplied(None)
        with open_responses(file.path, file.hints) as (form, rows):
            for batch in batches(progress.counted(rows, "grading")):
                yield self._intake.responses(source, batch)
                last = batch[-1]
        self.formats.append(form)
        by_position = form.by_position and not file.hints.own_keys
        self.positional_rows.append(self._intake.rows_by_position if by_position else 0)
        # A response to an item of the bank is no total, unless that item looks like one itself.
        if last.item_id not in self._log.units.positions or self._remarks.counts["TOTAL_ROW"]:
            self.totals += total_row(last.item_id, last.member or file.path, last.line)
        yield from self._intake.end_file(source)
