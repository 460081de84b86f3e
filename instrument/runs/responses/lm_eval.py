"""What lm-evaluation-harness writes with `--log_samples`: a row for each document and filter."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from instrument.core.findings import Refusal
from instrument.core.strict_json import as_text
from instrument.datasets.roles import USUAL_NAMES
from instrument.datasets.row_fields import fold_row, python_literal
from instrument.readers.contents import Row
from instrument.runs.responses.fields import Unreadable, at, count, verdict
from instrument.runs.responses.logged_items import labels, set_targets, texts
from instrument.runs.supplied import Format, Supplied

_LIKELIHOODS = "log-likelihoods, not generated text; run a `generate_until` task"


def recognises(fields: dict[str, Any]) -> bool:
    return "doc_id" in fields and "resps" in fields


def read(head: list[Row], rows: Iterable[Row]) -> tuple[Format, Iterator[Supplied]]:
    if all((each.unreadable or "").endswith(_LIKELIHOODS) for each in _attempts(head)):
        raise Refusal("FILE_FORMAT", f"the log holds {_LIKELIHOODS}")
    has_ids = any(as_text(at(row.fields, "doc", "id")) for row in head)
    fields = {"id": "doc.id" if has_ids else "doc_id", "response": "resps"}
    return Format("lm-eval", fields, has_targets=True), _attempts(rows)


def _attempts(rows: Iterable[Row]) -> Iterator[Supplied]:
    first_filters: dict[int, str | None] = {}
    names: dict[str | None, str | None] = {}
    for row in rows:
        if row.problem:
            yield Supplied(row.line, unreadable=row.problem.message, member=row.member)
            continue
        fields = row.fields
        supplied = Supplied(row.line, as_text(at(fields, "doc", "id")), member=row.member)
        try:
            supplied.position = count(fields.get("doc_id"), "doc_id")
            if supplied.position is None:
                raise Unreadable("the row has no `doc_id`")
            written = as_text(fields.get("filter"))
            name = names.setdefault(written, written)
            # Every task counts its documents from 0. One number names the document, to save memory.
            document = hash((row.member, supplied.position, str(fields.get("doc_hash") or fields.get("doc"))))
            # Another filter shows the same response again. The same filter again is a true repeat.
            if first_filters.setdefault(document, name) != name:
                continue
            _read_item(supplied, fields)
            responses = _texts(fields)
        except Unreadable as fault:
            yield replace(supplied, unreadable=str(fault))
            continue
        supplied.prompt = as_text(_request(fields)[0])
        for attempt, text in enumerate(responses, 1):
            # The harness gives one verdict for a document, however often it was asked.
            correct = _verdict(fields) if attempt == 1 else None
            error = "the response is null" if text is None else None
            yield replace(supplied, attempt=attempt, text=text, error=error, harness_correct=correct)


def _read_item(supplied: Supplied, fields: dict[str, Any]) -> None:
    doc = fold_row(fields["doc"]) if type(fields.get("doc")) is dict else {}
    supplied.question = next(filter(None, (as_text(doc.get(name)) for name in USUAL_NAMES["question"])), None)
    choices = next(
        filter(None, (texts(doc.get(name)) for name in ("choices", "options", "choices.text"))), None
    )
    prompt = as_text(_request(fields)[0])
    if choices and (prompt is None or _shown_in_order(choices, prompt)):
        supplied.choices = choices
    set_targets(supplied, _targets(fields.get("target"), doc.values()))
    supplied.labels = labels(fields.get("doc"))


def _shown_in_order(choices: tuple[str, ...], prompt: str) -> bool:
    """A task may shuffle the document's options, or not show them."""
    start = 0
    for choice in map(str.strip, choices):
        if (found := prompt.find(choice, start)) < 0:
            return False
        start = found + len(choice)
    return True


def _targets(target: Any, doc_values: Iterable[Any]) -> tuple[str, ...]:
    """The harness writes several targets as Python's text for their list, which the document still holds."""
    if type(target) is str and target.startswith("["):
        lists = (value for value in doc_values if texts(value) and python_literal(value) == target)
        target = next(lists, target)
    return texts(target) or texts([target]) or ()


def _request(fields: dict[str, Any]) -> tuple[Any, Any]:
    """The prompt, and the settings of a generation or the continuation of a log-likelihood."""
    match fields.get("arguments"):
        case {"gen_args_0": dict(first)}:
            return first.get("arg_0"), first.get("arg_1")
        case [[prompt, second], *_]:
            return prompt, second
    return None, None


def _texts(fields: dict[str, Any]) -> list[str | None]:
    match fields.get("resps"):
        case [[_, *_] as given] if all(text is None or type(text) is str for text in given):
            prompt, settings = _request(fields)
            # A rolling log-likelihood is written as a string too, but its request has no settings.
            if prompt is None or type(settings) is dict:
                return list(given)
        case [[[_, _], *_], *_]:
            pass
        case _:
            raise Unreadable("`resps` is not one list of generated texts")
    raise Unreadable(f"the row holds {_LIKELIHOODS}")


def _verdict(fields: dict[str, Any]) -> bool | None:
    match fields.get("metrics"):
        case [str(metric), *_]:
            return verdict(fields.get(metric))
    return verdict(fields.get("exact_match"))
