"""A port, a database or an upload that the workbench cannot use is refused with the reason."""

import json
import socket
import tempfile

import pytest

from instrument.core.findings import Finding
from tests.support import refusal
from tests.web.clients import Client, need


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
