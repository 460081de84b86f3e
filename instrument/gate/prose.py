"""A page's visible text, with its figures and what stands beside each."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from instrument.gate.figures import GROUP_SPACES, Figure, figures_in

_PLAIN = str.maketrans("‘’“”‐‑–−İ", "''\"\"----i")
_SPACES = str.maketrans(dict.fromkeys(f"\n{GROUP_SPACES}", " "))
_SCALE_LETTERS = r"[kmbgt]|[mbt]n|[mb]ln|mi[lo]"
_SCALE_WORDS = r"(?:dozen|hundred|thousand|lakh|crore|million|billion|trillion)s?"
# Takes the `bn` of `5 bn`, and leaves `5 boxes`, `5 k-folds` and `5 k=3`.
_SCALE = rf"(?:{_SCALE_LETTERS}|{_SCALE_WORDS})\b(?![-'][a-z]| ?=)"
# Takes the `e3` of `5 e3`, and leaves `5 e2e tests` and `5 e5-large models`.
_EXPONENT = r"e[-+]?[0-9]++(?!-?[a-z])"
# Takes the `x` of `5 x 10`, and leaves `5 x86 builds`.
_LETTER_X = r"x(?!86|64)"
SCALING_LETTERS = rf"(?:{_SCALE}|{_EXPONENT}|{_LETTER_X}(?= ?[0-9]))"
_SUPERSCRIPT = "[²³¹⁰-⁹⁻]"
# Takes the sign in `10^5`, `10^{5}` and `10**5`.
_RAISED = r"(?:\^[{(]?|\*\*)"
_POWER = rf"{_RAISED}-?[0-9]*[}})]?"
# A dot between spaces parts the items of a line, as in `v2 · 5 tests`, unless a power of ten follows.
_DOT = rf"·| ?· ?(?=10(?:{_RAISED}|{_SUPERSCRIPT}))"
# Takes the sign in `5 × 10`, `5·10` and `5 $\times$ 10`.
_TIMES = rf"(?: ?\$?(?:[×⋅*]|{_LETTER_X}|\\times|\\cdot)\$? ?|{_DOT})"
# Takes `½` and the `1/2` of `5 1/2`, and leaves the date in `5 1/2/2025`.
_FRACTION = r"[¼-¾⅐-⅞]|[1-9]/[2-9](?![0-9/])"
# What changes a figure's size from after it. Takes `5 M`, `5 × 10^3`, `5²` and `5 ½`.
_FACTOR_AFTER = re.compile(
    rf"[ {GROUP_SPACES}]?"
    rf"(?:{_SCALE}|{_EXPONENT}|{_TIMES}[0-9]+(?:{_POWER})?|{_POWER}|{_SUPERSCRIPT}|{_FRACTION}|‰)"
)
# A number that is no part of a name. Takes `20`, and leaves the digits of `A100` and `GPT-4`.
_MULTIPLIER = r"(?<![\w.,])(?<![a-z]-)[0-9][0-9.,ex]*"
# What changes it from before. Takes the start of `20 × 5` and `10^5`.
_FACTOR_BEFORE = re.compile(rf"(?:{_MULTIPLIER}{_TIMES}|[0-9]+ ?{_RAISED} ?)\Z")
_LONGEST_FACTOR = 30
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
        """Where the brackets and quotes before a figure begin. Those of `range(9)` belong to the name."""
        head = self.text[max(figure.start - _MOST_BRACKETS, 0) : figure.start]
        start = figure.start - len(head) + len(head.rstrip(OPENING))
        follows_name = self.text[max(start - 1, 0) : start].isalnum()
        return figure.start if follows_name else start

    def after(self, marks: str, offset: int) -> int:
        """Where a run of these marks ends."""
        tail = self.text[offset : offset + _MOST_BRACKETS]
        return offset + len(tail) - len(tail.lstrip(marks))

    def is_enclosed(self, figure: Figure) -> bool:
        return self.opening(figure) < figure.start and self.after(CLOSING, figure.end) > figure.end

    def factor_before(self, figure: Figure) -> str:
        found = _FACTOR_BEFORE.search(self._blocks, max(figure.start - _LONGEST_FACTOR, 0), figure.start)
        return found[0] if found else ""

    def factor_after(self, figure: Figure) -> str:
        """With any brackets that close before it. Nothing scales a percentage: `34%²` has a footnote."""
        if figure.percent:
            return ""
        end = self.after(CLOSING, figure.end) if self.is_enclosed(figure) else figure.end
        found = _FACTOR_AFTER.match(self._blocks, end)
        return self._blocks[figure.end : found.end()] if found else ""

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
