import platform
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import instrument
from instrument.cli.hook import hook
from instrument.gate.records import stale_findings
from tests.support import codes, read_json, refusal, write_json
from tests.triggers.records import project

CASE = {
    "name": "own",
    "expect": "ITEM_SHAPE",
    "rehash": True,
    "edits": [{"op": "remove", "path": "/items/0/key"}],
}


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return project(tmp_path)


@pytest.fixture
def saved(manifest):
    return Path(instrument.record().files[0])


def set_cases(manifest, *cases):
    write_json(manifest.with_suffix(".negative.json"), {"schema": "instrument.negative.v1", "cases": cases})


def test_a_record_holds_what_ran_and_a_second_run_changes_nothing(manifest, saved, cli):
    fields, before = read_json(saved), saved.read_bytes()
    assert saved == Path("validation/two-register.json")
    assert fields["runtime"]["version"] == platform.python_version()
    assert fields["instrument_sha256"] == read_json(manifest)["instrument_sha256"]
    assert [row["spec_sha256"] for row in fields["items"]] == [
        i["spec_sha256"] for i in read_json(manifest)["items"]
    ]
    assert cli("record").out == cli("record", "--check", "--exact").out == "unchanged: 1 record\n"
    assert saved.read_bytes() == before


def test_check_names_every_difference_and_writes_nothing(saved, cli):
    fields = read_json(saved)
    fields["items"][1]["key"] = True
    fields["negative_checks"][0]["observed_rejection"] = "OTHER"
    fields["negative_checks"][1:3] = fields["negative_checks"][2:0:-1]
    del fields["negative_checks"][4]
    before = write_json(saved, fields | {"extra": 1}).read_bytes()
    run = cli("record", "--check", "--json")
    assert (run.status, run.json["code"], saved.read_bytes()) == (1, "RECORD_STALE", before)
    assert [finding["message"] for finding in run.json["findings"]] == [
        "items[negative-remainder].key was true, and is now 2",
        'negative_checks[wrong-key].observed_rejection was "OTHER", and is now "KEY_MISMATCH"',
        "negative_checks[corrupt-trace] is new",
        "negative_checks is in another order",
        "extra is gone",
    ]
    assert '"key": true' in saved.read_text().splitlines()[run.json["findings"][0]["line"] - 1]
    assert "extra is gone" in cli("record").out
    assert cli("record", "--check").status == 0


def test_a_case_that_changes_under_its_name_is_a_change(manifest):
    set_cases(manifest, CASE)
    (saved,) = instrument.record().files
    set_cases(manifest, CASE | {"edits": [{"op": "remove", "path": "/items/1/key"}]})
    (finding,) = stale_findings(saved)
    assert finding.message.startswith("negative_checks[own].case_sha256 was")


@pytest.mark.parametrize(("version", "status"), [("3.99.0", 0), ("3.10.4", 1), (None, 1)])
def test_another_python_passes_if_allowed_and_not_exact(version, status, saved, cli):
    fields = read_json(saved)
    fields["runtime"]["version"] = version
    write_json(saved, fields)
    run = cli("record", "--check")
    assert run.status == status and "runtime.version was" in run.out
    assert cli("record", "--check", "--exact").status == 1


def test_a_failed_self_check_is_not_recorded(manifest, saved, cli):
    before = saved.read_bytes()
    set_cases(manifest, CASE | {"expect": "KEY_MISMATCH"})
    run = cli("record", "--json")
    assert (run.status, run.json["status"], saved.read_bytes()) == (3, "self_check_failed", before)
    assert [finding.code for finding in stale_findings(str(saved))] == ["RECORD_STALE"]


def test_a_record_whose_bank_is_gone_fails(manifest, saved):
    shutil.rmtree(manifest.parent)
    assert codes(instrument.record(check=True)) == ["MANIFEST_IO"]


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff"])
def test_a_spoiled_record_fails_and_is_renewed(data, saved):
    saved.write_bytes(data)
    assert codes(instrument.record(check=True)) == ["RECORD_STALE"]
    assert instrument.record().status == "recorded"


def test_a_named_bank_is_remembered_and_keeps_its_name(manifest, tmp_path):
    for folder in ("one", "two"):
        instrument.pin(manifest, tmp_path / folder / "bank.json")
    instrument.record(manifests=["one/bank.json"])
    assert instrument.record().files == ("validation/bank.json", "validation/two-register.json")
    assert refusal(instrument.record, manifests=["two/bank.json"]).code == "RECORD_SETUP"


def test_the_commit_hook_verifies_each_bank_once(manifest):
    instrument.author(manifest, "a/manifest.json", items_file=True)
    instrument.damage(manifest, "bad.json", case="wrong-key")
    good = CliRunner().invoke(hook, ["--allow-drift", "a/items.jsonl", "a/manifest.json"])
    assert (good.exit_code, good.output.count("accepted")) == (0, 1)
    assert CliRunner().invoke(hook, ["bad.json", str(manifest)]).exit_code == 1
