"""What a report takes from the data set itself, where the run does not store it."""

from collections.abc import Iterator

from instrument.core.findings import Refusal, counted
from instrument.datasets.roles import Choices
from instrument.runs.model import Unit
from instrument.runs.stored_run import StoredRun
from instrument.runs.units import open_units

Endings = dict[int, tuple[str, ...]]
"""By position, the numbers in which an item's worked solution ends, if it does not end in its key."""


def paired_units(run: StoredRun, file: str) -> Iterator[tuple[int, Unit]]:
    """Each item with its position in the run. Ids may be mere positions, so the questions must agree too."""
    found = bytearray(len(run.units))
    with open_units(file, Choices()) as source:
        for unit in source.units:
            if (position := run.units.positions.get(unit.id)) is None:
                continue
            if not _same_item(run.units.at(position)[0], unit):
                message = "the item is not the one that the run has under this id; name the data set graded"
                raise Refusal("REPORT_OPTION", message, item_id=unit.id, file=file)
            found[position] = True
            yield position, unit
    if lacking := found.count(0):
        items = counted(len(found), "item")
        message = f"the data set lacks {lacking:,} of the run's {items}; name the one graded"
        raise Refusal("REPORT_OPTION", message, file=file)


def _same_item(stored: Unit, given: Unit) -> bool:
    if stored.question and given.question:
        # Edition 1 stored only the start of a long question.
        return given.question.strip().startswith(stored.question.removesuffix("...").strip())
    return stored.key == given.key


def other_endings(run: StoredRun, file: str) -> Endings:
    return {position: unit.ending for position, unit in paired_units(run, file) if unit.ending}
