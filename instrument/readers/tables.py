"""One way to read rows from a data file, or from a zip or a folder of them, as a stream."""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from instrument.core import limits
from instrument.core.files import reading_source
from instrument.core.findings import Finding, Refusal
from instrument.readers import containers, formats, shards
from instrument.readers.containers import Container, Opener
from instrument.readers.contents import Row
from instrument.readers.data_file import MAGIC_BYTES, DataFile, Opened, spool
from instrument.readers.streams import peek

__all__ = ["Row", "Table", "open_table", "shard_files"]


class Table:
    """The rows of one data set. They can be read once, and only while it is open."""

    def __init__(self, file: str, wanted: Collection[str], stack: ExitStack) -> None:
        self._file, self._wanted = file, wanted
        self._position = 0
        source = _open(file, stack)
        self._in_zip = isinstance(source, Container) and source.kind == "zip"
        self.doubts: tuple[Finding, ...] = ()
        """Why the rows may not be the whole data set."""
        if isinstance(source, Container):
            self.doubts = tuple(shards.missing(file, source.data))
            self._holder = source.description + ", "
            self._check_one_set(source)
            opener, held = source.new_pass(), stack.enter_context(ExitStack())
            self._first = self._member(source.data[0], opener, held)
            self._rows = self._of_members(source.data, opener, held)
        else:
            self._holder = ""
            self._first = DataFile(source, wanted, stack)
            self._rows = self._numbered(self._first, None)
        self.format = self._first.contents.format
        self.headerless = self._first.contents.headerless
        """The table has no header, and its columns are named `column_1`, `column_2` and so on."""
        self.semicolons = self._first.contents.semicolons
        """Semicolons part the cells, so a comma in a number may be a decimal comma."""
        self.class_labels = self._first.contents.class_labels
        """For each Parquet `ClassLabel` column, as the rows spell it, the names that its numbers index."""

    @property
    def description(self) -> str:
        """For people. Windows-1252 is named from the moment at which it is met."""
        return self._holder + self._first.description

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def _path(self, member: str) -> str:
        return f"{self._file.rstrip('/')}/{member}"

    def _member(self, name: str, opener: Opener, stack: ExitStack) -> DataFile:
        with reading_source(self._path(name)):
            return DataFile(opener(name, stack), self._wanted, stack)

    def _check_one_set(self, container: Container) -> None:
        """Before any row is given, so that nothing is made of files that do not belong together."""
        shards.check_names(container.data, container.others)
        if len(container.data) == 1:
            return
        opener, first = container.new_pass(), None
        for name in container.data:
            with ExitStack() as stack, reading_source(self._path(name)):
                columns = shards.columns_of(name, self._member(name, opener, stack).contents)
            first = first or columns
            if first and columns:
                shards.check_alike(first, columns)

    def _of_members(self, names: list[str], opener: Opener, held: ExitStack) -> Iterator[Row]:
        """`held` keeps one member open at a time."""
        yield from self._numbered(self._first, self._path(names[0]))
        for name in names[1:]:
            held.close()
            yield from self._numbered(self._member(name, opener, held), self._path(name))

    def _numbered(self, data: DataFile, member: str | None) -> Iterator[Row]:
        file, line, position = member or self._file, None, self._position
        # A zip's rows share one bound, and each packed file in a folder has its own.
        uncounted = 0 if self._in_zip else position
        try:
            with reading_source(file):
                for position, (line, found) in enumerate(data.contents.records, self._position + 1):
                    if data.expansion and position > limits.GZIP_ROWS:
                        data.expansion.check(position - uncounted)
                    if isinstance(found, Finding):
                        yield Row(position, line, {}, found.placed(file=file), member)
                    else:
                        yield Row(position, line, found, None, member)
        except Refusal as refusal:
            raise refusal.placed(line=line) from None
        self._position = position


def _open(file: str, stack: ExitStack) -> Opened | Container:
    if file == "-":
        if sys.stdin is None:
            raise Refusal("SOURCE_IO", "cannot read standard input: it is closed")
        opened = containers.of_stream(file, sys.stdin.buffer)
    elif os.path.isdir(file):
        return containers.of_folder(file)
    else:
        opened = containers.open_file(file, stack)
    start, chunks = peek(opened.chunks, MAGIC_BYTES)
    if formats.is_zip(start):
        return containers.of_zip(opened.seekable or spool(stack, chunks), start)
    return replace(opened, chunks=chunks)


def shard_files(file: str) -> list[str]:
    """The files that reading a folder opens. Anything else has none."""
    with suppress(Refusal, OSError):
        if file != "-" and os.path.isdir(file):
            return [os.path.join(file, name) for name in containers.of_folder(file).data]
    return []


@contextmanager
def open_table(file: str, *, wanted: Collection[str] = ()) -> Iterator[Table]:
    """Open a file or a folder, or standard input for `-`.

    A fault of a whole file raises Refusal, even after rows. `wanted` holds folded field names, by which the
    header or the right array is found.
    """
    with ExitStack() as stack:
        with reading_source(file):
            table = Table(file, wanted, stack)
        yield table
