"""The cost of an agent's trial, with its share of the hunt, beside a bare Python child."""

import subprocess
import sys
import tempfile

import instrument
from tools.benchmarks.timing import table, time_functions

TRIALS = 60


def main() -> None:
    def bare() -> None:
        for _ in range(TRIALS):
            subprocess.run([sys.executable, "-c", "pass"], check=True)

    with tempfile.TemporaryDirectory() as out:
        contestants = {
            "bare children": bare,
            "trials": lambda: instrument.hunt("agent", "vulnerable", out, trials=TRIALS, force=True),
        }
        print(f"{TRIALS} of each\n{table(time_functions(contestants, rounds=5), 'bare children')}")


if __name__ == "__main__":
    main()
