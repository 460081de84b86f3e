"""Questions that other files have too, as a training set may."""

import re
import unicodedata
from collections.abc import Iterator

from instrument.audit.checks.index import Index
from instrument.audit.checks.questions import QuestionFields
from instrument.core import progress
from instrument.core.findings import Finding, Refusal, Severity, counted
from instrument.datasets.entries import Source, open_dataset
from instrument.datasets.options import without_options
from instrument.datasets.roles import Choices, unknown_layout

OTHER_NUMBERS = "only the numbers differ"

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_NUMBER = re.compile(r"(\d++(?:\.\d++)?)")
# Takes the sign of `7 - 2` and `is -2`; leaves the hyphens of `5-year` and `COVID-19`.
_MINUS = re.compile(r"(?<![^\W\d])-(?= ?[\d(])|(?<=\b[a-z])-(?=\d|[a-z]\b)")
# Signs of arithmetic stay, since `2 + 3` and `2 * 3` are different questions.
_PUNCTUATION = re.compile(r"[\s!\"#$&'(),\-.:;?@\[\\\]_`{|}~¡«»¿،؟।\u2000-\u206f\u3000-\u3003\u3008-\u3011]+")
# With fewer words than this round its numbers, as in `What is 2 + 3?`, a question is anybody's.
_TEMPLATE_LETTERS = 16


def _forms(context: str, question: str) -> tuple[str, str | None]:
    """The text apart from case, spacing and punctuation; and apart from its numbers too, if it has any."""
    text = unicodedata.normalize("NFKC", f"{context} {without_options(question)}").casefold()
    parts = _NUMBER.split(_MINUS.sub("−", _THOUSANDS.sub("", text)))
    template = "#".join(_PUNCTUATION.sub("", words) for words in parts[::2])
    numbers = [each.rstrip("0").rstrip(".") if "." in each else each for each in parts[1::2]]
    is_template = numbers and sum(map(str.isalpha, template)) >= _TEMPLATE_LETTERS
    return " ".join([template, *numbers]), template if is_template else None


def learn_questions(index: Index, file: str) -> Iterator[Finding]:
    """Put a file's questions in the index. Raises Refusal if it has none."""
    asked = passed_over = 0
    with open_dataset(file, Choices(media=True, needs_keys=False)) as (source, entries):
        fields = QuestionFields.of(source)
        for entry in progress.counted(entries, "reading"):
            if entry.problem or not (question := fields.question(entry)):
                passed_over += 1
                continue
            asked += 1
            whole, template = _forms(fields.context(entry), question)
            index.add("question", whole, entry.member or file, entry)
            if template:
                index.add("template", template, entry.member or file, entry)
    if not asked:
        raise no_questions(source)
    yield from source.doubts
    if passed_over:
        message = f"no question could be read in {counted(passed_over, 'row')}, which went uncompared"
        yield Finding("FIELD_MISSING", message, Severity.NOTE, file=file)


def no_questions(source: Source) -> Refusal:
    names = source.sample.names if source.sample else list(source.layout.roles.values())
    why = "--against compares questions, and no field holds one: call it `question`"
    return unknown_layout(why, names).placed(file=source.file)


def overlap(index: Index, context: str, question: str) -> Iterator[Finding]:
    whole, template = _forms(context, question)
    if whole and (seen := index.find("question", whole)):
        yield Finding("ITEM_OVERLAP", f"the question is also {seen.place()}", Severity.REVIEW)
    elif template and (seen := index.find("template", template)):
        yield Finding("ITEM_OVERLAP", f"{OTHER_NUMBERS} from {seen.place()}", Severity.REVIEW)
