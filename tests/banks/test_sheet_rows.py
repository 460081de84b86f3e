"""A row of an adjudication sheet that gives no answer is refused at its line."""

import pytest

from instrument.banks.holdout.adjudication import adjudicate
from tests.core import samples
from tests.support import refusal


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ('{"answer": "3"}', "a row needs an id and an answer"),
        ('{"id": "", "answer": "3"}', "a row needs an id and an answer"),
        ('{"id": "two"}', "a row needs an id and an answer"),
        ("[3]", "expected an object with named fields"),
    ],
)
def test_a_row_without_an_id_and_an_answer(tmp_path, row, words):
    bank = samples.file_bank(tmp_path, [samples.item()])
    (sheet := tmp_path / "sheet.jsonl").write_text(f'{{"id": "one", "answer": "3"}}\n{row}\n')
    (finding,) = refusal(adjudicate, bank, sheet, tmp_path / "record.json", by="Ann").findings
    assert (finding.code, finding.file, finding.line) == ("ADJUDICATION_SHEET", str(sheet), 2)
    assert finding.message.endswith(words)
