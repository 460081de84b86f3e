"""The count gate: every figure that a claim states on a page must agree with its fact."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from instrument.core.files import StrPath
from instrument.core.findings import (
    Finding,
    Refusal,
    Severity,
    capped,
    clip,
    errors_first,
    has_error,
    refusal_json,
)
from instrument.core.limits import FINDINGS
from instrument.core.outputs import Outputs
from instrument.core.strict_json import describe
from instrument.gate.facts import Facts, Value
from instrument.gate.figures import Figure
from instrument.gate.page import Page
from instrument.gate.phrases import Phrase
from instrument.gate.setup import Setup, read_setup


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


@dataclass(frozen=True)
class GateResult:
    findings: tuple[Finding, ...]
    figures: tuple[StatedFigure, ...] = ()
    pages: tuple[str, ...] = ()

    @property
    def status(self) -> str:
        return "rejected" if has_error(self.findings) else "accepted"

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "findings": [finding.to_json() for finding in self.findings],
            **(refusal_json(self.findings) if has_error(self.findings) else {}),
            "figures": [asdict(figure) for figure in self.figures],
            "pages": list(self.pages),
        }


def gate_counts(config: StrPath = "pyproject.toml", *, fix: bool = False) -> GateResult:
    """Check the figures that the set-up's pages state. Bad input gives a result, never an error.

    `fix` first rewrites the figures that are out of date, then checks the pages as they were saved.
    """
    try:
        setup = read_setup(os.fspath(config))
    except Refusal as refusal:
        return GateResult(refusal.findings)
    facts = Facts(setup)
    phrases, missing = _phrases_by_page(setup)
    findings = [*facts.findings, *missing]
    checks = _check_pages(phrases, facts, findings)
    if fix and (outdated := [check for check in checks if check.fixes]):
        findings = [*facts.findings, *missing, *_fix(outdated, [setup.file, *facts.files])]
        checks = _check_pages(phrases, facts, findings)
    findings += (finding for check in checks for finding in check.findings(setup))
    figures = tuple(stated for check in checks for _, stated in check.figures)
    return GateResult(tuple(capped(errors_first(findings))), figures, tuple(phrases))


class _PageCheck:
    def __init__(self, page: Page, phrases: list[Phrase], values: dict[str, Value]) -> None:
        self.page = page
        self._values = values
        self._absent: list[Phrase] = []
        claimed: dict[tuple[Figure, str], None] = {}
        self._fragments: set[Figure] = set()
        own: dict[Phrase, set[Figure]] = {}
        for phrase in phrases:
            found = list(phrase.occurrences(page.prose))
            own[phrase] = {figure for each in found for figure in each}
            self._fragments.update(figure for each in found for figure in phrase.fragments(each, page.prose))
            claimed |= {pair: None for each in found for pair in zip(each, phrase.facts, strict=True)}
        read = {figure for figure, _ in claimed}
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

    def _is_fixable(self, figure: Figure, stated: StatedFigure) -> bool:
        if not self._is_comparable(figure, stated) or figure in self._fragments:
            return False
        # A decimal in the place of a count is some other number, such as a version.
        if figure.places and not figure.percent and self._values[stated.fact].text.isdigit():
            return False
        return not self._may_differ_in_unit(figure, stated)

    def _stated(self, figure: Figure, fact: str) -> StatedFigure:
        value = self._values.get(fact)
        exact = value.text if value else None
        stated, true, agrees = self.page.shown(figure.start, figure.end), exact, False
        if value and figure.value is not None and (target := value.as_stated(figure.percent)) is not None:
            agrees, cut = figure.agrees(target), figure.number_end - figure.start
            true = stated if agrees else figure.restyled(target, stated[:cut]) + stated[cut:]
        place = self.page.place(figure)
        return StatedFigure(**place, fact=fact, stated=stated, true=true, exact=exact, agrees=agrees)

    def _disagreement(self, figure: Figure, stated: StatedFigure) -> Iterator[Finding]:
        message = f"{stated.fact} is stated as {clip(stated.stated)}, but is {stated.true}"
        if figure.value is None:
            message += "; the figure cannot be read without a guess, so write it like 1,319 or 34.2"
            yield Finding("GATE_FIGURE", message, **self.place(figure))
            return
        if not self._is_comparable(figure, stated):
            message += '; that is not a share from 0 to 1, so if it is a percentage add unit = "percent"'
        elif self._may_differ_in_unit(figure, stated):
            message += (
                f" ({stated.exact}); they differ by a factor of 100, so --fix leaves it:"
                ' if the page is right, give the fact unit = "percent" or scale = 100'
            )
        elif stated.true != stated.exact:
            message += f" ({stated.exact})"
        yield Finding("GATE_MISMATCH", message, **self.place(figure))

    def _unclaimed(self, severity: Severity) -> Iterator[Finding]:
        claimed = {figure for figure, _ in self.figures}
        loose = [sides for sides in self.page.prose.ratios() if not claimed.issuperset(sides)]
        for part, whole in loose[: FINDINGS + 1]:
            message = f"no claim checks both sides of {describe(self.page.shown(part.start, whole.end))}"
            yield Finding("GATE_UNCLAIMED", message, severity, **self.place(part))


def _phrases_by_page(setup: Setup) -> tuple[dict[str, list[Phrase]], list[Finding]]:
    patterns = dict.fromkeys([*setup.pages, *(page for claim in setup.claims for page in claim.pages)])
    names: dict[str, str] = {}
    # A page that is reached by two names is still one page, and is written once.
    files = {
        pattern: [names.setdefault(os.path.realpath(file), file) for file in setup.matches(pattern)]
        for pattern in patterns
    }
    phrases: dict[str, list[Phrase]] = {file: [] for file in names.values()}
    for claim in setup.claims:
        for file in dict.fromkeys(file for pattern in claim.pages for file in files[pattern]):
            phrases[file].append(claim.phrase)
    return phrases, list(_missing_pages(setup, files))


def _missing_pages(setup: Setup, files: dict[str, list[str]]) -> Iterator[Finding]:
    for pattern, found in files.items():
        if not found:
            yield Finding("GATE_PAGE", f"there is no page at {describe(pattern)}", **setup.place(pattern))


def _check_pages(phrases: dict[str, list[Phrase]], facts: Facts, faults: list[Finding]) -> list[_PageCheck]:
    checks = []
    for file in phrases:
        try:
            checks.append(_PageCheck(Page(file), phrases[file], facts.values))
        except Refusal as refusal:
            faults += refusal.findings
    return checks


def _fix(checks: list[_PageCheck], evidence: list[str]) -> list[Finding]:
    notes = []
    try:
        with Outputs(force=True, inputs=evidence) as outputs:
            for check in checks:
                numbers = {}
                for figure, stated in check.fixes.items():
                    sign = check.page.shown(figure.number_end, figure.end)
                    numbers[figure] = (stated.true or "").removesuffix(sign)
                    message = f"{stated.fact} was stated as {stated.stated}, and is now {stated.true}"
                    notes.append(Finding("GATE_FIXED", message, Severity.NOTE, **check.page.place(figure)))
                outputs.write(check.page.file, check.page.rewritten(numbers), alone=True)
    except Refusal as refusal:
        return list(refusal.findings)
    return notes
