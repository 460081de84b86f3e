"""The Inspect task `instrument/bank` and its scorer, which Inspect loads through an entry point."""

import msgspec
from inspect_ai import Task, task
from inspect_ai._util.registry import registry_name
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, NOANSWER, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState, generate

from instrument.banks.prompting import questions
from instrument.banks.verification import open_bank
from instrument.runs.marking import mark
from instrument.runs.model import State, Unit
from instrument.runs.responses.fields import CUT_OFF
from instrument.runs.units import bank_units

# Inspect adds the package's name itself, except in an editable install of a distribution named otherwise.
_PREFIX = "" if "/" in registry_name(mark, "name") else "instrument/"
_UNIT = "instrument_unit"
_VALUES = {State.SUPPORTED: CORRECT, State.REJECTED: INCORRECT}


@task(name=f"{_PREFIX}bank")
def bank(manifest: str, ask: str = "answer") -> Task:
    """Verify a bank, then ask each of its questions. `ask` is `answer` or `trace`."""
    # As text, so that no reader of the log rounds a large integer.
    units = {unit.id: msgspec.json.encode(unit).decode() for unit in bank_units(manifest)}
    samples = [
        Sample(id=name, input=asked.input, target=asked.target, metadata={_UNIT: units[name]})
        for name, asked in questions(open_bank(manifest), ask)
    ]
    return Task(dataset=samples, solver=generate(), scorer=exact())


@scorer(metrics=[accuracy(), stderr()], name=f"{_PREFIX}exact")
def exact() -> Scorer:
    """Grade the samples of `instrument/bank` as `instrument grade` does."""

    async def score(state: TaskState, target: Target) -> Score:
        if _UNIT not in state.metadata:
            raise ValueError(
                "this scorer is for the task instrument/bank; give other logs to `instrument grade`"
            )
        if not state.output.choices or state.output.stop_reason in CUT_OFF:
            return Score(value=NOANSWER, explanation="the response is missing or was cut off")
        result = mark(msgspec.json.decode(state.metadata[_UNIT], type=Unit), state.output.completion)
        return Score(
            value=_VALUES.get(result.state, NOANSWER),
            answer=result.answer,
            explanation=result.reason,
            metadata=msgspec.to_builtins(result),
        )

    return score
