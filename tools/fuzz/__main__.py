"""Fuzz the parsers and readers with atheris, and exit with 1 if anything but a coded refusal came out.

Each kind of fault is kept in OUT/TARGET/faults, with its smallest input and traceback, until the next run.
"""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.fuzz.model import Target
from tools.fuzz.oracle import Fault, examine
from tools.fuzz.running import TOTALS, fuzz
from tools.fuzz.targets import TARGETS
from tools.results import save_result


def replay(target: Target, file: Path) -> int:
    with TemporaryDirectory() as scratch:
        target.prepare(Path(scratch))
        found = examine(target, file.read_bytes(), Path(scratch))
    print(found.report if isinstance(found, Fault) else "accepted" if found else "refused")
    return int(isinstance(found, Fault))


def fuzz_all(names: list[str], out: Path, seconds: int, jobs: int) -> int:
    faulty = False
    pool = ThreadPoolExecutor(jobs)
    try:
        for done in as_completed([pool.submit(fuzz, name, out, seconds) for name in names]):
            print(done.result(), flush=True)
            faulty |= bool(done.result().faults)
    finally:
        pool.shutdown(cancel_futures=True)
    return int(faulty)


def save_latest(out: Path) -> int:
    targets = [json.loads((out / name / TOTALS).read_bytes()) for name in TARGETS]
    for each in targets:
        each |= {name: int(each[name]) for name in ("seconds", "cpu_seconds")}
    totals = {
        "least_seconds": min(each["seconds"] for each in targets),
        "least_cpu_seconds": min(each["cpu_seconds"] for each in targets),
        "executions": sum(each["executions"] for each in targets),
        "faults": sum(len(each["faults"]) for each in targets),
    }
    save_result("fuzz", totals | {"targets": targets})
    return int(totals["faults"] > 0)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="all of them by default")
    parser.add_argument("--seconds", type=int, default=300, help="of CPU time for each target (default: 300)")
    parser.add_argument("--jobs", type=int, default=1, help="targets at once (default: 1)")
    out = Path.home() / ".cache" / "instrument-fuzz"
    parser.add_argument("--out", type=Path, default=out, help=f"for corpora and faults (default: {out})")
    parser.add_argument("--list", action="store_true", help="show each target's readers and modules")
    parser.add_argument("--replay", nargs=2, metavar=("TARGET", "FILE"), help="try one kept input")
    parser.add_argument("--save", action="store_true", help="only save each target's latest result in OUT")
    options = parser.parse_args(arguments)
    names = list(dict.fromkeys(options.replay[:1] if options.replay else options.targets or TARGETS))
    if unknown := [name for name in names if name not in TARGETS]:
        parser.error(f"there is no target {unknown[0]}; see --list")
    if options.replay:
        return replay(TARGETS[names[0]], Path(options.replay[1]))
    if options.save:
        return save_latest(options.out)
    if options.list:
        for target in (TARGETS[name] for name in names):
            print(f"{target.name}: {', '.join(each.name for each in target.readers)}\n    {target.modules}")
        return 0
    if min(options.seconds, options.jobs) < 1:
        parser.error("--seconds and --jobs must be at least 1")
    if not find_spec("atheris"):
        parser.error("fuzzing needs atheris: pip install atheris")
    return fuzz_all(names, options.out.resolve(), options.seconds, options.jobs)


if __name__ == "__main__":
    sys.exit(main())
