"""Inspect logs, as `.json` or `.eval`. Inspect itself is not needed to read them."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from msgspec.structs import replace

from instrument.core.files import reading_source
from instrument.core.findings import Finding, Refusal
from instrument.core.strict_json import as_text
from instrument.readers.archive import Archive
from instrument.readers.formats import INSPECT_HEADERS, is_gzip
from instrument.readers.json_lines import json_row
from instrument.readers.json_scanner import Scanner
from instrument.readers.streams import Chunks, Gzip, Text, peek, read_chunks
from instrument.runs.responses.fields import (
    Unreadable,
    at,
    content,
    count,
    failure,
    verdict,
)
from instrument.runs.responses.logged_items import labels, set_targets, texts
from instrument.runs.responses.stop_reasons import is_cut_off
from instrument.runs.supplied import Format, Supplied

FORMAT = Format(
    "inspect",
    {"id": "id", "response": "output.completion", "worker": "eval.model", "attempt": "epoch"},
    has_targets=True,
)

# Takes {"version": 2, "status": "success", "eval": {, and leaves {"id": 1, "eval": {.
_START = re.compile(rb'\s*+\{(?:\s*+"(?:version|status)"\s*+:\s*+"?\w++"?\s*+,){1,2}\s*+"eval"\s*+:\s*+\{')
_MEMBER = re.compile(r"samples/(.*)_epoch_([0-9]{1,9})\.json", re.DOTALL)
_FIELDS = (
    "id",
    "epoch",
    "input",
    "output",
    "scores",
    "error",
    "limit",
    "invalidation",
    "target",
    "choices",
    "metadata",
)
_SHUFFLED = "Choices were shuffled"
_GRADES = {"C": True, "I": False, "N": False}


def is_sample(fields: dict[str, Any]) -> bool:
    return "epoch" in fields and "messages" in fields and "output" in fields and "response" not in fields


@contextmanager
def open_log(file: str) -> Iterator[Iterator[Supplied] | None]:
    """The samples, or None if this is no Inspect log. A pipe is left unread: it can be read only once."""
    with ExitStack() as stack:
        with reading_source(file):
            regular = file != "-" and os.path.isfile(file)
            samples = _recognise(stack.enter_context(open(file, "rb"))) if regular else None
        yield None if samples is None else _placed(samples, file)


def _placed(samples: Iterator[Supplied], file: str) -> Iterator[Supplied]:
    with reading_source(file):
        yield from samples


def _recognise(stream: IO[bytes]) -> Iterator[Supplied] | None:
    start, chunks = peek(read_chunks(stream), 4)
    if start.startswith(b"PK\x03\x04"):
        archive = Archive(stream)
        header = next((name for name in INSPECT_HEADERS if name in archive.names), None)
        return _from_archive(archive, header) if header else None
    if is_gzip(start):
        chunks = Gzip(chunks).chunks()
    start, chunks = peek(Text(chunks).chunks(), 4096)
    return _from_document(Scanner(chunks)) if _START.match(start) else None


def _from_document(scanner: Scanner) -> Iterator[Supplied]:
    model = None
    scanner.peek()
    for key in scanner.members():
        if key == "eval":
            model = _model(scanner)
        elif key == "samples" and scanner.peek() == b"[":
            for _ in scanner.elements():
                yield _sample(Supplied(scanner.line, worker=model), *_picked(scanner, _FIELDS))
        else:
            scanner.value()
    if scanner.peek():
        raise scanner.unexpected("the end of the file")


def _from_archive(archive: Archive, header: str) -> Iterator[Supplied]:
    members = [found for name in archive.names if (found := _MEMBER.fullmatch(name))]
    archive.check_size([found[0] for found in members])
    model = _header_model(Scanner(archive.chunks(header)))
    # Members stand in the order in which their calls happened to end.
    for found in sorted(members, key=lambda found: (int(found[2]), found[1])):
        base = Supplied(None, found[1], worker=model, attempt=int(found[2]))
        try:
            yield _sample(base, *_member(archive.chunks(found[0])))
        except Refusal as refusal:
            yield replace(base, unreadable=refusal.findings[0].message)


def _model(scanner: Scanner) -> str | None:
    return as_text(_picked(scanner, ("model",))[0].get("model"))


def _header_model(scanner: Scanner) -> str | None:
    model = None
    if scanner.peek() != b"{":
        raise scanner.unexpected("the header of an Inspect log")
    for key in scanner.members():
        if key == "eval":
            model = _model(scanner)
        else:
            scanner.value()
    return model


def _member(chunks: Chunks) -> tuple[dict[str, Any], str | None]:
    scanner = Scanner(chunks)
    picked = _picked(scanner, _FIELDS)
    # Reading to the end also has the checksum compared.
    if scanner.peek():
        raise scanner.unexpected("the end of the sample")
    return picked


def _picked(scanner: Scanner, wanted: Collection[str]) -> tuple[dict[str, Any], str | None]:
    """Some fields of the next object, and a fault among them. The transcript, of any size, is passed over."""
    if scanner.peek() != b"{":
        scanner.value()
        return {}, "the sample is not an object"
    fields: dict[str, Any] = {}
    fault = None
    for key in scanner.members():
        raw = scanner.value()
        if key in fields:
            fault = f"`{key}` appears twice in the sample"
        elif key in wanted:
            found = json_row(b'{"":%b}' % raw, 1)
            if not isinstance(found, Finding):
                fields[key] = found[""]
            # Metadata gives only labels, and may be of any size.
            elif key != "metadata":
                fault = f"`{key}`: {found.message}"
    return fields, fault


def _sample(supplied: Supplied, fields: dict[str, Any], fault: str | None) -> Supplied:
    supplied.item_id = as_text(fields.get("id")) or supplied.item_id
    _read_item(supplied, fields)
    try:
        supplied.attempt = count(fields.get("epoch", supplied.attempt), "epoch")
        if fault or supplied.item_id is None:
            raise Unreadable(fault or "the sample has no `id`")
        _read_output(supplied, fields)
        _check_order(fields.get("scores"))
    except Unreadable as unreadable:
        supplied.unreadable = str(unreadable)
        return supplied
    supplied.prompt = _prompt(fields.get("input"))
    if type(scores := fields.get("scores")) is dict:
        value = at(next(iter(scores.values()), None), "value")
        supplied.harness_correct = _GRADES.get(as_text(value) or "", verdict(value))
    return supplied


def _read_item(supplied: Supplied, fields: dict[str, Any]) -> None:
    """A data set that shuffles its choices logs them, and the target, as the model saw them."""
    supplied.question = _question(fields.get("input"))
    supplied.choices = texts(fields.get("choices"))
    set_targets(supplied, texts(fields.get("target")) or texts([fields.get("target")]) or ())
    supplied.labels = labels(fields.get("metadata"))
    if type(mark := fields.get("invalidation")) is dict:
        supplied.invalidated = as_text(mark.get("reason")) or "no reason is given"


def _check_order(scores: Any) -> None:
    """A solver that shuffles rewrites the response to the logged order, but only if it could read it."""
    for score in scores.values() if type(scores) is dict else ():
        if (as_text(at(score, "explanation")) or "").startswith(_SHUFFLED) and not score.get("answer"):
            raise Unreadable("the solver shuffled the options, so the response's letters are not the log's")


def _read_output(supplied: Supplied, fields: dict[str, Any]) -> None:
    supplied.error = failure(fields.get("error")) or failure(at(fields, "output", "error"))
    match fields.get("output"):
        case {"choices": [{"message": {"content": str() | list() as parts}} as choice, *_]}:
            # An agent's submitted answer is the completion, and not in its last message.
            supplied.text = as_text(at(fields, "output", "completion")) or content(parts)
            supplied.cut_off = is_cut_off(choice.get("stop_reason"))
        case {"completion": str(text)} if text:
            supplied.text = text
        case {"choices": []}:
            supplied.error = supplied.error or "the sample ended before the model answered"
        case _ if supplied.error is None:
            raise Unreadable("the sample has no `output` with a message")
    if type(fields.get("limit")) is dict:
        supplied.cut_off = True


def _question(given: Any) -> str | None:
    """Earlier messages are instructions and worked examples."""
    if type(given) is not list:
        return as_text(given)
    return next(
        (content(each.get("content")) for each in reversed(given) if at(each, "role") == "user"), None
    )


def _prompt(given: Any) -> str | None:
    if type(given) is not list:
        return as_text(given)
    return "\n\n".join(content(at(message, "content")) or "" for message in given)
