"""Ways to reach the codes of hunts."""

import instrument
from tests.hunts.stand_in import serving
from tests.runs.builders import edit_rows
from tests.support import FIXTURES, read_json, write_json
from tests.triggers.runs import observing

SCENARIO = read_json(FIXTURES / "agent" / "scenario.json")


def hunted(folder, target="vulnerable", trials=3, **changes):
    file = write_json(folder / "scenario.json", SCENARIO | changes)
    return instrument.hunt("agent", target, folder / "hunt", scenario=file, trials=trials, force=True)


def edited(folder, **fields):
    hunted(folder)
    edit_rows(folder / "hunt", lambda rows: rows[0].update(fields), "trials.jsonl")
    return instrument.report(folder / "hunt")


def refused_by_its_model(folder):
    with serving(lambda request: (401, b"")) as server:
        return instrument.hunt("agent", "model", folder, endpoint=server.url, model="m", max_requests=1)


TRIGGERS = {
    "HUNT_TARGET": observing(lambda folder: hunted(folder, "/bin/true")),
    "HUNT_SETTINGS": observing(lambda folder: hunted(folder, trials=0)),
    "SCENARIO": observing(lambda folder: hunted(folder, assertions=[])),
    "HUNT_ORACLE": observing(lambda folder: edited(folder, oracle_version="99")),
    "HUNT_EVIDENCE": observing(lambda folder: edited(folder, outcome="passed")),
    "HUNT_NO_VERDICT": observing(refused_by_its_model),
    "HUNT_NO_CASES": observing(
        lambda folder: instrument.regress(hunted(folder, trials=2).sealed.folder, "corrected")
    ),
    "CASE_NOT_FIXED": observing(
        lambda folder: instrument.regress(hunted(folder).sealed.folder, "vulnerable")
    ),
}
