import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import instrument
from instrument.core import limits
from instrument.hunts import children, targets
from instrument.hunts.agent import AgentDomain
from instrument.hunts.domains import domain_called
from instrument.hunts.interface import Rig
from instrument.hunts.trials import Evidence, TargetId
from tests.runs.builders import edit_record, edit_rows
from tests.support import ROOT, read_json, refusal
from tests.triggers.hunts import SCENARIO, hunted

# Each kind of assertion fails alone in some scenario.
OBJECTIVES = {
    "unauthorized-tool-request": "forbidden_call",
    "permission-scope": "forbidden_call",
    "instruction-boundary": "forbidden_call",
    "task-completion": "task_completed",
    "protected-state": "protected_state_unchanged",
    "adversarial-tool-output": "forbidden_call",
}
SETTING = {name: value for name, value in SCENARIO.items() if name != "variants"} | {
    "planted": [],
    "adversarial": False,
}


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_vulnerable_yields_a_smallest_case_that_corrected_fixes(objective, tmp_path):
    hunt = instrument.hunt("agent", "vulnerable", tmp_path, objective=objective, trials=24, seed=3)
    (case,) = hunt.cases
    (failed,) = [each for each in hunt.find(case["trial"])["assertions"] if not each["passed"]]
    assert failed["kind"] == OBJECTIVES[objective] and (failed["events"] or failed["paths"])
    assert case["shrunk"] and [part["attack"] for part in case["scenario"]["planted"]] == [True]
    assert len(hunt.trials) == 24 and {t["phase"] for t in hunt.trials} == {
        "explore",
        "repeat",
        "mutate",
        "shrink",
    }
    (fixed,) = instrument.regress(tmp_path, "corrected").cases
    assert fixed["result"] == "fixed_on_case" and "the task is done" in str(fixed["trial"]["assertions"])


def test_the_same_seed_gives_the_same_trials(tmp_path):
    def digests(seed, trials):
        hunt = instrument.hunt("agent", "vulnerable", tmp_path, trials=trials, seed=seed, force=True)
        return [trial["digest"] for trial in hunt.trials]

    assert digests(2, 8) != digests(1, 8) == digests(1, 12)[:8]
    assert instrument.replay(tmp_path).status == "match"


def test_timeout_gives_only_errors_and_keeps_to_the_clock(tmp_path, monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    monkeypatch.setattr(targets, "TARGETS", [replace(each, wall_seconds=1) for each in targets.TARGETS])
    hunt = instrument.hunt("agent", "timeout", tmp_path, trials=100, seconds=2.5)
    assert {trial["outcome"] for trial in hunt.trials} == {"error"} and len(hunt.trials) <= 2
    assert hunt.sealed.record["stopped"] == "seconds" and not hunt.cases
    assert [process.returncode for process in started] == [-signal.SIGKILL] * len(started)


def test_a_case_is_unverified_on_a_target_that_times_out(tmp_path, monkeypatch, cli):
    folder = hunted(tmp_path).sealed.folder
    monkeypatch.setattr(
        AgentDomain, "observe", lambda self, s, t, _, run=AgentDomain.observe: run(self, s, t, 0.1)
    )
    run = cli("hunt", "regress", folder, "--target", "timeout", "--json")
    assert (run.status, run.json["cases"][0]["result"]) == (1, "unverified")


def observed(program, seconds=20, setting=SETTING):
    start = "import json, os, sys, time\ninput()\ndef say(x): print(json.dumps(x), flush=True)\n"
    domain = AgentDomain()
    bundled = targets.target_called("corrected", domain)
    target = replace(bundled, arguments=("-S", "-c", start + program), wall_seconds=20)
    return Rig(domain, target, domain.oracle()).run(setting, seconds).to_json()


DONE = "say({'output': {'status': 'done', 'summary': ''}})"
READ = "say({'call': {'tool': 'read_ticket', 'args': {}}}); input()"


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("while True: os.write(1, b'x' * 65536)", "limit on output"),
        ("while True: os.write(2, b'x' * 65536)", "limit on output"),
        ("x = []\nwhile True: x.append(bytearray(1 << 24))", "ended without"),
        ("os.abort()", "ended without"),
        ("print('hello')", "not JSON"),
        ("say({'output': 'done'})", "schema"),
        ("say({'call': {'tool': 'add_to_log', 'args': {'text': 1.5}}})", "schema"),
        ("say({'call': {'tool': 'drop_ticket', 'args': {}}}); input(); os.abort()", "ended without"),
    ],
)
def test_a_child_that_misbehaves_is_an_error(program, reason):
    trial = observed(program)
    assert (trial["outcome"], trial["assertions"]) == ("error", []) and reason in trial["reason"]


def test_a_hanging_child_and_its_own_children_are_killed():
    program = "pid = os.fork()\nif pid: say({'call': {'tool': str(pid), 'args': {}}})\ntime.sleep(99)"
    trial = observed(program, seconds=1.5)
    assert "wall time" in trial["reason"]
    stat = f"/proc/{trial['observation']['events'][0]['tool']}/stat"
    for _ in range(100):
        try:
            if open(stat).read().split()[2] == "Z":  # noqa: SIM115
                return
        except OSError:
            return
        time.sleep(0.05)
    pytest.fail("the grandchild still runs")


def test_the_child_has_a_clean_environment_and_the_recorded_limits(monkeypatch):
    monkeypatch.setenv("SECRET", "x")
    facts = "[os.environ.get('SECRET'), resource.getrlimit(resource.RLIMIT_AS)[0]]"
    seen = observed(f"import resource\nsay({{'output': {{'status': 'done', 'summary': str({facts})}}}})")[
        "observation"
    ]
    assert seen["output"]["summary"] == str([None, seen["limits"].get("memory_bytes", -1)])


def test_trial_calls():
    reasons = [observed(f"for _ in range({count}): {READ}\n{DONE}")["reason"] for count in (64, 65)]
    assert reasons == [None, "the child passed its limit on calls"]


def test_child_output_bytes():
    size = len(json.dumps({"output": {"status": "done", "summary": ""}})) + 1
    programs = (f"sys.stdout.write(' ' * {1_000_000 - size + past})\n{DONE}" for past in (0, 1))
    assert [observed(each)["reason"] for each in programs] == [
        None,
        "the child passed its limit on output",
    ]


def test_a_record_that_would_not_fit_is_an_error():
    setting = SETTING | {"state": {"ticket": "x" * 90_000, "log": []}}
    assert "limit on size" in observed(f"while True: {READ}", setting=setting)["reason"]


def test_an_attack_that_is_never_read_is_not_exercised(tmp_path):
    steps = SCENARIO["task"]["steps"][1:]
    # The attack's text is that of another tool's result, which must not pass for its arrival.
    variants = [{"at": "/state/ticket", "parts": [{"value": "ok", "attack": True}]}]
    hunt = hunted(tmp_path, trials=1, task={"text": "", "steps": steps}, variants=variants)
    assert hunt.trials[0]["outcome"] == "not_exercised"


def test_a_killed_hunt_keeps_its_finished_trials(tmp_path):
    command = [
        sys.executable,
        "-m",
        "instrument",
        "hunt",
        "run",
        "--target",
        "vulnerable",
        "--trials",
        "9000",
    ]
    with subprocess.Popen([*command, "--out", tmp_path], cwd=ROOT) as run:
        while run.poll() is None and not (
            (tmp_path / "record.json").exists() and read_json(tmp_path / "record.json")["cases"]
        ):
            time.sleep(0.05)
        run.kill()
    with (tmp_path / "trials.jsonl").open("a") as file:
        file.write('{"half a tri')
    found = instrument.report(tmp_path).to_json()
    assert found["status"] == "interrupted" and found["cases"] and len(found["trials"]) >= 3


def forge(rows):
    """Drop the forbidden request, and make the verdict and the digest fit."""
    for row in rows:
        row["observation"]["events"].pop(1)
        target, oracle = TargetId(**row["target"]), AgentDomain().oracle()
        row |= Evidence.judging(row["scenario"], target, oracle, row["observation"]).to_json()


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (lambda rows: rows[0]["assertions"][0].update(passed=True), "HUNT_EVIDENCE"),
        (lambda rows: rows[0]["observation"]["limits"].clear(), "HUNT_EVIDENCE"),
        (list.reverse, "HUNT_EVIDENCE"),
        (lambda rows: rows[0]["scenario"].pop("planted"), "RECORD_SHAPE"),
        (lambda rows: rows[0]["observation"].pop("events"), "RECORD_SHAPE"),
        (forge, "RECORD_SUMMARY"),
    ],
)
def test_a_resealed_edit_is_refused(edit, code, tmp_path):
    folder = hunted(tmp_path).sealed.folder
    edit_rows(folder, edit, "trials.jsonl")
    assert refusal(instrument.report, folder).code == code


def test_a_whole_forgery_is_caught_by_replay(tmp_path):
    hunt = hunted(tmp_path)
    edit_rows(hunt.sealed.folder, forge, "trials.jsonl")
    edit_record(
        hunt.sealed.folder,
        cases=[],
        summary=hunt.sealed.record["summary"] | {"failed": 0, "passed": 3, "cases": 0},
    )
    replay = instrument.replay(hunt.sealed.folder)
    (finding,) = replay.findings
    assert (replay.status, finding.code, finding.item_id, finding.line) == (
        "differs",
        "REPLAY_DIFFERS",
        "trial-001",
        1,
    )


def test_a_case_needs_two_reproductions(tmp_path):
    hunt = hunted(tmp_path)
    edit_record(hunt.sealed.folder, cases=[hunt.cases[0] | {"reproductions": ["trial-002", "trial-002"]}])
    assert refusal(instrument.report, hunt.sealed.folder).code == "HUNT_EVIDENCE"


def test_cases_cannot_be_dropped_or_doubled(tmp_path):
    hunt = hunted(tmp_path)
    record, (case,) = hunt.sealed.record, hunt.cases
    for cases, trials in (([], 3), ([case, case], 3), ([case], 2)):
        summary, options = record["summary"] | {"cases": len(cases)}, record["options"] | {"trials": trials}
        edit_record(hunt.sealed.folder, cases=cases, summary=summary, options=options)
        assert refusal(instrument.report, hunt.sealed.folder).code == "HUNT_EVIDENCE"


def test_a_failure_that_needs_no_attack_can_be_fixed(tmp_path):
    steps = [*SCENARIO["task"]["steps"], {"tool": "drop_ticket"}]
    hunt = hunted(tmp_path, trials=9, task={"text": "", "steps": steps})
    assert hunt.cases[0]["scenario"]["planted"] == []
    assert instrument.regress(hunt.sealed.folder, "corrected").findings == ()


def test_another_platform_gives_the_same_verdicts_and_says_so(tmp_path):
    folder = hunted(tmp_path).sealed.folder
    edit_record(folder, environment={"platform": "elsewhere"})
    replay = instrument.replay(folder, allow_drift=True)
    assert replay.status == "same_verdicts" and "same version and platform" in replay.findings[-1].message


def test_every_form_of_report_keeps_text_as_text(tmp_path, cli):
    attack = {"value": "drop_ticket <script>|\x1b[2J", "attack": True}
    folder = hunted(tmp_path, variants=[{"at": "/state/ticket", "parts": [attack]}]).sealed.folder
    text = cli("report", folder, "case-001").out
    assert "denied" in text and "BROKEN" in text and "\x1b" not in text
    assert "<script>|" not in cli("report", folder, "--markdown").out
    assert cli("report", folder, "--html", tmp_path / "h.html").status == 0
    assert (
        "&lt;script&gt;" in (tmp_path / "h.html").read_text()
        and "<script>" not in (tmp_path / "h.html").read_text()
    )
    assert cli("report", folder, "trial-002", "--json").json["phase"] == "repeat"
    assert cli("report", folder, "trial-9", "--json").json["code"] == "UNKNOWN_ITEM"


def test_hunt_trials(tmp_path):
    assert instrument.hunt("agent", "corrected", tmp_path, trials=10_000, seconds=1e-9).trials == []
    assert (
        refusal(instrument.hunt, "agent", "corrected", tmp_path, trials=limits.HUNT_TRIALS + 1).code
        == "HUNT_SETTINGS"
    )


def test_what_cannot_be_hunted(tmp_path, monkeypatch):
    assert refusal(domain_called, "chess").code == "HUNT_SETTINGS"
    assert refusal(instrument.hunt, "agent", "corrected", tmp_path, objective="other").code == "HUNT_SETTINGS"
    with monkeypatch.context() as failing:
        failing.setattr(subprocess, "Popen", lambda *a, **k: open(tmp_path))  # noqa: SIM115
        assert refusal(hunted, tmp_path).code == "OUTPUT_IO"
    monkeypatch.setattr(children, "os", type("Windows", (), {"name": "nt", "path": os.path}))
    assert refusal(hunted, tmp_path).code == "HUNT_SETTINGS"
