"""The first line of an audit's page."""

import pytest

import instrument
from instrument.pages.audit_page import headline

SUMS = "id,equation,answer\na,1+1,2\n"
WRONG_STEP = '{"question": "Q?", "answer": "<<1+1=3>>3 and <<3*2=6>>6\\n#### 6"}\n'


@pytest.mark.parametrize(
    ("text", "strict", "tone", "words"),
    [
        (SUMS, False, "good", "Every key is verified, of 1 item"),
        (SUMS + "b,2+2,5\n", False, "bad", "1 key is wrong, of 2 items"),
        (SUMS + "b,2+2,5\nc,3+3,7\n", False, "bad", "2 keys are wrong, of 3 items"),
        (WRONG_STEP, False, "bad", "1 item is wrong, of 1 item"),
        (SUMS + "b,4,4\n", False, "good", "No key was found wrong; 1 of 2 items verified"),
        (SUMS + "b,4,4\n", True, "bad", "No key was found wrong; 1 of 2 items verified"),
        ("question,answer\nWho wrote it?,Ann\n", False, "warn", "No key was verified, of 1 item"),
    ],
)
def test_the_headline_says_what_is_true_of_the_items(text, strict, tone, words, tmp_path):
    (file := tmp_path / "keys").write_text(text)
    assert headline(instrument.audit_keys(file, strict=strict)) == (tone, words)
