"""Read the reviews that are stored beside a hunt."""

from dataclasses import dataclass
from pathlib import Path

from instrument.core import limits
from instrument.core.documents import Document
from instrument.core.findings import Finding, Refusal
from instrument.core.schemas import schema
from instrument.hunts.reviews.ledger import Ledger
from instrument.hunts.reviews.reviewing import FORMAT
from instrument.hunts.stored_hunt import Hunt
from instrument.hunts.trials import Json, Trial


@dataclass(frozen=True)
class StoredReview:
    """The endpoint is left out, since its path may hold a secret."""

    model: str
    reserved: str
    cost: str | None
    """None if the provider did not count the tokens, so that all that was reserved counts as spent."""
    review: Json


@dataclass(frozen=True)
class Reviews:
    sound: tuple[StoredReview, ...]
    """Newest first."""
    unsound: tuple[Finding, ...]

    @property
    def count(self) -> int:
        return len(self.sound) + len(self.unsound)


def read_reviews(hunt: Hunt, trial: Trial) -> Reviews:
    files = Ledger.of_hunt(hunt.sealed.folder).path.parent.glob(f"review-*-{trial.id}.json")
    sound, unsound = [], []
    # A longer name has a greater number.
    for file in sorted(files, key=lambda each: (len(each.name), each.name), reverse=True):
        try:
            sound.append(_read(file, trial))
        except Refusal as refusal:
            unsound.append(Finding(refusal.code, refusal.findings[0].message, file=file.name))
    return Reviews(tuple(sound), tuple(unsound))


def _read(file: Path, trial: Trial) -> StoredReview:
    if file.is_symlink() or not file.is_file():
        raise Refusal("RECORD_IO", "it is not a regular file")
    stored = Document.read(str(file), limits.RECORD_BYTES, "RECORD_SHAPE").fields
    match stored:
        case {"model": str(model), "reserved": str(reserved), "cost": str() | None as cost, "review": advice}:
            schema("review").check(advice)
        case _:
            raise Refusal("RECORD_SHAPE", "it lacks a review's model, cost or text")
    expected = {"format": FORMAT, "trial_digest": trial.evidence.digest, "outcome": trial.outcome.value}
    if any(stored.get(name) != value for name, value in expected.items()):
        raise Refusal("RECORD_UNEXPECTED", "it is no review of this trial as it now is")
    return StoredReview(model, reserved, cost, advice)
