"""Tell a file's format from its first bytes, and only then from its name."""

import re
from itertools import islice, pairwise
from typing import Literal

from instrument.core.findings import Refusal

INSPECT_HEADERS = ("header.json", "_journal/start.json")
"""A zip that has one of these members is an Inspect log."""

_EXPORT = "export the sheet as CSV"
_OFFICE = (
    (
        rb"PK\x03\x04.{26}\[Content_Types\].*(?:word|ppt)/",
        "a Word or PowerPoint document; give the data itself",
    ),
    (rb"PK\x03\x04.*(?:xl/|\[Content_Types\])", f"an Excel workbook (.xlsx); {_EXPORT}"),
    (rb"PK\x03\x04.{26}mimetype", f"an OpenDocument file; {_EXPORT}"),
)
_FOREIGN = (
    *_OFFICE,
    (rb"PK(?:\x03\x04|\x05\x06)", "a zip archive within another archive or a folder; give it alone"),
    (rb"\xd0\xcf\x11\xe0", f"an old Excel workbook (.xls); {_EXPORT}"),
    (rb"\xfd7zXZ|BZh[1-9]1AY", "packed with xz or bzip2; unpack it"),
    (rb"\x28\xb5\x2f\xfd", "packed twice, first with zstd; unpack it"),
    (rb"\x1f\x8b", "packed with gzip twice; unpack it"),
    (rb".{257}ustar[\x00 ][0 ]", "a tar archive; unpack it"),
    (rb"ARROW1\x00|\xff\xff\xff\xff", "in Arrow format; save it as Parquet"),
    (rb"%PDF-", "a PDF document; give the data itself"),
    (rb"version https://git-lfs", "a Git LFS pointer, not the data; run `git lfs pull`"),
)
_MARKUP = re.compile(rb"\s*+<(?:!doctype|html|head|body|table|meta|!--|\?xml)[\s>]", re.IGNORECASE)
_CONTROL = bytes([*range(9), *range(14, 27), *range(28, 32)])
_LINE = re.compile(rb"\S[^\n]*+")
# Takes `[{`, `[]` and `{"`; leaves the CSV header `[id],key`.
_JSON_START = re.compile(rb'\s*+(?:\[\s*+(?:\{|\]\s*+$)|\{\s*+["}])')
_SAMPLE_BYTES = 4096
_SAMPLE_LINES = 20


def is_gzip(start: bytes) -> bool:
    return start.startswith(b"\x1f\x8b")


def is_zstd(start: bytes) -> bool:
    """pzstd starts with a frame that is to be skipped."""
    return start.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"))


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_parquet(start: bytes) -> bool:
    """A CSV header may begin with the same letters, but has no control byte after them."""
    after = start[4:5]
    return start.startswith(b"PAR1") and (after < b"\t" or after == b"\x15" or b"\0" in start)


def check_not_foreign(start: bytes) -> None:
    _check_none_of(_FOREIGN, start)


def check_not_office(start: bytes) -> None:
    _check_none_of(_OFFICE, start)


def _check_none_of(kinds: tuple[tuple[bytes, str], ...], start: bytes) -> None:
    for pattern, cause in kinds:
        if re.match(pattern, start[:_SAMPLE_BYTES], re.DOTALL):
            raise Refusal("FILE_FORMAT", f"the file is {cause}")


def check_is_text(head: bytes) -> None:
    start = head[:_SAMPLE_BYTES]
    if _MARKUP.match(start):
        raise Refusal("FILE_FORMAT", "the file is HTML or XML, perhaps a web page; download the raw data")
    # A few control bytes spoil only their own rows.
    controls = len(start) - len(start.translate(None, _CONTROL))
    if 20 * controls > len(start) and not _JSON_START.match(start):
        raise Refusal("FILE_FORMAT", "the file is binary; expected JSON Lines, JSON, CSV, TSV or Parquet")


def unpacked_name(file: str) -> str:
    return re.sub(r"\.(?:gz|zstd?)$", "", file.lower())


def named_format(file: str) -> str:
    suffix = unpacked_name(file).rpartition(".")[2]
    return {"ndjson": "jsonl", "jsonlines": "jsonl", "tab": "tsv"}.get(suffix, suffix)


def text_format(head: bytes, named: str) -> Literal["lines", "array", "object", "delimited"]:
    lines = [line[0].rstrip() for line in islice(_LINE.finditer(head), _SAMPLE_LINES)]
    if _are_unjoined_rows(lines):
        return "lines"
    first, has_row = lines[0], any(map(_is_row, lines))
    may_be_json = _JSON_START.match(head) or named not in ("csv", "tsv")
    if may_be_json and first.startswith(b"{"):
        another_follows = len(lines) > 1 and not lines[1].startswith((b",", b"]", b"}"))
        return "lines" if _is_row(first) and another_follows else "object"
    if may_be_json and first.startswith(b"["):
        return "lines" if named == "jsonl" and first.endswith(b"]") and has_row else "array"
    may_be_header = re.search(rb"[,;\t]", first) and not has_row
    if named in ("json", "jsonl") and not may_be_header:
        return "lines" if named == "jsonl" or _is_row(lines[-1]) else "array"
    return "delimited"


def _is_row(line: bytes) -> bool:
    return line.startswith(b"{") and line.endswith(b"}")


def _are_unjoined_rows(lines: list[bytes]) -> bool:
    """In a document, a comma follows every row but the last."""
    lacks_comma = any(_is_row(line) and after.startswith(b"{") for line, after in pairwise(lines))
    opens_array = lines[0].endswith(b"[")
    mostly_rows = 2 * sum(map(_is_row, lines)) > len(lines)
    return lacks_comma and not opens_array and (_is_row(lines[0]) or mostly_rows)
