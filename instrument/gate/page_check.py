"""One page's figures, set against the facts that its claims name."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from instrument.core.findings import Finding, Severity, clip
from instrument.core.limits import FINDINGS
from instrument.core.strict_json import describe
from instrument.gate.facts import Value
from instrument.gate.figures import Figure
from instrument.gate.page import Page
from instrument.gate.phrases import Phrase
from instrument.gate.setup import Setup


@dataclass(frozen=True)
class StatedFigure:
    """`true` is in the page's style and `exact` in the record's. Both are None if the fact is unknown."""

    file: str
    line: int
    column: int
    fact: str
    stated: str
    true: str | None
    exact: str | None
    agrees: bool


class PageCheck:
    def __init__(self, page: Page, phrases: list[Phrase], values: dict[str, Value]) -> None:
        self.page = page
        self._values = values
        self._absent: list[Phrase] = []
        claimed: dict[tuple[Figure, str], None] = {}
        self._fragments: set[Figure] = set()
        self._scaled: set[Figure] = set()
        own: dict[Phrase, set[Figure]] = {}
        for phrase in phrases:
            own[phrase] = set()
            for occurrence in phrase.occurrences(page.prose):
                own[phrase].update(occurrence)
                self._fragments.update(phrase.fragments(occurrence, page.prose))
                scaled = dict(phrase.scaled(occurrence, page.prose))
                self._scaled.update(scaled.values())
                stated = [scaled.get(figure, figure) for figure in occurrence]
                claimed |= dict.fromkeys(zip(stated, phrase.facts, strict=True))
        read = set[Figure]().union(*own.values())
        for phrase, figures in own.items():
            missed = list(phrase.near_misses(page.prose, figures, read))
            claimed |= dict.fromkeys(missed)
            if not figures and not missed:
                self._absent.append(phrase)
        in_order = sorted(claimed, key=lambda pair: pair[0].start)
        self.figures = [(figure, self._stated(figure, fact)) for figure, fact in in_order]

    @property
    def fixes(self) -> dict[Figure, StatedFigure]:
        """The wrong figures that have one right form. Two claims on one figure may want two."""
        wanted: dict[Figure, set[str | None]] = {}
        for figure, stated in self.figures:
            wanted.setdefault(figure, set()).add(stated.true if self._is_fixable(figure, stated) else None)
        return {
            figure: stated
            for figure, stated in self.figures
            if not stated.agrees
            and len(wanted[figure]) == 1
            and None not in wanted[figure]
            and self.page.can_rewrite(figure)
        }

    def findings(self, setup: Setup) -> Iterator[Finding]:
        for phrase in self._absent:
            true = [f"{name} is {self._values[name].text}" for name in phrase.facts if name in self._values]
            line = setup.place("claims", phrase.text)["line"]
            message = f"the page does not say {describe(phrase.text)} ({setup.file}:{line})"
            yield Finding("GATE_CLAIM_MISSING", "; ".join([message, *true]), file=self.page.file, line=1)
        wrong = [(figure, stated) for figure, stated in self.figures if stated.exact and not stated.agrees]
        for figure, stated in wrong[: FINDINGS + 1]:
            yield from self._disagreement(figure, stated)
        if setup.unclaimed != "ignore":
            yield from self._unclaimed(Severity(setup.unclaimed))

    def place(self, figure: Figure) -> dict[str, Any]:
        place = self.page.place(figure)
        return place | {"excerpt": self.page.line(place["line"])}

    def _is_comparable(self, figure: Figure, stated: StatedFigure) -> bool:
        value = self._values.get(stated.fact)
        return value is not None and figure.value is not None and value.as_stated(figure.percent) is not None

    def _may_differ_in_unit(self, figure: Figure, stated: StatedFigure) -> bool:
        target = self._values[stated.fact].as_stated(figure.percent)
        return not stated.agrees and target is not None and figure.agrees_rescaled(target)

    def _is_too_coarse(self, figure: Figure, stated: StatedFigure) -> bool:
        target = self._values[stated.fact].as_stated(figure.percent)
        return target is not None and figure.is_too_coarse(target)

    def _is_fixable(self, figure: Figure, stated: StatedFigure) -> bool:
        if not self._is_comparable(figure, stated) or figure in self._fragments:
            return False
        # A decimal in the place of a count is some other number, such as a version.
        if figure.places and not figure.percent and self._values[stated.fact].text.isdigit():
            return False
        return not self._may_differ_in_unit(figure, stated) and not self._is_too_coarse(figure, stated)

    def _stated(self, figure: Figure, fact: str) -> StatedFigure:
        value = self._values.get(fact)
        exact = value.text if value else None
        target = value.as_stated(figure.percent) if value else None
        stated = self.page.shown(figure.start, figure.end)
        if figure.value is None or target is None:
            true, agrees = exact, False
        elif figure.agrees(target):
            true, agrees = stated, True
        elif figure.is_too_coarse(target):
            true, agrees = exact, False
        else:
            number = self.page.shown(figure.start, figure.number_end)
            true, agrees = figure.restyled(target, number) + stated.removeprefix(number), False
        place = self.page.place(figure)
        return StatedFigure(**place, fact=fact, stated=stated, true=true, exact=exact, agrees=agrees)

    def _disagreement(self, figure: Figure, stated: StatedFigure) -> Iterator[Finding]:
        message = f"{stated.fact} is stated as {clip(stated.stated)}, but is {stated.true}"
        if figure.value is None:
            message += "; the figure cannot be read without a guess, so write it like 1,319 or 34.2"
            if figure in self._scaled:
                message += ", or put what scales it into the claim's words"
            yield Finding("GATE_FIGURE", message, **self.place(figure))
            return
        if not self._is_comparable(figure, stated):
            message += '; that is not a share from 0 to 1, so if it is a percentage add unit = "percent"'
        elif self._may_differ_in_unit(figure, stated):
            message += (
                f" ({stated.exact}); they differ by a factor of 100, so --fix leaves it:"
                ' if the page is right, give the fact unit = "percent" or scale = 100'
            )
        elif self._is_too_coarse(figure, stated):
            message += "; the figure has too few decimal places to show that, so --fix leaves it"
        elif stated.true != stated.exact:
            message += f" ({stated.exact})"
        yield Finding("GATE_MISMATCH", message, **self.place(figure))

    def _unclaimed(self, severity: Severity) -> Iterator[Finding]:
        claimed = {figure for figure, _ in self.figures}
        loose = [sides for sides in self.page.prose.ratios() if not claimed.issuperset(sides)]
        for part, whole in loose[: FINDINGS + 1]:
            message = f"no claim checks both sides of {describe(self.page.shown(part.start, whole.end))}"
            yield Finding("GATE_UNCLAIMED", message, severity, **self.place(part))
