import json

import instrument
from instrument.core import limits
from tests.support import write_json
from tests.triggers.hunts import SCENARIO
from tests.triggers.web import tampered
from tests.web.clients import PROBLEMS, Client

MARKUP = "<script>alert(1)</script>"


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
