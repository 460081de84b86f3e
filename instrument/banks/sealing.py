"""Write banks: seal checked items under a new manifest, or renew the pins of an existing one."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, islice
from typing import Any

from instrument.banks import pins, provenance
from instrument.banks.evidence import Records, read_records, record_digest
from instrument.banks.manifest import FORMAT, Manifest, check_header
from instrument.banks.pairs import Pair
from instrument.banks.verification import open_bank
from instrument.core import limits
from instrument.core.digests import digest_bytes
from instrument.core.files import StrPath
from instrument.core.findings import Finding, Refusal
from instrument.core.outputs import Outputs
from instrument.core.strict_json import canonical, lenient_json, pretty
from instrument.languages.interface import Item

# More items than this go to an items file, where each has one line.
_INLINE_ITEMS = 64


@dataclass(frozen=True)
class Sealed:
    """A bank that was written. `files` starts with the manifest."""

    status: str
    files: tuple[str, ...]
    language: str
    count: int
    manifest_sha256: str
    findings: tuple[Finding, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "manifest": self.files[0],
            "files": list(self.files),
            "language": self.language,
            "count": self.count,
            "manifest_sha256": self.manifest_sha256,
            "findings": [finding.to_json() for finding in self.findings],
        }


def items_file_name(manifest_file: str) -> str:
    """`manifest.json` has `items.jsonl`; any other `bank.json` has `bank.items.jsonl`."""
    folder, name = os.path.split(manifest_file)
    prefix = "" if name == "manifest.json" else name.removesuffix(".json") + "."
    return os.path.join(folder, prefix + "items.jsonl")


def manifest_file_name(file: str) -> str:
    """The inverse of `items_file_name`. Any other file is taken to be a manifest itself."""
    folder, name = os.path.split(file)
    if match := re.fullmatch(r"(?:(.+)\.)?items(?:\.sealed)?\.jsonl", name):
        return os.path.join(folder, f"{match[1] or 'manifest'}.json")
    return file


def new_header(
    pair: Pair, *, author: str, source: str, purpose: str, created: str | None, exact_runtime: bool
) -> dict[str, Any]:
    """Every field of a new manifest but the items, checked as `verify` will check it."""
    made = {
        "created_utc": created or provenance.now(),
        "author": author,
        "source": source,
        "purpose": purpose,
    }
    header = {
        "schema": FORMAT,
        "language": pair.name,
        "provenance": made | dict.fromkeys(provenance.CLAIMS, False),
        **pins.current_pins(pair, exact_runtime=exact_runtime),
    }
    if findings := check_header(Manifest(None, b"", "", header | {"items": [None]})):
        raise Refusal.of(findings)
    return header


def write_bank(
    outputs: Outputs, out: StrPath, header: dict[str, Any], items: Iterable[Item], *, items_file: bool = False
) -> Sealed:
    """Write sealed items inline if they are few and fit, and otherwise stream them to an items file."""
    files = [os.fspath(out)]
    outputs.check(out)
    rest = iter(items)
    head = list(islice(rest, _INLINE_ITEMS + 1))
    if not head:
        raise Refusal("ITEM_COUNT", "there is no item to seal")
    data, count = pretty(header | {"items": head}), len(head)
    if items_file or count > _INLINE_ITEMS or len(data) > limits.MANIFEST_BYTES:
        files.append(_free_items_name(outputs, files[0]))
        reference = _write_items(outputs, files[1], chain(head, rest))
        data, count = manifest_bytes(header | {"items": reference}), reference["count"]
    outputs.write(out, data)
    return Sealed("sealed", tuple(files), header["language"], count, digest_bytes(data))


def pin(
    manifest: StrPath, out: StrPath | None = None, *, exact_runtime: bool | None = None, force: bool = False
) -> Sealed:
    """Adopt the running verifier and runtime, in place or in a copy, once everything else verifies.

    An exact runtime pin stays exact, and a floor a floor, unless `exact_runtime` says otherwise.
    """
    bank = open_bank(manifest)
    old = bank.manifest
    if exact_runtime is None:
        # The published format cannot state a floor, so its exact version was nobody's choice.
        exact_runtime = old.fields["schema"] == FORMAT and not old.fields["runtime"]["version"].startswith(
            ">="
        )
    fields = old.fields | pins.current_pins(old.pair, exact_runtime=exact_runtime) | {"schema": FORMAT}
    files = [os.fspath(manifest if out is None else out)]
    in_place = os.path.realpath(files[0]) == os.path.realpath(manifest)
    with Outputs(force=force or in_place, inputs=() if in_place else old.files) as outputs:
        if not old.inline and not in_place:
            files.append(_free_items_name(outputs, files[0]))
            fields["items"] = _write_items(outputs, files[1], bank.items())
        if "evidence" in fields["provenance"] and not in_place:
            named, copies = write_evidence(outputs, files[0], read_records(old))
            fields["provenance"] = fields["provenance"] | {"evidence": named}
            files += copies
        data = old.raw if fields == old.fields else manifest_bytes(fields)
        if in_place and data == old.raw:
            return Sealed("unchanged", tuple(files), old.pair.name, bank.count, digest_bytes(data))
        outputs.write(files[0], data)
    return Sealed("pinned", tuple(files), old.pair.name, bank.count, digest_bytes(data))


def write_evidence(
    outputs: Outputs, manifest_file: str, records: Records
) -> tuple[list[dict[str, str]], list[str]]:
    """Write records into `evidence/` beside a manifest. Give the provenance's entries, and the files.

    A file is named after its digest, so that no bank in the folder can lose its own to another.
    """
    named, files = [], []
    for kind, each in records.items():
        for digest, record in {record_digest(record): record for record in each}.items():
            named.append({"kind": kind, "path": f"evidence/{kind}-{digest[:16]}.json", "sha256": digest})
            files.append(os.path.join(os.path.dirname(manifest_file), named[-1]["path"]))
            if not outputs.reads(files[-1]):
                outputs.write(files[-1], lenient_json(record, indent=True), alone=True)
    return named, files


def _free_items_name(outputs: Outputs, manifest_file: str) -> str:
    """The user did not choose the items file's name, so it gives way to an input of that name."""
    name = items_file_name(manifest_file)
    return name.removesuffix(".jsonl") + ".sealed.jsonl" if outputs.reads(name) else name


def _write_items(outputs: Outputs, file: str, items: Iterable[Item]) -> dict[str, Any]:
    digest, count = sha256(), 0
    with outputs.open(file) as stream:
        for item in items:
            row = canonical(item) + b"\n"
            digest.update(row)
            stream.write(row)
            count += 1
    return {"path": os.path.basename(file), "sha256": digest.hexdigest(), "count": count}


def manifest_bytes(fields: dict[str, Any]) -> bytes:
    for data in (pretty(fields), canonical(fields)):
        if len(data) <= limits.MANIFEST_BYTES:
            return data
    message = (
        f"the manifest would pass {limits.MANIFEST_BYTES:,} bytes; `bank author` can move its items to a file"
    )
    raise Refusal("MANIFEST_SIZE", message)
