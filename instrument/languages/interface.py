"""What a language provides, so that banks can verify, author, generate, prompt and show its items."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from instrument.core.findings import Finding, Pointer, Refusal
from instrument.core.strict_json import describe

if TYPE_CHECKING:
    from instrument.languages.generators import Generator

Item = dict[str, Any]
"""An item as decoded JSON. It is digested as it stands, so it is never turned into another type."""

Trace = list[Any]
Run = Callable[[Item], tuple[Trace, Any]]
AnswerKind = Literal["number", "literal"]


@dataclass(frozen=True)
class Draft:
    """An item read from text, perhaps still without ids or key, and where its parts stand in the text."""

    item: Item
    offsets: Mapping[Pointer, int] = field(default_factory=dict)

    def offset_of(self, pointer: Pointer) -> int:
        while pointer and pointer not in self.offsets:
            pointer = pointer[:-1]
        return self.offsets.get(pointer, 0)


@dataclass(frozen=True)
class TraceTable:
    """A trace laid out for people."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    conclusion: str


@dataclass(frozen=True)
class Prompt:
    text: str
    source: str
    """The program or expression as the text shows it."""


class Language(ABC):
    """Each method after `check_rules` may assume that the item has passed its schema and those rules.

    Whatever could give a wrong prompt, fingerprint or mark if it were inherited is abstract.
    """

    schema: ClassVar[str]
    """The item schema's name in `grammars/`."""
    suffixes: ClassVar[tuple[str, ...]]
    """Endings of the files that hold the text form."""
    placeholder_key: ClassVar[Any]
    """A key that fits the schema, to stand in while the real one is computed. None if items have none."""
    holds_tests: ClassVar[bool] = False
    """An item has `pairs` of arguments and expected value in place of a key. An audit counts them."""
    holds_expression: ClassVar[bool] = False
    """An item is an `expression` and its key. An audit judges it as it does any data set's expression."""

    # Reading and verifying

    @abstractmethod
    def read_source(self, source: str) -> list[Draft | Refusal]:
        """Parse the text form, which has LF line endings. A fault within one item takes that item's place."""

    def adopt(self, item: Item) -> Item:
        """Bring an author's item, which is not yet checked, into the form that is stored."""
        return item

    def check_size(self, item: Item) -> None:  # noqa: B027
        """Refuse an item, not yet checked, that is too large or deep to be put to its schema."""

    @abstractmethod
    def check_rules(self, item: Item) -> None:
        """Refuse an item that fits the schema but breaks a rule that a schema cannot state."""

    @abstractmethod
    def check_prompt(self, item: Item) -> None:
        """Refuse an item whose `prompt` does not show this very item."""

    @abstractmethod
    def run(self, item: Item) -> tuple[Trace, Any]:
        """Interpret the item within the language's bounds, giving its trace and output.

        The trace is digested as it stands, so each of its objects has its keys in sorted order.
        """

    def is_checkable(self, item: Item) -> bool:
        """Whether a run can confirm the item's key. If not, the item is only parsed."""
        return True

    def notes(self, item: Item) -> Sequence[Finding]:
        """Remarks on a valid item."""
        return ()

    def key_of(self, item: Item) -> Any:
        return item["key"]

    def steps(self, trace: Trace) -> int:
        return len(trace)

    def key_for(self, item: Item, output: Any) -> Any:
        """The key that states the item's output."""
        return output

    def check_key(self, item: Item, output: Any) -> None:
        if item["key"] != output:
            message = f"the key is {describe(item['key'])}, but the program gives {describe(output)}"
            raise Refusal("KEY_MISMATCH", message, pointer=("key",))

    # Asking a model

    @abstractmethod
    def prompt(self, item: Item, ask: str) -> Prompt:
        """The prompt that asks for the `answer`, or for the `trace` as well. Refuse if there is none."""

    def check_built_prompt(self, item: Item, prompt: Prompt) -> None:
        """Refuse unless what `prompt` gave shows this very item."""
        self.check_prompt(item | {"prompt": prompt.text})

    def question_text(self, item: Item) -> str | None:
        """What a report shows as the item's question, if a line of text can stand for it."""
        return item.get("question")

    # Marking a response

    @property
    @abstractmethod
    def answer_kind(self) -> AnswerKind:
        """How a response is compared with the key."""

    @abstractmethod
    def key_text(self, item: Item) -> str:
        """The key as a response should give it."""

    @abstractmethod
    def states_key(self, item: Item, answer: str) -> bool:
        """Whether a second party's answer, given alone, agrees with the key."""

    @abstractmethod
    def needs_item(self, item: Item, output: Any) -> bool:
        """Whether marking calls `exact_value` and `assignments`, so that a run must store the item."""

    def exact_value(self, item: Item, key: str) -> tuple[int, int] | None:
        """The numerator and denominator of the number that the text `key` states, or rounds."""
        return None

    def assignments(self, item: Item, trace: Trace) -> list[tuple[str, int]] | None:
        """The register and new value of each instruction that ran. None if the language has no registers."""
        return None

    # Comparing and measuring items

    @abstractmethod
    def content(self, item: Item) -> Any:
        """What the item asks, as JSON, for its fingerprint. Ids, wording, fuel and spacing play no part."""

    def structure(self, item: Item) -> Any:
        """What items have in common that are the same but for names and inputs."""
        return self.content(item)

    @abstractmethod
    def operations(self, item: Item, trace: Trace) -> list[str]:
        """The item's operations as written, not as often as they run."""

    def vocabulary(self, item: Item) -> int | None:
        """How many keys are possible; None if there is no fixed number."""
        return None

    def shortcuts(self, item: Item) -> dict[str, Any]:
        """The output that each named way of skipping the work gives."""
        return {}

    def has_mutants(self, item: Item) -> bool:
        """Whether the item tests a register program on `pairs`, so that `bank strength` can assess it."""
        return False

    @abstractmethod
    def tabulate(self, item: Item, trace: Trace, output: Any) -> TraceTable: ...

    @abstractmethod
    def generator(self) -> "Generator":
        """It is imported only here, so that verifying does not load it."""
