import json
import re
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import instrument
from instrument.core import limits
from tests.support import ROOT, write_json
from tests.triggers.hunts import SCENARIO
from tests.triggers.reviews import ADVICE, completion, serving
from tests.triggers.web import tampered
from tests.web.clients import PROBLEMS, Client, make_app, need, server

MARKUP = "<script>alert(1)</script>"


def snapshot(folder):
    with sqlite3.connect(folder / "workbench.sqlite3") as database:
        tables = list(database.iterdump())
    return tables, {
        file: file.read_bytes() for file in (folder / "organizations").rglob("*") if file.is_file()
    }


def fields_for(path):
    if path.endswith("/rename"):
        return {"title": "another"}
    return {"role": "admin"} if path.endswith("/role") else {"target": "corrected"}


def test_every_route(app, tmp_path):
    from instrument.web.app import ROUTERS

    name = Client(app, "operator").hunt()
    anonymous, viewer, operator, stranger = (
        Client(app, who) for who in (None, "viewer", "operator", "stranger")
    )
    routes = [
        (method, route.path) for router in ROUTERS for route in router.routes for method in route.methods
    ]
    assert len(routes) > 30
    before = snapshot(tmp_path)
    for method, route in [*routes, ("GET", "/api/v1/openapi.json")]:
        path = route.format(name=name, entry="case-001", number=3)

        def status(client, method=method, path=path):
            response = client.get(path) if method == "GET" else client.post(path, **fields_for(path))
            assert response.status_code == 200 or "drop" not in response.text
            return response.status_code

        if route in ("/sign-in", "/setup", "/sign-out", "/account/password"):
            continue
        assert status(anonymous) == (303 if method == "GET" and "/api/" not in path else 401), route
        may_read = method == "GET" and not path.startswith(("/admin", "/new/"))
        if method == "POST" and route.endswith("/try"):
            assert status(viewer) == 400, "it stores nothing, and is refused only for lack of a key"
        else:
            assert status(viewer) == (200 if may_read else 403), route
        assert "/admin" not in path or status(operator) == 403, route
        assert not ("{name}" in route or "members/{number}" in route) or status(stranger) == 404, route
    assert snapshot(tmp_path) == before
    assert name not in stranger.get("/").text and stranger.get("/api/v1/records").json()["records"] == []


def test_forms_need_their_secret_and_the_api_takes_no_cookie(app):
    client = Client(app, "operator")
    assert client.post("/sign-out", csrf="other").status_code == 403
    del client.http.headers["Authorization"]
    assert client.get("/api/v1/records").status_code == 401
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    cookies = dict(client.http.cookies)
    assert client.post("/sign-out").status_code == 303
    client.http.cookies.update(cookies)
    assert client.get("/").status_code == 303


def test_a_hunt_of_a_model_is_shown_and_replayed_and_never_started(app, tmp_path):
    shutil.copytree(ROOT / "tests/stored/v2/model-hunt", tmp_path / "organizations/1/sample")
    client = Client(app, "operator")
    page = client.get("/records/sample/case-001").text
    assert "fails in 2 of 2" in page and "stand-in" in client.get("/records/sample").text
    for shown in (page, client.get("/new/hunt").text):
        assert re.search("<option[^>]*>corrected<", shown) and not re.search("<option[^>]*>model<", shown)
    assert client.post("/api/v1/records/sample/replay").json()["status"] in ("match", "same_verdicts")
    form = {"domain": "agent", "trials": 1, "seconds": 1, "seed": 0}
    assert "HUNT_TARGET" in client.post("/hunts", target="model", **form).text
    assert "WEB_REQUEST" in client.post("/records/sample/case-001/regress", target="model").text
    for path in ("/api/v1/hunts", "/api/v1/records/sample/regress"):
        assert client.post(path, target="model").json()["code"] == "WEB_REQUEST"


def test_upload_bytes(app, monkeypatch):
    client = Client(app, "operator")
    request = client.http.build_request(
        "POST", "/api/v1/audits", files={"data": ("d.jsonl", PROBLEMS.read_bytes())}
    )
    request.read()
    for past, status in ((0, 201), (1, 413)):
        monkeypatch.setattr(limits, "UPLOAD_BYTES", len(request.content) - past)
        assert client.http.send(request).status_code == status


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
def test_a_hunt_that_cannot_start_leaves_no_record(fields, app):
    client = Client(app, "operator")
    assert client.post("/api/v1/hunts", **{"target": "corrected"} | fields).status_code == 400
    assert client.get("/api/v1/records").json()["records"] == []


def test_markup_is_shown_as_text(app, tmp_path):
    client = Client(app, "operator")
    scenario = write_json(tmp_path / "s.json", SCENARIO | {"state": {"ticket": MARKUP, "log": []}})
    instrument.hunt(
        "agent", "vulnerable", tmp_path / "organizations" / "1" / "mine", scenario=scenario, trials=3
    )
    run = client.run(json.dumps({"id": "a", "response": MARKUP, "worker": MARKUP}))
    row = json.dumps({"id": MARKUP, "equation": "1+1", "answer": 3})
    audit = client.post("/api/v1/audits", {"data": (f"{MARKUP}.jsonl", row)}).json()["record"]
    for path in ("mine/trial-001", "mine/case-001", run, audit):
        text = client.get(f"/records/{path}").text
        assert "&lt;script&gt;" in text and "<script" not in text


def test_a_tampered_record_is_never_a_result(app, tmp_path):
    client = Client(app, "operator")
    response = tampered(client, tmp_path)
    assert (
        response.status_code == 409 and "RECORD_DIGEST" in response.text and "accuracy" not in response.text
    )


def test_one_spoiled_ledger_hides_no_evidence(app, tmp_path):
    name = Client(app, "stranger").hunt()
    ledger = tmp_path / "organizations" / "1" / "other" / "reviews" / "ledger.json"
    ledger.parent.mkdir(parents=True)
    ledger.write_text("{")
    assert (
        "ledger on the server to be readable" in Client(app, "stranger").get(f"/records/{name}/case-001").text
    )


def test_the_cache_tells_a_link_from_a_file(app, tmp_path):
    client = Client(app, "operator")
    name = client.run('{"id": "a", "response": "1"}')
    assert client.get(f"/records/{name}").status_code == 200
    file = tmp_path / "organizations" / "1" / name / "items.jsonl"
    file.symlink_to(file.rename(tmp_path / "moved"))
    assert client.get(f"/records/{name}").status_code == 409
    assert "WEB_NOT_FOUND" in client.get("/elsewhere").text


@pytest.mark.parametrize("tight", ["organization", "platform"])
def test_two_reviews_at_once_cannot_overspend(tight, tmp_path, monkeypatch):
    need()
    from instrument.web.hunts.review_budgets import ReviewSettings

    # A review reserves 8,192 output tokens, so 0.01 pays for one and not for two.
    budgets = {"organization": "9", "platform": "9", tight: "0.01"}
    with serving(monkeypatch) as provider:
        provider.body, provider.meanwhile = completion(ADVICE, usage=None), lambda: time.sleep(0.2)
        app = make_app(
            tmp_path,
            review=ReviewSettings(True, budgets["platform"], True, "0.000001", "1", provider.url, "m"),
        )
        root = Client(app, "root")
        names = [root.hunt(), root.hunt()]
        assert (
            "A review needs budget left for the organization."
            in root.get(f"/records/{names[0]}/case-001").text
        )
        assert root.post(f"/api/v1/records/{names[0]}/case-001/review").json()["code"] == "REVIEW_OFF"
        root.post("/admin/organizations/1/budget", budget=budgets["organization"])
        with ThreadPoolExecutor(2) as threads:
            responses = list(threads.map(lambda name: root.post(f"/records/{name}/case-001/review"), names))
    assert sorted(response.status_code for response in responses) == [200, 400] and len(provider.seen) == 1
    assert any("Review by m" in response.text for response in responses)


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
