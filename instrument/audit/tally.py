"""What an audit keeps of the rows that it has seen: every count, and the first rows of each kind."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from instrument.audit.results import AuditedRow, Cause, cause_of, is_remark
from instrument.audit.waivers import Waivers
from instrument.core import limits
from instrument.core.findings import Finding, Severity, clip, counted
from instrument.datasets.entries import Entry
from instrument.datasets.row_verdicts import Outcome, RowVerdict, gravity

_SHOWN_CHARACTERS = 1_500


class _Placed(NamedTuple):
    """A finding with its place."""

    finding: Finding
    waiver: str | None
    """The reason for which it is waived, perhaps empty. None if it is not waived."""


@dataclass
class Tally:
    waivers: Waivers
    strict: bool
    waiving_all: bool
    counts: Counter[Outcome] = field(default_factory=lambda: Counter(dict.fromkeys(Outcome, 0)))
    totals: Counter[str] = field(default_factory=lambda: Counter(calculations=0, rounded=0, waived=0))
    kept: Counter[tuple[Outcome, bool, bool]] = field(default_factory=Counter)
    rows: list[AuditedRow] = field(default_factory=list)
    to_waive: list[tuple[str, Finding]] = field(default_factory=list)
    cause: Finding | None = None
    dropped: int = 0
    on_files: list[Finding] = field(default_factory=list)
    causes: Counter[Cause] = field(default_factory=Counter)
    awaiting_review: int = 0
    judged: int = 0
    """How many rows got a verdict from their own calculation or tests."""
    parsed_files: list[str] = field(default_factory=list)
    """Those on which only the checks for any data set ran."""
    pairs: Counter[str] = field(default_factory=Counter)
    idle_files: list[Finding] = field(default_factory=list)
    """A note on each file in which nothing could be checked."""

    def add(self, file: str, entry: Entry, verdict: RowVerdict) -> None:
        outcome = verdict.outcome
        self._count(outcome, verdict)
        row_sha256 = entry.digest if verdict.findings else None
        placed = self._placed(file, entry, verdict, row_sha256) if row_sha256 else []
        unwaived = [each.finding for each in placed if each.waiver is None]
        waived = len(unwaived) < len(placed) and all(map(is_remark, unwaived))
        self.totals["waived"] += waived
        if unwaived:
            self.causes.update(list(dict.fromkeys(map(cause_of, _telling(unwaived, outcome)))))
            self.awaiting_review += outcome is Outcome.REVIEW and not waived
        # Rows with a remark have room of their own, or a file's unchecked rows would crowd them out.
        kind = outcome, waived, any(map(is_remark, unwaived))
        if self.kept[kind] < limits.AUDIT_ROWS:
            self.kept[kind] += 1
            self.rows.append(_listed(file, entry, outcome, placed, row_sha256, waived))
        elif placed:
            self.dropped += 1

    def fail_on(self, finding: Finding) -> None:
        """Make `finding` the cause of failure, unless an error is the cause already."""
        if self.cause is None or self.cause.severity is not Severity.ERROR:
            self.cause = finding

    def _count(self, outcome: Outcome, verdict: RowVerdict) -> None:
        self.counts[outcome] += 1
        self.totals["calculations"] += verdict.calculations
        self.totals["rounded"] += verdict.rounded
        if pairs := verdict.pairs:
            self.pairs.update(literal=pairs.literal, skipped=pairs.skipped)
            if pairs.outputs is not None:
                self.totals["outputs_read"] += pairs.outputs

    def _placed(self, file: str, entry: Entry, verdict: RowVerdict, digest: str) -> list[_Placed]:
        placed = []
        for each in verdict.findings:
            finding = replace(
                each, item_id=clip(entry.id, 200), file=file, line=entry.line, column=None, excerpt=None
            )
            reason = self.waivers.spend(digest, finding.code)
            if self.waiving_all:
                self.to_waive.append((digest, finding))
                reason = reason or ""
            if reason is not None:
                finding = replace(finding, severity=Severity.NOTE, message=f"waived: {finding.message}")
            elif finding.severity is Severity.ERROR:
                self.fail_on(finding)
            elif self.strict and verdict.outcome is not Outcome.VERIFIED and not is_remark(finding):
                self.cause = self.cause or finding
            placed.append(_Placed(finding, reason))
        return placed


def _telling(findings: list[Finding], outcome: Outcome) -> list[Finding]:
    """Without the reasons for `unchecked` of a row that has another verdict."""
    if outcome is Outcome.UNCHECKED:
        return findings
    return [each for each in findings if each.severity is not Severity.NOTE or is_remark(each)]


def _listed(
    file: str, entry: Entry, outcome: Outcome, placed: list[_Placed], row_sha256: str | None, waived: bool
) -> AuditedRow:
    # The gravest come first, so that the cap never hides the finding that decided the verdict.
    shown = sorted(placed, key=lambda each: gravity(each.finding))[: limits.AUDIT_ROW_FINDINGS]
    findings = [each.finding for each in shown]
    if more := len(placed) - len(shown):
        message = f"this row has {counted(more, 'more finding')}, not listed"
        findings.append(
            Finding("TOO_MANY_FINDINGS", message, Severity.NOTE, findings[0].item_id, file, entry.line)
        )
    texts = {role: clip(text, _SHOWN_CHARACTERS) for role, text in entry.layout.shown(entry.fields).items()}
    reasons = {index: each.waiver for index, each in enumerate(shown) if each.waiver is not None}
    return AuditedRow(
        clip(entry.id, 200), file, entry.line, outcome, tuple(findings), texts, row_sha256, waived, reasons
    )
