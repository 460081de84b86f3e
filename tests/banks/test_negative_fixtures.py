"""Each negative case has exactly one defect, in every language."""

from functools import cache

import pytest

import instrument
from instrument.banks.cases import catalogue
from instrument.banks.damage import damaged_files
from instrument.banks.manifest import read_manifest
from tests.support import FIXTURES, codes, pinned_fixtures, read_json, write_json

CASES = [
    pytest.param(manifest, case, id=f"{manifest.parent.name}-{case.name}")
    for manifest in sorted(FIXTURES.glob("*/manifest.json"))
    for case in catalogue(read_manifest(manifest))
]
opened = cache(instrument.open_bank)


@pytest.mark.parametrize(("manifest", "case"), CASES)
def test_a_case_gives_one_error_with_its_code_and_a_place(manifest, case, tmp_path):
    copy = str(tmp_path / "copy.json")
    for name, chunks in damaged_files(opened(manifest), case, copy, whole=True):
        with open(name, "wb") as stream:
            stream.writelines(chunks)
    verdict = instrument.verify(copy)
    assert (verdict.status, codes(verdict)) == ("rejected", [case.expect])
    assert verdict.findings[0].file.startswith(str(tmp_path))
    assert verdict.findings[0].line or case.expect == "MANIFEST_SIZE"


@pytest.mark.parametrize(("length", "expected"), [(100_000, []), (100_001, ["ITEM_SHAPE"])])
def test_the_limit_on_a_prompt(length, expected, tmp_path, cli):
    """A case for this limit would hold the whole prompt, so it is built here."""
    item = read_json(FIXTURES / "two-register" / "recorded.jsonl")
    source = write_json(tmp_path / "item.json", item | {"prompt": item["prompt"].ljust(length, ".")})
    run = cli("bank", "author", source, "--out", tmp_path / "bank.json", "--json")
    assert [finding["code"] for finding in run.json["findings"]] == expected


@pytest.mark.parametrize("way", ["parent", "absolute", "link"])
def test_an_intact_items_file_is_refused_for_its_path_alone(way, tmp_path):
    """A case cannot put a real file at such a path."""
    manifest = tmp_path / "bank" / "manifest.json"
    instrument.author(pinned_fixtures(tmp_path), manifest, items_file=True)
    inside, outside = manifest.with_name("items.jsonl"), tmp_path / "outside.jsonl"
    outside.write_bytes(inside.read_bytes())
    manifest.with_name("link.jsonl").symlink_to(outside)
    fields = read_json(manifest)
    fields["items"]["path"] = {"parent": "../outside.jsonl", "absolute": str(inside), "link": "link.jsonl"}[
        way
    ]
    assert codes(instrument.verify(write_json(manifest, fields))) == ["ITEMS_PATH"]
