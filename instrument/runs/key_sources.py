"""Where a run's keys come from: a bank, a log given as the bank, or the response files themselves."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import IO, Any

import msgspec

from instrument.answers.editions import LATEST, Edition
from instrument.banks.verification import Bank
from instrument.core import progress
from instrument.core.findings import Finding, Refusal, Severity, clip
from instrument.core.sealed import Rows
from instrument.core.strict_json import canonical
from instrument.core.text import storable
from instrument.datasets.entries import as_manifest
from instrument.datasets.roles import Choices
from instrument.runs.model import Unit
from instrument.runs.read_ahead import read_ahead
from instrument.runs.remarks import Remarks
from instrument.runs.responses import Hints, open_responses
from instrument.runs.supplied import Format, Supplied
from instrument.runs.targets import is_key_of
from instrument.runs.unit_store import UnitStore
from instrument.runs.units import Units, make_unit, open_units

_GIVE_BANK = "give the keys first, as in `instrument grade BANK RESPONSES --out RUN`"


@dataclass(frozen=True)
class ResponseFile:
    path: str
    hints: Hints
    key_fields: Mapping[str, str] = field(default_factory=dict)
    """The fields that its own keys were read from."""


class Keys:
    """A run's items, written to `stream` as they are read."""

    def __init__(self, stream: IO[bytes], edition: Edition | None, remarks: Remarks) -> None:
        self.units, self.rows = UnitStore(), Rows(stream)
        self.edition = edition or LATEST
        self.about: dict[str, str] = {}
        self.fields: Mapping[str, str] = {}
        self.notes: tuple[Finding, ...] = ()
        self.bank: Bank | None = None
        self.position_keys = False
        self.numbered = False
        """A row without an id answers the item whose id is its position from 1, wherever that item stands."""
        self._asked, self._remarks = edition, remarks

    def read_bank(self, file: str, choices: Choices, responses: Sequence[ResponseFile]) -> None:
        choices = replace(choices, response_id=_id_field(responses[0]) if responses else None)
        is_log = choices.key in (None, "target") and _is_log(file)
        with self._open_log(file) if is_log else open_units(file, choices, self._asked) as found:
            self._store(found, file, may_repeat=is_log)
        self.fields, self.notes, self.bank = found.fields, found.notes, found.bank

    def read_own(self, file: ResponseFile, choices: Choices) -> ResponseFile:
        """Gives the file as its responses must be read, so that each meets the key of its own row."""
        self.numbered = True
        names = ({"id": choices.id} if choices.id else {}) | dict(file.hints.names)
        hints = replace(file.hints, names=names, own_keys=True)
        form = _own_format(file.path, hints)
        if form.has_targets:
            if choices.key not in (None, "target"):
                message = f"a log's own keys are its targets, so omit --key-field, or {_GIVE_BANK}"
                raise Refusal("FILE_FORMAT", message, file=file.path)
            opened = self._open_log(file.path)
        else:
            own = replace(choices, id=form.fields.get("id"), responses=(form.fields["response"],))
            opened = open_units(file.path, own, self._asked)
        with opened as found:
            self._store(found, file.path, may_repeat=True)
        self.notes += found.notes
        if form.by_position and "id" in found.fields:
            hints = replace(hints, names=names | {"id": found.fields["id"]})
        return ResponseFile(file.path, hints, found.fields)

    @contextmanager
    def _open_log(self, file: str) -> Iterator[Units]:
        with open_responses(file) as (form, rows):
            units = filter(None, map(self._unit_of, rows))
            yield Units(units, self.edition, {"format": form.name}, form.doubts, fields={"key": "target"})

    def _unit_of(self, row: Supplied) -> Unit | None:
        targets = row.targets or (row.target,)
        if row.unreadable and targets[0] is None:
            return None
        if row.item_id is not None:
            name = storable(row.item_id)
        elif row.position is not None:
            name, self.numbered = str(row.position + 1), True
        else:
            return None
        unit = make_unit(name, targets[0], row.question, row.choices, row.labels, self.edition)
        return msgspec.structs.replace(unit, other_keys=tuple(storable(each) for each in targets[1:] if each))

    def _store(self, found: Units, file: str, *, may_repeat: bool) -> None:
        self.edition, self.about = found.edition, self.about or found.about
        self.position_keys |= found.position_keys
        for unit in progress.counted(read_ahead(found.units), "reading keys"):
            row = canonical(unit)
            if not self.units.add(unit.id, row):
                self._check_repeat(unit, file, may_repeat)
                continue
            if unit.key_fault:
                unusable = Finding("KEY_UNUSABLE", unit.key_fault, Severity.REVIEW, clip(unit.id, 200), file)
                self._remarks.add(unusable)
            self.rows.add(row)
        for finding in found.totals:
            self._remarks.add(finding)

    def _check_repeat(self, unit: Unit, file: str, may_repeat: bool) -> None:
        place: dict[str, Any] = {"item_id": clip(unit.id, 200), "file": file}
        if not may_repeat:
            message = "an earlier item has the same id, so a response could be for either; see --id-field"
            raise Refusal("DUPLICATE_ITEM_ID", message, **place)
        if conflict := _conflict(self.units.at(self.units.positions[unit.id])[0], unit):
            message = (
                f"{conflict}, as with shuffled choices or another task. Grade each file alone; "
                "if the ids repeat within one, name another field with --id-field"
            )
            raise Refusal("TARGET_DIFFERS", message, **place)


def _conflict(earlier: Unit, unit: Unit) -> str | None:
    if not (earlier.key and unit.key):
        return None
    if not (is_key_of(earlier, unit.key) and earlier.other_keys == unit.other_keys):
        return f"the key is `{clip(unit.key)}` here, and `{clip(earlier.key)}` in an earlier row with this id"
    if earlier.choices and unit.choices and earlier.choices != unit.choices:
        return "the choices are not those of an earlier row with this id"
    return None


def _can_be_read_twice(file: str) -> bool:
    return file != "-" and (os.path.isfile(file) or os.path.isdir(file) or not os.path.exists(file))


def _id_field(file: ResponseFile) -> str | None:
    if _can_be_read_twice(file.path):
        with suppress(Refusal), open_responses(file.path, file.hints) as (form, _):
            return form.fields.get("id") if form.name == "rows" else None
    return file.hints.names.get("id")


def _is_log(file: str) -> bool:
    if _can_be_read_twice(file) and not as_manifest(file):
        # Whatever is wrong with the file is told when it is read as a data set.
        with suppress(Refusal), open_responses(file) as (form, _):
            return form.has_targets
    return False


def _own_format(file: str, hints: Hints) -> Format:
    if not _can_be_read_twice(file):
        message = "keys and responses cannot both be read from one pipe; save it to a file"
        raise Refusal("FILE_FORMAT", message, file=file)
    try:
        with open_responses(file, hints) as (form, _):
            if form.has_targets or form.name == "rows":
                return form
    except Refusal as refusal:
        if refusal.code != "LAYOUT_UNKNOWN":
            raise
        message = f"{refusal.findings[0].message}. If the file holds only keys, {_GIVE_BANK}"
        raise Refusal("LAYOUT_UNKNOWN", message, file=file) from None
    raise Refusal("LAYOUT_UNKNOWN", f"{form.name} results hold no keys; {_GIVE_BANK}", file=file)
