"""A report and a comparison on the terminal."""

from collections.abc import Iterator, Sequence

from instrument.core.findings import clip
from instrument.pages.run_content import FLAGS, Card, Content, content
from instrument.pages.terminal import counted, plain, styled, table_lines
from instrument.runs.comparing import Comparison
from instrument.runs.reports import PublishedReport, RunReport

_LISTED = 20
_RIGHT_AFTER_WRONG_STEP = 5
_TONES = {"supported": "good", "rejected": "error"}


def report_lines(report: RunReport | PublishedReport) -> Iterator[str]:
    shown = content(report)
    yield from (f"{name:<10} {plain(text)}" for name, text in shown.facts)
    yield styled(shown.totals, "bold")
    for flag, count in shown.flags.items():
        yield f"{FLAGS[flag]}: {counted(count, 'item' if flag == 'disagreement' else 'attempt')}"
    for table in filter(None, [*shown.tables, shown.difficulty]):
        yield from ["", *table_lines(table.columns, table.rows)]
        if table.note:
            yield styled(table.note, "dim")
    large = sum(shown.states.values()) > _LISTED
    for card in _first_of_each_kind(shown) if large else shown.cards:
        yield from _card_lines(card)
    if large:
        yield "\nThese are the first of each kind. --json, --markdown and --html FILE show every attempt."
    yield from ["", shown.decision, *_notes(shown.overview["warnings"])]


def _first_of_each_kind(shown: Content) -> Iterator[Card]:
    seen, lucky = {"supported"}, 0
    for card in shown.cards:
        kinds = {card.state, *card.flags}
        if card.state == "supported" and "step" in card.flags:
            # A score hides these, so the first few each count as a kind.
            lucky = min(lucky + 1, _RIGHT_AFTER_WRONG_STEP)
            kinds.add(f"right after a wrong step {lucky}")
        if kinds - seen:
            seen |= kinds
            yield card


def _card_lines(card: Card) -> Iterator[str]:
    state = styled(card.state, _TONES.get(card.state, "review"))
    yield ""
    yield "  ".join([plain(card.id), state, *(f"[{FLAGS[flag]}]" for flag in card.flags)])
    for name, text in card.fields.items():
        # The answer is at the end of a response, so that is the part to keep.
        short = "..." + text[-157:] if name == "response" and len(text) > 160 else clip(text, 240)
        yield f"  {name:<10} {plain(short)}"


def _notes(warnings: Sequence[str]) -> list[str]:
    return [f"{styled('note', 'note')}: {plain(text)}" for text in warnings]


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    found = comparison.to_json()
    sides, interval = {name: found[name] for name in ("first", "second")}, found["interval"]
    rows = [
        [name, s["worker"], s["run_digest"][:19], f"{s['mean_item_accuracy']:.1%}"]
        + [f"{s[column]:,}" for column in ("attempts", "control_errors")]
        for name, s in sides.items()
    ]
    yield from table_lines(["side", "worker", "run", "accuracy", "attempts", "errored"], rows)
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
    yield from ["", *_notes(found["warnings"])]


def _share(counts: dict[str, int]) -> str:
    errors = f" ({counts['control_errors']} errored)" if counts["control_errors"] else ""
    return f"{counts['supported']}/{counts['attempts']}{errors}"
