"""The files that an audit writes: an HTML page and a SARIF log."""

import os
from collections.abc import Iterable
from typing import IO, Any

from instrument.audit.auditing import audit_into, other_files
from instrument.audit.results import Audit
from instrument.core.files import StrPath, file_names
from instrument.core.findings import Refusal
from instrument.core.outputs import Outputs
from instrument.datasets.entries import files_read
from instrument.pages.audit_page import GRAVEST_FIRST, page_values


def report_audit(
    files: StrPath | Iterable[StrPath],
    *,
    html: StrPath | None = None,
    sarif: StrPath | None = None,
    against: StrPath | Iterable[StrPath] = (),
    force: bool = False,
    **options: Any,
) -> Audit:
    """Run `audit_keys` with `options`, and write its result as an HTML page, as SARIF, or both.

    An output that cannot be written is refused before any row is read.
    """
    names, others = file_names(files), other_files(against)
    _require_distinct(html, sarif, options.get("write_baseline"))
    with Outputs(force=force, inputs=files_read(names + others, options.get("baseline"))) as outputs:
        page, log = (None if file is None else outputs.open(file) for file in (html, sarif))
        audit = audit_into(outputs, names, against=others, **options)
        if page:
            _write_page(page, audit)
        if log:
            from instrument.pages.sarif import sarif_bytes

            log.write(sarif_bytes(audit))
    return audit


def _require_distinct(*files: StrPath | None) -> None:
    names = [os.fspath(file) for file in files if file is not None]
    for index, name in enumerate(names):
        Outputs(force=True).check(name)
        if os.path.realpath(name) in map(os.path.realpath, names[:index]):
            raise Refusal("OUTPUT_IO", "two outputs have this name; give each its own", file=name)


def _write_page(stream: IO[bytes], audit: Audit) -> None:
    from instrument.pages.html import render

    groups = {outcome: [row for row in audit.rows if row.outcome is outcome] for outcome in GRAVEST_FIRST}
    stream.writelines(render("audit.html", groups=groups, **page_values(audit)))
