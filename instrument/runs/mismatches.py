"""Signs that responses do not fit their keys, which show only while the supplied rows are at hand."""

import re
from collections.abc import Iterator

from instrument.core.findings import Finding, Severity, clip
from instrument.runs.key_sources import Keys
from instrument.runs.model import Response, Unit
from instrument.runs.supplied import Supplied

# Takes `2`, `Answer: 2.` and `\boxed{2}`; leaves `12` and `0.2`.
_LAST_DIGIT = re.compile(r"(?<![\w.,/])([0-9])\W*\Z")
_ENDING_CHARACTERS = 20
_DIGIT_SHARE = 0.1


class Mismatches:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._attempts = self._digits = 0
        self._other_question: str | None = None
        self._counts_from_0 = False

    def see(self, row: Supplied, response: Response) -> None:
        self._attempts += 1
        keys = self._keys
        # A log's rows are checked by their targets.
        asked = row.question if row.item_id is None and row.target is None else None
        position = keys.units.positions.get(response.item_id or "")
        if position is None:
            bank_lacks_ids = "key" in keys.fields and "id" not in keys.fields
            self._counts_from_0 |= bank_lacks_ids and row.item_id == "0"
        elif asked or keys.position_keys:
            unit = keys.units.at(position)[0]
            self._digits += keys.position_keys and _ends_in_position(response.text or "", unit)
            if not self._other_question and asked and unit.question and not _are_alike(asked, unit.question):
                self._other_question = unit.id

    def findings(self) -> Iterator[Finding]:
        if self._digits > _DIGIT_SHARE * self._attempts:
            message = (
                f"the keys are positions of options and were read as letters, but {self._digits:,} of "
                f"{self._attempts:,} responses end in a digit. If the model answers with a position, "
                "give --key-form plain"
            )
            yield Finding("KEY_FORM_ASSUMED", message, Severity.REVIEW)
        if self._other_question:
            message = (
                f"rows without an id go by position, but the row for item {clip(self._other_question)} has "
                "another question, so the scores may be wrong. Name the ids with --id-field and "
                "--response-id-field"
            )
            yield Finding("RESPONSE_COUNT", message, Severity.REVIEW)
        if self._counts_from_0:
            message = (
                "the bank has no ids, so its items count from 1, but the responses count from 0. "
                "Each then meets the key of the row before: give the bank the same ids"
            )
            yield Finding("RESPONSE_COUNT", message, Severity.REVIEW)


def _ends_in_position(text: str, unit: Unit) -> bool:
    found = _LAST_DIGIT.search(text[-_ENDING_CHARACTERS:])
    return bool(found and unit.choices and found[1] not in unit.choices)


def _are_alike(one: str, other: str) -> bool:
    """Either may have been wrapped in instructions."""
    one, other = "".join(one.split()), "".join(other.split())
    return one in other or other in one
