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
    kinds = {each["kind"] for each in provenance.get("evidence", ())}
    if provenance["independent_key_adjudication"] and "adjudication" not in kinds:
        message = "independent_key_adjudication is true, but the evidence has no adjudication record"
        yield Finding("PROVENANCE_SCOPE", message, pointer=("provenance", "independent_key_adjudication"))
    needs = {
        "independent key adjudication": provenance["independent_key_adjudication"],
        "the purpose `confirmation`": provenance["purpose"] == "confirmation",
        "a frozen protocol": "protocol" in kinds,
        "an exposure record": "exposure" in kinds,
    }
    if provenance["holdout_eligible"] and (missing := [need for need, met in needs.items() if not met]):
        message = (
            f"holdout_eligible is true, but the bank lacks {', '.join(missing)}; see `instrument bank claim`"
        )
        yield Finding("PROVENANCE_SCOPE", message, pointer=("provenance", "holdout_eligible"))


def without_claims(provenance: dict[str, Any]) -> dict[str, Any]:
    """Evidence is bound to the items' digest, so a copy with other items can claim nothing."""
    return {name: value for name, value in provenance.items() if name != "evidence"} | dict.fromkeys(
        CLAIMS, False
    )
