"""Read a run's folder, checking every digest, binding and total before anything is shown."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import msgspec

from instrument.answers.editions import FIRST, Edition, edition_called
from instrument.answers.options import Options
from instrument.core import progress
from instrument.core.digests import digest, digest_bytes
from instrument.core.files import StrPath
from instrument.core.findings import Refusal, clip
from instrument.core.releases import Work, running_digest
from instrument.core.sealed import SealedFolder, open_sealed, read_record
from instrument.core.strict_json import canonical, load_row
from instrument.readers.sealed_rows import sealed_rows
from instrument.runs.attempt_log import ATTEMPTS, ITEMS, OPTIONS_DIGEST, attempt_id
from instrument.runs.model import PREFIX, Attempt, State, Unit
from instrument.runs.tally import Tally, summary_as_stored
from instrument.runs.unit_store import UnitStore

T = TypeVar("T")
_FIRST_OPTIONS = frozenset(("bank", "responses", "departures"))
_read_unit, _read_attempt = msgspec.json.Decoder(Unit).decode, msgspec.json.Decoder(Attempt).decode


@dataclass(frozen=True)
class StoredRun:
    """A run that has passed its checks. That shows that it is whole, not that its verdicts are right."""

    sealed: SealedFolder
    units: UnitStore
    tally: Tally
    edition: Edition
    options: Options

    @property
    def run_digest(self) -> str:
        return PREFIX + self.sealed.digest

    def attempts(self) -> Iterator[tuple[int, Attempt]]:
        """Each attempt with its line, read afresh. Refuses at the end if the file has changed meanwhile."""
        return ((line, attempt) for line, attempt, _ in _rows(self.sealed, ATTEMPTS, _read_attempt))

    def unit_of(self, attempt: Attempt) -> Unit | None:
        position = _position(self.units, attempt)
        return None if position is None else self.units.at(position)[0]


def open_run(
    folder: StrPath, *, expect: str | None = None, watch: Callable[[Attempt, int | None], None] | None = None
) -> StoredRun:
    """Open a run, or refuse it. `expect` is its digest as published elsewhere.

    `watch` is given each attempt and the position of its item, which saves reading them all again.
    """
    _check_not_upload(folder)
    sealed = open_sealed(folder, "run", expect)
    edition = _edition(sealed)
    options = _options(sealed, edition)
    _check_options_unchanged(sealed)
    units = _units(sealed, edition)
    tally = Tally(len(units))
    rows = progress.counted(
        _rows(sealed, ATTEMPTS, _read_attempt), "checking", sealed.record["files"][ATTEMPTS]["count"]
    )
    for number, (line, attempt, _) in enumerate(rows, 1):
        position = _position(units, attempt)
        if fault := _binding_fault(attempt, number, None if position is None else units.at(position)[1]):
            raise Refusal(
                "RUN_BINDING", fault, item_id=attempt.response.item_id, file=sealed.path(ATTEMPTS), line=line
            )
        tally.add(attempt, position)
        if watch:
            watch(attempt, position)
    for worker, each in tally.known_workers():
        if not all(each.attempts_by_item):
            message = f"the worker {clip(worker)} has no attempt at some item, not even a missing one"
            raise Refusal("RUN_BINDING", message, file=sealed.path(ATTEMPTS))
    sealed.check_summary(summary_as_stored(tally.to_json(), sealed.record["summary"]))
    return StoredRun(sealed, units, tally, edition, options)


def _check_not_upload(folder: StrPath) -> None:
    match read_record(folder).fields:
        case {"kind": "audit"}:
            held = "an uploaded data set, and no run; `instrument audit` reads its data file"
        case {"kind": "judgement"}:
            held = "uploaded transcripts, and no run; `instrument hunt judge` reads its files"
        case _:
            return
    raise Refusal("SCHEMA_VERSION", f"the folder holds {held}", file=os.fspath(folder))


def _edition(sealed: SealedFolder) -> Edition:
    """A run that names no rules is from before there was a second edition."""
    try:
        return edition_called(sealed.record["options"].get("rules", FIRST.name))
    except Refusal as refusal:
        raise sealed.fault(refusal.code, refusal.findings[0].message, ("options", "rules")) from None


def _options(sealed: SealedFolder, edition: Edition) -> Options:
    stored = sealed.record["options"].get
    try:
        return Options.read(edition, stored("kind"), stored("tolerance"), stored("require_marker", False))
    except Refusal as refusal:
        raise sealed.fault("RECORD_SHAPE", refusal.findings[0].message, ("options",)) from None


def _check_options_unchanged(sealed: SealedFolder) -> None:
    """Only the first release wrote no digest of the options. Its runs have three, and name other code."""
    record = sealed.record
    has_first_options = record["options"].keys() <= _FIRST_OPTIONS
    names_other_code = record["code_sha256"] != running_digest(Work.RUN)
    if OPTIONS_DIGEST not in record and has_first_options and names_other_code:
        return
    if record.get(OPTIONS_DIGEST) != digest(record["options"]):
        message = (
            f"`{OPTIONS_DIGEST}` is missing or is not the digest of the options, so the record was edited"
        )
        raise sealed.fault("RECORD_DIGEST", message, ("options",))


def _units(sealed: SealedFolder, edition: Edition) -> UnitStore:
    units = UnitStore()
    for line, unit, row in _rows(sealed, ITEMS, _read_unit):
        if unit.kind not in edition.kinds:
            message = f"the rules {edition.name} have no kind of key called {clip(unit.kind)}"
            raise Refusal("RECORD_SHAPE", message, file=sealed.path(ITEMS), line=line)
        if not units.add(unit.id, row):
            raise Refusal(
                "DUPLICATE_ITEM_ID", "an earlier item has the same id", file=sealed.path(ITEMS), line=line
            )
    return units


def _position(units: UnitStore, attempt: Attempt) -> int | None:
    return None if attempt.response.item_id is None else units.positions.get(attempt.response.item_id)


def _binding_fault(attempt: Attempt, number: int, unit_digest: str | None) -> str | None:
    if attempt.attempt_id != attempt_id(number):
        return f"the attempt is {clip(attempt.attempt_id)}; expected {attempt_id(number)}"
    if attempt.result_manifest_digest != PREFIX + digest_bytes(canonical(attempt.response)):
        return "the result is bound to another response than this one"
    if attempt.work_unit_digest != unit_digest:
        return "the result is bound to another work unit than this run's"
    if unit_digest is None and attempt.result.state is not State.RESULT_MANIFEST_ERROR:
        return "the attempt has a verdict, but no item"
    return None


def _rows(sealed: SealedFolder, name: str, decode: Callable[[bytes], T]) -> Iterator[tuple[int, T, bytes]]:
    return sealed_rows(sealed, name, partial(_decoded, decode))


def _decoded(decode: Callable[[bytes], T], row: bytes) -> tuple[T, bytes]:
    try:
        value = decode(row)
        # Only a row that was saved again needs the strict reader, which sees a repeated key.
        return value, row if canonical(value) == row else load_row(row, "RECORD_SHAPE")[1]
    except (ValueError, RecursionError) as error:
        # If the row is no JSON at all, the strict reader names the cause.
        load_row(row, "RECORD_SHAPE")
        raise Refusal("RECORD_SHAPE", f"the row cannot be read: {clip(str(error), 120)}") from None
