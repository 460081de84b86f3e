"""Ways to reach the codes of generating and holding out. The builders work in the current folder."""

import json
import os
from pathlib import Path

import instrument
from instrument.core import limits
from instrument.core.parallel import ordered_map
from tests.support import codes, json_lines, pinned_fixtures, refusal

BANK = "bank/manifest.json"


def answer_sheet(rows):
    Path("sheet.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def adjudicated():
    instrument.generate("two-register", 8, 1, "bank", author="model a", purpose="confirmation")
    instrument.generate("two-register", 8, 2, "dev")
    instrument.export_sheet(BANK, "sheet.jsonl")
    items = zip(json_lines("sheet.jsonl"), json_lines("bank/items.jsonl"), strict=True)
    answer_sheet([row | {"answer": item["key"]} for row, item in items])
    return instrument.adjudicate(BANK, "sheet.jsonl", "record.json", by="model b")


def holdout():
    adjudicated()
    instrument.exposure(BANK, add="model a", role="author")
    instrument.exposure(BANK, add="model b", role="adjudicator")
    return instrument.claim(BANK, "record.json", holdout=True, development=["dev/manifest.json"])


def in_folder(work):
    def trigger(tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(limits, "FRUITLESS_DRAWS", 1_000)
        try:
            return [finding.code for finding in work(tmp_path).findings]
        except instrument.Refusal as refused:
            return codes(refused)

    return trigger


def answering(row):
    def work(folder):
        answer_sheet([row])
        return instrument.adjudicate(pinned_fixtures(folder), "sheet.jsonl", "record.json", by="b")

    return in_folder(work)


def comparing(second):
    def work(folder):
        for name, value in (("one", 1), ("two", second)):
            Path(f"{name}.reg").write_text(f"a = {value}\nb = 0\na %= 4\nprint(a)\n")
            instrument.author(f"{name}.reg", f"{name}.json")
        return instrument.overlap("one.json", "two.json")

    return in_folder(work)


TRIGGERS = {
    "GENERATE_SETTINGS": in_folder(lambda _: instrument.generate("arithmetic", 0, 1, "bank")),
    "SPACE_TOO_SMALL": in_folder(
        lambda _: instrument.generate("arithmetic", 99, 1, "b", steps=1, magnitude=3)
    ),
    "PROMPT_UNAVAILABLE": in_folder(
        lambda f: instrument.prompts(pinned_fixtures(f, "suite-spec"), "p", ask="trace")
    ),
    "SHARED_ITEM": comparing(1),
    "SHARED_STRUCTURE": comparing(2),
    "ADJUDICATION_SHEET": answering({"id": "absent", "answer": "1"}),
    "ADJUDICATION_DIFFERS": answering({"id": "single-step", "answer": "0"}),
    "EXPOSURE_TABLE": in_folder(lambda _: instrument.exposure(add="a model")),
    "PROTOCOL_DEPARTURE": in_folder(lambda _: holdout() and instrument.prompts(BANK, "p", ask="trace")),
    "WORKER_LOST": lambda *_: codes(refusal(list, ordered_map(os._exit, [1], jobs=2))),
}
