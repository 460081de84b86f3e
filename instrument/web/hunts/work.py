"""Hunts, replays and regressions as jobs of the server."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request

import instrument
from instrument.core import limits
from instrument.core.findings import Finding, Refusal
from instrument.core.releases import Drift
from instrument.core.replays import Replay
from instrument.core.sealed import RECORD, SealedFolder, open_sealed
from instrument.hunts.domains import domain_called
from instrument.hunts.models.terms import MODEL
from instrument.hunts.rerunning import Regression, chosen_cases, replay_case
from instrument.hunts.stored_hunt import Hunt
from instrument.records.rechecks import Kind, Recheck, Rechecks, read_rechecks, save_recheck
from instrument.web.forms import blaming, in_field
from instrument.web.hunts.jobs import Cancelled, Doing, Job, Jobs, Task, why_failed
from instrument.web.hunts.offers import Offers, why_unusable
from instrument.web.people.accounts import Member
from instrument.web.runs.paged_run import PagedRun
from instrument.web.workbench import Workbench

_FIRST_TRIAL_SECONDS = 1
"""How long the start of a hunt waits for a model, which may take minutes over one trial."""


@dataclass(frozen=True)
class Standing:
    """What is being done to a record, and what has been."""

    jobs: list[Job]
    rechecks: Rechecks
    """Without those that are still running."""
    unstored: str | None
    """Why its last job failed, if the folder does not say."""


class Hunts:
    def __init__(self, bench: Workbench, offers: Offers) -> None:
        self.records, self.offers, self.jobs = bench.records, offers, Jobs(bench.slots)
        self._unstored: dict[Path, str] = {}

    def hunt_of(self, member: Member, name: str) -> Hunt:
        found = self.records.open(member.organization, name)
        if not isinstance(found, Hunt):
            raise Refusal("WEB_NOT_FOUND", "this record is no hunt")
        return found

    def replayable(self, member: Member, name: str) -> Hunt | PagedRun:
        found = self.records.open(member.organization, name)
        if not isinstance(found, Hunt | PagedRun):
            raise Refusal("WEB_NOT_FOUND", "only a hunt or a run is replayed")
        return found

    def jobs_on(self, member: Member, name: str) -> list[Job]:
        return self.jobs.on(self.records.folder(member.organization, name))

    def is_running(self, member: Member, name: str) -> bool:
        """Whether any job is at work on the record."""
        return bool(self.jobs_on(member, name))

    def is_hunting(self, member: Member, name: str) -> bool:
        """Whether the record is a hunt that is still gaining trials."""
        return any(job.task.kind is Doing.HUNT for job in self.jobs_on(member, name))

    def standing(self, member: Member, name: str, hunt: Hunt | None = None) -> Standing:
        """Of a record that has been opened: `hunt`, or else a run."""
        folder = self.records.folder(member.organization, name)
        # A job may end or begin while the files are read, and neither must look like one that was cut off.
        before = self.jobs.on(folder)
        stored = read_rechecks(hunt or open_sealed(folder, "run"))
        jobs = {job.id: job for job in (*before, *self.jobs.on(folder))}
        ended = tuple(each for each in stored.sound if each.id not in jobs)
        return Standing(list(jobs.values()), replace(stored, sound=ended), self._unstored.get(folder))

    def start_hunt(self, member: Member, domain: str, target: str, **options: Any) -> str:
        """Returns once the hunt has its first trial, or has been refused."""
        _check_budgets(options["trials"], options["seconds"])
        with blaming("domain"):
            chosen = domain_called(domain)
            if refusal := why_unusable(chosen):
                raise refusal
        with blaming("target"):
            aim = self.offers.aim(target, chosen)
        with self.records.new_folder(member, "hunt") as folder:
            work = partial(self._hunt, partial(instrument.hunt, domain, out=folder, **aim, **options))
            job = self.jobs.start(Task(folder, Doing.HUNT, target=target), member.name, work)
            _await_start(job, is_slow=aim["target"] == MODEL)
        return folder.name

    def cancel(self, member: Member, name: str, only: str | None = None) -> None:
        """Every job on the record, or only the one with this id."""
        for job in self.jobs_on(member, name):
            if only in (None, job.id):
                job.cancelled = True

    def replay(self, member: Member, name: str, case: str | None = None) -> Job:
        if case is not None:
            hunt = self.hunt_of(member, name)
            chosen_cases(hunt, case)
            return self._recheck(member, hunt.sealed, partial(replay_case, hunt, case, Drift.ANY), case)
        found = self.replayable(member, name)
        folder = self.records.folder(member.organization, name)
        sealed = found.sealed if isinstance(found, Hunt) else open_sealed(folder, "run")
        return self._recheck(member, sealed, partial(instrument.replay, folder, allow_drift=True))

    def regress(self, member: Member, name: str, target: str, case: str | None) -> Job:
        hunt = self.hunt_of(member, name)
        with blaming("target"):
            aim = self.offers.aim(target, hunt.domain)
        chosen_cases(hunt, case)
        work = partial(instrument.regress, hunt.sealed.folder, case=case, **aim)
        return self._recheck(member, hunt.sealed, work, case, target)

    def _recheck(
        self,
        member: Member,
        sealed: SealedFolder,
        work: Callable[[], Replay | Regression],
        case: str | None = None,
        target: str | None = None,
    ) -> Job:
        kind = Kind.REGRESSION if target else Kind.REPLAY
        begun = Recheck(kind, f"sha256:{sealed.digest}", member.name, case, target)
        task = Task(Path(sealed.folder), Doing(kind), case, target)
        if self.is_hunting(member, task.folder.name):
            # With its next trial the hunt has another digest, and a stored result would count as unsound.
            return self.jobs.start(task, member.name, lambda _: work())
        return self.jobs.start(task, member.name, partial(self._stored, begun, work))

    def _stored(
        self, begun: Recheck, work: Callable[[], Replay | Regression], job: Job
    ) -> Replay | Regression:
        folder, begun = job.task.folder, replace(begun, id=job.id)
        self._save(folder, begun)
        try:
            result = work()
        except Exception as error:
            self._save(folder, replace(begun, failure=why_failed(error)))
            raise
        self._save(folder, replace(begun, result=result))
        return result

    def _save(self, folder: Path, recheck: Recheck) -> None:
        try:
            save_recheck(folder, recheck)
        except Refusal as refusal:
            self._unstored[folder] = f"A {recheck.kind} could not be stored: {why_failed(refusal)}"
            raise
        self._unstored.pop(folder, None)

    def _hunt(self, work: Callable[[], Hunt], job: Job) -> None:
        try:
            work()
        except Cancelled:
            pass
        except Exception as error:
            if (job.task.folder / RECORD).exists():
                self._unstored[job.task.folder] = f"The hunt stopped early: {why_failed(error)}"
            raise


def _await_start(hunt: Job, *, is_slow: bool) -> None:
    record = hunt.task.folder / RECORD
    while not hunt.moved.wait(_FIRST_TRIAL_SECONDS):
        if is_slow and record.exists():
            break
    if hunt.outcome.done() and not record.exists():
        error = hunt.outcome.exception()
        # All the other settings have been checked.
        if isinstance(error, Refusal) and error.code == "HUNT_SETTINGS":
            raise in_field("objective", error.findings)
        hunt.outcome.result()


def _check_budgets(trials: int, seconds: int) -> None:
    most_trials, most_seconds = limits.WORKBENCH_TRIALS, limits.WORKBENCH_SECONDS
    message = f"a hunt here has 1 to {most_trials:,} trials and 1 to {most_seconds} seconds"
    for name, asked, most in (("trials", trials, most_trials), ("seconds", seconds, most_seconds)):
        if not 0 < asked <= most:
            raise in_field(name, [Finding("WEB_REQUEST", message)])


def _hunts(request: Request) -> Hunts:
    hunts: Hunts = request.app.state.hunts
    return hunts


Worker = Annotated[Hunts, Depends(_hunts)]
