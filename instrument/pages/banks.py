"""Terminal views of the bank commands' results."""

from typing import TYPE_CHECKING

from instrument.core.findings import counted, has_error
from instrument.pages.terminal import finding_lines, plain, refusal_lines, styled, table_lines

if TYPE_CHECKING:
    from instrument.banks.damage import Damage
    from instrument.banks.sealing import Sealed
    from instrument.banks.tracing import ItemTrace
    from instrument.banks.verdict import Verdict


def verdict_lines(verdict: "Verdict", *, table: bool = False) -> list[str]:
    if verdict.bank is None or verdict.code:
        return refusal_lines(verdict.findings, verdict.status)
    bank, checks = verdict.bank, verdict.negative_checks
    lines = finding_lines(verdict.findings)
    if checks and table:
        cases: dict[str, list[str]] = {}
        for check in checks:
            cases.setdefault(check.expected, []).append(check.case)
        rows = [(code, str(len(names)), names[0]) for code, names in cases.items()]
        lines += [*table_lines(("refused with", "copies", "such as"), rows), ""]
    what = f"{counted(bank.count, 'item')} of {bank.manifest.pairing.name}"
    if bank.parsed:
        lines.append(
            f"{styled('parsed', 'review')}: {what}; {bank.parsed:,} with no program to run, so not checked"
        )
    else:
        lines.append(f"{styled('accepted', 'good')}: {what}, each key confirmed by interpreter and checker")
    if checks:
        lines.append(
            f"self-check: the control passed, and all {len(checks)} damaged copies gave their exact code"
        )
    return lines if checks and not table else [*lines, f"results_sha256 {bank.results_sha256}"]


def sealed_lines(sealed: "Sealed") -> list[str]:
    what = f"{counted(sealed.count, 'item')} of {sealed.language} in {plain(' and '.join(sealed.files))}"
    return [*finding_lines(sealed.findings), f"{styled(sealed.status, 'good')}: {what}"]


def trace_lines(traced: "ItemTrace") -> list[str]:
    from instrument.core.strict_json import describe

    table = traced.table
    key = f"; key: {plain(describe(traced.row['key']))}" if "key" in traced.item else ""
    lines = [
        styled(plain(traced.item["id"]), "bold"),
        *table_lines(table.columns, table.rows),
        f"output: {plain(table.conclusion)}{key}",
    ]
    return lines + (refusal_lines if has_error(traced.findings) else finding_lines)(traced.findings)


def damage_lines(damage: "Damage") -> list[str]:
    lines = finding_lines(damage.findings)
    if not damage.files:
        rows = [(case.name, case.expect, case.about) for case in damage.cases]
        return lines + table_lines(("case", "must give", "defect"), rows)
    written = zip(damage.files, damage.cases, strict=True)
    lines += [f"written: {plain(file)}, which must give {case.expect}" for file, case in written]
    return lines + [f"written: {plain(file)}, the items of one of those" for file in damage.items_files]
