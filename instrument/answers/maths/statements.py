"""What a chain of `=`, `<` and the like states, and what a list of such statements does."""

from collections.abc import Sequence

from instrument.answers.maths import trees
from instrument.answers.maths.allowance import Unreadable
from instrument.answers.maths.combining import scalar
from instrument.answers.maths.shapes import (
    Bracketed,
    Infinite,
    Listing,
    Named,
    Relation,
    Scalar,
    Shape,
    Worked,
    scalars_in,
)
from instrument.answers.maths.showing import shown


def statement(signs: Sequence[str], sides: Sequence[Shape]) -> Shape:
    if tuple(signs) == ("in",):
        if named := _named(sides[0], sides[1]):
            return named
        raise Unreadable("what stands before `∈` is not a variable")
    if set(signs) <= {"=", "≈"}:
        return _equality(sides)
    if not set(signs).isdisjoint({"in", "≈", "="}):
        raise Unreadable("it mixes an inequality with another relation")
    return Relation(
        tuple(signs), tuple(side if isinstance(side, Infinite) else scalar(side) for side in sides)
    )


def listing(items: Sequence[Shape], joiners: frozenset[str]) -> Shape:
    """`x=1, y=2 or x=2, y=1` is two solutions of two values each, and `x ≠ 1, 2` leaves out two values."""
    first, *rest = items
    if isinstance(first, Relation) and first.signs == ("!=",) and "or" not in joiners:
        left_out = (
            Relation(first.signs, (first.sides[0], item)) if isinstance(item, Scalar) else item
            for item in rest
        )
        items = [first, *left_out]
    names = [item.name for item in items if isinstance(item, Named)]
    width = len(set(names))
    if len(names) == len(items) > width > 1 and names == names[:width] * (len(names) // width):
        solutions = (Bracketed("()", tuple(items[at : at + width])) for at in range(0, len(items), width))
        return Listing(tuple(solutions), joiners)
    return items[0] if len(items) == 1 else Listing(tuple(items), joiners)


def check_set_builder(head: Shape, conditions: Shape) -> None:
    """Takes `{x ∈ R | x > 0}`. Leaves `{x ∈ R+ | x < 1}` and `{y | x > 0}`, where the head says more."""
    is_real = isinstance(head, Named) and head.value == Bracketed("()", (Infinite(False), Infinite(True)))
    letter = head.name if isinstance(head, Named) and is_real else _variable(head)
    for condition in conditions.items if isinstance(conditions, Listing) else [conditions]:
        letters = set[str]().union(*(trees.variables(each.tree) for each in scalars_in(condition)))
        if isinstance(condition, Named):
            # {y | y = x^2} is all the values of x^2, and not that expression.
            letters = set() if letters else {condition.name}
        if letter not in letters:
            raise Unreadable("a set is not given by conditions on one real variable")


def _equality(sides: Sequence[Shape]) -> Shape:
    first, *rest = sides
    if isinstance(first, Bracketed) and len(rest) == 1:
        return _named_tuple(first, rest[0])
    if len(rest) > 1 and all(_variable(side) for side in sides[:-1]):
        each_named = [_named(side, sides[-1]) for side in sides[:-1]]
        if all(each_named):
            return Listing(tuple(filter(None, each_named)))
    value = rest[0] if len(rest) == 1 else Worked(tuple(map(scalar, rest)))
    if named := _named(first, value):
        return named
    if len(rest) == 1 and (named := _named(value, first)):
        return named
    forms = tuple(map(scalar, sides))
    if len(forms) == 2 and any(trees.variables(form.tree) for form in forms):
        return Relation(("=",), forms)
    return Worked(forms)


def _named_tuple(names: Bracketed, values: Shape) -> Shape:
    """`(x, y) = (1, 2)` is `(x = 1, y = 2)`."""
    if isinstance(values, Bracketed) and len(values.items) == len(names.items):
        named = [_named(name, value) for name, value in zip(names.items, values.items, strict=True)]
        if all(named):
            return Bracketed(values.brackets, tuple(filter(None, named)))
    raise Unreadable("a tuple is equated with something of another form")


def _named(name: Shape, value: Shape) -> Named | None:
    if letter := _variable(name):
        uses_itself = any(letter in trees.variables(each.tree) for each in scalars_in(value))
        return None if uses_itself else Named(letter, value, is_variable=True)
    if not isinstance(name, Scalar) or name.unit:
        return None
    match name.tree:
        # A letter before a bracket is read as a product, until it turns out to be defined.
        case ("product", ("variable", function), ("variable", parameter)) if name.looks_applied:
            return Named(function, value, (parameter,))
        case ("product", ("power", ("variable", "f" | "g" | "h" as function), ("number", -1)), argument):
            return Named(f"{function}^-1", value, (argument[1],)) if argument[0] == "variable" else None
        case ("unknown", function, *arguments) if all(each[0] == "variable" for each in arguments):
            return Named(function, value, tuple(each[1] for each in arguments))
        case ("unknown", function, *arguments) if all(each[0] == "number" for each in arguments):
            return Named(f"{function}({', '.join(shown(Scalar(each)) for each in arguments)})", value)
    return None


def _variable(shape: Shape) -> str | None:
    is_bare = isinstance(shape, Scalar) and shape.tree[0] == "variable" and shape.unit is None
    return scalar(shape).tree[1] if is_bare else None
