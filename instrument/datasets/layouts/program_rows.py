"""Rows with a calculation program and a key, as in GSM-Hard, FinQA and MathQA.

The calculation language is loaded only for a table that may have this layout.
"""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from instrument.banks.language_registry import CALCULATION
from instrument.core.findings import Refusal
from instrument.datasets import program_fields
from instrument.datasets.layouts.interface import RowKey
from instrument.datasets.layouts.keys_only import KeysOnly
from instrument.datasets.option_keys import letter_position
from instrument.datasets.options import OptionFields, Storage, find_options
from instrument.datasets.roles import Sample
from instrument.datasets.row_fields import Fields, cell_text, scalar_text, written_collection
from instrument.datasets.row_verdicts import RowVerdict
from instrument.languages.arithmetic.rationals import exact_text

if TYPE_CHECKING:
    from instrument.languages.calculation import Lowered

# Takes `x = 1` and `add(1, 2)`. A field that mostly has neither holds no programs.
_MAY_BE_PROGRAM = re.compile(r"[\w ]=|\w\(|\breturn\b")


@dataclass(frozen=True)
class ProgramRows(KeysOnly):
    """The program has one of the usual names, or else shows by its text what it is."""

    promised: bool = False
    """The keys were made by running the programs, so one that differs is wrong."""
    in_turns: bool = False
    """Programs, keys and questions may be listed for each turn of a conversation."""
    options: OptionFields | None = None

    name = "program"
    language = CALCULATION
    field_names = (*program_fields.PROGRAM_NAMES, *program_fields.EXECUTED_NAMES)
    shown_roles = ("program",)

    @classmethod
    def detect(cls, sample: Sample) -> Self | None:
        for field in [*program_fields.named_programs(sample), *program_fields.other_fields(sample)]:
            if (layout := cls._of_field(sample, field)) is not None:
                return layout
        return None

    @classmethod
    def _of_field(cls, sample: Sample, field: str) -> Self | None:
        roles = program_fields.program_roles(sample, field)
        if roles is None or not program_fields.mostly(sample, field, _may_be_program):
            return None
        from instrument.datasets import program_texts

        # Prose and equations stand under the other names too, so there the text must prove itself.
        is_named = program_fields.names_only_programs(field)
        test = program_texts.looks_like_program if is_named else program_texts.is_surely_program
        if not program_fields.mostly(sample, field, test):
            return None
        values = [row.get(field) for row in sample.rows]
        in_turns = any(program_fields.last_turn(value) is not value for value in values)
        options = find_options(sample, roles)
        if options and options.storage is Storage.COLUMNS and options.may_be_chance:
            options = None
        return cls(roles, program_fields.promises_key(sample, roles), in_turns, options)

    def value(self, row: Fields, role: str) -> Any:
        value = super().value(row, role)
        if self.in_turns and role == "question" and isinstance(value, list):
            return " ".join(filter(None, map(cell_text, value)))
        return program_fields.last_turn(value) if self.in_turns and role in ("program", "key") else value

    def judge(self, row: Fields) -> RowVerdict:
        from instrument.datasets.program_keys import judge_program, option_value

        lowered, question = self._lowered(row), self.text(row, "question") or ""
        key = scalar_text(self.value(row, "key")) or self.required(row, "key")
        options = self.options.read(row) if self.options else None
        if options is None:
            return judge_program(lowered, key, question, promised=self.promised)
        position = letter_position(key, options)
        keyed = key if position is None else options.texts[position]
        return judge_program(lowered, option_value(keyed), question, promised=False)

    def key(self, row: Fields) -> RowKey:
        written = super().key(row)
        if not self.promised:
            return written
        return RowKey(written.text, disproof=self.verdict(row).disproof)

    def working(self, row: Fields) -> str:
        return " ; ".join(exact_text([*each.as_integer_ratio()]) for each in self._lowered(row).numbers)

    def _lowered(self, row: Fields) -> "Lowered":
        from instrument.datasets.program_texts import lower_program

        try:
            return lower_program(self.required(row, "program"), self.text(row, "question"), self._table(row))
        except Refusal as refusal:
            # The finding will be placed at the row, so its place in the program goes into the message.
            raise Refusal.of(
                replace(each, message=f"line {each.line} of the program: {each.message}")
                if each.line
                else each
                for each in refusal.findings
            ) from None

    def _table(self, row: Fields) -> list[list[str]] | None:
        table = self.value(row, "table")
        if isinstance(table, str):
            table = written_collection(table)
        if not isinstance(table, list) or not all(isinstance(cells, list) for cells in table):
            return None
        return [[cell_text(cell) or "" for cell in cells] for cells in table]


class ProgramAsExpression(ProgramRows):
    """The field that has an expression's name, or that the user named as one, holds a program."""

    @classmethod
    def detect(cls, sample: Sample) -> Self | None:
        return cls._of_field(sample, sample.roles["expression"]) if "expression" in sample.roles else None


def _may_be_program(text: str) -> bool:
    return bool(_MAY_BE_PROGRAM.search(text))
