"""What stands round an answer and is no part of it: reasoning blocks, Markdown, LaTeX wrappers, fences."""

import re

from instrument.answers.finding.statements import Unread
from instrument.answers.marks import Span
from instrument.core import limits
from instrument.languages.literals import is_literal

_REASONING = re.compile(
    r"<(/?)(?:think|thinking|thought|reasoning|scratchpad)>|(?-i:\[(/?)THINK\])"
    r"|<\|(?:begin|(end))_of_thought\|>|<\|channel\|>(?:analysis|(final))<\|message\|>",
    re.IGNORECASE,
)
# Spares most texts the parse: it opens and closes as a string or a container does, and has a quote.
_MAY_QUOTE = re.compile(r"""(?=[bBrRuU]*+['"\[({])(?=[^'"]*+['"]).*+(?<=['"\])}])""", re.DOTALL)
_FENCE = re.compile(r"```(?:[\w+-]*+[ \r]*+\n)?")
_WRAPPERS = (
    *((mark, mark) for mark in ("**", "__", "*", "`", "$$", "$")),
    (r"\(", r"\)"),
    (r"\[", r"\]"),
    *((rf"\{name}{{", "}") for name in ("text", "textbf", "textit", "texttt", "mathrm", "mathbf", "boxed")),
)
SENTENCE_END = re.compile(
    r"(?<!\.\.)[.!][*_$\"]{0,3}+\s++(?=[*(]{0,3}+[A-ZÀ-ÞА-Я])|[。！।]|[, ] ?(?:because|since|which)\b"
)
BOLD = re.compile(r"(?<![0-9)*])\*\*(?=\S)((?:[^*\n]|\*(?!\*))++)\*\*")


def without_reasoning(text: str) -> str:
    """Blank out the reasoning blocks. A lone closing tag ends a block that the prompt began."""
    if "<" not in text and "THINK]" not in text:
        return text
    parts: list[str] = []
    done, inside = 0, False
    for tag in _REASONING.finditer(text):
        closes = any(tag.groups())
        if closes:
            parts.append(" " * (tag.end() - done))
            done = tag.end()
        elif not inside:
            parts.append(text[done : tag.start()])
            done = tag.start()
        inside = not closes
    if inside:
        raise Unread("a reasoning block is never closed")
    return "".join(parts) + text[done:]


def is_quoting_literal(text: str) -> bool:
    """Whether the text is one literal that holds a string, inside which nothing is a marker or a tag."""
    text = text.strip()
    return len(text) <= limits.ANSWER_LITERAL and _MAY_QUOTE.match(text) is not None and is_literal(text)


def fenced(text: str, start: int) -> Span | None:
    """What the code fence that opens at `start` holds."""
    fence = _FENCE.match(text, start)
    if fence and (closing := text.find("```", fence.end())) != -1:
        return trimmed(text, fence.end(), closing)
    return None


def trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end].lstrip()
    return end - len(part), end - len(part) + len(part.rstrip())


def unwrapped(text: str, start: int, end: int) -> Span:
    """Without the markup round it, and without a final full stop."""
    for _ in range(limits.ANSWER_WRAPPERS):
        start, end = trimmed(text, start, end)
        part = text[start:end]
        if part[:1].isalnum() and part[-1:].isalnum():
            break
        if wrapper := next((each for each in _WRAPPERS if _wraps(part, *each)), None):
            start, end = start + len(wrapper[0]), end - len(wrapper[1])
        elif part.endswith("**") and part.count("**") == 1:
            # Bold type may open before the marker, and close here.
            end -= 2
        elif part.startswith("**") and part.count("**") == 1:
            start += 2
        elif part.endswith((".", "。", "।")) and not part.endswith(".."):
            end -= 1
        else:
            break
    return start, end


def _wraps(part: str, left: str, right: str) -> bool:
    """Takes `$x$`. Leaves `$x$ and $y$`, whose first and last marks are no pair."""
    if not (part.startswith(left) and part[len(left) :].endswith(right)):
        return False
    inner = part[len(left) : -len(right)]
    if right == "}":
        return inner.find("{") <= inner.find("}") and inner.rfind("{") <= inner.rfind("}")
    return right not in inner.replace(r"\$", "").strip("*")
