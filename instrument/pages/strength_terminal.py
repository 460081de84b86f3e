"""The terminal view of `bank strength`."""

from instrument.banks.strength import CAVEAT, OUTCOMES, Strength, SuiteStrength
from instrument.core.findings import counted
from instrument.pages.terminal import finding_lines, plain, styled, table_lines

_LEGEND = (
    "killed: a pair got a wrong value. trapped: none did, but a run divided by zero, read an unset register,",
    "passed the bound or ran out of fuel. survived: every pair got its expected value.",
)


def strength_lines(result: Strength) -> list[str]:
    lines = finding_lines(result.findings)
    for suite in result.suites:
        if suite.survivors:
            lines += _survivor_lines(suite)
    if result.suites:
        unfinished = any(suite.counts["not_run"] for suite in result.suites)
        shown = [name for name in OUTCOMES if unfinished or name != "not_run"]
        rows = [
            (suite.id, f"{sum(suite.counts.values()):,}", *(f"{suite.counts[name]:,}" for name in shown))
            for suite in result.suites
        ]
        lines += table_lines(("suite", "mutants", *(name.replace("_", " ") for name in shown)), rows)
        lines += ["", *_LEGEND, CAVEAT]
        if unfinished:
            lines.append("not run: the bound on work was reached first.")
    if result.not_assessed:
        what = counted(result.not_assessed, "item")
        lines.append(f"{styled('not assessed', 'review')}: {what}; only a suite with a program has mutants")
    return lines


def _survivor_lines(suite: SuiteStrength) -> list[str]:
    """The subject, with each survivor under the line that it changes."""
    survivors: dict[int, list[str]] = {}
    for mutant in suite.survivors:
        survivors.setdefault(mutant.line, []).append(mutant.mutated)
    lines = [styled(f"{plain(suite.id)}: {counted(len(suite.survivors), 'survivor')}", "bold")]
    for number, text in enumerate(suite.function.splitlines(), 1):
        indent = text[: len(text) - len(text.lstrip())]
        lines.append(f"{number:>10}  {text}")
        lines += [f"  {styled('survived', 'review')}  {indent}{each}" for each in survivors.get(number, ())]
    return [*lines, ""]
