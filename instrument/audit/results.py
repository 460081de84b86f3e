"""What an audit found."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from instrument.audit.checks.overlaps import OTHER_NUMBERS
from instrument.core.findings import Finding, Severity
from instrument.datasets.entries import Source
from instrument.datasets.row_verdicts import Outcome, gravity

MEANING = "verified means that the arithmetic supports the key, not that the arithmetic fits the question"


class Cause(NamedTuple):
    """What findings have in common when they are shown together."""

    severity: Severity
    code: str
    detail: str = ""


def cause_of(finding: Finding) -> Cause:
    other_numbers = finding.code == "ITEM_OVERLAP" and finding.message.startswith(OTHER_NUMBERS)
    return Cause(finding.severity, finding.code, OTHER_NUMBERS if other_numbers else "")


def is_remark(finding: Finding) -> bool:
    """A note that has no bearing on its row's verdict, and so needs no waiver."""
    return finding.severity is Severity.NOTE and finding.code in ("ITEM_REPEATED", "OPTION_REPEATED")


@dataclass(frozen=True, slots=True)
class AuditedRow:
    id: str
    file: str
    line: int | None
    outcome: Outcome
    findings: tuple[Finding, ...]
    texts: Mapping[str, str]
    """The row's question, expression and key, as far as it has them, cut short for display."""
    row_sha256: str | None
    """Set if the row has findings."""
    waived: bool
    """Every finding of the row is waived."""
    waivers: Mapping[int, str]
    """The reason, perhaps empty, for each waived finding, by its index in `findings`."""

    def to_json(self) -> dict[str, Any]:
        place = {"id": self.id, "file": self.file, "line": self.line}
        verdict = {"verdict": self.outcome.value, "waived": self.waived, "texts": dict(self.texts)}
        return place | verdict | {"findings": [each.to_json() for each in self.findings]}


@dataclass(frozen=True)
class Audit:
    """`rows` has the first rows of each verdict, up to the cap; the counts cover every row."""

    status: str
    sources: tuple[Source, ...]
    counts: Mapping[Outcome, int]
    totals: Mapping[str, int]
    """Further counts: calculations checked, claims passed as rounded, rows waived, and any outputs read."""
    rows: tuple[AuditedRow, ...]
    general: tuple[Finding, ...]
    """Findings about a file or the run, not about a row."""
    cause: Finding | None
    """The first finding that made the audit fail."""
    strict: bool
    pairs: Mapping[str, int]
    """How many tests were read as `literal` pairs and how many `skipped`; empty if no row is a suite."""
    causes: Mapping[Cause, int]
    """How many rows have a finding of each cause that is not waived."""
    awaiting_review: int
    """How many rows are up for review and not waived."""

    @property
    def items(self) -> int:
        return sum(self.counts.values())

    @property
    def findings(self) -> tuple[Finding, ...]:
        found = [*self.general, *(finding for row in self.rows for finding in row.findings)]
        return tuple(sorted(found, key=gravity))

    @property
    def layout(self) -> str | None:
        """The one that all the files have, or "mixed". None if no file could be read."""
        names = {source.layout.name for source in self.sources}
        if len(names) > 1:
            return "mixed"
        return names.pop() if names else None

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            **({"code": self.cause.code, "item_id": self.cause.item_id} if self.cause else {}),
            "format": self.layout,
            "files": [source.to_json() for source in self.sources],
            "items": self.items,
            "counts": {outcome.value: count for outcome, count in self.counts.items()},
            **self.totals,
            **({"pairs": dict(self.pairs)} if self.pairs else {}),
            "causes": [{**cause._asdict(), "items": count} for cause, count in self.causes.items()],
            "meaning": MEANING,
            "findings": [finding.to_json() for finding in self.findings],
        }
