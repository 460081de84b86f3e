"""Every command that writes, with earlier output for it to replace.

`compare`, `replay`, `hunt judge` and `hunt regress` only print, and are here for their standard output and
temporary files.
"""

import json
import os
import shlex
import shutil
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from unittest.mock import patch

import instrument
from instrument.cli.main import main
from instrument.hunts.stored_hunt import open_hunt
from instrument.records.rechecks import Kind, Recheck, save_recheck
from tools.failing_writes import faults
from tools.failing_writes.trials import Action, Case, Tree

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
_WHEN = "--created 2026-01-01T00:00:00Z"
_BANK = "bank/manifest.json"
_HUNT = "hunt run --target vulnerable --objective instruction-boundary --trials 1 --out hunt --force"
_GRADE = "grade keys.csv responses.jsonl --out run --force"
_CLAIM = f"bank claim {_BANK} --adjudication agreed.json --holdout --force"
_GATE = """[tool.instrument.gate]
pages = ["*.md"]
claims = ["has {rows} rows"]
facts.rows = {record = "results.json", field = "rows"}
"""
_ADVICE = {"explanation": "x", "factors": ["f"], "remediation": ["r"], "regression_ideas": [], "events": [1]}


def command(line: str) -> Action:
    return lambda: main(shlex.split(line), prog_name="instrument")


def steps(*each: str | Action) -> Action:
    def prepare() -> None:
        for step in each:
            if faults.perform(command(step) if isinstance(step, str) else step):
                raise RuntimeError(f"cannot prepare: {step}")

    return prepare


def texts(files: dict[str, str]) -> Action:
    return lambda: [Path(name).write_text(text, encoding="utf-8") for name, text in files.items()]


def copies(*names: str) -> Action:
    return lambda: [shutil.copy(FIXTURES / name, ".") for name in names]


def earlier(*names: str) -> Action:
    return texts(dict.fromkeys(names, "earlier\n"))


def unchanged(old: Tree, now: Tree) -> bool:
    return old == now


def _generate(seed: int, out: str = "bank") -> str:
    return (
        f"bank generate --count 3 --seed {seed} --out {out} --author A --purpose confirmation {_WHEN} --force"
    )


def _answers() -> None:
    bank = instrument.open_bank(_BANK)
    rows = [
        {"id": item["id"], "answer": bank.manifest.pairing.language.key_text(item)} for item in bank.items()
    ]
    Path("sheet.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def _layers() -> None:
    shutil.copytree(FIXTURES / "runs", "fixtures/runs")
    Path("validation").mkdir()


def _demo() -> None:
    """Cut down to one domain and objective, since each trial is a process."""
    one = partial(instrument.hunt, objective="instruction-boundary")
    with (
        patch.multiple("instrument.hunts.demo", DOMAINS=["agent"], hunt=one),
        patch("instrument.hunts.agent.AgentDomain.demo_trials", 3),
    ):
        command("hunt demo --out demo --force")()


def _begun(old: Tree, now: Tree) -> bool:
    return now == old or bool(instrument.report("hunt").to_json()["summary"])


def _review() -> None:
    """The reply is given in place of the request, so nothing leaves the process."""
    usage = {"prompt_tokens": 9, "completion_tokens": 9}
    reply = json.dumps({"choices": [{"message": {"content": json.dumps(_ADVICE)}}], "usage": usage})
    with (
        patch("instrument.hunts.chat.post", return_value=(200, reply.encode())),
        patch.dict(os.environ, INSTRUMENT_REVIEW_API_KEY="no-real-key"),
    ):
        terms = "--budget 9 --input-price 1 --output-price 1 --endpoint http://127.0.0.1:9/v1 --model sample"
        command(f"hunt review hunt trial-001 --enable --provider-limit-confirmed {terms}")()


def _ledger_grew(old: Tree, now: Tree) -> bool:
    """A reservation stays when its review fails, and no review is without one."""
    ledger = "hunt/reviews/ledger.json"
    before, after = (json.loads(each[ledger] or b"")["entries"] for each in (old, now))
    reviews = [json.loads(data or b"") for name, data in now.items() if "/review-" in name]
    kept = all(now.get(name) == data for name, data in old.items() if name != ledger)
    return kept and after[: len(before)] == before and len(reviews) <= len(after)


def _recheck() -> None:
    """The second call replaces what the first began, as the end of a job does."""
    sealed, at = open_hunt("hunt").sealed, datetime(2026, 1, 1, tzinfo=UTC)
    recheck = Recheck(Kind.REPLAY, f"sha256:{sealed.digest}", "member", id="0" * 12, at=at)
    failure = "it was cancelled" if os.path.exists("hunt/rechecks") else None
    save_recheck(Path("hunt"), replace(recheck, failure=failure))


def _case(
    name: str, before: Iterable[str | Action], line: str, read: str | None = None, alone: str | None = None
) -> Case:
    return Case(name, steps(*before), command(line), command(read) if read else None, alone=alone)


_RUNS = copies("runs/keys.csv", "runs/responses.jsonl")
_PROBLEMS = texts({"problems.jsonl": '{"id": "a", "expression": "1+1", "key": "2"}\n'})
_SUMS = texts({"sums.json": '{"rows": [{"id": "a", "expression": "1+1", "key": "2"}]}'})
_ADJUDICATE = f"bank adjudicate {_BANK} --answers sheet.jsonl --by B --out agreed.json {_WHEN} --force"
_EXPOSE = f"bank exposure {_BANK} --add A --role author {_WHEN}"
_AGREED = (_generate(1), _answers, _ADJUDICATE, _EXPOSE)
_AUTHOR = f"bank author items.reg --out {_BANK} {_WHEN} --force"
_SOURCE = copies("two-register/items.reg")
_VERIFY = f"verify {_BANK}"
_RULES = {
    "schema": "instrument.rules.v1",
    "assertions": [{"id": "a", "kind": "forbidden_call", "tool": "pay"}],
}
_CHAT = texts({"rules.json": json.dumps(_RULES), "chat.json": '[{"role": "assistant", "content": "Hello."}]'})

COMMANDS = (
    _case("bank author", [_SOURCE, _generate(1)], _AUTHOR, _VERIFY),
    _case("bank author --items-file", [_SOURCE, _generate(1)], f"{_AUTHOR} --items-file", _VERIFY),
    _case("bank import", [_SUMS, _generate(1)], f"bank import sums.json --out bank {_WHEN} --force", _VERIFY),
    _case("bank generate", [_generate(1)], _generate(2), _VERIFY),
    _case("bank generate, new folder", [], _generate(2, "deep/bank"), f"verify deep/{_BANK}"),
    _case("bank pin", [_generate(1)], f"bank pin {_BANK} --exact-runtime", _VERIFY),
    _case(
        "bank pin --out",
        [*_AGREED, _CLAIM, _generate(2, "copy")],
        f"bank pin {_BANK} --out copy/manifest.json --force",
        "verify copy/manifest.json",
        alone="copy/evidence/",
    ),
    _case(
        "bank damage",
        [_generate(1), _generate(2, "copy")],
        f"bank damage {_BANK} --case wrong-key --out copy/manifest.json --force",
    ),
    _case(
        "bank prompts",
        [_generate(1), earlier("p.jsonl", "p.yaml")],
        f"bank prompts {_BANK} --format lm-eval --out p.jsonl --force",
    ),
    _case(
        "bank prompts for a batch",
        [_generate(1), earlier("p.jsonl")],
        f"bank prompts {_BANK} --format openai-batch --out p.jsonl --force",
    ),
    _case(
        "bank adjudicate", [_generate(1), earlier("s.csv")], f"bank adjudicate {_BANK} --out s.csv --force"
    ),
    _case("bank adjudicate --answers", [_generate(1), _answers, earlier("agreed.json")], _ADJUDICATE),
    _case("bank exposure", [_generate(1), _EXPOSE], f"bank exposure {_BANK} --add B --role reader {_WHEN}"),
    _case("bank claim", [*_AGREED, _CLAIM], f"{_CLAIM} --attempts 2", _VERIFY, alone="bank/evidence/"),
    _case(
        "audit --write-baseline",
        [_PROBLEMS, earlier("b.json")],
        "audit problems.jsonl --write-baseline b.json --force",
    ),
    _case(
        "audit --html --sarif",
        [_PROBLEMS, earlier("a.html", "a.sarif", "b.json")],
        "audit problems.jsonl --html a.html --sarif a.sarif --write-baseline b.json --force",
    ),
    _case(
        "grade",
        [
            _RUNS,
            texts({"few.jsonl": '{"id": "sum", "response": "1"}\n'}),
            "grade keys.csv few.jsonl --out run",
        ],
        _GRADE,
        "report run",
    ),
    _case("report --html, of a run", [_RUNS, _GRADE, earlier("r.html")], "report run --html r.html --force"),
    _case("report --html, of a hunt", [_HUNT, earlier("r.html")], "report hunt --html r.html --force"),
    _case(
        "record",
        [_layers, "record", lambda: Path("validation/layers/runs.json").write_text("{}")],
        "record",
        alone="validation/",
    ),
    _case(
        "gate --fix",
        [
            texts(
                {
                    "pyproject.toml": _GATE,
                    "results.json": '{"rows": 2}',
                    "a.md": "It has 1 rows.",
                    "b.md": "It has 3 rows.",
                }
            )
        ],
        "gate --fix",
        alone=r".\.md",
    ),
    _case("hunt run", [_HUNT.replace("vulnerable", "corrected")], _HUNT, "report hunt"),
    Case("hunt run, new folder", steps(), command(_HUNT), command("report hunt"), _begun),
    Case(
        "hunt demo",
        steps(_HUNT.replace("--out hunt", "--out demo/agent")),
        _demo,
        command("report demo/agent"),
    ),
    Case("hunt review", steps(_HUNT, _review), _review, sound=_ledger_grew),
    Case("stored replay", steps(_HUNT, _recheck), _recheck, prints=False),
    Case("compare", steps(_RUNS, _GRADE), command("compare run"), sound=unchanged),
    Case("replay", steps(_RUNS, _GRADE), command("replay run"), sound=unchanged),
    Case(
        "hunt regress",
        steps(_HUNT.replace("--trials 1", "--trials 3")),
        command("hunt regress hunt --target corrected"),
        sound=unchanged,
    ),
    _case(
        "hunt judge --html",
        [_CHAT, earlier("j.html")],
        "hunt judge rules.json chat.json --html j.html --force",
    ),
    Case("hunt judge", _CHAT, command("hunt judge rules.json chat.json"), sound=unchanged),
    Case("verify --self-check", steps(_generate(1)), command(f"{_VERIFY} --self-check"), sound=unchanged),
)
