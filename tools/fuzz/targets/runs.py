"""Responses, their marking, and the runs that hold them."""

import json
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import instrument
from instrument.answers.edition1 import key_kind
from instrument.answers.editions import FIRST
from instrument.core.digests import digest
from instrument.core.strict_json import canonical
from instrument.core.text import storable
from instrument.pages.grade_terminal import graded_lines, replay_lines
from instrument.pages.run_markdown import markdown_blocks
from instrument.pages.run_terminal import report_lines
from instrument.runs.marking import mark
from instrument.runs.model import PREFIX, State, Unit
from instrument.runs.run_report import report_run
from tools.fuzz.model import STORED, Reader, Target, folder_of, put, rows, samples, text_of, texts
from tools.fuzz.oracle import check_result, require
from tools.fuzz.targets.banks import UNSEALABLE, decoded
from tools.fuzz.targets.formats import zipped

_RUN = folder_of(f"{STORED}/workbench/organizations/1/run")
_GIVEN = folder_of("fixtures/runs")
_HEADER = {"version": 2, "status": "success", "eval": {"model": "m"}}
_SAMPLE = {
    "id": "sum",
    "epoch": 1,
    "input": [{"role": "user", "content": "19 + 23?"}],
    "target": ["42"],
    "messages": [],
    "output": {
        "choices": [{"message": {"content": [{"type": "text", "text": "42"}]}, "stop_reason": "stop"}]
    },
    "scores": {"match": {"value": "C"}},
}
_LM_EVAL = {"doc_id": 0, "doc": {"id": "sum"}, "target": "42", "resps": [["42", "41"]], "filter": "strict"}
_BODIES = (
    {"model": "m", "choices": [{"message": {"content": "42", "refusal": None}, "finish_reason": "length"}]},
    {
        "status": "incomplete",
        "output": [{"type": "message", "content": [{"type": "output_text", "text": "2"}]}],
    },
)


def inspect_archive(sample: bytes) -> bytes:
    return zipped({"header.json": rows(_HEADER), "samples/sum_epoch_1.json": sample})


def sealed_entry(data: bytes) -> dict[str, Any]:
    return {"sha256": sha256(data).hexdigest(), "count": data.count(b"\n")}


def _show(run: Path) -> bool:
    report = report_run(run)
    list(markdown_blocks(report))
    return check_result(report, report_lines)


def _grade(name: str, data: bytes, folder: Path) -> bool:
    put(folder / name, data)
    graded = instrument.grade(folder / "keys.csv", folder / "responses.jsonl", folder / "run", force=True)
    # What was just written must open again.
    try:
        _show(folder / "run")
    except instrument.Refusal as refusal:
        require(False, f"own-run-refused-{refusal.code}", refusal)
    return check_result(graded, graded_lines)


def _grade_member(data: bytes, folder: Path) -> bool:
    return _grade("responses.jsonl", inspect_archive(data), folder)


def _mark(data: bytes, folder: Path) -> bool:
    """The first line is the key, and the rest is the response. Both are stored before they are marked."""
    key, _, text = storable(text_of(data)).partition("\n")
    result = mark(Unit("a", key, key_kind(key)), text, FIRST)
    canonical(result)
    require(not result.span or 0 <= result.span[0] <= result.span[1] <= len(text), "span-outside", result)
    return result.state is State.SUPPORTED


def _record(data: bytes, folder: Path) -> bool:
    put(folder / "record.json", data)
    return _show(folder) and check_result(instrument.replay(folder, allow_drift=True), replay_lines)


def _rows(name: str, data: bytes, folder: Path) -> bool:
    files, record = _RUN | {name: data}, decoded(_RUN["record.json"])
    with suppress(*UNSEALABLE):
        units, attempts = (
            list(map(decoded, files[each].splitlines())) for each in ("items.jsonl", "attempts.jsonl")
        )
        digests = {unit["id"]: PREFIX + digest(unit) for unit in units}
        for attempt in attempts:
            attempt["result_manifest_digest"] = PREFIX + digest(attempt["response"])
            attempt["work_unit_digest"] = digests.get(attempt["response"]["item_id"])
        for each, values in (("items.jsonl", units), ("attempts.jsonl", attempts)):
            files[each] = b"".join(canonical(value) + b"\n" for value in values)
    for each in record["files"]:
        put(folder / each, files[each])
        record["files"][each] = sealed_entry(files[each])
    return _record(canonical(record), folder)


def _unit_seeds() -> list[bytes]:
    """The stored units, and the same with a bank's item in each."""
    seeds, units = [_RUN["items.jsonl"]], list(map(decoded, _RUN["items.jsonl"].splitlines()))
    for language in ("two-register", "register-machine", "suite-spec", "arithmetic"):
        files = folder_of(f"{STORED}/banks/{language}")
        item = decoded(files["items.jsonl"].splitlines()[0])
        more = {"language": decoded(files["manifest.json"])["language"], "item": item, "difficulty": 2}
        seeds.append(rows(*(unit | more for unit in units)))
    return [
        *seeds,
        rows(*(unit | {"kind": "literal", "equality": "tolerance", "tolerance": "0.1"} for unit in units)),
    ]


def _published(data: bytes, folder: Path) -> bool:
    return _show(Path(put(folder / "run.json", data)))


def _published_seed() -> bytes:
    some = PREFIX + "0" * 64
    verification = {"verifier_id": "v", "status": "passed", "recommendation": "accept_candidate"}
    verification |= dict.fromkeys(("semantic_digest", "result_manifest_digest", "work_unit_digest"), some)
    first = {
        "state": "verified",
        "result_manifest": {"id": "r", "digest": some, "worker_id": "w", "worker_status": "done"},
        "verification": {**verification, "checks": [{"id": "c", "status": "passed", "required": True}]},
    }
    second = {"state": "worker_error", "error": {"type": "Timeout", "message": "late"}}
    attempts = [
        {"attempt_id": f"a{order}", "order": order, "worker_adapter": "w", **each}
        for order, each in enumerate((first, second), 1)
    ]
    return rows(
        {
            "kind": "idkmesh-two-attempt-run",
            "schema_version": "0.1",
            "run_id": "r",
            "orchestrator_version": "1",
        }
        | {"config_digest": some, "verifier_policy_digest": some, "summary": {"attempt_count": 2}}
        | {"work_unit": {"id": "u", "version": 1, "digest": some}, "attempts": attempts}
        | {"attempt_order": ["a1", "a2"], "authority": decoded(_RUN["record.json"])["authority"]}
    )


_SAID = {"type": "text", "text": "42"}
_RESPONSES = [
    *samples("fixtures/runs/responses.jsonl"),
    b"ID,Worker,Attempt,Response,Error,Correct\nsum,w,2,42,,TRUE\n",
    json.dumps({**_HEADER, "samples": [_SAMPLE]}).encode(),
    rows({**_LM_EVAL, "metrics": ["em"], "em": 1.0, "arguments": {"gen_args_0": {"arg_0": "19 + 23?"}}}),
    *(
        rows({"custom_id": "sum", "response": {"status_code": 200, "body": body}, "error": None})
        for body in _BODIES
    ),
    rows({"custom_id": "sum", "result": {"type": "succeeded", "message": {"content": [_SAID]}}}),
    rows(
        {"key": "sum", "response": {"candidates": [{"content": {"parts": [_SAID]}, "finishReason": "STOP"}]}}
    ),
    rows({"id": "sum", "model": "m", "completions": ["42", "41"], "scores": [1, 0], "answer": 42}),
    rows(
        {
            "id": "sum",
            "messages": [{"role": "user", "content": "?"}, {"role": "assistant", "content": [_SAID]}],
        }
    ),
]
RESPONSES = Target(
    "responses",
    "runs/responses/*.py runs/intake.py runs/units.py runs/grading.py",
    [
        Reader("file", partial(_grade, "responses.jsonl"), _RESPONSES, _GIVEN),
        Reader("inspect-member", _grade_member, [rows(_SAMPLE)], _GIVEN),
        Reader(
            "keys",
            partial(_grade, "keys.csv"),
            [_GIVEN["keys.csv"], rows({"id": "sum", "answer": [42]})],
            _GIVEN,
        ),
    ],
)
MARKING = Target(
    "marking",
    "answers/edition1/*.py",
    [
        Reader(
            "response",
            _mark,
            texts(
                "42\n<think>41?</think>19 + 23 = <<19+23=42>>42\n**Answer:** 42 apples.",
                "-0.5\nSo it is $\\boxed{-\\frac{1}{2}}$, or about 1.5 \\times 10^{3}.",
                "1,250\nThe final answer is one thousand two hundred and fifty.\n#### $1,250.00",
                "B\nThe answer is (B) because A is wrong.",
                "[1, 'a']\n```python\n[ANSWER]\nassert f(1) == [1, 'a']\n[/ANSWER]\n```",
                'Paris\n{"answer": "paris."}',
            ),
        )
    ],
    (
        "\\boxed{",
        "\\frac{",
        "\\text{",
        "</think>",
        "<answer>",
        "Answer: ",
        "```",
        "**",
        "####",
        "e400",
        "½",
        " or ",
    ),
    4096,
)
SEALED = Target(
    "sealed-runs",
    "core/sealed.py readers/sealed_rows.py runs/stored_run.py "
    "runs/model.py runs/run_report.py runs/replaying.py runs/published.py",
    [
        Reader("record", _record, [_RUN["record.json"]], _RUN),
        Reader("attempts", partial(_rows, "attempts.jsonl"), [_RUN["attempts.jsonl"]]),
        Reader("items", partial(_rows, "items.jsonl"), _unit_seeds()),
        Reader("published", _published, [_published_seed()]),
    ],
)
