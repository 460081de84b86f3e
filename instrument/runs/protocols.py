"""How a run departs from a holdout's frozen protocol."""

from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from instrument.answers.editions import EDITIONS, Edition
from instrument.answers.options import Options
from instrument.banks.prompting import frozen_protocol, questions
from instrument.banks.verification import Bank
from instrument.core.findings import clip
from instrument.runs.tally import Tally


def frozen_edition(bank: Bank | None) -> Edition | None:
    """The rules that a bank's protocol froze, if it has one and this release has them."""
    protocol = (frozen_protocol(bank) if bank else None) or {}
    return next((each for each in EDITIONS if each.name == protocol.get("grading_rules")), None)


class ProtocolWatch:
    """Does nothing for a bank that has no protocol."""

    def __init__(self, bank: Bank | None) -> None:
        self._protocol: dict[str, Any] = (frozen_protocol(bank) if bank else None) or {}
        asked = questions(bank, self._protocol["ask"]) if bank and self._protocol else ()
        self._prompts = {name: _fingerprint(question.input) for name, question in asked}
        self._other_prompts = self._unseen_prompts = 0

    def see(self, item_id: str | None, prompt: str | None) -> None:
        if item_id in self._prompts:
            self._unseen_prompts += prompt is None
            self._other_prompts += prompt is not None and _fingerprint(prompt) != self._prompts[item_id]

    @property
    def unseen_prompts(self) -> int:
        """How many responses came without the prompt that they answer."""
        return self._unseen_prompts

    def departures(self, tally: Tally, edition: Edition, options: Options) -> Iterator[str]:
        if not self._protocol:
            return
        if self._protocol["grading_rules"] != edition.name:
            yield f"the protocol froze the rules {clip(self._protocol['grading_rules'])}, not {edition.name}"
        if given := options.to_json():
            yield f"the protocol froze the rules without the option {' or '.join(given)}"
        if self._other_prompts:
            yield f"responses to another prompt than the frozen one: {self._other_prompts:,}"
        frozen = self._protocol["attempts"]
        for worker, each in tally.known_workers():
            if items := sum(attempts != frozen for attempts in each.attempts_by_item):
                yield (
                    f"items at which {worker} made another number of attempts "
                    f"than the frozen {frozen}: {items:,}"
                )


def _fingerprint(prompt: str) -> bytes:
    return sha256(prompt.strip().encode(errors="surrogatepass")).digest()[:12]
