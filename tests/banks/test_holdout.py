import csv
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import instrument
from instrument.banks.evidence import record_digest
from instrument.core.schemas import schema
from tests.core.samples import replaced
from tests.core.test_schema_keywords import MANIFEST, pointer_to
from tests.support import codes, json_lines, pinned_fixtures, read_json, refusal, write_json
from tests.triggers.fresh import BANK, adjudicated, answer_sheet, holdout


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def complaint():
    verdict = instrument.verify(BANK)
    assert set(codes(verdict)) == {"PROVENANCE_SCOPE"}
    return verdict.findings[0].message


def rewrite(kind, rehash=True, **fields):
    manifest = read_json(BANK)
    (named,) = [each for each in manifest["provenance"]["evidence"] if each["kind"] == kind]
    file = Path("bank", named["path"])
    record = read_json(write_json(file, read_json(file) | fields))
    named["sha256"] = record_digest(record) if rehash else named["sha256"]
    write_json(BANK, manifest)


def test_overlap_sees_through_names_and_inputs(tmp_path, cli):
    texts = {
        "one": "a = 1\nb = 2\na += b\na %= 4\nprint(a)\n",
        "two": (
            "b = 2\na = 1\na += b\na %= 4\nprint(a)\nx = 5\ny = 7\ny += x\ny "
            "%= 4\nprint(y)\nx = 1\nx += x\nprint(x)\n"
        ),
    }
    for (name, text), language in zip(texts.items(), ("two-register", "register-machine"), strict=True):
        Path(f"{name}.reg").write_text(text)
        instrument.author(f"{name}.reg", f"{name}.json", language=language)
    found = cli("bank", "overlap", "one.json", "two.json", "--json").json
    assert [(f["code"], f["item_id"]) for f in found["findings"]] == [
        ("SHARED_ITEM", "item-1"),
        ("SHARED_STRUCTURE", "item-2"),
    ]
    assert (found["status"], found["shared_items"], found["shared_structures"]) == ("overlap", 1, 1)


def test_a_holdout_verifies_when_moved_pinned_and_later_exposed(cli):
    holdout()
    shutil.rmtree("dev")
    shutil.move("bank", "moved")
    assert cli("bank", "exposure", "moved/manifest.json", "--add", "model | <b>").status == 0
    found = cli("bank", "exposure", "moved/manifest.json", "--who", "MODEL | <b>", "--json").json
    assert found["spent_for"] == ["model | <b>"]
    instrument.pin("moved/manifest.json", "copy/bank.json")
    for manifest in ("moved/manifest.json", "copy/bank.json"):
        verdict = instrument.verify(manifest, self_check=True)
        assert verdict.accepted and verdict.to_json()["provenance"]["holdout_eligible"]
    assert refusal(instrument.claim, "copy/bank.json", "record.json").code == "OUTPUT_EXISTS"


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        ("adjudication", {"by": " Model A"}, "their own author"),
        ("adjudication", {"answers": {"item-1": "9"}}, "item-1, item-2, item-3 and 5 more"),
        ("adjudication", {"items_sha256": "0" * 64}, "other items"),
        ("adjudication", {"by": "other", "rehash": False}, "changed after sealing"),
        ("protocol", {"schema": "instrument.other.v1"}, "expected instrument.protocol.v1"),
        ("protocol", {"attempts": 0}, "at least 1"),
        ("exposure", {"rows": [{"who": "model c", "role": "author"}]}, "model c"),
        ("exposure", {"rows": [{"who": "model a", "role": "evaluated"}]}, "as evaluated"),
    ],
)
def test_evidence_that_does_not_support_the_claim(kind, fields, words):
    holdout()
    rewrite(kind, **fields)
    assert words in complaint()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"purpose": "development"}, "the purpose `confirmation`"),
        ({"independent_key_adjudication": False}, "lacks independent key adjudication"),
        (
            {"evidence": [{"kind": "adjudication", "path": "x", "sha256": ""}]},
            "a frozen protocol, an exposure record",
        ),
        (
            {
                "holdout_eligible": False,
                "evidence": [{"kind": "adjudication", "path": "../record.json", "sha256": ""}],
            },
            "inside",
        ),
    ],
)
def test_what_is_missing_is_named(change, words):
    holdout()
    manifest = read_json(BANK)
    write_json(BANK, manifest | {"provenance": manifest["provenance"] | change})
    assert words in complaint()


def test_prompts_that_leave_the_protocol_are_reported():
    holdout()
    assert instrument.prompts(BANK, "one.jsonl").findings == ()
    assert [f.code for f in instrument.prompts(BANK, "two.jsonl", ask="trace").findings] == [
        "PROTOCOL_DEPARTURE"
    ]
    assert "withdrawn" in instrument.claim(BANK, "record.json", force=True).findings[0].message


def test_slips_that_would_spoil_the_evidence(cli):
    adjudicated()
    assert refusal(instrument.exposure, BANK, add="x", file="bank/items.jsonl").code == "EXPOSURE_TABLE"
    assert (
        refusal(instrument.exposure, BANK, add="x", created="2025-99-01T00:00:00Z").code == "PROVENANCE_DATE"
    )
    assert cli("bank", "claim", BANK, "--adjudication", "record.json", "--development", BANK).status == 2
    assert refusal(instrument.prompts, BANK, "q.yaml", format="lm-eval").code == "OUTPUT_IO"
    instrument.exposure(BANK, add="model a", role="author")
    assert "no development bank" in instrument.claim(BANK, "record.json", holdout=True).findings[0].message
    instrument.generate("two-register", 8, 1, "bank", force=True)
    assert "names no author" in str(refusal(instrument.claim, BANK, "record.json"))


def test_rows_added_at_once_are_all_kept():
    adjudicated()
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda n: instrument.exposure(BANK, add=f"model {n}"), range(12)))
    assert len(instrument.exposure(BANK).rows) == 12


def test_a_claim_that_fails_writes_nothing():
    adjudicated()
    before = Path(BANK).read_bytes()
    instrument.exposure("dev/manifest.json", add="model a", role="author")
    assert "does not know this bank" in str(refusal(instrument.claim, BANK, "record.json", holdout=True))
    instrument.exposure(BANK, add="model a", role="author")
    assert "overlaps item-1" in str(
        refusal(instrument.claim, BANK, "record.json", holdout=True, development=[BANK])
    )
    assert Path(BANK).read_bytes() == before and not Path("bank/evidence").exists()


def test_every_disagreement_is_recorded(cli):
    adjudicated()
    rows = json_lines("sheet.jsonl")
    answer_sheet([rows[0] | {"answer": 7}, *rows[2:]])
    run = cli(
        "bank", "adjudicate", BANK, "--answers", "sheet.jsonl", "--by", "b", "--out", "r.json", "--json"
    )
    assert (run.json["status"], run.json["disagreements"], run.json["unanswered"]) == ("disputed", 1, 1)
    assert [(each["id"], each["answer"]) for each in read_json("r.json")["disagreements"]] == [
        ("item-1", "7"),
        ("item-2", ""),
    ]
    assert codes(refusal(instrument.claim, BANK, "r.json")) == ["PROVENANCE_SCOPE"]


@pytest.mark.parametrize("change", [{"id": "item-2"}, {"id": "other"}, {"id": ""}, {"bank": "bank-0"}])
def test_a_sheet_that_does_not_fit(change):
    adjudicated()
    rows = json_lines("sheet.jsonl")
    answer_sheet([rows[0] | change, *rows[1:]])
    assert refusal(instrument.adjudicate, BANK, "sheet.jsonl", "r.json", by="b").code == "ADJUDICATION_SHEET"


def test_a_csv_sheet_is_blind_and_holds_no_formula():
    Path("a.jsonl").write_text('{"id": "=1+1", "expression": "20 / 3", "key": "6.67"}\n')
    instrument.author("a.jsonl", "bank.json", language="arithmetic")
    instrument.export_sheet("bank.json", "sheet.csv")
    with open("sheet.csv", encoding="utf-8-sig", newline="") as file:
        head, row = csv.reader(file)
    assert (row[0], row[2]) == ("'=1+1", "") and "6.67" not in row[1]
    with open("sheet.csv", "w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([head, [*row[:2], "20/3", row[3]]])
    assert instrument.adjudicate("bank.json", "sheet.csv", "r.json", by="b").status == "agreed"


def test_a_suite_is_answered_with_a_list(tmp_path):
    manifest = pinned_fixtures(tmp_path, "suite-spec")
    answer_sheet([{"id": "gcd-cases", "answer": [6, 7, 5, 1]}, {"id": "clamp-cases", "answer": "(0, 5, 9)"}])
    found = instrument.adjudicate(manifest, "sheet.jsonl", "r.json", by="b")
    assert found.disagreements == 1 and "gcd-cases" not in [finding.item_id for finding in found.findings]


@pytest.mark.parametrize(("old", "new"), [("| author |", "|"), ("|---|---|---|---|---|\n", ""), ("<!--", "")])
def test_a_spoiled_exposure_table_hides_no_row(old, new):
    holdout()
    Path("EXPOSURE.md").write_text(Path("EXPOSURE.md").read_text().replace(old, new))
    assert refusal(instrument.exposure, BANK).code == "EXPOSURE_TABLE"


ROW, NAMED = {"who": "a", "role": "author"}, {"kind": "protocol", "path": "p", "sha256": "0"}
RECORD = {
    "schema": "",
    "items_sha256": "",
    "by": "b",
    "answers": {},
    "ask": "trace",
    "attempts": 1,
    "rows": [ROW],
    "fingerprints": [],
}
KINDS = ("adjudication", "protocol", "exposure", "development")
CLAIMING = replaced(MANIFEST, ("provenance",), MANIFEST["provenance"] | {"evidence": [NAMED]})


@pytest.mark.parametrize(
    ("name", "sample", "faults"),
    [
        (
            "evidence",
            RECORD,
            {
                "": [
                    1,
                    {"schema": ""},
                    *({"schema": f"instrument.{kind}.v1", "items_sha256": ""} for kind in KINDS),
                ],
                "schema": [1],
                "by": [1, " "],
                "answers": [1],
                "ask": ["all"],
                "attempts": ["1", 0],
                "rows": [1, []],
                "rows 0": [1, {}],
                "fingerprints": [1],
            },
        ),
        (
            "manifest",
            CLAIMING,
            {
                "provenance evidence": [1, [NAMED] * 101],
                "provenance evidence 0": [1, {}, NAMED | {"more": 1}],
                "provenance evidence 0 kind": ["rumour"],
            },
        ),
    ],
)
def test_each_assertion_of_the_schemas(name, sample, faults):
    assert schema(name).accepts(sample)
    for path, values in faults.items():
        for value in values:
            (finding,) = schema(name).findings(replaced(sample, pointer_to(path), value))
            assert finding.pointer == pointer_to(path)
