"""Judge a batch of items. A batch needs nothing from any other, so batches may run anywhere."""

from dataclasses import dataclass, field
from typing import Any

from instrument.banks import items
from instrument.banks.pairs import Pair, pair_for
from instrument.banks.pins import instrument_digest
from instrument.core import limits
from instrument.core.findings import Finding, Refusal
from instrument.core.strict_json import canonical, load_row, locate
from instrument.readers.lines import Block, check_row_size


@dataclass
class Batch:
    """What a run of items gave. A position is a line in an items file, or an index in a manifest."""

    count: int = 0
    ids: list[str] = field(default_factory=list)
    """The id of each item that is well-formed and sealed."""
    positions: list[int] = field(default_factory=list)
    """Where each of `ids` stands."""
    findings: list[tuple[int, Finding]] = field(default_factory=list)
    notes: list[tuple[int, Finding]] = field(default_factory=list)
    parsed: int = 0
    """How many items are valid but have no subject to run."""
    rows: bytes = b""
    """The items as the items digest covers them."""
    results: bytes = b""
    """The result rows as the results digest covers them."""


def judge_inline(pair: Pair, inline: list[Any]) -> Batch:
    batch, results = Batch(count=len(inline)), []
    for index, item in enumerate(inline):
        try:
            results.append(_judge(pair, item, index, batch))
        except Refusal as refusal:
            batch.findings += [(index, each.placed(item_id=items.item_id(item))) for each in refusal.findings]
    batch.results = b"\n".join([*results, b""])
    return batch


def judge_block(language: str, instrument_sha256: str, block: Block) -> Batch:
    pair, batch = pair_for(language), Batch()
    # A remote worker has its own installation, and the result names the caller's.
    if instrument_digest(pair) != instrument_sha256:
        raise Refusal("WORKER_LOST", "a worker runs other verifier source than the caller", own_fault=True)
    rows, results = [], []
    for line, row in block.rows():
        item, digested = None, row
        try:
            check_row_size(row)
            item, digested = load_row(row, "MANIFEST_JSON")
            # Only an escape can bring in a lone surrogate, which is all that could fail to encode.
            results.append(_judge(pair, item, line, batch, b"\\u" not in row))
        except Refusal as refusal:
            batch.findings += [(line, place_in_row(each, item, row, line)) for each in refusal.findings]
        rows.append(digested)
        if len(batch.findings) > limits.FINDINGS:
            break
    batch.count = len(rows)
    batch.rows, batch.results = b"\n".join([*rows, b""]), b"\n".join([*results, b""])
    return batch


def place_in_row(finding: Finding, item: object, row: bytes, line: int) -> Finding:
    """Place a finding about the item on one line of JSON Lines; `item` is None if it was unreadable."""
    if item is not None:
        finding = finding.placed(item_id=items.item_id(item), **locate(row.decode(), finding.pointer))
    return finding.on_line(line)


def _judge(pair: Pair, item: Any, position: int, batch: Batch, encodable: bool = False) -> bytes:
    items.check_fields(pair, item, encodable=encodable)
    items.check_seal(item)
    batch.ids.append(item["id"])
    batch.positions.append(position)
    trace, output = items.check_meaning(pair, item)
    pair.language.check_key(item, output)
    row = items.result_row(pair, item, trace)
    if not pair.language.is_checkable(item):
        batch.parsed += 1
        row["status"] = "parsed"
    if (notes := pair.language.notes(item)) and len(batch.notes) <= limits.FINDINGS:
        batch.notes += [(position, note.placed(item_id=item["id"])) for note in notes]
    return canonical(row)
