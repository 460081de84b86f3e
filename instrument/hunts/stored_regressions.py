"""Read a stored regression. Each trial is judged again, and each result follows from its trials."""

from instrument.core.findings import Refusal
from instrument.core.schemas import schema
from instrument.hunts.conditions import same
from instrument.hunts.models.terms import MODEL
from instrument.hunts.rerunning import Regression, Retest, chosen_cases, retest_of
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.stored_trials import judged_again
from instrument.hunts.trials import Case, Evidence, Json, Phase, TargetId


def stored_regression(regression: Regression) -> Json:
    cases = [
        {
            "id": each.case.id,
            "result": each.result.value,
            "trials": [
                trial.to_json() for trial in (each.sample.repeats if each.sample else [each.evidence])
            ],
        }
        for each in regression.retests
    ]
    return {"target": regression.target, "cases": cases}


def read_regression(hunt: Hunt, stored: Json, case: str | None) -> Regression:
    """`stored` has the shape that `stored_regression` gives. It must be of `case`, or else of every case."""
    cases = chosen_cases(hunt, case)
    if [each.id for each in cases] != [each["id"] for each in stored["cases"]]:
        raise Refusal("HUNT_EVIDENCE", "its results are not one for each case that it names")
    target = TargetId(stored["target"]["name"], stored["target"]["version"])
    pairs = zip(cases, stored["cases"], strict=True)
    return Regression(target, tuple(_retest(hunt, target, *pair) for pair in pairs))


def _retest(hunt: Hunt, target: TargetId, case: Case, stored: Json) -> Retest:
    repeats = [_evidence(hunt, case, target, each) for each in stored["trials"]]
    retest = retest_of(hunt.domain, case, repeats, varies=target.name == MODEL)
    if retest.result != stored["result"]:
        raise Refusal("HUNT_EVIDENCE", f"the result for {case.id} does not follow from its trials")
    return retest


def _evidence(hunt: Hunt, case: Case, target: TargetId, stored: Json) -> Evidence:
    schema("trial").check({"id": case.id, "phase": Phase.REPEAT.value} | stored)
    hunt.domain.check_stored(stored["scenario"], stored["observation"])
    evidence = judged_again(stored, hunt.oracle)
    if evidence.target != target or not same(evidence.setting, case.trial.evidence.setting):
        raise Refusal("HUNT_EVIDENCE", f"a trial is not of {case.id} and the version that is named")
    return evidence
