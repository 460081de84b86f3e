"""Response files as people and harnesses write them, told apart by their content."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice

from instrument.core.findings import Refusal
from instrument.readers.rows import fold
from instrument.readers.tables import Row, open_table
from instrument.runs.responses import inspect_log, lm_eval, openai_batch, rows
from instrument.runs.supplied import Supplied

__all__ = ["open_responses"]

_WANTED = rows.FIELDS | {"doc_id", "resps", "custom_id"}
_SAMPLE_ROWS = 100


@contextmanager
def open_responses(
    file: str, names: Mapping[str, str] | None = None
) -> Iterator[tuple[str, Iterator[Supplied]]]:
    """The format's name, and the responses as a stream. Only a fault of the whole file raises Refusal.

    `names` says what plain rows call `id` or `response`.
    """
    with inspect_log.open_log(file) as samples:
        if samples is not None:
            yield "inspect", samples
            return
    with open_table(file, wanted=_WANTED | {fold(name) for name in (names or {}).values()}) as table:
        head: list[Row] = []
        for row in islice(table, _SAMPLE_ROWS):
            head.append(row)
            if row.fields:
                break
        first, whole = head[-1].fields if head else {}, chain(head, table)
        if inspect_log.is_sample(first):
            message = "this looks like part of an Inspect log; give the log as Inspect wrote it, by its path"
            raise Refusal("FILE_FORMAT", message, file=file)
        if lm_eval.is_sample(first):
            yield "lm-eval", lm_eval.read(whole)
        elif openai_batch.is_result(first):
            yield "openai-batch", openai_batch.read(whole)
        else:
            yield "rows", rows.read((rows.renamed(row, names) for row in whole) if names else whole)
