"""Compare a suite's pairs with each other, and with what its subject gave."""

from collections.abc import Iterator
from typing import Any

from instrument.core.findings import Finding, Severity, clip
from instrument.core.strict_json import canonical
from instrument.languages.interface import Item
from instrument.languages.literals import equal, write_literal


def agree(item: Item, one: Any, other: Any) -> bool:
    """Whether two values are equal under the suite's policy."""
    return equal(one, other, item["equality"], item.get("tolerance"))


def call_text(item: Item, pair: Item) -> str:
    return f"{clip(item['subject'])}({clip(', '.join(map(write_literal, pair['arguments'])))})"


def value_text(value: Any) -> str:
    return clip(write_literal(value))


def mismatches(item: Item, outputs: list[int]) -> Iterator[Finding]:
    for index, (pair, output) in enumerate(zip(item["pairs"], outputs, strict=True)):
        if not agree(item, output, pair["expected"]):
            expected = value_text(pair["expected"])
            message = f"pair {index} expects {expected}, but {call_text(item, pair)} gives {output}"
            yield Finding("KEY_MISMATCH", message, pointer=("pairs", index, "expected"))


def contradictions(item: Item) -> Iterator[Finding]:
    for first, index in _same_arguments(item):
        earlier, pair = item["pairs"][first], item["pairs"][index]
        if not agree(item, pair["expected"], earlier["expected"]):
            message = (
                f"pair {index} expects {value_text(pair['expected'])} of {call_text(item, pair)}, "
                f"but pair {first} expects {value_text(earlier['expected'])}"
            )
            yield Finding("SUITE_CONTRADICTION", message, pointer=("pairs", index))


def repetitions(item: Item) -> Iterator[Finding]:
    """For a suite with no contradiction."""
    for first, index in _same_arguments(item):
        message = f"pair {index} repeats pair {first}: {call_text(item, item['pairs'][index])}"
        yield Finding("SUITE_REPEATED_PAIR", message, Severity.NOTE, pointer=("pairs", index))


def _same_arguments(item: Item) -> Iterator[tuple[int, int]]:
    """The position of the first pair with some arguments, and that of each later one."""
    firsts: dict[bytes, int] = {}
    for index, pair in enumerate(item["pairs"]):
        # The policy is about results. A function can tell 1 from 1.0, and the order of a dict's keys.
        first = firsts.setdefault(canonical(pair["arguments"]), index)
        if first != index:
            yield first, index
