"""What a target is. An input's first byte picks one of the target's readers, and the rest is given to it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STORED = "tests/stored/v1"


@dataclass(frozen=True)
class Reader:
    name: str
    read: Callable[[bytes, Path], bool]
    """Given the data and a folder of its own, says whether the data was accepted. It may raise Refusal."""
    seeds: Sequence[bytes]
    files: Mapping[str, bytes] = field(default_factory=dict)
    """What the folder holds at the start."""


@dataclass(frozen=True)
class Target:
    name: str
    modules: str
    """Patterns, under instrument/ and apart by spaces, for the source that the target is for."""
    readers: Sequence[Reader]
    tokens: Sequence[str] = ()
    max_length: int = 8192

    def sources(self) -> list[Path]:
        return sorted(path for each in self.modules.split() for path in (ROOT / "instrument").glob(each))

    def seeds(self) -> Iterator[bytes]:
        for index, reader in enumerate(self.readers):
            yield from (bytes([index]) + seed for seed in reader.seeds)

    def prepare(self, scratch: Path) -> None:
        for reader in self.readers:
            (scratch / reader.name).mkdir(parents=True)
            for name, data in reader.files.items():
                (scratch / reader.name / name).parent.mkdir(parents=True, exist_ok=True)
                put(scratch / reader.name / name, data)

    def feed(self, data: bytes, scratch: Path) -> bool:
        reader = self.readers[data[0] % len(self.readers) if data else 0]
        return reader.read(data[1:], scratch / reader.name)


def samples(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def folder_of(name: str) -> dict[str, bytes]:
    paths = (path for path in (ROOT / name).rglob("*") if path.is_file())
    return {path.relative_to(ROOT / name).as_posix(): path.read_bytes() for path in paths}


def rows(*values: object) -> bytes:
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def texts(*values: str) -> list[bytes]:
    return [value.encode() for value in values]


def text_of(data: bytes) -> str:
    """Any text can come of this, lone surrogates too, as it can from a JSON string."""
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return data.decode(errors="ignore")


def put(path: Path, data: bytes) -> str:
    path.write_bytes(data)
    return str(path)
