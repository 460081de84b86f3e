import json
import os

import pytest

import instrument
from tests.support import codes, pinned_fixtures, read_json, refusal, write_json

TEXT = "a = 2\nb = 3\na += b\na %= 4\nprint(a)\n"
ITEM = {
    "input": {"a": 2, "b": 3},
    "program": [{"op": "add", "dst": "a", "src": "b"}, {"op": "mod", "dst": "a", "src": 4}],
    "output_register": "a",
}
LINE = json.dumps(ITEM) + "\n"
CREATED = "2026-01-02T03:04:05Z"


@pytest.fixture
def seal(tmp_path):
    def run(data, name="items.reg", out="bank.json", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        instrument.author(tmp_path / name, tmp_path / out, **{"created": CREATED} | options)
        return tmp_path / out

    return run


def test_an_edited_manifest_hands_on_its_provenance(seal):
    first = seal(TEXT, author="a model", purpose="pilot").read_bytes()
    made = read_json(seal(first, "edited.json", "second.json", purpose="main"))["provenance"]
    assert (made["author"], made["purpose"]) == ("a model", "main")


def test_two_items_are_not_merged_for_want_of_a_print(seal):
    (fault,) = refusal(seal, TEXT.replace("print(a)", "") + TEXT).findings
    assert (fault.code, fault.line) == ("SOURCE_SYNTAX", 6)
    assert len(read_json(seal(TEXT.replace("print(a)\n", "") + TEXT))["items"]) == 1


def test_a_fault_in_one_item_hides_no_other(seal):
    text = TEXT.replace("a += b", "a = b + a") + TEXT.replace("print(a)", "assert a == 0")
    assert codes(refusal(seal, text)) == ["SOURCE_SYNTAX", "KEY_MISMATCH"]


def test_a_missing_key_is_computed_and_a_stated_one_checked(seal):
    computed = seal(TEXT)
    assert instrument.verify(computed).accepted
    assert read_json(computed)["items"][0].items() >= (ITEM | {"key": 1, "id": "item-1"}).items()
    assert seal(TEXT + "assert a == 1", out="stated.json").read_bytes() == computed.read_bytes()
    (fault,) = refusal(seal, TEXT + "assert a == 0", out="wrong.json").findings
    assert (fault.code, fault.line, fault.column, fault.item_id) == ("KEY_MISMATCH", 6, 13, None)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("bom.reg", TEXT.encode("utf-8-sig")),
        ("crlf.reg", TEXT.replace("\n", "\r\n")),
        ("cr.reg", TEXT.replace("\n", "\r")),
        ("wide.reg", TEXT.replace("\n", "\r\n").encode("utf-16")),
        ("unmarked.reg", TEXT.encode("utf-16-be")),
        ("legacy.reg", ("# café\n" + TEXT).encode("cp1252")),
        ("tabs.reg", "\t" + TEXT.replace(" ", "\t").replace("\n", "\t\n\t")),
        ("comments.reg", "# top\n\n" + TEXT.replace("\n", "  # why\n\n# more\n") + "# end"),
        ("unended.reg", TEXT.rstrip()),
        ("no-suffix", TEXT),
        ("plain.jsonl", LINE),
        ("windows.jsonl", ("\r\n" + LINE.replace("\n", "\r\n\r\n")).encode("utf-8-sig")),
        ("wide.jsonl", LINE.encode("utf-16")),
        ("lines.txt", LINE),
        ("one.json", json.dumps(ITEM, indent=2)),
        ("list.json", json.dumps([ITEM])),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value and len(value) < 20 else "",
)
def test_the_way_a_file_was_saved_does_not_change_the_bank(name, data, seal):
    assert seal(data, name, "other.json").read_bytes() == seal(TEXT).read_bytes()


def test_every_fault_is_placed_and_nothing_is_written(seal, tmp_path):
    lines = [LINE, "{\n", "\n", json.dumps(ITEM | {"key": 2}) + "\n", json.dumps(ITEM | {"id": "item-1"})]
    refused = refusal(seal, "".join(lines), "items.jsonl", "new/bank.json", items_file=True)
    found = [(finding.code, finding.line) for finding in refused.findings]
    assert found == [("SOURCE_SYNTAX", 2), ("KEY_MISMATCH", 4), ("DUPLICATE_ITEM_ID", 5)]
    assert {finding.file for finding in refused.findings} == {str(tmp_path / "items.jsonl")}
    assert os.listdir(tmp_path) == ["items.jsonl"]


def test_a_late_fault_leaves_no_items_file(seal, tmp_path):
    assert codes(refusal(seal, LINE * 70 + "[]\n", "items.jsonl", "new/bank.json")) == ["ITEM_SHAPE"]
    assert os.listdir(tmp_path) == ["items.jsonl"]


def test_the_caret_stands_under_the_fault(cli, tmp_path):
    source = tmp_path / "items.reg"
    source.write_text(TEXT.replace("a += b", "\ta += 10"))
    run = cli("bank", "author", source, "--out", tmp_path / "bank.json")
    heading, excerpt, caret, _ = run.out.splitlines()
    assert run.status == 1 and heading.startswith(f"{source}:3:7: error OPERAND")
    assert excerpt[caret.index("^") :] == "10"


@pytest.mark.parametrize(("count", "inline"), [(64, True), (65, False)])
def test_many_items_go_to_an_items_file(count, inline, seal, tmp_path):
    bank = instrument.open_bank(seal(TEXT * count), allow_drift=False)
    assert (bank.count, bank.manifest.inline) == (count, inline)
    assert (tmp_path / "bank.items.jsonl").exists() != inline


def test_an_edited_manifest_is_sealed_anew(tmp_path):
    manifest = pinned_fixtures(tmp_path)
    fields = read_json(manifest)
    fields["items"][2]["input"]["a"] = 8
    write_json(manifest, fields)
    (fault,) = refusal(instrument.author, manifest, tmp_path / "new.json").findings
    assert (fault.code, fault.item_id, fault.excerpt.strip()) == ("KEY_MISMATCH", "single-step", '"key": 1,')
    del fields["items"][2]["key"]
    instrument.author(write_json(manifest, fields), tmp_path / "new.json")
    assert instrument.verify(tmp_path / "new.json").to_json()["items"][2]["key"] == 0


def test_a_file_backed_manifest_is_no_source(seal, tmp_path):
    refused = refusal(instrument.author, seal(TEXT, items_file=True), tmp_path / "new.json")
    assert refused.code == "SOURCE_SYNTAX" and "items file" in str(refused)


def test_output_is_replaced_only_by_force_and_input_never(seal, tmp_path):
    before = seal(TEXT).read_bytes()
    assert refusal(seal, TEXT * 2).code == "OUTPUT_EXISTS"
    assert (tmp_path / "bank.json").read_bytes() == before
    assert len(read_json(seal(TEXT * 2, force=True))["items"]) == 2
    assert refusal(seal, TEXT, out="items.reg", force=True).code == "OUTPUT_IS_INPUT"
    manifest = seal(LINE * 65, "items.jsonl", "manifest.json", force=True)
    assert read_json(manifest)["items"]["path"] == "items.sealed.jsonl"
    assert (tmp_path / "items.jsonl").read_text() == LINE * 65


@pytest.mark.parametrize(
    ("data", "name", "options", "code"),
    [
        ("\n", "items.jsonl", {}, "ITEM_COUNT"),
        ("# nothing\n", "items.reg", {}, "SOURCE_SYNTAX"),
        (b"\xff\n", "items.jsonl", {}, "SOURCE_SYNTAX"),
        ('{"key": 1, "key": 1}', "items.jsonl", {}, "DUPLICATE_JSON_KEY"),
        (json.dumps(ITEM | {"trace": []}), "items.jsonl", {}, "TRACE_LENGTH"),
        (json.dumps(ITEM | {"prompt": "?"}), "items.jsonl", {}, "PROMPT_MISMATCH"),
        (TEXT, "items.reg", {"created": "yesterday"}, "PROVENANCE_DATE"),
        (TEXT, "items.reg", {"author": " "}, "PROVENANCE_SCOPE"),
        (TEXT, "items.reg", {"author": "\udcff"}, "PROVENANCE_SHAPE"),
        (TEXT, "items.reg", {"source": "x" * 100_000}, "MANIFEST_SIZE"),
        (TEXT, "items.reg", {"language": "other"}, "SCHEMA_VERSION"),
    ],
)
def test_refusals(data, name, options, code, seal, tmp_path):
    assert codes(refusal(seal, data, name, **options)) == [code]
    assert os.listdir(tmp_path) == [name]


def test_an_empty_list_of_items_is_not_sealed(tmp_path):
    source, out = write_json(tmp_path / "none.json", []), tmp_path / "bank.json"
    assert codes(refusal(instrument.author, source, out)) == ["ITEM_COUNT"]
    assert not out.exists()


def test_an_empty_file_is_refused_beside_a_good_one(tmp_path):
    good, empty = write_json(tmp_path / "good.json", ITEM), tmp_path / "empty.jsonl"
    empty.touch()
    (finding,) = refusal(instrument.author, [good, empty], tmp_path / "bank.json").findings
    assert (finding.code, finding.file) == ("ITEM_COUNT", str(empty))
