"""Every target, with those that read the most varied input first. All seeds are model-authored."""

from tools.fuzz.targets import (
    answers,
    audits,
    banks,
    downloads,
    formats,
    gate,
    hunts,
    languages,
    mathematics,
    runs,
)

TARGETS = {
    target.name: target
    for target in (
        hunts.SEALED,
        runs.SEALED,
        downloads.DOWNLOADS,
        hunts.SCENARIOS,
        gate.PAGES,
        gate.SOURCES,
        formats.CONTAINERS,
        runs.RESPONSES,
        hunts.TRANSCRIPTS,
        banks.MANIFESTS,
        audits.DATA_SETS,
        runs.MARKING,
        audits.SOLUTIONS,
        languages.PROGRAMS,
        banks.SIDE_FILES,
        formats.TABLES,
        answers.ANSWERS,
        mathematics.MATHEMATICS,
        languages.LITERALS,
        languages.ARITHMETIC,
        languages.CALCULATION,
        formats.STRICT_JSON,
    )
}
