"""The terminal view of the count gate's result."""

from typing import TYPE_CHECKING

from instrument.core.findings import counted
from instrument.pages.terminal import finding_lines, refusal_lines, styled

if TYPE_CHECKING:
    from instrument.gate.counts import GateResult


def gate_lines(result: "GateResult") -> list[str]:
    if result.status != "accepted":
        return refusal_lines(result.findings)
    what = f"{counted(len(result.figures), 'figure')} on {counted(len(result.pages), 'page')}"
    return [*finding_lines(result.findings), f"{styled('accepted', 'good')}: {what}, each true to its source"]
