"""Replays and regressions, kept in a record's folder and outside its sealed evidence.

Each is one file, which holds its own digest and that of the record that it tested. It is written when the
work begins and replaced when it ends, so that work which never ended leaves a trace.
"""

import os
import secrets
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from instrument.core import limits
from instrument.core.digests import digest
from instrument.core.documents import Document
from instrument.core.findings import Finding, Refusal, Severity
from instrument.core.outputs import Outputs
from instrument.core.releases import running_version
from instrument.core.replays import Replay
from instrument.core.sealed import SealedFolder
from instrument.core.strict_json import check_encodable, pretty
from instrument.hunts.rerunning import Regression, Retest
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.stored_regressions import read_regression, stored_regression
from instrument.hunts.trials import Json

FORMAT = "instrument.recheck.v1"
FOLDER = "rechecks"
_PLAIN_FIELDS = ("id", "case", "target", "by", "tool_version", "record_digest", "failure")


class Kind(StrEnum):
    REPLAY = "replay"
    REGRESSION = "regression"


@dataclass(frozen=True)
class Recheck:
    """With neither a result nor a failure, it has not ended."""

    kind: Kind
    record_digest: str
    by: str
    case: str | None = None
    """None for the whole record."""
    target: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    tool_version: str = field(default_factory=running_version)
    result: Replay | Regression | None = None
    failure: str | None = None

    @property
    def covers_every_case(self) -> bool:
        return self.kind is Kind.REGRESSION and self.case is None

    def retest(self, case: str) -> Retest | None:
        retests = self.result.retests if isinstance(self.result, Regression) else ()
        return next((each for each in retests if each.case.id == case), None)

    def facts(self) -> Json:
        """All but its result."""
        facts = {name: getattr(self, name) for name in _PLAIN_FIELDS}
        return {"kind": self.kind.value, "at": self.at.isoformat(timespec="microseconds"), **facts}


@dataclass(frozen=True)
class Rechecks:
    sound: tuple[Recheck, ...]
    """Newest first."""
    unsound: tuple[Finding, ...]
    """One for each file that was edited, or that does not fit the record as it now is."""

    def about(self, case: str | None) -> list[Recheck]:
        """All of them, or those of one case, among which is a regression of every case."""
        return [each for each in self.sound if case in (None, each.case) or each.covers_every_case]

    def latest(self, case: str) -> list[Recheck]:
        """The case's newest result on each target, and that of its newest replay."""
        newest: dict[str | None, Recheck] = {}
        for each in self.about(case):
            if each.result:
                newest.setdefault(each.target, each)
        return list(newest.values())

    def regression(self, case: str, wanted: str) -> Recheck | None:
        """The case's regression that has this id, or else its newest."""
        found = [each for each in self.sound if each.retest(case)]
        return next((each for each in found if each.id == wanted), found[0] if found else None)


def save_recheck(folder: Path, recheck: Recheck) -> None:
    content = {"format": FORMAT, **recheck.facts(), **_stored_result(recheck.result)}
    with Outputs(force=True) as outputs:
        outputs.write(folder / FOLDER / f"{recheck.id}.json", pretty(content | {"digest": digest(content)}))


def read_rechecks(record: Hunt | SealedFolder) -> Rechecks:
    """Of a hunt, or of a run's folder."""
    sealed, hunt = (record.sealed, record) if isinstance(record, Hunt) else (record, None)
    sound, unsound = [], []
    for file in sorted(Path(sealed.folder, FOLDER).glob("[!.]*.json")):
        try:
            sound.append(_read(file, sealed, hunt))
        except Refusal as refusal:
            unsound.append(Finding(refusal.code, refusal.findings[0].message, file=file.name))
    return Rechecks(tuple(sorted(sound, key=lambda each: each.at, reverse=True)), tuple(unsound))


def _stored_result(result: Replay | Regression | None) -> Json:
    if isinstance(result, Regression):
        return {"regression": stored_regression(result)}
    if result is None:
        return {}
    # The folder may be moved, and where it stood is nobody else's business.
    findings = [replace(each, file=each.file and os.path.basename(each.file)) for each in result.findings]
    digests = {"saved_digest": result.saved_digest, "replayed_digest": result.replayed_digest}
    return {"replay": {"status": result.status, **digests, "findings": [each.to_json() for each in findings]}}


def _read(file: Path, sealed: SealedFolder, hunt: Hunt | None) -> Recheck:
    stored = _unchanged(file)
    if stored["record_digest"] != f"sha256:{sealed.digest}":
        raise Refusal("RECORD_UNEXPECTED", "it tested another record, or this one before it changed")
    result: Replay | Regression | None = None
    if stored["kind"] == Kind.REPLAY and "replay" in stored:
        result = _replay(stored["replay"])
    elif stored["kind"] == Kind.REGRESSION and "regression" in stored and hunt:
        result = read_regression(hunt, stored["regression"], stored["case"])
    try:
        at = datetime.fromisoformat(stored["at"])
    except ValueError:
        raise Refusal("RECORD_SHAPE", "its time is no real one") from None
    return Recheck(
        Kind(stored["kind"]), at=at, result=result, **{name: stored[name] for name in _PLAIN_FIELDS}
    )


def _unchanged(file: Path) -> Json:
    if file.is_symlink() or not file.is_file():
        raise Refusal("RECORD_IO", "it is not a regular file")
    document = Document.read(str(file), limits.RECORD_BYTES, "RECORD_SHAPE")
    document.require("recheck")
    check_encodable(document.fields, "RECORD_SHAPE")
    stored = dict(document.fields)
    if stored.pop("digest") != digest(stored) or stored["id"] != file.stem:
        raise Refusal("RECORD_DIGEST", "it was changed after it was stored")
    return stored


def _replay(stored: Json) -> Replay:
    status, saved, replayed = stored["status"], stored["saved_digest"], stored["replayed_digest"]
    findings = tuple(
        Finding(
            row["code"], row["message"], Severity(row["severity"]), row["item_id"], row["file"], row["line"]
        )
        for row in stored["findings"]
    )
    differs = any(each.code == "REPLAY_DIFFERS" for each in findings)
    if (status == "match") != (saved == replayed) or (differs and status != "differs"):
        raise Refusal("RECORD_SUMMARY", "its result does not follow from its digests and findings")
    return Replay(status, saved, replayed, findings)
