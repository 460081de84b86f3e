"""What agreement among answers shows: each worker's majority vote, and the keys that workers dispute."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from heapq import nlargest

from instrument.core import limits
from instrument.runs.ballots import Rival, rivals_by_item
from instrument.runs.disputes import Dispute, Disputes
from instrument.runs.named_data import Endings
from instrument.runs.stored_run import StoredRun


@dataclass(frozen=True)
class Consensus:
    majority: dict[str, Fraction]
    """The accuracy of the vote, for each worker that has several attempts at some item."""
    disputed: int
    strongest: list[Dispute]


def consensus_of(run: StoredRun, endings: Endings) -> Consensus:
    workers = dict(run.tally.known_workers())
    voters = {name: each for name, each in workers.items() if max(each.attempts_by_item, default=0) > 1}
    if not voters and len(workers) < 2:
        return Consensus({}, 0, [])
    # An item with a correct answer is won, until its rivals are counted.
    won = {name: Fraction(sum(map(bool, each.supported_by_item))) for name, each in voters.items()}
    disputes, disputed = Disputes(run, endings), 0

    def counted() -> Iterator[Dispute]:
        nonlocal disputed
        for position, rivals in rivals_by_item(run):
            for name, each in voters.items():
                if correct := each.supported_by_item[position]:
                    won[name] -= 1 - _credit(correct, name, rivals)
            if dispute := disputes.at(position, rivals):
                disputed += 1
                yield dispute

    strongest = nlargest(limits.DISPUTES, counted(), key=lambda dispute: dispute.rank)
    return Consensus({name: items / len(run.units) for name, items in won.items()}, disputed, strongest)


def _credit(correct: int, worker: str, rivals: list[Rival]) -> Fraction:
    """The chance that the vote picks the correct answer, if a tie is settled by lot."""
    votes = [rival.votes[worker] for rival in rivals]
    return Fraction(0) if max(votes) > correct else Fraction(1, 1 + votes.count(correct))
