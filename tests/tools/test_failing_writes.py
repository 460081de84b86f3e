import os
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from instrument.core.findings import Refusal
from instrument.core.outputs import Outputs
from tests.support import ROOT
from tools.failing_writes.__main__ import CASES, main, try_all
from tools.failing_writes.cases import earlier, unchanged
from tools.failing_writes.faults import ENOSPC, KILL, LIMIT, STDOUT
from tools.failing_writes.trials import Case


def test_a_group_survives_a_full_disk_and_a_kill():
    found = try_all([CASES["bank generate"]], [ENOSPC, KILL], every=3)
    assert found["damage"] == []
    assert {"open", "write", "close", "fsync", "rename", "mkdir", "unlink"} <= set(found["steps"])
    assert {"refused, unchanged", "killed, old", "killed, recovered, old", "killed, new"} <= set(
        found["outcomes"]
    )


def test_a_full_disk_under_the_database_and_a_spill():
    found = try_all([CASES["workbench, database"], CASES["compare"]], [LIMIT, STDOUT])
    assert found["damage"] == [] and any(name.startswith("refused") for name in found["outcomes"])


def test_every_module_that_uses_outputs_is_exercised():
    using = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts)
        for file in (ROOT / "instrument").rglob("*.py")
        if re.search(r"import .*\bOutputs\b", file.read_text(encoding="utf-8"))
    }
    found = try_all((case for case in CASES.values() if case.sound is not unchanged and not case.needs), ())
    assert found["damage"] == [] and using and using - set(found["modules"]) == set()


def in_place():
    try:
        Path("a").write_bytes(b"new")
    except OSError:
        raise Refusal("OUTPUT_IO", "cannot write") from None


def one_by_one():
    for name in "ab":
        with Outputs(force=True) as outputs:
            outputs.write(name, b"new")


def uncaught():
    Path("c").write_bytes(b"new")
    os.replace("c", "a")


@pytest.mark.parametrize(
    ("write", "kind", "said"),
    [
        (in_place, ENOSPC, "the earlier files changed"),
        (in_place, LIMIT, "the earlier files changed"),
        (in_place, KILL, "neither the old nor the new"),
        (one_by_one, KILL, "neither the old nor the new"),
        (uncaught, ENOSPC, "no coded refusal"),
    ],
)
def test_a_planted_fault_is_reported(write, kind, said):
    damage = try_all([Case("planted", earlier("a", "b"), write)], [kind])["damage"]
    assert damage and all(said in each for each in damage)


def test_damage_makes_the_tool_exit_1(monkeypatch):
    monkeypatch.setitem(CASES, "grade", Case("planted", earlier("a"), in_place, prints=False))
    result = CliRunner().invoke(main, ["grade"])
    assert result.exit_code == 1 and "DAMAGE planted, kill at 1 (write)" in result.output
