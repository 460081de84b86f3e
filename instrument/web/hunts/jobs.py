"""Hunts, replays and regressions as jobs of the server."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import instrument
from instrument.core import limits, progress
from instrument.core.findings import Refusal
from instrument.core.replays import Replay
from instrument.hunts.domains import domain_called
from instrument.hunts.rerunning import Regression
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.targets import target_called
from instrument.web.people.accounts import Member
from instrument.web.workbench import Workbench


class _Cancelled(Exception):
    pass


@dataclass
class _Job:
    started: threading.Event = field(default_factory=threading.Event)
    cancelled: bool = False
    error: Exception | None = None


class Hunts:
    def __init__(self, bench: Workbench) -> None:
        self.records, self._slots = bench.records, bench.slots
        self._jobs: dict[Path, _Job] = {}

    def hunt_of(self, member: Member, name: str) -> Hunt:
        found = self.records.open(member.organization, name)
        if not isinstance(found, Hunt):
            raise Refusal("WEB_NOT_FOUND", "this record is no hunt")
        return found

    def is_running(self, member: Member, name: str) -> bool:
        return self.records.folder(member.organization, name) in self._jobs

    def start_hunt(self, member: Member, domain: str, target: str, **options: Any) -> str:
        """Returns once the hunt has its first trial, or has been refused."""
        trials, seconds = limits.WORKBENCH_TRIALS, limits.WORKBENCH_SECONDS
        if not (0 < options["trials"] <= trials and 0 < options["seconds"] <= seconds):
            raise Refusal(
                "WEB_REQUEST",
                f"a hunt here has 1 to {trials:,} trials and 1 to {seconds} seconds",
            )
        # Only bundled targets: a member must not make the server send requests.
        target_called(target, domain_called(domain))
        self._slots.take()
        folder, job = self.records.new_folder(member, "hunt"), _Job()
        self._jobs[folder] = job
        threading.Thread(target=self._hunt, args=(job, folder, domain, target, options), daemon=True).start()
        job.started.wait()
        if job.error:
            raise job.error
        return folder.name

    def cancel(self, member: Member, name: str) -> None:
        if job := self._jobs.get(self.records.folder(member.organization, name)):
            job.cancelled = True

    def replay(self, member: Member, name: str) -> Replay:
        self.records.open(member.organization, name)
        with self._slots.one():
            return instrument.replay(self.records.folder(member.organization, name), allow_drift=True)

    def regress(self, member: Member, name: str, target: str, case: str | None) -> Regression:
        folder = self.hunt_of(member, name).sealed.folder
        with self._slots.one():
            return instrument.regress(folder, target, case=case)

    def _hunt(self, job: _Job, folder: Path, domain: str, target: str, options: dict[str, Any]) -> None:
        def after_each_trial(doing: str, done: int, total: int | None) -> None:
            job.started.set()
            if job.cancelled:
                raise _Cancelled

        try:
            with progress.listening(after_each_trial):
                instrument.hunt(domain, target, folder, **options)
        except _Cancelled:
            pass
        except Exception as error:
            job.error = error
        finally:
            del self._jobs[folder]
            self._slots.give_back()
            job.started.set()
