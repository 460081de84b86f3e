"""`bank exposure`: the table, in a Markdown page, of who has seen which bank."""

import os
import re
from dataclasses import asdict, astuple, dataclass
from typing import Any

from instrument.banks import provenance
from instrument.banks.evidence import SEALING_ROLES, same_party
from instrument.banks.verification import open_bank
from instrument.core import limits
from instrument.core.files import StrPath, path_from, read_bounded
from instrument.core.findings import Finding, Refusal, findings_json
from instrument.core.outputs import Outputs, exclusive
from instrument.core.text import decode_text

ROLES = (*SEALING_ROLES, "evaluated", "trained", "reader")
_CODE = "EXPOSURE_TABLE"
_MARKER = "<!-- instrument.exposure.v1 -->"
_HEAD = [_MARKER, "", "| Items | Bank | Seen by | Role | Date |", "|---|---|---|---|---|"]
_CELL = re.compile(r"\|((?:\\.|[^\\|])*+)(?=\|)")
_ID_DIGITS = 16


@dataclass(frozen=True)
class Sighting:
    items: str
    """The start of the bank's items digest, which no move or new pin changes."""
    bank: str
    who: str
    role: str
    date: str


@dataclass(frozen=True)
class Exposure:
    file: str
    rows: tuple[Sighting, ...]
    holdout: bool
    findings: tuple[Finding, ...]

    @property
    def spent_for(self) -> list[str]:
        """Those for whom a holdout no longer is one: everybody who has seen it, its author too."""
        return sorted({row.who for row in self.rows}) if self.holdout else []

    def to_json(self) -> dict[str, Any]:
        found = {"status": "done", "rows": [asdict(row) for row in self.rows], "spent_for": self.spent_for}
        return vars(self) | found | findings_json(self.findings)


def exposure(
    manifest: StrPath | None = None,
    *,
    file: StrPath = "EXPOSURE.md",
    add: str | None = None,
    role: str = "evaluated",
    who: str | None = None,
    created: str | None = None,
) -> Exposure:
    """Record that `add` saw the bank; then give the rows of one bank or all, for `who` or everyone."""
    bank, name = None if manifest is None else open_bank(manifest), os.fspath(file)
    if add is not None:
        if bank is None or role not in ROLES or not add.strip() or not add.isprintable():
            raise Refusal(_CODE, f"a row needs a bank, a name on one line, and a role of {', '.join(ROLES)}")
        label = path_from(name, bank.manifest.file or "")
        date = provenance.stated_or_now(created)[:10]
        if not name.lower().endswith((".md", ".markdown")):
            raise Refusal(_CODE, "the table is kept in a Markdown page, whose name ends in .md", file=name)
        with exclusive(name):
            _append(
                name, Sighting(bank.items_sha256[:_ID_DIGITS], ascii(label)[1:-1], add.strip(), role, date)
            )
    rows = sightings(name, bank.items_sha256 if bank else None)
    chosen = tuple(row for row in rows if who is None or same_party(row.who, who))
    holdout = bank is not None and bank.manifest.fields["provenance"]["holdout_eligible"]
    return Exposure(name, chosen, holdout, bank.notes if bank else ())


def sightings(file: str, items_sha256: str | None) -> list[Sighting]:
    rows, _ = _table(file, _read(file)[1])
    return [row for row in rows if items_sha256 is None or items_sha256.startswith(row.items)]


def _read(file: str) -> tuple[bytes, list[str]]:
    data = read_bounded(file, limits.SOURCE_BYTES, _CODE, _CODE)
    try:
        return data, decode_text(data, _CODE, windows_1252=True).rstrip("\n").split("\n")
    except Refusal as refusal:
        raise refusal.placed(file=file) from None


def _table(file: str, lines: list[str]) -> tuple[list[Sighting], int]:
    """The rows, and the index of the line after the last. A row that cannot be read is never passed over."""
    start = next((index for index, line in enumerate(lines) if line.strip() == _MARKER), None)
    if start is None:
        raise Refusal(_CODE, "the page has no exposure table; --add starts one", file=file)
    numbered = [(index, line.strip()) for index, line in enumerate(lines) if index > start and "|" in line]
    rows = []
    for index, line in numbered[2:]:
        cells = [re.sub(r"\\(.)", r"\1", cell.strip()) for cell in _CELL.findall(line)]
        if len(cells) != 5 or not re.fullmatch(f"[0-9a-f]{{{_ID_DIGITS},64}}", cells[0]):
            message = "expected a row of five cells, the first being the start of an items digest"
            raise Refusal(_CODE, message, file=file, line=index + 1)
        rows.append(Sighting(*cells))
    if len(numbered) < 2 or numbered[1][1].strip("|-: "):
        raise Refusal(_CODE, "the table has lost its heading", file=file, line=start + 1)
    return rows, numbered[-1][0] + 1


def _append(file: str, row: Sighting) -> None:
    data, lines = _read(file) if os.path.exists(file) else (b"", ["# Exposure"])
    if _MARKER not in map(str.strip, lines):
        lines += ["", *_HEAD]
    rows, end = _table(file, lines)
    if any((each.items, each.who, each.role) == (row.items, row.who, row.role) for each in rows):
        return
    lines.insert(
        end, "| " + " | ".join(re.sub(r"[\\|<>\[\]`*_&~]", r"\\\g<0>", cell) for cell in astuple(row)) + " |"
    )
    ending = "\r\n" if b"\r" in data else "\n"
    with Outputs(force=True) as outputs:
        outputs.write(file, ending.join([*lines, ""]).encode())
