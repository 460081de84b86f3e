"""Work units from a manifest, or from any data set that an audit reads."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

from instrument.answers.arguments import question_text
from instrument.answers.edition2.keys import stated
from instrument.answers.editions import FIRST, LATEST, Edition
from instrument.banks.language_registry import Pairing
from instrument.banks.manifest import Manifest
from instrument.banks.verification import Bank, stored_items, verify_manifest
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Finding, Refusal, Severity, clip
from instrument.core.releases import Drift
from instrument.core.text import storable
from instrument.datasets.entries import Entry, Source, as_manifest, open_dataset
from instrument.datasets.labels import LabelFields, label_fields, labels_of
from instrument.datasets.layouts.interface import RowKey, key_text
from instrument.datasets.option_keys import KeyForm
from instrument.datasets.roles import Choices
from instrument.datasets.row_fields import cell_text
from instrument.datasets.solution_endings import numbers_after_key
from instrument.datasets.stored_keys import StoredKeys
from instrument.languages.interface import Item
from instrument.readers.totals import total_row
from instrument.runs.model import Unit
from instrument.runs.protocols import frozen_edition
from instrument.runs.read_ahead import read_ahead

_FIRST_EDITION_QUESTION_CHARACTERS = 2_000


@dataclass(frozen=True)
class Units:
    units: Iterator[Unit]
    edition: Edition
    about: dict[str, str]
    """What the record says of the bank. It holds no path."""
    notes: tuple[Finding, ...] = ()
    bank: Bank | None = None
    """Set for a manifest that verified."""
    totals: list[Finding] = field(default_factory=list)
    """The finding on a total row, once all the units have been read."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The field that was used for each role. A manifest has none."""
    position_keys: bool = False
    """The keys were stored as the positions of options, and are now their letters."""


@dataclass(frozen=True)
class _Reading:
    """How the rows of one data set become units."""

    edition: Edition
    keys: StoredKeys
    labels: LabelFields = ()

    @classmethod
    def of(cls, source: Source, choices: Choices, edition: Edition) -> Self:
        """Edition 1 takes keys as they are written, and stores neither options nor labels."""
        layout, sample = source.layout, source.sample
        if edition is FIRST and choices.key_form not in (None, KeyForm.PLAIN):
            message = "edition 1 of the rules takes keys as they are written; omit --key-form or --rules"
            raise Refusal("GRADING_OPTION", message)
        if edition is FIRST or sample is None:
            return cls(edition, StoredKeys(layout))
        keys = source.stored_keys(choices)
        used = [*layout.roles.values(), *(keys.options.names if keys.options else ())]
        return cls(edition, keys, label_fields(sample, used, choices.labels))


def bank_units(manifest: StrPath, edition: Edition | None = None) -> Iterator[Unit]:
    with open_units(file_names(manifest)[0], Choices(), edition) as found:
        yield from found.units


@contextmanager
def open_units(file: str, choices: Choices, edition: Edition | None = None) -> Iterator[Units]:
    """With no `edition`, the units are for the one that a holdout froze, or else for the latest."""
    if manifest := as_manifest(file):
        yield _of_manifest(manifest, edition)
        return
    edition = edition or LATEST
    with open_dataset(file, replace(choices, first_edition=edition is FIRST)) as (source, entries):
        reading, roles = _Reading.of(source, choices, edition), source.layout.roles
        totals: list[Finding] = []
        units = _of_entries(entries, reading, file, totals)
        found = (*source.doubts, *_passed_over(source, choices), *reading.keys.notes)
        notes = tuple(each.placed(file=file) for each in found)
        options = {"options": ", ".join(reading.keys.options.names)} if reading.keys.options else {}
        positions = not {KeyForm.FROM_0, KeyForm.FROM_1}.isdisjoint(reading.keys.forms)
        about = {"format": source.layout.name}
        yield Units(
            units, edition, about, notes, totals=totals, fields={**roles, **options}, position_keys=positions
        )


def _passed_over(source: Source, choices: Choices) -> Iterator[Finding]:
    for note in source.passed_over():
        # Beside responses, an `answer` that is not the key is the model's.
        has_answer = source.sample is not None and "answer" in source.sample.key_candidates
        in_doubt = choices.responses is None and has_answer and _differs_from_answer(source)
        yield Finding(note.code, note.message, Severity.REVIEW if in_doubt else Severity.NOTE)


def _differs_from_answer(source: Source) -> bool:
    rows, key = source.sample.rows if source.sample else (), source.layout.roles["key"]
    pairs = ((cell_text(row.get("answer")), cell_text(row.get(key))) for row in rows)
    return any(answer and chosen and stated(answer) != stated(chosen) for answer, chosen in pairs)


def make_unit(
    item_id: str,
    key: str | None,
    question: str | None,
    choices: Sequence[str] | None,
    labels: Mapping[str, str] | None,
    edition: Edition,
) -> Unit:
    """The unit of an item that a log describes. Edition 1 stores neither options nor labels."""
    text, question = key_text(key), _question(question, edition)
    options = tuple(map(storable, choices)) if choices and edition is not FIRST else None
    kept = dict(labels) if labels and edition is not FIRST else None
    if not text:
        fault = "the key cannot be read: it is missing, or too long"
        return Unit(item_id, "", "text", key_fault=fault, question=question, labels=kept)
    kind = edition.key_kind(text, options)
    return Unit(item_id, text, kind, question=question, choices=options, labels=kept)


def _of_entries(
    entries: Iterator[Entry], reading: _Reading, file: str, totals: list[Finding]
) -> Iterator[Unit]:
    entry = None
    for entry in read_ahead(entries):
        yield _of_entry(entry, reading)
    if entry:
        totals += total_row(entry.id, entry.member or file, entry.line)


def _of_manifest(manifest: Manifest, asked: Edition | None) -> Units:
    """A wrong key spoils only its own item. Any other fault of a bank refuses it."""
    bank = None
    try:
        bank = verify_manifest(manifest, Drift.ANY)
        findings = bank.notes
    except Refusal as refusal:
        findings = refusal.findings
        if any(map(_spoils_bank, findings)):
            raise
    faults = {each.item_id: each.message for each in findings if each.code == "KEY_MISMATCH"}
    edition = asked or frozen_edition(bank) or LATEST
    units = (
        _of_item(manifest.pairing, item, faults.get(item["id"]), edition) for item in stored_items(manifest)
    )
    about = {"format": manifest.pairing.name} | ({"items_sha256": bank.items_sha256} if bank else {})
    notes = tuple(each for each in findings if each.severity is Severity.NOTE)
    return Units(units, edition, about, notes, bank)


def _spoils_bank(finding: Finding) -> bool:
    # Findings that are not listed may be of any kind.
    if finding.code == "TOO_MANY_FINDINGS":
        return True
    return finding.severity is Severity.ERROR and finding.code != "KEY_MISMATCH"


def _of_item(pairing: Pairing, item: Item, disproof: str | None, edition: Edition) -> Unit:
    language = pairing.language
    trace, output = language.run(item) if language.is_checkable(item) else (None, None)
    kept = None
    if language.needs_item(item, output):
        kept = {name: value for name, value in item.items() if name not in ("prompt", "trace")}
    return Unit(
        item["id"],
        language.key_text(item),
        language.answer_kind,
        item.get("equality", "typed"),
        item.get("tolerance"),
        key_fault=_key_fault(disproof),
        difficulty=None if trace is None else language.steps(trace),
        question=_question(language.question_text(item), edition),
        language=pairing.name if kept else None,
        item=kept,
    )


def _of_entry(entry: Entry, reading: _Reading) -> Unit:
    edition = reading.edition
    question = _question(entry.layout.question(entry.fields), edition)
    labels = labels_of(entry.fields, reading.labels) if reading.labels else None
    try:
        key, options = _key_and_options(entry, reading)
    except Refusal as refusal:
        fault = storable(f"the key cannot be read: {refusal.findings[0].message}")
        return Unit(entry.id, "", "text", key_fault=fault, question=question, labels=labels)
    text = key.text if key.is_literal or edition is FIRST else stated(key.text) or key.text
    return Unit(
        entry.id,
        text,
        "literal" if key.is_literal else edition.key_kind(text, options),
        key.equality,
        key_fault=_key_fault(key.disproof),
        difficulty=key.difficulty,
        question=question,
        choices=options,
        labels=labels,
        ending=None if edition is FIRST else _ending(entry, text),
    )


def _ending(entry: Entry, key: str) -> tuple[str, ...] | None:
    solution = entry.layout.text(entry.fields, "solution") or entry.layout.text(entry.fields, "key")
    return numbers_after_key(solution or "", key, entry.layout.question(entry.fields) or "") or None


def _key_and_options(entry: Entry, reading: _Reading) -> tuple[RowKey, tuple[str, ...] | None]:
    if entry.problem:
        raise Refusal("KEY_UNUSABLE", entry.problem.message)
    key, options = reading.keys.read(entry.fields)
    if not key.text:
        raise Refusal("KEY_UNUSABLE", "it is missing, or too long")
    return key, options and tuple(map(storable, options))


def _key_fault(disproof: str | None) -> str | None:
    return storable(f"the key is provably wrong: {disproof}") if disproof else None


def _question(text: str | None, edition: Edition) -> str | None:
    """Edition 1 only shows the question. Later ones mark with it, so a replay needs all that they saw."""
    if text and edition is FIRST:
        return storable(clip(text, _FIRST_EDITION_QUESTION_CHARACTERS))
    return question_text(text)
