"""`bank import`: write a data set's verified items, or its suites, as a pinned bank, and list the rest."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import IO, Any

from instrument.banks.authoring import seal_item
from instrument.banks.language_registry import Pairing, pairing_for
from instrument.banks.manifest import MANIFEST
from instrument.banks.provenance import NO_AUTHOR
from instrument.banks.sealing import Sealed, new_header, write_bank
from instrument.core import limits
from instrument.core.files import StrPath
from instrument.core.findings import Finding, Refusal, Severity, capped, clip, findings_json
from instrument.core.outputs import Outputs
from instrument.core.strict_json import lenient_json
from instrument.datasets.entries import Entry, files_read, open_dataset
from instrument.datasets.roles import Choices
from instrument.datasets.row_verdicts import Outcome, gravity
from instrument.languages.interface import Item

LEFT_OUT_FORMAT = "instrument.left-out.v1"


@dataclass(frozen=True)
class Imported:
    """`left_out` counts the rows by verdict. `findings` names the first of them, as notes."""

    bank: Sealed
    layout: str
    left_out: dict[str, int]
    left_out_file: str
    findings: tuple[Finding, ...]
    skipped_asserts: int

    def to_json(self) -> dict[str, Any]:
        return self.bank.to_json() | {
            "format": self.layout,
            "left_out": self.left_out,
            **({"skipped_asserts": self.skipped_asserts} if self.skipped_asserts else {}),
            "left_out_file": self.left_out_file,
            **findings_json(self.findings),
        }


@dataclass
class _Sieve:
    file: str
    pairing: Pairing
    listing: IO[bytes]
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[Finding] = field(default_factory=list)
    skipped_asserts: int = 0

    def items(self, entries: Iterator[Entry]) -> Iterator[Item]:
        ids: set[str] = set()
        for entry in entries:
            verdict = entry.judge()
            for finding in verdict.findings:
                if finding.code == "ASSERT_SKIPPED":
                    self.skipped_asserts += 1
                    self._list(entry, "skipped", finding)
            if verdict.item is None or verdict.outcome in (Outcome.WRONG, Outcome.REVIEW):
                self._leave_out(entry, verdict.outcome, min(verdict.findings, key=gravity))
                continue
            try:
                if entry.id in ids:
                    raise Refusal("DUPLICATE_ITEM_ID", "an earlier item has the same id")
                item = entry.layout.bank_item(entry.fields, entry.id, verdict.item)
                yield seal_item(self.pairing, item, len(ids) + 1)
                ids.add(entry.id)
            except Refusal as refusal:
                self._leave_out(entry, "unsealable", _why_unsealable(refusal.findings[0]))

    def _leave_out(self, entry: Entry, verdict: str, why: Finding) -> None:
        self.left_out[str(verdict)] += 1
        self._list(entry, verdict, why)

    def _list(self, entry: Entry, verdict: str, why: Finding) -> None:
        row = {
            "id": entry.id,
            "line": entry.line,
            "verdict": verdict,
            "code": why.code,
            "message": why.message,
        }
        if entry.member:
            row["member"] = entry.member.removeprefix(self.file.rstrip("/") + "/")
        self.listing.write(lenient_json(row | {"schema": LEFT_OUT_FORMAT}) + b"\n")
        if len(self.notes) <= limits.FINDINGS:
            message = f"left out as {verdict}: {why.message}"
            self.notes.append(
                Finding(
                    why.code,
                    message,
                    Severity.NOTE,
                    clip(entry.id, 200),
                    entry.member or self.file,
                    entry.line,
                )
            )


def _why_unsealable(fault: Finding) -> Finding:
    """The audit has verified the key, so the bank's own word for it would mislead."""
    if fault.code not in ("KEY_MISMATCH", "INEXACT_CLAIM"):
        return fault
    message = "the key is right as a rounded root or apart from float noise, and a bank allows neither"
    return Finding("INEXACT_CLAIM", message)


def import_bank(
    file: StrPath,
    out: StrPath,
    *,
    id_field: str | None = None,
    expression_field: str | None = None,
    key_field: str | None = None,
    author: str = NO_AUTHOR,
    source: str = "instrument bank import",
    purpose: str = "development",
    created: str | None = None,
    exact_runtime: bool = False,
    force: bool = False,
) -> Imported:
    """Write `manifest.json`, `items.jsonl` and `left-out.jsonl` into the folder `out`."""
    name, listing = os.fspath(file), os.path.join(out, "left-out.jsonl")
    manifest = os.path.join(out, MANIFEST)
    made = {"author": author, "source": source, "purpose": purpose}
    with (
        open_dataset(name, Choices(id_field, expression_field, key_field)) as (found, entries),
        Outputs(force=force, inputs=files_read([name])) as outputs,
    ):
        pairing = pairing_for(found.layout.language)
        header = new_header(pairing, **made, created=created, exact_runtime=exact_runtime)
        outputs.check(manifest)
        sieve = _Sieve(name, pairing, outputs.open(listing))
        items = sieve.items(entries)
        if (first := next(items, None)) is None:
            nothing = "no suite could be taken" if pairing.language.holds_tests else "no item verified"
            if sieve.left_out["unsealable"]:
                nothing = "no item that passed can be held in a bank"
            empty = Finding("ITEM_COUNT", f"{nothing}, so there is no bank to write")
            raise Refusal.of([empty, *capped(sieve.notes)])
        bank = write_bank(outputs, manifest, header, chain([first], items), items_file=True)
    return Imported(
        bank,
        found.layout.name,
        dict(sieve.left_out),
        listing,
        (*found.doubts, *capped(sieve.notes)),
        sieve.skipped_asserts,
    )
