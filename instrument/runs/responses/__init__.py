"""Response files as people and harnesses write them, told apart by their content."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from instrument.core.findings import Refusal
from instrument.readers.contents import fold
from instrument.readers.tables import Row, open_table
from instrument.runs.responses import anthropic_batch, gemini_batch, inspect_log, lm_eval, openai_batch, plain
from instrument.runs.responses.columns import WANTED, Hints
from instrument.runs.responses.fields import at
from instrument.runs.supplied import Format, Supplied

__all__ = ["Format", "Hints", "open_responses"]

# Each has `recognises(fields)`, for the first row, and `read(head, rows)`. Rows that none takes are plain.
_FORMATS = (lm_eval, anthropic_batch, gemini_batch, openai_batch)
_WANTED = WANTED | {"doc_id", "resps", "custom_id"}
_SAMPLE_ROWS = 100


@contextmanager
def open_responses(file: str, hints: Hints | None = None) -> Iterator[tuple[Format, Iterator[Supplied]]]:
    """How the file is read, and the responses as a stream. Only a fault of the whole file raises Refusal.

    Where `hints` names a field, a harness's file is refused.
    """
    hints = hints or Hints()
    with inspect_log.open_log(file) as samples:
        if samples is not None:
            if hints.names:
                raise _not_plain("an Inspect log").placed(file=file)
            yield inspect_log.FORMAT, samples
            return
    with open_table(file, wanted=_WANTED | {fold(name) for name in hints.names.values()}) as table:
        head = list(islice(table, _SAMPLE_ROWS))
        try:
            form, responses = _read(head, chain(head, table), hints)
        except Refusal as refusal:
            raise refusal.placed(file=file) from None
        yield replace(form, doubts=table.doubts), responses


def _read(head: list[Row], rows: Iterator[Row], hints: Hints) -> tuple[Format, Iterator[Supplied]]:
    first = next((row.fields for row in head if row.fields), {})
    if inspect_log.is_sample(first):
        message = "this looks like part of an Inspect log; give the log as Inspect wrote it, by its path"
        raise Refusal("FILE_FORMAT", message)
    if hints.names:
        _check_plain(first)
    elif module := next((each for each in _FORMATS if each.recognises(first)), None):
        opened: tuple[Format, Iterator[Supplied]] = module.read(head, rows)
        return opened
    return plain.read(head, rows, hints)


def _check_plain(first: dict[str, Any]) -> None:
    if lm_eval.recognises(first):
        raise _not_plain("a log of lm-evaluation-harness")
    if anthropic_batch.recognises(first):
        raise _not_plain("a file of Anthropic's batches")
    # Plain rows may have a `custom_id` too.
    if openai_batch.recognises(first) and at(first, "response", "body") is not None:
        raise _not_plain("OpenAI Batch output")


def _not_plain(what: str) -> Refusal:
    message = f"this is {what}; --response-field and --response-id-field are for plain rows, so omit them"
    return Refusal("FILE_FORMAT", message)
