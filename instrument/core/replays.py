"""The outcome of replaying a sealed folder."""

from dataclasses import dataclass
from typing import Any

from instrument.core.findings import Finding, Severity, findings_json
from instrument.core.sealed import SealedFolder

MEANING = "a match is evidence of reproducibility, not of correctness"


@dataclass(frozen=True)
class Replay:
    """`status` is `match`, `same_verdicts` (only the tool changed) or `differs`."""

    status: str
    saved_digest: str
    replayed_digest: str
    findings: tuple[Finding, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            **findings_json(self.findings),
            "status": self.status,
            "saved_digest": self.saved_digest,
            "replayed_digest": self.replayed_digest,
            "meaning": MEANING,
        }


def replay_outcome(
    saved: SealedFolder, digest: str, code_sha256: str, difference: Finding | None, allow_drift: bool
) -> Replay:
    """`digest` and `code_sha256` are the replayed record's, and `difference` its first in a verdict."""
    digests = f"sha256:{saved.digest}", f"sha256:{digest}"
    if saved.digest == digest:
        return Replay("match", *digests)
    file, pinned = saved.document.file, saved.record["code_sha256"]
    if difference is None and pinned != code_sha256:
        message = (
            "the verdicts are the same, but were decided by code "
            f"{pinned[:12]}, and this is {code_sha256[:12]}"
        )
        severity = Severity.NOTE if allow_drift else Severity.ERROR
        return Replay("same_verdicts", *digests, (Finding("REPLAY_DRIFT", message, severity, file=file),))
    unplaced = Finding("REPLAY_DIFFERS", "the rows are not stored as this code would store them", file=file)
    return Replay("differs", *digests, (difference or unplaced,))
