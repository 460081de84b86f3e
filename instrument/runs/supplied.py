"""A response as a file gave it, before it is matched with an item."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct

from instrument.core.findings import Finding


@dataclass(frozen=True)
class Format:
    """How a response file was read."""

    name: str
    fields: Mapping[str, str] = field(default_factory=dict)
    """The field that was used for each role: `id`, `response`, `worker` and so on."""
    has_targets: bool = False
    """The rows carry the keys that a harness graded against."""
    by_position: bool = False
    """The rows have no id, so each has only its `position`."""
    doubts: tuple[Finding, ...] = ()
    """Why the rows may not be all the responses."""


class Supplied(Struct, gc=False):
    line: int | None
    """In its file; None in an archive."""
    item_id: str | None = None
    position: int | None = None
    """The item's position in the bank, from 0, where the file has no id that the bank knows."""
    worker: str | None = None
    attempt: int | None = None
    text: str | None = None
    error: str | None = None
    """The call failed."""
    unreadable: str | None = None
    """Why the row cannot be read."""
    cut_off: bool = False
    harness_correct: bool | None = None
    prompt: str | None = None
    """What the model was shown, if the file says."""
    target: str | None = None
    """The key that a harness's log graded against."""
    question: str | None = None
    choices: tuple[str, ...] | None = None
    """In the order in which the model saw them, which is the order that `target` refers to."""
    labels: dict[str, str] | None = None
    targets: tuple[str, ...] | None = None
    """Set in place of `target` where the log has several, of which any one is right."""
    invalidated: str | None = None
    """Why someone marked the sample as invalid in its log."""
    samples: "tuple[Supplied, ...] | None" = None
    """The response is a list of texts. These are its attempts, unless the key is a literal: see `text`."""
    member: str | None = None
    """The file of a zip or a folder in which `line` counts."""
