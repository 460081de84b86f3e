"""Plain rows: `id`, `response`, and perhaps `worker`, `attempt`, `error`, `correct` and `finish_reason`."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from instrument.core.strict_json import Number
from instrument.readers.rows import Row, fold
from instrument.runs.responses.fields import (
    CUT_OFF,
    Unreadable,
    as_text,
    broken,
    count,
    failure,
    name,
    verdict,
)
from instrument.runs.supplied import Supplied

FIELDS = frozenset(("id", "response", "worker", "attempt", "error", "correct", "finish_reason"))


def read(rows: Iterable[Row]) -> Iterator[Supplied]:
    for row in rows:
        if row.problem:
            yield broken(row.line, row.problem)
            continue
        supplied = Supplied(row.line)
        try:
            _fill(supplied, row.fields if FIELDS.issuperset(row.fields) else _folded(row.fields))
        except Unreadable as fault:
            supplied.unreadable = str(fault)
        yield supplied


_fold = lru_cache(maxsize=64)(fold)


def _folded(fields: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for written, value in fields.items():
        if (field := _fold(written)) in FIELDS:
            if field in found:
                raise Unreadable(f"more than one field is named `{field}`, apart from letter case")
            found[field] = value
    return found


def _fill(supplied: Supplied, fields: dict[str, Any]) -> None:
    get = fields.get
    try:
        supplied.item_id = name(get("id"), "id")
    finally:
        supplied.worker = name(get("worker"), "worker")
    if "attempt" in fields:
        supplied.attempt = count(fields["attempt"], "attempt")
    if supplied.item_id is None:
        raise Unreadable("the row has no `id`")
    supplied.harness_correct = verdict(get("correct"))
    if "finish_reason" in fields:
        supplied.cut_off = (as_text(fields["finish_reason"]) or "").lower() in CUT_OFF
    supplied.error = failure(get("error"))
    if (response := get("response")) is not None:
        supplied.text = response if type(response) is str else python_literal(response)
    elif supplied.error is None:
        if "response" not in fields:
            raise Unreadable("the row has no `response`")
        supplied.error = "the response is null"


def python_literal(value: Any) -> str:
    if type(value) is list:
        return f"[{', '.join(map(python_literal, value))}]"
    if type(value) is dict:
        return "{" + ", ".join(f"{key!r}: {python_literal(member)}" for key, member in value.items()) + "}"
    return value.text if type(value) is Number else repr(value)
