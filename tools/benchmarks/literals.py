"""The literal reader beside `ast.literal_eval`. The reader keeps no result and no parse between calls."""

import ast
import json
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from instrument.core.findings import Refusal
from instrument.languages.literals import read_arguments, read_literal
from tools.benchmarks.timing import table, time_functions

CRUXEVAL = Path(__file__).resolve().parents[3] / "shared/data/cruxeval/cruxeval.jsonl"


def random_value(source: random.Random, depth: int, hashable: bool = False) -> object:
    kind = source.randrange(7 if not depth else 9 if hashable else 15)
    size = range(source.randrange(7))
    match kind:
        case 0 | 1:
            return source.randint(-1000, 1000)
        case 2 | 3:
            return "".join(source.choices("abcdefgh é'\n", k=len(size) * 2))
        case 4:
            return source.uniform(-100, 100)
        case 5:
            return source.choice([None, True, False])
        case 6:
            return source.choice([source.randbytes(len(size)), complex(len(size), -2.5)])
        case 7 | 8:
            return tuple(random_value(source, depth - 1, hashable) for _ in size)
        case 9:
            return {random_value(source, depth - 1, True) for _ in size}
        case 10 | 11:
            return {random_value(source, 0): random_value(source, depth - 1) for _ in size}
    return [random_value(source, depth - 1) for _ in size]


def read_all(read: Callable[[str], object], texts: list[str]) -> None:
    for text in texts:
        read(text)


def compare(name: str, read: Callable[[str], object], texts: list[str], as_python: str = "{}") -> None:
    functions = {
        "reader": partial(read_all, read, texts),
        "ast.literal_eval": partial(read_all, ast.literal_eval, [as_python.format(text) for text in texts]),
    }
    print(f"{len(texts):,} {name}\n{table(time_functions(functions, rounds=15), 'ast.literal_eval')}\n")


def main() -> None:
    source = random.Random(0)
    compare("random values", read_literal, [repr(random_value(source, 3)) for _ in range(800)])
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else CRUXEVAL
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    inputs = []
    for row in rows:
        with suppress(Refusal):
            read_arguments(row["input"])
            inputs.append(row["input"])
    compare("CRUXEval outputs", read_literal, [row["output"] for row in rows])
    compare("CRUXEval inputs", read_arguments, inputs, "[{}]")


if __name__ == "__main__":
    main()
