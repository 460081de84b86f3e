"""A page's visible text, with its figures and what stands beside each."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from instrument.gate.figures import GROUP_SPACES, Figure, figures_in

_PLAIN = str.maketrans("‘’“”‐‑–−İ", "''\"\"----i")
_SPACES = str.maketrans(dict.fromkeys(f"\n{GROUP_SPACES}", " "))
# Takes the `bn` of `5 bn`, and leaves `5 boxes` and `5 k-folds`.
SHORT_SCALE = r"(?:[kmbgt]|[mbt]n|[mb]ln|mi[lo]|mill?ions|billions|thousands|lakhs?|crores?)\b(?![-'][a-z])"
# What changes a figure's size from outside it. They take `5 M`, `5 × 10^3`, `5²`, `5 ½` and `10^5`.
_TIMES = r" ?(?:[×·⋅*x]|\\times|\\cdot) ?"
_POWER = r"\^\{?-?[0-9]*\}?"
_FACTOR_AFTER = re.compile(
    rf"[ {GROUP_SPACES}]?(?:{SHORT_SCALE}|{_TIMES}[0-9]+(?:{_POWER})?|e[-+]?[0-9]+|{_POWER}|[²³¹⁰-⁹⁻¼-¾⅐-⅞‰])"
)
_FACTOR_BEFORE = re.compile(rf"[0-9]+(?:{_TIMES}| ?\^ ?\{{?)\Z")
# Brackets and quotes that may stand between a figure and its claim's words, as in `has (9) rows`.
OPENING, CLOSING = "([{\"'«‹„", ")]}\"'»›"
_MOST_BRACKETS = 3


def folded(text: str) -> str:
    """Text of the same length, without the differences of case and typography."""
    return text.translate(_PLAIN).lower()


class Prose:
    """Visible text, ready to be searched."""

    def __init__(self, visible: str) -> None:
        self._blocks = folded(visible)
        self.text = self._blocks.translate(_SPACES)
        self.figures = figures_in(self._blocks)
        self._starts = [figure.start for figure in self.figures]

    def is_edge(self, offset: int) -> bool:
        """Whether a phrase may begin or end here, which is not inside a word or a number."""
        index = bisect_left(self._starts, offset) - 1
        if index >= 0 and offset < self.figures[index].end:
            return False
        pair = self.text[max(offset - 1, 0) : offset + 1]
        return len(pair) < 2 or not pair.isalnum()

    def figure_at(self, offset: int) -> Figure | None:
        index = bisect_left(self._starts, offset)
        return self.figures[index] if self._starts[index : index + 1] == [offset] else None

    def figures_within(self, start: int, end: int) -> list[Figure]:
        return self.figures[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def stands_alone(self, figure: Figure, *, before: bool = False, after: bool = False) -> bool:
        """False for the number in `gpt-4`, `all-in-one` or `two-register`, on the sides asked about."""
        head = self.text[max(figure.start - 2, 0) : figure.start]
        tail = self.text[figure.end : figure.end + 2]
        joined_before = head[-1:] == "-" and head[:1].isalpha()
        joined_after = figure.in_words and tail[:1] == "-" and tail[1:].isalpha()
        return not (before and joined_before) and not (after and joined_after)

    def opening(self, figure: Figure) -> int:
        """Where the brackets and quotes before a figure begin."""
        head = self.text[max(figure.start - _MOST_BRACKETS, 0) : figure.start]
        return figure.start - len(head) + len(head.rstrip(OPENING))

    def after(self, marks: str, offset: int) -> int:
        tail = self.text[offset : offset + _MOST_BRACKETS]
        return offset + len(tail) - len(tail.lstrip(marks))

    def is_enclosed(self, figure: Figure) -> bool:
        return self.opening(figure) < figure.start and self.after(CLOSING, figure.end) > figure.end

    def factor_before(self, figure: Figure) -> str:
        found = _FACTOR_BEFORE.search(self._blocks, max(figure.start - 10, 0), figure.start)
        return found[0] if found else ""

    def factor_after(self, figure: Figure) -> str:
        found = _FACTOR_AFTER.match(self._blocks, figure.end)
        return found[0] if found else ""

    def ratios(self) -> Iterator[tuple[Figure, Figure]]:
        """The two sides of each "N of M"."""
        for part, whole in pairwise(self.figures):
            if (
                self._blocks[part.end : whole.start] in (" of ", " out of ", " of the ", " of all ")
                and self.is_edge(part.start)
                and self.is_edge(whole.end)
                and self.stands_alone(part, before=True)
                and self.stands_alone(whole, after=True)
            ):
                yield part, whole
