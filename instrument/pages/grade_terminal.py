"""Terminal views of `grade` and `replay`."""

from collections import Counter
from typing import TYPE_CHECKING

from instrument.core.findings import counted, has_error
from instrument.pages.run_reading import roles_text
from instrument.pages.terminal import finding_lines, plain, refusal_lines, styled, table_lines

if TYPE_CHECKING:
    from instrument.core.replays import Replay
    from instrument.runs.grading import Graded

_SHOWN_PER_CODE = 5
_ERRORS = ("worker_error", "result_manifest_error", "verification_error")
_REMARKS = {
    "missing": "responses missing",
    "repeated": "rows repeated",
    "unbound": "rows without an item",
    "harness_differs": "verdicts that differ from those in the file",
    "right_after_wrong_step": "correct answers after a wrong step",
}


def graded_lines(graded: "Graded") -> list[str]:
    from instrument.pages.run_tables import slice_lines

    seen, shown = Counter[str](), []
    for finding in graded.findings:
        seen[finding.code] += 1
        if seen[finding.code] <= _SHOWN_PER_CODE:
            shown.append(finding)
    workers = graded.workers
    ks = [k for k in ("5", "10") if any(k in row["pass_at"] for row in workers.values())]
    rows = [
        (
            name,
            *(f"{row[field]:,}" for field in ("attempts", "supported", "rejected", "inconclusive")),
            f"{sum(row[state] for state in _ERRORS):,}",
            f"{row['accuracy']:.1%}",
            *(f"{row['pass_at'][k]:.1%}" if k in row["pass_at"] else "" for k in ks),
        )
        for name, row in workers.items()
    ]
    columns = ("model", "attempts", "correct", "incorrect", "inconclusive", "errors", "accuracy")
    what = f"{counted(graded.summary['attempts'], 'attempt')} at {counted(graded.summary['items'], 'item')}"
    return [
        *finding_lines(shown),
        *_field_lines(graded),
        *table_lines((*columns, *(f"pass@{k}" for k in ks)), rows),
        *(["", *slice_lines(graded.slices), ""] if graded.slices else ()),
        *(f"{words}: {graded.summary[name]:,}" for name, words in _REMARKS.items() if graded.summary[name]),
        f"{styled('graded', 'good')}: {what}, in {plain(graded.folder)}. `instrument report` shows each.",
        f"run_digest {graded.run_digest}",
    ]


def _field_lines(graded: "Graded") -> list[str]:
    read = list(zip(graded.files["responses"], graded.formats, graded.fields, strict=True))
    if graded.bank_fields:
        read.insert(0, (graded.files["bank"], "keys", graded.bank_fields))
    return [plain(f"read {name} as {form}{roles_text(form, fields)}") for name, form, fields in read]


def replay_lines(replay: "Replay") -> list[str]:
    from instrument.core.replays import MEANING

    if has_error(replay.findings):
        return refusal_lines(replay.findings, replay.status)
    return [
        *finding_lines(replay.findings),
        f"{styled(replay.status.replace('_', ' '), 'good')}: {replay.saved_digest}",
        MEANING,
    ]
