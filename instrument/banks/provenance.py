"""Who made a bank, when and why, and whether its claims have evidence."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from instrument.core.findings import Finding

CLAIMS = ("holdout_eligible", "independent_key_adjudication")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def provenance_findings(provenance: dict[str, Any]) -> Iterator[Finding]:
    """Check a provenance that fits its schema."""
    try:
        datetime.fromisoformat(provenance["created_utc"])
        # Newer Pythons read 24:00:00 as the next midnight; the verdict must not depend on that.
        real = "T24" not in provenance["created_utc"]
    except ValueError:
        real = False
    if not real:
        message = f"created_utc is {provenance['created_utc']}, which is not a real time"
        yield Finding("PROVENANCE_DATE", message, pointer=("provenance", "created_utc"))
    for name in ("author", "source", "purpose"):
        if not provenance[name].strip():
            yield Finding("PROVENANCE_SCOPE", f"{name} is empty", pointer=("provenance", name))
    for name in CLAIMS:
        if provenance[name]:
            message = f"{name} is true, but the bank holds no evidence for that claim"
            yield Finding("PROVENANCE_SCOPE", message, pointer=("provenance", name))
