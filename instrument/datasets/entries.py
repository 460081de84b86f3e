"""A data set as a stream of entries, whatever its file format and layout."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from msgspec import Struct

from instrument.banks.manifest import (
    FORMAT,
    PUBLISHED_FORMAT,
    Manifest,
    check_header,
    manifest_file,
    read_manifest,
)
from instrument.core.digests import digest_bytes
from instrument.core.files import StrPath
from instrument.core.findings import Finding, Refusal, Severity
from instrument.core.strict_json import describe, lenient_json
from instrument.core.text import storable
from instrument.datasets.layouts.bank_items import bank_layout, bank_rows
from instrument.datasets.layouts.interface import Layout
from instrument.datasets.layouts.registry import deciding_fields, detect
from instrument.datasets.nesting import Path, nested_path, nested_rows
from instrument.datasets.roles import Choices, Sample, sample_of
from instrument.datasets.row_fields import Fields, fold_row
from instrument.datasets.row_verdicts import RowVerdict, unchecked
from instrument.datasets.stored_keys import StoredKeys
from instrument.datasets.unused_numbers import unused_number
from instrument.readers.contents import MEDIA, fold
from instrument.readers.streams import failing
from instrument.readers.tables import Row, open_table, shard_files

# The layout is told from this many rows, so that one odd row at the start decides nothing.
_SAMPLE_ROWS = 100
# pandas writes each row's number in a column without a name.
_UNNAMED = re.compile(r"|unnamed:_[0-9]+")


class Entry(Struct, frozen=True):
    """One row of a data set. A row without an id has its position, from 1."""

    id: str
    line: int | None
    fields: Fields
    layout: Layout
    problem: Finding | None
    member: str | None = None
    """The file of a zip or a folder in which `line` counts."""

    @property
    def digest(self) -> str:
        """Of the row's content, so that it survives a move within the file and a re-save."""
        content: object
        if self.problem:
            content = self.problem.excerpt or self.problem.message
        else:
            content = {name: value for name, value in self.fields.items() if not _UNNAMED.fullmatch(name)}
        return digest_bytes(lenient_json(content).replace(b"\\r\\n", b"\\n"))

    def judge(self) -> RowVerdict:
        if self.problem:
            return unchecked([self.problem])
        verdict = self.layout.verdict(self.fields)
        if verdict.calculations and (unused := unused_number(self.layout, self.fields)):
            return replace(verdict, findings=(*verdict.findings, unused))
        return verdict


@dataclass(frozen=True)
class Source:
    """What a file was found to be."""

    file: str
    container: str
    description: str
    layout: Layout
    other_files: tuple[str, ...] = ()
    sample: Sample | None = None
    """A bank has none."""
    class_labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each folded field that holds the numbers of classes, their names."""
    semicolons: bool = False
    doubts: tuple[Finding, ...] = ()
    """Why the rows may not be the whole data set."""

    def stored_keys(self, choices: Choices) -> StoredKeys:
        if self.sample is None:
            return StoredKeys(self.layout)
        classes = self.class_labels.get(self.layout.roles.get("key", ""), ())
        return StoredKeys.detect(self.sample, self.layout, choices, classes, self.semicolons)

    def passed_over(self) -> list[Finding]:
        """A note that names the other fields which could hold the key, if there are any."""
        roles = self.layout.roles
        candidates = self.sample.key_candidates if self.sample and "key" in roles else ()
        others = [f"`{name}`" for name in candidates if name not in roles.values()]
        if not others:
            return []
        message = f"the keys are from `{roles['key']}`, not {' or '.join(others)}; --key-field names another"
        return [Finding("KEY_FIELD_CHOSEN", message, Severity.NOTE, file=self.file)]

    def to_json(self) -> dict[str, Any]:
        found = {"container": self.container, "description": self.description, "format": self.layout.name}
        return {"file": self.file, **found, "fields": dict(self.layout.roles)}


@contextmanager
def open_dataset(file: str, choices: Choices) -> Iterator[tuple[Source, Iterator[Entry]]]:
    """Raises Refusal if the file cannot be read or understood, also part of the way through."""
    file = manifest_file(file)
    try:
        if manifest := as_manifest(file):
            yield _of_bank(file, manifest)
            return
        wanted = deciding_fields(choices) | ({MEDIA} if choices.media else set())
        with open_table(file, wanted=wanted) as table:
            rows, path = _unnested(iter(table), choices)
            sample, layout, entries = _of_table(rows, choices)
            description = table.description + (f", rows nested in {describe('.'.join(path))}" if path else "")
            classes = {fold(name): names for name, names in table.class_labels.items()}
            source = Source(
                file,
                table.format,
                description,
                layout,
                sample=sample,
                class_labels=classes,
                semicolons=table.semicolons,
                doubts=table.doubts,
            )
            yield source, entries
    except Refusal as refusal:
        raise refusal.placed(file=file) from None


def _of_bank(file: str, manifest: Manifest) -> tuple[Source, Iterator[Entry]]:
    layout = bank_layout(manifest)
    source = Source(file, "manifest", f"a bank of {layout.name}", layout, tuple(manifest.files))
    return source, (_entry(row, row.fields, layout) for row in bank_rows(manifest))


def _unnested(rows: Iterator[Row], choices: Choices) -> tuple[Iterator[Row], Path]:
    head, broken = _head(rows)
    path = nested_path([row.fields for row in head], choices)
    whole = chain(head, failing(broken) if broken else rows)
    return nested_rows(whole, path) if path else whole, path


def _of_table(rows: Iterator[Row], choices: Choices) -> tuple[Sample, Layout, Iterator[Entry]]:
    head, broken = _head(rows)
    readable = [fold_row(row.fields) for row in head if row.problem is None]
    if not readable:
        raise broken or _nothing_readable(head)
    sample = sample_of(readable, choices)
    layout = detect(sample, needs_keys=choices.needs_keys)
    rest = failing(broken) if broken else rows
    return sample, layout, (_entry(row, fold_row(row.fields), layout) for row in chain(head, rest))


def files_read(names: list[str], baseline: StrPath | None = None) -> list[StrPath]:
    """Every file that an audit of `names` reads, none of which an output may replace."""
    files: list[StrPath] = [] if baseline is None else [baseline]
    for name in map(manifest_file, names):
        # Standard input may be redirected from a file.
        files.append("/dev/stdin" if name == "-" else name)
        files += shard_files(name)
        with suppress(Refusal):
            if manifest := as_manifest(name):
                check_header(manifest)
                files += manifest.files
    return files


def as_manifest(file: str) -> Manifest | None:
    """The file as a bank's manifest, or None if it is anything else."""
    with suppress(Refusal):
        if file != "-" and os.path.isfile(manifest_file(file)):
            manifest = read_manifest(file)
            schema = manifest.fields.get("schema") if isinstance(manifest.fields, dict) else None
            if schema in (FORMAT, PUBLISHED_FORMAT):
                return manifest
    return None


def _entry(row: Row, fields: Fields, layout: Layout) -> Entry:
    name = (layout.text(fields, "id") or str(row.position)).strip()
    return Entry(storable(name), row.line, fields, layout, row.problem, row.member)


def _head(rows: Iterator[Row]) -> tuple[list[Row], Refusal | None]:
    """The first rows, and the refusal that ended them early, which must not cost the rows before it."""
    head: list[Row] = []
    try:
        for row in islice(rows, _SAMPLE_ROWS):
            head.append(row)
    except Refusal as refusal:
        return head, refusal
    return head, None


def _nothing_readable(rows: list[Row]) -> Refusal:
    if rows and rows[0].problem:
        return Refusal("LAYOUT_UNKNOWN", f"no row can be read: {rows[0].problem.message}", line=rows[0].line)
    return Refusal("LAYOUT_UNKNOWN", "the file has no rows")
