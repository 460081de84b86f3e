"""What a report says, in one shape for the terminal, Markdown and HTML. Nothing here is escaped yet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from instrument.core.findings import Finding, counted
from instrument.pages.run_tables import Table, accuracy_table, difficulty_table, slice_table, states_table
from instrument.pages.terminal import state_word
from instrument.runs.model import State
from instrument.runs.run_report import PublishedReport, RunReport

Json = dict[str, Any]
FLAGS = {
    "disagreement": "attempts disagree",
    "differs": "differs from harness",
    "step": "wrong step",
    "repeated": "repeated row",
}


@dataclass(frozen=True)
class Card:
    """One attempt, or one disputed key."""

    id: str
    state: str
    flags: list[str]
    fields: dict[str, str]
    span: tuple[int, int] | None = None
    """What was read in the response."""


@dataclass(frozen=True)
class Content:
    overview: Json
    facts: list[tuple[str, str]]
    states: dict[str, int]
    cards: Iterator[Card]
    flags: dict[str, int] = field(default_factory=dict)
    """Counts of items for a disagreement, and of attempts otherwise."""
    tables: list[Table] = field(default_factory=list)
    difficulty: Table | None = None
    findings: list[Finding] = field(default_factory=list)
    disputed: list[Card] = field(default_factory=list)

    def disputes_note(self, listed: int) -> str:
        return disputes_note(self.overview["disputed_keys"]["count"], listed)

    @property
    def totals(self) -> str:
        states = ", ".join(f"{count:,} {state_word(state)}" for state, count in self.states.items() if count)
        return f"{counted(self.overview['summary']['attempt_count'], 'attempt')}: {states}"

    @property
    def decision(self) -> str:
        status = self.overview["human_decision"]["status"]
        return f"A person's decision is {status}. This report selects no attempt, and changes no project."


def content(report: RunReport | PublishedReport) -> Content:
    return _ours(report) if isinstance(report, RunReport) else _published(report.document)


def _ours(report: RunReport) -> Content:
    overview = report.overview()
    workers, counts, options = overview["workers"], overview["counts"], overview["options"]
    facts = [
        ("run", overview["run_digest"]),
        *_files(options),
        ("items", f"{counts['items']:,}, of which {counts['items_with_disagreement']:,} with disagreement"),
        *((name.replace("_", " "), str(value)) for name, value in report.run.options.to_json().items()),
    ]
    states = {state.value: sum(each[state] for each in workers.values()) for state in State}
    flags = flag_counts(counts)
    tables = [accuracy_table(workers), states_table(workers, states)]
    tables += [slice_table(report.slices)] if report.slices else []
    is_repeated = report.slices is not None and report.slices.field == "difficulty"
    difficulty = None if is_repeated else difficulty_table(workers)
    disputed = list(map(dispute_card, overview["disputed_keys"]["items"]))
    cards = map(attempt_card, report.attempts())
    return Content(overview, facts, states, cards, flags, tables, difficulty, report.findings, disputed)


def flag_counts(counts: Json) -> dict[str, int]:
    names = ("items_with_disagreement", "harness_differs", "wrong_step", "repeated")
    return {flag: counts[name] for flag, name in zip(FLAGS, names, strict=True) if counts[name]}


def disputes_note(count: int, listed: int) -> str:
    which = f"The strongest {listed:,} follow" if listed < count else "The strongest come first"
    return (
        f"On {counted(count, 'item')}, several models agree on an answer that is not the key. {which}. "
        "Models share mistakes too: this is a list for review, and changes no score."
    )


def _files(options: Json) -> list[tuple[str, str]]:
    """A run from before names were stored has only the formats."""
    bank = ", ".join(f"{name} {text}" for name, text in options["bank"].items())
    responses = ", ".join(options["responses"])
    if files := options.get("files"):
        bank = f"{files['bank'] or 'in the responses'} ({bank})"
        responses = f"{', '.join(files['responses'])} ({', '.join(dict.fromkeys(options['responses']))})"
    return [("keys", bank), ("responses", responses)]


def dispute_card(row: Json) -> Card:
    fields = {
        "question": row["question"],
        "key": row["key"],
        "answer": row["answer"],
        "given by": ", ".join(row["workers"]),
        "key from": ", ".join(row["workers_for_key"]) or None,
        "solution": "ends in this answer too" if row["in_solution"] else None,
        "strength": f"{row['strength']:.1f}",
    }
    return Card(row["item_id"], "disputed", [], _present(fields))


def _present(fields: dict[str, Any]) -> dict[str, str]:
    return {name: str(value) for name, value in fields.items() if value is not None}


def attempt_card(row: Json) -> Card:
    step = row["first_wrong_step"]
    marks = (row["item_disagreement"], row["harness_differs"], step, row["repeated"])
    unread = row["evidence_state"] == State.RESULT_MANIFEST_ERROR and row["line"]
    fields = {
        "item": row["item_id"],
        "model": row["worker"]["id"],
        "question": row["question"],
        "options": row["choices"] and _lettered(row["choices"]),
        "key": row["key"],
        "answer": row["answer"],
        "reason": row["verifier"] and row["verifier"]["reason"],
        "error": row["error"],
        "place": f"line {row['line']} of response file {row['source']}" if unread else None,
        "harness": {True: "correct", False: "incorrect", None: None}[row["harness_correct"]],
        "wrong step": step and f"step {step['position']}, {step['text']}: {step['message']}",
        "response": row["response"],
    }
    flags = [flag for flag, mark in zip(FLAGS, marks, strict=True) if mark]
    span = row["verifier"] and row["verifier"]["span"]
    return Card(row["attempt_id"], row["evidence_state"], flags, _present(fields), span and tuple(span))


def _lettered(choices: list[str]) -> str:
    labels = ascii_uppercase if len(choices) <= len(ascii_uppercase) else range(1, len(choices) + 1)
    return "\n".join(f"({label}) {text}" for label, text in zip(labels, choices, strict=False))


def _published(document: Json) -> Content:
    attempts, unit = document["attempts"], document["work_unit"]
    facts = [
        ("run", document["run_id"]),
        ("digest", document["source_run_digest"]),
        ("work unit", f"{unit['id']}, version {unit['version']}, {unit['digest']}"),
        ("attempts", "disagree" if document["summary"]["verification_disagreement"] else "do not disagree"),
    ]
    states = {state.value: sum(row["evidence_state"] == state for row in attempts) for state in State}
    return Content(document, facts, states, map(_published_card, attempts))


def _published_card(row: Json) -> Card:
    worker, verifier = row["worker"] or {}, row["verifier"] or {}
    checks = ", ".join(
        f"{check.get('id', '(unnamed)')} {check.get('status', '(no status)')}"
        for check in verifier.get("checks", ())
    )
    fields = {
        "worker": worker.get("id"),
        "status": worker.get("status"),
        "result": worker.get("result_manifest_digest"),
        "verifier": verifier.get("id"),
        "advice": verifier.get("recommendation"),
        "checks": checks or None,
        "error": row["error"],
    }
    return Card(row["attempt_id"], row["evidence_state"], [], _present(fields))
