"""Name workers after their files."""

import os
from collections.abc import Sequence


def worker_names(files: Sequence[str]) -> list[str]:
    """Each file's name without its endings, after as many of its folders as tell it from the others."""
    paths = [os.path.abspath(file).split(os.sep) for file in files]
    stems = [[*path[:-1], _stem(path[-1])] for path in paths]
    for parts in (stems, paths):
        for depth in range(1, max(map(len, parts), default=0) + 1):
            names = ["/".join(each[-depth:]) for each in parts]
            if len(set(names)) == len(set(map(tuple, paths))):
                return names
    return []


def _stem(name: str) -> str:
    """Takes `Qwen2.5-72B` from `Qwen2.5-72B.jsonl.gz`."""
    stem, ending = os.path.splitext(name)
    if ending.lower() in (".gz", ".zst", ".zstd", ".zip"):
        inner, ending = os.path.splitext(stem)
        return inner if ending[1:].isalpha() else stem
    return stem if ending[1:].isalpha() else name
