"""The commands that read a run's or a hunt's folder read a zip of it too."""

import errno
import gc
import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import instrument
from instrument.cli.main import main
from instrument.core import limits
from tests.support import ROOT, refusal

STORED = ROOT / "tests" / "stored" / "v1" / "workbench" / "organizations" / "1"


def packed(folder, out, inside="record/", **changes):
    members = {inside + file.name: file.read_bytes() for file in folder.iterdir()} | changes
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out


@pytest.mark.parametrize("inside", ["", "a/b/"])
@pytest.mark.parametrize("name", ["run", "agent"])
def test_report_and_replay_are_those_of_the_folder(name, inside, tmp_path):
    file = packed(STORED / name, tmp_path / "x.zip", inside)
    assert instrument.report(file).to_json() == instrument.report(STORED / name).to_json()
    done, expected = instrument.replay(file), instrument.replay(STORED / name)
    assert (done.status, done.replayed_digest) == (expected.status, expected.replayed_digest)
    assert all(each.file is None or each.file.startswith(str(file)) for each in done.findings)


def test_zipped_runs_are_compared(tmp_path):
    folder, workers = STORED / "run", ["steady", "shaky"]
    file = packed(folder, tmp_path / "x.zip")
    assert instrument.compare(file) == instrument.compare(folder)
    expected = instrument.compare(folder, folder, workers=workers)
    assert instrument.compare(file, file, workers=workers) == expected


def test_a_hunt_is_regressed_and_its_case_shown(tmp_path):
    file = packed(STORED / "agent", tmp_path / "x.zip")
    assert [each.result for each in instrument.regress(file, "corrected").retests] == ["fixed_on_case"]
    assert f"{file} case-001" in CliRunner().invoke(main, ["report", str(file)]).output
    assert CliRunner().invoke(main, ["report", str(file), "case-001"]).exit_code == 0
    assert refusal(instrument.regress, file, "corrected", case="case-009").findings[0].file == str(file)
    assert refusal(instrument.write_report, file, file, force=True).code == "OUTPUT_IS_INPUT"


def test_the_copy_lasts_as_long_as_the_report(tmp_path):
    found = instrument.report(packed(STORED / "run", tmp_path / "x.zip"))
    copy = Path(found.run.sealed.folder)
    gc.collect()
    assert len(list(found.attempts())) == 4
    del found
    gc.collect()
    assert not copy.exists()


def test_a_fault_is_placed_in_the_zip(tmp_path):
    folder = Path(shutil.copytree(STORED / "run", tmp_path / "run"))
    (folder / "items.jsonl").write_bytes(b"")
    file = packed(folder, tmp_path / "x.zip")
    (finding,) = refusal(instrument.report, file).findings
    assert (finding.code, finding.file) == ("RECORD_DIGEST", str(file / "items.jsonl"))


def test_a_zip_that_is_cut_short_or_is_not_one_record_is_refused(tmp_path):
    file = packed(STORED / "run", tmp_path / "x.zip", **{"other/record.json": "{}"})
    assert refusal(instrument.report, file).code == "RECORD_IO"
    file.write_bytes(file.read_bytes()[:-30])
    assert refusal(instrument.replay, file).code == "FILE_BROKEN"
    assert refusal(instrument.report, packed(STORED / "run", file, "x")).code == "RECORD_IO"


def test_a_zip_that_expands_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GZIP_BYTES", 0)
    monkeypatch.setattr(limits, "GZIP_BYTES_PER_BYTE", 1)
    assert refusal(instrument.report, packed(STORED / "agent", tmp_path / "x.zip")).code == "FILE_LIMIT"


def test_no_room_to_unpack_a_zip(tmp_path, monkeypatch):
    def full(name, mode):
        if mode != "rb":
            raise OSError(errno.ENOSPC, "No space left on device")
        return open(name, mode)

    file = packed(STORED / "run", tmp_path / "x.zip")
    monkeypatch.setattr("instrument.readers.zipped_record.open", full, raising=False)
    (finding,) = refusal(instrument.report, file).findings
    assert (finding.code, finding.file) == ("RECORD_IO", str(file))
    assert finding.message.lower() == "cannot unpack it: no space left on device"
