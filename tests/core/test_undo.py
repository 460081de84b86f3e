import errno
import os
import signal
import threading
from pathlib import Path

import pytest

import instrument
from instrument.core.files import UNDO, read_bounded
from instrument.core.outputs import Outputs
from tests.support import refusal

OLD = {"a": b"old a", "c": b"old c"}


def write(folder, **options):
    with Outputs(force=True, **options) as outputs:
        for name in "abc":
            outputs.write(folder / name, b"new")


def files(folder):
    return {
        path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.suffix != ".tmp"
    }


def before_the_last_rename(monkeypatch, act):
    real = os.replace

    def replace(source, target):
        if Path(target).name == "c" and Path(source).suffix == ".tmp":
            act()
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    for name, data in OLD.items():
        (tmp_path / "out" / name).write_bytes(data)
    return tmp_path / "out"


@pytest.fixture
def killed(folder, monkeypatch):
    if not (child := os.fork()):
        try:
            before_the_last_rename(monkeypatch, lambda: os.kill(os.getpid(), signal.SIGKILL))
            write(folder)
        finally:
            os._exit(1)
    os.waitpid(child, 0)
    assert files(folder) == {"a": b"new", "b": b"new", "c": b"old c"}
    return folder


def test_a_reader_names_the_recovery_and_changes_nothing(killed, cli):
    before = files(killed)
    (finding,) = instrument.verify(killed / "c").findings
    assert (finding.code, finding.file, files(killed)) == ("OUTPUT_UNFINISHED", str(killed / "c"), before)
    assert f"instrument recover {killed}" in finding.message
    assert cli("recover", killed, "--json").json["files"] == ["a", "b"]
    assert files(killed) == OLD and not (killed / UNDO).exists()
    assert cli("recover", killed).out == "nothing needed to be put back\n"


def test_a_writer_of_one_file_recovers_the_others_first(killed):
    with Outputs(force=True) as outputs:
        outputs.write(killed / "c", b"later")
    assert files(killed) == OLD | {"c": b"later"}


def test_another_group_can_be_written_there(killed):
    with Outputs() as outputs:
        outputs.write(killed / "x", b"x")
        outputs.write(killed / "y", b"y")
    assert files(killed) == OLD | {"x": b"x", "y": b"y"}


def test_a_recovery_that_was_cut_short_is_finished(killed):
    os.replace(killed / UNDO / "old" / "a", killed / "a")
    assert (instrument.recover(killed).files, files(killed)) == (("b",), OLD)


@pytest.mark.parametrize("name", "ab")
def test_a_file_edited_since_the_kill_is_not_lost(killed, name):
    (killed / name).write_bytes(b"edited")
    before = files(killed)
    assert (refusal(instrument.recover, killed).code, files(killed)) == ("OUTPUT_UNFINISHED", before)


@pytest.mark.parametrize("part", [UNDO, f"{UNDO}/old", f"{UNDO}/new", f"{UNDO}/old/a", f"{UNDO}/new/a", "a"])
def test_recovery_follows_no_link_out_of_the_folder(killed, tmp_path, part):
    (killed / part).rename(tmp_path / "outside")
    (killed / part).symlink_to(tmp_path / "outside")

    def everything():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = everything()
    (finding,) = refusal(instrument.recover, killed).findings
    assert (finding.code, finding.file, everything()) == ("OUTPUT_UNFINISHED", str(killed / part), before)


def test_an_absent_folder_is_refused(tmp_path):
    assert refusal(instrument.recover, tmp_path / "absent").code == "OUTPUT_IO"


def test_an_interruption_is_undone_without_hard_links(folder, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.EPERM, "no links here")

    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "link", unsupported)
    before_the_last_rename(monkeypatch, interrupt)
    with pytest.raises(KeyboardInterrupt):
        write(folder)
    assert files(folder) == OLD and sorted(os.listdir(folder)) == ["a", "c"]


def test_a_write_in_progress_is_waited_for(folder, monkeypatch):
    seen = []
    others = [
        threading.Thread(
            target=lambda: seen.append(read_bounded(folder / "c", 9, "SOURCE_IO", "SOURCE_SIZE"))
        ),
        threading.Thread(target=lambda: seen.append(instrument.recover(folder).files)),
    ]
    before_the_last_rename(monkeypatch, lambda: [(each.start(), each.join(0.1)) for each in others])
    write(folder)
    for each in others:
        each.join()
    assert set(seen) == {b"new", ()} and files(folder) == dict.fromkeys("abc", b"new")
