"""The part of a response that answers its own question, among worked examples and invented questions."""

import re
from itertools import islice, pairwise

from instrument.answers.finding import wording
from instrument.answers.finding.markers import has_marker
from instrument.answers.finding.statements import Unread
from instrument.answers.marks import Span
from instrument.core import limits

_END_OF_TURN = re.compile(r"<\|(?:im_end|endoftext|eot_id|end_of_text|return)\|>|</s>|<end_of_turn>")
# Takes "Q: A jar has…" and "**Problem 2:**". Leaves "Question 1 asks for…".
_HEADER = re.compile(
    rf"(?:^|(?<=[.!] )(?=Q:|Question:))[ \t#*\[]{{0,8}}+(?i:(?:new|next|another|example) )?"
    rf"(?P<word>{wording.any_of('questions')})(?: ?\d{{1,3}})?[*\] ]{{0,3}}+[:：][*\s]*+",
    re.MULTILINE,
)
# A paragraph that sets a problem with no label: it ends by asking, and speaks of no one's thoughts.
_UNLABELLED = re.compile(
    r"(?<=\n\n)(?=[^\n]{25,600}+(?<=\?)$)(?=[^\n\d]*+\d)(?=[^\n]*?\b(?:[Hh]ow m|What|Which))"
    r"(?![^\n]*?\b(?i:I|we|me|let|wait|but|hmm|so|now|then|if|that)\b)",
    re.MULTILINE,
)
_ASKS = re.compile(
    r"[?？]|\b(?:find|compute|calculate|solve|evaluate|determine|simplify|what|how|which)\b", re.I
)
# Takes "is that right?" and "did I miscount?", which are second thoughts and no new question.
_ABOUT_THE_ANSWER = re.compile(
    r"(?=[^\n?]{0,50}+\?)(?:\w++,? )?(?:is|was|did|am|are|have|do) (?:I|we|you|that|this|it|my|the answer)\b"
    r"[^\n?]*?\b(?:right|correct|sure|certain|wrong|mis\w++|error|forg[eo]t|final)",
    re.IGNORECASE,
)
_REPLY = re.compile(r"^[* ]*+(?:A|Answer|Solution)\**+:", re.MULTILINE)
_TERM = re.compile(r"\d++|[a-zà-ÿа-я]++|[^\W\d_]")
_OPENING = 600
_LAST_WORDS = 80
_MOST_UNLABELLED = 2
# A likeness from the first of these is the item's question, and one below the second is another.
_ALIKE, _UNSURE = 0.85, 0.5
ANOTHER = "the answer may be to another question"


def own_part(text: str, question: str | None) -> str:
    """The text with its other parts blanked out or cut off."""
    if "<" in text and (turn := _END_OF_TURN.search(text)) and text[: turn.start()].strip():
        text = text[: turn.start()]
    if ":" not in text and "?" not in text and "：" not in text:
        return text
    headers = _headers(text)
    if not headers:
        return text
    start, end = _own_section(text, headers, question)
    return " " * start + text[start:end]


def has_header(text: str) -> bool:
    return (":" in text or "：" in text) and _HEADER.search(text) is not None


def _headers(text: str) -> list[Span]:
    found = [
        header.span()
        for header in islice(_HEADER.finditer(text), limits.ANSWER_MARKERS)
        if header["word"].lower() != "problem" or _ASKS.search(_asked(text, header.end()))
        if not _ABOUT_THE_ANSWER.match(text, header.end())
    ]
    if "?" in text and "\n\n" in text:
        for header in islice(_UNLABELLED.finditer(text), _MOST_UNLABELLED):
            is_new = not any(start <= header.start() <= end for start, end in found)
            if is_new and has_marker(text, header.start() - _LAST_WORDS, header.start()):
                found.append(header.span())
    return sorted(found)


def _asked(text: str, start: int) -> str:
    """The question that begins here: its first paragraph, up to any reply."""
    paragraph = text[start : start + _OPENING].partition("\n\n")[0]
    reply = _REPLY.search(paragraph, 1)
    return paragraph[: reply.start()] if reply else paragraph


def _own_section(text: str, headers: list[Span], question: str | None) -> Span:
    sections = [(start, end) for (_, start), (end, _) in pairwise(headers)] + [(headers[-1][1], len(text))]
    lead = 0, headers[0][0]
    terms = frozenset(_TERM.findall(question.lower())) if question else frozenset()
    likeness = [_likeness(_asked(text, start).partition("\n")[0], terms) for start, _ in sections]
    own = [each for each, like in zip(sections, likeness, strict=True) if like >= _ALIKE]
    if answered := [each for each in own if has_marker(text, *each)]:
        # Asked twice, it has both answers looked at together.
        return answered[-1] if len(sections) > len(own) else (0, len(text))
    # "Here are the answers:" opens what follows, and answers nothing.
    if has_marker(text, 0, len(text[: lead[1]].rstrip().rstrip("*:："))):
        return lead
    if own:
        return own[-1]
    if _closes_unmarked(text, lead, sections[0]):
        return lead
    if question and likeness[0] < _UNSURE and _REPLY.search(text, *sections[0]):
        raise Unread(ANOTHER)
    with_answers = [each for each in sections if has_marker(text, *each)]
    if len(with_answers) > 1:
        if question and likeness[0] > max(_UNSURE, *likeness[1:]):
            return sections[0]
        raise Unread(ANOTHER)
    return with_answers[0] if with_answers else (0, len(text))


def _closes_unmarked(text: str, lead: Span, section: Span) -> bool:
    """Takes `64`, and then a question with its own reply. Leaves `Let us restate it.`"""
    said = text[slice(*lead)].strip()
    states_value = len(said) in range(1, 6) or any(map(str.isdigit, said[-_LAST_WORDS:]))
    return states_value and _REPLY.search(text, *section) is not None


def _likeness(asked: str, question: frozenset[str]) -> float:
    """The share of its words that the item's question has. A number of its own rules it out."""
    terms = set(_TERM.findall(asked.lower()))
    if not terms or any(term.isdigit() for term in terms - question):
        return 0.0
    is_whole_prompt = len(question) > 2 * len(terms)
    if not is_whole_prompt and any(term.isdigit() for term in question - terms):
        return _UNSURE
    share = len(terms & question) / len(terms)
    return share if len(terms) >= min(len(question), 10) * 0.6 else min(share, _UNSURE)
