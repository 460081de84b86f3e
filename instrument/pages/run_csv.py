"""A run's attempts as CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator

from instrument.pages.terminal import plain, state_word
from instrument.runs.model import State
from instrument.runs.run_report import RunReport

_COLUMNS = (
    *("attempt_id", "item_id", "model", "attempt", "verdict", "correct"),
    *("question", "key", "answer", "reason", "response"),
)
# Takes `=A1`, ` @x` and `-x+1`. Leaves `-5` and `-0.5`, which a spreadsheet reads as the numbers they are.
_FORMULA = re.compile(r"(?!-[0-9]+(?:\.[0-9]+)?\Z)(?:\s*[-=+@＝＋－＠]|[\t\r\n])")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Excel spills a cell of more than 32,767 UTF-16 units into new rows, where its text could start a formula.
_CELL_UNITS = 32_000
_CUT = " [... cut ...] "


def csv_rows(report: RunReport) -> Iterator[bytes]:
    run, slices = report.run, report.slices
    # Without the mark, Excel takes UTF-8 for the local code page.
    yield codecs.BOM_UTF8 + _row([*_COLUMNS, *([slices.field] if slices else [])])
    for _, attempt in run.attempts():
        response, result, unit = attempt.response, attempt.result, run.unit_of(attempt)
        cells: list[object] = [attempt.attempt_id, response.item_id, response.worker, response.attempt]
        # Programs read this too, so the errors keep their names.
        verdict = state_word(result.state) if result.state.recommendation else result.state.value
        cells += [verdict, int(result.state is State.SUPPORTED)]
        cells += [unit and unit.question, unit and unit.key, result.answer, result.reason, response.text]
        if slices:
            cells.append(unit and slices.values[slices.places[run.units.positions[unit.id]]])
        yield _row(cells)


def _row(cells: Iterable[object]) -> bytes:
    line = io.StringIO(newline="")
    # Every cell is quoted, since a spreadsheet may also split at a semicolon or a tab.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(
        "" if cell is None else _safe(str(cell)) for cell in cells
    )
    return line.getvalue().encode(errors="backslashreplace")


def _safe(text: str) -> str:
    text = _CONTROL.sub(lambda match: plain(match[0]), text)
    if len(text.encode("utf-16-le", "surrogatepass")) > 2 * _CELL_UNITS:
        text = text[: _CELL_UNITS // 4] + _CUT + text[-_CELL_UNITS // 4 :]
    return "'" + text if _FORMULA.match(text) else text
