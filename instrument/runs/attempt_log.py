"""Turn responses into attempts, in order. Grading and replay both do it here, so they cannot drift apart."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import IO, Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from instrument.answers.editions import Edition, edition_called
from instrument.answers.options import Options
from instrument.core.digests import digest, digest_bytes
from instrument.core.findings import Refusal, clip
from instrument.core.releases import Work, running_digest
from instrument.core.sealed import Rows
from instrument.core.strict_json import canonical
from instrument.runs.marking import mark
from instrument.runs.model import PREFIX, Attempt, Response, Result, State, Unit
from instrument.runs.tally import Tally
from instrument.runs.unit_store import UnitStore

FORMAT = "instrument.run.v1"
ITEMS, ATTEMPTS = "items.jsonl", "attempts.jsonl"
OPTIONS_DIGEST = "options_sha256"
HUMAN_DECISION = {
    "status": "pending",
    "selected_attempt_id": None,
    "integration_authority": "external_human_or_governance",
}
AUTHORITY = dict.fromkeys(
    ("automatic_candidate_selection", "canonical_state_write", "git_push", "merge"), False
)


def attempt_id(number: int) -> str:
    return "attempt-" + str(number).zfill(3)


class Batch(Struct, frozen=True):
    """Responses with all that marking them needs, so that it may happen anywhere."""

    responses: Sequence[Response]
    positions: Sequence[int | None]
    units: Sequence[tuple[Unit | None, str | None]]
    """The item of each response, and its digest."""
    rules: str
    options: Options
    code_sha256: str


def mark_batch(batch: Batch) -> list[Result]:
    # A remote worker has its own installation, and the record names the caller's.
    if running_digest(Work.RUN) != batch.code_sha256:
        raise Refusal("WORKER_LOST", "a worker runs other grading source than the caller", own_fault=True)
    edition = edition_called(batch.rules)
    return [
        _result(unit, response, edition, batch.options)
        for (unit, _), response in zip(batch.units, batch.responses, strict=True)
    ]


class AttemptLog:
    def __init__(
        self, units: UnitStore, edition: Edition, options: Options, stream: IO[bytes] | None = None
    ) -> None:
        self.units, self.rows, self.tally = units, Rows(stream), Tally(len(units))
        self._edition, self.options = edition, options

    def enter(self, response: Response) -> Attempt:
        batch = self.batch([response])
        return self.enter_marked(batch, mark_batch(batch))[0]

    def batch(self, responses: Sequence[Response]) -> Batch:
        positions = [
            None if each.item_id is None else self.units.positions.get(each.item_id) for each in responses
        ]
        units = [(None, None) if position is None else self.units.at(position) for position in positions]
        return Batch(responses, positions, units, self._edition.name, self.options, running_digest(Work.RUN))

    def enter_marked(self, batch: Batch, results: Sequence[Result]) -> list[Attempt]:
        """All are marked before any is written, for the reason that `read_ahead` gives."""
        responses, positions, units = batch.responses, batch.positions, batch.units
        supplied = list(map(canonical, responses))
        attempts = [
            Attempt(attempt_id(number), response, result, PREFIX + digest_bytes(encoded), unit_digest)
            for number, response, result, encoded, (_, unit_digest) in zip(
                count(self.rows.count + 1), responses, results, supplied, units
            )
        ]
        # The response is most of the row, and is encoded only once.
        self.rows.add_all(
            [
                canonical(replace(attempt, response=Raw(encoded)))
                for attempt, encoded in zip(attempts, supplied, strict=True)
            ]
        )
        for attempt, position in zip(attempts, positions, strict=True):
            self.tally.add(attempt, position)
        return attempts

    def enter_missing(self) -> Iterator[Attempt]:
        """An item that a worker did not answer stays in its denominator."""
        for worker, tally in self.tally.known_workers():
            for name, position in self.units.positions.items():
                if not tally.attempts_by_item[position]:
                    yield self.enter(Response(name, worker, 1, missing=True))

    def record(self, options: dict[str, Any], items: dict[str, Any]) -> dict[str, Any]:
        return {
            "schema": FORMAT,
            "kind": "run",
            "options": options,
            OPTIONS_DIGEST: digest(options),
            "code_sha256": running_digest(Work.RUN),
            "summary": self.tally.to_json(),
            "files": {ITEMS: items, ATTEMPTS: self.rows.to_json()},
            "human_decision": HUMAN_DECISION,
            "authority": AUTHORITY,
        }


def _result(unit: Unit | None, response: Response, edition: Edition, options: Options) -> Result:
    if response.unreadable is not None:
        return Result(State.RESULT_MANIFEST_ERROR, response.unreadable)
    if unit is None:
        return Result(State.RESULT_MANIFEST_ERROR, "the bank has no item with this id")
    if response.missing:
        return Result(State.WORKER_ERROR, "the worker has no response for this item")
    if response.error is not None or response.text is None:
        return Result(State.WORKER_ERROR, f"the call failed: {clip(response.error or 'no response', 200)}")
    if unit.key_fault is not None:
        return Result(State.VERIFICATION_ERROR, unit.key_fault)
    if response.cut_off:
        return Result(State.INCONCLUSIVE, "the response was cut off")
    try:
        result = mark(unit, response.text, edition, options)
        for key in unit.other_keys:
            if result.state is not State.SUPPORTED:
                other = replace(unit, key=key, kind=edition.key_kind(key, unit.choices))
                second = mark(other, response.text, edition, options)
                # It is incorrect only if it differs from every key.
                result = result if second.state is State.REJECTED else second
        return result
    except Exception as error:
        # One response that breaks the grader must not cost the others, nor be taken for a wrong answer.
        cause = error.code if isinstance(error, Refusal) else type(error).__name__
        return Result(State.VERIFICATION_ERROR, f"grading failed: {cause}")
