"""Terminal views of overlap, adjudication and exposure."""

from dataclasses import astuple
from typing import TYPE_CHECKING

from instrument.core.findings import counted
from instrument.pages.terminal import finding_lines, plain, styled, table_lines

if TYPE_CHECKING:
    from instrument.banks.holdout.adjudication import Adjudicated
    from instrument.banks.holdout.exposures import Exposure
    from instrument.banks.holdout.overlaps import Overlap


def overlap_lines(found: "Overlap") -> list[str]:
    status = (
        styled("overlap", "review")
        if found.shared_items or found.shared_structures
        else styled("disjoint", "good")
    )
    shared = (
        f"{found.shared_items:,} are in the first too, and "
        f"{found.shared_structures:,} more share a program with it"
    )
    return [
        *finding_lines(found.findings),
        f"{status}: of the second bank's {counted(found.count, 'item')}, {shared}",
    ]


def adjudicated_lines(done: "Adjudicated") -> list[str]:
    if done.status == "exported":
        what = (
            f"{counted(done.count, 'question')} in {plain(done.file)}; fill "
            "in `answer`, then pass it as --answers"
        )
    else:
        faults = f"{counted(done.disagreements, 'disagreement')} and {done.unanswered:,} unanswered"
        what = f"{counted(done.count, 'item')}, {faults}; the record is {plain(done.file)}"
    return [
        *finding_lines(done.findings),
        f"{styled(done.status, 'review' if done.status == 'disputed' else 'good')}: {what}",
    ]


def exposure_lines(found: "Exposure") -> list[str]:
    columns = ("items", "bank", "seen by", "role", "date")
    table = (
        table_lines(columns, map(astuple, found.rows))
        if found.rows
        else [f"{plain(found.file)} has no such row"]
    )
    spent = [f"the holdout is spent for: {plain(', '.join(found.spent_for))}"] if found.spent_for else []
    return [*finding_lines(found.findings), *table, *spent]
