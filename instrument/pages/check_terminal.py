"""The terminal view of `check`, and the wording that the workbench shares."""

from typing import TYPE_CHECKING, NamedTuple

from instrument.core.findings import clip
from instrument.pages.terminal import plain, styled

if TYPE_CHECKING:
    from instrument.answers.checking import Checked

_SHOWN_CHARACTERS = 400
_NAME_WIDTH = len("answer read as")
# A state's word, its style, and what to say where the marking gave no reason.
_VERDICTS = {
    "supported": ("correct", "good", "the answer equals the key"),
    "rejected": ("incorrect", "error", "the answer differs from the key"),
    "inconclusive": ("inconclusive", "review", "no answer could be compared"),
    "verification_error": ("not checked", "error", "the comparison failed"),
}


class Said(NamedTuple):
    word: str
    style: str
    reason: str


def verdict(checked: "Checked") -> Said:
    word, style, usual = _VERDICTS[checked.state]
    return Said(word, style, checked.reason or usual)


def readings(checked: "Checked") -> dict[str, str]:
    """What was read and how it was compared, as far as there is something to say."""
    found = checked.to_json()
    rows = {
        "kind": found["kind"],
        "key read as": found["key_read"],
        "answer found": checked.answer,
        "answer read as": found["answer_read"],
        "basis": checked.basis,
    }
    return {name: text for name, text in rows.items() if text}


def checked_lines(checked: "Checked") -> list[str]:
    rows, said = readings(checked), verdict(checked)
    return [
        *(f"{name:{_NAME_WIDTH}}  {plain(clip(text, _SHOWN_CHARACTERS))}" for name, text in rows.items()),
        f"{styled(said.word, said.style)}: {plain(said.reason)}",
    ]
