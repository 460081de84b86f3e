"""Fail one writer at every point in turn, and judge what is left."""

import io
import os
import re
import shutil
import signal
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path

import instrument
from instrument.core.files import UNDO
from tools.failing_writes import faults
from tools.failing_writes.faults import ENOSPC, KILL, KINDS, LIMIT, LIMIT_KILL, STDOUT, Ending, Fault

Action = Callable[[], object]
Tree = dict[str, bytes | None]
"""The bytes of each file, and None for a folder."""
_REFUSAL = re.compile(r"\b(OUTPUT_IO|WEB_START)\b")
_SCRATCH = re.compile(r"\.instrument-\w+\.tmp")


class Damage(Exception):
    pass


@dataclass(frozen=True)
class Case:
    """Every path is relative to a folder of the case's own."""

    name: str
    prepare: Action
    """Writes the inputs, and earlier output that differs from the new."""
    write: Action
    read: Action | None = None
    """Opens a group of files. After a kill it must succeed, or name the recovery."""
    sound: Callable[[Tree, Tree], bool] | None = None
    """For output that grows by design, or has random bytes: whether what is there now is sound."""
    alone: str | None = None
    """Matches the files that mean something without the others, so that a kill may find each old or new."""
    prints: bool = True
    needs: tuple[str, ...] = ()


@dataclass
class Tally:
    outcomes: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    steps: Counter[str] = field(default_factory=Counter)
    modules: set[str] = field(default_factory=set)
    damage: list[str] = field(default_factory=list)


def tree(folder: Path) -> Tree:
    return {
        str(path.relative_to(folder)): None if path.is_dir() else path.read_bytes()
        for path in folder.rglob("*")
    }


def _files(found: Tree) -> Tree:
    return {name: data for name, data in found.items() if data is not None and not _SCRATCH.search(name)}


class Bench:
    def __init__(self, case: Case, scratch: Path) -> None:
        self._case, self._work, self._saved = case, scratch / "work", scratch / "saved"
        self._temporary = scratch / "tmp"
        self._work.mkdir(parents=True)
        with chdir(self._work), redirect_stdout(io.StringIO()):
            case.prepare()
            shutil.copytree(self._work, self._saved)
            self._old = tree(self._work)
            # In this process, so that each fork finds its modules loaded.
            faults.perform(case.write)
        self._new = tree(self._work)
        self.undisturbed = self._start(Fault())
        if self._old == self._new and not case.sound:
            raise Damage(f"it changes nothing, so it shows nothing: {self.undisturbed.text}")
        self._succeeded(self.undisturbed)

    def faults(self, kinds: Collection[str], every: int) -> Iterator[Fault]:
        for kind in (ENOSPC, KILL):
            yield from (
                Fault(kind, at) for at in range(0, len(self.undisturbed.steps), every) if kind in kinds
            )
        sizes = {len(data) for name, data in self._new.items() if data and data != self._old.get(name)}
        largest = max(sizes, default=4096)
        limits = sorted(
            {0, 1, min(sizes, default=2) - 1, *(largest * n // 4 for n in (1, 2, 3)), largest - 1}
        )
        yield from (Fault(kind, at) for kind in (LIMIT, LIMIT_KILL) if kind in kinds for at in limits)
        if STDOUT in kinds and self._case.prints and os.path.exists("/dev/full"):
            yield Fault(STDOUT)

    def outcome(self, fault: Fault) -> str:
        ending = self._start(fault)
        if ending.status in (-signal.SIGKILL, -signal.SIGXFSZ) and fault.kind in (KILL, LIMIT_KILL):
            return self._after_kill()
        if fault.kind == KILL or (fault.kind == ENOSPC and 0 < len(ending.steps) <= fault.at):
            raise Damage("the step was never reached")
        if "Traceback" in ending.text or ending.status not in (0, 1):
            raise Damage(f"no coded refusal (status {ending.status}): {ending.text[-300:]}")
        # Nothing can take away a file whose removal is the step that fails.
        stuck = fault.kind == ENOSPC and ending.steps[fault.at] in ("unlink", "rmdir")
        now = tree(self._work)
        if not stuck and (any(map(_SCRATCH.search, now)) or os.listdir(self._temporary)):
            raise Damage("litter is left")
        if fault.kind == STDOUT:
            if ending.status != 1 or "OUTPUT_IO" not in ending.text or not self._is(self._new):
                raise Damage(f"a full standard output is not refused, or spoils the files: {ending.text}")
            return "refused, files complete"
        if not _REFUSAL.search(ending.text):
            self._succeeded(ending)
            return "done, but for the removal" if stuck else "done in spite of it"
        if ending.status != 1 or not (
            now == self._old or ((stuck or self._case.sound) and self._is(self._old))
        ):
            raise Damage("refused, but the earlier files changed")
        return "refused, unchanged" if _files(now) == _files(self._old) else "refused, sound"

    def _after_kill(self) -> str:
        killed = self._work.with_name("killed")
        if cut_short := list(self._work.rglob(UNDO)):
            shutil.rmtree(killed, ignore_errors=True)
            shutil.copytree(self._work, killed)
            if self._case.read and "instrument recover" not in self._run(self._case.read).text:
                raise Damage("a reader does not name the recovery")
            for undo in cut_short:
                instrument.recover(undo.parent)
        outcome = "killed, recovered" if cut_short else "killed"
        state = self._state()
        if self._case.read and state != "old" and (ending := self._run(self._case.read)).status:
            raise Damage(f"what is left cannot be read: {ending.text}")
        if cut_short:
            # The command must succeed with no recovery beforehand, too.
            shutil.rmtree(self._work)
            killed.rename(self._work)
        self._succeeded(self._run(self._case.write))
        return f"{outcome}, {state}"

    def _state(self) -> str:
        now, old, new = map(_files, (tree(self._work), self._old, self._new))
        if now in (old, new):
            return "old" if now == old else "new"
        if self._case.sound and self._is(new):
            return "sound"
        alone = {name for name in new if self._case.alone and re.match(self._case.alone, name)}
        if any(
            now == old | {name: new[name] for name in alone if now.get(name) == new[name]}
            for old in (old, new)
        ):
            return "each old or new"
        raise Damage("the files are neither the old nor the new")

    def _is(self, expected: Tree) -> bool:
        now = _files(tree(self._work))
        if not self._case.sound:
            return now == _files(expected)
        try:
            with chdir(self._work):
                return self._case.sound(_files(self._old), now)
        except instrument.Refusal:
            return False

    def _succeeded(self, ending: Ending) -> None:
        if ending.status or _REFUSAL.search(ending.text) or not self._is(self._new):
            raise Damage(f"a run to the end does not give the new files: {ending.text[-300:]}")

    def _start(self, fault: Fault) -> Ending:
        for folder in (self._work, self._temporary):
            shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self._saved, self._work)
        self._temporary.mkdir()
        return faults.run(self._case.write, self._work, fault)

    def _run(self, action: Action) -> Ending:
        return faults.run(action, self._work, Fault())


def try_case(case: Case, scratch: Path, tally: Tally, kinds: Collection[str] = KINDS, every: int = 1) -> None:
    try:
        bench = Bench(case, scratch)
    except Damage as damage:
        tally.damage.append(f"{case.name}, undisturbed: {damage}")
        return
    steps = bench.undisturbed.steps
    tally.steps.update(steps)
    tally.modules.update(bench.undisturbed.modules)
    for fault in bench.faults(kinds, every):
        tally.faults[fault.kind] += 1
        try:
            tally.outcomes[bench.outcome(fault)] += 1
        except Damage as damage:
            step = f" ({steps[fault.at]})" if fault.kind in (ENOSPC, KILL) else ""
            tally.damage.append(f"{case.name}, {fault.kind} at {fault.at}{step}: {damage}")
