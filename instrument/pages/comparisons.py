"""A comparison on the terminal."""

from collections.abc import Iterator

from instrument.core.findings import clip, counted
from instrument.pages.terminal import note_lines, plain, table_lines
from instrument.runs.comparing import Comparison

_LISTED = 20


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    found = comparison.to_json()
    sides, interval = {name: found[name] for name in ("first", "second")}, found["interval"]
    rows = [
        [name, s["worker"], s["run_digest"][:19], f"{s['mean_item_accuracy']:.1%}"]
        + [f"{s[column]:,}" for column in ("attempts", "control_errors")]
        for name, s in sides.items()
    ]
    yield from table_lines(["side", "model", "run", "accuracy", "attempts", "errored"], rows)
    yield (
        f"\nSecond less first, over {counted(found['paired_items'], 'paired item')}: "
        f"{100 * found['difference']:+.1f} points (95% interval {100 * interval['lower']:+.1f} "
        f"to {100 * interval['upper']:+.1f}, clustered by item)."
    )
    for name, side in sides.items():
        if count := side["unpaired_count"]:
            items = ", ".join(plain(clip(item)) for item in side["unpaired_items"][:_LISTED])
            more = ", ... (--json lists all)" if count > _LISTED else ""
            yield f"Left out: {counted(count, 'item')} only in the {name}: {items}{more}"
        if count := side["attempts_without_item"]:
            yield f"Left out: {counted(count, 'attempt')} of the {name} with no item."
    flipped = found["flipped"]
    up = sum(row["difference"] > 0 for row in flipped)
    yield f"{counted(len(flipped), 'item')} flipped: {up:,} up, {len(flipped) - up:,} down."
    if flipped:
        rows = [[row["item_id"], *(_share(row[name]) for name in sides)] for row in flipped[:_LISTED]]
        yield from ["", *table_lines(["item", *sides], rows)]
    if len(flipped) > _LISTED:
        yield f"... and {len(flipped) - _LISTED:,} more; --json lists all."
    yield from ["", *note_lines(found["warnings"])]


def _share(counts: dict[str, int]) -> str:
    errors = f" ({counts['control_errors']} errored)" if counts["control_errors"] else ""
    return f"{counts['supported']}/{counts['attempts']}{errors}"
