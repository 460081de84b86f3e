"""One target under libFuzzer, which ends the process itself. Arguments: TARGET FOLDER SCRATCH CPU_SECONDS."""

import os
import signal
import sys
import time
from hashlib import sha1
from importlib import import_module
from pathlib import Path

MEMORY_MB = 2048
INPUT_SECONDS = 10
_FORBIDDEN = frozenset({"subprocess.Popen", "os.fork", "os.posix_spawn", "os.system", "socket.connect"})


def keep_smallest(folder: Path, kind: str, data: bytes, report: str) -> None:
    file = folder / f"{kind}.input"
    if not file.exists() or len(data) < file.stat().st_size:
        file.write_bytes(data)
        file.with_suffix(".txt").write_text(report, encoding="utf-8", errors="backslashreplace")


def _forbid(event: str, arguments: object) -> None:
    if event in _FORBIDDEN:
        raise RuntimeError(f"a target may not use {event}")


def main(name: str, folder: Path, scratch: Path, seconds: str) -> None:
    atheris = import_module("atheris")
    # The package imports much of itself on first use, so the hook stays for the whole run.
    with atheris.instrument_imports(include=["instrument"], enable_loader_override=False):
        from tools.fuzz.mutation import Mutator, dictionary, words
        from tools.fuzz.oracle import Fault, examine
        from tools.fuzz.targets import TARGETS

        target = TARGETS[name]

        def one(data: bytes) -> None:
            if isinstance(found := examine(target, data, scratch), Fault):
                keep_smallest(folder / "faults", found.kind, data, found.report)
            if time.process_time() > int(seconds):
                # libFuzzer's signal for a graceful end. Its own limit is by the clock.
                os.kill(os.getpid(), signal.SIGUSR1)

        target.prepare(scratch)
        for seed in target.seeds():
            (folder / "corpus" / sha1(seed).hexdigest()).write_bytes(seed)
            one(seed)
        (folder / "dictionary").write_text(dictionary(words(target)), encoding="ascii")
        options = {
            "timeout": INPUT_SECONDS,
            "rss_limit_mb": MEMORY_MB,
            "malloc_limit_mb": MEMORY_MB,
            "max_len": target.max_length,
            "dict": folder / "dictionary",
            "artifact_prefix": f"{scratch}/fatal-",
            "print_final_stats": 1,
        }
        flags = [f"-{option}={value}" for option, value in options.items()]
        sys.addaudithook(_forbid)
        # `Fuzz` replaces `Mutate`, so that is looked up at each call.
        mutator = Mutator(target, lambda data, size: atheris.Mutate(data, size))
        atheris.Setup([name, *flags, str(folder / "corpus")], one, custom_mutator=mutator)
        atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4])
