"""Validation records: what the self-check showed, on exactly which source, runtime and fixtures."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from instrument.banks.cases import catalogue
from instrument.banks.manifest import manifest_file, read_manifest
from instrument.banks.pins import admits
from instrument.banks.verdict import verify
from instrument.core import limits
from instrument.core.differences import differences
from instrument.core.digests import digest_bytes
from instrument.core.documents import Document
from instrument.core.files import StrPath, path_from
from instrument.core.findings import (
    Finding,
    Refusal,
    Severity,
    errors_first,
    findings_json,
    has_error,
    refusal_status,
)
from instrument.core.outputs import Outputs
from instrument.core.strict_json import lenient_json, pretty
from instrument.gate.layers import LAYERS, layer_record
from instrument.gate.upgrades import across_releases

FORMAT = "instrument.validation.v1"
_RAW_BYTES = "; it is of the file's bytes, so line ends changed by a checkout or an editor count too"
_REMEDY = "`instrument record` renews it"


@dataclass(frozen=True)
class Recorded:
    """`status` is `unchanged`, `recorded`, or the reason that nothing was written."""

    status: str
    files: tuple[str, ...]
    findings: tuple[Finding, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            **findings_json(self.findings),
            "status": self.status,
            "records": list(self.files),
        }


def record(
    root: StrPath = ".",
    *,
    manifests: Iterable[StrPath] = (),
    out: StrPath | None = None,
    check: bool = False,
    exact: bool = False,
) -> Recorded:
    """Self-check each bank and save its record in `out`, or with `check` only compare.

    Without `manifests`, the banks are `fixtures/*/manifest.json` and those that saved records name.
    `exact` makes another Python version, or an earlier release, a difference.
    """
    folder = os.fspath(out) if out is not None else os.path.normpath(os.path.join(root, "validation"))
    banks = _banks(root, [manifest_file(each) for each in manifests], folder)
    fresh, failures = {}, list[Finding]()
    for file, manifest in banks.items():
        try:
            fresh[file] = _fresh_record(manifest, file)
        except Refusal as refusal:
            failures += refusal.findings
    if failures:
        return Recorded(_failure_status(failures), tuple(banks), errors_first(failures))
    changes = {file: list(_changes(file, fresh[file], exact or not check)) for file in fresh}
    findings = errors_first(finding for each in changes.values() for finding in each)
    if check:
        return Recorded("rejected" if has_error(findings) else "unchanged", tuple(banks), findings)
    with Outputs(force=True, inputs=banks.values()) as outputs:
        for file in fresh:
            if changes[file]:
                outputs.write(file, pretty(fresh[file]), alone=True)
    notes = tuple(replace(finding, severity=Severity.NOTE) for finding in findings)
    return Recorded("recorded" if notes else "unchanged", tuple(banks), notes)


def stale_findings(path: str) -> list[Finding]:
    """The errors that `record --check` would give for one record."""
    manifest = _manifest_of(path)
    if manifest is None:
        message = "this is not a record of `instrument record`, so it cannot be shown to be current"
        return [Finding("RECORD_STALE", f"{message}; `foreign = true` takes it as it is", file=path, line=1)]
    try:
        changes = _changes(path, _fresh_record(manifest, path), exact=False)
        return [finding for finding in changes if finding.severity is Severity.ERROR]
    except Refusal as refusal:
        message = f"its bank no longer passes ({refusal}); once it does, {_REMEDY}"
        return [Finding("RECORD_STALE", message, file=path, line=1)]


def _banks(root: StrPath, manifests: list[str], folder: str) -> dict[str, str]:
    """Each record's file, with its manifest or, for a layer, its folder of fixtures."""
    files = [*_matches(folder, "*.json"), *_matches(folder, "layers/*.json")]
    saved = {file: _manifest_of(file) for file in files}
    banks = {file: manifest for file, manifest in saved.items() if manifest is not None}
    by_manifest = {os.path.realpath(manifest): file for file, manifest in banks.items()}
    chosen = {} if manifests else dict(banks)
    for manifest in manifests or _matches(root, "fixtures/*/manifest.json"):
        path = Path(os.path.abspath(manifest))
        name = path.parent.name if path.name == "manifest.json" else path.stem
        file = by_manifest.get(os.path.realpath(path), os.path.join(folder, f"{name}.json"))
        if os.path.realpath(banks.setdefault(file, manifest)) != os.path.realpath(path):
            raise Refusal(
                "RECORD_SETUP", f"{file} is the record of another bank; rename this one", file=manifest
            )
        chosen[file] = manifest
    for layer in () if manifests else LAYERS:
        for fixtures in _matches(root, f"fixtures/{layer}/{LAYERS[layer].fixtures[-1]}"):
            chosen.setdefault(os.path.join(folder, "layers", f"{layer}.json"), os.path.dirname(fixtures))
    if not chosen:
        raise Refusal(
            "RECORD_SETUP", "there is no bank to record: name a manifest, or keep one in fixtures/NAME/"
        )
    return dict(sorted(chosen.items()))


def _matches(folder: StrPath, pattern: str) -> list[str]:
    return sorted(
        os.path.normpath(os.path.join(folder, name)) for name in glob.glob(pattern, root_dir=folder)
    )


def _read(file: str) -> Document:
    return Document.read(file, limits.RECORD_BYTES, "RECORD_STALE")


def _manifest_of(file: str) -> str | None:
    try:
        saved = _read(file).fields
    except Refusal:
        return None
    if not isinstance(saved, dict) or saved.get("schema") != FORMAT:
        return None
    named = saved.get("manifest", saved.get("fixtures"))
    # A record that has lost its manifest's name is still ours, and must not pass for a stranger's.
    relative = named if isinstance(named, str) and named.isprintable() else "(no manifest named)"
    return os.path.normpath(os.path.join(os.path.dirname(file), relative))


def _fresh_record(manifest: str, file: str) -> dict[str, Any]:
    relative = path_from(file, manifest)
    if os.path.basename(manifest) in LAYERS:
        return layer_record(manifest) | {"schema": FORMAT, "fixtures": relative}
    verdict = verify(manifest, self_check=True)
    if verdict.bank is None or verdict.code:
        raise Refusal.of(verdict.findings)
    fields = verdict.to_json()
    del fields["findings"]
    # A fixture's identity is what it does, so a changed one shows even under its old name and code.
    for row, case in zip(fields["negative_checks"], catalogue(verdict.bank.manifest), strict=True):
        row["case_sha256"] = digest_bytes(lenient_json({"edits": case.edits, "rehash": case.rehash}))
    for row, item in zip(fields.get("items", ()), verdict.bank.items(), strict=False):
        row["spec_sha256"] = item["spec_sha256"]
    pinned = verdict.bank.manifest.fields["runtime"]["version"]
    return fields | {"schema": FORMAT, "manifest": relative, "pinned_runtime_version": pinned}


def _changes(file: str, fresh: dict[str, Any], exact: bool) -> Iterator[Finding]:
    try:
        saved = _read(file)
    except Refusal as refusal:
        why = refusal.findings[0].message if os.path.exists(file) else "there is no saved record"
        yield Finding("RECORD_STALE", why, file=file)
        return
    if not exact and (upgrade := across_releases(saved.fields, fresh, partial(_own_cases, file, fresh))):
        fresh = upgrade.comparable
        yield from (Finding("RECORD_RELEASE", note, Severity.NOTE, file=file) for note in upgrade.notes)
    for each in differences(saved.fields, fresh):
        if each.pointer == ("runtime", "version") and not exact and _allowed(saved.fields, fresh):
            finding = Finding("RECORD_RUNTIME", each.message, Severity.NOTE, pointer=each.pointer)
        else:
            message = each.message + (_RAW_BYTES if each.field == "manifest_sha256" else "")
            finding = Finding("RECORD_STALE", message, pointer=each.pointer)
        yield replace(saved.place(finding), column=None)


def _own_cases(file: str, fresh: dict[str, Any]) -> set[str]:
    """The names of the negative fixtures that stand beside the record's bank."""
    if "manifest" not in fresh:
        return set()
    manifest = read_manifest(os.path.join(os.path.dirname(file), fresh["manifest"]))
    return {case.name for case in catalogue(manifest) if case.file is not None}


def _allowed(saved: dict[str, Any], fresh: dict[str, Any]) -> bool:
    return admits(fresh["pinned_runtime_version"], saved["runtime"].get("version"))


def _failure_status(failures: list[Finding]) -> str:
    if any(finding.code == "SELF_CHECK_FAILED" for finding in failures):
        return "self_check_failed"
    return refusal_status(failures)
