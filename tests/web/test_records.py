"""The list of records, and renaming, downloading and removing them."""

import json
import os
import shlex
import shutil
import threading
import zipfile
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner

import instrument
from instrument.cli.main import main
from instrument.core import limits
from tests.support import ROOT, read_json, write_json
from tests.web.clients import PROBLEMS, Client, make_app, need

RESPONSES = "".join(
    json.dumps({"id": "a", "worker": worker, "response": text}) + "\n"
    for worker, text in (("steady", "1"), ("shaky", "2"))
)
JSON = {"Content-Type": "application/json"}
RELEASED = ROOT / "tests" / "stored" / "v0.1.0-821bb08" / "workbench" / "organizations" / "1"


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    need()
    monkeypatch.setattr("instrument.web.record_summaries.PATIENCE_SECONDS", 60)


@pytest.fixture
def client(app):
    return Client(app, "operator")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "organizations" / "1"


def audit(client, name="sums.jsonl", data=None):
    return client.post("/api/v1/audits", {"data": (name, data or PROBLEMS.read_bytes())}).json()["record"]


def listed(client, query=""):
    return {row["record"]: row for row in client.get(f"/api/v1/records?{query}").json()["details"]}


def downloaded(client, name, folder):
    response = client.get(f"/api/v1/records/{name}/download")
    assert response.status_code == 200
    file = folder / f"{name}.zip"
    file.write_bytes(response.content)
    return file


def spoil(file):
    """The size and the time of writing stay as they were."""
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"1", b"2", 1))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_records_are_found_and_renamed_in_a_browser(site):
    site.sign_in()
    site.shows("no records yet", "Grade responses")
    assert site.page.locator("main a").count() == 4
    site.look("records-empty")
    client = site.client()
    run, _, _ = client.run(RESPONSES), audit(client), client.hunt()
    site.go("/")
    site.keeps_showing(
        "steady", "100.0%", "is wrong, of 8 items", "1 failure proved", "operator", "3 records"
    )
    site.look("records")
    site.click("Runs 1")
    site.page.get_by_label("Search the records").fill("SHAKY")
    site.press("Search")
    site.shows("1 record")
    site.click("r.jsonl on keys.csv")
    site.press("Rename")
    site.look("record-rename")
    site.fill(Name="<b>Night</b> run")
    site.click_twice("Save the name")
    assert site.path == f"/records/{run}"
    site.keeps_showing("<b>Night</b> run", "By operator")
    site.go("/?search=night&kind=hunt")
    site.shows("No record matches")


def test_a_record_is_downloaded_and_removed_in_a_browser(site):
    name = site.client().run(RESPONSES)
    site.sign_in()
    site.go(f"/records/{name}")
    with site.page.expect_download() as download:
        site.control("Download").click()
    assert download.value.suggested_filename == f"{name}.zip"
    assert instrument.replay(download.value.path()).status == "match"
    site.click("Remove")
    site.look("record-remove")
    site.click("Keep it")
    spoil(site.folder / "organizations" / "1" / name / "items.jsonl")
    site.go("/")
    site.keeps_showing("tampered")
    site.click("r.jsonl on keys.csv")
    site.click("Remove this record")
    site.click_twice("Remove for good")
    site.keeps_showing("no records yet")
    assert not [file for file in site.folder.rglob("*") if name in file.name]


def test_the_api_gives_details_and_filters(client):
    run, checked = client.run(RESPONSES), audit(client)
    assert client.get("/api/v1/records").json()["records"] == [checked, run]
    row = listed(client)[run]
    assert (row["kind"], row["author"], row["files"]) == ("run", "operator", ["r.jsonl", "keys.csv"])
    assert {each["model"]: each["accuracy"] for each in row["result"]["scores"]} == {"steady": 1, "shaky": 0}
    assert list(listed(client, "kind=audit")) == list(listed(client, "search=SUMS+operator")) == [checked]
    for query in ("state=done", "kind=other", "page=0"):
        assert client.get(f"/api/v1/records?{query}").json()["code"] == "WEB_REQUEST"


def test_a_long_list_is_paged(client, home):
    first = home / client.run(RESPONSES)
    for number in range(50):
        shutil.copytree(first, home / f"copy-{number}")
    assert client.get("/").text.count("page 1 of 2") == 2
    assert [len(listed(client, query)) for query in ("", "page=1", "page=2", "page=3")] == [51, 50, 1, 0]


def test_records_of_the_release_have_results_and_no_author(client, home):
    shutil.copytree(RELEASED, home)
    rows = listed(client).values()
    assert {(row["kind"], row["status"], row["author"]) for row in rows} == {
        (kind, "done", None) for kind in ("run", "audit", "hunt")
    }
    assert all(row["title"] != row["record"] for row in rows)


def test_unverified_keys_are_not_called_sound(client):
    name = audit(client, "keys.csv", "id,question,answer\na,Who?,Paris\n")
    assert listed(client)[name]["result"]["headline"].startswith(
        ("No key was verified", "No key could be checked")
    )


def test_broken_records_and_labels_leave_the_list_whole(client, home, tmp_path):
    name = client.run(RESPONSES)
    (tmp_path / "labels" / "1" / f"{name}.json").write_text("{")
    shapes = [[], {"kind": []}, {"kind": "hunt", "options": 1}, {"kind": "audit", "file": 1}]
    for number, shape in enumerate(shapes):
        (home / f"odd-{number}").mkdir()
        write_json(home / f"odd-{number}" / "record.json", shape)
    (home / "empty").mkdir()
    rows = listed(client)
    assert rows.pop(name)["status"] == "done" and client.get("/").status_code == 200
    assert [(row["status"], row["result"]) for row in rows.values()] == [("tampered", None)] * 5
    for broken in rows:
        assert client.get(f"/records/{broken}/remove").status_code == 200
        assert client.post(f"/api/v1/records/{broken}/remove").status_code == 200
    assert [each.name for each in home.iterdir()] == [name]


@pytest.mark.parametrize("settling", [0, 60])
def test_a_kept_result_outlasts_a_restart_but_no_edit(settling, client, home, tmp_path, monkeypatch):
    monkeypatch.setattr("instrument.web.record_summaries.SETTLING_SECONDS", settling)
    name = client.run(RESPONSES)
    before, restarted = listed(client), Client(make_app(tmp_path), "admin")
    with patch("instrument.web.record_store.Records.open", side_effect=AssertionError):
        assert listed(restarted) == before
    spoil(home / name / "attempts.jsonl")
    for each in (client, restarted, Client(make_app(tmp_path), "viewer")):
        assert listed(each)[name]["status"] == "tampered" and "100.0%" not in each.get("/").text


def test_a_result_that_other_code_kept_is_worked_out_again(client, tmp_path):
    name = client.run(RESPONSES)
    before, file = listed(client), tmp_path / "summaries" / "1" / f"{name}.json"
    write_json(file, read_json(file) | {"code": "other", "result": {"status": "done"}})
    assert listed(Client(make_app(tmp_path), "viewer")) == before


def test_the_list_does_not_wait_for_a_slow_check(client, monkeypatch):
    monkeypatch.setattr("instrument.web.record_summaries.PATIENCE_SECONDS", 0)
    name, over = client.run(RESPONSES), threading.Event()
    with patch("instrument.web.record_store.Records.open", side_effect=lambda *_: over.wait()):
        assert listed(client)[name]["status"] == "checking" and "being checked" in client.get("/").text
        over.set()


def test_a_running_hunt_is_neither_removed_nor_downloaded(client):
    name = client.post("/api/v1/hunts", target="vulnerable", trials=1000).json()["record"]
    try:
        assert listed(client)[name]["status"] == "running"
        assert client.post(f"/api/v1/records/{name}/remove").json()["code"] == "WEB_BUSY"
        assert client.get(f"/api/v1/records/{name}/download").json()["code"] == "WEB_BUSY"
    finally:
        client.post(f"/api/v1/records/{name}/cancel")
    while (row := listed(client)[name])["running"]:
        pass
    assert row["status"] == "interrupted"


def test_record_title_characters(client, home):
    name, longest = client.run(RESPONSES), "é" * limits.RECORD_TITLE_CHARACTERS
    path, digest = f"/api/v1/records/{name}/rename", instrument.report(home / name).run.run_digest
    assert client.post(path, title=longest).json()["title"] == longest
    assert client.post(path, title=longest + "x").json()["code"] == "WEB_REQUEST"
    half = client.http.post(path, content=b'{"title": "\\ud800"}', headers=JSON)
    assert half.json()["code"] == "WEB_REQUEST"
    assert client.post(path, title=" ").json()["title"] == "r.jsonl on keys.csv"
    assert listed(client)[name]["author"] == "operator"
    assert instrument.report(home / name).run.run_digest == digest


def test_a_refused_upload_leaves_no_label(client, tmp_path):
    assert client.post("/api/v1/audits", {"data": ("d.bin", b"\0\0\0")}).status_code == 400
    assert not list(tmp_path.glob("labels/*/*"))


def test_a_download_follows_no_link(client, home, tmp_path):
    name = client.run(RESPONSES)
    (home / name / "accounts").symlink_to(tmp_path / "workbench.sqlite3")
    (home / name / "all").symlink_to(tmp_path)
    with zipfile.ZipFile(downloaded(client, name, tmp_path)) as archive:
        files = [each.removeprefix(f"{name}/") for each in archive.namelist()]
    assert files == ["attempts.jsonl", "items.jsonl", "record.json"]


def test_a_downloaded_audit_gives_the_same_result(client, home, tmp_path):
    name = audit(client)
    file, counts = downloaded(client, name, tmp_path), client.get(f"/api/v1/records/{name}").json()["counts"]
    shutil.unpack_archive(file, tmp_path / "unpacked")
    for path in (file, tmp_path / "unpacked" / name):
        assert instrument.audit_keys(path).to_json()["counts"] == counts
    spoil(home / name / "data-sums.jsonl")
    assert client.get(f"/api/v1/records/{name}/download").json()["code"] == "WEB_TAMPERED"


def test_the_command_in_a_downloaded_judgement_gives_its_result(client, tmp_path, monkeypatch):
    judged = ROOT / "tests" / "stored" / "v1" / "judged"
    files = {"rules": "rules.json", "transcripts": "chats.jsonl"}
    sent = {role: (file, (judged / file).read_bytes()) for role, file in files.items()}
    name = client.post("/api/v1/judgements", sent).json()["record"]
    assert "break" in listed(client)[name]["result"]["headline"]
    shutil.unpack_archive(downloaded(client, name, tmp_path), tmp_path / "unpacked")
    monkeypatch.chdir(tmp_path / "unpacked" / name)
    _, *arguments = shlex.split(Path("README.md").read_text().splitlines()[-1])
    printed = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    shown = client.get(f"/api/v1/records/{name}").json()
    assert (printed["status"], printed["rules"]) == ("failed", shown["rules"])


def test_a_removal_that_fails_leaves_the_record_whole(client):
    name = client.run(RESPONSES)
    before = listed(client)
    with patch.object(Path, "rename", side_effect=PermissionError(13, "Permission denied")):
        assert client.post(f"/api/v1/records/{name}/remove").json()["code"] == "OUTPUT_IO"
    assert listed(client) == before


def test_no_job_starts_on_a_record_that_is_being_removed(app, client, home):
    name, other, rename, codes = client.hunt(), Client(app, "admin"), Path.rename, []

    def replay_first(*paths):
        codes.append(other.post(f"/api/v1/records/{name}/replay").json()["code"])
        return rename(*paths)

    with patch.object(Path, "rename", replay_first):
        assert client.post(f"/api/v1/records/{name}/remove").status_code == 200
    assert codes == ["WEB_BUSY"] and not list(home.iterdir())


def test_a_late_job_does_not_bring_a_removed_record_back(app, client, home):
    name, other = client.hunt(), Client(app, "admin")
    remove_first = {"side_effect": lambda *_: other.post(f"/api/v1/records/{name}/remove")}
    with patch("instrument.web.hunts.work.chosen_cases", **remove_first):
        assert client.post(f"/api/v1/records/{name}/case-001/replay").json()["code"] == "WEB_NOT_FOUND"
    assert not list(home.iterdir())


def test_a_removal_that_was_cut_short_is_finished_by_the_next(client, home):
    first, second = client.run(RESPONSES), client.run(RESPONSES)
    with patch("shutil.rmtree", side_effect=OSError):
        client.post(f"/api/v1/records/{first}/remove")
    assert list(listed(client)) == [second]
    client.post(f"/api/v1/records/{second}/remove")
    assert not list(home.iterdir())


def test_removing_a_hunt_gives_no_budget_back(tmp_path, home, monkeypatch):
    from instrument.web.hunts.review_budgets import ReviewSettings
    from tests.triggers.reviews import ADVICE, completion, serving

    with serving(monkeypatch) as provider:
        provider.body = completion(ADVICE, usage=None)
        # A review reserves 8,192 output tokens, so 0.01 pays for one and not for two.
        settings = ReviewSettings(True, "9", True, "0.000001", "1", provider.url, "m")
        root = Client(make_app(tmp_path, review=settings), "root")
        root.post("/admin/organizations/1/budget", budget="0.01")
        first, second = root.hunt(), root.hunt()
        assert root.post(f"/api/v1/records/{first}/case-001/review").status_code == 200
        assert root.post(f"/api/v1/records/{first}/remove").status_code == 200
        root = Client(make_app(tmp_path, review=settings), "root")
        assert root.post(f"/api/v1/records/{second}/case-001/review").json()["code"] == "REVIEW_BUDGET"
    assert [file.name for file in home.glob(".*/**/*") if file.is_file()] == ["ledger.json"]
