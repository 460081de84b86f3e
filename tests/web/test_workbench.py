import json
import sqlite3

import instrument
from instrument.core import limits
from tests.support import write_json
from tests.triggers.hunts import SCENARIO
from tests.triggers.web import tampered
from tests.web.clients import PROBLEMS, Client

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
    run = Client(app, "operator").run(
        "\n".join(json.dumps({"id": "a", "worker": w, "response": "1"}) for w in "xy")
    )
    anonymous, viewer, operator, stranger = (
        Client(app, who) for who in (None, "viewer", "operator", "stranger")
    )
    routes = [
        (method, route.path) for router in ROUTERS for route in router.routes for method in route.methods
    ]
    assert len(routes) > 30
    before = snapshot(tmp_path)
    for method, route in [*routes, ("GET", "/api/v1/openapi.json")]:
        is_of_run = route.endswith(("/slices", "/disputes", "/comparison"))
        path = route.format(name=run if is_of_run else name, entry="case-001", number=3)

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


def test_upload_bytes(app, monkeypatch):
    client = Client(app, "operator")
    request = client.http.build_request(
        "POST", "/api/v1/audits", files={"data": ("d.jsonl", PROBLEMS.read_bytes())}
    )
    request.read()
    for past, status in ((0, 201), (1, 413)):
        monkeypatch.setattr(limits, "UPLOAD_BYTES", len(request.content) - past)
        assert client.http.send(request).status_code == status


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


def test_the_cache_tells_a_link_from_a_file(app, tmp_path):
    client = Client(app, "operator")
    name = client.run('{"id": "a", "response": "1"}')
    assert client.get(f"/records/{name}").status_code == 200
    file = tmp_path / "organizations" / "1" / name / "items.jsonl"
    file.symlink_to(file.rename(tmp_path / "moved"))
    assert client.get(f"/records/{name}").status_code == 409
    assert "WEB_NOT_FOUND" in client.get("/elsewhere").text
