"""The peak memory of grading a million responses: ten to an item, and one to an item."""

import tempfile
from pathlib import Path

from tools.benchmarks.memory import INSTRUMENT, measure

RESPONSES = 1_000_000


def main() -> None:
    for items in (RESPONSES // 10, RESPONSES):
        with tempfile.TemporaryDirectory() as folder:
            keys, responses = Path(folder, "keys.csv"), Path(folder, "responses.jsonl")
            with keys.open("w") as out:
                out.write("id,key\n")
                out.writelines(f"item-{n},{n}\n" for n in range(items))
            with responses.open("w") as out:
                row = '{{"id": "item-{0}", "attempt": {1}, "response": "It comes to {0}.\\nAnswer: {0}"}}\n'
                out.writelines(row.format(n % items, n // items + 1) for n in range(RESPONSES))
            usage = measure([*INSTRUMENT, "grade", keys, responses, "--out", Path(folder, "run")])
            print(f"{RESPONSES:,} responses to {items:>9,} items  {usage}", flush=True)


if __name__ == "__main__":
    main()
