"""95% intervals in which the item, not the attempt, is the thing sampled. docs/reports.md has the methods."""

from collections import Counter
from fractions import Fraction
from math import comb, sqrt
from typing import Any

from instrument.core.intervals import Z_95, Clusters, Interval, interval_json


def accuracy(clusters: Clusters) -> dict[str, Any]:
    attempts = sum(n * items for (n, _), items in clusters.items())
    supported = sum(c * items for (_, c), items in clusters.items())
    return {
        "attempts": attempts,
        "supported": supported,
        "accuracy": supported / attempts,
        "interval": interval_json(clusters),
    }


def pass_at(clusters: Clusters, k: int) -> Fraction | None:
    """The unbiased estimate, averaged over items. None if some item has fewer than k attempts."""
    if not clusters or any(n < k for n, _ in clusters):
        return None
    passed = sum((1 - Fraction(comb(n - c, k), comb(n, k))) * items for (n, c), items in clusters.items())
    return passed / Fraction(clusters.total())


def mean_difference(differences: Counter[Fraction]) -> float:
    """`differences` counts the items that have each difference in rate."""
    return float(sum(value * items for value, items in differences.items()) / differences.total())


def difference_interval(differences: Counter[Fraction]) -> Interval:
    """Bonett and Price's interval: one item is added each way, so no sample gives a width of zero."""
    padded = differences + Counter([Fraction(1), Fraction(-1)])
    mean = mean_difference(padded)
    half = Z_95 * sqrt(sum((value - mean) ** 2 * items for value, items in padded.items())) / padded.total()
    return max(-1.0, mean - half), min(1.0, mean + half)
