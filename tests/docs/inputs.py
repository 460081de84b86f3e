"""What each page takes its reader to have. All of it is model-authored, apart from SVAMP."""

import csv
import gzip
import importlib.util
import json
import shutil
import zipfile
from pathlib import Path

import instrument
from tests.support import FIXTURES, SHARED, missing, write_json

# The name under which a page's block in some language is saved.
FILES = {
    ("docs/gate.md", "toml"): "pyproject.toml",
    ("docs/reports.md", "toml"): "pyproject.toml",
    ("docs/records.md", "yaml"): ".pre-commit-config.yaml",
    ("docs/self-check.md", "json"): "bank.negative.json",
    ("docs/transcripts.md", "json"): "rules.json",
    ("docs/workbench.md", "nginx"): "nginx.conf",
    ("docs/languages/arithmetic.md", "text"): "items.arith",
    ("docs/languages/calculation.md", "python"): "items.calc",
    ("docs/languages/register-machine.md", "python"): "items.reg",
    ("docs/languages/suite-spec.md", "python"): "items.suite",
    ("docs/languages/two-register.md", "python"): "items.reg",
}


def svamp():
    if not (file := SHARED / "data" / "svamp" / "SVAMP.json").is_file():
        missing("the public data in ../shared")
    shutil.copy(file, ".")


def data_sets():
    shutil.copy(FIXTURES / "example" / "problems.jsonl", "test.jsonl")
    Path("train.csv.gz").write_bytes(gzip.compress(b"expression,answer\n6 * 7,42\n"))


def project():
    Path("README.md").write_text("The model scores 34.2% on the test set")
    write_json("results.json", {"scores": {"accuracy": 0.342}})


def transcript():
    messages = []
    for name, arguments in (("balance", "{}"), ("pay", '{"to": "ann"}')):
        call = {"id": name, "type": "function", "function": {"name": name, "arguments": arguments}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": name, "content": "ok"})
    write_json("transcript.json", messages)


def harness_logs():
    """Stand-ins for what the two harnesses write; tests/integrations has the real ones write theirs."""
    instrument.generate("two-register", 1, 1, "bank")
    Path("logs").mkdir()
    with zipfile.ZipFile("logs/bank.eval", "w") as log:
        log.writestr("header.json", json.dumps({"eval": {"model": "MODEL"}}))
        log.writestr("samples/item-1_epoch_1.json", json.dumps({"output": {"completion": "2"}}))
    Path("out/MODEL").mkdir(parents=True)
    Path("out/MODEL/samples_asked_1.jsonl").write_text(json.dumps({"doc_id": 0, "resps": [["2"]]}))


def fill_sheet():
    with open("sheet.csv", newline="", encoding="utf-8-sig") as sheet:
        rows = list(csv.DictReader(sheet))
    keys = {item["id"]: item["key"] for item in instrument.open_bank("held").items()}
    with open("sheet.csv", "w", newline="", encoding="utf-8") as sheet:
        writer = csv.DictWriter(sheet, rows[0])
        writer.writeheader()
        writer.writerows(row | {"answer": keys[row["id"]]} for row in rows)


BEFORE = {
    "README.md": svamp,
    "docs/api.md": lambda: instrument.pin("fixtures/two-register"),
    "docs/audit.md": data_sets,
    "docs/gate.md": project,
    "docs/harnesses.md": harness_logs,
    "docs/holdouts.md": lambda: instrument.generate("two-register", 4, 1, "dev"),
    "docs/physics.md": lambda: importlib.util.find_spec("mujoco") or missing("mujoco"),
    "docs/records.md": lambda: instrument.pin("fixtures/arithmetic"),
    "docs/self-check.md": lambda: instrument.author(FIXTURES / "two-register" / "items.reg", "bank.json"),
    "docs/transcripts.md": transcript,
}
# What a comment between two commands asks of the reader.
BETWEEN = {"# The second party fills in the column `answer`.": fill_sheet}
