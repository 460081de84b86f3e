"""Run the checks on each row of one file."""

import re
from collections.abc import Iterator
from hashlib import blake2b

from instrument.answers import maths
from instrument.answers.edition2 import key_kind
from instrument.answers.edition2.keys import stated
from instrument.audit.checks.choices import (
    Choice,
    Spread,
    astray,
    choice_among,
    distractor_columns,
    read_choice,
    repeated_options,
)
from instrument.audit.checks.index import Index
from instrument.audit.checks.overlaps import overlap
from instrument.audit.checks.questions import QuestionFields
from instrument.audit.checks.values import same_key, spaced
from instrument.core.findings import Finding, Severity, clip
from instrument.datasets.entries import Entry, Source
from instrument.datasets.layouts.keys_only import KeysOnly
from instrument.datasets.options import Storage, without_options
from instrument.datasets.roles import Choices
from instrument.datasets.steps import KEY_MARK

_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_KEPT_KEY_CHARACTERS = 200
# Fewer rows than this cannot show that the keys are not meant to name the options.
_TELLING_ROWS = 10


class FileChecks:
    def __init__(self, source: Source, index: Index, *, compares: bool) -> None:
        """`compares` says that the index holds the questions of other files."""
        self._source, self._index, self._compares = source, index, compares
        self._questions = QuestionFields.of(source)
        self._keys = source.stored_keys(Choices())
        self._keys_name_options = self._do_keys_name_options()
        self._distractors = distractor_columns(source.sample.names if source.sample else ())
        self._spread = Spread()
        self.asked = False
        """Some row had a question."""
        self.ran = False
        """Some row had something to check."""

    def row(self, entry: Entry, file: str, *, is_suite: bool) -> tuple[Finding, ...]:
        if entry.problem:
            return ()
        question = self._questions.question(entry)
        context = self._questions.context(entry)
        found: list[Finding] = []
        if not is_suite:
            choice = read_choice(self._keys, entry.fields, question)
            found += self._of_choice(choice) if choice else self._of_key(entry)
            if not choice and (choice := self._among_distractors(entry)):
                found += repeated_options(choice)
            if question:
                found += self._repeats(entry, file, context, question, choice)
        if question and self._compares:
            found += overlap(self._index, context, question)
        self.asked |= bool(question)
        self.ran |= bool(question) and (self._compares or not is_suite)
        return tuple(found)

    def findings(self) -> Iterator[Finding]:
        """On the file as a whole, once its rows are read."""
        file = self._source.file
        if not self._keys_name_options:
            message = "most keys name no option, so keys were not held to the options; is --key-field needed?"
            yield Finding("KEY_FORM_ASSUMED", message, Severity.REVIEW, file=file)
        yield from self._spread.findings(file)

    def _do_keys_name_options(self) -> bool:
        layout, sample = self._source.layout, self._source.sample
        rows = sample.rows if sample else ()
        read = (read_choice(self._keys, row, layout.question(row) or "") for row in rows)
        strays = [choice.is_astray for choice in read if choice and choice.key]
        return len(strays) < _TELLING_ROWS or 2 * sum(strays) <= len(strays)

    def _of_choice(self, choice: Choice) -> Iterator[Finding]:
        self.ran = True
        self._spread.add(choice)
        if choice.is_astray and self._keys_name_options and not self._may_be_parts(choice):
            yield astray(choice)
        yield from repeated_options(choice)

    def _among_distractors(self, entry: Entry) -> Choice | None:
        if not self._distractors or "key" not in entry.layout.roles:
            return None
        return choice_among(self._keys.written(entry.fields).text, self._distractors, entry.fields)

    def _may_be_parts(self, choice: Choice) -> bool:
        """Where few questions have lettered lines, those beside a key that is no letter may be its parts."""
        place, sample = self._keys.options, self._source.sample
        if not place or not sample or place.storage is not Storage.QUESTION:
            return False
        key = choice.key.strip("().")
        if len(key) == 1 and key.isalpha():
            return False
        lettered_rows = sum(place.read(row) is not None for row in sample.rows)
        return 2 * lettered_rows <= len(sample.rows)

    def _of_key(self, entry: Entry) -> Iterator[Finding]:
        if not isinstance(entry.layout, KeysOnly):
            return
        key = self._keys.written(entry.fields).text
        if not key or _PLAIN_NUMBER.fullmatch(key) or key_kind(key) != "math":
            return
        self.ran = True
        if maths.reading_of(stated(key)) is None:
            message = (
                f"`check` cannot read the key `{clip(stated(key), 80)}`, so only its own text can match it"
            )
            yield Finding("KEY_UNREADABLE", message, Severity.REVIEW)

    def _repeats(
        self, entry: Entry, file: str, context: str, question: str, choice: Choice | None
    ) -> Iterator[Finding]:
        options = sorted(map(spaced, choice.options.texts)) if choice else []
        asked = f"{context} {without_options(question) if choice else question}"
        text = "\0".join([" ".join(asked.split()), self._questions.rest(entry), *options])
        key = _kept(self._answer(entry, choice))
        if self._index.add("item", text, file, entry, key) or not (first := self._index.find("item", text)):
            return
        what = "question and options" if choice else "question"
        # Options that differ only in case are different answers.
        if key == first.key or not (key and first.key) or (not choice and same_key(key, first.key)):
            yield Finding("ITEM_REPEATED", f"{first.place(file)} has the same {what}", Severity.NOTE)
        else:
            keys = f"its key is `{clip(first.key, 80)}` and this one's is `{clip(key, 80)}`"
            yield Finding(
                "ITEM_CONFLICT", f"{first.place(file)} has the same {what}, but {keys}", Severity.REVIEW
            )

    def _answer(self, entry: Entry, choice: Choice | None) -> str:
        """The keyed text, which stays the same when the options are shuffled."""
        if choice:
            return (
                "; ".join(sorted(spaced(choice.options.texts[each]) for each in choice.keyed)) or choice.key
            )
        # The layout's own `key` may work the whole row out again.
        if isinstance(entry.layout, KeysOnly):
            return spaced(stated(self._keys.written(entry.fields).text))
        written = entry.layout.text(entry.fields, "key") or entry.layout.text(entry.fields, "solution") or ""
        return spaced(written.rpartition(KEY_MARK)[2])


def _kept(key: str) -> str:
    if len(key) <= _KEPT_KEY_CHARACTERS:
        return key
    return f"{key[:100]}… {blake2b(key.encode(errors='surrogatepass'), digest_size=16).hexdigest()}"
