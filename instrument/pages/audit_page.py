"""What the macros of `audit_parts.html` show, in the saved report and in the workbench."""

from typing import Any, NamedTuple

from instrument.audit.results import Audit
from instrument.core.findings import Severity, counted, has_error
from instrument.datasets.row_verdicts import Outcome
from instrument.pages.audit_causes import grouped
from instrument.pages.audits import meaning, tally

GRAVEST_FIRST = (Outcome.WRONG, Outcome.REVIEW, Outcome.UNCHECKED, Outcome.VERIFIED)
_IDLE_FILE = "In one of the files, no key could be checked"


class Headline(NamedTuple):
    tone: str
    words: str


def page_values(audit: Audit) -> dict[str, Any]:
    return {
        "audit": audit,
        "headline": headline(audit),
        "counts": {outcome.value: audit.counts[outcome] for outcome in GRAVEST_FIRST},
        "causes": grouped(audit),
        "tally": tally(audit),
        "meaning": meaning(audit),
    }


def headline(audit: Audit) -> Headline:
    """The gravest thing that is true of the items."""
    items, verified = counted(audit.items, "item"), audit.counts[Outcome.VERIFIED]
    if has_error(audit.general):
        return Headline("bad", f"A file could not be audited to its end; {items} read")
    if wrong := _wrong(audit):
        return Headline("bad", f"{wrong}, of {items}")
    if audit.cause and audit.cause in audit.general:
        of_all = len(audit.sources) == 1
        return Headline("bad", f"No key could be checked, of {items}" if of_all else _IDLE_FILE)
    if audit.awaiting_review:
        waiting = f"{audit.awaiting_review:,} of {items} {'waits' if audit.awaiting_review == 1 else 'wait'}"
        return Headline("bad" if audit.cause else "warn", f"{_none_wrong(audit)}, but {waiting} for review")
    if not verified and not audit.counts[Outcome.WRONG]:
        return Headline("bad" if audit.cause else "warn", f"No key was verified, of {items}")
    if verified == audit.items:
        return Headline("good", f"Every key is verified, of {items}")
    words = f"{_none_wrong(audit)}; {verified:,} of {items} verified"
    return Headline("bad" if audit.cause else "good", words)


def _wrong(audit: Audit) -> str | None:
    """Of what is not waived. A wrong step of a solution does not make its key wrong."""
    errors = [cause.code for cause in audit.causes if cause.severity is Severity.ERROR]
    if not errors:
        return None
    count = audit.counts[Outcome.WRONG]
    of_keys = all(code.startswith("KEY_") for code in errors) and not audit.totals["waived"]
    words = f"{counted(count, 'key' if of_keys else 'item')} {'is' if count == 1 else 'are'} wrong"
    waived = sum(row.waived for row in audit.rows if row.outcome is Outcome.WRONG)
    return f"{words} ({waived:,} waived)" if waived else words


def _none_wrong(audit: Audit) -> str:
    return "Every wrong item is waived" if audit.counts[Outcome.WRONG] else "No key was found wrong"
