"""CSV and TSV: find the delimiter and the header, then name each row's cells."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from instrument.core import limits
from instrument.core.findings import Refusal
from instrument.readers import lines
from instrument.readers.cells import NUMERIC, Line, Split, Splitter
from instrument.readers.contents import Contents, Record, column_names, fold, row_text, unreadable
from instrument.readers.headerless import first_data_row
from instrument.readers.streams import Chunks, as_stream

_NAMES = {",": "CSV", ";": "CSV with semicolons", "\t": "TSV", "|": "CSV with bars"}
# Takes Excel's first line `sep=;`, also padded to the table's width; leaves `sep,month`.
_DECLARED = re.compile(rb'"?sep=([,;\t|])"?[,;\t ]*+', re.IGNORECASE)
_SAMPLE_ROWS = 50


class _Merit(NamedTuple):
    """How well a delimiter fits a file. An earlier field outweighs all later ones."""

    wanted_fields: int
    is_table: bool
    fitting_rows: int
    earliness: int
    width: int


@dataclass(frozen=True)
class _Header:
    delimiter: str
    line: int
    under_title: bool
    merit: _Merit
    is_data: bool
    """The table has no header, and `line` is that of its first row."""
    width: int


def read_delimited(head: bytes, chunks: Chunks, wanted: Collection[str], *, tabs: bool) -> Contents:
    """`head` is the start of `chunks`, and `tabs` says that the file is named as TSV."""
    sample = list(enumerate(head.split(b"\n"), 1))
    delimiters = ["\t", *_NAMES] if tabs else list(_NAMES)
    if declared := _DECLARED.fullmatch(sample[0][1]):
        sample, delimiters = sample[1:], [declared[1].decode()]
    headers = [header for each in delimiters if (header := _find_header(sample, each, wanted))]
    if not headers:
        raise Refusal("FILE_FORMAT", "the file has no header and no rows")
    header = max(headers, key=lambda each: each.merit)
    splitter = Splitter(dropwhile(lambda line: line[0] < header.line, _lines(chunks)), header.delimiter)
    rows = iter(splitter)
    kind = "tsv" if header.delimiter == "\t" else "csv"
    semicolons = header.delimiter == ";"
    if header.is_data:
        _check_width(header.width, header.line)
        splitter.width = header.width
        names = [f"column_{number}" for number in range(1, header.width + 1)]
        start = f", rows from line {header.line}" if header.under_title else ""
        description = f"{_NAMES[header.delimiter]}, no header{start}"
        return Contents(
            kind, description, _records(rows, names, names), headerless=True, semicolons=semicolons
        )
    cells = _header_cells(next(rows))
    written = _trimmed(cells)
    _check_width(len(written), header.line)
    splitter.width = len(cells)
    names, remark = column_names(written, wanted, header.line)
    title = f", header on line {header.line}" if header.under_title else ""
    description = _NAMES[header.delimiter] + title + remark
    return Contents(kind, description, _records(rows, written, names), semicolons=semicolons)


def _check_width(columns: int, line: int) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise Refusal("FILE_LIMIT", f"the header has more than {limits.TABLE_COLUMNS:,} columns", line=line)


def _lines(chunks: Chunks) -> Iterator[Line]:
    """Blank lines too, since a quoted cell may hold them."""
    blocks = lines.blocks(as_stream(chunks))
    return chain.from_iterable(enumerate(block.data.split(b"\n"), block.first_line) for block in blocks)


def _header_cells(row: Split) -> list[str]:
    line, _, cells = row
    if isinstance(cells, Refusal):
        raise Refusal("FILE_BROKEN", f"the header cannot be read: {cells.findings[0].message}", line=line)
    return [cell.encode(errors="surrogateescape").decode(errors="backslashreplace") for cell in cells]


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _find_header(sample: list[Line], delimiter: str, wanted: Collection[str]) -> _Header | None:
    found = dict(islice(_filled_rows(sample, delimiter), _SAMPLE_ROWS))
    if not found:
        return None
    rows = list(found.values())
    hits = [len({name for name in map(fold, row) if name in wanted}) for row in rows]
    index = _header_index(rows, hits)
    first_row = first_data_row(rows, index, names_fields=hits[index] > 0)
    width = len(rows[index])
    fitting = sum(len(row) == width for row in rows[index:])
    is_table = width > 1 and (index == 0 or _outweighs_title(fitting, index, len(rows)))
    merit = _Merit(hits[index], is_table, fitting if is_table else 0, -index, width)
    start = index if first_row is None else first_row
    return _Header(delimiter, list(found)[start], start > 0, merit, first_row is not None, width)


def _filled_rows(sample: list[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    for line, raw, cells in Splitter(sample, delimiter):
        if isinstance(cells, Refusal):
            cells = raw.decode(errors="replace").split(delimiter)
        if row := _trimmed(cells):
            yield line, row


def _outweighs_title(fitting: int, title_rows: int, rows: int) -> bool:
    """One line with a comma in it does not make the single column above it into a title.

    `fitting` counts the header and the rows under it that are as wide.
    """
    all_fit = fitting == rows - title_rows
    half_fit = 2 * fitting >= rows
    return fitting >= 2 or all_fit or half_fit


def _header_index(rows: list[list[str]], hits: list[int]) -> int:
    """The first row that names wanted fields; failing that, the first that is as wide as the data."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    for index, count in enumerate(hits):
        fullest_so_far = filled[index] > max([1, *filled[:index]])
        if count > 1 or (count == 1 and fullest_so_far):
            return index
    widths = Counter(map(len, rows))
    usual = max(widths, key=lambda width: (widths[width], width))
    index = next(index for index, row in enumerate(rows) if len(row) >= usual)
    if index and filled[index - 1] > 1 and any(map(NUMERIC.fullmatch, rows[index])):
        # Every row has more cells than the header, as decimal commas would cause.
        return index - 1
    return index


def _records(rows: Iterator[Split], written: list[str], names: list[str]) -> Iterator[Record]:
    width, header = len(names), list(map(fold, written))
    unnamed = [name for name, folded in zip(names, header, strict=True) if not folded]
    for line, raw, cells in rows:
        if isinstance(cells, Refusal):
            yield line, unreadable(cells, line, raw)
            continue
        if not any(map(str.strip, cells)):
            continue
        # Files that were joined repeat the header.
        if fold(cells[0]) == header[0] and list(map(fold, _trimmed(cells))) == header:
            continue
        try:
            row_text(raw)
            fields = dict(zip(names, cells if len(cells) == width else _fitted(cells, width), strict=True))
        except Refusal as refusal:
            yield line, unreadable(refusal, line, raw)
            continue
        for name in unnamed:
            if not fields[name].strip():
                del fields[name]
        yield line, fields


def _fitted(cells: list[str], width: int) -> list[str]:
    if (count := len(_trimmed(cells))) > width:
        raise Refusal(
            "ROW_CELLS",
            f"the row has {count:,} cells and the header {width:,}; "
            "a cell that holds the delimiter, such as a number with a comma, needs quotes",
        )
    return cells[:width] + [""] * (width - len(cells))
