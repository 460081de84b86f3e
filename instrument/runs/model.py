"""The three things that a run is made of: work units, responses and results.

They are msgspec structs because a run may hold millions, and each is stored exactly as it stands here.
"""

from enum import StrEnum
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from instrument.answers.marks import Basis

PREFIX = "sha256:"
UNKNOWN_WORKER = "(unknown)"
Count = Annotated[int, Meta(ge=0)]


class State(StrEnum):
    SUPPORTED = "supported"
    REJECTED = "rejected"
    INCONCLUSIVE = "inconclusive"
    WORKER_ERROR = "worker_error"
    RESULT_MANIFEST_ERROR = "result_manifest_error"
    VERIFICATION_ERROR = "verification_error"

    @property
    def recommendation(self) -> str | None:
        """None for the three error states, in which nothing was verified."""
        return _RECOMMENDATIONS.get(self)


_RECOMMENDATIONS = {
    State.SUPPORTED: "accept_candidate",
    State.REJECTED: "reject_candidate",
    State.INCONCLUSIVE: "insufficient_evidence",
}


class Unit(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """An item, with all that grading needs to know of it."""

    id: str
    key: str
    kind: str
    equality: Literal["typed", "python", "tolerance"] = "typed"
    tolerance: str | None = None
    key_fault: str | None = None
    """Why the key cannot be graded against: it is provably wrong, or missing."""
    difficulty: Count | None = None
    """The steps of its trace, or the annotated steps of its solution."""
    question: str | None = None
    language: str | None = None
    item: dict[str, Any] | None = None
    """The bank's item, where a response may show a trace of it."""
    choices: tuple[str, ...] | None = None
    """The options' texts, in order."""
    labels: dict[str, str] | None = None
    """The row's short fields, such as subject or level, by which a report can slice."""
    ending: tuple[str, ...] | None = None
    """The numbers in which its worked solution ends, if it does not end in the key."""
    other_keys: tuple[str, ...] = ()
    """The further targets of a log's sample, of which any one is right."""


class Response(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """What a worker gave for an item, as it was supplied."""

    item_id: str | None
    worker: str
    attempt: Count
    text: str | None = None
    error: str | None = None
    """The call failed."""
    unreadable: str | None = None
    """Why the row could not be read."""
    cut_off: bool = False
    missing: bool = False
    """No row was supplied: this one stands for its absence."""
    repeated: bool = False
    """An earlier row has the same item, worker and stated attempt."""
    harness_correct: bool | None = None
    """The verdict that came with the row. It is shown, and never used."""
    source: Count | None = None
    """Which of the response files, from 1."""
    line: Count | None = None
    other_target: str | None = None
    """The key that a harness's log graded against, where it is not the item's."""


class WrongStep(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    position: Count
    text: str
    message: str


class Result(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    state: State
    reason: str | None = None
    answer: str | None = None
    """The text that was read as the answer, cut short if it is long."""
    span: tuple[Count, Count] | None = None
    """Where it stands in the response, in characters."""
    first_wrong_step: WrongStep | None = None
    basis: Basis | None = None


class Attempt(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """A response and its result, bound by digest to that response and to the work unit."""

    attempt_id: str
    response: Response
    result: Result
    result_manifest_digest: str
    work_unit_digest: str | None

    @property
    def differs_from_harness(self) -> bool:
        return self.response.harness_correct not in (None, self.result.state is State.SUPPORTED)
