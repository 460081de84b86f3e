"""A lone surrogate where no schema looks, in files that are digested or written again."""

import json
import shutil

import pytest

import instrument
from instrument.hunts.reviews.ledger import FORMAT, Ledger
from tests.support import ROOT, json_lines, read_json, refusal, write_json

STORED = ROOT / "tests/stored/v1/workbench/organizations/1"


def place(refused, file):
    (finding,) = refused.findings
    assert finding.file == str(file)
    return finding.code, file.read_text().splitlines()[finding.line - 1].strip()


@pytest.mark.parametrize(
    ("more", "line"), [({"x": ["\ud800"]}, r'"\ud800"'), ({"\ud800": 1}, r'"\ud800": 1')]
)
def test_in_a_sealed_record(more, line, tmp_path):
    file = shutil.copytree(STORED / "run", tmp_path / "run") / "record.json"
    record = read_json(file)
    record["options"] |= more
    write_json(file, record)
    assert place(refusal(instrument.report, file.parent), file) == ("RECORD_SHAPE", line)


def test_in_a_trial(tmp_path):
    file = shutil.copytree(STORED / "agent", tmp_path / "hunt") / "trials.jsonl"
    trial = json_lines(file)[0]
    trial["observation"]["events"][0]["args"]["x"] = "\ud800"
    file.write_text(json.dumps(trial))
    assert place(refusal(instrument.report, file.parent), file) == ("RECORD_SHAPE", json.dumps(trial))


def test_in_a_review_ledger(tmp_path):
    entry = {"trial": "trial-001", "micro_units": 1, "state": "settled", "x": "\ud800"}
    file = write_json(tmp_path / "ledger.json", {"format": FORMAT, "entries": [entry]})
    assert place(refusal(Ledger(file).reserve, "trial-001", 1, 9), file) == (
        "REVIEW_LEDGER",
        r'"x": "\ud800"',
    )
