import json
import subprocess
import sys
from importlib.util import find_spec

from tests.support import ROOT, missing

TESTS = """
from instrument.core import digests, pointers

def test_exact():
    assert pointers.steps_of("/a~1b/~0") == ["a/b", "~"]
def test_loose():
    pointers.pointer_to([])
def test_failing_anyway():
    assert not digests.digest_bytes(b"")
def test_only_that_the_code_is_the_same():
    digests.digest(1)
    assert digests.digest.__code__.co_firstlineno > 1
"""


def test_a_mutant_is_killed_only_by_a_test_that_its_change_fails(tmp_path):
    if not (find_spec("mutmut") and find_spec("coverage")):
        missing("mutmut and coverage")
    (tmp_path / "test_planted.py").write_text(TESTS, encoding="utf-8")
    files = ["instrument/core/pointers.py", "instrument/core/digests.py"]
    before = [(ROOT / file).read_bytes() for file in files]
    options = ["--tests", tmp_path / "test_planted.py", "--results", tmp_path / "results.json", "--jobs", "1"]
    command = [sys.executable, "-m", "tools.mutate", *files, *options]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 1, run.stderr
    assert "3 of 4 tests pass" in run.stdout
    shown = {tuple(line.split()[1::2]) for line in run.stdout.splitlines() if line.startswith("instrument/")}
    assert shown == {("survived", "pointer_to"), ("survived", "digest_bytes"), ("unsound", "digest")}
    results = json.loads((tmp_path / "results.json").read_bytes()).values()
    killers = {each["test"].rpartition("::")[2] for each in results if each["outcome"] == "killed"}
    assert killers == {"test_exact", "test_loose"}
    assert [(ROOT / file).read_bytes() for file in files] == before
