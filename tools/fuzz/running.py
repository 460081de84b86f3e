"""Give a target its time, in fresh processes, and add up what libFuzzer says of it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.forked_tests import IN_MEMORY
from tools.fuzz.model import ROOT
from tools.fuzz.worker import keep_smallest
from tools.results import checked_out

_RESTARTS = 20
TOTALS = "totals.json"


@dataclass
class Totals:
    name: str
    seconds: float = 0
    cpu_seconds: float = 0
    executions: int = 0
    edges: int = 0
    faults: tuple[str, ...] = ()
    commit: str = field(default_factory=checked_out)

    def __str__(self) -> str:
        return (
            f"{self.name:<14} {self.seconds:4.0f} s {self.cpu_seconds:4.0f} CPU s "
            f"{self.executions:>10,} executions {self.edges:>6,} edges "
            f"{len(self.faults):>2} faults {' '.join(self.faults)}"
        ).rstrip()


def fuzz(name: str, out: Path, seconds: int) -> Totals:
    """The corpus stays between runs, whose times add up. Inputs that raised before are tried again."""
    folder, totals = out / name, Totals(name)
    if (folder / TOTALS).exists():
        totals = Totals(**json.loads((folder / TOTALS).read_bytes()) | {"commit": totals.commit})
    until = totals.cpu_seconds + seconds
    for part in ("corpus", "faults"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for file in (folder / "faults").iterdir():
        # A fatal input in the corpus would end every process at its start.
        if file.suffix == ".input" and not file.name.startswith("fatal-"):
            shutil.copy(file, folder / "corpus")
        file.unlink()
    # Passing a cap, or a crash in compiled code, ends the process.
    for _ in range(_RESTARTS):
        if not _stopped_by_input(folder, max(1, round(until - totals.cpu_seconds)), totals):
            break
        if totals.cpu_seconds >= until:
            break
    totals.faults = tuple(sorted(file.stem for file in (folder / "faults").glob("*.input")))
    (folder / TOTALS).write_text(json.dumps(asdict(totals)), encoding="utf-8")
    return totals


def _stopped_by_input(folder: Path, seconds: int, totals: Totals) -> bool:
    with TemporaryDirectory(prefix="fuzz-", dir=IN_MEMORY) as scratch, open(folder / "log", "wb") as stream:
        command = [sys.executable, "-m", "tools.fuzz.worker", totals.name, str(folder), scratch, str(seconds)]
        started = time.monotonic()
        with subprocess.Popen(
            command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream
        ) as child:
            _, status, usage = os.wait4(child.pid, 0)
        totals.seconds += time.monotonic() - started
        totals.cpu_seconds += usage.ru_utime + usage.ru_stime
        log = (folder / "log").read_text(encoding="utf-8", errors="replace")
        totals.executions += max(
            map(int, re.findall(r"(?m)^(?:#|stat::number_of_executed_units: )(\d+)", log)), default=0
        )
        totals.edges = max([totals.edges, *map(int, re.findall(r" cov: (\d+)", log))])
        fatal = [file for file in Path(scratch).glob("fatal-*") if "slow-unit" not in file.name]
        for file in fatal:
            keep_smallest(folder / "faults", file.name.rpartition("-")[0], file.read_bytes(), log[-8000:])
        if status and not fatal:
            keep_smallest(folder / "faults", "worker-failed", b"", log[-8000:])
    return bool(fatal)
