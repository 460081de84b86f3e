"""Who made a record and when, and the name that people gave it. None of this is evidence."""

import threading
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from instrument.core import limits
from instrument.core.documents import Document
from instrument.core.findings import Refusal
from instrument.core.outputs import Outputs
from instrument.core.strict_json import pretty

FORMAT = "instrument.record-label.v1"


@dataclass(frozen=True)
class Label:
    author: str | None = None
    created: str | None = None
    title: str | None = None

    @property
    def time(self) -> datetime | None:
        with suppress(ValueError, OverflowError):
            return datetime.fromisoformat(self.created or "").astimezone(UTC)
        return None


class Labels:
    """One small file for each record, outside the folders of evidence."""

    def __init__(self, root: Path) -> None:
        self._root, self._lock = root, threading.Lock()

    def of(self, folder: Path) -> Label:
        """A label that is absent or spoiled hides no record."""
        try:
            document = Document.read(str(self._file(folder)), limits.SOURCE_BYTES, "RECORD_SHAPE")
            document.require("record-label")
        except Refusal:
            return Label()
        fields = document.fields
        return Label(fields["author"], fields["created"], fields["title"])

    def start(self, folder: Path, author: str, now: datetime) -> None:
        self._write(folder, Label(author, now.isoformat()))

    def rename(self, folder: Path, title: str) -> None:
        """An empty title brings back the one that the content gives."""
        title = " ".join(title.split())
        if len(title) > limits.RECORD_TITLE_CHARACTERS or not _is_text(title):
            message = f"a name is text of at most {limits.RECORD_TITLE_CHARACTERS} characters"
            raise Refusal("WEB_REQUEST", message)
        with self._lock:
            self._write(folder, replace(self.of(folder), title=title or None))

    def forget(self, folder: Path) -> None:
        with suppress(OSError):
            self._file(folder).unlink()

    def _file(self, folder: Path) -> Path:
        return self._root / folder.parent.name / f"{folder.name}.json"

    def _write(self, folder: Path, label: Label) -> None:
        # Outputs takes back the folders that it makes, so two first labels must not both make this one.
        with Outputs(force=True) as outputs:
            self._file(folder).parent.mkdir(parents=True, exist_ok=True)
            outputs.write(self._file(folder), pretty({"schema": FORMAT, **asdict(label)}))


def _is_text(title: str) -> bool:
    """JSON can carry half of a surrogate pair, which no file can hold."""
    return not any("\ud800" <= char <= "\udfff" for char in title)
