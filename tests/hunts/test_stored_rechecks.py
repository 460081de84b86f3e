"""Stored replays and regressions, the replay of one case, and the numbers of cases."""

import shutil

import pytest

import instrument
from instrument.core import progress
from instrument.core.digests import digest
from instrument.core.releases import Drift
from instrument.hunts.interface import Rig
from instrument.hunts.rerunning import replay_case
from instrument.hunts.stored_hunt import open_hunt
from instrument.hunts.targets import target_called
from instrument.records.rechecks import read_rechecks
from tests.support import ROOT, read_json, write_json

SAMPLE = ROOT / "tests/stored/v2/rechecked-hunt"


def retest(stored):
    return stored["regression"]["cases"][0]


@pytest.mark.parametrize(
    ("kind", "edit", "code"),
    [
        ("regression", lambda it: retest(it).update(result="still_failing"), "HUNT_EVIDENCE"),
        ("regression", lambda it: retest(it)["trials"][0].update(outcome="failed"), "HUNT_EVIDENCE"),
        ("regression", lambda it: retest(it).update(id="case-002"), "HUNT_EVIDENCE"),
        ("regression", lambda it: it["regression"]["target"].update(version="2"), "HUNT_EVIDENCE"),
        ("regression", lambda it: retest(it).update(trials=[]), "RECORD_SHAPE"),
        ("replay", lambda it: it["replay"].update(replayed_digest="sha256:0"), "RECORD_SUMMARY"),
        ("replay", lambda it: it.update(record_digest="sha256:0"), "RECORD_UNEXPECTED"),
        ("replay", lambda it: it.update(id="0" * 12), "RECORD_DIGEST"),
        ("replay", lambda it: it.update(at="2026-13-01T00:00:00.000000+00:00"), "RECORD_SHAPE"),
        ("replay", lambda it: it.update(format="a later one"), "RECORD_SHAPE"),
    ],
)
def test_an_edit_is_caught_even_with_a_digest_that_fits(kind, edit, code, tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "hunt")
    (file,) = [each for each in (folder / "rechecks").iterdir() if kind in read_json(each)]
    stored = read_json(file)
    del stored["digest"]
    edit(stored)
    write_json(file, stored | {"digest": digest(stored)})
    found = read_rechecks(open_hunt(folder))
    assert [(each.code, each.file) for each in found.unsound] == [(code, file.name)] and len(found.sound) == 2


def test_the_replay_of_a_case_notices_a_changed_target(monkeypatch):
    hunt = open_hunt(SAMPLE)
    assert replay_case(hunt, "case-001", Drift.ANY).status != "differs"
    changed = Rig(hunt.domain, target_called("corrected", hunt.domain), hunt.oracle)
    monkeypatch.setattr("instrument.hunts.rerunning._rig_for", lambda *_: changed)
    replay = replay_case(hunt, "case-001", Drift.ANY)
    assert (replay.status, replay.findings[0].item_id) == ("differs", hunt.proved[0].trial.id)


def test_a_case_keeps_its_number_while_the_hunt_runs(tmp_path):
    def note(*_):
        seen.update((case["id"], case["objective"]) for case in read_json(tmp_path / "record.json")["cases"])

    seen = set()
    with progress.listening(note):
        hunt = instrument.hunt("agent", "vulnerable", tmp_path, trials=22)
    assert seen == {(case["id"], case["objective"]) for case in hunt.cases}
    # It passed its first trial, and so was proved after an objective whose turn comes later.
    assert [case["objective"] for case in hunt.cases[-2:]] == ["unauthorized-tool-request", "protected-state"]
