"""What the results of all batch services share: a row for each request, named by the caller."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from instrument.core.strict_json import as_text
from instrument.readers.contents import Row
from instrument.runs.supplied import Supplied

Outcome = Callable[[Supplied, dict[str, Any]], list[Supplied]]
REQUEST = "the row is a request; give the batch's output file, not its input"


def read_results(rows: Iterable[Row], id_field: str, outcome: Outcome) -> Iterator[Supplied]:
    for row in rows:
        base = Supplied(row.line, member=row.member)
        if row.problem:
            yield replace(base, unreadable=row.problem.message)
        elif item_id := as_text(row.fields.get(id_field)):
            for number, attempt in enumerate(outcome(replace(base, item_id=item_id), row.fields), 1):
                yield replace(attempt, attempt=number)
        else:
            yield replace(base, attempt=1, unreadable=f"the row has no `{id_field}`")
