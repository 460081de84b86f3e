"""`hunt judge --html`: each rule's failure rate, and the timeline of each transcript that did not pass."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from instrument.core.files import StrPath, file_names
from instrument.core.findings import clip, counted
from instrument.core.outputs import Outputs
from instrument.hunts.exhibits import json_cell
from instrument.hunts.transcripts.judging import JudgedTranscript, Judgement, judge
from instrument.hunts.trials import Outcome
from instrument.pages import hunt_judged
from instrument.pages.html import write_page

_SHOWN_CHARACTERS = 300


@dataclass(frozen=True)
class _Step:
    tool: str
    status: str
    agent: str | None
    args: str
    result: str
    breaks: list[str]
    may_break: list[str]


def report_judgement(
    rules: StrPath, files: StrPath | Iterable[StrPath], *, html: StrPath | None = None, force: bool = False
) -> Judgement:
    """Run `judge`, and write its result as one self-contained page, if `html` names a file."""
    names = file_names(files)
    if html is None:
        return judge(rules, names)
    with Outputs(force=force, inputs=[rules, *names]) as outputs:
        outputs.check(html)
        judgement = judge(rules, names)
        groups = {
            outcome.value: [each for each in judgement.transcripts if each.judged.outcome is outcome]
            for outcome in (Outcome.FAILED, Outcome.ERROR)
        }
        write_page(outputs, html, "judged.html", groups=groups, **page_values(judgement))
    return judgement


def page_values(judgement: Judgement) -> dict[str, Any]:
    """What the macros of `judged_parts.html` show, in the saved report and in the workbench."""
    return {"judgement": judgement, "headline": headline(judgement), "steps": _steps, "words": hunt_judged}


def headline(judgement: Judgement) -> str:
    failed, errors = judgement.counts["failed"], judgement.counts["error"]
    transcripts = counted(len(judgement.transcripts), "transcript")
    undecided = f"{errors:,} could not be judged"
    if failed:
        broken = f"{failed:,} of {transcripts} {'breaks' if failed == 1 else 'break'} a rule"
        return f"{broken}, and {undecided}" if errors else broken
    if errors:
        return f"{errors:,} of {transcripts} could not be judged"
    return f"No rule is broken, in {transcripts}"


def _steps(judged: JudgedTranscript) -> Iterator[_Step]:
    breaks: defaultdict[int, list[str]] = defaultdict(list)
    may_break: defaultdict[int, list[str]] = defaultdict(list)
    for decision in judged.decisions:
        if not decision.assertion.passed:
            for position in decision.assertion.events:
                (may_break if decision.doubt else breaks)[position].append(decision.assertion.id)
    for position, event in enumerate(judged.transcript.events, 1):
        args = "(cannot be parsed)" if event["args"] is None else json_cell(event["args"])
        # What breaks a rule may stand anywhere in the arguments, so those of a marked call are whole.
        if position not in breaks and position not in may_break:
            args = clip(args, _SHOWN_CHARACTERS)
        result = clip(event["result"] or "", _SHOWN_CHARACTERS)
        marks = breaks[position], may_break[position]
        yield _Step(event["tool"], event["status"], event["agent"], args, result, *marks)
