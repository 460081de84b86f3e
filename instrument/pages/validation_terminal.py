"""The terminal view of `instrument record`."""

from typing import TYPE_CHECKING

from instrument.core.findings import counted, has_error
from instrument.pages.terminal import finding_lines, plain, refusal_lines, styled

if TYPE_CHECKING:
    from instrument.gate.records import Recorded


def recorded_lines(recorded: "Recorded") -> list[str]:
    if has_error(recorded.findings):
        return refusal_lines(recorded.findings, recorded.status)
    if recorded.status == "unchanged":
        return [
            *finding_lines(recorded.findings),
            f"{styled('unchanged', 'good')}: {counted(len(recorded.files), 'record')}",
        ]
    changes = [plain(f"{finding.file}: {finding.message}") for finding in recorded.findings]
    return [*changes, f"{styled('recorded', 'good')}: {counted(len(changes), 'change')} to review"]
