"""Terminal views of a hunt, a regression and the demo."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from instrument.core.findings import Finding
from instrument.hunts.exhibits import Block
from instrument.hunts.models.samples import CONFIDENCE
from instrument.hunts.rerunning import MEANING, Regression, Retest
from instrument.hunts.stored_hunt import Hunt
from instrument.pages.hunt_tables import detail, overview
from instrument.pages.terminal import finding_lines, plain, refusal_lines, state_word, styled, table_lines

if TYPE_CHECKING:
    from instrument.hunts.demo import Demo


def _block_lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield styled(plain(block.title), "bold")
        yield from (f"  {note}" for note in block.notes)
        if block.rows:
            lines = table_lines(block.columns or ("", ""), block.rows)
            shown = lines if block.columns else lines[1:]
            yield from (f"  {line}" for line in shown)


def hunt_lines(hunt: Hunt, name: str | None = None) -> list[str]:
    if name is not None:
        return list(_block_lines(detail(hunt, name)))
    lines = list(_block_lines(overview(hunt)))
    if examples := hunt.proved or hunt.tried:
        source = hunt.sealed.zip or hunt.sealed.folder
        lines.append(plain(f"`instrument report {source} {examples[0].id}` shows one in full."))
    return lines


def regression_lines(regression: Regression) -> list[str]:
    is_model = any(each.sample for each in regression.retests)
    columns = ("case", "objective", "result", *(["repeats"] if is_model else []))
    rows = [_retest_row(each) for each in regression.retests]
    tested = plain(regression.tested.version) if is_model else regression.tested.name
    fixed = f"{styled('fixed', 'good')}: {tested} passes every case; {MEANING}"
    ending = refusal_lines(_unfixed(regression)) if regression.findings else [fixed]
    return [*table_lines(columns, rows), *_bound_lines(regression), *ending]


def _unfixed(regression: Regression) -> list[Finding]:
    """Its findings, whose messages open with a result's name in JSON, with that name in words."""
    reworded = []
    for finding in regression.findings:
        result, _, why = finding.message.partition(": ")
        reworded.append(replace(finding, message=f"{state_word(result)}: {why}"))
    return reworded


def _retest_row(retest: Retest) -> tuple[str, ...]:
    row = retest.case.id, retest.evidence.objective, state_word(retest.result)
    if not retest.sample:
        return row
    return *row, ", ".join(
        f"{count} {state_word(outcome)}" for outcome, count in sorted(retest.sample.counts.items())
    )


def _bound_lines(regression: Regression) -> Iterator[str]:
    for each in regression.retests:
        if each.sample and (bound := each.sample.percent_below):
            count = len(each.sample.repeats)
            yield (
                f"{each.case.id}: passing {count} of {count} shows only that it fails less than {bound:g}% "
                f"of the time, with {CONFIDENCE}% confidence"
            )


def demo_lines(demo: "Demo") -> list[str]:
    lines: list[str] = []
    for each in demo.domains.values():
        lines += _block_lines(overview(each.hunt))
        if each.hunt.proved:
            lines += _block_lines(detail(each.hunt, each.hunt.proved[0].id))
        lines += [f"{styled('Replay', 'bold')}: {each.replay.status}", styled("Regression", "bold")]
        lines += [*regression_lines(each.regression), ""]
    return [*lines, *finding_lines(demo.findings)]
