"""The part of a language that is the same wherever the output is a rational and the key is text."""

from typing import Any, ClassVar

from instrument.core.findings import Refusal, clip
from instrument.core.strict_json import as_text
from instrument.languages.arithmetic.claims import compare, read_claim
from instrument.languages.arithmetic.rationals import exact_text, shown
from instrument.languages.interface import Item, Language


class RationalLanguage(Language):
    placeholder_key = "0"
    answer_kind = "number"
    subject: ClassVar[str]
    """What a message calls the part of an item that gives the output."""

    def adopt(self, item: Item) -> Item:
        """Write a key in its plain form."""
        item = item.copy()
        if (key := as_text(item.get("key"))) is not None:
            try:
                item["key"] = read_claim(key).plain_text
            except Refusal as refusal:
                raise pointing(refusal, "key") from None
        return item

    def key_text(self, item: Item) -> str:
        return str(item["key"])

    def needs_item(self, item: Item, output: Any) -> bool:
        return bool(item["key"] != exact_text(output))

    def exact_value(self, item: Item, key: str) -> tuple[int, int]:
        numerator, denominator = self.run(item)[1]
        return numerator, denominator

    def states_key(self, item: Item, answer: str) -> bool:
        """Either is the key itself, or the exact value that a rounded key stands for."""
        try:
            return read_claim(answer).value in (read_claim(item["key"]).value, self.run(item)[1])
        except Refusal:
            return False

    def key_for(self, item: Item, output: Any) -> Any:
        return exact_text(output)

    def check_key(self, item: Item, output: Any) -> None:
        if item["key"] == exact_text(output):
            return
        try:
            agreement = compare(read_claim(item["key"]), output)
        except Refusal as refusal:
            raise pointing(refusal, "key") from None
        if not agreement.passes:
            message = f"the key is {clip(item['key'])}, but the {self.subject} gives {shown(output)}"
            raise Refusal("KEY_MISMATCH", message, pointer=("key",))


def pointing(refusal: Refusal, field: str) -> Refusal:
    """Point a fault at a field, and say where in that field's text it is."""
    fault = refusal.findings[0]
    if fault.column is None:
        return Refusal(fault.code, fault.message, pointer=(field,))
    message = f"at character {fault.column} of the {field}, {fault.message}"
    return Refusal(fault.code, message, pointer=(field,), within=fault.column - 1)
