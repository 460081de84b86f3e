"""Closed streams, a hang-up, another drive and other people's manifests."""

import ntpath
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from instrument.cli.hook import hook
from instrument.cli.main import main
from instrument.core import files
from instrument.core.outputs import Outputs
from tests.support import FIXTURES, ROOT

BANK = FIXTURES / "two-register" / "manifest.json"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ('audit "$1" >&-', "OUTPUT_IO: cannot write to standard output: it is closed"),
        ('audit "$1" 2>&-', "STEP_MISMATCH"),
        ("audit - <&-", "standard input"),
    ],
)
def test_a_closed_stream(arguments, words):
    command = [
        "sh",
        "-c",
        f'"$0" -m instrument {arguments}',
        sys.executable,
        FIXTURES / "example/problems.jsonl",
    ]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1 and words in done.stdout + done.stderr and "Traceback" not in done.stderr


def test_a_response_cannot_come_from_a_closed_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(SystemExit) as ended:
        main(["check", "1", "-"])
    assert ended.value.code == 1
    assert "SOURCE_IO: cannot read standard input: it is closed" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("before", "status", "left"), [(signal.SIG_DFL, 129, []), (signal.SIG_IGN, 0, ["prompts.jsonl"])]
)
def test_a_hang_up_leaves_no_temporary_file_unless_it_is_ignored(
    cli, tmp_path, monkeypatch, before, status, left
):
    opening = Outputs.open

    def hang_up(*arguments, **options):
        stream = opening(*arguments, **options)
        assert list(tmp_path.iterdir()) and signal.getsignal(signal.SIGHUP) != signal.SIG_DFL
        os.kill(os.getpid(), signal.SIGHUP)
        return stream

    monkeypatch.setattr(Outputs, "open", hang_up)
    own = signal.signal(signal.SIGHUP, before)
    try:
        assert cli("bank", "prompts", BANK, "--out", tmp_path / "prompts.jsonl").status == status
    finally:
        signal.signal(signal.SIGHUP, own)
    assert os.listdir(tmp_path) == left


def test_a_file_on_another_drive_is_named_in_full(monkeypatch):
    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath, sep="\\"))
    assert files.path_from(r"C:\work\validation\a.json", r"C:\work\bank\m.json") == "../bank/m.json"
    assert files.path_from(r"C:\work\validation\a.json", r"D:\bank\m.json") == "D:/bank/m.json"


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("manifest.json", '{"name": "An app", "start_url": "/", "icons": []}', 0),
        ("manifest.json", '// An extension\n{"manifest_version": 3}', 0),
        ("items.jsonl", '{"sku": 1}', 0),
        ("manifest.json", "", 1),
        ("manifest.json", BANK.read_text()[:-20], 1),
        ("manifest.json", BANK.read_text().replace("instrument.manifest.v1", "other"), 1),
    ],
    ids=["web app", "extension", "items of no bank", "emptied", "cut short", "another schema"],
)
def test_the_commit_hook_skips_only_what_is_no_bank(tmp_path, name, text, status):
    (tmp_path / name).write_text(text)
    done = CliRunner().invoke(hook, [str(tmp_path / name)], catch_exceptions=False)
    assert (done.exit_code, done.output.startswith("skipped")) == (status, status == 0)


def test_a_self_check_prints_two_lines_and_its_table_on_request(cli):
    bank = FIXTURES / "arithmetic"
    assert len(cli("verify", bank, "--self-check").out.splitlines()) == 2
    assert "KEY_MISMATCH" in cli("verify", bank, "--self-check", "--table").out
