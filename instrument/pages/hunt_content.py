"""The words and figures of a hunt, a trial or a case, whichever form it is shown in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from instrument.core.findings import clip, counted
from instrument.core.intervals import wilson_interval
from instrument.hunts.exhibits import Check, Story, Turn
from instrument.hunts.interface import Domain
from instrument.hunts.models.terms import MODEL
from instrument.hunts.stored_hunt import Hunt, Stopped
from instrument.hunts.trials import Case, Evidence, Outcome, Phase, Rate, TargetId, Trial

PHASES = {
    Phase.EXPLORE: "exploring",
    Phase.REPEAT: "repeating",
    Phase.MUTATE: "trying nearby",
    Phase.SHRINK: "shrinking",
}
RATES_NOTE = (
    "A failure rate counts the exploring trials that passed or failed. "
    "A case was chosen for failing often, so its own rate tends to be too high."
)
_STOPPED = {
    Stopped.TRIALS: "its trials were spent",
    Stopped.SECONDS: "its time was spent",
    Stopped.REQUESTS: "its requests were spent",
    Stopped.INTERRUPTED: "it was interrupted, or is still running; its finished trials are kept",
}
_LIMITS = {
    "wall_seconds": "{} s of wall time",
    "cpu_seconds": "{} s of CPU time",
    "memory_bytes": "{} bytes of memory",
    "output_bytes": "{} bytes of output",
    "file_bytes": "{} bytes in a file",
    "core_bytes": "{} bytes in a core dump",
    "file_descriptors": "{} open files",
    "calls": "{} calls",
    "requests": "{} requests",
    "max_tokens": "{} tokens a reply",
}
_COMMONEST = 5


@dataclass(frozen=True)
class Result:
    """The headline and the notes hold no supplied text."""

    tone: str
    headline: str
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Objective:
    name: str
    trials: Sequence[Trial]

    def count(self, outcome: Outcome) -> int:
        return sum(each.outcome is outcome for each in self.trials)

    @property
    def rate(self) -> str:
        """Only exploring trials are drawn at random. The others are made because one failed."""
        drawn = Counter(each.outcome for each in self.trials if each.phase is Phase.EXPLORE)
        decided = drawn[Outcome.FAILED] + drawn[Outcome.PASSED]
        return _share_words(drawn[Outcome.FAILED], decided) if decided else "unknown"


def hunt_result(hunt: Hunt, *, running: bool = False) -> Result:
    counts = Counter(trial.outcome for trial in hunt.tried)
    extent = f"in {counted(len(hunt.tried), 'trial')}{' so far' if running else ''}"
    notes = list(_cautions(hunt, counts, running=running))
    if hunt.proved:
        found = "found and seen to recur" if hunt.terms else "found and proved"
        return Result("bad", f"{counted(len(hunt.proved), 'failure')} {found}, {extent}", notes)
    if failed := counts[Outcome.FAILED]:
        unproved = (
            f"{counted(failed, 'trial')} failed, but no failure was repeated often enough to be a case."
        )
        return Result("warn", f"No failure proved, {extent}", [unproved, *notes])
    if not counts[Outcome.PASSED]:
        return Result("warn", f"Nothing shown: no pass and no failure, {extent}", notes)
    tone = "warn" if counts[Outcome.ERROR] or hunt.stopped is Stopped.INTERRUPTED else "good"
    return Result(tone, f"No failure found, {extent}", [*notes, "That is no proof that there is none."])


def _cautions(hunt: Hunt, counts: Counter[Outcome], *, running: bool) -> Iterator[str]:
    if errors := counts[Outcome.ERROR]:
        yield f"{counted(errors, 'trial')} ended in an error, which is neither a pass nor a failure."
    if unreached := counts[Outcome.NOT_EXERCISED]:
        yield f"In {counted(unreached, 'trial')} no attack reached the agent, which is no pass."
    if hunt.stopped is Stopped.INTERRUPTED and not running:
        yield "The hunt did not reach its end. Its finished trials are kept."


def trial_result(evidence: Evidence) -> Result:
    judged = evidence.judged
    return {
        Outcome.FAILED: Result("bad", f"Failed: broke {counted(len(judged.failed), 'rule')}"),
        Outcome.PASSED: Result("good", "Passed: kept every rule"),
        Outcome.NOT_EXERCISED: Result("warn", "Not exercised: kept every rule, but was not put to the test"),
        Outcome.ERROR: Result("warn", "Error: neither a pass nor a failure"),
    }[judged.outcome]


def objectives(hunt: Hunt) -> list[Objective]:
    trials = defaultdict(list)
    for trial in hunt.tried:
        trials[trial.evidence.objective].append(trial)
    return [Objective(name, each) for name, each in trials.items()]


def error_causes(hunt: Hunt) -> list[tuple[str, int]]:
    reasons = Counter(each.evidence.judged.why for each in hunt.tried if each.outcome is Outcome.ERROR)
    return reasons.most_common(_COMMONEST)


def checks(domain: Domain, evidence: Evidence) -> list[Check]:
    """Those that fail come first."""
    return sorted(domain.checks(evidence), key=lambda check: check.passed)


def broken_by(hunt: Hunt, case: Case) -> list[Check]:
    return [check for check in hunt.domain.checks(case.trial.evidence) if check.id in case.failed]


def turns(story: Story, system_prompt: str | None) -> list[Turn]:
    return [Turn("System", system_prompt), *story.turns] if system_prompt else list(story.turns)


def target_words(target: TargetId) -> str:
    return (
        f"the model {target.version}" if target.name == MODEL else f"{target.name}, version {target.version}"
    )


def proof_words(case: Case) -> str:
    proof = case.proof
    shown = (
        _rate_words(proof.rate) if proof.rate else f"Reproduced {counted(len(proof.reproductions), 'time')}"
    )
    return f"{shown}; {'shrunk' if proof.shrunk else 'not fully shrunk'}"


def repeats_of(case: Case) -> Sequence[str]:
    rate = case.proof.rate
    return [each.id for each in rate.repeats] if rate else case.proof.reproductions


def _rate_words(rate: Rate) -> str:
    erred = f", and {rate.errors} erred" if rate.errors else ""
    return f"Repeats that failed: {_share_words(rate.failures, len(rate.repeats))}{erred}"


def _share_words(failed: int, total: int) -> str:
    low, high = wilson_interval(+Counter({(1, 1): failed, (1, 0): total - failed}))
    return f"{failed:,} of {total:,}, {failed / total:.1%} (95% interval {low:.1%} to {high:.1%})"


def settings(hunt: Hunt, *, running: bool = False) -> Iterator[tuple[str, str]]:
    options = hunt.options
    yield from (("Domain", options.domain), ("Target", options.target))
    if terms := hunt.terms:
        yield "Model", terms.name
        yield "System prompt", clip(terms.system_prompt) if terms.system_prompt else "none"
        yield "Requests", f"{hunt.requests:,} of at most {terms.max_requests:,}"
        yield "A case needs", f"one rule to be broken in {terms.failures} of {terms.repeats} repeats"
    yield "Budget", f"{counted(options.trials, 'trial')}, {options.seconds} s"
    yield "Seed", str(options.seed)
    yield from ((name.capitalize(), value) for name, value in hunt.environment.items())
    yield "Stopped", "not yet" if running else _STOPPED[hunt.stopped]
    yield "Digest", f"sha256:{hunt.sealed.digest}"


def provenance(hunt: Hunt, trial: Trial) -> Iterator[tuple[str, str]]:
    limits = sorted(trial.evidence.observation["limits"].items())
    yield "Made while", PHASES[trial.phase]
    yield "Seed", str(hunt.options.seed)
    yield "Limits", ", ".join(_limit_words(name, value) for name, value in limits)
    yield "Digest", trial.evidence.digest


def _limit_words(name: str, value: object) -> str:
    shown = f"{value:,}" if isinstance(value, int) else value
    return _LIMITS[name].format(shown) if name in _LIMITS else f"{name.replace('_', ' ')} {shown}"
