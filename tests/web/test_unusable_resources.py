"""A port, a database, a record or an upload that the workbench cannot use is refused with the reason."""

import errno
import json
import socket
import tempfile
from pathlib import Path

import pytest

from instrument.core.findings import Finding
from tests.support import refusal
from tests.web.clients import Client, need, refused_with


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    need()
    from argon2 import PasswordHasher

    quick = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    monkeypatch.setattr("instrument.web.people.accounts.PasswordHasher", lambda: quick)


def test_a_port_that_is_taken(tmp_path):
    from instrument.web.app import serve

    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        (finding,) = refusal(serve, tmp_path, port=port, announce=pytest.fail).findings
    assert finding.code == "WEB_START"
    assert finding.message.startswith(f"cannot listen on 127.0.0.1 port {port}: address already in use")


def test_a_database_that_is_emptied_meanwhile(tmp_path):
    from instrument.web.people.accounts import Accounts

    accounts = Accounts(file := tmp_path / "workbench.sqlite3")
    file.write_bytes(b"")
    assert refusal(accounts.has_admin).findings == (
        Finding("OUTPUT_IO", "cannot use the database: no such table: members"),
    )


@pytest.mark.parametrize("items", [[], {"path": "../items.jsonl"}], ids=["inline", "outside"])
def test_an_items_file_that_has_no_place_beside_its_manifest(app, tmp_path, monkeypatch, items):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    manifest = json.dumps({"schema": "instrument.manifest.v1", "items": items})
    files = {
        "bank": ("manifest.json", manifest),
        "responses": ("r.jsonl", "{}"),
        "items": ("items.jsonl", "{}"),
    }
    (finding,) = Client(app, "operator").post("/api/v1/runs", files).json()["findings"]
    assert finding["code"] == "WEB_REQUEST" and "a manifest that names one inside" in finding["message"]
    assert not list(tmp_path.rglob("items.jsonl"))


def fail_to_open(monkeypatch, pattern, error):
    """Permissions would not stop a superuser."""
    real = Path.open

    def open_others(path, *arguments, **options):
        if path.match(pattern):
            raise error
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_others)


@pytest.mark.parametrize("path", ["", "/download"])
def test_a_record_with_a_file_that_cannot_be_read(app, monkeypatch, path):
    client = Client(app, "operator")
    name = client.run('{"id": "a", "response": "1"}')
    fail_to_open(monkeypatch, "attempts.jsonl", OSError(errno.EACCES, "Permission denied"))
    answer = client.get(f"/api/v1/records/{name}{path}")
    assert refused_with(answer) == (400, "RECORD_IO", "cannot read the record: permission denied")


def test_an_upload_to_a_full_disk(app, tmp_path, monkeypatch):
    fail_to_open(monkeypatch, "data-d.jsonl", OSError(errno.ENOSPC, "No space left on device"))
    answer = Client(app, "operator").post("/api/v1/audits", {"data": ("d.jsonl", "{}")})
    assert refused_with(answer) == (400, "OUTPUT_IO", "cannot store the upload: no space left on device")
    assert not list(tmp_path.glob("organizations/*/*"))
