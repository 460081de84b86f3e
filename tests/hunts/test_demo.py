"""The demo runs once. Its physics hunt also serves the tests that need a whole one."""

import subprocess
import sys
from importlib.util import find_spec

import pytest
from click.testing import CliRunner

from instrument.cli.main import main
from instrument.core.findings import Refusal
from instrument.hunts.hunting import hunt
from instrument.hunts.rerunning import regress
from instrument.hunts.stored_hunt import open_hunt
from tests.support import missing


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, CliRunner().invoke(main, ["hunt", "demo", "--out", str(folder)], catch_exceptions=False)


@pytest.fixture(scope="module")
def found(demo):
    if find_spec("mujoco") is None:
        missing("mujoco")
    return open_hunt(str(demo[0] / "physics"))


def test_the_demo(demo):
    _, run = demo
    assert (
        run.exit_code == 0 and run.stdout.count("fixed on this case") >= 6 and "Replay: match" in run.stdout
    )


def test_a_hunt_gives_a_shrunk_case_that_corrected_fixes(found):
    (case,) = found.cases
    assert case["shrunk"] and case["failed"] == ["block-in-goal"]
    assert set(found.sealed.record["environment"]) == {"mujoco", "platform"}
    assert [each["result"] for each in regress(found.sealed.folder, "corrected").cases] == ["fixed_on_case"]


def test_a_hunt_is_read_without_the_extra_but_not_run(found, tmp_path, monkeypatch):
    program = (
        "import sys; sys.modules['mujoco'] = None; from instrument.hunts.stored_hunt import open_hunt; "
        "print(len(open_hunt(sys.argv[1]).trials))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, found.sealed.folder]) == b"24\n"
    monkeypatch.setitem(sys.modules, "mujoco", None)
    for action in (
        lambda: hunt("physics", "vulnerable", tmp_path / "out"),
        lambda: regress(found.sealed.folder, "corrected"),
    ):
        with pytest.raises(Refusal) as refused:
            action()
        assert refused.value.code == "EXTRA_MISSING"
    assert not list(tmp_path.iterdir())
