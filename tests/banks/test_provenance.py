"""Times, required texts, and what each claim needs."""

from datetime import UTC, datetime, timedelta, timezone

import pytest

from instrument.banks import provenance
from instrument.core.findings import Finding
from tests.support import refusal

PLAIN = {
    "created_utc": "2024-02-29T23:59:59Z",
    "author": "Al",
    "source": "model-authored",
    "purpose": "development",
    "holdout_eligible": False,
    "independent_key_adjudication": False,
}
HOLDOUT = PLAIN | {
    "purpose": "confirmation",
    "holdout_eligible": True,
    "independent_key_adjudication": True,
    "evidence": [{"kind": kind} for kind in ("adjudication", "protocol", "exposure")],
}


class ClockEastOfGreenwich(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime(2025, 1, 2, 13, 4, 5, tzinfo=UTC).astimezone(tz or timezone(timedelta(hours=9)))


def test_the_time_is_the_stated_one_or_now_in_utc(monkeypatch):
    monkeypatch.setattr(provenance, "datetime", ClockEastOfGreenwich)
    assert provenance.stated_or_now(None) == "2025-01-02T13:04:05Z"
    assert provenance.stated_or_now("2024-02-29T23:59:59Z") == "2024-02-29T23:59:59Z"


@pytest.mark.parametrize(
    "time",
    [
        "",
        "2025-02-29T00:00:00Z",
        "2025-01-02T24:00:00Z",
        "2025-01-02 03:04:05Z",
        "2025-01-02T03:04:05",
        "2025-01-02T03:04:05.000001Z",
        "2025-01-02T03:04:05+01:00",
    ],
)
def test_a_stated_time_must_be_real_and_in_one_form(time):
    message = f'"{time}" is not a real time written as YYYY-MM-DDTHH:MM:SSZ'
    assert refusal(provenance.stated_or_now, time).findings == (Finding("PROVENANCE_DATE", message),)


def lacks(what):
    return (
        "holdout_eligible",
        f"holdout_eligible is true, but the bank lacks {what}; see `instrument bank claim`",
    )


@pytest.mark.parametrize(
    ("fields", "faults"),
    [
        (PLAIN, []),
        (HOLDOUT, []),
        *((PLAIN | {name: " \t"}, [(name, f"{name} is empty")]) for name in ("author", "source", "purpose")),
        (
            HOLDOUT | {"evidence": HOLDOUT["evidence"][1:]},
            [
                (
                    "independent_key_adjudication",
                    "independent_key_adjudication is true, but the evidence has no adjudication record",
                )
            ],
        ),
        (HOLDOUT | {"evidence": HOLDOUT["evidence"][:2]}, [lacks("an exposure record")]),
        (
            PLAIN | {"holdout_eligible": True},
            [
                lacks(
                    "independent key adjudication, the purpose `confirmation`, a frozen protocol, "
                    "an exposure record"
                )
            ],
        ),
    ],
)
def test_what_a_provenance_must_hold(fields, faults):
    assert list(provenance.provenance_findings(fields)) == [
        Finding("PROVENANCE_SCOPE", message, pointer=("provenance", name)) for name, message in faults
    ]


def test_a_stored_time_must_be_real():
    message = "created_utc is 2025-02-29T00:00:00Z, which is not a real time"
    assert list(provenance.provenance_findings(PLAIN | {"created_utc": "2025-02-29T00:00:00Z"})) == [
        Finding("PROVENANCE_DATE", message, pointer=("provenance", "created_utc"))
    ]


def test_a_copy_keeps_all_but_the_claims_and_their_evidence():
    assert provenance.without_claims(HOLDOUT) == PLAIN | {"purpose": "confirmation"}
