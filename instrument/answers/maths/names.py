"""Values that come with names: `x = 5`, `f(n) = 2n`, `Maximum: 2` and `x = 1, y = 2`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from instrument.answers.maths import trees
from instrument.answers.maths.comparisons import Compare, Comparison, all_equal, doubted
from instrument.answers.maths.matching import matched
from instrument.answers.maths.shapes import Bracketed, Listing, Matrix, Named, Relation, Scalar, Shape, parts


def compare_named(key: Shape, answer: Shape, compare: Compare) -> Comparison:
    """A name may be left out. If both sides have one, it must not be the name of something else."""
    if not isinstance(key, Named):
        return compare(key, _unnamed(answer))
    if not isinstance(answer, Named):
        return compare(key.value, answer)
    found = compare(key.value, _in_parameters_of(key, answer))
    is_same_sort = key.is_variable == answer.is_variable and bool(key.parameters) == bool(answer.parameters)
    if is_same_sort and not _are_alike(key, answer):
        return doubted(found, f"the key gives `{key.name}`, and the answer `{answer.name}`")
    return found


def equation_of(shape: Shape) -> Relation | None:
    if isinstance(shape, Named) and shape.is_variable and isinstance(shape.value, Scalar):
        return Relation(("=",), (Scalar(trees.variable(shape.name)), shape.value))
    return shape if isinstance(shape, Relation) else None


def system_of(shape: Shape) -> dict[str, Named] | None:
    """Several values under different names, which together are one solution."""
    if not isinstance(shape, Listing | Bracketed) or len(shape.items) < 2:
        return None
    named = {item.name: item for item in shape.items if isinstance(item, Named)}
    return named if len(named) == len(shape.items) else None


def compare_systems(key: Shape, answer: Shape, compare: Compare) -> Comparison | None:
    """At least one side is a system. None if the other holds another number of values."""
    first, second = system_of(key), system_of(answer)
    key, answer = _unnamed(key), _unnamed(answer)
    if not all(isinstance(side, Listing | Bracketed | Matrix) for side in (key, answer)):
        return None
    if len(parts(key)) != len(parts(answer)) or any(_holds_tuples(side) for side in (key, answer)):
        return None
    values = [list(map(_unnamed, parts(side))) for side in (key, answer)]
    in_any_order = partial(matched, values[0], values[1], compare, repeats_count=True)
    if first and second and first.keys() == second.keys():
        found = all_equal(compare(first[name], second[name]) for name in first)
        if found.differs and len({_stem(name) for name in first}) == 1:
            return doubted(in_any_order(), "the values are the same, but are numbered differently")
        return found
    if (not first and isinstance(key, Listing)) or (not second and isinstance(answer, Listing)):
        # A key that names its values says which is which, so the answer must too, by its order.
        if first and len(set(map(_stem, first))) > 1 and not all_equal(map(compare, *values)).is_equal:
            return doubted(in_any_order(), "the answer has the key's values in another order, and no names")
        return in_any_order()
    found = all_equal(map(compare, _in_order(key), _in_order(answer)))
    if found.differs and not all(map(_has_clear_order, (key, answer))):
        return doubted(in_any_order(), "their order is unclear")
    return found


def _unnamed(shape: Shape) -> Shape:
    return shape.value if isinstance(shape, Named) else shape


def _in_order(shape: Shape) -> Sequence[Shape]:
    """As written, except that `y = 2, x = 1` is the point (1, 2)."""
    system = system_of(shape)
    if system and system.keys() <= {"x", "y", "z"}:
        return [system[name] for name in sorted(system)]
    return parts(shape)


def _has_clear_order(shape: Shape) -> bool:
    names = [item.name for item in _in_order(shape) if isinstance(item, Named)]
    return isinstance(shape, Bracketed) or names == sorted(names)


def _holds_tuples(shape: Shape) -> bool:
    return isinstance(shape, Listing) and any(isinstance(item, Bracketed) for item in shape.items)


def _in_parameters_of(key: Named, answer: Named) -> Shape:
    """f(z) = z and f(x) = x are one function."""
    if len(key.parameters) != len(answer.parameters) or not isinstance(answer.value, Scalar):
        return answer.value
    if trees.variables(answer.value.tree) & (set(key.parameters) - set(answer.parameters)):
        return answer.value
    renamed = dict(zip(answer.parameters, map(trees.variable, key.parameters), strict=True))
    return replace(answer.value, tree=trees.substituted(answer.value.tree, renamed))


def _are_alike(key: Named, answer: Named) -> bool:
    """Takes x and x_1, and Max and maximum. Leaves x and y, r and R, ω and Ω, and x_1 and x_12."""
    is_letter = key.is_variable or len(_stem(key.name)) == 1
    if is_letter and _stem(key.name) != _stem(answer.name):
        return False
    shorter, longer = sorted((key.name.casefold(), answer.name.casefold()), key=len)
    is_word = len(shorter) > 2 and shorter.isalpha()
    return shorter in (longer, _stem(longer)) or (is_word and longer.startswith(shorter))


def _stem(name: str) -> str:
    return name.partition("_")[0]
