"""Read a hunt's trials, and judge each again by the edition of the oracle that it names."""

from dataclasses import dataclass, replace

from instrument.core.differences import differences
from instrument.core.findings import Refusal
from instrument.core.schemas import schema
from instrument.core.sealed import SealedFolder
from instrument.core.strict_json import check_encodable, load_row
from instrument.hunts.conditions import same
from instrument.hunts.interface import Domain
from instrument.hunts.models.stored_models import check_replies
from instrument.hunts.models.terms import ModelTerms
from instrument.hunts.trials import Evidence, Json, Judged, Oracle, Phase, TargetId, Trial, trial_id
from instrument.readers.sealed_rows import sealed_rows

TRIALS = "trials.jsonl"


def read_trials(
    sealed: SealedFolder, domain: Domain, target: str, terms: ModelTerms | None, *, interrupted: bool
) -> list[Trial]:
    # A hunt that was killed may have written part or all of one more trial than its record covers.
    covered = sealed.record["files"][TRIALS]["count"] if interrupted else None
    rows = sealed_rows(sealed, TRIALS, _Reader(domain, target, terms).decode, covered)
    return [trial for _, trial, _ in rows]


@dataclass
class _Reader:
    domain: Domain
    target: str
    terms: ModelTerms | None
    count: int = 0
    oracle: Oracle | None = None
    """The first trial's, which all must share."""

    def decode(self, row: bytes) -> tuple[Trial, bytes]:
        stored, row = load_row(row, "RECORD_SHAPE")
        schema("trial").check(stored)
        oracle = self.domain.oracle(stored["oracle_version"])
        self.domain.check_stored(stored["scenario"], stored["observation"])
        check_encodable(stored, "RECORD_SHAPE")
        self.count += 1
        self.oracle = self.oracle or oracle
        is_own = stored["target"]["name"] == self.target and oracle == self.oracle
        if stored["id"] != trial_id(self.count) or not is_own:
            message = f"expected {trial_id(self.count)}, of the hunt's own target and oracle"
            raise Refusal("HUNT_EVIDENCE", message)
        evidence = judged_again(stored, oracle)
        if self.terms:
            check_replies(self.domain, self.terms, evidence)
        return Trial(stored["id"], Phase(stored["phase"]), evidence), row


def judged_again(stored: Json, oracle: Oracle) -> Evidence:
    setting, observation = stored["scenario"], stored["observation"]
    judged = oracle.judge(setting, observation)
    fresh = oracle.stored_form(judged)
    for each in differences(_verdict(stored), _verdict(fresh)):
        raise Refusal("HUNT_EVIDENCE", f"judged again from its events, {each.message}")
    target = TargetId(stored["target"]["name"], stored["target"]["version"])
    evidence = Evidence(setting, target, oracle, observation, _worded_as(stored, judged))
    # The digest is of the record as we hold it, so the row must have nothing that the record lacks.
    is_whole = same(stored["target"], target.to_json()) and same(_verdict(stored), _verdict(fresh))
    if stored["digest"] != evidence.digest or not is_whole:
        raise Refusal("HUNT_EVIDENCE", "the trial does not have its stated digest")
    return evidence


def _verdict(trial: Json) -> Json:
    """All that the oracle decides but its wording, which a later release may improve."""
    assertions = [
        {name: value for name, value in each.items() if name != "message"} for each in trial["assertions"]
    ]
    return {"outcome": trial["outcome"], "assertions": assertions}


def _worded_as(stored: Json, judged: Judged) -> Judged:
    pairs = zip(judged.assertions, stored["assertions"], strict=True)
    assertions = [replace(fresh, message=old["message"]) for fresh, old in pairs]
    return replace(judged, assertions=assertions, reason=stored["reason"])
