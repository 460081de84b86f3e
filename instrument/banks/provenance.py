"""Who made a bank, when and why, and whether its claims have evidence."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from instrument.core.findings import Finding, Refusal
from instrument.core.strict_json import describe

# What the commands write when nobody is named.
NO_AUTHOR = "unspecified"
CLAIMS = ("holdout_eligible", "independent_key_adjudication")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def stated_or_now(created: str | None) -> str:
    if created is not None and not _is_real(created):
        raise Refusal(
            "PROVENANCE_DATE", f"{describe(created)} is not a real time written as YYYY-MM-DDTHH:MM:SSZ"
        )
    return created or now()


def _is_real(time: str) -> bool:
    # Writing it back refuses what only some Pythons read, such as 24:00:00.
    try:
        return datetime.fromisoformat(time).isoformat().replace("+00:00", "Z") == time and len(time) == 20
    except ValueError:
        return False


def provenance_findings(provenance: dict[str, Any]) -> Iterator[Finding]:
    """Check a provenance that fits its schema."""
    if not _is_real(provenance["created_utc"]):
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
    kept = {name: value for name, value in provenance.items() if name != "evidence"}
    return kept | dict.fromkeys(CLAIMS, False)
