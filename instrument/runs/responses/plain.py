"""Plain rows: a response, and perhaps an id, a worker, an attempt, an error, a verdict and a stop reason."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from instrument.core.findings import clip
from instrument.datasets.row_fields import python_literal
from instrument.readers.contents import Row, fold
from instrument.runs.read_ahead import read_ahead
from instrument.runs.responses.columns import SEVERAL, Hints, choose_columns
from instrument.runs.responses.fields import Unreadable, count, failure, name, verdict
from instrument.runs.responses.replies import read_reply
from instrument.runs.responses.stop_reasons import is_cut_off
from instrument.runs.supplied import Format, Supplied

NO_ID, NO_RESPONSE = "the row has no `id`", "the row has no `response`"
_NULL = "the response is null"
# A field with a role's own name has that role, even if the first rows lack it.
_ROLES = ("id", "response", "worker", "attempt", "error", "correct", "finish_reason")


def read(head: list[Row], rows: Iterable[Row], hints: Hints) -> tuple[Format, Iterator[Supplied]]:
    columns = choose_columns(head, hints)
    found = Format("rows", columns, by_position="id" not in columns)
    return found, _attempts(rows, found)


def _attempts(rows: Iterable[Row], found: Format) -> Iterator[Supplied]:
    used = {role: fold(field) for role, field in found.fields.items()}
    columns = {role: role for role in _ROLES if role not in used.values()} | used
    unrenamed = frozenset(role for role, field in columns.items() if role == field)
    by_position, several = found.by_position, columns["response"] in SEVERAL
    for row in read_ahead(rows):
        supplied = Supplied(row.line, position=row.position - 1 if by_position else None, member=row.member)
        try:
            if row.problem:
                raise Unreadable(row.problem.message)
            fields = row.fields if unrenamed.issuperset(row.fields) else _by_role(row.fields, columns)
            if by_position:
                supplied.question = _question(row.fields)
            if reply := _written_reply(fields.get("response")):
                fields = fields | {"response": reply}
            _fill(supplied, fields)
        except Unreadable as fault:
            supplied.unreadable = str(fault)
        else:
            if supplied.text is None and fields.get("response") is not None:
                yield from _structured(supplied, fields, several)
                continue
        yield supplied


def _question(fields: dict[str, Any]) -> str | None:
    question = fields.get("question", fields.get("problem"))
    return question if type(question) is str else None


def _written_reply(response: Any) -> dict[str, Any] | None:
    """A provider's reply as JSON in a cell. A model may write JSON too, but gives no count of tokens."""
    if type(response) is str and response.startswith("{") and '"usage' in response:
        with suppress(ValueError, RecursionError):
            reply: dict[str, Any] = json.loads(response)
            return reply if read_reply(Supplied(None), reply) else None
    return None


def _by_role(fields: dict[str, Any], columns: Mapping[str, str]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for written, value in fields.items():
        if (field := fold(written)) in folded and field in columns.values():
            raise Unreadable(f"more than one field is named `{clip(field)}`, apart from letter case")
        folded[field] = value
    return {role: folded[field] for role, field in columns.items() if field in folded}


def _fill(supplied: Supplied, fields: dict[str, Any]) -> None:
    get = fields.get
    try:
        supplied.item_id = name(get("id"), "id")
    finally:
        # A row with a bad id still counts against its worker.
        supplied.worker = name(get("worker"), "worker")
    if "attempt" in fields:
        supplied.attempt = count(fields["attempt"], "attempt")
    if supplied.item_id is None and supplied.position is None:
        raise Unreadable(NO_ID)
    supplied.harness_correct = verdict(get("correct"))
    if "finish_reason" in fields:
        supplied.cut_off = is_cut_off(fields["finish_reason"])
    if "error" in fields:
        supplied.error = failure(fields["error"])
    if type(response := get("response")) is str:
        supplied.text = response
    elif response is None and supplied.error is None:
        if "response" not in fields:
            raise Unreadable(NO_RESPONSE)
        supplied.error = _NULL


def _structured(base: Supplied, fields: dict[str, Any], several: bool) -> list[Supplied]:
    """A response that is no text: a provider's reply, a list of attempts, or else a literal."""
    response = fields["response"]
    if replies := read_reply(base, response):
        return _numbered(replies, fields)
    literal = replace(base, text=python_literal(response))
    if type(response) is not list or not response:
        return [literal]
    members = [_member(base, each) for each in response]
    if not all(members):
        return [literal]
    attempts = _numbered([attempt for member in members for attempt in member], fields)
    has_replies = any(type(each) in (dict, list) for each in response)
    if several or has_replies or type(fields.get("correct")) is list:
        return attempts
    return [replace(literal, samples=tuple(attempts))]


def _member(base: Supplied, value: Any) -> list[Supplied]:
    if value is None:
        return [replace(base, error=base.error or _NULL)]
    return [replace(base, text=value)] if type(value) is str else read_reply(base, value) or []


def _numbered(attempts: list[Supplied], fields: dict[str, Any]) -> list[Supplied]:
    """Gives each of a row's attempts a number of its own, and its part of any list as long as they are."""
    size, verdicts, reasons = len(attempts), fields.get("correct"), fields.get("finish_reason")
    for index, attempt in enumerate(attempts):
        if size > 1:
            attempt.attempt = (attempt.attempt or 0) * size + index + 1
            attempt.harness_correct = None
        if type(verdicts) is list and len(verdicts) == size:
            attempt.harness_correct = verdict(verdicts[index])
        if type(reasons) is list and len(reasons) == size:
            attempt.cut_off |= is_cut_off(reasons[index])
    return attempts
