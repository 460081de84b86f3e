"""A run's report on the terminal."""

from collections.abc import Iterator

from instrument.core.findings import clip, counted
from instrument.pages.run_content import FLAGS, Card, Content, content
from instrument.pages.terminal import finding_lines, note_lines, plain, state_word, styled, table_lines
from instrument.runs.run_report import PublishedReport, RunReport

_LISTED = 20
_DISPUTES = 5
_RIGHT_AFTER_WRONG_STEP = 5
_TONES = {"supported": "good", "rejected": "error"}


def report_lines(report: RunReport | PublishedReport) -> Iterator[str]:
    shown = content(report)
    if shown.findings:
        yield from [*finding_lines(shown.findings), ""]
    yield from (f"{name:<10} {plain(text)}" for name, text in shown.facts)
    yield styled(shown.totals, "bold")
    for flag, count in shown.flags.items():
        yield f"{FLAGS[flag]}: {counted(count, 'item' if flag == 'disagreement' else 'attempt')}"
    for table in filter(None, [*shown.tables, shown.difficulty]):
        yield from ["", *table_lines(table.columns, table.rows)]
        if table.note:
            yield styled(table.note, "dim")
    if disputed := shown.disputed[:_DISPUTES]:
        yield from ["", styled("Disputed keys", "bold"), shown.disputes_note(len(disputed))]
        for card in disputed:
            yield from _card_lines(card)
    large = sum(shown.states.values()) > _LISTED
    for card in _first_of_each_kind(shown) if large else shown.cards:
        yield from _card_lines(card)
    if large:
        yield "\nThese are the first of each kind. --json, --markdown and --html FILE show every attempt."
    yield from ["", shown.decision, *note_lines(shown.overview["warnings"])]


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
    state = styled(state_word(card.state), _TONES.get(card.state, "review"))
    yield ""
    yield "  ".join([plain(card.id), state, *(f"[{FLAGS[flag]}]" for flag in card.flags)])
    for name, text in card.fields.items():
        # The answer is at the end of a response, so that is the part to keep.
        short = "..." + text[-157:] if name == "response" and len(text) > 160 else clip(text, 240)
        yield f"  {name:<10} {plain(short)}"
