"""A hunt, a trial or a case as Markdown, or as one self-contained HTML page."""

from collections.abc import Iterator

from instrument.core.files import StrPath
from instrument.core.outputs import Outputs
from instrument.core.sealed import DIGEST_WARNING, RECORD
from instrument.hunts.exhibits import Block
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.stored_trials import TRIALS
from instrument.pages.html import write_page
from instrument.pages.hunt_tables import detail, overview, trial_list
from instrument.pages.markdown import cell, table_rows


def _blocks(hunt: Hunt, name: str | None) -> list[Block]:
    if name is not None:
        return list(detail(hunt, name))
    cases = (block for case in hunt.proved for block in detail(hunt, case.id))
    return [*overview(hunt), *cases, trial_list(hunt)]


def hunt_markdown(hunt: Hunt, name: str | None) -> Iterator[str]:
    yield "# Hunt report"
    for block in _blocks(hunt, name):
        yield from ("", f"## {block.title}")
        if block.notes:
            yield from ("", *block.notes)
        columns = block.columns or ("field", "value")
        rows = [columns, ["---"] * len(columns), *(list(map(cell, row)) for row in block.rows)]
        if block.rows:
            yield from ("", *table_rows(rows))
    yield from ("", DIGEST_WARNING)


def write_hunt_page(hunt: Hunt, name: str | None, html: StrPath, *, force: bool = False) -> None:
    entry = None if name is None else hunt.entry(name).id
    title = f"Hunt report: {entry}" if entry else "Hunt report"
    with Outputs(force=force, inputs=map(hunt.sealed.path, (RECORD, TRIALS))) as outputs:
        write_page(outputs, html, "hunt.html", title=title, caution=DIGEST_WARNING, hunt=hunt, entry=entry)
