"""No audit event for running code is raised while data is handled."""

import json
import subprocess
import sys

import pytest

from tests.core.samples import PROMPT, encoded, file_bank, full_item, item, lines, manifest
from tests.support import FIXTURES, ROOT

# Each command runs in a folder made by `write_inputs`, and must give this exit status.
COMMANDS = {
    "verify inline.json": 0,
    "verify bank.json --json": 0,
    "verify inline.json --self-check": 0,
    "verify bank.json --self-check": 0,
    "verify damaged.json": 1,
    "verify code.reg": 1,
    "bank author items.reg items.jsonl --out authored.json": 0,
    "bank author code.reg --out refused.json": 1,
    "bank author damaged.jsonl --out refused.json": 1,
    "bank pin inline.json --out pinned.json": 0,
    "bank trace inline.json traced": 0,
    "bank trace damaged.json traced": 1,
    "bank damage inline.json --all --out copies": 0,
    "audit rows.jsonl": 1,
    "audit rows.csv solutions.jsonl --json": 1,
    "audit rows.jsonl --html audit.html --sarif audit.sarif": 1,
    "audit rows.jsonl --write-baseline baseline.json": 0,
    "audit rows.jsonl --baseline baseline.json --strict": 0,
    "audit bank.json": 0,
    "bank import rows.csv --out imported": 0,
    "verify imported/manifest.json": 0,
    "bank author machine.reg --language register-machine --out machine.json": 0,
    "bank prompts machine.json --out prompts.jsonl": 0,
    "bank author cases.suite --out suite.json": 0,
    "bank strength suite.json": 0,
    "audit tests.jsonl": 1,
    "grade keys.csv responses.jsonl --out run": 0,
    "report run --html run.html": 0,
    "replay run": 0,
    "gate": 0,
    "explain KEY_MISMATCH": 0,
}
WATCH = """
import contextlib, io, json, os, sys
from instrument.cli.main import main

WATCHED = {"exec", "compile", "pickle.find_class", "marshal.loads", "os.system", "subprocess.Popen"}
events = []

def watched(work):
    events.clear()
    return [work(), list(events)]

def run(command):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            main(command.split())
    except SystemExit as stop:
        return stop.code

warm_up, measured, *commands = sys.argv[1:]
os.chdir(warm_up)
for command in commands:
    run(command)
os.chdir(measured)
sys.addaudithook(lambda event, _: events.append(event) if event in WATCHED else None)
seen = {command: watched(lambda: run(command)) for command in commands}
print(json.dumps(seen | {"control": watched(lambda: eval("1 + 1"))}))
"""


def write_inputs(folder, number):
    """The data differs with `number`, so that no cache filled by the warm-up can hide an event."""
    code = f"print({number} + 1)"
    own = item(f"own-{number}", [("add", "a", number), ("mod", "a", 4)], (0, 0), number % 4)
    damaged = [
        item("traced", prompt=PROMPT.replace("a += b", f"a += {code}")),
        item("operand", [("add", "a", code), ("mod", "a", 4)]),
        item("operation", [(code, "a", 1), ("mod", "a", 4)]),
        item("input", start=(code, 0)),
        item("trace", trace=code),
    ]
    source = (FIXTURES / "two-register" / "items.reg").read_text(encoding="utf-8")
    file_bank(folder, [own, full_item("traced")])
    (folder / "inline.json").write_bytes(encoded(manifest([own, full_item("traced")])))
    (folder / "damaged.json").write_bytes(encoded(manifest(damaged)))
    (folder / "damaged.jsonl").write_bytes(lines(damaged))
    (folder / "items.reg").write_text(f"# {code}\n{source}", encoding="utf-8")
    (folder / "code.reg").write_text(f"{source}\na += {code}\n", encoding="utf-8")
    rows = [
        (f"{number} + 1", number + 1),
        (f"({number} - 7) * 2", 0),
        (code, 1),
        (f"{{{{ {number} }}}}", code),
    ]
    (folder / "rows.jsonl").write_bytes(lines([{"expression": text, "key": key} for text, key in rows]))
    (folder / "rows.csv").write_text("expression,key\n" + "".join(f"{text},{key}\n" for text, key in rows))
    solutions = [{"answer": f"So {text} = <<{text}={key}>>{key}\n#### {key}"} for text, key in rows]
    (folder / "solutions.jsonl").write_bytes(lines(solutions))
    (folder / "machine.reg").write_text(f"a = {number}\nwhile a < 9:\n    a *= 2\nprint(a)\n")
    suite = f'SuiteSpec(id="s", subject="f", pairs=[(({number},), {number + 1})])'
    (folder / "cases.suite").write_text(f"def f(a):\n    a += 1\n    return a\n{suite}\n")
    (folder / "tests.jsonl").write_bytes(
        lines([{"code": code, "test_list": [f"assert f({text}) == [{number}]" for text in (code, "1")]}])
    )
    (folder / "keys.csv").write_text(f"id,key\nn,{number}\nl,[{number}]\n")
    replies = [
        {"id": name, "response": text} for name in "nl" for text in (code, f"<<{code}=1>> Answer: [{number}]")
    ]
    (folder / "responses.jsonl").write_bytes(lines(replies))
    (folder / "test_one.py").write_text(f"{code}\ndef test_{number}(): pass\n")
    (folder / "README.md").write_text(f"`{code}` has one test.")
    gate = 'pages = ["README.md"]\nclaims = ["has {n} test"]\nfacts.n = {tests = "test_one.py"}'
    (folder / "pyproject.toml").write_text(f"[tool.instrument.gate]\n{gate}\n")
    return folder


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folders = [write_inputs(tmp_path_factory.mktemp("data"), number) for number in (1, 2)]
    command = [sys.executable, "-c", WATCH, *folders, *COMMANDS]
    return json.loads(subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs_no_code(seen, command):
    assert seen[command] == [COMMANDS[command], []]


def test_the_hook_sees_an_eval(seen):
    assert seen["control"] == [2, ["compile", "exec"]]
