"""Judge a saved validation record by its rows, and not by what it says about them."""

from collections.abc import Iterator
from typing import Any

from instrument.core.findings import Finding
from instrument.core.strict_json import describe


def is_validation(fields: Any) -> bool:
    return isinstance(fields, dict) and {"negative_checks", "accepted_fixture_count"} <= set(fields)


def totals(fields: dict[str, Any]) -> dict[str, int]:
    """The counts of a record that has no faults."""
    rows = fields["negative_checks"]
    passed = sum(map(_passes, rows))
    return {"accepted_items": fields["accepted_fixture_count"], "checks": len(rows), "passed_checks": passed}


def faults(fields: Any) -> Iterator[Finding]:
    if not is_validation(fields) or not isinstance(fields["negative_checks"], list):
        message = "a validation record has accepted_fixture_count and a list of negative_checks"
        yield Finding("GATE_RECORD", message)
        return
    if fields.get("status") != "accepted":
        message = f"the status is {describe(fields.get('status'))}, not accepted"
        yield Finding("GATE_RECORD", message, pointer=("status",))
    accepted = fields["accepted_fixture_count"]
    if type(accepted) is not int or accepted < 0:
        message = f"accepted_fixture_count is {describe(accepted)}, not a count"
        yield Finding("GATE_RECORD", message, pointer=("accepted_fixture_count",))
    for total, name in (("accepted_fixture_count", "items"), ("negative_check_count", "negative_checks")):
        if total in fields and name in fields:
            stated, rows = fields[total], fields[name]
            if type(stated) is not int or not isinstance(rows, list) or stated != len(rows):
                message = f"{total} states {describe(stated)}, but {name} is {describe(rows)}"
                yield Finding("GATE_RECORD", message, pointer=(total,))
    for index, row in enumerate(fields["negative_checks"]):
        if not _passes(row):
            case, expected, observed = map(describe, _parts(row))
            message = f"the check {case} did not pass: it expected {expected} and observed {observed}"
            yield Finding("GATE_ROW", message, pointer=("negative_checks", index))


def _parts(row: object) -> list[object]:
    names = ("case", "expected_rejection", "observed_rejection")
    return [row.get(name) if isinstance(row, dict) else None for name in names]


def _passes(row: object) -> bool:
    _, expected, observed = _parts(row)
    return isinstance(expected, str) and bool(expected.strip()) and observed == expected
