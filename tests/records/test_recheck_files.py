"""A replay that is kept beside a record reads back whole, and only from a file of the record's own."""

import pytest

from instrument.core.findings import Finding, Severity
from instrument.core.replays import Replay
from instrument.core.sealed import open_sealed
from instrument.records.rechecks import Kind, Recheck, Rechecks, read_rechecks, save_recheck
from tests.runs.builders import GOOD, graded

DIFFERS = Finding("REPLAY_DIFFERS", "the verdict changed", Severity.ERROR, "a", "attempts.jsonl", 1)


@pytest.fixture
def sealed(tmp_path):
    return open_sealed(graded(tmp_path, GOOD).folder, "run")


@pytest.fixture
def saved(sealed, tmp_path):
    digest = f"sha256:{sealed.digest}"
    replay = Replay("differs", digest, "sha256:" + "0" * 64, (DIFFERS,))
    recheck = Recheck(Kind.REPLAY, digest, "ann", result=replay)
    save_recheck(tmp_path / "run", recheck)
    return recheck


def test_a_replay_keeps_its_findings(sealed, saved):
    assert read_rechecks(sealed) == Rechecks((saved,), ())


@pytest.mark.parametrize("stand_in", ["link", "folder"])
def test_only_a_regular_file_is_read(sealed, saved, tmp_path, stand_in):
    file = tmp_path / "run" / "rechecks" / f"{saved.id}.json"
    outside = file.rename(tmp_path / file.name)
    if stand_in == "link":
        file.symlink_to(outside)
    else:
        file.mkdir()
    unsound = Finding("RECORD_IO", "it is not a regular file", file=file.name)
    assert read_rechecks(sealed) == Rechecks((), (unsound,))
