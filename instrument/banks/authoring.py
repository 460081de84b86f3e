"""Seal a new bank from an author's files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from instrument.banks import items
from instrument.banks.language_registry import TWO_REGISTER, Pairing, language_of_suffix, pairing_called
from instrument.banks.manifest import read_manifest
from instrument.banks.provenance import NO_AUTHOR
from instrument.banks.sealing import Sealed, new_header, write_bank
from instrument.banks.sources import read_supplied
from instrument.core import limits, progress
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Finding, Refusal, Severity, capped
from instrument.core.outputs import Outputs
from instrument.core.strict_json import canonical
from instrument.languages.interface import Item
from instrument.readers.lines import check_row_size

_DEFAULTS = {
    "language": TWO_REGISTER,
    "author": NO_AUTHOR,
    "source": "instrument bank author",
    "purpose": "development",
}


def author(
    files: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    language: str | None = None,
    author: str | None = None,
    source: str | None = None,
    purpose: str | None = None,
    created: str | None = None,
    exact_runtime: bool = False,
    items_file: bool = False,
    force: bool = False,
) -> Sealed:
    """Check the items in `files` and write them as a pinned bank. Nothing is written if one is refused.

    If the first file is a manifest, it gives the defaults for language, author, source and purpose.
    """
    names = file_names(files)
    given = {"language": language, "author": author, "source": source, "purpose": purpose}
    chosen = (
        _DEFAULTS | _inherited(names[:1]) | {name: text for name, text in given.items() if text is not None}
    )
    pairing = pairing_called(chosen.pop("language"))
    header = new_header(pairing, **chosen, created=created, exact_runtime=exact_runtime)
    with Outputs(force=force, inputs=names) as outputs:
        notes: list[Finding] = []
        sealed = progress.counted(_sealed_items(names, pairing, notes), "sealing")
        bank = write_bank(outputs, out, header, sealed, items_file=items_file)
    return replace(bank, findings=tuple(capped(notes)))


def _inherited(files: list[str]) -> dict[str, Any]:
    for file in files:
        if language := language_of_suffix(os.path.splitext(file)[1].lower()):
            return {"language": language}
    for file in filter(os.path.isfile, files):
        with suppress(Refusal, LookupError, TypeError):
            fields = read_manifest(file).fields
            stated = fields["provenance"] | {"language": fields["language"]}
            return {name: stated[name] for name in _DEFAULTS if isinstance(stated.get(name), str)}
    return {}


def seal_item(pairing: Pairing, supplied: Any, position: int) -> Item:
    """Complete an item, at `position` from 1: a stated key is checked, and a missing one computed."""
    item = supplied
    if isinstance(supplied, dict):
        defaults = {"id": f"item-{position}", "family_id": "authored", "template_id": "authored"}
        keyed = {} if pairing.language.placeholder_key is None else {"key": pairing.language.placeholder_key}
        item = defaults | keyed | supplied
        item = pairing.language.adopt(item) | {"spec_sha256": "0" * 64}
    items.check_fields(pairing, item)
    _, output = items.check_meaning(pairing, item)
    if "key" in item and "key" not in supplied:
        item["key"] = pairing.language.key_for(item, output)
    pairing.language.check_key(item, output)
    item["spec_sha256"] = items.spec_digest(item)
    check_row_size(canonical(item))
    sealed: Item = item
    return sealed


def _notes(pairing: Pairing, item: Item) -> Iterator[Finding]:
    yield from pairing.language.notes(item)
    if not pairing.language.is_checkable(item):
        yield Finding("SUITE_NOT_RUN", "it has no program to run, so it is only parsed", Severity.NOTE)


def _sealed_items(files: list[str], pairing: Pairing, notes: list[Finding]) -> Iterator[Item]:
    """Yields the good items, and raises at the end if any was not."""
    findings: list[Finding] = []
    ids: set[str] = set()
    supplied = ((file, each) for file in files for each in read_supplied(file, pairing))
    for position, (file, each) in enumerate(supplied, 1):
        if isinstance(each, Refusal):
            findings += each.placed(file=file).findings
        else:
            try:
                item = seal_item(pairing, each.item, position)
                if item["id"] in ids:
                    raise Refusal("DUPLICATE_ITEM_ID", "an earlier item has the same id", pointer=("id",))
                ids.add(item["id"])
                if len(notes) <= limits.FINDINGS:
                    notes += (
                        each.place(n.placed(file=file, item_id=item["id"])) for n in _notes(pairing, item)
                    )
                yield item
            except Refusal as refusal:
                findings += map(
                    each.place, refusal.placed(file=file, item_id=items.item_id(each.item)).findings
                )
        if len(findings) > limits.FINDINGS:
            break
    if findings:
        raise Refusal.of(capped(findings))
