"""Rows with a solution that ends in `#### key`, as in GSM8K. The key may also have a field of its own."""

from typing import Self

from instrument.datasets.layouts.interface import Layout, RowKey, key_text
from instrument.datasets.roles import USUAL_NAMES, Sample
from instrument.datasets.row_fields import Fields
from instrument.datasets.row_verdicts import RowVerdict
from instrument.datasets.solutions import judge_solution
from instrument.datasets.steps import KEY_MARK


class WorkedSolution(Layout):
    name = "worked-solution"
    shown_roles = ("solution",)

    @classmethod
    def detect(cls, sample: Sample) -> Self | None:
        worked = _worked_fields(sample)
        if not worked or "expression" in sample.chosen:
            return None
        roles = sample.roles_without("expression")
        key = roles.get("key", worked[0])
        if key in worked:
            return cls(roles | {"key": key})
        if "expression" in sample.roles:
            return None
        return cls(roles | {"solution": worked[0]})

    def judge(self, row: Fields) -> RowVerdict:
        question = self.question(row) or ""
        if "solution" not in self.roles:
            return judge_solution(self.required(row, "key"), question)
        # The data set's own key is the one to judge, whatever the solution gives after its mark.
        solution, key = self.required(row, "solution"), self.required(row, "key")
        working = solution.rpartition(KEY_MARK)[0] or solution
        return judge_solution(f"{working}{KEY_MARK} {key}", question)

    def working(self, row: Fields) -> str | None:
        return self.text(row, "solution" if "solution" in self.roles else "key")

    def key(self, row: Fields) -> RowKey:
        """No fault in a solution proves its key wrong, so the row is not judged."""
        written = self.text(row, "key") or ""
        after_mark = written.rpartition(KEY_MARK)[2].strip()
        first_line = after_mark.partition("\n")[0]
        solution = self.working(row) or ""
        return RowKey(key_text(first_line), difficulty=solution.count("<<") or None)


def _worked_fields(sample: Sample) -> list[str]:
    """The fields that hold solutions, those with the name of a key first."""
    names = dict.fromkeys([*USUAL_NAMES["key"], *sample.names])
    candidates = [name for name in names if name in sample.names and name not in USUAL_NAMES["question"]]
    return [name for name in candidates if sample.mostly(name, lambda text: KEY_MARK in text)]
