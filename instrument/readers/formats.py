"""Tell a file's format from its first bytes, and only then from its name."""

import re
from itertools import islice
from typing import Literal

from instrument.core.findings import Refusal

_EXPORT = "export the sheet as CSV"
_FOREIGN = (
    (rb"PK\x03\x04.*(?:xl/|\[Content_Types\])", f"an Excel workbook (.xlsx); {_EXPORT}"),
    (rb"PK\x03\x04.{26}mimetype", f"an OpenDocument file; {_EXPORT}"),
    (rb"PK(?:\x03\x04|\x05\x06)", "a zip archive; unpack it"),
    (rb"\xd0\xcf\x11\xe0", f"an old Excel workbook (.xls); {_EXPORT}"),
    (rb"\x28\xb5\x2f\xfd|\xfd7zXZ|BZh[1-9]1AY", "packed with zstd, xz or bzip2; unpack it"),
    (rb"\x1f\x8b", "packed with gzip twice; unpack it"),
    (rb".{257}ustar[\x00 ][0 ]", "a tar archive; unpack it"),
    (rb"ARROW1\x00|\xff\xff\xff\xff", "in Arrow format; save it as Parquet"),
    (rb"%PDF-", "a PDF document; give the data itself"),
    (rb"version https://git-lfs", "a Git LFS pointer, not the data; run `git lfs pull`"),
)
_MARKUP = re.compile(rb"\s*+<(?:!doctype|html|head|body|table|meta|!--|\?xml)[\s>]", re.IGNORECASE)
_CONTROL = bytes([*range(9), *range(14, 27), *range(28, 32)])
_LINE = re.compile(rb"\S[^\n]*+")
_JSON_START = re.compile(rb'\s*+(?:\[\s*+(?:\{|\]\s*+$)|\{\s*+["}])')
_SAMPLE_BYTES = 4096
_SAMPLE_LINES = 20


def check_not_foreign(start: bytes) -> None:
    for pattern, cause in _FOREIGN:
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


def named_format(file: str) -> str:
    suffix = file.lower().removesuffix(".gz").rpartition(".")[2]
    return {"ndjson": "jsonl", "jsonlines": "jsonl", "tab": "tsv"}.get(suffix, suffix)


def text_format(head: bytes, named: str) -> Literal["lines", "array", "object", "delimited"]:
    lines = [line[0].rstrip() for line in islice(_LINE.finditer(head), _SAMPLE_LINES)]
    first = lines[0]
    whole = [line.startswith(b"{") and line.endswith(b"}") for line in lines]
    may_be_json = _JSON_START.match(head) or named not in ("csv", "tsv")
    # In a document, a comma follows every row but the last.
    unjoined = any(whole[index] and line.startswith(b"{") for index, line in enumerate(lines[1:]))
    if unjoined and not first.endswith(b"[") and (whole[0] or 2 * sum(whole) > len(lines)):
        return "lines"
    if may_be_json and first.startswith(b"{"):
        continued = len(lines) > 1 and lines[1].startswith((b",", b"]", b"}"))
        return "lines" if whole[0] and len(lines) > 1 and not continued else "object"
    if may_be_json and first.startswith(b"["):
        return "lines" if named == "jsonl" and first.endswith(b"]") and any(whole) else "array"
    if named in ("json", "jsonl") and (any(whole) or not re.search(rb"[,;\t]", first)):
        return "lines" if named == "jsonl" or whole[-1] else "array"
    return "delimited"
