"""Compare two equations, or two inequalities, by moving all of each to one side."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from instrument.answers.maths import trees
from instrument.answers.maths.combining import tree_of
from instrument.answers.maths.comparisons import Compare, Comparison, all_equal, different, equal, unsure
from instrument.answers.maths.shapes import Relation, Scalar
from instrument.answers.maths.trees import Tree
from instrument.answers.maths.two_paths import TwoPaths

_ZERO = trees.number(0)
_TURNED = {"<": ">", "<=": ">="}


@dataclass(frozen=True)
class Link:
    """`tree`, then `sign`, then 0. The sign is one of = != > >=."""

    sign: str
    tree: Tree


def links(relation: Relation) -> list[Link] | None:
    """None if a side is infinite."""
    if not all(isinstance(side, Scalar) for side in relation.sides):
        return None
    neighbours = pairwise(map(tree_of, relation.sides))
    return [
        Link(_TURNED[sign], trees.difference(right, left))
        if sign in _TURNED
        else Link(sign, trees.difference(left, right))
        for sign, (left, right) in zip(relation.signs, neighbours, strict=True)
    ]


def compare_links(paths: TwoPaths, key: Link, answer: Link) -> Comparison:
    """They say the same if one is a constant multiple of the other; for an inequality, a positive one."""
    if not all(paths.compare(link.tree, _ZERO).differs for link in (key, answer)):
        return unsure("one of them may hold for every value")
    # p(x) q(y) = q(x) p(y) for all x and y exactly when q/p is constant.
    copies = {name: trees.variable(f"{name} again") for name in _letters(key, answer)}
    crossed = paths.compare(
        ("product", key.tree, trees.substituted(answer.tree, copies)),
        ("product", answer.tree, trees.substituted(key.tree, copies)),
    )
    if not crossed.is_equal:
        degree = paths.degree(key.tree)
        if crossed.differs and degree is not None and degree == paths.degree(answer.tree):
            return different("neither is a multiple of the other")
        return unsure("neither is shown to be a multiple of the other, but they may have the same solutions")
    if key.sign != answer.sign:
        return different("the signs between their sides differ")
    if key.sign in (">", ">="):
        is_positive = _is_positive_multiple(paths, key, answer)
        if is_positive is None:
            return unsure("their directions are unclear")
        if not is_positive:
            return different("they point opposite ways")
    assert crossed.basis is not None
    return equal("one is a multiple of the other", crossed.basis)


def compare_orderings(compare: Compare, key: Relation, answer: Relation) -> Comparison:
    """For a key such as `√2 < 3/2`. All true orderings are equivalent, so the values must match."""
    key, answer = _descending(key), _descending(answer)
    if key.signs != answer.signs:
        return unsure("they order their values with different signs")
    return all_equal(map(compare, key.sides, answer.sides))


def _descending(relation: Relation) -> Relation:
    if not set(relation.signs) <= _TURNED.keys():
        return relation
    return Relation(tuple(_TURNED[sign] for sign in reversed(relation.signs)), relation.sides[::-1])


def _letters(key: Link, answer: Link) -> list[str]:
    return sorted(trees.variables(key.tree) | trees.variables(answer.tree))


def _is_positive_multiple(paths: TwoPaths, key: Link, answer: Link) -> bool | None:
    """The multiple is a constant, so any one point at which both are defined shows its sign."""
    letters = _letters(key, answer)
    point = {name: trees.number(Fraction(37 + at * at, 101 + at)) for at, name in enumerate(letters)}
    enclosure = paths.enclose(trees.substituted(("product", key.tree, answer.tree), point))
    if enclosure is None or enclosure[0] <= 0 <= enclosure[1]:
        return None
    return enclosure[0] > 0
