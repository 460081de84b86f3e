"""Finding a manifest and the files that it names, and checking its header."""

import errno
import os

import pytest

from instrument.banks.manifest import check_header, manifest_file, read_manifest
from instrument.core import limits
from instrument.core.findings import Finding
from instrument.readers import lines as reader
from tests.core.samples import encoded, file_bank, item, manifest, published_manifest
from tests.support import refusal

ITEMS_FILE = {"path": "items.jsonl", "sha256": "0" * 64, "count": 1}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bank").mkdir()


def stored(document):
    with open("bank/manifest.json", "wb") as stream:
        stream.write(document if isinstance(document, bytes) else encoded(document))
    return "bank/manifest.json"


def test_a_folder_stands_for_the_manifest_in_it(tmp_path):
    assert manifest_file(tmp_path / "bank") == str(tmp_path / "bank")
    assert refusal(read_manifest, "bank").findings == (
        Finding("MANIFEST_IO", "this is a folder with no manifest.json, so it is no bank", file="bank"),
    )
    file = stored(b"[1]")
    for source in ("bank", file):
        read = read_manifest(source)
        assert (read.file, read.raw, read.fields) == (file, b"[1]", [1])


def test_a_manifest_that_cannot_be_read():
    message = f"cannot read the file: {os.strerror(errno.ENOENT).lower()}"
    assert refusal(read_manifest, "absent").findings == (Finding("MANIFEST_IO", message, file="absent"),)
    for source, file in ((b"{", None), (stored(b"{"), "bank/manifest.json")):
        (finding,) = refusal(read_manifest, source).findings
        assert (finding.code, finding.file, finding.line) == ("MANIFEST_JSON", file, 1)


def test_a_manifest_may_be_as_large_as_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MANIFEST_BYTES", 1000)
    full = b"[]".ljust(1000)
    assert read_manifest(full).fields == read_manifest(stored(full)).fields == []
    assert refusal(read_manifest, full + b" ").findings == (
        Finding("MANIFEST_SIZE", "the manifest is larger than 1,000 bytes"),
    )
    assert refusal(read_manifest, stored(full + b" ")).findings == (
        Finding("MANIFEST_SIZE", "the file is larger than 1,000 bytes", file="bank/manifest.json"),
    )


@pytest.mark.parametrize(
    ("provenance", "items", "names"),
    [
        ({}, [], ["manifest.json"]),
        (None, ITEMS_FILE, ["manifest.json", "items.jsonl"]),
        ({"evidence": 1}, [], ["manifest.json"]),
        ({"evidence": [{"path": "a"}, 1, {}, {"path": 1}, {"path": "b"}]}, [], ["a", "b", "manifest.json"]),
        ({"evidence": [{"path": "a"}]}, ITEMS_FILE, ["a", "manifest.json", "items.jsonl"]),
    ],
)
def test_the_files_of_a_bank_are_listed_even_if_its_provenance_is_malformed(provenance, items, names):
    document = {"provenance": provenance, "items": items}
    assert read_manifest(stored(document)).files == [f"bank/{name}" for name in names]


def test_a_manifest_given_as_bytes_has_no_files():
    read = read_manifest(encoded(manifest(ITEMS_FILE)))
    assert (read.files, read.items_file) == ([], "items.jsonl")
    message = 'cannot use "items.jsonl": a manifest given as bytes has no folder'
    assert refusal(list, read.item_blocks()).findings == (
        Finding("ITEMS_PATH", message, pointer=("items", "path")),
    )


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("../outside", "it must be a relative path that stays inside the manifest's folder"),
        (".", "it is not a regular file"),
        ("absent", os.strerror(errno.ENOENT).lower()),
    ],
)
def test_a_member_is_a_regular_file_inside_the_folder(path, why):
    assert refusal(read_manifest(stored({})).member, path, "ITEMS_PATH", ("at",)).findings == (
        Finding("ITEMS_PATH", f'cannot use "{path}": {why}', pointer=("at",)),
    )


def test_a_member_is_named_by_a_relative_path(tmp_path):
    read, file = read_manifest(stored({})), (tmp_path / "bank" / "manifest.json").resolve()
    assert read.member("manifest.json", "ITEMS_PATH", ()) == file
    assert refusal(read.member, str(file), "ITEMS_PATH", ()).code == "ITEMS_PATH"


def test_a_failure_while_the_items_are_read(tmp_path, monkeypatch):
    def failing(stream):
        raise OSError(errno.EIO, "Bad sector")

    monkeypatch.setattr(reader, "utf8_chunks", failing)
    assert refusal(list, read_manifest(file_bank(tmp_path, [item()])).item_blocks()).findings == (
        Finding("ITEMS_PATH", "cannot read the items: bad sector", pointer=("items", "path")),
    )


def test_an_endless_line_is_a_fault_of_the_items_file(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 10)
    monkeypatch.setattr(limits, "ROW_BYTES", 10)
    monkeypatch.setattr(limits, "SKIPPED_BYTES", 10)
    (finding,) = refusal(list, read_manifest(file_bank(tmp_path, [], b"x" * 100)).item_blocks()).findings
    assert (finding.code, finding.file, finding.line) == ("ROW_SIZE", str(tmp_path / "items.jsonl"), 1)


MALFORMED = {"runtime": 1, "instrument_sha256": 1, "provenance": 1}
SHAPES = ["RUNTIME_SHAPE", "INSTRUMENT_HASH_FORMAT", "PROVENANCE_SHAPE"]


def header(document):
    return check_header(read_manifest(encoded(document)))


def test_a_malformed_header_does_not_keep_the_items_from_being_checked():
    assert header(manifest([item()])) == header(published_manifest()) == []
    assert [each.code for each in header(manifest([item()]) | MALFORMED)] == SHAPES


def test_each_part_of_a_well_formed_header_is_checked():
    document = manifest([item()]) | {"instrument_sha256": "0" * 64}
    document["runtime"]["version"], document["provenance"]["author"] = "0.0.0", ""
    expected = ["RUNTIME_MISMATCH", "INSTRUMENT_HASH_MISMATCH", "PROVENANCE_SCOPE"]
    assert [each.code for each in header(document)] == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"more": 1}, ["MANIFEST_SHAPE"]),
        ({"schema": "v2"}, ["SCHEMA_VERSION"]),
        ({"language": [], **MALFORMED}, ["SCHEMA_VERSION", *SHAPES]),
        ({"items": []}, ["ITEM_COUNT"]),
        ({"items": [], "instrument_sha256": "0" * 64}, ["INSTRUMENT_HASH_MISMATCH", "ITEM_COUNT"]),
    ],
)
def test_a_header_is_refused_outright_when_the_items_cannot_be_reached(fields, expected):
    assert [each.code for each in refusal(header, manifest([item()]) | fields).findings] == expected


def test_a_manifest_is_an_object():
    assert refusal(header, []).findings == (
        Finding("MANIFEST_SHAPE", "the value is a list of 0; expected a manifest object"),
    )
