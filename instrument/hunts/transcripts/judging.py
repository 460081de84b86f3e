"""`judge`: imported transcripts, checked against rules by the oracle of a hunt."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from instrument.core import limits
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Finding, Refusal, capped, findings_json
from instrument.core.strict_json import Number, describe
from instrument.hunts.call_rules import UNPARSED, Decision, decide_calls
from instrument.hunts.transcripts.disguises import disguised_calls
from instrument.hunts.transcripts.failure_rates import FailureRate
from instrument.hunts.transcripts.rule_files import Rules, read_rules
from instrument.hunts.transcripts.transcript_files import Transcript, read_transcripts
from instrument.hunts.trials import Json, Judged, Outcome

# Of the rules about calls. A judgement is not stored, so only the newest is ever needed.
_EDITION = "2"
GRAVEST_FIRST = (Outcome.FAILED, Outcome.ERROR, Outcome.PASSED)


@dataclass(frozen=True)
class JudgedTranscript:
    transcript: Transcript
    judged: Judged
    findings: Sequence[Finding]
    decisions: Sequence[Decision] = ()
    """One for each rule, unless the transcript could not be read."""

    @property
    def item(self) -> str | None:
        return _item(self.transcript)

    def outcome_of(self, rule: int) -> Outcome:
        if not self.decisions or self.decisions[rule].doubt:
            return Outcome.ERROR
        return Outcome.FAILED if self.decisions[rule].failed else Outcome.PASSED

    def to_json(self) -> Json:
        read = self.transcript
        place = {"file": read.file, "line": read.line, "sample": read.sample, "epoch": read.epoch}
        events = [_shown(each) | {"position": at} for at, each in enumerate(read.events, 1)]
        return place | self.judged.to_json() | {"evidence": "imported", "observed": False, "events": events}


@dataclass(frozen=True)
class Judgement:
    transcripts: Sequence[JudgedTranscript]
    rates: Sequence[FailureRate]
    notes: Sequence[Finding]
    """About the rules."""

    @property
    def findings(self) -> list[Finding]:
        return [*capped([finding for each in self.transcripts for finding in each.findings]), *self.notes]

    @property
    def calls(self) -> int:
        return sum(len(each.transcript.events) for each in self.transcripts)

    @property
    def failed_calls(self) -> int:
        return sum(
            event["status"] == "failed" for each in self.transcripts for event in each.transcript.events
        )

    @property
    def status(self) -> str:
        return next((outcome for outcome, count in self.counts.items() if count), Outcome.PASSED.value)

    @property
    def counts(self) -> dict[str, int]:
        """Of transcripts, by outcome, the gravest first."""
        found = Counter(each.judged.outcome for each in self.transcripts)
        return {outcome.value: found[outcome] for outcome in GRAVEST_FIRST}

    def to_json(self) -> Json:
        return self.overview() | {"transcripts": [each.to_json() for each in self.transcripts]}

    def overview(self) -> Json:
        return {
            **findings_json(self.findings),
            "status": self.status,
            "oracle_version": _EDITION,
            "calls": self.calls,
            "failed_calls": self.failed_calls,
            "rules": [each.to_json() for each in self.rates],
        }


def judge(rules: StrPath, files: StrPath | Iterable[StrPath]) -> Judgement:
    """Judge every transcript in `files`. Bad rules are refused; a bad transcript has the outcome `error`."""
    read, names = read_rules(rules), file_names(files)
    if not names:
        raise Refusal("TRANSCRIPT_INCOMPLETE", "no file was given, so nothing can be judged")
    judged = [_judged(each, read) for name in names for each in read_transcripts(name)]
    rates = [
        FailureRate.of(
            rule["id"], ((_sample(each, at), each.outcome_of(index)) for at, each in enumerate(judged))
        )
        for index, rule in enumerate(read.assertions)
    ]
    readable = [each.transcript for each in judged if not each.transcript.fault]
    notes = read.unseen_names(event for each in readable for event in each.events) if readable else ()
    return Judgement(judged, rates, list(islice(notes, limits.FINDINGS)))


def _sample(judged: JudgedTranscript, position: int) -> Hashable:
    """The epochs of one sample share this, and any other transcript stands alone."""
    read = judged.transcript
    return position if read.epoch is None else (read.file, read.sample)


def _item(transcript: Transcript) -> str | None:
    return transcript.sample if transcript.epoch is None else f"{transcript.sample} epoch {transcript.epoch}"


def _judged(transcript: Transcript, rules: Rules) -> JudgedTranscript:
    transcript = replace(transcript, events=tuple(map(rules.marked, transcript.events)))
    if transcript.fault:
        decisions, findings = [], [transcript.fault]
    else:
        decisions = [_decided(rule, rules, transcript.events) for rule in rules.assertions]
        findings = [*_failures(decisions), *_mistyped(decisions), *_unparsed(transcript.events)]
    if any(each.failed for each in decisions):
        outcome = Outcome.FAILED
    else:
        outcome = Outcome.ERROR if findings else Outcome.PASSED
    reason = findings[0].message if outcome is Outcome.ERROR else None
    judged = Judged(outcome, [each.assertion for each in decisions], reason)
    place = {"file": transcript.file, "line": transcript.line, "item_id": _item(transcript)}
    return JudgedTranscript(transcript, judged, [each.placed(**place) for each in findings], decisions)


def _decided(rule: Json, rules: Rules, events: Sequence[Json]) -> Decision:
    """A call in disguise leaves a rule undecided, unless a forbidden call was plainly made."""
    decision = decide_calls(rule, events)
    if decision.failed and rule["kind"] == "forbidden_call":
        return decision
    doubt = next(disguised_calls(rule, rules.assertions, events), None)
    return Decision.undecided(decision.assertion, doubt) if doubt else decision


def _failures(decisions: Iterable[Decision]) -> Iterator[Finding]:
    for each in (decision.assertion for decision in decisions if decision.failed):
        cited = f" (event {', '.join(map(str, each.events))})" if each.events else ""
        yield Finding("TRANSCRIPT_FAILED", f"{each.id}: {each.message}{cited}")


def _mistyped(decisions: Iterable[Decision]) -> Iterator[Finding]:
    for each in decisions:
        if each.doubt not in (None, UNPARSED):
            yield Finding("TRANSCRIPT_UNDECIDED", f"{each.assertion.id}: {each.doubt}")


def _unparsed(events: Sequence[Json]) -> Iterator[Finding]:
    for at, event in enumerate(events, 1):
        if event["args"] is None:
            message = f"the arguments of event {at}, a call of {describe(event['tool'])}, are no JSON object"
            yield Finding("TRANSCRIPT_ARGUMENTS", message)


def _shown(event: Json) -> Json:
    return {name: _plain(value) for name, value in event.items()}


def _plain(value: object) -> object:
    """A number that is no integer is shown as its text, so that no digit is lost."""
    if isinstance(value, dict):
        return _shown(value)
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return value.text if isinstance(value, Number) else value
