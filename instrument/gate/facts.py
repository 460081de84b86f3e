"""The true value of each fact, from records, manifests, tests and runs."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Any, TypeVar

from instrument.banks.cases import catalogue
from instrument.banks.verification import open_bank
from instrument.core import limits
from instrument.core.documents import Document
from instrument.core.files import read_bounded
from instrument.core.findings import Finding, Refusal
from instrument.core.strict_json import as_text, describe, load_row
from instrument.gate import validation
from instrument.gate.defined_tests import count_defined, files_of_tests
from instrument.gate.records import FORMAT, stale_findings
from instrument.gate.rows import ABSENT, Rows, exact_number, follow
from instrument.gate.run_facts import Runs
from instrument.gate.setup import Fact, Setup
from instrument.readers import lines

T = TypeVar("T")


@dataclass(frozen=True)
class Value:
    exact: Fraction
    text: str
    percent: bool

    def as_stated(self, with_percent_sign: bool) -> Fraction | None:
        """What a figure must round from. None if it is a percentage of something that is not a share."""
        if self.percent or not with_percent_sign:
            return self.exact
        return self.exact * 100 if abs(self.exact) <= 1 else None


class Facts:
    """Every fact that could be established, and the findings about the rest."""

    def __init__(self, setup: Setup) -> None:
        self.values: dict[str, Value] = {}
        self.files: list[str] = []
        self._read: dict[object, Any] = {}
        self._rows: dict[tuple[str, str], Rows] = {}
        self._findings: list[Finding] = []
        self._runs = Runs()
        for fact in setup.facts:
            try:
                self.values[fact.name] = self._value(fact, setup.matches(fact.pattern))
            except Refusal as refusal:
                place = setup.place("facts", fact.name)
                self._findings += (each if each.file else each.placed(**place) for each in refusal.findings)

    @property
    def findings(self) -> list[Finding]:
        return list(dict.fromkeys(self._findings))

    def _value(self, fact: Fact, files: list[str]) -> Value:
        if fact.source == "run":
            return self._of_run(fact, files)
        if fact.source == "tests":
            found_files = (file for path in files for file in files_of_tests(path))
            files = list({os.path.realpath(file): file for file in found_files}.values())
        self.files += files
        if not files:
            raise Refusal("GATE_FACT", f"{fact.name}: there is no file to read at {describe(fact.pattern)}")
        for file in files:
            if not os.path.isfile(file):
                raise Refusal("GATE_FACT", f"{fact.name}: {file} is not a regular file")
        if fact.field is None:
            total = self._total(fact, files)
            return Value(Fraction(total), str(total), False)
        if len(files) > 1:
            raise Refusal("GATE_FACT", f"{fact.name}: a field is read from one file, but {len(files)} match")
        found = follow(self._record(files[0], fact), fact.field)
        text = as_text(found) or ""
        if (exact := exact_number(text)) is None:
            message = (
                f"{fact.name}: {describe(fact.field)} in {files[0]} is {_shown(found)}; expected a number"
            )
            raise Refusal("GATE_FACT", message)
        if fact.scaled:
            return Value(exact * 100, f"100 times {text}", True)
        return Value(exact, text, fact.percent)

    def _of_run(self, fact: Fact, folders: list[str]) -> Value:
        if len(folders) != 1:
            message = f"{describe(fact.pattern)} matches {len(folders)} runs; expected one"
            raise Refusal("GATE_FACT", f"{fact.name}: {message}")
        figures = self._runs.figures(folders[0], fact)
        self.files += (os.path.join(folders[0], name) for name in os.listdir(folders[0]))
        found = follow(figures, fact.field or "")
        if type(found) not in (int, float):
            message = f"{describe(fact.field)} in the report of {folders[0]} is {_shown(found)}"
            raise Refusal("GATE_FACT", f"{fact.name}: {message}; expected a number")
        return Value(Fraction(repr(found)), repr(found), False)

    def _total(self, fact: Fact, files: list[str]) -> int:
        total, faults = 0, list[Finding]()
        for file in files:
            try:
                total += self._count(fact, file)
            except Refusal as refusal:
                faults += refusal.findings
        if faults:
            raise Refusal.of(faults)
        return total

    def _count(self, fact: Fact, file: str) -> int:
        if fact.count is None:
            return self._once(count_defined, file)
        if fact.source == "manifest":
            return self._once(self._bank_count, file, fact.count)
        fields = self._record(file, fact)
        if fact.source == "validation":
            return validation.totals(fields)[fact.count]
        rows = fields if isinstance(fields, list) and fact.count == "rows" else follow(fields, fact.count)
        if not isinstance(rows, list | dict):
            message = f"{fact.name}: {describe(fact.count)} in {file} is {_shown(rows)}; expected a list"
            raise Refusal("GATE_FACT", message)
        if (file, fact.count) not in self._rows:
            self._rows[file, fact.count] = Rows(list(rows.values()) if isinstance(rows, dict) else rows, file)
        return self._rows[file, fact.count].matching(fact)

    def _bank_count(self, file: str, count: str) -> int:
        bank = self._once(open_bank, file)
        self._findings += bank.notes
        return bank.count if count == "items" else len(catalogue(bank.manifest))

    def _record(self, file: str, fact: Fact) -> Any:
        try:
            return self._once(_sound_record, file, fact.source == "validation", fact.foreign)
        except Refusal as refusal:
            raise refusal.placed(file=file) from None

    def _once(self, read: Callable[..., T], *source: object) -> T:
        """What `read` gives or raises, which is remembered, since many facts may name one source."""
        if (read, source) not in self._read:
            try:
                self._read[read, source] = read(*source)
            except Refusal as refusal:
                self._read[read, source] = refusal
        found: T | Refusal = self._read[read, source]
        if isinstance(found, Refusal):
            raise found
        return found


def _sound_record(file: str, must_be_validation: bool, foreign: bool) -> Any:
    data = read_bounded(file, limits.RECORD_BYTES, "GATE_FACT", "GATE_FACT")
    if file.lower().endswith((".jsonl", ".ndjson")) and not must_be_validation:
        return [_row(number, row) for number, row in lines.rows(io.BytesIO(data))]
    document = Document.decode(file, data, "GATE_FACT", nan=True)
    judged = must_be_validation or validation.is_validation(document.fields)
    faults = list(islice(validation.faults(document.fields), limits.FINDINGS)) if judged else []
    ours = isinstance(document.fields, dict) and document.fields.get("schema") == FORMAT
    stale = stale_findings(file) if ours or (judged and not foreign) else []
    if findings := [*map(document.place, faults), *stale]:
        raise Refusal.of(findings)
    return document.fields


def _row(number: int, row: bytes) -> Any:
    try:
        lines.check_row_size(row)
        return load_row(row, "GATE_FACT", nan=True)[0]
    except Refusal as refusal:
        raise Refusal.of(finding.on_line(number) for finding in refusal.findings) from None


def _shown(value: object) -> str:
    return "absent" if value is ABSENT else describe(value)
