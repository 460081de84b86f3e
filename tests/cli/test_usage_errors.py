"""Options that do not go together are refused before any file is read or written."""

import pytest

import instrument
from instrument.banks.prompting import questions

ONE_OF = "give one of --case, --all and --list"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("bank damage m --out o", ONE_OF),
        ("bank damage m --all --list", ONE_OF),
        ("bank damage m --all", "--case and --all need --out"),
        ("bank adjudicate m --out o --answers a", "--answers and --by go together"),
        ("bank adjudicate m --out o --by someone", "--answers and --by go together"),
        ("bank claim m --adjudication a --development d", "--development goes with --holdout"),
        ("record --exact m", "--exact goes with --check"),
        ("report r --json --markdown", "give at most one of --json, --markdown, --summary, --csv and --html"),
        ("report r --csv --pass-at 2", "--csv lists attempts, and has no pass@k"),
        ("report r case", "ID names a trial or a case, and RUN is no hunt"),
        ("damage m", "No such command 'damage' here. Did you mean `instrument bank damage`?"),
    ],
)
def test_a_misused_command(cli, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    run = cli(*command.split())
    assert (run.status, run.err.splitlines()[-1:]) == (2, [f"Error: {message}"])
    assert not any(tmp_path.iterdir())


def test_prompts_are_written_only_in_a_known_format(tmp_path):
    with pytest.raises(ValueError, match=r"^format must be one of "):
        instrument.prompts(tmp_path / "manifest.json", tmp_path / "out", format="yaml")


def test_only_a_known_question_is_asked():
    with pytest.raises(ValueError, match=r"^ask must be one of "):
        next(questions(None, "opinion"))
