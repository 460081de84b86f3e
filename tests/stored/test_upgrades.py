"""What each release wrote passes with no flags, and no check is lost for that."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

import instrument
from instrument.banks.verdict import Verdict
from instrument.runs import self_check
from instrument.runs.tally import Tally, WorkerTally
from tests.support import codes, json_lines, missing, read_json, refusal, write_json
from tools.releases import surface
from tools.releases.samples import PASSWORD
from tools.stored_samples import RELEASES, lacking

BANK_RECORD, LAYER_RECORD = "project/validation/two-register.json", "project/validation/layers/runs.json"


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name, autouse=True)
def release(request, tmp_path, monkeypatch):
    """Work in a copy of a release's samples, and give the name by which notes call it."""
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "samples"))
    version, commit = request.param.name.removeprefix("v").split("-")
    return f"release {version} ({commit})"


def needs(name):
    for module in lacking(name):
        missing(module)


def graded(findings):
    return [(each["code"], each["severity"]) for each in findings]


def test_every_bank_passes_its_self_check_with_a_note(cli, release):
    banks = sorted(Path("banks").iterdir())
    assert len(banks) >= 5
    for bank in banks:
        run = cli("verify", bank, "--self-check", "--json")
        assert (run.status, run.json["status"]) == (0, "accepted")
        assert graded(run.json["findings"]) == [("INSTRUMENT_HASH_MISMATCH", "note")]
        assert release in run.json["findings"][0]["message"]
        exact = cli("verify", bank, "--exact", "--json")
        assert (exact.status, exact.json["code"]) == (1, "INSTRUMENT_HASH_MISMATCH")


@pytest.mark.parametrize("folder", ["run", "holdout-run", "hunts/agent", "hunts/physics"])
def test_a_sealed_folder_reports_and_replays_with_a_note(cli, release, folder):
    needs("physics hunt" if "physics" in folder else "")
    assert cli("report", folder).status == 0
    if read_json(f"{folder}/record.json").get("environment") and not same_platform(folder):
        assert cli("replay", folder, "--allow-drift", "--json").json["status"] == "same_verdicts"
        return
    run = cli("replay", folder, "--json")
    assert (run.status, run.json["status"]) == (0, "same_verdicts")
    assert graded(run.json["findings"]) == [("REPLAY_DRIFT", "note")]
    assert release in run.json["findings"][0]["message"]


@pytest.mark.parametrize("folder", ["run", "holdout-run", "hunts/agent"])
def test_an_exact_replay_refuses_another_release(cli, folder):
    exact = cli("replay", folder, "--exact", "--json")
    assert (exact.status, exact.json["code"]) == (1, "REPLAY_DRIFT")


def same_platform(folder):
    """A physics hunt names its simulator and platform, and another of either is drift of its own."""
    instrument.hunt("physics", "vulnerable", "here", trials=1)
    return read_json("here/record.json")["environment"] == read_json(f"{folder}/record.json")["environment"]


@pytest.mark.parametrize("domain", ["agent", "physics"])
def test_saved_cases_regress(cli, domain):
    needs(f"{domain} hunt")
    assert cli("hunt", "regress", f"hunts/{domain}", "--target", "corrected").status == 0
    assert cli("hunt", "regress", f"hunts/{domain}", "--target", "vulnerable").status == 1


def test_validation_records_and_the_gate_pass(cli, release, monkeypatch):
    monkeypatch.chdir("project")
    run = cli("record", "--check", "--json")
    assert (run.status, set(graded(run.json["findings"]))) == (0, {("RECORD_RELEASE", "note")})
    assert release in run.json["findings"][0]["message"]
    assert cli("gate").status == 0
    assert cli("record", "--check", "--exact", "--json").json["code"] == "RECORD_STALE"


def test_the_baseline_still_waives(cli):
    assert cli("audit", "sums.csv").status == 1
    assert cli("audit", "sums.csv", "--baseline", "baseline.json").status == 0


def test_the_workbench_folder_opens_whole():
    needs("workbench")
    from fastapi.testclient import TestClient

    from instrument.web.app import create_app

    client = TestClient(create_app("workbench"), base_url="http://localhost")
    secret = client.get("/sign-in").text.partition('name="csrf" value="')[2].partition('"')[0]
    home = client.post("/sign-in", data={"csrf": secret, "name": "admin", "password": PASSWORD}).text
    names = [folder.name for folder in Path("workbench/organizations/1").iterdir()]
    assert len(names) == 3
    for name in names:
        assert name in home
        assert client.get(f"/records/{name}", follow_redirects=False).status_code == 200


def test_every_released_command_flag_function_argument_code_and_route_remains():
    needs("workbench")
    released = set(Path("interface.txt").read_text().splitlines())
    assert {"flag instrument verify --self-check", "route POST /api/v1/runs", "code KEY_MISMATCH"} <= released
    assert released - {*surface.commands(), *surface.exports(), *surface.codes(), *surface.routes()} == set()


def test_a_holdout_is_graded_under_the_rules_that_it_froze():
    (protocol,) = Path("banks/holdout/evidence").glob("protocol-*.json")
    instrument.grade("banks/holdout", "held.jsonl", "again")
    options = read_json("again/record.json")["options"]
    assert (options["rules"], options["departures"]) == (read_json(protocol)["grading_rules"], [])


def test_asking_for_the_rules_of_a_stored_run_gives_its_rows(cli):
    rules = read_json("run/record.json")["options"].get("rules", "1")
    assert cli("grade", "keys.jsonl", "responses.jsonl", "--out", "again", "--rules", rules).status == 0
    assert read_json("again/record.json")["files"] == read_json("run/record.json")["files"]


def test_rules_that_are_not_known_are_refused():
    assert (
        refusal(instrument.grade, "keys.jsonl", "responses.jsonl", "again", rules=99).code == "SCHEMA_VERSION"
    )
    edit("run/record.json", lambda record: record["options"].update(rules="instrument.grading.v99"))
    (finding,) = refusal(instrument.report, "run").findings
    assert (finding.code, finding.file) == ("SCHEMA_VERSION", "run/record.json")


def edit(file, change):
    fields = read_json(file)
    change(fields)
    write_json(file, fields)


def test_a_pin_that_no_release_has_is_refused():
    edit("banks/arithmetic/manifest.json", lambda fields: fields.update(instrument_sha256="1" * 64))
    edit("run/record.json", lambda fields: fields.update(code_sha256="1" * 64))
    edit("hunts/agent/record.json", lambda fields: fields.update(code_sha256="1" * 64))
    edit(LAYER_RECORD, lambda fields: fields.update(code_sha256="1" * 64))
    assert codes(instrument.verify("banks/arithmetic")) == ["INSTRUMENT_HASH_MISMATCH"]
    assert codes(instrument.replay("run")) == codes(instrument.replay("hunts/agent")) == ["REPLAY_DRIFT"]
    assert set(codes(instrument.record("project", check=True))) == {"RECORD_STALE"}


def test_the_pin_of_one_kind_of_work_does_not_serve_another():
    pin = read_json("run/record.json")["code_sha256"]
    edit("banks/arithmetic/manifest.json", lambda fields: fields.update(instrument_sha256=pin))
    assert codes(instrument.verify("banks/arithmetic")) == ["INSTRUMENT_HASH_MISMATCH"]


def test_forged_verdicts_are_all_listed_though_every_digest_and_total_fits():
    rows = json_lines("run/attempts.jsonl")
    forged = [line for line, row in enumerate(rows, 1) if row["response"]["worker"] == "in order"]
    right, unread = rows[forged[0] - 1]["result"], rows[forged[-1] - 1]["result"]
    right["state"], unread["state"] = unread["state"], right["state"]
    data = "".join(json.dumps(row, sort_keys=True, separators=(",", ":")) + "\n" for row in rows).encode()
    Path("run/attempts.jsonl").write_bytes(data)
    record = read_json("run/record.json")
    record["files"]["attempts.jsonl"]["sha256"] = sha256(data).hexdigest()
    states = {(row["response"]["item_id"], row["result"]["state"]) for row in rows}
    record["summary"]["items_with_disagreement"] = len(states) - record["summary"]["items"]
    write_json("run/record.json", record)
    replay = instrument.replay("run")
    assert replay.status == "differs"
    assert [(each.code, each.line) for each in replay.findings] == [
        ("REPLAY_DIFFERS", forged[0]),
        ("REPLAY_DIFFERS", forged[-1]),
    ]


def add_field(monkeypatch, owner):
    to_json = owner.to_json
    monkeypatch.setattr(owner, "to_json", lambda self: to_json(self) | {"newer": 1})


def test_a_new_count_leaves_a_stored_run_readable_and_is_checked_in_a_new_one(monkeypatch):
    add_field(monkeypatch, Tally)
    add_field(monkeypatch, WorkerTally)
    assert instrument.replay("run").status == "same_verdicts"
    instrument.grade("keys.jsonl", "responses.jsonl", "new")
    edit("new/record.json", lambda record: record["summary"].update(newer=2))
    assert refusal(instrument.report, "new").code == "RECORD_SUMMARY"


@pytest.mark.parametrize(
    "change",
    [
        lambda summary: summary.pop("missing"),
        lambda summary: summary["workers"]["reversed"].pop("accuracy"),
        lambda summary: summary["workers"].pop("reversed"),
        lambda summary: summary.update(workers=[]),
        lambda summary: summary.update(invented=1),
    ],
)
def test_a_stored_summary_may_neither_lose_nor_gain_a_field(change):
    edit("run/record.json", lambda record: change(record["summary"]))
    assert refusal(instrument.report, "run").code == "RECORD_SUMMARY"


def test_cases_and_fields_that_are_newer_than_a_validation_record_fail_nothing(monkeypatch):
    check_runs = self_check.check_runs
    monkeypatch.setattr(
        self_check, "check_runs", lambda folder: [*check_runs(folder), ("newer-case", "a", "a")]
    )
    add_field(monkeypatch, Verdict)
    result = instrument.record("project", check=True)
    assert result.status == "unchanged"
    assert [each.file for each in result.findings if "newer-case" in each.message] == [LAYER_RECORD]


def drop_own_case(record):
    record["negative_checks"].pop()
    record["negative_check_count"] -= 1


@pytest.mark.parametrize(
    "change",
    [
        drop_own_case,
        lambda record: record.pop("results_sha256"),
        lambda record: record["negative_checks"][0].update(observed_rejection="OTHER"),
    ],
)
def test_an_edit_to_a_released_validation_record_is_still_noticed(change):
    edit(BANK_RECORD, change)
    stale = [each for each in instrument.record("project", check=True).findings if each.severity == "error"]
    assert {(each.code, each.file) for each in stale} == {("RECORD_STALE", BANK_RECORD)}
