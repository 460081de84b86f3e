"""Which code gave a verdict: the digest of our own source, and the releases whose digests are known.

A digest covers whole folders, so no file can be forgotten. `releases.json` stands outside them all.
"""

import codecs
import json
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

from instrument.core import grammars
from instrument.core.digests import digest, digest_bytes

LIST = grammars.PACKAGE / "releases.json"
GRADING_RULES = "instrument.grading.v2"
"""The edition that a new run is graded under, and that a new protocol freezes."""
_SOURCE_SUFFIXES = frozenset({".py", ".json", ".toml", ".lark"})


class Work(StrEnum):
    """The kinds of stored work that name the code behind their verdicts."""

    BANK = "bank"
    RUN = "run"
    HUNT = "hunt"


class Drift(Enum):
    """How far the running code may be from the code that stored a piece of work."""

    NONE = auto()
    RELEASES = auto()
    """Both must be listed."""
    ANY = auto()

    @classmethod
    def asked(cls, *, allow_drift: bool, exact: bool) -> "Drift":
        """From the flags of a command. The stricter one wins."""
        if exact:
            return cls.NONE
        return cls.ANY if allow_drift else cls.RELEASES


_BANK_FOLDERS = ("banks", "languages", "checker", "readers", "core", "grammars")
# The layer that decides, and those below it that it imports.
FOLDERS = {
    Work.BANK: _BANK_FOLDERS,
    Work.RUN: ("records", "runs", "datasets", "answers", *_BANK_FOLDERS),
    Work.HUNT: ("records", "hunts", "readers", "core", "grammars"),
}


@cache
def running_digest(work: Work) -> str:
    """The digest of the code that decides this kind of work, whatever its line endings."""
    return digest({folder: _folder_digest(folder) for folder in FOLDERS[work]})


def running_version() -> str:
    return str(_listed()["current"]["version"])


def earlier_release(work: Work, stored: str) -> str | None:
    """The name of the release that has the digest `stored`, if the running code is listed too."""
    listed = _listed()
    if running_digest(work) != listed["current"]["digests"][work]:
        return None
    for release in listed["releases"]:
        if stored in release["digests"][work]:
            return f"{release['version']} ({release['commit'][:7]})"
    return None


@cache
def _listed() -> Any:
    return json.loads(LIST.read_bytes())


@cache
def _folder_digest(folder: str) -> str:
    root = grammars.FOLDER if folder == "grammars" else grammars.PACKAGE / folder
    return digest({path.relative_to(root).as_posix(): _file_digest(path) for path in _source_files(root)})


def _source_files(folder: Path) -> Iterator[Path]:
    """What editors and Python leave beside the source is no part of it."""
    for path in folder.iterdir():
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_dir():
            yield from _source_files(path)
        elif path.suffix in _SOURCE_SUFFIXES:
            yield path


def _file_digest(path: Path) -> str:
    return digest_bytes(path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n"))
