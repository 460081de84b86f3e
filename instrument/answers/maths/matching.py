"""Pair off two collections in which order does not count."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from instrument.answers.maths.comparisons import Comparison, all_equal, different, unsure

T = TypeVar("T")


def matched(
    key: Sequence[T], answer: Sequence[T], compare: Callable[[T, T], Comparison], *, repeats_count: bool
) -> Comparison:
    """Each side must hold every value of the other, and with `repeats_count` as often."""
    if len(key) == len(answer) == 1:
        return compare(key[0], answer[0])
    results: dict[tuple[int, int], Comparison] = {}

    def result(of_key: int, of_answer: int) -> Comparison:
        if (of_key, of_answer) not in results:
            results[of_key, of_answer] = compare(key[of_key], answer[of_answer])
        return results[of_key, of_answer]

    twins = {value: at for at, value in enumerate(answer)}
    free, found, is_one_to_one = dict.fromkeys(range(len(answer))), [], len(key) == len(answer)
    for at, value in enumerate(key):
        # A value that is written the same way is tried first, and then those not yet taken.
        twin = [twins[value]] if twins.get(value) in free else []
        order = chain(twin, free, range(len(answer)))
        partner = next((other for other in order if result(at, other).is_equal), None)
        if partner is None:
            tried = [result(at, other) for other in range(len(answer))]
            return _unmatched(tried, f"value {at + 1} of the key is missing")
        found.append(result(at, partner))
        if partner in free:
            del free[partner]
        else:
            is_one_to_one = False
    for extra in free:
        tried = [result(at, extra) for at in range(len(key))]
        if not any(each.is_equal for each in tried):
            return _unmatched(tried, f"value {extra + 1} of the answer is not in the key")
    if repeats_count and not is_one_to_one:
        return unsure("they hold the same values, but not equally often")
    return all_equal(found)


def _unmatched(tried: list[Comparison], reason: str) -> Comparison:
    for comparison in tried:
        if not comparison.differs:
            return comparison
    near = next((each for each in tried if each.only_rounding), None)
    return replace(near, reason=f"{reason}: {near.reason}") if near else different(reason)
