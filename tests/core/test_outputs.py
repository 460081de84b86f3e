import errno
import os

import pytest

from instrument.core.outputs import Outputs
from tests.support import refusal


def write(*paths, **options):
    with Outputs(**options) as outputs:
        for path in paths:
            outputs.write(path, b"new")


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    return tmp_path / "old"


def test_files_appear_only_when_the_block_ends(tmp_path, old):
    old.chmod(0o640)
    with Outputs(force=True) as outputs:
        outputs.write(old, b"new")
        outputs.write(tmp_path / "folder" / "other", b"other")
        assert old.read_bytes() == b"old" and not (tmp_path / "folder" / "other").exists()
    assert contents(tmp_path) == {"old": b"new", "folder": False, "other": b"other"}
    assert old.stat().st_mode & 0o777 == 0o640


def test_an_interruption_leaves_everything_as_it_was(tmp_path, old):
    with pytest.raises(KeyboardInterrupt), Outputs(force=True) as outputs:
        outputs.write(old, b"new")
        outputs.open(tmp_path / "a" / "b" / "other").write(b"half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"old": b"old"}


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_full_disk_leaves_the_old_file(tmp_path, old, monkeypatch, call):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, call, full)
    assert refusal(write, old, force=True).code == "OUTPUT_IO"
    assert contents(tmp_path) == {"old": b"old"}


def test_one_existing_file_stops_the_whole_group(tmp_path, old):
    (finding,) = refusal(write, tmp_path / "other", old).findings
    assert (finding.code, finding.file) == ("OUTPUT_EXISTS", str(old))
    assert contents(tmp_path) == {"old": b"old"}


@pytest.mark.parametrize("name", ["old", "soft", "hard", "folder/../old", "absent/../old"])
def test_an_input_is_never_replaced_under_any_name(tmp_path, old, name):
    (tmp_path / "soft").symlink_to(old)
    (tmp_path / "hard").hardlink_to(old)
    (tmp_path / "folder").mkdir()
    assert refusal(write, tmp_path / name, force=True, inputs=[old]).code == "OUTPUT_IS_INPUT"
    assert old.read_bytes() == b"old"


@pytest.mark.parametrize(
    "name", [".", "pipe", "old/below", "x" * 300, "nul\0"], ids=lambda name: ascii(name[:9])
)
def test_a_place_that_cannot_hold_a_file_is_refused(tmp_path, old, name):
    os.mkfifo(tmp_path / "pipe")
    assert refusal(write, tmp_path / name, force=True).code == "OUTPUT_IO"
    assert contents(tmp_path) == {"old": b"old", "pipe": False}


def test_the_name_of_a_folder_is_refused_even_if_it_is_absent(tmp_path):
    name = f"{tmp_path / 'absent'}{os.sep}"
    (finding,) = refusal(write, name).findings
    assert (finding.code, finding.file, contents(tmp_path)) == ("OUTPUT_IO", name, {})
