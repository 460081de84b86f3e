"""The trace checker for suite-spec-v1: one register-machine run for each pair.

A failure's step is the pair's position, and its message names the row within that pair's run. Whether an
output agrees with the pair's expected value is not judged here.
"""

from collections.abc import Mapping
from typing import Any

from .failure import CheckFailure
from .machine import check_output, control_flow, describe, follow

_ENTRY = "a dict with exactly the keys index and steps"


def check(item: Mapping[str, Any], trace: object, output: object) -> None:
    """Raise CheckFailure at the first fault, unless `trace` and `output` record each pair's run."""
    runs = len(item["pairs"]) if "program" in item else 0
    if type(trace) is not list or len(trace) != runs:
        raise CheckFailure(
            "TRACE_LENGTH",
            f"the trace is {describe(trace)}; expected a list of length {runs}, one entry per pair that runs",
        )
    if "program" in item:
        # The copy holds the length fixed, whatever a foreign key does to the list.
        _check_outputs(item, _follow_runs(item, trace.copy()), output)
    elif output is not None:
        raise CheckFailure(
            "TRACE_OUTPUT", f"the output is {describe(output)}; expected None, as there is no program to run"
        )


def _follow_runs(item: Mapping[str, Any], entries: list[object]) -> list[int | None]:
    nodes = control_flow(item["program"])
    finals = []
    for position, (pair, entry) in enumerate(zip(item["pairs"], entries, strict=True)):
        steps = _steps(entry, position)
        start = dict(zip(item["parameters"], pair["arguments"], strict=True))
        try:
            finals.append(follow(item, nodes, start, steps))
        except CheckFailure as failure:
            _move_to_pair(failure, position)
            raise
    return finals


def _steps(entry: object, position: int) -> object:
    if type(entry) is not dict or len(entry) != 2:
        raise CheckFailure("TRACE_SHAPE", f"the entry is {describe(entry)}; expected {_ENTRY}", position)
    try:
        index, steps = entry["index"], entry["steps"]
    except Exception as error:
        raise CheckFailure(
            "TRACE_SHAPE", f"the entry has an unknown key; expected {_ENTRY}", position
        ) from error
    if type(index) is not int or index != position:
        raise CheckFailure("TRACE_INDEX", f"index is {describe(index)}; expected {position}", position)
    return steps


def _check_outputs(item: Mapping[str, Any], finals: list[int | None], output: object) -> None:
    if type(output) is not list or len(output) != len(finals):
        raise CheckFailure(
            "TRACE_OUTPUT",
            f"the output is {describe(output)}; expected a list of length {len(finals)}, one value per pair",
        )
    for position, final in enumerate(finals):
        try:
            check_output(item, final, output[position])
        except CheckFailure as failure:
            _move_to_pair(failure, position)
            raise


def _move_to_pair(failure: CheckFailure, position: int) -> None:
    row = "" if failure.step is None else f", row {failure.step}"
    failure.message = f"pair {position}{row}: {failure.message}"
    failure.step = position
    failure.args = (failure.code, failure.message, failure.step)
