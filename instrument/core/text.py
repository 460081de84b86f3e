"""Bytes to text, as editors really save it, and places within text."""

import codecs
import re
from typing import Any

from instrument.core.findings import Refusal

_SURROGATE = re.compile("[\ud800-\udfff]")
# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def wide_encoding(start: bytes) -> str | None:
    """Name the encoding of a file that begins with `start`, if it is UTF-16 or UTF-32."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows itself by the zero beside each ASCII character.
    zeros = "".join("x" if byte else "0" for byte in start[:4])
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros)


def decode_text(data: bytes, code: str, *, windows_1252: bool = False) -> str:
    """Decode a whole file, dropping a byte order mark and turning every line ending into LF."""
    encoding = wide_encoding(data)
    try:
        text = data.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError as error:
        if encoding or not windows_1252:
            raise undecodable(error, code) from None
        text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def undecodable(error: UnicodeDecodeError, code: str) -> Refusal:
    return Refusal(
        code,
        f"byte 0x{error.object[error.start]:02x} is not valid {error.encoding.upper()}; "
        "the file may be binary or in a legacy encoding such as Windows-1252. Save it as UTF-8",
        line=error.object.count(b"\n", 0, error.start) + 1,
    )


def has_surrogate(text: str) -> bool:
    return not text.isascii() and bool(_SURROGATE.search(text))


def storable(text: str) -> str:
    """A lone surrogate cannot be encoded, and becomes its escape."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def place_at(text: str, offset: int) -> dict[str, Any]:
    """The `line`, `column` and `excerpt` of a finding at `offset`."""
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset)
    return {
        "line": text.count("\n", 0, start) + 1,
        "column": offset - start + 1,
        "excerpt": text[start : end if end >= 0 else None],
    }
