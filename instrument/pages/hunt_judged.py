"""`hunt judge` on a terminal, and the wording that its page shares."""

from collections.abc import Sequence

from instrument.core.findings import counted
from instrument.hunts.transcripts.failure_rates import FailureRate
from instrument.hunts.transcripts.judging import Judgement
from instrument.pages.terminal import finding_lines, plain, styled, table_lines

IMPORTED = "The evidence is imported, not observed: it is only as true as the files are."
ERRORS_APART = "A rate is among the transcripts that decide its rule: an error is no pass."


def judgement_lines(judgement: Judgement, html: str | None = None) -> list[str]:
    lines = finding_lines(judgement.findings)
    if len(judgement.transcripts) > 1:
        gap = [""] if lines else []
        lines += [*gap, *_rate_lines(judgement.rates), ""]
    if html is not None:
        lines.append(f"written: {plain(html)}")
    label = styled(judgement.status, "good" if judgement.status == "passed" else "error")
    return [*lines, f"{label}: {tally(judgement)}", calls_read(judgement), IMPORTED]


def tally(judgement: Judgement) -> str:
    counts = judgement.counts
    outcomes = (
        f"{counts['passed']:,} passed, {counts['failed']:,} failed, {counted(counts['error'], 'error')}"
    )
    return f"{counted(len(judgement.transcripts), 'transcript')}: {outcomes}."


def calls_read(judgement: Judgement) -> str:
    return f"Read {counted(judgement.calls, 'call')}, {judgement.failed_calls:,} with a failed result."


def rate_cells(rate: FailureRate) -> tuple[str, str]:
    """The rate and its interval."""
    if rate.rate is None or rate.interval is None:
        return "-", "-"
    return f"{rate.rate:.1%}", "{:.1%} to {:.1%}".format(*rate.interval)


def _rate_lines(rates: Sequence[FailureRate]) -> list[str]:
    columns = ["rule", "failed", "passed", "error", "failure rate", "95% interval"]
    rows = [[r.id, f"{r.failed:,}", f"{r.passed:,}", f"{r.errors:,}", *rate_cells(r)] for r in rates]
    if not any(rate.errors for rate in rates):
        return table_lines(columns, rows)
    rows = [[*row, f"{rate.rate_if_errors_fail:.1%}"] for row, rate in zip(rows, rates, strict=True)]
    return [*table_lines([*columns, "if errors fail"], rows), ERRORS_APART]
