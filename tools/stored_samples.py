"""Open each stored sample, and check that it gives the verdicts that it gave when it was written.

Each check works in a copy of the samples. Wording may have changed.
"""

import hashlib
import importlib.util
import json
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir, closing
from functools import partial
from pathlib import Path
from typing import Any

import click

import instrument
from instrument.core.findings import has_error
from instrument.core.schemas import schema
from instrument.hunts.reviews.conditions import money
from instrument.hunts.reviews.ledger import Ledger
from instrument.hunts.stored_hunt import open_hunt
from instrument.records.rechecks import read_rechecks
from tools.results import save_option, save_result

STORED = Path(__file__).resolve().parent.parent / "tests" / "stored"
RELEASES = sorted(STORED.glob("v*-*"))
"""The folders that `python -m tools.releases` has written."""
_RECORDS = "workbench/organizations/1"
_HOLDOUT = "banks/holdout/manifest.json"
_CALCULATION_RESULTS = "2487acb56af754dffdcc807323927b506b4b1ae72b2ab9b09e9faff639955cde"
_WORDING = ("message", "warnings", "text")
_NEEDS = {
    "physics hunt": ("mujoco",),
    "workbench": ("fastapi", "uvicorn", "itsdangerous", "argon2", "python_multipart", "httpx"),
}


def _json(file: str | Path) -> Any:
    return json.loads(Path(file).read_bytes())


def _rows(file: str) -> list[Any]:
    return [json.loads(line) for line in Path(file).read_bytes().splitlines()]


def still_holds(old: Any, new: Any) -> bool:
    """Whether `new` says all that `old` did. A later release may add fields and change wording."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(name in new and (name in _WORDING or still_holds(old[name], new[name])) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(still_holds, old, new))
    return bool(old == new)


def _bank(name: str) -> bool:
    verdict = instrument.verify(f"banks/{name}/manifest.json", self_check=True)
    return verdict.accepted and verdict.to_json()["results_sha256"] == _json("results.json")[name]


def _exposure() -> bool:
    return instrument.exposure(_HOLDOUT, file="EXPOSURE.md").spent_for == ["model a"]


def _validation() -> bool:
    old = _json("validation/inline.json")
    instrument.pin("banks/inline/manifest.json")
    (file,) = instrument.record().files
    before, after = (
        {(row["case"], row["observed_rejection"]) for row in each["negative_checks"]}
        for each in (old, _json(file))
    )
    return old["items"] == _json(file)["items"] and before <= after


def _layer() -> bool:
    old = _json("layer/validation/layers/runs.json")
    (file,) = instrument.record("layer").files
    return all(check in _json(file)["checks"] for check in old["checks"])


def _baseline() -> bool:
    audit = instrument.audit_keys(f"{_RECORDS}/audit/data-sums.csv", baseline="baseline.json")
    return (audit.status, audit.totals["waived"]) == ("accepted", 1)


def _sealed(folder: str) -> bool:
    # Another simulator or platform is drift that no release excuses.
    replay = instrument.replay(folder, allow_drift="physics" in folder)
    same = replay.status in ("match", "same_verdicts") and not has_error(replay.findings)
    return same and bool(instrument.report(folder).to_json()["summary"])


def _second_edition() -> bool:
    """No release has its pin yet."""
    replay = instrument.replay(STORED / "v2" / "run", allow_drift=True)
    return not has_error(replay.findings)


def _calculation_bank() -> bool:
    """No release has its pin yet."""
    verdict = instrument.verify(STORED / "v2" / "banks" / "calculation" / "manifest.json", allow_drift=True)
    return verdict.accepted and verdict.to_json()["results_sha256"] == _CALCULATION_RESULTS


def _model_hunt() -> bool:
    """No release has its pin yet."""
    folder = STORED / "v2" / "model-hunt"
    replay, (case,) = instrument.replay(folder, allow_drift=True), open_hunt(folder).cases
    return not has_error(replay.findings) and case["rate"] == {"failed": 2, "error": 0, "of": 2}


def _rechecks() -> bool:
    stored = read_rechecks(open_hunt(STORED / "v2" / "rechecked-hunt"))
    results = [each.result and each.result.to_json()["status"] for each in stored.sound]
    return not stored.unsound and results == [None, "fixed", "match"]


def _workbench() -> bool:
    from fastapi.testclient import TestClient

    from instrument.web.app import create_app

    with closing(sqlite3.connect("workbench/workbench.sqlite3")) as database:
        database.executescript(Path("workbench/workbench.sql").read_text(encoding="utf-8"))
    app = create_app("workbench")
    accounts, client = (
        app.state.accounts,
        TestClient(app, base_url="http://localhost", follow_redirects=False),
    )
    secret = client.get("/sign-in").text.partition('name="csrf" value="')[2].partition('"')[0]
    client.post("/sign-in", data={"csrf": secret, "name": "admin", "password": "a long enough password"})
    token = {"Authorization": f"Bearer {accounts.issue(1, 'token')}"}
    names = client.get("/api/v1/records", headers=token).json()["records"]
    shown = {name: client.get(f"/records/{name}").status_code for name in names}
    return shown == dict.fromkeys(("run", "agent", "physics", "audit"), 200)


def _uploads() -> bool:
    from instrument.web.uploaded.evaluating import open_upload

    folders = (STORED / "v2" / "uploads" / kind for kind in ("audit", "judgement"))
    audit, judgement = (open_upload(folder).to_json() for folder in folders)
    of_audit = audit["files"][0]["file"], audit["files"][0]["fields"]["key"], audit["counts"]["wrong"]
    return of_audit == ("my sums.csv", "checked", 1) and judgement["rules"][0]["failed"] == 1


def _label() -> bool:
    from instrument.web.record_labels import Labels

    label = Labels(STORED / "v2" / "labels").of(Path(_RECORDS, "run"))
    return (label.author, label.title) == ("admin", "Two sums") and label.time is not None


def _imported() -> bool:
    instrument.import_bank("audited/sums.csv", "again")
    same = all(
        still_holds(_rows(f"imported/{name}"), _rows(f"again/{name}"))
        for name in ("items.jsonl", "left-out.jsonl")
    )
    # No release has the pin of this sample.
    return same and instrument.verify("imported/manifest.json", allow_drift=True).accepted


def _audit() -> bool:
    audit = instrument.report_audit("audited/sums.csv", sarif="again.sarif")
    old, new = (_json(file)["runs"][0]["results"] for file in ("audited/audit.sarif", "again.sarif"))
    for result in old:
        del result["message"]
    return still_holds(old, new) and still_holds(_json("audited/audit.json"), audit.to_json())


def _prompts(form: str, name: str) -> bool:
    """The wording of a prompt may change; which item it asks, and its key, may not."""
    instrument.prompts(_HOLDOUT, "again.jsonl", format=form)
    old, new = _rows(f"prompts/{form}.jsonl"), _rows("again.jsonl")
    return still_holds(
        [{name: row[name]} | {key: row[key] for key in ("target", "url") if key in row} for row in old], new
    )


def _sheet() -> bool:
    instrument.adjudicate(_HOLDOUT, "prompts/sheet.csv", "again.json", by="model b")
    (old,) = Path("banks/holdout/evidence").glob("adjudication-*.json")
    return all(_json(old)[name] == _json("again.json")[name] for name in ("answers", "disagreements"))


def _review() -> bool:
    review = _json("reviewed/reviews/review-001-trial-001.json")
    schema("review").check(review["review"])
    cited = review["trial_digest"] == open_hunt("reviewed").trials[0]["digest"]
    return bool(cited and money(Ledger(Path("reviewed/reviews/ledger.json")).spent()) == review["cost"])


def _printed(file: str, work: Callable[[], Any]) -> bool:
    return still_holds(_json(file), work().to_json())


def _judged() -> bool:
    """Transcripts are always judged by the newest edition, so only its number may differ."""
    now = instrument.judge("judged/rules.json", "judged/chats.jsonl").to_json()
    return still_holds(_json("judged/judged.json") | {"oracle_version": now["oracle_version"]}, now)


SAMPLES: dict[str, Callable[[], bool]] = {
    **{f"bank {name}": partial(_bank, name) for name in _json(STORED / "v1" / "results.json")},
    "bank calculation": _calculation_bank,
    "imported bank and rows left out": _imported,
    "exposure table": _exposure,
    "prompts": partial(_prompts, "jsonl", "id"),
    "prompts for a batch": partial(_prompts, "openai-batch", "custom_id"),
    "prompts for lm-eval": partial(_prompts, "lm-eval", "id"),
    "adjudication sheet": _sheet,
    "validation record": _validation,
    "validation record of a layer": _layer,
    "baseline": _baseline,
    "audit and SARIF": _audit,
    "run": partial(_sealed, f"{_RECORDS}/run"),
    "run under edition 2": _second_edition,
    "report": partial(_printed, "compared/report.json", lambda: instrument.report("compared/run")),
    "comparison": partial(_printed, "compared/comparison.json", lambda: instrument.compare("compared/run")),
    "agent hunt": partial(_sealed, f"{_RECORDS}/agent"),
    "model hunt": _model_hunt,
    "stored replays and regressions": _rechecks,
    "physics hunt": partial(_sealed, f"{_RECORDS}/physics"),
    "review and ledger": _review,
    "judged transcripts": _judged,
    "workbench": _workbench,
    "label of a record": _label,
    "uploads for an audit and a judgement": _uploads,
}


def lacking(name: str) -> list[str]:
    return [module for module in _NEEDS.get(name, ()) if not importlib.util.find_spec(module)]


def opens(name: str, samples: Path = STORED / "v1") -> bool:
    with tempfile.TemporaryDirectory() as scratch, chdir(shutil.copytree(samples, Path(scratch, "v1"))):
        return SAMPLES[name]()


def changed(stored: Path = STORED) -> list[str]:
    """The samples that are not as SHA256SUMS lists them. A new sample gets a new line there."""
    lines = (stored / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
    listed = {(name, digest) for digest, name in map(str.split, lines)}
    files = (file for file in stored.glob("v*/**/*") if file.is_file())
    found = {(file.relative_to(stored).as_posix(), _sha256(file)) for file in files}
    return sorted({name for name, _ in listed ^ found})


def list_samples(folder: Path) -> None:
    """Add a new folder of samples to SHA256SUMS."""
    with open(STORED / "SHA256SUMS", "a", encoding="utf-8", newline="\n") as sums:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            sums.write(f"{_sha256(file)}  {file.relative_to(STORED).as_posix()}\n")


def _sha256(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _outcome(name: str) -> str:
    try:
        return "skipped" if lacking(name) else "same" if opens(name) else "DIFFERS"
    except instrument.Refusal as refusal:
        return f"REFUSED with {refusal.code}"


@click.command(help=__doc__)
@save_option
def main(save: bool) -> None:
    outcomes, edited = [], changed()
    for name in SAMPLES:
        outcomes.append(_outcome(name))
        print(f"{name}: {outcomes[-1]}")
    for name in edited:
        print(f"{name}: CHANGED")
    print(f"{outcomes.count('same')} of {len(outcomes)} samples give the same verdicts")
    if save:
        save_result("stored_samples", {"samples": len(outcomes), "same": outcomes.count("same")})
    sys.exit(bool(edited or set(outcomes) - {"same", "skipped"}))


if __name__ == "__main__":
    main()
