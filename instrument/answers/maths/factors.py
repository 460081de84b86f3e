"""Factors that stand side by side: products, mixed numbers, and functions with their arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from instrument.answers.maths import bounds, trees
from instrument.answers.maths.allowance import Unreadable
from instrument.answers.maths.combining import multiplied, scalar, tree_of, with_unit
from instrument.answers.maths.shapes import Bracketed, Scalar, Shape
from instrument.answers.maths.trees import Tree
from instrument.answers.maths.units import Unit

# Any other letter before a bracket multiplies it, as in n(n+1), unless the bracket holds a number or a list.
_FUNCTION_LETTERS = frozenset({"f", "g", "f'", "g'", "f''"})
_TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_OTHER_NAMES = {"ceiling": "ceil", **{f"a{name}": f"arc{name}" for name in _TRIGONOMETRIC}}
_BASES = {"lg": 10, "log10": 10, "log2": 2}
_OF_ONE_ARGUMENT = frozenset(
    {*_TRIGONOMETRIC, *(f"arc{name}" for name in _TRIGONOMETRIC), "sinh", "cosh", "tanh"}
    | {"ln", "exp", "abs", "floor", "ceil", "factorial"}
)
_MOST_SUFFIXES = 3

Suffix = Tree | Unit | str
"""An exponent, a percent or degree sign, or `!`."""


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    base: Tree | None = None


@dataclass(frozen=True, slots=True)
class Factor:
    value: Shape | Function | Unit
    """A unit here is a currency sign."""
    form: str
    """The type of its token, or the grammar's name for it."""
    suffixes: tuple[Suffix, ...] = ()
    parts: tuple[int, int] | None = None
    """Of a fraction of two whole numbers, as written."""


def side_by_side(factors: Sequence[Factor], doubts: list[str]) -> Shape:
    currencies = [factor.value for factor in factors if isinstance(factor.value, Unit)]
    waiting = _with_mixed_number([f for f in factors if not isinstance(f.value, Unit)], doubts)
    if not waiting or sum(isinstance(factor.value, Function) for factor in waiting) > bounds.DEPTH // 2:
        raise Unreadable("a value is missing, or too deeply nested")
    _check_numbers_apart(waiting)
    looks_applied = [factor.form for factor in waiting] == ["LETTER", "bracketed"]
    if any(_may_multiply(letter, following) for letter, following in pairwise(waiting)):
        doubts.append("a letter before a bracket may be a function or a factor")
    waiting.reverse()
    values = []
    while waiting:
        values.append(_next_value(waiting))
    value = multiplied(values, [])
    if looks_applied and isinstance(value, Scalar):
        value = replace(value, looks_applied=True)
    return with_unit(value, currencies[0]) if currencies else value


def suffixed(value: Shape, suffixes: Sequence[Suffix]) -> Shape:
    if len(suffixes) > _MOST_SUFFIXES or suffixes.count("!") > 1:
        raise Unreadable("it has a double factorial, or too many signs after one value")
    for suffix in suffixes:
        if isinstance(suffix, Unit):
            if scalar(value).unit:
                raise Unreadable("a value has two percent or degree signs")
            value = with_unit(value, suffix)
        elif isinstance(suffix, str):
            value = Scalar(("call", "factorial", tree_of(value)))
        else:
            value = Scalar(("power", tree_of(value), suffix))
    return value


def _with_mixed_number(factors: list[Factor], doubts: list[str]) -> list[Factor]:
    """Takes `2\\frac12`. Leaves `(2)\\frac12`, which is a product."""
    if len(factors) < 2 or factors[0].suffixes or factors[1].parts is None or factors[0].form == "bracketed":
        return factors
    whole, (above, below) = factors[0].value, factors[1].parts
    if not isinstance(whole, Scalar) or not (whole.digits or "").isdecimal() or whole.base:
        return factors
    if whole.tree[1] < 0 or whole.unit:
        raise Unreadable("a fraction may multiply the value before it, or be part of it")
    if above >= below or len(factors) > 2:
        doubts.append("a whole number before a fraction may multiply it, or be added to it")
    if above >= below:
        return factors
    mixed = Scalar(trees.number(whole.tree[1] + Fraction(above, below)))
    return [replace(factors[1], value=mixed), *factors[2:]]


def _check_numbers_apart(factors: Sequence[Factor]) -> None:
    """Takes `2^n 3^m` and `(n-2)2`. Leaves `2 3` and `x2`, which say nothing clear."""
    for before, factor in pairwise(factors):
        is_numeral = factor.form in ("NUMBER", "GROUPED", "REPEATING", "BASED")
        if not is_numeral or before.suffixes or isinstance(before.value, Function):
            continue
        if before.form not in ("bracketed", "fenced") and not (factor.suffixes and before.form != "NUMBER"):
            raise Unreadable("a number follows a value with no sign between them")


def _next_value(waiting: list[Factor]) -> Shape:
    """Take the next value off the end of `waiting`."""
    factor = waiting.pop()
    if isinstance(factor.value, Function):
        return _applied(factor.value, factor.suffixes, waiting)
    assert not isinstance(factor.value, Unit)
    if waiting and (call := _unknown_function(factor, waiting[-1])):
        return suffixed(Scalar(call), waiting.pop().suffixes)
    return suffixed(factor.value, factor.suffixes)


def _unknown_function(letter: Factor, following: Factor) -> Tree | None:
    if following.form != "bracketed" or letter.suffixes or letter.form not in ("LETTER", "subscripted"):
        return None
    assert isinstance(letter.value, Scalar)
    kind, name = letter.value.tree
    holds_number = isinstance(following.value, Scalar) and following.value.digits is not None
    is_applied = name in _FUNCTION_LETTERS or holds_number or isinstance(following.value, Bracketed)
    return ("unknown", name, *_arguments(following)) if kind == "variable" and is_applied else None


def _may_multiply(letter: Factor, following: Factor) -> bool:
    """Takes `x(2)`. Leaves `f(2)` and `p(1, 2)`, which can only be calls."""
    call = None if isinstance(letter.value, Function) else _unknown_function(letter, following)
    return call is not None and call[1] not in _FUNCTION_LETTERS and len(call) == 3


def _arguments(bracket: Factor) -> list[Tree]:
    assert not isinstance(bracket.value, Function | Unit)
    return list(
        map(tree_of, bracket.value.items if isinstance(bracket.value, Bracketed) else [bracket.value])
    )


def _applied(function: Function, own_suffixes: tuple[Suffix, ...], waiting: list[Factor]) -> Shape:
    """A function takes the bracket after it, or else every factor up to the next function."""
    if not waiting:
        raise Unreadable(f"`{function.name}` has no argument")
    later: tuple[Suffix, ...] = ()
    if waiting[-1].form == "bracketed" and not any(isinstance(each, Unit) for each in waiting[-1].suffixes):
        bracket = waiting.pop()
        arguments, later = _arguments(bracket), bracket.suffixes
    else:
        is_braced = waiting[-1].form == "braced"
        values = [_next_value(waiting)]
        while waiting and not is_braced and not isinstance(waiting[-1].value, Function):
            values.append(_next_value(waiting))
        arguments = [tree_of(multiplied(values, []))]
    if own_suffixes == (trees.number(-1),):
        function, own_suffixes = Function(f"arc{function.name}"), ()
    return suffixed(Scalar(_call(function, arguments)), own_suffixes + later)


def _call(function: Function, arguments: list[Tree]) -> Tree:
    name = _OTHER_NAMES.get(function.name, function.name)
    if len(arguments) == 1 and name in _BASES and function.base is None:
        return ("call", "log", trees.number(_BASES[name]), *arguments)
    if len(arguments) == 1 and name == "log":
        return ("call", "log", function.base or trees.variable(trees.UNSTATED_BASE), *arguments)
    takes = {"binomial": len(arguments) == 2, "min": True, "max": True}
    if function.base is None and takes.get(name, name in _OF_ONE_ARGUMENT and len(arguments) == 1):
        return ("call", name, *arguments)
    raise Unreadable(f"`{name}` is not understood with these arguments")
