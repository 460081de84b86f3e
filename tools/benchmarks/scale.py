"""`verify` beside the plain baseline as whole processes, and on a million items.

python -m tools.benchmarks.scale speed|million        (needs ../shared)
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.benchmarks.memory import INSTRUMENT, measure
from tools.benchmarks.timing import table, time_processes

BASELINE = (sys.executable, str(Path(__file__).resolve().parents[3] / "shared" / "baseline.py"))


def sealed(folder: Path, count: int) -> Path:
    """A bank of the baseline's items, sealed by `bank author`."""
    manifest, made = folder / str(count) / "manifest.json", folder / "made.jsonl"
    subprocess.run([*BASELINE, "make", str(count), made], check=True)
    subprocess.run([*INSTRUMENT, "bank", "author", made, "--out", manifest], check=True)
    return manifest


def respaced(manifest: Path) -> Path:
    folder = manifest.parent.with_name("respaced")
    folder.mkdir()
    with (manifest.parent / "items.jsonl").open() as rows, (folder / "items.jsonl").open("w") as out:
        out.writelines(json.dumps(json.loads(row)) + "\n" for row in rows)
    (folder / manifest.name).write_bytes(manifest.read_bytes())
    return folder / manifest.name


def speed(folder: Path) -> None:
    manifest = sealed(folder, 200_000)
    commands: dict[str, list[str | Path]] = {
        "baseline": [*BASELINE, "check", manifest.parent / "items.jsonl"],
        "--jobs 1": [*INSTRUMENT, "verify", manifest, "--json"],
        "--jobs 2": [*INSTRUMENT, "verify", manifest, "--json", "--jobs", "2"],
        "--jobs 1, re-spaced": [*INSTRUMENT, "verify", respaced(manifest), "--json"],
    }
    first = {name: measure(command) for name, command in commands.items()}
    digests = {json.loads(usage.out)["results_sha256"] for usage in first.values()}
    print(f"distinct results_sha256 among the four: {len(digests)}")
    timings = time_processes(commands, rounds=1)
    print(table(timings, "baseline"))
    best = {name: min(timings[name].wall, first[name].seconds) for name in commands}
    for name, seconds in best.items():
        print(
            f"{name}: best of two {seconds:.2f} s, {best['baseline'] / seconds:.2f} "
            "times as fast as the baseline"
        )


def million(folder: Path) -> None:
    for count in (100_000, 1_000_000):
        manifest = sealed(folder, count)
        print(f"verify of {count:>9,} items  {measure([*INSTRUMENT, 'verify', manifest])}")
    with (manifest.parent / "items.jsonl").open("rb+") as file:
        for _ in range(777_776):
            file.readline()
        start, row = file.tell(), file.readline()
        at = row.index(b'"key":') + len(b'"key":')
        file.seek(start + at)
        file.write(b"1" if row[at : at + 1] == b"0" else b"0")
    first = json.loads(measure([*INSTRUMENT, "verify", manifest, "--json", "--jobs", "2"]).out)["findings"][0]
    print(f"with a wrong key on line 777,777: {first['code']} on line {first['line']:,}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        {"speed": speed, "million": million}[sys.argv[1]](Path(scratch))
