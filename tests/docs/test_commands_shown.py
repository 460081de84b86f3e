"""Every command and Python example in the code blocks of the README and the docs, page by page."""

import glob
import importlib.util
import re
import shutil
import tomllib
from pathlib import Path

import click
import pytest

from instrument.cli.main import main
from tests.docs.blocks import PAGES, Command, Example, File, commands, shown, tokens
from tests.docs.inputs import BEFORE, BETWEEN, FILES
from tests.support import FIXTURES, ROOT

NOT_RUN = {
    "instrument serve": "it serves until it is stopped; tests/web starts it",
    "instrument hunt review": "it calls a paid service; tests/hunts gives it one on loopback",
    "instrument hunt run --target model": "it needs a model; tests/hunts gives it a stand-in on loopback",
    "instrument hunt regress hunt --target model": "as above",
    "inspect eval": "it needs a model; tests/integrations has Inspect parse it",
    "lm_eval": "it needs a model; tests/integrations has lm-eval parse it",
    "pip install": "it needs a registry",
    "python -m": "the tools under tools/ run for minutes or hours; tests/tools runs small cases",
    "make": "it builds an environment, and `make test` would run this test",
}


def listed(words):
    return next((name for name in NOT_RUN if words[: len(name.split())] == name.split()), None)


def resolve(words):
    """The click command that the first words name, and the words after them."""
    command = main
    while isinstance(command, click.Group) and words and words[0][0].isalpha():
        command, words = command.commands[words[0]], words[1:]
    return command, words


def run_command(command, cli):
    program, *words = command.words
    assert program == "instrument", f"neither run nor listed: {command.line}"
    words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
    run = cli(*(name for word in words for name in sorted(glob.glob(word)) or [word]))
    assert run.status == command.status, f"{command.line}\n{run.out}{run.err}"
    assert not re.search(r"review RESPONSE_", run.out), f"{command.line}\n{run.out}"
    printed = iter(run.out.splitlines())
    for line in command.output:
        assert line in printed, f"{command.line} does not print, in this order: {line}\n{run.out}"
    if target:
        Path(target).write_text(run.out, encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if any(shown(page))])
def test_a_page_runs_as_written(page, tmp_path, monkeypatch, cli, capsys):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    steps = list(shown(page))
    for file in (step for step in steps if isinstance(step, File)):
        Path(FILES[page, file.language]).write_text(file.text, encoding="utf-8")
    if page in BEFORE:
        BEFORE[page]()
    for step in steps:
        match step:
            case Example():
                exec(compile(step.source, page, "exec"), {"__name__": "__main__"})
                assert capsys.readouterr().out.splitlines() == step.output
            case Command(words=[]) if step.line in BETWEEN:
                BETWEEN[step.line]()
            case Command(words=[_, *_]) if not listed(step.words):
                run_command(step, cli)


def test_each_listed_command_is_shown():
    assert {listed(command.words) for command in commands()} - {None} == set(NOT_RUN)


@pytest.mark.parametrize("command", [each for each in commands() if listed(each.words)], ids=lambda c: c.line)
def test_a_listed_command_is_well_formed(command):
    match command.words:
        case ["instrument", *words]:
            found, rest = resolve(words)
            assert found.make_context("instrument", rest).args == []
        case ["make", target]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
        case ["python", "-m", module, *_]:
            assert module.startswith("tools.") and importlib.util.find_spec(module)
        case ["pip", "install", what]:
            extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
            assert what in (".", *(f".[{extra}]" for extra in extras))
        case words:
            assert words[0] in ("inspect", "lm_eval")


@pytest.mark.parametrize("page", PAGES)
def test_a_command_in_a_sentence_exists_with_its_options(page):
    spans = (each for token in tokens(page) for each in token.children or () if each.type == "code_inline")
    for text in (span.content for span in spans if span.content.startswith("instrument ")):
        command, _ = resolve(text.split()[1:])
        options = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", text)) <= options | {"--help"}, text


def test_the_hooks_shown_are_those_that_the_repository_has():
    (config,) = (step.text for step in shown("docs/records.md") if isinstance(step, File))
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text()
    assert re.findall(r"- id: (\S+)", config) == re.findall(r"- id: (\S+)", hooks)


@pytest.mark.parametrize(
    "command",
    [
        Command("instrument explain ABSENT"),
        Command("instrument explain KEY_MISMATCH  # exits 1"),
        Command("instrument explain KEY_MISMATCH", ("KEY_MISMATCH", "a line that it does not print")),
        Command("other explain KEY_MISMATCH"),
    ],
)
def test_a_wrong_page_would_fail(command, cli):
    with pytest.raises(AssertionError):
        run_command(command, cli)
