"""What a write that is cut short leaves, and the words with which its recovery ends."""

import errno
import os
import re
import shutil
from pathlib import Path

import pytest

from instrument.core.files import UNDO, check_finished
from instrument.core.findings import Finding
from instrument.core.outputs import Outputs
from instrument.core.undo import Recovered, recover, scratch_name
from tests.core.test_undo import OLD, before_the_last_rename, files, write
from tests.support import refusal


def failing(*_, **__):
    raise OSError(errno.EIO, "Bad disk")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkdir("out")
    for name, data in OLD.items():
        Path("out", name).write_bytes(data)
    return Path("out")


@pytest.fixture
def cut(folder, monkeypatch):
    """The disk fails before the last rename, so the others cannot be undone either."""

    def fail_from_now_on():
        patched.setattr(os, "replace", failing)
        failing()

    with monkeypatch.context() as patched:
        before_the_last_rename(patched, fail_from_now_on)
        assert str(refusal(write, folder)) == "OUTPUT_IO: cannot write: bad disk"
    assert files(folder) == {"a": b"new", "b": b"new", "c": b"old c"}
    return folder


def test_scratch_names_are_hidden_and_random(folder):
    first, second = scratch_name(folder), scratch_name(folder)
    assert first != second and re.fullmatch(r"out/\.instrument-[0-9a-f]{12}\.tmp", first.as_posix())


def test_the_notes_keep_the_form_that_a_later_version_must_read(cut):
    for name, kind in (("a", "replaces"), ("b", "adds")):
        assert (cut / UNDO / "new" / name).read_text() == f"{kind} 3 {(cut / name).stat().st_mtime_ns}"
    assert files(cut / UNDO / "old") == OLD


def test_a_recovery_says_what_it_put_back_and_leaves_nothing(cut):
    done = {"status": "recovered", "folder": "out", "files": ["a", "b"], "findings": []}
    assert recover(cut).to_json() == done
    assert (files(cut), sorted(os.listdir(cut))) == (OLD, ["a", "c"])
    assert recover(cut).to_json() == done | {"status": "unchanged", "files": []}


def test_a_reader_is_told_which_folder_to_recover(cut, monkeypatch):
    def told(file, folder):
        message = f"a write here was cut short; `instrument recover {folder}` brings the earlier files back"
        return refusal(check_finished, file).findings == (Finding("OUTPUT_UNFINISHED", message, file=file),)

    os.symlink("out/a", "link")
    assert told("out/a", "out") and told("link", cut.resolve())
    monkeypatch.chdir(cut)
    assert told("a", ".")
    check_finished("other")


def test_an_edited_file_stops_the_recovery(cut):
    # The same size and time as the earlier file: only the bytes tell them apart.
    (cut / "a").write_bytes(b"new a")
    shutil.copystat(cut / UNDO / "old" / "a", cut / "a")
    message = (
        "a has changed since the write was cut short, so nothing was put back; "
        "take what you need from old/ here, then delete this folder"
    )
    assert refusal(recover, cut).findings == (Finding("OUTPUT_UNFINISHED", message, file=str(cut / UNDO)),)


def test_a_replaced_file_that_was_deleted_comes_back(cut):
    (cut / "a").unlink()
    (cut / "b").unlink()
    assert (recover(cut), files(cut)) == (Recovered("out", ("a",)), OLD)


def test_something_else_under_the_name_is_left_alone(folder):
    (folder / UNDO).touch()
    message = f"this is not what a killed write leaves, so nothing was put back; delete the {UNDO} folder"
    assert refusal(recover, folder).findings == (
        Finding("OUTPUT_UNFINISHED", message, file=str(folder / UNDO)),
    )


def test_an_absent_folder_cannot_be_recovered(folder):
    message = f"cannot recover the folder: {os.strerror(errno.ENOENT).lower()}"
    assert refusal(recover, "absent").findings == (Finding("OUTPUT_IO", message, file="absent"),)


def test_litter_that_cannot_be_removed_fails_neither_a_recovery_nor_a_write(cut, monkeypatch):
    monkeypatch.setattr(os, "rmdir", failing)
    assert recover(cut).files == ("a", "b")
    write(cut)
    assert files(cut) == dict.fromkeys("abc", b"new")


def test_an_undo_folder_that_cannot_be_published_stops_the_write(folder, monkeypatch):
    monkeypatch.setattr(os, "rename", failing)
    assert str(refusal(write, folder)) == "OUTPUT_IO: cannot write: bad disk"
    assert (files(folder), sorted(os.listdir(folder))) == (OLD, ["a", "c"])


def test_an_interruption_is_not_hidden_by_a_refusal_to_put_back(folder, monkeypatch):
    def edit_and_interrupt():
        (folder / "b").write_bytes(b"edited")
        raise KeyError

    before_the_last_rename(monkeypatch, edit_and_interrupt)
    with pytest.raises(KeyError):
        write(folder)
    assert refusal(check_finished, folder / "a").code == "OUTPUT_UNFINISHED"


def test_an_interruption_is_not_hidden_by_a_failure_to_put_back(folder, monkeypatch):
    def fail_and_interrupt():
        monkeypatch.setattr(os, "replace", failing)
        raise KeyError

    before_the_last_rename(monkeypatch, fail_and_interrupt)
    with pytest.raises(KeyError):
        write(folder)
    assert refusal(check_finished, folder / "a").code == "OUTPUT_UNFINISHED"


@pytest.mark.parametrize(
    ("names", "alone", "kept", "published"),
    [("c", "", 0, False), ("ac", "", 1, True), ("ac", "c", 1, False), ("abc", "a", 1, True)],
)
def test_only_files_that_depend_on_each_other_are_marked_for_recovery(
    folder, monkeypatch, names, alone, kept, published
):
    seen = []
    before_the_last_rename(monkeypatch, lambda: seen.extend(p.name for p in folder.iterdir() if p.is_dir()))
    with Outputs(force=True) as outputs:
        for name in names:
            outputs.write(folder / name, b"new", alone=name in alone)
    assert (len(seen), UNDO in seen) == (kept, published)
    assert sorted(os.listdir(folder)) == sorted({*OLD, *names})
