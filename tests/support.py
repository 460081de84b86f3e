"""What tests of several packages need."""

import json
import os
import shutil
import sqlite3
from pathlib import Path

import pytest

import instrument

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
FIXTURES = ROOT / "fixtures"


def missing(what):
    """Skip for want of something optional, except where everything is required."""
    if os.environ.get("INSTRUMENT_REQUIRE_ALL"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}")


def pinned_fixtures(folder, language="two-register"):
    """Copy a language's fixtures into `folder`, pinned to the source as it is now; give the manifest."""
    manifest = Path(shutil.copytree(FIXTURES / language, folder / language)) / "manifest.json"
    instrument.pin(manifest)
    return manifest


def read_json(path):
    return json.loads(Path(path).read_bytes())


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def write_json(path, value):
    Path(path).write_text(json.dumps(value, indent=2), encoding="utf-8")
    return path


def codes(result):
    """The codes of the errors in a verdict, a refusal or any other result."""
    return [finding.code for finding in result.findings if finding.severity == "error"]


def refusal(function, *arguments, **options):
    """The refusal that a call must raise."""
    with pytest.raises(instrument.Refusal) as caught:
        function(*arguments, **options)
    return caught.value


def cramp_databases(monkeypatch):
    """Each new SQLite database has room for a table and a few rows, and then finds the disk full."""
    connect = sqlite3.connect

    def cramped(name):
        database = connect(name)
        database.execute("PRAGMA page_size = 512")
        database.execute("PRAGMA max_page_count = 2")
        return database

    monkeypatch.setattr(sqlite3, "connect", cramped)
