"""Text to the grammar's tokens, with the spellings that depend on their neighbours settled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from instrument.answers.maths import bounds
from instrument.answers.maths.allowance import Unreadable
from instrument.core.findings import clip
from instrument.core.grammars import parser

if TYPE_CHECKING:
    from lark import Lark

NUMERALS = frozenset({"NUMBER", "GROUPED", "REPEATING", "BASED", "FRACTION"})
ENDS_VALUE = NUMERALS | {
    *("LETTER", "SUBSCRIPT", "CONSTANT", "BANG", "DEGREE", "PERCENT", "CURRENCY"),
    *("CLOSE", "END_BRACE", "END_FENCE"),
}
# What each spelling of a sign means. A token of these types that is not listed means itself.
_MEANINGS = {
    spelling: meaning
    for meaning, spellings in {
        "-": "− –",
        "±": r"\pm",
        "∓": r"\mp",
        "=": "==",
        "<": r"\lt",
        ">": r"\gt",
        "<=": r"≤ ⩽ \le \leq \leqq \leqslant",
        ">=": r"≥ ⩾ \ge \geq \geqq \geqslant",
        "!=": r"≠ \ne \neq \not=",
        "≈": r"\approx",
        "in": r"∈ \in",
        "union": r"∪ \cup U",
        "intersection": r"∩ \cap",
        "difference": r"∖ \setminus \backslash",
        "(": r"⟨ \langle",
        ")": r"⟩ \rangle",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "floor": r"⌊ ⌋ \lfloor \rfloor",
        "ceil": r"⌈ ⌉ \lceil \rceil",
        "abs": r"\lvert \rvert \left| \right|",
        "$": r"\$ \textdollar",
        "€": r"\euro",
        "£": r"\pounds",
        "2": r"sqrt \sqrt √",
        "3": r"cbrt \cbrt ∛",
        "4": "∜",
    }.items()
    for spelling in spellings.split()
}
_WITH_MEANINGS = frozenset(
    {"SIGN", "RELATION", "SET_OPERATOR", "OPEN", "CLOSE", "FENCE", "END_FENCE", "CURRENCY", "ROOT"}
)
_ARGUMENTS = re.compile(r"\d+|[A-Za-z]+")
_PROSE_STYLES = ("\\text", "\\mathrm", "\\mbox")
_WITH_TEXT = _WITH_MEANINGS | NUMERALS | {"LETTER", "WORD", "SUBSCRIPT", "LABEL", "REALS", "INFIX", "OTHER"}


@dataclass(slots=True)
class Token:
    type: str
    text: str
    spaced: bool = False
    """Space stands before it."""
    in_prose: bool = False
    """It stands in `\\text{}` or the like."""


def grammar() -> "Lark":
    return parser("answer.lark", "start", lexer="basic")


def tokens_of(text: str) -> list[Token]:
    """Every character is in some token. What the grammar does not know has the type OTHER."""
    tokens = list(islice(_without_styles(_scanned(text)), bounds.TOKENS + 1))
    if len(tokens) > bounds.TOKENS:
        raise Unreadable(f"it has more than {bounds.TOKENS:,} symbols")
    return tokens


def likeness(tokens: list[Token]) -> list[tuple[str, str]]:
    """Equal for two texts that are the same but for spacing and the spelling of commands."""
    return [(token.type, _spelling(token)) for token in tokens]


def settled(tokens: list[Token], *, commas_separate: bool) -> list[Token]:
    """`commas_separate` reads 100,200 as two numbers. In brackets it always is."""
    types = {token.type for token in tokens}
    if "OTHER" in types:
        raise Unreadable(f"`{clip(next(t.text for t in tokens if t.type == 'OTHER'), 30)}` is not understood")
    if "GROUPED" in types:
        tokens = list(_with_commas_settled(tokens, commas_separate))
    if types & {"FRAC", "BINOM"}:
        tokens = _with_digit_arguments(tokens)
    if "OVER" in types:
        tokens = _with_mixed_numbers(tokens)
    if types & {"BAR", "COLON"}:
        tokens = _with_bars_settled(tokens)
    if types & {"COMMA", "CURRENCY", "NEXT_ROW", "RELATION"}:
        tokens = [token for at, token in enumerate(tokens) if not _is_idle(tokens, at)]
    return tokens


@cache
def _scanner() -> re.Pattern[str]:
    """The grammar's own terminals in one pattern, which is several times as quick as Lark's lexer."""
    terminals = sorted(grammar().terminals, key=lambda terminal: -terminal.priority)
    named = [f"(?P<{terminal.name}>{terminal.pattern.to_regexp()})" for terminal in terminals]
    return re.compile("|".join([*named, r"(?P<OTHER>\\[A-Za-z]+|.)"]))


def _scanned(text: str) -> Iterator[Token]:
    spaced = False
    for found in _scanner().finditer(text):
        kind, written = str(found.lastgroup), found[0]
        if kind != "SPACE":
            if kind in _WITH_MEANINGS:
                written = _MEANINGS.get(written.replace(" ", ""), written)
            elif kind == "WORD":
                written = written.removesuffix(".")
            yield Token(kind.removeprefix("ACCENTED_"), written, spaced)
        spaced = kind == "SPACE"


def _without_styles(tokens: Iterator[Token]) -> Iterator[Token]:
    """A style goes with its braces, except where they hold an exponent or an argument together."""
    style, last, prose_depth = None, None, 0
    braces: list[tuple[bool, bool]] = []
    for token in tokens:
        shown = True
        if token.type == "STYLE":
            style, shown = token, False
        elif token.type == "BRACE":
            shown = style is None or last in ("POWER", "ROOT", "FRAC")
            is_prose = style is not None and style.text.startswith(_PROSE_STYLES)
            braces.append((shown, is_prose))
            prose_depth += is_prose
            style = None
        elif token.type == "END_BRACE" and braces:
            shown, is_prose = braces.pop()
            prose_depth -= is_prose
        if shown:
            token.in_prose, last = prose_depth > 0, token.type
            yield token


def _spelling(token: Token) -> str:
    if token.type == "FRACTION":
        return token.text.partition("frac")[2].replace(" ", "")
    if token.type == "FUNCTION":
        return token.text.removeprefix("\\")
    return token.text if token.type in _WITH_TEXT else ""


def _with_commas_settled(tokens: list[Token], commas_separate: bool) -> Iterator[Token]:
    depth = 0
    for token in tokens:
        depth += (token.type in ("OPEN", "INDEXED_ROOT", "SET")) - (token.type in ("CLOSE", "END_SET"))
        # No member of a list is written with a leading zero.
        if token.type != "GROUPED" or not (depth or commas_separate) or ",0" in token.text:
            yield token
            continue
        for piece in re.split("(,)", token.text):
            yield Token("COMMA" if piece == "," else "NUMBER", piece)


def _with_digit_arguments(tokens: list[Token]) -> list[Token]:
    """Without braces, an argument is one character: `\\frac12`, `\\frac ab`."""
    split: list[Token] = []
    for token in tokens:
        if split and split[-1].type in ("FRAC", "BINOM") and token.type in ("NUMBER", "WORD"):
            if not _ARGUMENTS.fullmatch(token.text):
                raise Unreadable("the arguments of a fraction need braces")
            kind = "LETTER" if token.type == "WORD" else "NUMBER"
            pieces = [token.text[:1], token.text[1:2], token.text[2:]]
            split += [Token(kind if len(piece) == 1 else token.type, piece) for piece in pieces if piece]
        else:
            split.append(token)
    return split


def _with_mixed_numbers(tokens: list[Token]) -> list[Token]:
    """`3 1/2` has a fraction in it, as `3\\frac{1}{2}` has. `\\frac12/3` has no such thing."""
    joined: list[Token] = []
    for token in tokens:
        joined.append(token)
        match [each.type for each in joined[-5:]]:
            case ["FRAC" | "BINOM", "NUMBER", "NUMBER", "OVER", "NUMBER"]:
                pass
            case [*_, "NUMBER", "NUMBER", "OVER", "NUMBER"] if (joined[-3].text + token.text).isdecimal():
                joined[-3:] = [Token("FRACTION", f"\\frac{{{joined[-3].text}}}{{{token.text}}}")]
    return joined


def _with_bars_settled(tokens: list[Token]) -> list[Token]:
    """A bar closes if one is open and a value stands before it. After `\\{x` it means "such that"."""
    done: list[Token] = []
    open_bars = 0
    for token in tokens:
        if token.type in ("BAR", "COLON") and _is_head_of_set(done):
            token = replace(token, type="BAR")
        elif token.type == "BAR":
            closes = open_bars > 0 and done[-1].type in ENDS_VALUE | {"WORD"}
            open_bars += -1 if closes else 1
            token = Token("END_FENCE" if closes else "FENCE", "abs")
        done.append(token)
    return done


def _is_head_of_set(before: list[Token]) -> bool:
    types = [token.type for token in before[-4:]]
    return types[-2:] == ["SET", "LETTER"] or types == ["SET", "LETTER", "RELATION", "REALS"]


def _is_idle(tokens: list[Token], at: int) -> bool:
    """Whether a token says nothing: the comma of ", and", a last `\\\\`, or an opening `=` or `≈`."""
    token = tokens[at]
    following = tokens[at + 1].type if at + 1 < len(tokens) else None
    if token.type == "RELATION":
        return at == 0 and token.text in ("=", "≈")
    idle_before = {"COMMA": ("AND", "OR", None), "NEXT_ROW": ("END_MATRIX",), "CURRENCY": ("SIGN",)}
    return following in idle_before.get(token.type, ())
