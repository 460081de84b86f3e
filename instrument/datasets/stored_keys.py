"""A key as its data set stores it, made into the answer that it stands for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any, Self

from instrument.core.findings import Finding, Severity, clip
from instrument.datasets.layouts.interface import Layout, RowKey
from instrument.datasets.option_keys import (
    KeyForm,
    key_form_called,
    letter_position,
    likely_forms,
    named_position,
    whole_number,
)
from instrument.datasets.options import OptionFields, RowOptions, Storage, find_options, marked_positions
from instrument.datasets.roles import Choices, Sample
from instrument.datasets.row_fields import Fields, cell_text, scalar_text, written_collection

_LITERAL_FIELDS = ("output", "expected", "expected_output")
_SCORE_FIELDS = ("mc1_targets.labels", "mc1_targets", "target_scores")
# Takes `2,5`, `0,125` and `1.200,500`; leaves `1,250`, whose comma may part thousands.
_DECIMAL_COMMA = re.compile(
    r"-?(?:[0-9]++,(?![0-9]{3}\b)|0,|[0-9]{4,}+,|[0-9]{1,3}(?:\.[0-9]{3})++,)[0-9]++ ?%?"
)
# Takes `1,250` and `2.400`; leaves `2.5`.
_EITHER_MARK = re.compile(r"-?[1-9][0-9]{0,2}(?:,[0-9]{3}|(?:\.[0-9]{3})++) ?%?")


@dataclass(frozen=True)
class StoredKeys:
    """How one data set stores its keys, as its first rows show."""

    layout: Layout
    class_names: Sequence[str] = ()
    in_lists: bool = False
    """Each is the one member of a list."""
    semicolons: bool = False
    decimal_commas: bool = False
    """Some key surely has one, which settles those that could be read either way."""
    options: OptionFields | None = None
    forms: tuple[KeyForm, ...] = ()
    """How keys name options. Empty if by their labels."""
    notes: tuple[Finding, ...] = ()

    @classmethod
    def detect(
        cls, sample: Sample, layout: Layout, choices: Choices, class_names: Sequence[str], semicolons: bool
    ) -> Self:
        asked = None if choices.key_form is None else key_form_called(choices.key_form)
        field = layout.roles.get("key")
        if field is None or asked is KeyForm.PLAIN or choices.literal or "arguments" in layout.roles:
            return cls(layout)
        values = [row.get(field) for row in sample.rows]
        commas = semicolons and any(_DECIMAL_COMMA.fullmatch(cell_text(each) or "") for each in values)
        in_lists = field not in _LITERAL_FIELDS and _are_lists_of_one(values)
        found = cls(layout, class_names, in_lists, semicolons, commas)._with_options(sample, field, asked)
        return replace(found, notes=(*found.notes, *found._doubts(sample, field)))

    def read(self, row: Fields) -> tuple[RowKey, tuple[str, ...] | None]:
        """The key, and the options' texts. Raises Refusal if it is not clear what the key stands for."""
        key = self.written(row)
        options = self.options.read(row) if self.options else None
        if options is None or not key.text:
            return key, None
        if self.scores_options:
            positions = marked_positions(self.layout.value(row, "key"))
            return RowKey(",".join(ascii_uppercase[each] for each in positions[:26])), options.texts
        position = named_position(key.text, options, self.forms)
        if position is None:
            # Beside options, the grading rules would take a number for a position.
            return key, options.texts if whole_number(key.text) is None else None
        letter = ascii_uppercase[position]
        return RowKey(letter, disproof=key.disproof, difficulty=key.difficulty), options.texts

    @property
    def scores_options(self) -> bool:
        """The key's field scores each option 0 or 1."""
        return self.layout.roles.get("key") in _SCORE_FIELDS

    def written(self, row: Fields) -> RowKey:
        """The key, before it is taken to name an option."""
        if not (self.class_names or self.in_lists or self.semicolons):
            return self.layout.key(row)
        field = self.layout.roles["key"]
        return self.layout.key({**row, field: self._plain(row.get(field))})

    def _plain(self, value: Any) -> Any:
        if self.in_lists and (member := _only_member(value)) is not None:
            value = member
        if self.class_names and (number := whole_number(cell_text(value) or "")) is not None:
            # A hidden label is stored as -1.
            return self.class_names[number] if 0 <= number < len(self.class_names) else None
        if self.semicolons and isinstance(value, str):
            text = value.strip()
            if _DECIMAL_COMMA.fullmatch(text) or (self.decimal_commas and _EITHER_MARK.fullmatch(text)):
                return text.replace(".", "").replace(",", ".")
        return value

    def _with_options(self, sample: Sample, field: str, asked: KeyForm | None) -> Self:
        place = find_options(sample, self.layout.roles)
        if place is None:
            if asked in (KeyForm.FROM_0, KeyForm.FROM_1) and not self.class_names:
                first = ("",) if asked is KeyForm.FROM_1 else ()
                return replace(self, class_names=(*first, *ascii_uppercase))
            return self
        keyed = [(self.written(row).text, options) for row in sample.rows if (options := place.read(row))]
        if asked:
            names = self.class_names if asked is KeyForm.TEXT else ()
            return replace(self, options=place, forms=(asked,), class_names=names)
        if place.may_be_chance and not _are_keyed(keyed, len(sample.rows), place):
            return self
        if self.class_names and all(name.isdecimal() for name in self.class_names):
            return replace(self, options=place, forms=(KeyForm.FROM_0,), class_names=())
        forms = likely_forms(field, [(key, options) for key, options in keyed if key])
        if forms == (KeyForm.FROM_0, KeyForm.FROM_1) and place.storage is Storage.ONE_FIELD:
            message = (
                f"no key in `{clip(field)}` shows whether positions count from 0 or 1; "
                "they were read from 0, so that 1 is B. Give --key-form from-0 or from-1"
            )
            return replace(self, options=place, forms=forms[:1], notes=(_doubt(message),))
        return replace(self, options=place, forms=forms)

    def _doubts(self, sample: Sample, field: str) -> Iterator[Finding]:
        if self.options is None and {"incorrect_answer_1", "distractor1"} & set(sample.names):
            yield _doubt(
                "the file does not say in which order the options were shown, so each key is an option's "
                "text, and a letter cannot match it. Grade against a file that has the letters"
            )
        if self.in_lists and any(_is_longer_list(row.get(field)) for row in sample.rows):
            yield _doubt(
                f"a list of one in `{clip(field)}` was read as its member, though other keys are longer. "
                "If each list is itself the answer, give --key-form plain"
            )
        if self.semicolons and not self.decimal_commas:
            texts = (cell_text(row.get(field)) or "" for row in sample.rows)
            if text := next((each for each in texts if "," in each and _EITHER_MARK.fullmatch(each)), None):
                yield _doubt(f"the comma in {text} was read as parting thousands; if it does not, use points")


def _doubt(message: str) -> Finding:
    return Finding("KEY_FORM_ASSUMED", message, Severity.REVIEW)


def _are_keyed(keyed: Sequence[tuple[str, RowOptions]], rows: int, place: OptionFields) -> bool:
    """Whether the keys show that these are options: most are letters, or all are among several texts."""
    if 2 * sum(letter_position(*each) is not None for each in keyed) > len(keyed):
        return True
    if len(keyed) < rows:
        return False
    if place.storage is Storage.COLUMNS and len(place.names) < 4:
        return False
    forms = likely_forms("", keyed)
    if len(forms) != 1:
        return False
    if forms[0] is KeyForm.TEXT:
        return all(key in options.texts for key, options in keyed)
    return all(whole_number(key) in range(len(options.texts) + 1) for key, options in keyed)


def _only_member(value: object) -> str | None:
    # In text, `[5]` is as likely an answer as a wrapping.
    if isinstance(value, str) and value.startswith(("['", '["')):
        value = written_collection(value)
    return scalar_text(value[0]) if isinstance(value, list) and len(value) == 1 else None


def _is_longer_list(value: object) -> bool:
    members = written_collection(value) if isinstance(value, str) else value
    return isinstance(members, list) and len(members) > 1


def _are_lists_of_one(values: Sequence[object]) -> bool:
    """Where lists of other lengths are common, the list is itself the answer."""
    given = [value for value in values if value not in (None, "")]
    wrapped = sum(_only_member(value) is not None for value in given)
    lists = sum(isinstance(value, list) or str(value).startswith("[") for value in given)
    return wrapped > 0 and 5 * wrapped >= 4 * lists
