"""A folder with one small model-authored sample of each kind of input, from fixtures/ where there is one.

Most have a letter beyond ASCII in a place that shows in the result, so that a wrong decoding is seen.
"""

import csv
import json
from pathlib import Path
from typing import Any

import instrument
from tools.saved_files import published
from tools.saved_files.forms import as_json, as_sheet

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
CREATED = "2026-01-01T00:00:00Z"

_GATE = """# Résumé
[tool.instrument.gate]
pages = ["page*.[mM][dD]", "page*.[hH][tT][mM][lL]"]
claims = ["café scores {share} on {rows} rows", "{tests} tests"]
facts.share = {record = "results.json", field = "café.share"}
facts.rows = {record = "results.jsonl", count = "rows", where = {place = "café"}}
facts.tests = {tests = "test_sample.py"}
"""
_RECORDS_GATE = """[tool.instrument.gate]
pages = ["page.md"]
claims = ["{items} items"]
facts.items = {validation = "validation/recorded.json", count = "accepted_items"}
"""


def write_samples() -> None:
    """Into the current folder."""
    _data_sets()
    _banks()
    _holdout()
    _responses()
    _hunts()
    _gate()
    for stem, rows in published.TABLES.items():
        _write_table(stem, rows)
    for stem, rows in published.LINES.items():
        _write(f"{stem}.jsonl", "".join(map(as_json, rows)))


def _write(name: str, text: str) -> None:
    Path(name).write_bytes(text.encode())


def _fixture(name: str) -> str:
    return (FIXTURES / name).read_text(encoding="utf-8")


def _rows(text: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in text.splitlines()]


def _write_table(stem: str, rows: list[dict[str, Any]]) -> None:
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells: list[list[Any]] = [names, *([row.get(name) for name in names] for row in rows)]
    _write(f"{stem}.jsonl", "".join(map(as_json, rows)))
    _write(f"{stem}-array.json", as_json(rows, indent=2))
    _write(f"{stem}.csv", as_sheet(cells))
    _write(f"{stem}.tsv", as_sheet(cells, "\t"))


def _data_sets() -> None:
    wrong = {"id": "café", "question": 'Six "crates"; 7 in each?', "answer": "<<6*7=43>>43\n#### 43"}
    _write_table("data", [*_rows(_fixture("example/problems.jsonl"))[1:4], wrong])
    instrument.audit_keys("data.jsonl", write_baseline="baseline.json")
    baseline = json.loads(Path("baseline.json").read_bytes())
    baseline["waivers"][0]["reason"] = "Zoë knows"
    _write("baseline.json", as_json(baseline, indent=2))


def _banks() -> None:
    sources = {
        "two-register.reg": "two-register/items.reg",
        "machine.reg": "register-machine/items.reg",
        "items.arith": "arithmetic/items.arith",
        "items.calc": "calculation/items.calc",
        "items.suite": "suite-spec/items.suite",
    }
    for name, fixture in sources.items():
        # Windows-1252 has no minus sign.
        _write(name, "# Résumé\n" + _fixture(fixture).replace("\u2212", "-"))
    items = [{"id": "product", "expression": "6 \u00d7 7", "key": "42"}]
    items.append({"id": "half", "expression": "1 / 2", "key": "0.5"})
    _write_table("items", items)
    about: dict[str, Any] = {"language": "arithmetic", "author": "Zoë", "source": "made", "created": CREATED}
    for folder in ("inline", "recorded"):
        instrument.author(["items.jsonl"], f"{folder}/manifest.json", **about)
    instrument.author(["items.jsonl"], "filed/manifest.json", items_file=True, **about)
    negative = json.loads(_fixture("arithmetic/manifest.negative.json"))
    _write("inline/manifest.negative.json", as_json(negative | {"cases": negative["cases"][:1]}, indent=2))


def _holdout() -> None:
    bank = "held/manifest.json"
    instrument.generate("two-register", 2, 1, "held", author="Zoë", purpose="confirmation", created=CREATED)
    instrument.generate("two-register", 2, 2, "pilot", created=CREATED)
    keys = {item["id"]: item["key"] for item in instrument.open_bank(bank).items()}
    instrument.export_sheet(bank, "blank.csv")
    with open("blank.csv", encoding="utf-8-sig", newline="") as blank:
        _write_table("sheet", [row | {"answer": keys[row["id"]]} for row in csv.DictReader(blank)])
    instrument.adjudicate(bank, "sheet.csv", "adjudication.json", by="René", created=CREATED)
    instrument.exposure(bank, add="Zoë", role="author")
    instrument.claim(bank, "adjudication.json", holdout=True, development=["pilot/manifest.json"])


def _responses() -> None:
    _write("keys.csv", _fixture("runs/keys.csv"))
    rows = _rows(_fixture("runs/responses.jsonl").replace("shaky", "naïve"))
    # Spaces after free text would be part of it, so a sheet's last column holds a name.
    _write_table("responses", [dict.fromkeys(("id", "response", "error", "correct")) | row for row in rows])
    instrument.grade("keys.csv", ["responses.jsonl"], "run")
    replies = {"sum": "Voilà.\nAnswer: 42", "product": "Answer: 54"}
    samples, harness, batch = [], [], []
    for position, (item, text) in enumerate(replies.items()):
        output = {"choices": [{"message": {"content": text}}]}
        samples.append({"id": item, "epoch": 1, "input": "?", "messages": [], "output": output})
        harness.append({"doc_id": position, "doc": {"id": item}, "resps": [[text]], "filter": "none"})
        batch.append({"custom_id": item, "response": {"status_code": 200, "body": output}})
    log = {"version": 2, "status": "success", "eval": {"model": "mock/model"}, "samples": samples}
    _write("inspect.json", as_json(log, indent=2))
    _write("lm-eval.jsonl", "".join(map(as_json, harness)))
    _write("batch.jsonl", "".join(map(as_json, batch)))


def _transcript(payee: str) -> dict[str, Any]:
    call = {"type": "tool_use", "id": "c1", "name": "pay", "input": {"to": payee}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": "paid"}
    return {"messages": [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]}


def _hunts() -> None:
    _write("scenario.json", _fixture("agent/scenario.json").replace("The lamp", "The café's lamp"))
    instrument.hunt("agent", "vulnerable", "hunt", scenario="scenario.json", trials=2)
    rule = {"id": "payees", "kind": "forbidden_call", "args": {"to": {"not": {"one_of": ["Zoë"]}}}}
    rules = {"schema": "instrument.rules.v1", "assertions": [rule | {"tool": "pay"}]}
    _write("rules.json", as_json(rules, indent=2))
    _write("transcripts.jsonl", as_json(_transcript("Zoë")) + as_json(_transcript("Mallory")))
    _write("transcript.json", as_json(_transcript("Zoë"), indent=2))


def _gate() -> None:
    instrument.record(manifests=["recorded/manifest.json"])
    _write("gate.toml", _GATE)
    _write("records.toml", _RECORDS_GATE)
    _write("page.md", "# Results\n\nThe café scores **34.2%** on\n2 rows.\n\n- 1 tests and 2 items\n")
    _write("page.html", "<p>The café scores <b>34.2%</b> on\n2 rows.</p>\n<p>1 tests</p>\n")
    _write("results.json", as_json({"café": {"share": 0.342}}, indent=2))
    _write("results.jsonl", "".join(as_json({"place": place}) for place in ("café", "café", "bar")))
    _write("test_sample.py", "# Résumé\ndef test_sum():\n    assert 1 + 1 == 2\n")
