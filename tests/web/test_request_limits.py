"""The workbench's bounds on a request, each at its value and one past it."""

import json
import time

import pytest

from tests.core.samples import encoded, file_bank, item, lines
from tests.support import read_json, refusal
from tests.web.clients import PASSWORD, Client, make_app, refused_with

TRANSCRIPT = ("transcripts", ("chat.json", "[]"))


@pytest.fixture
def app(tmp_path):
    return make_app(tmp_path)


def said(function, *arguments):
    (finding,) = refusal(function, *arguments).findings
    return finding.code, finding.message


def test_form_bytes(app):
    client = Client(app)
    form = f"csrf={client.csrf}&name=viewer&password={PASSWORD}&padding="
    headers = {"content-type": "application/x-www-form-urlencoded"}
    for size, status in ((20_001, 413), (20_000, 303)):
        response = client.http.post("/sign-in", content=form.ljust(size, "x"), headers=headers)
        assert response.status_code == status


@pytest.mark.parametrize("headers", [{"transfer-encoding": "chunked"}, {"content-length": "-1"}])
def test_a_request_must_state_its_length(app, headers):
    sent = Client(app, "operator").http.post("/api/v1/hunts", json={}, headers=headers)
    message = "a request here must state its length, of at most 20,000 bytes"
    assert refused_with(sent) == (413, "WEB_TOO_LARGE", message)


def check_form_bound(app, form_of, most, message):
    """The form lacks its rules, so one that is read is refused for that, and nothing is judged."""
    client = Client(app, "operator")
    within, past = (client.http.post("/api/v1/judgements", files=form_of(n)) for n in (most, most + 1))
    assert refused_with(within) == (400, "WEB_REQUEST", "give the rules as a file or as text")
    assert refused_with(past) == (413, "WEB_TOO_LARGE", message)
    page = client.post("/judgements", form_of(most + 1))
    assert page.status_code == 413 and "WEB_TOO_LARGE" in page.text and message in page.text


def test_upload_files(app):
    message = "an upload has at most 1,000 files; join them, or use the command line"
    check_form_bound(app, lambda count: [TRANSCRIPT] * count, 1_000, message)


def test_upload_field_bytes(app):
    message = "a text field has at most 1,048,576 bytes; send a longer text as a file"
    check_form_bound(app, lambda size: [TRANSCRIPT, ("rules_text", (None, " " * size))], 1_048_576, message)


@pytest.mark.parametrize(
    ("path", "kind", "body", "cause"),
    [
        ("audits", "multipart/form-data", b"x", "boundary"),
        ("audits", "multipart/form-data; boundary=b", b"--b\r\nA: b\r\n\r\nx\r\n--b--", "name"),
        ("hunts", "application/json", b'{"target": "\xff"}', "parsing the body"),
    ],
)
def test_a_body_that_cannot_be_read(app, path, kind, body, cause):
    client = Client(app, "operator")
    status, code, message = refused_with(
        client.http.post(f"/api/v1/{path}", content=body, headers={"content-type": kind})
    )
    assert (status, code) == (400, "WEB_REQUEST")
    assert message.startswith("the request cannot be read: ") and cause in message


def check_hunt_bound(app, field, most):
    client, asked = Client(app, "operator"), {"target": "corrected", "trials": 1}
    past = client.post("/api/v1/hunts", **asked | {field: most + 1})
    assert past.status_code == 400
    assert "a hunt here has 1 to 1,000 trials and 1 to 600 seconds" in json.dumps(past.json())
    started = client.post("/api/v1/hunts", **asked | {field: most})
    assert started.status_code == 202
    name = started.json()["record"]
    client.post(f"/records/{name}/cancel")
    while client.get(f"/api/v1/records/{name}").json()["status"] == "running":
        time.sleep(0.02)


def test_workbench_trials(app):
    check_hunt_bound(app, "trials", 1_000)


def test_workbench_seconds(app):
    check_hunt_bound(app, "seconds", 600)


def test_upload_folders(app, tmp_path):
    client = Client(app, "operator")
    for depth, status in ((8, 201), (9, 400)):
        bank = read_json(file_bank(tmp_path, [item()], path="a/" * depth + "items.jsonl"))
        files = {"bank": ("bank.json", encoded(bank)), "items": ("items.jsonl", lines([item()]))}
        files["responses"] = ("r.jsonl", '{"id": "one", "response": "3"}')
        assert client.post("/api/v1/runs", files).status_code == status


def check_password_bound(accounts, within, past):
    assert said(accounts.add_member, 1, "new", "x" * past, "viewer") == (
        "WEB_REQUEST",
        "a password has 12 to 1,000 characters",
    )
    accounts.add_member(1, "new", "x" * within, "viewer")
    assert accounts.sign_in("new", "x" * within)


def test_shortest_password(app):
    check_password_bound(app.state.accounts, 12, 11)


def test_longest_password(app):
    check_password_bound(app.state.accounts, 1_000, 1_001)


def test_account_name_characters(app):
    accounts = app.state.accounts
    accounts.add_member(1, f" {'n' * 64} ", PASSWORD, "viewer")
    assert accounts.sign_in("n" * 64, PASSWORD)
    for name in ("n" * 65, "", "a/b"):
        assert said(accounts.add_member, 1, name, PASSWORD, "viewer") == (
            "WEB_REQUEST",
            "a name has up to 64 letters, digits, spaces or any of . @ + - _",
        )
