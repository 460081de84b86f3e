"""Which fields hold a row's program and its key, and whether the one promises to give the other."""

import re
from collections.abc import Callable
from typing import Any

from instrument.datasets.roles import USUAL_NAMES, Sample
from instrument.datasets.row_fields import cell_text, written_collection

# A name may stand under another, as `qa.program`. One turn's program comes before its conversation's.
PROGRAM_NAMES = (
    *("cur_program", "turn_program", "program", "program_re", "programs", "python_solution", "code"),
    *("annotated_formula", "linear_formula", "solution_code", "python_code", "solution"),
)
# What a run of the program gave, as against an answer written for people to read.
EXECUTED_NAMES = ("exe_ans", "exe_ans_list", "executed_answers")
_CONVERSATIONS = ("turn_program", "programs")
_TURN_QUESTIONS = ("cur_dial", "dialogue_break", "conv_questions", "questions")
_PROMISING = (
    *("cur_program", "turn_program", "program", "program_re", "programs"),
    *("python_solution", "code", "solution_code"),
)
# Beside one of these, the program may be a model's attempt.
_OF_A_MODEL = re.compile(r"pred(?:icted|iction)?s?(?:_.*)?|model(?:_.*)?|score|is_correct|generation|passed")


def inner_name(field: str) -> str:
    return field.rpartition(".")[2]


def names_only_programs(field: str) -> bool:
    """A `solution` may as well be prose."""
    return inner_name(field) in PROGRAM_NAMES and inner_name(field) != "solution"


def named_programs(sample: Sample) -> list[str]:
    """The fields with a program's usual name, the likeliest first."""
    return [field for name in PROGRAM_NAMES for field in sample.names if inner_name(field) == name]


def other_fields(sample: Sample) -> list[str]:
    taken = {*sample.roles.values(), *USUAL_NAMES["question"]}
    return [field for field in sample.names if field not in taken and inner_name(field) not in PROGRAM_NAMES]


def last_turn(value: Any) -> Any:
    """The last member of a list, or of a cell that spells one; any other value as it is."""
    turns = written_collection(value) if isinstance(value, str) else value
    return turns[-1] if isinstance(turns, list) and turns else value


def mostly(sample: Sample, field: str, test: Callable[[str], bool]) -> bool:
    """Whether half of a field's programs pass `test`. A turn that only quotes a number has no say."""
    texts = [text for row in sample.rows if (text := cell_text(last_turn(row.get(field))))]
    deciding = [text for text in texts if any(map(str.isalpha, text))]
    return bool(deciding) and 2 * sum(map(test, deciding)) >= len(deciding)


def program_roles(sample: Sample, field: str) -> dict[str, str] | None:
    """The roles, if `field` is the program. None if no other field holds a key."""
    roles = sample.roles_without("expression") | {"program": field}
    is_conversation = inner_name(field) in _CONVERSATIONS
    executed = EXECUTED_NAMES[::-1] if is_conversation else EXECUTED_NAMES
    if roles.get("key", field) == field or _is_other_nesting(sample, field):
        key = _beside(sample, field, (*executed, *USUAL_NAMES["key"])) or roles.get("key", field)
        if key == field:
            return None
        roles["key"] = key
    if "question" not in roles or _is_nested(field):
        turns = (*_TURN_QUESTIONS[1:], _TURN_QUESTIONS[0]) if is_conversation else _TURN_QUESTIONS
        if question := _beside(sample, field, (*turns, *USUAL_NAMES["question"])):
            roles["question"] = question
    if table := _beside(sample, field, ("table",)) or _beside(sample, "", ("table",)):
        roles["table"] = table
    return roles


def promises_key(sample: Sample, roles: dict[str, str]) -> bool:
    """Whether data sets with these fields made their keys by running their programs."""
    program, key = roles["program"], roles["key"]
    if inner_name(key) in EXECUTED_NAMES:
        return True
    if _beside(sample, program, EXECUTED_NAMES) or any(map(_OF_A_MODEL.fullmatch, sample.names)):
        return False
    # No run writes a percent sign, so these keys were written for readers, and rounded at will.
    if any("%" in (cell_text(row.get(key)) or "") for row in sample.rows):
        return False
    if inner_name(program) in PROGRAM_NAMES:
        return inner_name(program) in _PROMISING
    return program == sample.chosen.get("expression")


def _is_other_nesting(sample: Sample, field: str) -> bool:
    """A nested program has its key beside it, so a key guessed in some nested object gives way."""
    return "key" not in sample.chosen and _is_nested(field) and _is_nested(sample.roles["key"])


def _is_nested(field: str) -> bool:
    return "." in field


def _beside(sample: Sample, field: str, names: tuple[str, ...]) -> str | None:
    """The first of `names` that the object holding `field` has too."""
    outer = field.removesuffix(inner_name(field))
    return next(
        (outer + name for name in names if outer + name in sample.names and outer + name != field), None
    )
