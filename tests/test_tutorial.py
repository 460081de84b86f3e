import re
import shlex
import shutil

from tests.support import FIXTURES, ROOT


def test_the_tutorial_runs_as_written(tmp_path, monkeypatch, cli):
    shutil.copytree(FIXTURES, tmp_path / "fixtures")
    monkeypatch.chdir(tmp_path)
    commands = re.findall(
        r"^instrument (.+)", (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert [cli(*shlex.split(command)).status for command in commands] == [1] + [0] * 12
