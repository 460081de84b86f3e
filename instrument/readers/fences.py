"""Data that was copied from a chat or a page, together with its Markdown code fence."""

import re
from itertools import chain

from instrument.readers.streams import Chunks, peek

_OPENING = re.compile(rb"(\s*+)```[a-zA-Z]*+[ \t]*+(?=\n)")
_CLOSING = re.compile(rb"\n[ \t]*+```\s*+\Z")
_EDGE_BYTES = 64


def unfenced(chunks: Chunks) -> Chunks:
    """Text without a fence that stands round the whole of it. Every line keeps its number."""
    start, chunks = peek(chunks, _EDGE_BYTES)
    if not (opening := _OPENING.match(start)):
        return chunks
    next(chunks)
    return _unclosed(chain([opening[1] + start[opening.end() :]], chunks))


def _unclosed(chunks: Chunks) -> Chunks:
    held = b""
    for chunk in chunks:
        data = held + chunk
        yield data[:-_EDGE_BYTES]
        held = data[-_EDGE_BYTES:]
    yield _CLOSING.sub(b"\n", held)
