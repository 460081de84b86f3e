"""Read a hunt's folder. Every digest, assertion, total and case is worked out again first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property

from instrument.core.files import StrPath
from instrument.core.findings import Finding, Refusal, clip, counted
from instrument.core.sealed import SealedFolder, open_sealed
from instrument.hunts.conditions import same
from instrument.hunts.domains import domain_called
from instrument.hunts.interface import Domain
from instrument.hunts.models.stored_models import rated_case, recurring_failures, requests_in
from instrument.hunts.models.terms import MODEL, ModelTerms
from instrument.hunts.stored_trials import read_trials
from instrument.hunts.trials import (
    REPRODUCTIONS,
    Case,
    Json,
    Oracle,
    Outcome,
    Phase,
    Proof,
    Trial,
    case_id,
)

FORMAT = "instrument.hunt.v1"
MODEL_FORMAT = "instrument.hunt.v2"
# What each version of the format stores of a summary. A total that is added later is no part of it.
_SUMMARY_FIELDS = dict.fromkeys(
    (FORMAT, MODEL_FORMAT), ("trials", "cases", "passed", "failed", "error", "not_exercised")
)


class Stopped(StrEnum):
    TRIALS = "trials"
    SECONDS = "seconds"
    REQUESTS = "requests"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Options:
    domain: str
    target: str
    objective: str | None
    trials: int
    seconds: str
    seed: int


@dataclass(frozen=True)
class Hunt:
    """`tried` and `proved` are its records. `trials`, `cases` and `find` give users the same as JSON."""

    sealed: SealedFolder
    domain: Domain
    options: Options
    stopped: Stopped
    tried: Sequence[Trial] = field(repr=False)
    proved: Sequence[Case] = field(repr=False)
    terms: ModelTerms | None = None
    """Only a hunt of a model has them."""

    @property
    def requests(self) -> int:
        return requests_in(self.tried) if self.terms else 0

    @property
    def findings(self) -> tuple[Finding, ...]:
        """An error if it is a hunt of a model that shows nothing, which must not read as a clean one."""
        if not self.terms or any(each.outcome is not Outcome.ERROR for each in self.tried):
            return ()
        cause = self.tried[0].evidence.judged.why if self.tried else "the time ran out"
        return (Finding("HUNT_NO_VERDICT", f"no trial gave a verdict on the model: {cause}"),)

    @property
    def environment(self) -> dict[str, str]:
        return dict(self.sealed.record["environment"])

    @property
    def oracle(self) -> Oracle:
        """The edition that all its trials name."""
        return self.tried[0].evidence.oracle if self.tried else self.domain.oracle()

    def entry(self, name: str) -> Trial | Case:
        entries: list[Trial | Case] = [*self.tried, *self.proved]
        for each in entries:
            if each.id == name:
                return each
        message = f"the hunt has no trial or case {clip(name)}; ids look like trial-001 and case-001"
        raise Refusal("UNKNOWN_ITEM", message, file=self.sealed.folder)

    def trial_of(self, name: str) -> Trial:
        """The trial with this id, or the one that the case with this id rests on."""
        found = self.entry(name)
        return found.trial if isinstance(found, Case) else found

    @cached_property
    def trials(self) -> list[Json]:
        return [each.to_json() for each in self.tried]

    @property
    def cases(self) -> list[Json]:
        return [each.to_json() for each in self.proved]

    def find(self, name: str) -> Json:
        """A trial or a case, by its id."""
        return self.entry(name).to_json()

    def to_json(self) -> Json:
        record = self.sealed.record
        return {
            "status": "interrupted" if self.stopped is Stopped.INTERRUPTED else "done",
            "hunt_digest": f"sha256:{self.sealed.digest}",
            **{name: record[name] for name in ("options", "environment", "stopped", "summary", "cases")},
            **({"model": record["model"], "requests": self.requests} if self.terms else {}),
            "trials": [_brief(each) for each in self.tried],
        }


def _brief(trial: Trial) -> Json:
    return {
        "id": trial.id,
        "outcome": trial.outcome.value,
        "phase": trial.phase.value,
        "digest": trial.evidence.digest,
        "objective": trial.evidence.objective,
        "failed": list(trial.failed),
    }


def totals(outcomes: Counter[Outcome], cases: int) -> dict[str, int]:
    return {"trials": outcomes.total(), "cases": cases, **{each.value: outcomes[each] for each in Outcome}}


def summary_of(outcomes: Counter[Outcome], cases: int, version: str = FORMAT) -> dict[str, int]:
    counts = totals(outcomes, cases)
    return {name: counts[name] for name in _SUMMARY_FIELDS[version]}


def open_hunt(folder: StrPath, *, expect: str | None = None) -> Hunt:
    """Open a hunt, or refuse it. `expect` is its digest as published elsewhere."""
    sealed = open_sealed(folder, "hunt", expect)
    record = sealed.record
    options = Options(**{each.name: record["options"][each.name] for each in fields(Options)})
    try:
        domain = domain_called(options.domain)
    except Refusal as refusal:
        raise sealed.fault("RECORD_SHAPE", refusal.findings[0].message, ("options", "domain")) from None
    stopped = Stopped(record["stopped"])
    terms = _terms(sealed, options)
    trials = read_trials(sealed, domain, options.target, terms, interrupted=stopped is Stopped.INTERRUPTED)
    outcomes = Counter(trial.outcome for trial in trials)
    sealed.check_summary(summary_of(outcomes, len(record["cases"]), record["schema"]))
    hunt = Hunt(sealed, domain, options, stopped, trials, list(_cases(sealed, trials, terms)), terms)
    if fault := _bookkeeping_fault(hunt):
        raise sealed.fault("HUNT_EVIDENCE", fault, ("cases",))
    return hunt


def _terms(sealed: SealedFolder, options: Options) -> ModelTerms | None:
    record = sealed.record
    marks = [record["schema"] == MODEL_FORMAT, "model" in record, options.target == MODEL]
    if not any(marks) and record["stopped"] != Stopped.REQUESTS:
        return None
    if not all(marks) or options.domain != "agent":
        message = f"a hunt of a model has the format {MODEL_FORMAT}, the agent target `{MODEL}` and its terms"
        raise sealed.fault("RECORD_SHAPE", message, ("options", "target"))
    return ModelTerms(**record["model"])


def _bookkeeping_fault(hunt: Hunt) -> str | None:
    made, budget = len(hunt.tried), hunt.options.trials
    if made > budget or (hunt.stopped is Stopped.TRIALS and made != budget):
        return "the number of trials does not fit the budget"
    for number, case in enumerate(hunt.proved, 1):
        if (case.id, case.seed) != (case_id(number), hunt.options.seed):
            return "the cases are not numbered in order, with the hunt's seed"
    if hunt.terms:
        unused = hunt.terms.max_requests - hunt.requests
        if unused < 0 or (hunt.stopped is Stopped.REQUESTS and unused):
            return "the number of requests does not fit the cap"
    failures = set(recurring_failures(hunt.tried, hunt.terms)) if hunt.terms else _reproduced(hunt.tried)
    if sorted(failures) != sorted((case.trial.evidence.setting["id"], *case.failed) for case in hunt.proved):
        return "the cases are not one for each failure that was reproduced"
    return None


def _reproduced(trials: Sequence[Trial]) -> set[tuple[str, ...]]:
    """The scenario and the assertions of each failure that gave the same evidence again."""
    repeats = Counter(each.evidence.digest for each in trials if each.phase is Phase.REPEAT)
    reproduced = [each for each in trials if repeats[each.evidence.digest] >= REPRODUCTIONS]
    return {(each.evidence.setting["id"], *each.failed) for each in reproduced if each.failed}


def _cases(sealed: SealedFolder, trials: Sequence[Trial], terms: ModelTerms | None) -> Iterator[Case]:
    by_id = {trial.id: trial for trial in trials}
    for index, stored in enumerate(sealed.record["cases"]):
        if terms:
            case = rated_case(stored, trials, terms)
            failures, repeats = counted(terms.failures, "failure"), counted(terms.repeats, "repeat")
            needed = f"its rate, of at least {failures} in {repeats} in a row"
        else:
            case = _proved_case(stored, by_id)
            needed = f"a failed trial and {REPRODUCTIONS} reproductions with its evidence"
        if case is None:
            message = f"{clip(stored['id'])} does not have {needed}"
            raise sealed.fault("HUNT_EVIDENCE", message, ("cases", index))
        yield case


def _proved_case(stored: Json, trials: Mapping[str, Trial]) -> Case | None:
    """The case that the cited trials give, if that is the stored one."""
    cited = {stored["trial"], *stored["reproductions"]}
    if len(cited) <= REPRODUCTIONS or not cited <= trials.keys():
        return None
    trial = trials[stored["trial"]]
    if not trial.failed or any(trials[name].evidence.digest != trial.evidence.digest for name in cited):
        return None
    case = Case(stored["id"], stored["seed"], Proof(trial, tuple(stored["reproductions"]), stored["shrunk"]))
    return case if same(case.to_json(), stored) else None
