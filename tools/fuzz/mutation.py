"""Mutation that keeps JSON and JSON Lines well formed, so that an input gets past the decoder."""

import ast
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from tools.fuzz.model import Target, text_of

MutateBytes = Callable[[bytes, int], bytes]

# `json` cannot write these, so each travels as a string that names it.
_RAW = {
    f"<raw {index}>": text
    for index, text in enumerate(
        ("1e999", "-1E-999", "1e" + "9" * 30, "9" * 400, "9" * 4301, "-0", "1.0", "[" * 120 + "]" * 120)
    )
}
_ODD: tuple[object, ...] = (
    *(None, True, False, 0, 1, -1, 2, 255, 2**31, 2**63, -(2**63) - 1, 10**30, 0.5, 1e308, float("nan")),
    *(
        "",
        " ",
        "\0",
        "\n",
        "\ud800",
        "a\udfff",
        "\u2028",
        "\x07",
        "²",
        "٣",
        "İ",
        "😀",
        "/",
        "{",
        "{}",
        "a" * 300,
    ),
    *("NaN", "Infinity", "1e999", "-1", "0", [], {}, [[]], [None], [{}], {"": {}}, {"\ud800": 1}, *_RAW),
)
_WORD_LENGTH = 30


def words(target: Target) -> list[str]:
    """The target's own tokens, and the short strings of its source: the keys and marks that it looks for."""
    nodes = (node for path in target.sources() for node in ast.walk(ast.parse(path.read_bytes())))
    found = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    short = {
        word for word in found if 0 < len(word) <= _WORD_LENGTH and " " not in word and not word.isupper()
    }
    return sorted({*short, *target.tokens, "\ud800", "\ufeff", "\r\n", "\u2028", "²", "٣", "9" * 40})


def dictionary(tokens: list[str]) -> str:
    """In libFuzzer's format."""
    escaped = ("".join(f"\\x{byte:02x}" for byte in each.encode(errors="surrogatepass")) for each in tokens)
    return "".join(f'"{each}"\n' for each in escaped)


class Mutator:
    def __init__(self, target: Target, mutate_bytes: MutateBytes) -> None:
        self._bytes, self._words, self._random = mutate_bytes, words(target), Random()
        documents = (_documents(seed[1:]) for seed in target.seeds())
        self._parts = [(key, json.dumps(holder[key])) for each in documents for holder, key in _slots(each)]

    def __call__(self, data: bytes, max_size: int, seed: int) -> bytes:
        self._random.seed(seed)
        documents = _documents(data[1:]) if self._random.random() < 0.8 else []
        if documents:
            # A change may make a document too deep, or an integer too long, for `json` to write.
            with suppress(RecursionError, ValueError):
                self._change(documents)
                text = "\n".join(map(json.dumps, documents))
                for name, raw in _RAW.items():
                    text = text.replace(f'"{name}"', raw)
                if len(text) < max_size:
                    return data[:1] + text.encode()
        return self._bytes(data, max_size)

    def _change(self, documents: list[Any]) -> None:
        pick, slots = self._random.choice, list(_slots(documents))
        holder, key = pick(slots)
        value, action = holder[key], self._random.randrange(10)
        name, part = pick(self._parts) if self._parts else ("", "null")
        if action == 0:
            del holder[key]
        elif action == 1 and isinstance(holder, list):
            holder.insert(key, value)
        elif action <= 2 and isinstance(holder, dict):
            holder[pick([str(name), pick(self._words), "\ud800"])] = pick([value, json.loads(part)])
        elif action == 3:
            other, at = pick(slots)
            holder[key] = json.loads(pick([part, json.dumps(other[at])]))
        elif action == 4:
            holder[key] = pick([[value], {pick(self._words): value}, json.dumps(value), pick(self._words)])
        elif action <= 7 and isinstance(value, str):
            raw = value.encode(errors="surrogatepass")
            holder[key] = text_of(self._bytes(raw, len(raw) + 64))
        elif action <= 7 and type(value) is int:
            holder[key] = pick([value + 1, value - 1, -value, value * 1000])
        else:
            holder[key] = pick(_ODD)


def _documents(data: bytes) -> list[Any]:
    """One document, or one for each line; none if the data is neither."""
    for parts in ([data], data.splitlines()):
        with suppress(ValueError, RecursionError):
            return [json.loads(part) for part in parts]
    return []


def _slots(root: list[Any]) -> Iterator[tuple[Any, Any]]:
    holders: list[Any] = [root]
    for holder in holders:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                holders.append(holder[key])
