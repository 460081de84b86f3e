"""Ways to reach the codes that no edit to a bank can cause."""

import json

from click.testing import CliRunner

import instrument
from instrument.cli.main import main
from instrument.core import limits
from instrument.languages.two_register import interpreter
from tests.support import codes, pinned_fixtures, refusal, write_json


def authoring(name, text):
    def trigger(tmp_path, monkeypatch):
        (tmp_path / name).write_text(text)
        refused = refusal(instrument.author, tmp_path / name, tmp_path / "bank.json")
        return [finding.code for finding in refused.findings]

    return trigger


def damaging(out, case="wrong-key"):
    def trigger(tmp_path, monkeypatch):
        manifest = pinned_fixtures(tmp_path)
        return codes(refusal(instrument.damage, manifest, manifest.parent / out, case=case))

    return trigger


def self_checking(edit):
    def trigger(tmp_path, monkeypatch):
        manifest = pinned_fixtures(tmp_path)
        case = {"name": "own", "expect": "KEY_MISMATCH", "rehash": True, "edits": [edit]}
        document = {"schema": "instrument.negative.v1", "cases": [case]}
        write_json(manifest.with_suffix(".negative.json"), document)
        return codes(instrument.verify(manifest, self_check=True))

    return trigger


def wrong_output(tmp_path, monkeypatch):
    manifest, run = pinned_fixtures(tmp_path), interpreter.run
    monkeypatch.setattr(interpreter, "run", lambda item: (run(item)[0], run(item)[1] + 1))
    return codes(instrument.verify(manifest))


def crash(tmp_path, monkeypatch):
    manifest = pinned_fixtures(tmp_path)
    monkeypatch.delenv("INSTRUMENT_TRACEBACK")
    monkeypatch.setattr(interpreter, "run", lambda item: 1 // 0)
    result = CliRunner().invoke(main, ["verify", str(manifest), "--json"])
    return [finding["code"] for finding in json.loads(result.stdout)["findings"]]


def unfinished(tmp_path, monkeypatch):
    manifest = pinned_fixtures(tmp_path)
    (manifest.parent / ".instrument-undo" / "new" / manifest.name).mkdir(parents=True)
    return codes(instrument.verify(manifest))


TRIGGERS = {
    "MANIFEST_IO": lambda tmp_path, _: codes(instrument.verify(tmp_path / "absent.json")),
    "SOURCE_IO": lambda tmp_path, _: codes(
        refusal(instrument.author, tmp_path / "absent.reg", tmp_path / "bank.json")
    ),
    "SOURCE_SIZE": authoring("items.reg", "#" * (limits.SOURCE_BYTES + 1)),
    "SOURCE_SYNTAX": authoring("items.reg", "a += b + 1\n"),
    "TOO_MANY_FINDINGS": authoring("items.jsonl", "[]\n" * (limits.FINDINGS + 1)),
    "NEGATIVE_FIXTURE": self_checking({"op": "remove", "path": "/items/99"}),
    "SELF_CHECK_FAILED": self_checking({"op": "set", "path": "/provenance/author", "value": "another"}),
    "UNKNOWN_CASE": damaging("copy.json", case="absent"),
    "UNKNOWN_ITEM": lambda tmp_path, _: codes(refusal(instrument.trace, pinned_fixtures(tmp_path), "absent")),
    "UNKNOWN_CODE": lambda *_: codes(refusal(instrument.explain, "absent")),
    "OUTPUT_EXISTS": damaging("items.reg"),
    "OUTPUT_IS_INPUT": damaging("manifest.json"),
    "OUTPUT_IO": damaging("."),
    "OUTPUT_UNFINISHED": unfinished,
    "TRACE_OUTPUT": wrong_output,
    "INTERNAL_ERROR": crash,
}
