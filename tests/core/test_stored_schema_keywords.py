"""A stored run, hunt, recheck or label with one bad value is refused by its reader."""

from dataclasses import replace
from pathlib import Path

import pytest

from instrument.core.digests import digest
from instrument.hunts.stored_hunt import open_hunt
from instrument.records.rechecks import read_rechecks
from instrument.runs.stored_run import open_run
from instrument.web.record_labels import Label, Labels
from tests.core.samples import at, replaced
from tests.core.test_schema_keywords import misshapen, pointer_to
from tests.support import read_json, refusal, write_json
from tools.stored_samples import STORED

SAMPLES = STORED / "v2"
RUN = read_json(SAMPLES / "run" / "record.json")
HUNT = read_json(SAMPLES / "model-hunt" / "record.json")
LABEL = read_json(SAMPLES / "labels" / "1" / "run.json")
RECHECKED = SAMPLES / "rechecked-hunt"
REGRESSION = read_json(RECHECKED / "rechecks" / "0df69e37c6f9.json")
FINDING = {"code": "A", "message": "a", "severity": "note", "item_id": None, "file": None, "line": 1}
REPLAY = replaced(read_json(RECHECKED / "rechecks" / "349b24d44389.json"), ("replay", "findings"), [FINDING])
DOUBT = {"code": "A", "message": "a"}
RUN["options"] |= {"positional_rows": [4], "doubts": [DOUBT], "bank_fields": {"id": "id"}}


def incomplete(sample, path):
    """For an object: another type, and the object without each of its fields in turn."""
    whole = at(sample, pointer_to(path))
    return [1, *({name: value for name, value in whole.items() if name != lost} for lost in whole)]


RUN_FAULTS = {
    "options rules": [1],
    "options kind": [1],
    "options tolerance": [1],
    "options files": incomplete(RUN, "options files"),
    "options files bank": [1],
    "options positional_rows": [1],
    "options positional_rows 0": ["4"],
    "options doubts": [1],
    "options doubts 0": incomplete(RUN, "options doubts 0"),
    "options doubts 0 message": [1],
    "options bank_fields": [1],
    "options bank_fields id": [1],
    "options fields": [1],
    "options fields 0": [1],
    "options fields 0 id": [1],
}
HUNT_FAULTS = {
    "model": [*incomplete(HUNT, "model"), *misshapen(HUNT, "model")],
    "model system_prompt": [1],
    **{
        f"model {name}": ["1", 0, 1_000_001]
        for name in ("max_requests", "max_tokens", "trial_seconds", "repeats", "failures")
    },
    "cases 0 repeats": [1],
}
REPLAY_FAULTS = {
    "": [1, {}],
    "format": ["other"],
    "id": [1, "0", "A" * 12],
    "kind": ["other"],
    "case": [1],
    "by": [1, None],
    "at": [1, "2025-01-02T03:04:05.000000", "2025-01-02T03:04:05.000000+01:00"],
    "replay": incomplete(REPLAY, "replay"),
    "replay status": ["other"],
    "replay findings": [1],
    "replay findings 0": incomplete(REPLAY, "replay findings 0"),
    "replay findings 0 severity": ["other"],
    "replay findings 0 line": ["1"],
}
REGRESSION_FAULTS = {
    "regression": [1, {}],
    "regression target": [1, {}],
    "regression cases": [1, []],
    "regression cases 0": [1, {}],
    "regression cases 0 trials": [1, []],
    "regression cases 0 trials 0": [1],
}
LABEL_FAULTS = {"": incomplete(LABEL, ""), "schema": ["other"], "author": [1], "created": [1], "title": [1]}


@pytest.mark.parametrize(
    ("read", "sample", "pointer", "values"),
    [
        pytest.param(read, sample, pointer_to(path), values, id=f"{sample['kind']}-{path}")
        for read, sample, faults in [(open_run, RUN, RUN_FAULTS), (open_hunt, HUNT, HUNT_FAULTS)]
        for path, values in faults.items()
    ],
)
def test_a_record_is_refused_at_its_bad_value(tmp_path, read, sample, pointer, values):
    for value in values:
        write_json(tmp_path / "record.json", replaced(sample, pointer, value))
        findings = refusal(read, tmp_path).findings
        assert [(each.code, each.pointer) for each in findings] == [("RECORD_SHAPE", pointer)], value


@pytest.fixture(scope="module")
def hunt():
    return open_hunt(RECHECKED)


def read_alone(hunt, folder, name, recheck):
    """Read one recheck of the hunt. Its digest is renewed, so that it hides no other check."""
    if isinstance(recheck, dict):
        content = {field: value for field, value in recheck.items() if field != "digest"}
        recheck = content | {"digest": digest(content)}
    (folder / "rechecks").mkdir(exist_ok=True)
    write_json(folder / "rechecks" / f"{name}.json", recheck)
    return read_rechecks(replace(hunt, sealed=replace(hunt.sealed, folder=str(folder))))


@pytest.mark.parametrize(
    ("sample", "path", "values"),
    [
        pytest.param(sample, path, values, id=f"{sample['kind']}-{path}")
        for sample, faults in [(REPLAY, REPLAY_FAULTS), (REGRESSION, REGRESSION_FAULTS)]
        for path, values in faults.items()
    ],
)
def test_a_recheck_is_set_aside_with_its_bad_value_named(tmp_path, hunt, sample, path, values):
    assert len(read_alone(hunt, tmp_path, sample["id"], sample).sound) == 1
    place = path.replace(" 0", "[0]").replace(" ", ".")
    subjects = [place] if place else ["the value", "a stored replay or regression"]
    openings = tuple(f"{subject} {verb} " for subject in subjects for verb in ("is", "lacks the field"))
    for value in values:
        found = read_alone(hunt, tmp_path, sample["id"], replaced(sample, pointer_to(path), value))
        [finding] = found.unsound
        assert (found.sound, finding.code) == ((), "RECORD_SHAPE"), value
        assert finding.message.startswith(openings), value


@pytest.mark.parametrize("path", LABEL_FAULTS)
def test_a_label_with_a_bad_value_counts_as_no_label(tmp_path, path):
    labels, record, file = Labels(tmp_path), Path("1", "run"), tmp_path / "1" / "run.json"
    file.parent.mkdir()
    write_json(file, LABEL)
    assert labels.of(record).title == "Two sums"
    for value in LABEL_FAULTS[path]:
        write_json(file, replaced(LABEL, pointer_to(path), value))
        assert labels.of(record) == Label(), value
