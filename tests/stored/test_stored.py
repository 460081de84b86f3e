"""What the first release wrote must open in every later one. Nothing under v1/ is ever regenerated or edited.

A new version of a format gets a new folder of samples beside it. All of them are model-authored.
"""

import importlib.util
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import instrument
from tests.support import codes, missing, read_json
from tests.web.clients import Client, need

V1 = Path(__file__).with_name("v1")
RECORDS = V1 / "workbench" / "organizations" / "1"


@pytest.mark.parametrize(("bank", "results_sha256"), read_json(V1 / "results.json").items())
def test_a_bank(bank, results_sha256):
    verdict = instrument.verify(V1 / "banks" / bank / "manifest.json", allow_drift=True, self_check=True)
    assert verdict.accepted and verdict.bank.results_sha256 == results_sha256


def test_an_exposure_table():
    found = instrument.exposure(V1 / "banks" / "holdout" / "manifest.json", file=V1 / "EXPOSURE.md")
    assert found.spent_for == ["model a"]


def test_a_validation_record_is_renewed_with_the_same_verdicts(tmp_path):
    root = shutil.copytree(V1, tmp_path / "v1")
    instrument.pin(root / "banks" / "inline" / "manifest.json")
    (file,) = instrument.record(root).files
    old, new = read_json(V1 / "validation" / "inline.json"), read_json(file)

    def outcomes(record):
        return {(row["case"], row["observed_rejection"]) for row in record["negative_checks"]}

    assert old["items"] == new["items"] and outcomes(old) <= outcomes(new)


def test_a_baseline():
    audit = instrument.audit_keys(RECORDS / "audit" / "data-sums.csv", baseline=V1 / "baseline.json")
    assert (audit.status, audit.totals["waived"]) == ("accepted", 1)


@pytest.mark.parametrize("name", ["run", "agent", "physics"])
def test_a_sealed_folder(name):
    assert instrument.report(RECORDS / name).to_json()["summary"]
    if name == "physics" and not importlib.util.find_spec("mujoco"):
        missing("mujoco")
    replay = instrument.replay(RECORDS / name, allow_drift=True)
    assert replay.status in ("match", "same_verdicts") and codes(replay) == []


def test_a_workbench(tmp_path):
    need()
    from instrument.web.app import create_app

    data = shutil.copytree(V1 / "workbench", tmp_path / "data")
    with closing(sqlite3.connect(data / "workbench.sqlite3")) as database:
        database.executescript((data / "workbench.sql").read_text(encoding="utf-8"))
    client = Client(create_app(data), "admin")
    names = client.get("/api/v1/records").json()["records"]
    assert {name: client.get(f"/records/{name}").status_code for name in names} == dict.fromkeys(
        ("run", "agent", "physics", "audit"), 200
    )
