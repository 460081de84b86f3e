"""What may come out of a reader: a result or a refusal, with known codes, that can be shown."""

import json
import re
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from instrument.core.codes import registry
from instrument.core.findings import Finding, Refusal, has_error
from instrument.pages.terminal import finding_lines, refusal_lines
from tools.fuzz.model import ROOT, Target

# Escape is left out because our own colours use it.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]")


class Violation(Exception):
    """Nothing crashed, but what came out is wrong. The first argument names the rule."""


@dataclass(frozen=True)
class Fault:
    kind: str
    """The exception's type and the innermost frame of ours, as a file's name."""
    report: str


def require(holds: object, rule: str, *details: object) -> None:
    if not holds:
        raise Violation(rule, *details)


def examine(target: Target, data: bytes, scratch: Path) -> bool | Fault:
    """Whether the input was accepted, or else the fault that it shows."""
    try:
        try:
            return target.feed(data, scratch)
        except Refusal as refusal:
            check_findings(refusal.findings)
            _check_output(refusal.to_json(), refusal_lines(refusal.findings))
            return False
    except Exception as error:
        return Fault(_kind(error), "".join(traceback.format_exception(error)))


def check_findings(findings: Iterable[Finding]) -> bool:
    """Whether none of them is an error."""
    found = list(findings)
    for finding in found:
        require(finding.code in registry(), f"unknown-code-{finding.code}", finding)
        require(not finding.own_fault, f"own-fault-{finding.code}", finding)
    _check_output([finding.to_json() for finding in found], finding_lines(found))
    return not has_error(found)


def check_result(result: Any, *views: Callable[[Any], Iterable[str]]) -> bool:
    """Show a result as the command line would, and say whether it is free of errors."""
    clean = check_findings(getattr(result, "findings", ()))
    _check_output(result.to_json(), [line for view in views for line in view(result)])
    return clean


def _check_output(document: object, lines: list[str]) -> None:
    json.dumps(document, sort_keys=True, allow_nan=False)
    require(not _CONTROL.search("".join(lines)), "control-character-shown", lines)


def _kind(error: Exception) -> str:
    if isinstance(error, Violation):
        return re.sub(r"[^\w-]", "_", error.args[0])
    frames = [
        (Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    ours = [each for each in frames if each[0].is_relative_to(ROOT / "instrument")]
    path, line = (ours or frames)[-1]
    return f"{type(error).__name__}-{path.parent.name}.{path.stem}-{line}"
