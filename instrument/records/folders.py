"""`report` and `replay`, which take a run or a hunt."""

import os
import weakref
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from instrument.core.files import StrPath
from instrument.core.findings import Refusal
from instrument.core.releases import Drift
from instrument.core.replays import Replay
from instrument.core.sealed import read_record
from instrument.readers.zipped_record import as_folder, as_given, is_zip

if TYPE_CHECKING:
    from instrument.hunts.stored_hunt import Hunt
    from instrument.runs.run_report import PublishedReport, RunReport


def is_hunt(folder: StrPath) -> bool:
    """By what the record says of itself. Whatever else it is, a run's reader will refuse it."""
    with suppress(Refusal), as_folder(folder) as unpacked:
        fields = read_record(unpacked).fields
        return isinstance(fields, dict) and fields.get("kind") == "hunt"
    return False


def report(
    run: StrPath,
    *,
    expect: str | None = None,
    by: str | None = None,
    data: StrPath | None = None,
    pass_at: int | Iterable[int] = (),
) -> "RunReport | PublishedReport | Hunt":
    """Check a run, a published run record or a hunt, and give what there is to show of it.

    For a run, `by` is a field to slice by and `pass_at` each further k. `data` is the data set that was
    graded, which gives the fields and worked solutions that the run does not store. A folder may be zipped.
    """
    if not is_zip(run):
        return _report(run, expect, by, data, pass_at)
    from instrument.hunts.stored_hunt import Hunt
    from instrument.runs.run_report import RunReport

    with ExitStack() as stack:
        found = _report(stack.enter_context(as_folder(run)), expect, by, data, pass_at)
        # A report reads its files again when it is shown, so the copy must last as long as it does.
        if isinstance(found, Hunt):
            found = replace(found, sealed=replace(found.sealed, zip=os.fspath(run)))
            weakref.finalize(found.sealed, stack.pop_all().close)
        elif isinstance(found, RunReport):
            weakref.finalize(found.run.sealed, stack.pop_all().close)
    return found


def _report(
    run: StrPath, expect: str | None, by: str | None, data: StrPath | None, pass_at: int | Iterable[int]
) -> "RunReport | PublishedReport | Hunt":
    from instrument.runs.run_report import only_for_runs, report_run

    if is_hunt(run):
        from instrument.hunts.stored_hunt import open_hunt

        if by is not None or data is not None or pass_at:
            raise only_for_runs("--by, --data and --pass-at")
        return open_hunt(run, expect=expect)
    return report_run(run, expect=expect, by=by, data=data, pass_at=pass_at)


def replay(
    folder: StrPath, *, allow_drift: bool = False, exact: bool = False, expect: str | None = None
) -> Replay:
    """Do a run's or a hunt's work again, and compare the whole record.

    Work stored by an earlier release passes if its verdicts are the same. `allow_drift` extends that to any
    code, and `exact` withdraws it.
    """
    drift = Drift.asked(allow_drift=allow_drift, exact=exact)
    with as_folder(folder) as unpacked:
        done = _replay(unpacked, drift, expect)
    return replace(done, findings=tuple(as_given(each, unpacked, folder) for each in done.findings))


def _replay(folder: StrPath, drift: Drift, expect: str | None) -> Replay:
    if is_hunt(folder):
        from instrument.hunts.rerunning import replay_hunt

        return replay_hunt(folder, drift, expect=expect)
    from instrument.runs.replaying import replay_run

    return replay_run(folder, drift, expect=expect)
