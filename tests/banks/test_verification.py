import errno
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

import instrument
from instrument.banks import pins
from instrument.banks.items import result_row
from instrument.core import limits
from instrument.core.digests import digest
from instrument.readers import lines as reader
from tests.banks.small_banks import hashed
from tests.core.samples import PROMPT, encoded, file_bank, full_item, item, lines, manifest, replaced
from tests.support import codes, pinned_fixtures

ITEMS = [full_item(), item("two", prompt=f"Café\u2028😀\u2029\x85 {PROMPT}"), item("three")]
SAVED = {
    "as written": lambda text: text.encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: text.replace("\n", "\n \t\n").encode(),
    "no final newline": lambda text: text.rstrip("\n").encode(),
    "re-spaced and escaped": lambda _: b"\n".join(map(encoded, ITEMS)),
}


def places(verdict):
    return [(each.code, os.path.basename(each.file), each.line) for each in verdict.findings]


@pytest.mark.parametrize("way", SAVED)
def test_digests_do_not_depend_on_how_the_items_are_saved(tmp_path, way):
    inline = instrument.open_bank(encoded(manifest(ITEMS)))
    path = file_bank(tmp_path, ITEMS, SAVED[way](lines(ITEMS).decode()))
    bank = instrument.open_bank(path, allow_drift=False)
    assert (bank.count, bank.items_sha256, bank.results_sha256) == (
        3,
        inline.items_sha256,
        inline.results_sha256,
    )
    assert list(bank.items()) == ITEMS


def test_digests_equal_those_of_the_baseline(tmp_path, shared):
    baseline, made = [sys.executable, shared / "baseline.py"], tmp_path / "made.jsonl"
    subprocess.run([*baseline, "make", "1500", made], check=True)
    expected = json.loads(subprocess.check_output([*baseline, "check", made]))
    path = file_bank(tmp_path, [], made.read_bytes(), sha256=expected["sha256"], count=expected["count"])
    document = instrument.verify(path).to_json()
    assert (document["status"], document["accepted_fixture_count"]) == ("accepted", 1500)
    assert document["results_sha256"] == expected["results_sha256"]
    assert "items" not in document


@pytest.mark.parametrize(
    "name", ["../outside", "out-link", "up/outside", "pipe", "loop", ".", "absent", "{}/items.jsonl"]
)
def test_the_items_must_be_a_regular_file_inside_the_folder(tmp_path, name):
    folder = tmp_path / "bank"
    folder.mkdir()
    (tmp_path / "outside").write_bytes(lines(ITEMS))
    (folder / "out-link").symlink_to(tmp_path / "outside")
    (folder / "up").symlink_to(tmp_path)
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe")
    (finding,) = instrument.verify(file_bank(folder, ITEMS, path=name.format(folder))).findings
    assert finding.code == "ITEMS_PATH" and '"path"' in finding.excerpt


def test_links_that_stay_inside_the_folder_are_followed(tmp_path):
    (tmp_path / "link").symlink_to("items.jsonl")
    (tmp_path / "here").symlink_to(tmp_path)
    file_bank(tmp_path, ITEMS, path="link")
    assert instrument.verify(tmp_path / "here" / "bank.json").accepted


def test_a_manifest_given_as_bytes_reads_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert codes(instrument.verify(file_bank(tmp_path, ITEMS).read_bytes())) == ["ITEMS_PATH"]


@pytest.mark.parametrize("block_bytes", [100, 1000, 1 << 19])
def test_lines_are_counted_across_blocks_and_the_file_digest_comes_last(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", block_bytes)
    items = [item(f"i{n}") for n in range(1, 31)]
    rows = lines(items).split(b"\n")
    rows[4], rows[9], rows[19] = b"", encoded(item("wrong", key=0)), b"{"
    rows[24], rows[29] = b'{"id":1,"id":1}', rows[0]
    *found, last = places(instrument.verify(file_bank(tmp_path, items, b"\r\n".join(rows))))
    expected = {10: "KEY_MISMATCH", 20: "MANIFEST_JSON", 25: "DUPLICATE_JSON_KEY", 30: "DUPLICATE_ITEM_ID"}
    assert found == [(code, "items.jsonl", line) for line, code in expected.items()]
    assert last[:2] == ("ITEMS_HASH_MISMATCH", "bank.json")


def test_an_endless_line_is_placed_in_the_items_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SKIPPED_BYTES", 1000)
    verdict = instrument.verify(file_bank(tmp_path, ITEMS, lines(ITEMS) + b"x" * 2 * limits.ROW_BYTES))
    assert places(verdict) == [("ROW_SIZE", "items.jsonl", 4)]
    assert verdict.findings[0].excerpt is None


@pytest.mark.parametrize(
    ("data", "code", "field", "message"),
    [
        (b"\n", "ITEM_COUNT", "path", "the items file holds no item"),
        (lines(ITEMS[:2]), "ITEMS_HASH_MISMATCH", "count", "the count is 3, but the items file holds 2"),
        (
            lines(ITEMS[::-1]),
            "ITEMS_HASH_MISMATCH",
            "sha256",
            f"the items file has the digest {hashed(lines(ITEMS[::-1]))[:12]}, so it changed after sealing",
        ),
    ],
    ids=["emptied", "shortened", "reordered"],
)
def test_valid_rows_do_not_excuse_a_changed_file(tmp_path, data, code, field, message):
    (finding,) = instrument.verify(file_bank(tmp_path, ITEMS, data)).findings
    assert (finding.code, finding.pointer, finding.message) == (code, ("items", field), message)


def test_a_repeated_id_is_named():
    (finding,) = instrument.verify(encoded(manifest([item(), item()]))).findings
    assert (finding.code, finding.item_id) == ("DUPLICATE_ITEM_ID", "one")
    assert finding.message == "an earlier item has the same id"


@pytest.mark.parametrize(("exact", "accepted"), [(False, True), (True, False)])
def test_the_pin_of_an_earlier_release_fails_only_an_exact_check(monkeypatch, exact, accepted):
    monkeypatch.setattr(pins, "earlier_release", lambda work, pinned: "0.0.1")
    verdict = instrument.verify(encoded(manifest(ITEMS) | {"instrument_sha256": "0" * 64}), exact=exact)
    assert (verdict.accepted, verdict.findings[0].code) == (accepted, "INSTRUMENT_HASH_MISMATCH")


def test_a_bank_is_opened_with_the_workers_that_are_given(tmp_path):
    path = file_bank(tmp_path, ITEMS)
    with ThreadPoolExecutor(1) as threads:
        watched = Mock(wraps=threads)
        assert instrument.open_bank(path, executor=watched).count == 3
    assert watched.submit.called
    with pytest.raises(ValueError, match="jobs must be from 1"):
        instrument.open_bank(path, jobs=0)


def test_reading_stops_at_the_findings_cap(tmp_path):
    verdict = instrument.verify(file_bank(tmp_path, ITEMS, b"?\n" * 1_000_000))
    assert [finding.line for finding in verdict.findings[:-1]] == list(range(1, limits.FINDINGS + 1))
    assert verdict.findings[-1].code == "TOO_MANY_FINDINGS"


FAULTS = [
    ("RUNTIME_MISMATCH", ("runtime", "version"), "0.0.0"),
    ("RUNTIME_HASH_MISMATCH", ("runtime", "sha256"), "0" * 64),
    ("INSTRUMENT_HASH_MISMATCH", ("instrument_sha256",), "0" * 64),
    ("PROVENANCE_DATE", ("provenance", "created_utc"), "2025-02-30T00:00:00Z"),
    ("PROVENANCE_SCOPE", ("provenance", "author"), " "),
    ("ITEM_SHAPE", ("items", 0, "more"), 1),
    ("ITEM_ID", ("items", 0, "family_id"), "Tests"),
    ("SPEC_HASH_FORMAT", ("items", 0, "spec_sha256"), "0"),
    ("INPUT_SHAPE", ("items", 0, "input", "c"), 1),
    ("INPUT_RANGE", ("items", 0, "input", "a"), 10),
    ("OUTPUT_REGISTER", ("items", 0, "output_register"), "c"),
    ("KEY_VOCABULARY", ("items", 0, "key"), 4),
    ("INSTRUCTION_SHAPE", ("items", 0, "program", 3, "more"), 1),
    ("INSTRUCTION_NAME", ("items", 0, "program", 2, "op"), "pow"),
    ("OPERAND", ("items", 0, "program", 1, "src"), 10),
    ("MODULUS", ("items", 0, "program", 4, "src"), 10),
    ("KEY_MISMATCH", ("items", 1, "key"), 0),
    ("SPEC_HASH_MISMATCH", ("items", 2, "input", "a"), 0),
]


def test_every_finding_is_reported_in_the_order_of_the_checks():
    document = manifest(ITEMS)
    for _, pointer, value in FAULTS:
        document = replaced(document, pointer, value)
    verdict = instrument.verify(encoded(document, indent=1))
    assert codes(verdict) == [code for code, _, _ in FAULTS]
    assert [finding.item_id for finding in verdict.findings[-3:]] == ["one", "two", "three"]
    text = encoded(document, indent=1).decode().split("\n")
    assert text[verdict.findings[-2].line - 1].strip() == '"key": 0,'


SQUARING = [("mul", "a", "a")] * 3
UNSEALED = {"spec_sha256": "0" * 64}


@pytest.mark.parametrize(
    ("faulty", "expected"),
    [
        (item("x", SQUARING) | UNSEALED, ["FINAL_NORMALIZATION"]),
        (item("x", prompt="") | UNSEALED, ["SPEC_HASH_MISMATCH"]),
        (item("one", prompt=""), ["DUPLICATE_ITEM_ID", "PROMPT_MISMATCH"]),
        (item("x", [*SQUARING, ("mod", "a", 4)], prompt=PROMPT), ["PROMPT_MISMATCH"]),
        (item("x", [*SQUARING, ("mod", "a", 4)], trace=[]), ["STATE_LIMIT"]),
        (item("x", trace=[], key=0), ["TRACE_LENGTH"]),
    ],
)
def test_of_two_faults_in_an_item_the_earlier_check_speaks_first(faulty, expected):
    assert codes(instrument.verify(encoded(manifest([item(), faulty])))) == expected


def test_an_items_file_that_fails_while_it_is_read_is_refused(tmp_path, monkeypatch):
    def failing(stream):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr("instrument.banks.manifest.blocks", failing)
    (finding,) = instrument.verify(file_bank(tmp_path, [item()])).findings
    assert (finding.code, finding.pointer) == ("ITEMS_PATH", ("items", "path"))


def test_a_self_check_without_a_temporary_folder_is_refused(tmp_path, monkeypatch, cli):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    run = cli("verify", file_bank(tmp_path, [item()]), "--self-check", "--json")
    assert (run.status, run.json["code"]) == (1, "OUTPUT_IO")


@pytest.mark.parametrize(
    "language", ["two-register", "arithmetic", "register-machine", "suite-spec", "calculation"]
)
def test_a_trace_digest_is_that_of_its_canonical_form(language, tmp_path):
    bank = instrument.open_bank(pinned_fixtures(tmp_path, language))
    for each, row in zip(bank.items(), bank.results, strict=True):
        unsorted = each | {"input": dict(reversed(each["input"].items()))} if "input" in each else each
        trace = bank.manifest.pairing.language.run(unsorted)[0]
        assert (
            row["trace_sha256"]
            == digest(trace)
            == result_row(bank.manifest.pairing, each, trace)["trace_sha256"]
        )
