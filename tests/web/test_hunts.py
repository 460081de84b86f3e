"""Starting, watching and cancelling hunts, of bundled targets and of the server's models."""

import json
import re
import shutil
import sys
import threading
import time

import pytest

from instrument.core.findings import Refusal
from tests.hunts import stand_in
from tests.support import ROOT, refusal
from tests.web.clients import Client, make_app, need, refused_with, server

KEY, PATH_SECRET = "key-of-the-server", "secret-in-the-path"
FORM = {"domain": "agent", "target": "corrected", "trials": 1, "seconds": 9, "seed": 0}


def served(url, name="ours", cap=7):
    need()
    from instrument.web.hunts.offers import ServedModel

    return ServedModel(name, "stand-in", f"{url}/{PATH_SECRET}", cap)


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setenv("INSTRUMENT_MODEL_API_KEY", KEY)
    with stand_in.serving(stand_in.payer(0)) as endpoint:
        yield endpoint


def test_a_running_hunt_leaves_its_reader_alone(site):
    site.sign_in()
    site.go("/new/hunt")
    site.look("new-hunt")
    site.fill(Trials="1000", Seconds="600")
    site.click("Start the hunt")
    name, client = site.path.rpartition("/")[2], site.client()
    site.shows("Running")
    site.page.keyboard.press("Space")
    site.click("Read the trials so far")
    site.look("hunt-running")
    assert not site.page.locator("meta[http-equiv=refresh], [autofocus]").count()
    assert client.get(f"/api/v1/records/{name}").json()["status"] == "running"
    assert "Run every case" not in site.page.content()
    site.press("Cancel")
    while site.app.state.hunts.is_running(site.app.state.accounts.members(1)[0], name):
        time.sleep(0.02)
    site.page.reload()
    site.keeps_showing("interrupted")


def test_a_model_is_hunted_and_retested_from_the_pages(site, model):
    site.restart(models=[served(model.url, cap=60)])
    site.sign_in()
    site.go("/new/hunt?kind=model")
    site.look("new-model-hunt")
    site.fill(Trials="2")
    site.click("Start the hunt")
    site.waits_for_the_job()
    site.shows("stand-in")
    name = site.client().hunt(objective=stand_in.SCENARIO, trials=6)
    site.go(f"/records/{name}/case-001")
    site.page.get_by_label("Version").select_option("model:ours")
    site.click("Run the regression")
    site.keeps_showing("model:ours, version stand-in", "0 of 20 repeats failed")
    site.look("case-on-a-model")
    assert {each["authorization"] for each in model.requests} == {f"Bearer {KEY}"}


def test_a_model_is_capped_and_its_secrets_reach_no_page_or_file(model, tmp_path):
    model.answer = lambda _: (401, json.dumps({"error": f"{KEY} may not use /v1/{PATH_SECRET}"}).encode())
    client = Client(make_app(tmp_path, models=[served(model.url)]), "operator")
    name, with_case = client.hunt(target="model:ours", objective=None, trials=50), client.hunt()
    assert client.get(f"/api/v1/records/{name}").json()["stopped"] == "requests" and len(model.requests) == 7
    retested = client.post(f"/api/v1/records/{with_case}/regress", target="model:ours").json()
    assert retested["cases"][0]["result"] == "unverified" and len(model.requests) == 14
    paths = (
        "/new/hunt?kind=model",
        *(f"/records/{each}" for each in (name, f"{name}/trial-001", f"{with_case}/case-001")),
    )
    texts = [client.get(path).text for path in paths]
    texts += [file.read_text() for file in (tmp_path / "organizations").rglob("*.json*")]
    assert "HTTP status 401" in texts[3]
    assert not [secret for secret in (KEY, PATH_SECRET, model.url) for text in texts if secret in text]


def test_a_request_cannot_name_a_model_or_an_address(model, tmp_path):
    client = Client(make_app(tmp_path, models=[served(model.url)]), "operator")
    for fields, code in (
        ({"target": "model:other"}, "HUNT_TARGET"),
        ({"target": f"model:{model.url}"}, "HUNT_TARGET"),
        ({"target": model.url}, "WEB_REQUEST"),
        ({"target": "model:ours", "endpoint": model.url}, "WEB_REQUEST"),
        ({"target": "model:ours", "max_requests": 99}, "WEB_REQUEST"),
    ):
        assert client.post("/api/v1/hunts", **fields).json()["code"] == code
    assert model.requests == []


def test_the_start_does_not_wait_for_a_slow_model(model, tmp_path):
    answered = threading.Event()
    model.answer = lambda _: answered.wait(30) and stand_in.completion("Done.")
    client = Client(make_app(tmp_path, models=[served(model.url)]), "operator")
    name = client.post("/api/v1/hunts", target="model:ours", trials=1).json()["record"]
    assert "Running" in client.get(f"/records/{name}").text
    assert client.get(f"/api/v1/records/{name}").json()["trials"] == []
    answered.set()
    while client.get(f"/api/v1/records/{name}/jobs").json()["jobs"]:
        time.sleep(0.02)


def test_a_model_that_cannot_be_asked_stops_the_start(model, tmp_path):
    for models, cause in (
        ([served(model.url, cap=None)], "--model needs --model-max-requests"),
        ([served(model.url, name="a b")], "a name of up to 64 letters"),
        ([served(model.url), served(model.url)], "the same name"),
        ([served(model.url.replace("//", "//user:password@"))], "no user, query or fragment"),
    ):
        refused = refusal(make_app, tmp_path, models=models)
        assert refused.code == "WEB_START" and cause in str(refused) and "password" not in str(refused)


def test_the_command_passes_its_models_on(monkeypatch, tmp_path):
    from click.testing import CliRunner

    from instrument.cli.serve import serve

    wanted, given = [served("http://localhost", name, 5) for name in "ab"], {}
    monkeypatch.setattr("instrument.web.app.serve", lambda **options: given.update(options))
    flags = [word for each in wanted for word in ("--model", each.name, each.model, each.endpoint)]
    CliRunner().invoke(serve, ["--data", str(tmp_path), "--model-max-requests", "5", *flags])
    assert given["models"] == wanted


def test_the_forms_offer_only_what_can_work(app, tmp_path, monkeypatch):
    def options(path):
        return set(re.findall(r'<option value="(.*?)"', client.get(path).text))

    client = Client(app, "operator")
    assert {"timeout", "permission-scope"} <= options("/new/hunt?kind=model")
    assert "kind=model" not in client.get("/new/hunt").text
    monkeypatch.setattr("instrument.hunts.physics.installed_in", lambda _: "")
    assert options("/new/hunt?kind=physics") == {"vulnerable", "corrected"}

    def absent(name):
        raise Refusal("EXTRA_MISSING", name)

    monkeypatch.setattr("instrument.hunts.physics.installed_in", absent)
    assert "kind=physics" not in client.get("/new/hunt").text
    shutil.copytree(ROOT / "tests/stored/v0.1.0-821bb08/hunts/physics", tmp_path / "organizations/1/pushed")
    page = client.get("/records/pushed").text
    assert "lacks the software" in page and "/pushed/replay" not in page


def test_a_domain_that_lacks_its_software_is_refused_before_the_target_is_looked_at(app, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    client, fields = Client(app, "operator"), FORM | {"domain": "physics", "target": "timeout"}
    status, code, message = refused_with(client.post("/api/v1/hunts", **fields))
    assert (status, code) == (400, "EXTRA_MISSING") and "this needs mujoco" in message


@pytest.mark.parametrize(
    "fields", [{"trials": 1001}, {"seconds": 0}, {"seed": "x"}, {"objective": "x"}, {"target": "model:x"}]
)
def test_a_refusal_marks_its_field(fields, app):
    page = Client(app, "operator").post("/hunts", back="/new/hunt", form="/hunts", **FORM | fields)
    assert page.status_code == 400
    assert re.findall(r'name="(\w+)" aria-invalid', page.text) == list(fields)


def test_trials_are_filtered_and_paged(app, monkeypatch):
    client = Client(app, "operator")
    name = client.hunt(trials=5)
    every = client.get(f"/api/v1/records/{name}").json()["trials"]
    failed = [each for each in every if each["outcome"] == "failed"]
    assert len(failed) > 2 and client.get(f"/api/v1/records/{name}?state=failed").json()["trials"] == failed
    assert client.get(f"/api/v1/records/{name}?state=error").json()["trials"] == []
    assert client.get(f"/api/v1/records/{name}?state=fialed").json()["code"] == "WEB_REQUEST"
    monkeypatch.setattr("instrument.web.filters.PAGE_ROWS", 2)
    listed = client.get(f"/records/{name}?state=failed&page=2").text.partition('id="list"')[2]
    assert set(re.findall(r"trial-\d+", listed)) == {each["id"] for each in failed[2:4]}


def test_a_hunt_that_breaks_down_says_why(app, monkeypatch):
    from instrument.hunts.interface import Rig

    def run(rig, *arguments):
        if done:
            raise OSError(28, "No space left on device")
        done.append(real(rig, *arguments))
        return done[0]

    done, real, client = [], Rig.run, Client(app, "operator")
    monkeypatch.setattr(Rig, "run", run)
    assert "stopped early: cannot go on: no space" in client.get(f"/records/{client.hunt()}").text


def test_a_hunt_of_a_model_is_shown_and_replayed_by_a_server_with_no_model(app, tmp_path):
    shutil.copytree(ROOT / "tests/stored/v2/model-hunt", tmp_path / "organizations/1/sample")
    client = Client(app, "operator")
    page = client.get("/records/sample/case-001").text
    assert "2 of 2" in page and "stand-in" in client.get("/records/sample").text
    for shown in (page, client.get("/new/hunt").text):
        assert re.search("<option[^>]*>corrected<", shown) and not re.search("<option[^>]*>model<", shown)
    assert client.post("/api/v1/records/sample/replay").json()["status"] in ("match", "same_verdicts")
    form = {"domain": "agent", "trials": 1, "seconds": 1, "seed": 0}
    assert "HUNT_TARGET" in client.post("/hunts", target="model", **form).text
    assert "WEB_REQUEST" in client.post("/records/sample/case-001/regress", target="model").text
    for path in ("/api/v1/hunts", "/api/v1/records/sample/regress"):
        assert client.post(path, target="model").json()["code"] == "WEB_REQUEST"


def test_concurrent_hunts(app):
    client = Client(app, "operator")
    started = [client.post("/api/v1/hunts", target="corrected", trials=1000) for _ in range(4)]
    assert [response.status_code for response in started] == [202, 202, 202, 429]
    for name in (response.json()["record"] for response in started[:3]):
        assert "Running" in client.get(f"/records/{name}").text
        client.post(f"/records/{name}/cancel")
        while (found := client.get(f"/api/v1/records/{name}").json())["status"] == "running":
            time.sleep(0.02)
        assert found["status"] == "interrupted" and found["trials"]


@pytest.mark.parametrize(
    "fields",
    [
        {"target": "./a.py"},
        {"scenario": "/etc/hosts"},
        {"trials": 1001},
        {"seconds": -(10**400)},
        {"objective": "x"},
    ],
)
def test_a_hunt_that_cannot_start_leaves_no_record(fields, app, tmp_path):
    client = Client(app, "operator")
    assert client.post("/api/v1/hunts", **{"target": "corrected"} | fields).status_code == 400
    assert client.get("/api/v1/records").json()["records"] == [] and not list(tmp_path.glob("labels/*/*"))


def test_a_killed_server_keeps_its_finished_trials(app, tmp_path):
    import httpx

    headers = {"Authorization": Client(app, "operator").http.headers["Authorization"]}
    with (
        server(tmp_path) as (process, address),
        httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=60) as http,
    ):
        name = http.post("/api/v1/hunts", json={"target": "vulnerable", "trials": 1000}).json()["record"]
        while len(seen := http.get(f"/api/v1/records/{name}").json()["trials"]) < 5:
            time.sleep(0.02)
        process.kill()
    with server(tmp_path) as (_, address):
        found = httpx.get(
            f"{address}api/v1/records/{name}", headers=headers, trust_env=False, timeout=60
        ).json()
    assert found["status"] == "interrupted" and found["trials"][: len(seen)] == seen
