"""What all commands share: exit statuses, one JSON object, and safe text."""

import json
import subprocess
import sys

import pytest

import instrument
from instrument.core.codes import registry
from instrument.languages.two_register import interpreter
from tests.support import ROOT, pinned_fixtures, read_json, write_json

ESCAPES = "\x1b[2J\x9b\x07\u202e"


@pytest.fixture
def manifest(tmp_path, monkeypatch):
    path = pinned_fixtures(tmp_path)
    path.with_suffix(".negative.json").unlink()
    monkeypatch.chdir(path.parent)
    return path


@pytest.mark.parametrize(
    ("command", "status", "word"),
    [
        ("verify manifest.json", 0, "accepted"),
        ("verify manifest.json --self-check", 0, "accepted"),
        ("bank author items.reg recorded.jsonl --out new.json --force", 0, "sealed"),
        ("bank pin manifest.json", 0, "unchanged"),
        ("bank pin manifest.json --out new.json --force", 0, "pinned"),
        ("verify items.reg", 1, "rejected"),
        ("verify .", 0, "accepted"),
        ("verify ..", 1, "rejected"),
        ("bank author absent.reg --out new.json", 1, "rejected"),
        ("bank author . --out new.json", 1, "rejected"),
        ("bank author items.reg --out items.reg/new.json", 1, "rejected"),
        ("bank pin absent.json", 1, "rejected"),
        ("bank trace manifest.json absent", 1, "rejected"),
        ("bank damage manifest.json --case absent --out new.json", 1, "rejected"),
        ("bank damage manifest.json --all --out items.reg", 1, "rejected"),
        ("explain absent", 1, "rejected"),
    ],
)
def test_text_and_json_agree(command, status, word, manifest, cli):
    text, data = cli(*command.split()), cli(*command.split(), "--json")
    assert (text.status, data.status, text.err, data.err) == (status, status, "", "")
    assert f"{word}: " in text.out and data.json["status"] == word
    if status:
        first = data.json["findings"][0]
        assert set(data.json) == {"status", "code", "item_id", "findings"}
        assert set(first) >= {"code", "severity", "item_id", "file", "line", "message"}
        assert data.json["code"] == first["code"] and f"instrument explain {first['code']}" in text.out


@pytest.mark.parametrize(
    "command",
    [
        "verify",
        "absent",
        "verify manifest.json --absent",
        "bank author items.reg",
        "bank trace manifest.json",
        "bank damage manifest.json",
        "bank damage manifest.json --all",
        "bank damage manifest.json --list --case wrong-key",
    ],
)
def test_wrong_usage_exits_2(command, cli):
    run = cli(*command.split())
    assert (run.status, run.out) == (2, "") and "Usage:" in run.err


def test_a_fault_of_the_interpreter_exits_3(manifest, cli, monkeypatch):
    monkeypatch.setitem(interpreter.OPERATIONS, "sub", lambda x, y: x - y - 1)
    run = cli("verify", manifest, "--json")
    assert (run.status, run.json["status"], run.json["code"]) == (3, "internal_error", "TRACE_TRANSITION")


def test_a_crash_exits_3_without_a_traceback(manifest, cli, monkeypatch):
    monkeypatch.delenv("INSTRUMENT_TRACEBACK")
    monkeypatch.setattr(interpreter, "run", lambda item: 1 // 0)
    run = cli("verify", manifest)
    assert run.status == 3 and "INTERNAL_ERROR" in run.out and "Traceback" not in run.out + run.err


def test_allowed_drift_is_shown_and_exits_0(manifest, cli):
    write_json(manifest, read_json(manifest) | {"instrument_sha256": "0" * 64})
    assert cli("verify", manifest).status == 1
    run = cli("verify", manifest, "--allow-drift")
    assert run.status == 0 and "note INSTRUMENT_HASH_MISMATCH" in run.out


def test_explain(cli):
    entry = registry()["KEY_MISMATCH"]
    assert cli("explain", "key-mismatch", "--json").json == entry.to_json()
    words = " ".join(cli("explain", "KEY_MISMATCH").out.split())
    assert words == f"KEY_MISMATCH Rule {entry.rule} Example {entry.example} Remedy {entry.remedy}"
    assert "did you mean KEY_MISMATCH" in cli("explain", "KEY_MISMACH").out
    assert [line.split()[0] for line in cli("explain").out.splitlines()[1:]] == list(registry())
    assert [row["code"] for row in cli("explain", "--json").json["codes"]] == list(registry())


@pytest.mark.parametrize("flags", [(), ("--json",)])
@pytest.mark.parametrize(
    "command",
    [
        ("verify", "bad.json"),
        ("verify", ESCAPES),
        ("explain", ESCAPES),
        ("bank", "trace", "manifest.json", ESCAPES),
        ("bank", "author", "bad.reg", "--out", "new.json"),
        ("bank", "author", "items.reg", "--out", ESCAPES),
        ("bank", "damage", "manifest.json", "--list"),
        ("bank", "damage", "manifest.json", "--case", "own", "--out", ESCAPES),
    ],
)
def test_supplied_text_cannot_drive_the_terminal(command, flags, manifest, cli):
    fields = read_json(manifest)
    fields["items"][0]["id"] = ESCAPES + "\ud800"
    write_json(manifest.with_name("bad.json"), fields)
    manifest.with_name("bad.reg").write_text(f"a = {ESCAPES}", encoding="utf-8")
    edits = [{"op": "remove", "path": "/schema"}]
    case = {"name": "own", "about": ESCAPES, "expect": "MANIFEST_SHAPE", "rehash": False, "edits": edits}
    write_json(manifest.with_suffix(".negative.json"), {"schema": "instrument.negative.v1", "cases": [case]})
    out = cli(*command, *flags).out
    assert out.replace("\n", "").isprintable()
    assert "\\x1b" in out or "\\u001b" in out or "U+001B" in out


@pytest.mark.parametrize(("name", "status"), [("manifest.json", 0), ("copy.json", 1)])
def test_the_script_is_verify_with_json(name, status, manifest, cli):
    instrument.damage(manifest, "copy.json", case="wrong-key")
    script = ROOT / "tools" / "verify_program_output.py"
    done = subprocess.run([sys.executable, script, name, "--self-check"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, "")
    assert json.loads(done.stdout) == cli("verify", name, "--self-check", "--json").json
