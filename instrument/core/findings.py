"""The one way to say that something is wrong: a finding, and the exception that carries findings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from instrument.core import limits

Pointer = tuple[str | int, ...]
"""The keys and indexes that lead to a value in a JSON document."""


class Severity(StrEnum):
    ERROR = "error"
    REVIEW = "review"
    NOTE = "note"


@dataclass(frozen=True, slots=True)
class Finding:
    """One coded fault or remark. `line` and `column` count from 1."""

    code: str
    message: str
    severity: Severity = Severity.ERROR
    item_id: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None
    excerpt: str | None = None
    """The text of `line`, for a caret to point into."""
    pointer: Pointer = ()
    own_fault: bool = False
    """The tool is at fault, not the input."""
    working: tuple[str, ...] = ()
    """The steps that show the fault."""
    within: int = 0
    """How far into the text at `pointer` the fault is."""

    def placed(self, **place: Any) -> Self:
        """Fill in the parts of the place that are still unknown."""
        return replace(self, **{name: value for name, value in place.items() if getattr(self, name) is None})

    def on_line(self, line: int) -> Self:
        """Move a finding about a one-line text to that line's number in its file."""
        return replace(self, line=line)

    def to_json(self) -> dict[str, Any]:
        row = {
            "code": self.code,
            "severity": self.severity.value,
            "item_id": self.item_id,
            "file": self.file,
            "line": self.line,
            "message": self.message,
        }
        extras = {"column": self.column, "working": list(self.working)}
        return row | {name: value for name, value in extras.items() if value}


class Refusal(Exception):
    """Input was refused. `findings` holds at least one error, and `code` is that of the first."""

    def __init__(self, code: str, message: str, **place: Any) -> None:
        super().__init__(code, message)
        self.findings: tuple[Finding, ...] = (Finding(code, message, **place),)

    @classmethod
    def of(cls, findings: Iterable[Finding]) -> Self:
        ordered = errors_first(findings)
        refusal = cls(ordered[0].code, ordered[0].message)
        refusal.findings = ordered
        return refusal

    @property
    def code(self) -> str:
        return self.findings[0].code

    def placed(self, **place: Any) -> Self:
        return self.of(finding.placed(**place) for finding in self.findings)

    def to_json(self) -> dict[str, Any]:
        return refusal_json(self.findings)

    def __str__(self) -> str:
        return f"{self.code}: {self.findings[0].message}"

    def __reduce__(self) -> tuple[Any, ...]:
        return self.of, (self.findings,)


def errors_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: finding.severity is not Severity.ERROR))


def capped(findings: Sequence[Finding], cap: int = limits.FINDINGS) -> list[Finding]:
    """At most `cap` findings, and a note if there were more."""
    if len(findings) <= cap:
        return list(findings)
    return [
        *findings[:cap],
        Finding("TOO_MANY_FINDINGS", f"there are more than these {cap:,}", Severity.NOTE),
    ]


def has_error(findings: Iterable[Finding]) -> bool:
    return any(finding.severity is Severity.ERROR for finding in findings)


def refusal_status(findings: Sequence[Finding]) -> str:
    return "internal_error" if any(finding.own_fault for finding in findings) else "rejected"


def refusal_json(findings: Sequence[Finding]) -> dict[str, Any]:
    return {
        "status": refusal_status(findings),
        "code": findings[0].code,
        "item_id": findings[0].item_id,
        "findings": [finding.to_json() for finding in findings],
    }


def findings_json(findings: Sequence[Finding]) -> dict[str, Any]:
    """What every result says of its findings: all of them and, after an error, what a refusal says."""
    return refusal_json(findings) if has_error(findings) else {"findings": [f.to_json() for f in findings]}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clip(text: str, width: int = 60) -> str:
    """Shorten supplied text for use in a message."""
    return text if len(text) <= width else text[: width - 3] + "..."
