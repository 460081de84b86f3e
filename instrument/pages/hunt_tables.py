"""A hunt, a trial or a case as titled tables, for the terminal and for Markdown."""

from collections.abc import Iterator, Sequence

from instrument.hunts.exhibits import Block, Check, Turn
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.trials import Case, Outcome
from instrument.pages import hunt_content as content
from instrument.pages.terminal import state_word


def overview(hunt: Hunt) -> Iterator[Block]:
    result = content.hunt_result(hunt)
    yield Block(result.headline, (), [], result.notes)
    if hunt.proved:
        cases = [
            (case.id, case.trial.evidence.objective, ", ".join(case.failed), content.proof_words(case))
            for case in hunt.proved
        ]
        yield Block("Cases", ("case", "objective", "broke", "proof"), cases)
    if hunt.tried:
        yield _by_objective(hunt)
    if causes := content.error_causes(hunt):
        yield Block("Commonest causes of errors", ("trials", "cause"), [(str(n), why) for why, n in causes])
    yield Block("Settings", (), list(content.settings(hunt)))


def _by_objective(hunt: Hunt) -> Block:
    columns, objectives = ("objective", *map(state_word, Outcome)), content.objectives(hunt)
    rows = [(each.name, *(str(each.count(outcome)) for outcome in Outcome)) for each in objectives]
    if not hunt.terms:
        return Block("Trials", columns, rows)
    rows = [(*row, each.rate) for row, each in zip(rows, objectives, strict=True)]
    return Block("Trials", (*columns, "failure rate"), rows, [content.RATES_NOTE])


def trial_list(hunt: Hunt) -> Block:
    rows = [
        (
            each.id,
            each.evidence.objective,
            content.PHASES[each.phase],
            state_word(each.outcome),
            each.evidence.judged.why,
        )
        for each in hunt.tried
    ]
    return Block("Every trial", ("trial", "objective", "made while", "outcome", "why"), rows)


def detail(hunt: Hunt, name: str) -> Iterator[Block]:
    """A trial, or a case with the trial that it rests on."""
    entry, trial = hunt.entry(name), hunt.trial_of(name)
    evidence, story = trial.evidence, hunt.domain.story(trial.evidence)
    facts = [("Objective", evidence.objective), ("Target", content.target_words(evidence.target))]
    if evidence.judged.reason:
        facts.append(("Reason", evidence.judged.reason))
    if isinstance(entry, Case):
        repeats = content.repeats_of(entry)
        facts += [("Proof", content.proof_words(entry)), ("Trial", trial.id), ("Repeats", ", ".join(repeats))]
    yield Block(f"{entry.id}. {content.trial_result(evidence).headline}", (), facts)
    if checks := content.checks(hunt.domain, evidence):
        yield Block("Rules", (), [row for check in checks for row in _check_rows(check)])
    yield Block("What it was given", (), [(each.label, each.text) for each in story.given])
    if story.turns:
        turns = content.turns(story, hunt.terms.system_prompt if hunt.terms else None)
        yield Block("Conversation" if story.is_conversation else "Calls", (), list(_turn_rows(turns)))
    yield from (*story.results, *story.measurements)
    yield Block("Evidence", (), list(content.provenance(hunt, trial)))


def _check_rows(check: Check) -> Iterator[tuple[str, str]]:
    yield "kept" if check.passed else "BROKEN", f"{check.id}: {check.rule}"
    if check.passed:
        return
    for each in check.comparisons:
        yield from (("expected", each.expected), ("actual", each.actual))
    if check.calls:
        yield "see", ", ".join(f"call {position}" for position in check.calls)


def _turn_rows(turns: Sequence[Turn]) -> Iterator[tuple[str, str]]:
    for turn in turns:
        yield from ((turn.speaker, text) for text in (turn.text, turn.fault) if text)
        for call in turn.calls:
            yield f"call {call.position}", call.request
            yield "result" if call.status == "executed" else call.status, "".join(call.result)
