"""Replays and regressions run as jobs, are stored, and are shown to every member."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from instrument.core.findings import Refusal
from instrument.hunts.interface import Rig
from tests.support import ROOT
from tests.web.clients import PROBLEMS, Client, make_app, need, refused_with

SAMPLE = ROOT / "tests/stored/v2/rechecked-hunt"


class Trials:
    """Counts the trials that are run from now on, and lets each go only when it is allowed."""

    def __init__(self, monkeypatch, allowed=0):
        self.count, self._allowed, real = 0, threading.Semaphore(allowed), Rig.run

        def run(rig, *arguments):
            self.count += 1
            assert self._allowed.acquire(timeout=60)
            return real(rig, *arguments)

        monkeypatch.setattr(Rig, "run", run)

    def allow(self, number=1000):
        self._allowed.release(number)


@pytest.fixture
def at_once(monkeypatch):
    need()
    monkeypatch.setattr("instrument.web.hunts.job_routes._QUICK_SECONDS", 0)


def copy_of_sample(data, name="h"):
    folder = data / "organizations/1" / name
    return shutil.copytree(SAMPLE, folder, ignore=shutil.ignore_patterns("rechecks"))


def ended(client, name="h"):
    while client.get(f"/api/v1/records/{name}/jobs").json()["jobs"]:
        time.sleep(0.02)
    return client.get(f"/api/v1/records/{name}/rechecks").json()["rechecks"]


def test_a_regression_and_a_replay_stay_on_their_case(site, monkeypatch):
    name = site.client().hunt(trials=10)
    site.sign_in()
    site.go(f"/records/{name}/case-001")
    site.click_twice("Run the regression")
    site.shows("corrected, version 1")
    trials = Trials(monkeypatch, allowed=1)
    site.click("Replay")
    site.shows("Running: Replay of case-001, 1 of 3 (asked for by operator)")
    site.look("progress")
    trials.allow()
    site.keeps_showing("match", "fixed on this case", "corrected, version 1", "operator", "UTC")
    site.look("case")
    assert trials.count == 3 and len(ended(site.client(), name)) == 2
    site.sign_in("viewer")
    for path, page in (("case-001/regress", "/case-001"), ("replay", ""), ("cancel", ""), ("regress", "")):
        site.go(f"/records/{name}/{path}")
        assert site.path == f"/records/{name}{page}"
        site.shows("fixed on this case")
        assert not site.page.locator("main button").count()
    site.look("hunt")
    assert "corrected, version 1" in site.page.locator("tr", has_text="case-001").first.inner_text()


def test_the_replay_of_a_run_stays_on_its_page(site):
    name = site.client().run('{"id": "a", "response": "1"}')
    site.sign_in()
    site.go(f"/records/{name}")
    site.click("Replay")
    site.keeps_showing("Replay of the whole record", "match")
    site.look("replayed-run")


def test_what_the_api_runs_is_stored_too(app, tmp_path):
    client = Client(app, "operator")
    name = client.hunt()
    answers = [
        client.post(f"/api/v1/records/{name}/{path}", **fields).json()
        for path, fields in (("replay", {}), ("case-001/replay", {}), ("regress", {"target": "vulnerable"}))
    ]
    viewer = Client(make_app(tmp_path), "viewer")
    stored = ended(viewer, name)
    assert [each["result"] for each in reversed(stored)] == answers
    assert [each["status"] for each in answers] == ["match", "match", "rejected"]
    assert {each["record_digest"] for each in stored} == {answers[0]["saved_digest"]}
    assert "still failing" in viewer.get(f"/records/{name}/case-001").text


def test_what_cannot_be_run_leaves_nothing(app, tmp_path):
    folder, client = copy_of_sample(tmp_path), Client(app, "operator")
    assert client.post("/api/v1/records/h/case-009/replay").json()["code"] == "HUNT_NO_CASES"
    assert client.post("/records/h/trial-001/regress", target="corrected").status_code == 400
    assert not (folder / "rechecks").exists()


@pytest.mark.parametrize(("method", "path"), [("GET", "rechecks"), ("POST", "replay")])
def test_an_audit_is_not_replayed(app, method, path):
    client = Client(app, "operator")
    name = client.post("/api/v1/audits", {"data": ("d.jsonl", PROBLEMS.read_bytes())}).json()["record"]
    answer = client.http.request(method, f"/api/v1/records/{name}/{path}")
    assert refused_with(answer) == (404, "WEB_NOT_FOUND", "only a hunt or a run is replayed")


def test_a_record_that_is_removed_just_before_its_replay_stays_removed(app, tmp_path, monkeypatch):
    folder, jobs = copy_of_sample(tmp_path), app.state.hunts.jobs

    def start_too_late(*arguments, start=jobs.start):
        shutil.rmtree(folder)
        return start(*arguments)

    monkeypatch.setattr(jobs, "start", start_too_late)
    answer = Client(app, "operator").post("/api/v1/records/h/replay")
    assert refused_with(answer) == (404, "WEB_NOT_FOUND", "this record has been removed")
    assert not folder.exists()


@pytest.mark.parametrize("path", ["jobs", "rechecks", "case-001", "case-001/reviews", "cancel"])
def test_an_unknown_filter_is_refused(path, app, tmp_path):
    copy_of_sample(tmp_path)
    client = Client(app, "operator")
    send = client.post if path == "cancel" else client.get
    assert send(f"/api/v1/records/h/{path}?case=case-001").json()["code"] == "WEB_REQUEST"


def test_the_replay_of_a_running_hunt_is_answered_and_not_stored(app, monkeypatch):
    from instrument.web.hunts.jobs import Job

    client, held, real = Client(app, "operator"), threading.Event(), Job.advance

    def hold_the_hunt(job, doing, done, total):
        real(job, doing, done, total)
        if job.task.kind == "hunt" and done:
            assert held.wait(60)

    monkeypatch.setattr(Job, "advance", hold_the_hunt)
    name = client.post("/api/v1/hunts", target="vulnerable", trials=3).json()["record"]
    assert client.post(f"/api/v1/records/{name}/replay").status_code == 200
    held.set()
    assert ended(client, name) == [] and "is not shown" not in client.get(f"/records/{name}").text


def test_an_edited_result_is_not_shown(app, tmp_path):
    folder, client = copy_of_sample(tmp_path), Client(app, "operator")
    client.post("/api/v1/records/h/regress", target="vulnerable")
    (file,) = (folder / "rechecks").iterdir()
    file.write_text(file.read_text().replace("still_failing", "fixed_on_case"))
    for path in ("/records/h", "/records/h/case-001"):
        page = client.get(path).text
        assert "RECORD_DIGEST" in page and "fixed on this case" not in page and "still failing" not in page
    assert ended(client) == []


def test_the_same_job_runs_once(app, tmp_path, monkeypatch, at_once):
    copy_of_sample(tmp_path)
    trials, client, other = Trials(monkeypatch), Client(app, "operator"), Client(app, "admin")
    first, second = (each.post("/records/h/case-001/replay") for each in (client, other))
    assert first.headers["location"] == second.headers["location"]
    assert app.state.hunts.is_running(app.state.accounts.members(1)[0], "h")
    assert client.get("/api/v1/records/h").json()["status"] == "done"
    assert "cut off" not in client.get("/records/h").text
    trials.allow()
    assert len(ended(client)) == 1 and trials.count == 3


def test_concurrent_rechecks(app, tmp_path, monkeypatch, at_once):
    for name in "abc":
        copy_of_sample(tmp_path, name)
    trials, client = Trials(monkeypatch), Client(app, "operator")
    assert [client.post(f"/records/{name}/replay").status_code for name in "abc"] == [303, 303, 429]
    assert client.run('{"id": "a", "response": "1"}')
    trials.allow()
    assert [len(ended(client, name)) for name in "abc"] == [1, 1, 0]
    assert client.post("/api/v1/records/c/replay").status_code == 200


def test_a_job_that_is_cancelled_or_cut_off_says_so(app, tmp_path, monkeypatch, at_once):
    copy_of_sample(tmp_path)
    trials, client = Trials(monkeypatch), Client(app, "operator")
    with ThreadPoolExecutor() as threads:
        call = threads.submit(Client(app, "admin").post, "/api/v1/records/h/replay")
        while not trials.count:
            time.sleep(0.02)
        # Another server on the folder sees what one that was started after a kill would.
        assert "it was cut off" in Client(make_app(tmp_path), "viewer").get("/records/h").text
        client.post("/records/h/cancel")
        trials.allow()
    assert call.result().status_code == 400 and trials.count == 1
    assert [(each["result"], each["failure"]) for each in ended(client)] == [(None, "it was cancelled")]


@pytest.mark.parametrize(
    ("broken", "error", "shown"),
    [
        ("instrument.hunts.interface.Rig.run", KeyError("private"), "failed with KeyError"),
        ("instrument.web.hunts.work.save_recheck", Refusal("OUTPUT_IO", "disk full"), "stored: disk full"),
    ],
)
def test_a_failure_is_shown(broken, error, shown, app, tmp_path, monkeypatch):
    def fail(*_):
        raise error

    copy_of_sample(tmp_path)
    monkeypatch.setattr(broken, fail)
    client = Client(app, "operator")
    assert client.post("/records/h/case-001/regress", target="corrected").status_code == 303
    ended(client)
    page = client.get("/records/h/case-001").text
    assert shown in page and "private" not in page
