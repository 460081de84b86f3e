"""`instrument report` and `instrument compare`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import click

from instrument.cli import reporting
from instrument.cli.reporting import force_option, json_option


@dataclass(frozen=True)
class _Shown:
    """Text alone, so that a large run's JSON is built only when it is asked for."""

    lines: Iterable[str]
    document: dict[str, Any] | None = None

    def to_json(self) -> dict[str, Any]:
        return self.document or {}


def _hunt(
    folder: str, name: str | None, markdown: bool, html: str | None, expect: str | None, force: bool
) -> _Shown:
    from instrument.hunts.stored import open_hunt
    from instrument.pages.hunt_page import hunt_markdown, write_hunt_page
    from instrument.pages.hunt_terminal import hunt_lines
    from instrument.pages.terminal import plain

    hunt = open_hunt(folder, expect=expect)
    if html is not None:
        write_hunt_page(hunt, name, html, force=force)
        return _Shown([f"Wrote {plain(html)}."])
    lines = hunt_markdown(hunt, name) if markdown else hunt_lines(hunt, name)
    return _Shown(lines, hunt.to_json() if name is None else {"status": "done", **hunt.find(name)})


@click.command()
@click.argument("run")
@click.argument("name", metavar="[ID]", required=False)
@json_option
@click.option("--markdown", is_flag=True, help="Print Markdown, with every attempt.")
@click.option("--html", metavar="FILE", help="Write one self-contained page, with every attempt.")
@click.option("--expect", metavar="DIGEST", help="Refuse the run unless it has this digest.")
@force_option
def report(
    run: str,
    name: str | None,
    as_json: bool,
    markdown: bool,
    html: str | None,
    expect: str | None,
    force: bool,
) -> None:
    """Check a run's record, then show its attempts and scores.

    RUN is a folder that `instrument grade` wrote, a published run record, or a hunt, of which ID names a
    trial or a case. Nothing is shown unless every
    digest, binding and total holds. The report selects no attempt.
    """
    from instrument.evidence import is_hunt
    from instrument.pages.run_markdown import markdown_blocks
    from instrument.pages.run_page import write_report
    from instrument.pages.run_terminal import report_lines
    from instrument.pages.terminal import plain
    from instrument.runs import reports

    if as_json + markdown + (html is not None) > 1:
        raise click.UsageError("Choose one of --json, --markdown and --html.")
    if is_hunt(run):
        reporting.report(
            lambda: _hunt(run, name, markdown, html, expect, force), lambda shown: shown.lines, as_json
        )
    if name is not None:
        raise click.UsageError("ID names a trial or a case, and RUN is no hunt.")

    def show() -> _Shown:
        if html is not None:
            write_report(run, html, expect=expect, force=force)
            return _Shown([f"Wrote {plain(html)}."])
        found = reports.report_run(run, expect=expect)
        if not markdown:
            return _Shown(list(report_lines(found)))
        for block in markdown_blocks(found):
            reporting.print_text(block)
        return _Shown([])

    if as_json:
        reporting.report(lambda: reports.report_run(run, expect=expect), report_lines, True)
    reporting.report(show, lambda shown: shown.lines, False)


@click.command()
@click.argument("first", metavar="RUN")
@click.argument("second", metavar="[RUN2]", required=False)
@click.option("--worker", "workers", metavar="NAME", multiple=True, help="A side's worker; give it twice.")
@json_option
def compare(first: str, second: str | None, workers: tuple[str, ...], as_json: bool) -> None:
    """Set two runs, or two workers of one run, side by side.

    Items are paired by id. It gives the second's accuracy less the first's, with an interval clustered by
    item, and the items that flipped. It picks no winner.
    """
    from instrument.pages.run_terminal import comparison_lines
    from instrument.runs import comparing

    reporting.report(lambda: comparing.compare(first, second, workers=workers), comparison_lines, as_json)
