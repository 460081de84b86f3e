"""Ways to reach the workbench's codes."""

import re

from tests.support import codes, refusal
from tests.web.clients import Client, make_app, need


def asking(name, ask):
    def trigger(tmp_path, monkeypatch):
        return re.findall(r"WEB_[A-Z_]+", ask(Client(make_app(tmp_path), name), tmp_path).text)

    return trigger


def starting(tmp_path, monkeypatch):
    need()
    from instrument.web import app

    # Were the guard broken, this would fail here and not listen.
    monkeypatch.setattr(app.socket, "create_server", None)
    return codes(refusal(app.serve, tmp_path, host="0.0.0.0"))


def tampered(client, folder):
    name = client.run('{"id": "a", "response": "2"}\n')
    assert client.get(f"/records/{name}").status_code == 200
    file = folder / "organizations" / "1" / name / "attempts.jsonl"
    file.write_bytes(file.read_bytes().replace(b"rejected", b"supported"))
    return client.get(f"/records/{name}")


TRIGGERS = {
    "WEB_START": starting,
    "WEB_SIGN_IN": asking(None, lambda client, _: client.get("/api/v1/records")),
    "WEB_FORBIDDEN": asking("viewer", lambda client, _: client.post("/hunts")),
    "WEB_NOT_FOUND": asking("viewer", lambda client, _: client.get("/records/absent")),
    "WEB_REQUEST": asking("operator", lambda client, _: client.post("/api/v1/hunts", target="/bin/true")),
    "WEB_TOO_LARGE": asking(None, lambda client, _: client.post("/sign-in", name="x" * 20_000)),
    "WEB_BUSY": asking(
        None, lambda client, _: [client.post("/sign-in", name="x", password="y") for _ in range(6)][-1]
    ),
    "WEB_TAMPERED": asking("operator", tampered),
}
