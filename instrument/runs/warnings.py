"""The findings that put a run's scores in doubt. They come from the stored run, so every report has them."""

from collections.abc import Callable, Iterator

from instrument.core.findings import Finding, Severity, clip, counted
from instrument.runs.model import Attempt
from instrument.runs.stored_run import StoredRun
from instrument.runs.symptoms import COMPARED_ITEMS, Sightings
from instrument.runs.tally import Tally

# A few unread rows are usual, and the table of scores shows them.
_MANY = 5
_KEY_SHARE, _ANSWER_SHARE = 0.05, 0.1
# At fewer items, equal repeats may well be chance.
_REPEATED_ITEMS = 5
_NAMED_WORKERS = 10
_ENDING_CHARACTERS = 50


def run_warnings(run: StoredRun) -> list[Finding]:
    tally, units = run.tally, run.units
    doubts = run.sealed.record["options"].get("doubts", ())

    def key_of(attempt: Attempt) -> str:
        return clip(units.at(units.positions[attempt.response.item_id or ""])[0].key, 40)

    return [
        *_other_targets(tally, key_of),
        *_miscounts(run),
        *(Finding(each["code"], each["message"], Severity.REVIEW) for each in doubts),
        *_unread_keys(tally, key_of),
        *list(_unread_answers(tally))[:_NAMED_WORKERS],
        *list(_identical_repeats(tally))[:_NAMED_WORKERS],
    ]


def _other_targets(tally: Tally, key_of: Callable[[Attempt], str]) -> Iterator[Finding]:
    def shown(attempt: Attempt) -> str:
        return f"target `{clip(attempt.response.other_target or '', 40)}`, key `{key_of(attempt)}`"

    seen = tally.symptoms.other_targets
    if seen.count:
        yield _warning(
            "TARGET_DIFFERS",
            f"the log's target is not the bank's key in {_share(seen, tally.counts['attempts'])}",
            _examples(seen, shown),
            "If the choices were shuffled or the log is of another task, the scores are wrong: "
            "grade the log alone, with `instrument grade LOG --out RUN`",
        )


def _miscounts(run: StoredRun) -> Iterator[Finding]:
    options, items = run.sealed.record["options"], len(run.units)
    names = options.get("files", {}).get("responses", ())
    for name, rows in zip(names, options.get("positional_rows", ()), strict=False):
        if rows not in (0, items):
            message = (
                f"the rows of {clip(name)} have no id, so they go by position, but the file has "
                f"{counted(rows, 'row')} for {counted(items, 'item')}. "
                "Unless they are in the bank's order, the scores are wrong: give each row "
                "its id, and name that field with --response-id-field."
            )
            yield Finding("RESPONSE_COUNT", message, Severity.REVIEW)


def _unread_keys(tally: Tally, key_of: Callable[[Attempt], str]) -> Iterator[Finding]:
    def shown(attempt: Attempt) -> str:
        return f"`{key}`" if (key := key_of(attempt)) else "no key"

    seen, attempts = tally.symptoms.unread_keys, tally.counts["attempts"]
    if seen.count >= max(_MANY, _KEY_SHARE * attempts):
        yield _warning(
            "MANY_KEYS_UNREAD",
            f"the key could not be read in {_share(seen, attempts)}, so the scores may be too low",
            _examples(seen, shown),
            "Name the field that holds the keys with --key-field, or their kind with --kind",
        )


def _unread_answers(tally: Tally) -> Iterator[Finding]:
    for worker, seen in tally.symptoms.unread_answers.items():
        attempts = tally.workers[worker].states.total()
        if seen.count >= max(_MANY, _ANSWER_SHARE * attempts):
            yield _warning(
                "MANY_ANSWERS_UNREAD",
                f"no answer could be read in {_share(seen, attempts)} of the model {clip(worker)}, "
                "so its score may be too low",
                _examples(seen, _why_unread),
                "Check the fields (--response-field, --response-id-field, --key-field) and --kind; "
                "else allow more tokens, or ask for a last line `Answer: ...`",
            )


def _identical_repeats(tally: Tally) -> Iterator[Finding]:
    among = f" among the first {COMPARED_ITEMS:,}" if tally.items > COMPARED_ITEMS else ""
    for worker, repeats in tally.symptoms.repeats.items():
        if not repeats.varied and len(repeats.items) >= _REPEATED_ITEMS:
            yield _warning(
                "REPEATS_IDENTICAL",
                f"the model {clip(worker)} gave the same text every time at all {len(repeats.items):,} "
                f"repeated items{among}, so pass@k and the majority vote rest on one sample",
                _examples(repeats.identical, _ending),
                "Turn off the cache of responses and sample at a temperature above 0, or grade one attempt",
            )


def _why_unread(attempt: Attempt) -> str:
    reason = clip(attempt.result.reason or "no answer", 100)
    return f"{reason}, in {_ending(attempt)}" if attempt.response.text else reason


def _ending(attempt: Attempt) -> str:
    text = " ".join((attempt.response.text or "").split())
    return f"`...{text[-_ENDING_CHARACTERS:]}`" if len(text) > _ENDING_CHARACTERS else f"`{text}`"


def _share(seen: Sightings, attempts: int) -> str:
    return f"{seen.count:,} of {counted(attempts, 'attempt')}"


def _examples(seen: Sightings, shown: Callable[[Attempt], str]) -> str:
    return "; ".join(f"{_place(attempt)} ({shown(attempt)})" for attempt in seen.examples)


def _place(attempt: Attempt) -> str:
    item_id = attempt.response.item_id
    return attempt.attempt_id if item_id is None else f"item {clip(item_id, 40)}"


def _warning(code: str, what: str, examples: str, remedy: str) -> Finding:
    return Finding(code, f"{what}. Examples: {examples}. {remedy}.", Severity.REVIEW)
