"""Which files of a zip or a folder are its data, in what order, and whether they are one data set."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from instrument.core import limits
from instrument.core.files import reason
from instrument.core.findings import Finding, Refusal, Severity, clip
from instrument.core.text import storable
from instrument.readers.contents import Contents, fold
from instrument.readers.formats import named_format, unpacked_name

_READ = {"jsonl", "json", "csv", "tsv", "parquet"}
# Such a file is refused by name when it is opened, since to pass over it would lose its rows.
_UNREAD = {"arrow", "xlsx", "xls", "ods", "xz", "bz2", "zip", "tar"}
# Takes `readme.txt`, `dataset_info.json` and Excel's `~$keys.csv`; leaves `license_questions.csv`.
_ABOUT_THE_DATA = re.compile(
    r"(?:readme|licen[cs]e|copying|notice|citation|changelog)(?:[-_][\w.-]*\.txt|\.\w+)?"
    r"|(?:dataset_infos?|dataset_dict|dataset-metadata|datapackage|croissant|state)\.json"
    r"|_success|_metadata|_common_metadata|~\$.*|.*\.md"
)
# Takes `test-00000` and `gsm_validation`; leaves `latest` and `eval`.
_SPLIT = re.compile(r"(?<![a-z])(train|test|dev|val)(?:ing|id|idation)?(?![a-z])")
# Takes the shard's number and the total from `train-00001-of-00004`; leaves `best-of-4`.
_SHARD_OF = re.compile(r"([0-9]+)-of-([0-9]{1,9})(?![0-9])")
_SAMPLE_ROWS = 100
_LISTED = 4
_REMEDY = "give the file that you mean, or a folder that holds only its shards"


def folder_names(folder: str) -> Iterator[str]:
    """Of the regular files at any depth. A link to a file counts, as in the Hugging Face cache."""

    def fail(error: OSError) -> None:
        raise Refusal("SOURCE_IO", f"cannot list the folder: {reason(error)}", file=error.filename)

    for parent, folders, files in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        for path in (os.path.join(parent, name) for name in files):
            # A broken link is kept, so that the missing shard is reported.
            if os.path.isfile(path) or not os.path.exists(path):
                yield os.path.relpath(path, folder).replace(os.sep, "/")


def data_names(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The data files in the order of reading, and the others that are not plainly something else."""
    found = list(islice(names, limits.DATA_FILES + 1))
    if len(found) > limits.DATA_FILES:
        raise Refusal("FILE_LIMIT", f"there are more than {limits.DATA_FILES:,} files; {_REMEDY}")
    found = sorted(filter(_may_be_data, found), key=_natural)
    data = [name for name in found if named_format(name) in _READ]
    if data:
        data = [name for name in found if named_format(name) in _READ | _UNREAD or _SHARD_OF.search(name)]
    else:
        data = [name for name in found if named_format(name) in _UNREAD | {"txt"} or _has_no_suffix(name)]
    taken = set(data)
    return data, [name for name in found if name not in taken]


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _may_be_data(name: str) -> bool:
    parts = name.replace("\\", "/").split("/")
    return (
        bool(parts[-1])
        and not any(map(_is_hidden, parts))
        and not _ABOUT_THE_DATA.fullmatch(parts[-1].lower())
    )


def _has_no_suffix(name: str) -> bool:
    return not os.path.splitext(unpacked_name(name))[1][1:].isalnum()


def _natural(name: str) -> tuple[str, str]:
    """`part-2` comes before `part-10`."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name.lower()), name


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(clip(storable(name), 100) for name in names[:_LISTED]) + more


def check_names(data: list[str], others: list[str]) -> None:
    if not data:
        holds = f", only {listed(others)}" if others else ""
        raise Refusal("FILE_FORMAT", f"it holds no file of JSON Lines, JSON, CSV, TSV or Parquet{holds}")
    splits: dict[str, str] = {}
    stems: dict[str, str] = {}
    for name in data:
        splits.setdefault(_split(name), name)
        stem = unpacked_name(name)
        if named_format(name) in _READ:
            stem = os.path.splitext(stem)[0]
        if stems.setdefault(stem, name) != name:
            raise _not_one_set(f"{listed([stems[stem], name])} look like copies of the same data")
    if len(splits) > 1:
        raise _not_one_set(f"the files are of different splits: {listed(list(splits.values()))}")


def _split(name: str) -> str:
    """The last that the path names, or an empty text."""
    return "".join(_SPLIT.findall(name.lower())[-1:])


def shortfall(data: list[str]) -> str | None:
    """In words, if the names promise more shards. There may be several series, such as one a subject."""
    shards = Counter((found[1], int(found[2])) for name in data if (found := _SHARD_OF.search(name)))
    # There are as many series of one length as there are files with its commonest number.
    series: Counter[int] = Counter()
    for (_, length), files in shards.items():
        series[length] = max(series[length], files)
    present, promised = shards.total(), sum(length * count for length, count in series.items())
    return f"only {present:,} of {promised:,} shards" if promised > present else None


def missing(file: str, data: list[str]) -> Iterator[Finding]:
    """The finding for a shortfall. Its message names the file, since a run's record keeps no places."""
    if lack := shortfall(data):
        name = listed([os.path.basename(os.path.normpath(file))])
        message = f"{name} has {lack}, so the figures are not those of the whole set"
        yield Finding("SHARDS_MISSING", message, Severity.REVIEW, file=file)


def remarks(data: list[str], others: list[str]) -> Iterator[str]:
    """What was not read, for the description."""
    if lack := shortfall(data):
        yield lack
    if others:
        yield f"passing over {listed(others)}"


@dataclass(frozen=True)
class Columns:
    """What the first rows of a shard hold. Rows of JSON need not all have the same fields."""

    name: str
    in_any_row: frozenset[str]
    in_every_row: frozenset[str]
    class_labels: Mapping[str, tuple[str, ...]]


def columns_of(name: str, contents: Contents) -> Columns | None:
    """None if no row can be read."""
    sample = islice(contents.records, _SAMPLE_ROWS)
    rows = [frozenset(map(fold, fields)) for _, fields in sample if isinstance(fields, dict)]
    if not rows:
        return None
    return Columns(name, frozenset.union(*rows), frozenset.intersection(*rows), contents.class_labels)


def check_alike(first: Columns, other: Columns) -> None:
    for has, lacks in ((first, other), (other, first)):
        if missing := sorted(has.in_every_row - lacks.in_any_row):
            unlike = f"{listed([has.name])} has {listed(missing)}, and {listed([lacks.name])} does not"
            raise _not_one_set(f"the files have unlike columns: {unlike}")
    if first.class_labels != other.class_labels:
        raise _not_one_set(f"{listed([first.name, other.name])} give their class labels different names")


def _not_one_set(why: str) -> Refusal:
    return Refusal("FILE_FORMAT", f"{why}; {_REMEDY} (unpack a zip first)")
