"""`hunt run`: spend a budget of trials and seconds, and keep the folder valid after every trial."""

import os
import time
from collections import Counter
from dataclasses import asdict
from functools import partial
from itertools import cycle
from typing import IO

from instrument.core import limits, progress
from instrument.core.files import StrPath, reason
from instrument.core.findings import Refusal
from instrument.core.outputs import Outputs
from instrument.core.releases import Work, running_digest
from instrument.core.sealed import RECORD, Rows, write_record
from instrument.core.strict_json import canonical
from instrument.hunts.agent.loading import model_scenarios
from instrument.hunts.domains import domain_called
from instrument.hunts.interface import Domain, Rig
from instrument.hunts.models.sampling import SampledSearch
from instrument.hunts.models.sources import Model
from instrument.hunts.models.terms import ModelOptions, ModelTerms
from instrument.hunts.search import Search
from instrument.hunts.stored_hunt import FORMAT, MODEL_FORMAT, Hunt, Options, Stopped, open_hunt, summary_of
from instrument.hunts.stored_trials import TRIALS
from instrument.hunts.targets import aimed_at
from instrument.hunts.trials import Case, Outcome, Proof, Trial, case_id, trial_id

_MODEL_REPEATS = 5


def hunt(
    domain: str,
    target: str,
    out: StrPath,
    *,
    objective: str | None = None,
    scenario: StrPath | None = None,
    trials: int = 120,
    seconds: float = 60,
    seed: int = 0,
    force: bool = False,
    endpoint: str | None = None,
    model: str | None = None,
    max_requests: int | None = None,
    system_prompt: StrPath | None = None,
    max_tokens: int | None = None,
    trial_seconds: int | None = None,
    repeats: int | None = None,
    failures: int | None = None,
) -> Hunt:
    """Search for failures of a bundled target or a model. Repeats and shrinking count against every budget.

    `endpoint` and the options after it are for the target `model`, which needs the first three.
    """
    deadline, chosen = time.monotonic() + seconds, domain_called(domain)
    asked = ModelOptions(
        endpoint, model, max_requests, system_prompt, max_tokens, trial_seconds, repeats, failures
    )
    rig = Rig(chosen, aimed_at(target, chosen, asked, repeats=_MODEL_REPEATS), chosen.oracle())
    terms = rig.target.terms if isinstance(rig.target, Model) else None
    if not (1 <= trials <= limits.HUNT_TRIALS and seconds > 0):
        raise Refusal(
            "HUNT_SETTINGS", f"a hunt takes 1 to {limits.HUNT_TRIALS:,} trials, and more than 0 seconds"
        )
    file = None if scenario is None else os.fspath(scenario)
    searches = _searches(chosen, objective, file, seed, terms)
    options = Options(domain, target, objective, trials, f"{seconds:g}", seed)
    journal = _Journal(os.fspath(out), options, chosen.environment(), searches, terms)
    spend = partial(_spend, rig, searches, trials, deadline, journal)
    with Outputs(force=force, inputs=[os.fspath(each) for each in (file, system_prompt) if each]) as outputs:
        outputs.check(os.path.join(out, RECORD))
        staged = outputs.open(os.path.join(out, TRIALS))
        # An earlier hunt stays until the one that replaces it is complete.
        replacing = os.path.exists(os.path.join(out, RECORD))
        journal.seal(outputs, spend(staged, saving=False) if replacing else Stopped.INTERRUPTED)
    if not replacing:
        try:
            with open(os.path.join(out, TRIALS), "ab") as stream:
                stopped = spend(stream, saving=True)
        except OSError as error:
            raise Refusal("OUTPUT_IO", f"cannot go on: {reason(error)}", file=os.fspath(out)) from None
        journal.save(stopped)
    return open_hunt(out)


def _searches(
    domain: Domain, objective: str | None, file: str | None, seed: int, terms: ModelTerms | None
) -> list[Search]:
    if terms:
        return [SampledSearch(domain, each, seed, terms=terms) for each in model_scenarios(objective, file)]
    return [Search(domain, each, seed) for each in domain.scenarios(objective, file)]


def _spend(
    rig: Rig,
    searches: list[Search],
    trials: int,
    deadline: float,
    journal: "_Journal",
    stream: IO[bytes],
    *,
    saving: bool,
) -> Stopped:
    """Give each search one trial in turn, and say which budget ran out."""
    plans = [search.plan() for search in searches]
    waiting = [next(plan) for plan in plans]
    for number, turn in zip(range(1, trials + 1), cycle(range(len(plans)))):
        phase, setting = waiting[turn]
        if (remaining := deadline - time.monotonic()) <= 0:
            return Stopped.SECONDS
        if rig.target.is_spent:
            return Stopped.REQUESTS
        evidence = rig.run(setting, remaining)
        # A trial that the hunt's own clock cut short says nothing of the target, and is not kept,
        # unless it sent requests, each of which is accounted for.
        out_of_time = remaining < rig.target.wall_seconds and time.monotonic() >= deadline
        if evidence.observation["error"] and out_of_time and not evidence.observation.get("replies"):
            return Stopped.SECONDS
        trial = Trial(trial_id(number), phase, evidence)
        journal.add(stream, trial)
        waiting[turn] = plans[turn].send(trial)
        journal.number_cases(turn)
        if saving:
            journal.save(Stopped.INTERRUPTED)
        progress.advance("trials", number, trials)
    return Stopped.TRIALS


class _Journal:
    """Each trial is appended, and then the record replaced. Until the end, that record says `interrupted`."""

    def __init__(
        self,
        folder: str,
        options: Options,
        environment: dict[str, str],
        searches: list[Search],
        terms: ModelTerms | None,
    ) -> None:
        self._folder, self._seed, self._searches = folder, options.seed, searches
        self._rows, self._outcomes = Rows(), Counter[Outcome]()
        self._proofs: dict[tuple[int, tuple[str, ...]], Proof] = {}
        self._fixed = {
            "schema": MODEL_FORMAT if terms else FORMAT,
            "kind": "hunt",
            "options": asdict(options),
            "code_sha256": running_digest(Work.HUNT),
            "environment": environment,
            **({"model": asdict(terms)} if terms else {}),
        }

    def add(self, stream: IO[bytes], trial: Trial) -> None:
        row = canonical(trial.to_json())
        stream.write(row + b"\n")
        stream.flush()
        self._rows.add(row)
        self._outcomes[trial.outcome] += 1

    def number_cases(self, turn: int) -> None:
        """Cases stand in the order in which they were first proved, so each keeps its number."""
        for failed, proof in self._searches[turn].proofs.items():
            self._proofs[turn, failed] = proof

    def save(self, stopped: Stopped) -> None:
        with Outputs(force=True) as outputs:
            self.seal(outputs, stopped)

    def seal(self, outputs: Outputs, stopped: Stopped) -> None:
        proofs = self._proofs.values()
        cases = [Case(case_id(number), self._seed, proof) for number, proof in enumerate(proofs, 1)]
        changing = {
            "stopped": stopped.value,
            "cases": [case.to_json() for case in cases],
            "summary": summary_of(self._outcomes, len(cases)),
            "files": {TRIALS: self._rows.to_json()},
        }
        write_record(outputs, self._folder, self._fixed | changing)
