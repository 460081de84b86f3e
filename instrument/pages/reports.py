"""The forms of `report`, for a run, a published run record or a hunt."""

from collections.abc import Iterable
from typing import Any

from instrument.core.files import StrPath
from instrument.core.findings import Refusal
from instrument.core.outputs import Outputs
from instrument.core.sealed import RECORD
from instrument.hunts.stored_hunt import Hunt
from instrument.pages.hunt_page import hunt_markdown, write_hunt_page
from instrument.pages.hunt_terminal import hunt_lines
from instrument.pages.run_csv import csv_rows
from instrument.pages.run_markdown import markdown_blocks, summary_blocks
from instrument.pages.run_page import write_run_page
from instrument.pages.run_terminal import report_lines
from instrument.records.folders import report
from instrument.runs.attempt_log import ATTEMPTS, ITEMS
from instrument.runs.run_report import PublishedReport, RunReport, only_for_runs

Report = RunReport | PublishedReport | Hunt


def as_lines(found: Report, name: str | None) -> Iterable[str]:
    return hunt_lines(found, name) if isinstance(found, Hunt) else report_lines(found)


def as_markdown(found: Report, name: str | None) -> Iterable[str]:
    return hunt_markdown(found, name) if isinstance(found, Hunt) else markdown_blocks(found)


def as_document(found: Report, name: str | None) -> dict[str, Any]:
    if isinstance(found, Hunt) and name is not None:
        return {"status": "done", **found.find(name)}
    return found.to_json()


def write_report(
    run: StrPath,
    html: StrPath | None = None,
    *,
    name: str | None = None,
    expect: str | None = None,
    force: bool = False,
    by: str | None = None,
    data: StrPath | None = None,
    pass_at: int | Iterable[int] = (),
    summary: StrPath | None = None,
    csv: StrPath | None = None,
) -> Report:
    """Check a run or a hunt, and write its page. `name` is one of a hunt's trials or cases.

    A run also has a `summary` in Markdown and a `csv` of its attempts. The rest is as for `report`.
    """
    if html is None and summary is None and csv is None:
        raise Refusal("REPORT_OPTION", "name a file to write: html, summary or csv")
    found = report(run, expect=expect, by=by, data=data, pass_at=pass_at)
    if summary is not None or csv is not None:
        graded_run(found)
    if isinstance(found, Hunt):
        assert html is not None
        Outputs(force=force, inputs=[run]).check(html)
        write_hunt_page(found, name, html, force=force)
        return found
    inputs = [run] if data is None else [run, data]
    if isinstance(found, RunReport):
        inputs += map(found.run.sealed.path, (RECORD, ITEMS, ATTEMPTS))
    with Outputs(force=force, inputs=inputs) as outputs:
        if html is not None:
            write_run_page(outputs, found, html)
        if summary is not None:
            outputs.write(summary, "\n".join(summary_blocks(graded_run(found))).encode())
        if csv is not None:
            with outputs.open(csv) as stream:
                stream.writelines(csv_rows(graded_run(found)))
    return found


def graded_run(found: Report) -> RunReport:
    if not isinstance(found, RunReport):
        raise only_for_runs("--summary and --csv")
    return found
