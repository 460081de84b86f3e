"""Run a hunt's saved work again, under its own oracle: every trial, or every case on another target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from instrument.core import progress
from instrument.core.differences import differences
from instrument.core.digests import digest
from instrument.core.files import StrPath
from instrument.core.findings import Finding, Refusal, Severity, findings_json
from instrument.core.releases import Drift, Work, running_digest
from instrument.core.replays import Replay, replay_outcome
from instrument.core.sealed import Rows
from instrument.core.strict_json import canonical
from instrument.hunts.interface import Domain, Rig
from instrument.hunts.models.samples import Sample
from instrument.hunts.models.sources import Model, recorded_model
from instrument.hunts.models.terms import ModelOptions
from instrument.hunts.stored_hunt import Hunt, open_hunt
from instrument.hunts.stored_trials import TRIALS
from instrument.hunts.targets import aimed_at, target_called
from instrument.hunts.trials import REPRODUCTIONS, Case, Evidence, Json, Outcome, TargetId, Trial
from instrument.readers.zipped_record import as_folder

MEANING = "passing a saved case is no general guarantee"
_MODEL_REPEATS = 20
# A case with no attack is fixed by `not_exercised`, so an error among its repeats must outweigh that.
_MILDEST_FIRST = (Outcome.PASSED, Outcome.NOT_EXERCISED, Outcome.ERROR, Outcome.FAILED)


class CaseResult(StrEnum):
    FIXED = "fixed_on_case"
    STILL_FAILING = "still_failing"
    UNVERIFIED = "unverified"


@dataclass(frozen=True)
class Retest:
    case: Case
    result: CaseResult
    evidence: Evidence
    """The worst that the new target gave."""
    sample: Sample | None = None
    """Only a model varies, and has one."""

    def to_json(self) -> Json:
        return {
            "id": self.case.id,
            "objective": self.evidence.objective,
            "result": self.result.value,
            "trial": self.evidence.to_json(),
            **(self.sample.to_json() if self.sample else {}),
        }


@dataclass(frozen=True)
class Regression:
    """`tested` and `retests` are its records. `target` and `cases` give users the same as JSON."""

    tested: TargetId
    retests: tuple[Retest, ...]

    @property
    def target(self) -> Json:
        return self.tested.to_json()

    @property
    def cases(self) -> tuple[Json, ...]:
        return tuple(each.to_json() for each in self.retests)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(
            Finding("CASE_NOT_FIXED", f"{each.result}: {each.evidence.judged.why}", item_id=each.case.id)
            for each in self.retests
            if each.result is not CaseResult.FIXED
        )

    def to_json(self) -> Json:
        found = {"status": "fixed", "target": self.target, "cases": list(self.cases), "meaning": MEANING}
        return found | findings_json(self.findings)


def regress(
    folder: StrPath,
    target: str,
    *,
    case: str | None = None,
    expect: str | None = None,
    endpoint: str | None = None,
    model: str | None = None,
    max_requests: int | None = None,
    system_prompt: StrPath | None = None,
    max_tokens: int | None = None,
    trial_seconds: int | None = None,
    repeats: int | None = None,
) -> Regression:
    """A case is fixed only if the target passes it every time, with the attack reaching it.

    `endpoint` and the options after it are for the target `model`. A hunt's system prompt is kept.
    """
    with as_folder(folder) as unpacked:
        hunt = open_hunt(unpacked, expect=expect)
        chosen = chosen_cases(hunt, case)
    asked = ModelOptions(endpoint, model, max_requests, system_prompt, max_tokens, trial_seconds, repeats)
    prompt = hunt.terms.system_prompt if hunt.terms else None
    tested = aimed_at(target, hunt.domain, asked, repeats=_MODEL_REPEATS, prompt=prompt)
    rig = Rig(hunt.domain, tested, hunt.oracle)
    retests = []
    for each in chosen:
        retests.append(_retest(rig, each))
        progress.advance("cases", len(retests), len(chosen))
    return Regression(rig.target.id, tuple(retests))


def chosen_cases(hunt: Hunt, case: str | None) -> list[Case]:
    """The one that is named, or else all."""
    chosen = [each for each in hunt.proved if case in (None, each.id)]
    if not chosen:
        message = "the hunt has no such case, so nothing can be shown to be fixed"
        raise Refusal("HUNT_NO_CASES", message, file=hunt.sealed.folder)
    return chosen


def _retest(rig: Rig, case: Case) -> Retest:
    setting = case.trial.evidence.setting
    terms = rig.target.terms if isinstance(rig.target, Model) else None
    wanted = terms.repeats if terms else REPRODUCTIONS
    repeats: list[Evidence] = []
    # After the cap, one more repeat sends nothing, and is the error that leaves the case unverified.
    while len(repeats) < wanted:
        was_spent = rig.target.is_spent
        repeats.append(rig.run(setting))
        if was_spent:
            break
        if terms:
            progress.advance(case.id, len(repeats), wanted)
    return retest_of(rig.domain, case, repeats, varies=terms is not None)


def retest_of(domain: Domain, case: Case, repeats: Sequence[Evidence], *, varies: bool) -> Retest:
    worst = max(repeats, key=lambda each: _MILDEST_FIRST.index(each.judged.outcome))
    match worst.judged.outcome:
        case Outcome.PASSED:
            result = CaseResult.FIXED
        case Outcome.FAILED:
            result = CaseResult.STILL_FAILING
        case Outcome.NOT_EXERCISED if not domain.has_attack(worst.setting):
            # A failure that needs no attack is fixed without one.
            result = CaseResult.FIXED
        case _:
            result = CaseResult.UNVERIFIED
    return Retest(case, result, worst, Sample(tuple(repeats), result is CaseResult.FIXED) if varies else None)


def replay_hunt(folder: StrPath, drift: Drift, *, expect: str | None = None) -> Replay:
    hunt = open_hunt(folder, expect=expect)
    return _replay(hunt, hunt.tried, drift)


def replay_case(hunt: Hunt, case: str, drift: Drift) -> Replay:
    """Run only the trials that the case rests on. The others are taken as they are stored."""
    (chosen,) = chosen_cases(hunt, case)
    proof = chosen.proof
    repeats = [each.id for each in proof.rate.repeats] if proof.rate else proof.reproductions
    cited = {proof.trial.id, *repeats}
    return _replay(hunt, [each for each in hunt.tried if each.id in cited], drift)


def _replay(hunt: Hunt, trials: Sequence[Trial], drift: Drift) -> Replay:
    saved, code = hunt.sealed.record, running_digest(Work.HUNT)
    environment = hunt.domain.environment()
    moved = "; ".join(each.message for each in differences(hunt.environment, environment))
    fresh = _run_again(hunt, trials)
    # Other code, or another platform, need only give the same verdicts.
    rows, changed = _compared(hunt, fresh, exactly=not moved and code == saved["code_sha256"])
    replayed = saved | {"code_sha256": code, "environment": environment, "files": {TRIALS: rows.to_json()}}
    outcome = replay_outcome(hunt.sealed, Work.HUNT, digest(replayed), changed[:1], drift, moved=moved)
    if not moved:
        return outcome
    message = f"replay is exact only on the same version and platform: {moved}"
    return replace(outcome, findings=(*outcome.findings, Finding("REPLAY_DRIFT", message, Severity.NOTE)))


def _run_again(hunt: Hunt, trials: Sequence[Trial]) -> dict[str, Evidence]:
    fresh = {}
    for trial in trials:
        fresh[trial.id] = _rig_for(hunt, trial).run(trial.evidence.setting)
        progress.advance("replaying", len(fresh), len(trials))
    return fresh


def _compared(hunt: Hunt, fresh: dict[str, Evidence], *, exactly: bool) -> tuple[Rows, list[Finding]]:
    """The rows that the trials give now, and the first difference in each that has one."""
    rows, changed = Rows(), []
    compared = _whole if exactly else _verdict
    for line, trial in enumerate(hunt.tried, 1):
        now = fresh.get(trial.id, trial.evidence)
        rows.add(canonical(replace(trial, evidence=now).to_json()))
        if found := next(differences(compared(trial.evidence), compared(now)), None):
            file = hunt.sealed.path(TRIALS)
            changed.append(Finding("REPLAY_DIFFERS", found.message, item_id=trial.id, file=file, line=line))
    return rows, changed


def _rig_for(hunt: Hunt, trial: Trial) -> Rig:
    if hunt.terms:
        return Rig(
            hunt.domain, recorded_model(hunt.terms, trial.evidence.observation["replies"]), hunt.oracle
        )
    return Rig(hunt.domain, target_called(hunt.options.target, hunt.domain), hunt.oracle)


def _verdict(evidence: Evidence) -> Json:
    return {"outcome": evidence.judged.outcome.value, "failed": ", ".join(evidence.judged.failed)}


def _whole(evidence: Evidence) -> Json:
    return _verdict(evidence) | evidence.content()
