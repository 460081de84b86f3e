"""A checked record's result, in the few words that the list has room for."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from instrument.audit.results import Audit
from instrument.core.findings import counted
from instrument.datasets.row_verdicts import Outcome
from instrument.hunts.stored_hunt import Hunt, Stopped
from instrument.hunts.transcripts.judging import Judgement
from instrument.pages import audit_page, judged_page
from instrument.web.runs.paged_run import PagedRun


class Status(StrEnum):
    DONE = "done"
    INTERRUPTED = "interrupted"
    RUNNING = "running"
    CHECKING = "checking"
    TAMPERED = "tampered"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Score:
    model: str
    accuracy: float


@dataclass(frozen=True)
class Result:
    status: Status
    headline: str = ""
    tone: str = "muted"
    """`good`, `bad`, `warn` or `muted`."""
    detail: str = ""
    scores: tuple[Score, ...] = ()
    warnings: int = 0
    """How many reasons there are to doubt the scores."""


def _others(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)


def run_result(run: PagedRun) -> Result:
    overview = run.overview
    counts, errors = overview["counts"], overview["summary"]["control_errors"]
    size = f"{counted(counts['attempts'], 'attempt')} at {counted(counts['items'], 'item')}"
    return Result(
        Status.DONE,
        detail=f"{size}, {counted(errors, 'error')}" if errors else size,
        scores=tuple(Score(model, each["accuracy"]) for model, each in overview["workers"].items()),
        warnings=len(overview["findings"]),
    )


def audit_result(audit: Audit) -> Result:
    (tone, headline), counts = audit_page.headline(audit), audit.counts
    words = {Outcome.VERIFIED: "verified", Outcome.REVIEW: "to review", Outcome.UNCHECKED: "unchecked"}
    detail = _others({word: counts.get(outcome, 0) for outcome, word in words.items()})
    return Result(Status.DONE, headline, tone, detail)


def judgement_result(judgement: Judgement) -> Result:
    tone = {"failed": "bad", "error": "warn", "passed": "good"}[judgement.status]
    detail = f"{counted(len(judgement.rates), 'rule')}, {counted(judgement.calls, 'call')}"
    return Result(Status.DONE, judged_page.headline(judgement), tone, detail)


def hunt_result(hunt: Hunt) -> Result:
    summary, is_whole = hunt.sealed.record["summary"], hunt.stopped is not Stopped.INTERRUPTED
    if hunt.proved:
        headline, tone = f"{counted(len(hunt.proved), 'failure')} proved", "bad"
    elif summary["failed"]:
        headline, tone = "Failures seen, none proved", "warn"
    elif not summary["passed"]:
        headline, tone = "No trial passed or failed", "warn"
    else:
        headline, tone = "No failure found", "good" if is_whole and not summary["error"] else "warn"
    words = {"failed": "failed", "error": "in error", "not_exercised": "not exercised"}
    others = _others({word: summary[outcome] for outcome, word in words.items()})
    detail = ", ".join(filter(None, [counted(summary["trials"], "trial"), others]))
    return Result(Status.DONE if is_whole else Status.INTERRUPTED, headline, tone, detail)
