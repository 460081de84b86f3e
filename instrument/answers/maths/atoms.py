"""What one token stands for: a number, a letter, a constant, or a set that has a symbol."""

import re

from instrument.answers.maths import trees
from instrument.answers.maths.allowance import Unreadable
from instrument.answers.maths.nodes import Node
from instrument.answers.maths.numerals import numeral
from instrument.answers.maths.shapes import Bracketed, Infinite, Listing, Scalar, Shape

_CONSTANTS = {"e": trees.E, "i": trees.IMAGINARY}
_MARKUP = re.compile(r"\\(?:text|mathrm)|[\\{} ]")


def shape_of(token: Node) -> Shape:
    match token.type:
        case "LETTER":
            return Scalar(_CONSTANTS.get(str(token)) or trees.variable(_letter(token)))
        case "CONSTANT":
            return Scalar(trees.PI)
        case "INFINITY":
            return Infinite(True)
        case "EMPTY":
            return Listing((), is_set=True)
        case "REALS":
            lowest = Scalar(trees.number(0)) if "+" in token else Infinite(False)
            return Bracketed("()", (lowest, Infinite(True)))
        case "FUNCTION" | "CURRENCY":
            raise Unreadable("a function or a currency sign stands alone")
    return numeral(token.type, str(token))


def subscripted(letter: str, subscript: str, doubts: list[str]) -> Scalar:
    written = subscript.removeprefix("_")
    index = without_markup(written)
    if not index.isalnum():
        doubts.append("subscripts are compared as they are written")
        # Its braces stay, since they are all that tells a_{2^{n}+1} from a_{2^{n+1}}.
        index = written.replace(" ", "")
    return Scalar(trees.variable(f"{_letter(letter)}_{index}"))


def without_markup(text: str) -> str:
    return _MARKUP.sub("", text)


def _letter(token: str) -> str:
    """`\\varphi` is `\\phi`."""
    return without_markup(token).removeprefix("var")
