"""Find a claim's phrase in a page's visible text."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from instrument.gate.figures import PERCENT, Figure
from instrument.gate.prose import CLOSING, OPENING, SCALING_LETTERS, Prose, folded

# Takes `{score}` and `{ score }%`, and leaves `{two words}`.
_SLOT = re.compile(rf"\{{\s*([^{{}}\s]+)\s*\}}({PERCENT})?")
# What ties a figure to a neighbour: a fraction, a path, a tolerance or a range of percentages.
# They take the ties in `3/4`, `runs/7`, `5 ± 2` and `5%-7%`, and leave `3, 4`.
_TIE_BEFORE = re.compile(r"(?:[0-9]%? ?[/±] ?|[0-9]%-|\w[/#])\Z")
_TIE_AFTER = re.compile(r" ?/ ?[0-9]|-[0-9]")
# A would-be figure has digits and marks. Its only letters are a suffix, a TeX command or a note's name.
# Together they take `~1.3k` and `34\%`, and leave `3 items`.
_LEAD = r"(?:[~≈∼<>≤≥$€£]{1,3} ?)?[-+.]?\d"
_MARK = r"[^\w\s]|[\d²³¹⁰-⁹¼-¾⅐-⅞]|(?<=[\d\\^])[a-z]{1,8}+"
_MARK_OR_GAP = rf"{_MARK}| {SCALING_LETTERS}| "
# Leaves the numbers in `v9k`, `a/9k` and `data[0]`.
_OUTSIDE_NAMES = r"(?<![\w.,/:-])(?<!\w\[)"
_OPENINGS = f"[{re.escape(OPENING)}]{{0,3}}"


@dataclass(frozen=True)
class Phrase:
    """`literals` are the folded words before, between and after the `facts`."""

    text: str
    literals: tuple[str, ...]
    facts: tuple[str, ...]
    percents: tuple[bool, ...]
    """Whether the phrase itself puts a percent sign after each fact."""

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = _SLOT.split(" ".join(text.split()))
        return cls(text, tuple(map(folded, parts[::3])), tuple(parts[1::3]), tuple(map(bool, parts[2::3])))

    def occurrences(self, prose: Prose) -> Iterator[Sequence[Figure]]:
        """The figures of each occurrence, one for each fact."""
        return filter(None, (self._occurrence_at(start, prose) for start in self._starts(prose)))

    def _starts(self, prose: Prose) -> Iterator[int]:
        """Each place where the first figure, or the brackets around it, may begin."""
        if not (lead := self.literals[0]):
            for figure in prose.figures:
                yield from dict.fromkeys((figure.start, prose.opening(figure)))
            return
        at = -1
        while (at := prose.text.find(lead, at + 1)) >= 0:
            yield at + len(lead)

    def scaled(self, found: Sequence[Figure], prose: Prose) -> Iterator[tuple[Figure, Figure]]:
        """Each figure that something outside the phrase multiplies, with the span of the two together."""
        first, last = found[0], found[-1]
        before, after = prose.factor_before(first), prose.factor_after(last)
        if len(before) > len(self.literals[0]):
            yield first, Figure(first.start - len(before), first.end, first.end, None)
        if len(after.lstrip(CLOSING)) > len(self.literals[-1].lstrip(CLOSING)):
            yield last, Figure(last.start, last.end + len(after), last.end + len(after), None)

    def fragments(self, found: Sequence[Figure], prose: Prose) -> Iterator[Figure]:
        """The figures of an occurrence that may belong to something outside the phrase."""
        for figure, lead in zip(found, self.literals, strict=False):
            # It may be a citation, as in `scores [12]`.
            in_other_brackets = (
                not prose.text.endswith(lead, 0, figure.start) if lead else prose.is_enclosed(figure)
            )
            if in_other_brackets:
                yield figure
        first, last = found[0], found[-1]
        before = _TIE_BEFORE.search(prose.text, max(first.start - 5, 0), first.start)
        if before and len(before[0]) > len(self.literals[0]):
            yield first
        after = _TIE_AFTER.match(prose.text, last.end)
        if after and len(after[0]) > len(self.literals[-1]):
            yield last

    def near_misses(
        self, prose: Prose, own: Set[Figure], claimed: Set[Figure]
    ) -> Iterator[tuple[Figure, str]]:
        """Each span, with its fact, that has the phrase around it and a digit but no readable figure.

        `own` are the figures of this phrase's occurrences, and `claimed` those of every phrase's.
        """
        if not any(char.isalpha() for char in "".join(self.literals)):
            return
        for found in re.finditer(self._loose_pattern(), prose.text):
            spans = [found.span(slot + 1) for slot in range(len(self.facts))]
            inside = {figure for span in spans for figure in prose.figures_within(*span)}
            if inside & own or (inside and inside <= claimed) or not prose.is_edge(found.start()):
                continue
            for (start, end), fact, percent in zip(spans, self.facts, self.percents, strict=True):
                figure = prose.figure_at(start)
                readable = figure and figure.end == end
                if not readable and (not percent or re.search("[%％]", prose.text[start:end])):
                    yield Figure(start, end, end, None), fact

    def _loose_pattern(self) -> str:
        pattern = re.escape(self.literals[0]) or _OUTSIDE_NAMES
        for before, after in pairwise(self.literals):
            # Without words on both sides, a space or a stop is the only sign of where a figure ends.
            if before.strip() and after.strip():
                pattern += f"({_OPENINGS}{_LEAD}(?:{_MARK_OR_GAP}){{0,20}}?)"
            else:
                pattern += f"({_LEAD}(?:{_MARK}){{0,20}}(?<![.,;:!?)]))"
            pattern += re.escape(after)
        ends_in_word = self.literals[-1][-1:].isalnum()
        return pattern + r"(?!\w)" if ends_in_word else pattern

    def _occurrence_at(self, start: int, prose: Prose) -> list[Figure]:
        found, offset = [], start
        for (before, after), percent in zip(pairwise(self.literals), self.percents, strict=True):
            figure = prose.figure_at(offset) or prose.figure_at(prose.after(OPENING, offset))
            if not figure or (percent and not figure.percent):
                return []
            end = figure.end
            if figure.start > offset:
                end = prose.after(CLOSING, end)
                # `scores (3 runs)` states no score, but `has "9 rows"` has the claim's words on both sides.
                if end == figure.end and not (before.strip() and after.strip()):
                    return []
            if not prose.text.startswith(after, end):
                return []
            found.append(figure)
            offset = end + len(after)
        whole = (
            prose.is_edge(start - len(self.literals[0]))
            and prose.is_edge(offset)
            and prose.stands_alone(found[0], before=not self.literals[0])
            and prose.stands_alone(found[-1], after=not self.literals[-1])
        )
        return found if whole else []
