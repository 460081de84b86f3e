"""What is known of a record without checking it: its kind, its name, and who made it and when."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from instrument.core import limits
from instrument.core.findings import Refusal, clip
from instrument.core.sealed import RECORD, read_record
from instrument.web.record_kinds import KINDS, Subject, kind_named_in
from instrument.web.record_labels import Label

# Takes `run-20261225-180145-ee72f9`.
_DRAWN_NAME = re.compile(r"[a-z]+-\d{8}-\d{6}-[0-9a-f]{6}")


@dataclass(frozen=True)
class Heading:
    name: str
    """Of its folder, and in its address."""
    kind: str | None
    subject: Subject
    label: Label
    created: datetime

    @property
    def word(self) -> str:
        return KINDS[self.kind].word if self.kind else "Record"

    @property
    def has_chosen_folder(self) -> bool:
        """Whoever wrote it from the command line knows it by the folder's name."""
        return not _DRAWN_NAME.fullmatch(self.name)

    @property
    def default_title(self) -> str:
        return clip(self.subject.title, limits.RECORD_TITLE_CHARACTERS)

    @property
    def title(self) -> str:
        return self.label.title or self.default_title

    def matches(self, search: str) -> bool:
        """Every word is somewhere in its names."""
        names = [self.name, self.title, self.subject.title, *self.subject.files, *self.subject.models]
        text = " ".join([*names, self.label.author or ""]).casefold()
        return all(word in text for word in search.casefold().split())


def heading_of(folder: Path, label: Label) -> Heading:
    kind, subject = None, Subject(folder.name)
    # The record is not checked yet, and may have any shape.
    with suppress(Refusal, LookupError, TypeError, AttributeError):
        record = read_record(folder).fields
        if kind := kind_named_in(record):
            subject = KINDS[kind].subject(record)
    if not all(isinstance(each, str) and each for each in (subject.title, *subject.files, *subject.models)):
        subject = Subject(folder.name)
    return Heading(folder.name, kind, subject, label, label.time or _written(folder))


def _written(folder: Path) -> datetime:
    """A folder's own time moves with each review or replay that is stored in it."""
    for path in (folder / RECORD, folder):
        with suppress(OSError, ValueError, OverflowError):
            return datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return datetime.now(UTC)
