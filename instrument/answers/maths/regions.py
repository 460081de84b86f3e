"""Sets of real numbers: intervals, inequalities in one variable, and their unions.

Two such sets are equal if they agree at each end point that either mentions, and in each gap between two.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from instrument.answers.marks import Basis
from instrument.answers.maths import trees
from instrument.answers.maths.combining import tree_of
from instrument.answers.maths.comparisons import Comparison, different, equal
from instrument.answers.maths.names import system_of
from instrument.answers.maths.quantities import Quantities
from instrument.answers.maths.shapes import (
    Bracketed,
    Infinite,
    Listing,
    Named,
    Relation,
    Scalar,
    SetOperation,
    Shape,
    parts,
    scalars_in,
)

_BELOW_ALL, _ABOVE_ALL = Infinite(False), Infinite(True)
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


class NoRegion(Exception):
    """The shape is not a set of real numbers that can be written with intervals."""


class Overlap(Exception):
    """Listed sets share numbers, so the list may not mean their union."""


@dataclass(frozen=True)
class Region:
    shape: Shape
    """Made of intervals, single scalars and operations on sets."""
    letters: frozenset[str] = frozenset()
    """The variables that it is said of."""


def is_region(shape: Shape) -> bool:
    """Whether it can be nothing but a set of real numbers, or a condition on one."""
    if isinstance(shape, Relation):
        return shape.signs != ("=",)
    if isinstance(shape, Listing | Named):
        return any(map(is_region, parts(shape)))
    is_unbounded = isinstance(shape, Bracketed) and any(isinstance(end, Infinite) for end in shape.items)
    return is_unbounded or isinstance(shape, SetOperation)


def region_of(shape: Shape) -> Region:
    match shape:
        case Scalar() | Bracketed(items=(Scalar() | Infinite(), Scalar() | Infinite())):
            return Region(shape)
        case Named(name, value, is_variable=is_variable):
            inner = region_of(value)
            return Region(inner.shape, inner.letters | {name} if is_variable else inner.letters)
        case Relation():
            return _of_inequality(shape)
        case SetOperation(operator, operands):
            return _combined(operator, operands)
        case Listing(items) if system_of(shape) is None:
            return _combined(_operator(shape), items)
    raise NoRegion


def pieces(shape: Shape) -> list[Shape]:
    """What a region's shape is the union of."""
    if isinstance(shape, SetOperation) and shape.operator in ("union", "cases"):
        return [piece for operand in shape.operands for piece in pieces(operand)]
    return [shape]


def compare_regions(quantities: Quantities, key: Region, answer: Region) -> Comparison | None:
    """None if the end points have no order. Raises Overlap, or NoRegion if an interval runs backwards."""
    ends = list(dict.fromkeys([*scalars_in(key.shape), *scalars_in(answer.shape)]))
    found = _compare_at(quantities, key, answer, ends, lambda end: Scalar(tree_of(end)))
    if found and found.differs and _has_unit(key) != _has_unit(answer):
        return _compare_at(quantities, key, answer, ends, lambda end: replace(end, unit=None))
    return found


def _has_unit(region: Region) -> bool:
    return any(end.unit for end in scalars_in(region.shape))


def _operator(listing: Listing) -> str:
    """`x ∈ (0, 2), x ≠ 1` are conditions, which narrow each other. `x > 2, x = 0` are cases, which add up."""
    points = list(map(_is_points, listing.items))
    if all(points):
        return "union"
    if any(points):
        return "cases"
    if "or" in listing.joiners:
        # Among three or more, as in `x < 0 or x > 1, x ≠ 5`, the `or` may join only some.
        return "union" if len(listing.items) == 2 else "cases"
    return "conditions" if any(isinstance(item, Relation) for item in listing.items) else "cases"


def _is_points(shape: Shape) -> bool:
    value = shape.value if isinstance(shape, Named) else shape
    return isinstance(value, Scalar | Listing) and not is_region(value)


def _combined(operator: str, operands: tuple[Shape, ...]) -> Region:
    regions = list(map(region_of, operands))
    letters = frozenset().union(*(region.letters for region in regions))
    if len(letters) > 1:
        raise NoRegion
    return Region(SetOperation(operator, tuple(region.shape for region in regions)), letters)


def _of_inequality(relation: Relation) -> Region:
    signs, sides = relation.signs, relation.sides
    if len(sides) == 2 and signs[0] in _TURNED:
        for sign, (side, end) in ((signs[0], sides), (_TURNED[signs[0]], sides[::-1])):
            if letter := _letter(side, (end,)):
                return Region(_half_line(sign, end), frozenset({letter}))
    if set(signs) <= {">", ">="}:
        signs, sides = tuple(_TURNED[sign] for sign in signs[::-1]), sides[::-1]
    if len(sides) == 3 and set(signs) <= {"<", "<="} and (letter := _letter(sides[1], sides[::2])):
        brackets = ("[" if signs[0] == "<=" else "(") + ("]" if signs[1] == "<=" else ")")
        return Region(Bracketed(brackets, sides[::2]), frozenset({letter}))
    raise NoRegion


def _letter(side: Shape, others: tuple[Shape, ...]) -> str | None:
    """The variable that stands alone on one side, and on no other."""
    if not isinstance(side, Scalar) or side.tree[0] != "variable":
        return None
    is_elsewhere = any(
        side.tree[1] in trees.variables(each.tree) for other in others for each in scalars_in(other)
    )
    return None if is_elsewhere else str(side.tree[1])


def _half_line(sign: str, end: Shape) -> Shape:
    if sign == "!=":
        return SetOperation("difference", (Bracketed("()", (_BELOW_ALL, _ABOVE_ALL)), end))
    if sign in ("<", "<="):
        return Bracketed("(]" if sign == "<=" else "()", (_BELOW_ALL, end))
    return Bracketed("[)" if sign == ">=" else "()", (end, _ABOVE_ALL))


def _compare_at(
    quantities: Quantities,
    key: Region,
    answer: Region,
    ends: list[Scalar],
    value_of: Callable[[Scalar], Scalar],
) -> Comparison | None:
    """The n-th end point has the place 2n - 1, and the gaps have the even places."""
    enclosures = {end: quantities.paths.enclose(value_of(end).tree) for end in ends}
    known = {end: enclosure for end, enclosure in enclosures.items() if enclosure}
    if len(known) < len(ends):
        return None
    places: dict[Shape, int] = {}
    last, place = None, -1
    for end in sorted(ends, key=known.__getitem__):
        if last is None or not quantities.compare(value_of(last), value_of(end)).is_equal:
            if last is not None and known[last][1] >= known[end][0]:
                return None
            last, place = end, place + 2
        places[end] = place
    places |= {_BELOW_ALL: -1, _ABOVE_ALL: place + 2}
    basis = Basis.EXACT if all(low == high for low, high in known.values()) else Basis.NUMERIC
    if _members(key.shape, places) == _members(answer.shape, places):
        return equal("they hold the same real numbers", basis)
    return different("one holds real numbers that the other lacks", basis)


def _members(shape: Shape, places: dict[Shape, int]) -> set[int]:
    if isinstance(shape, Bracketed):
        low, high = shape.items
        if places[low] > places[high]:
            raise NoRegion
        first = places[low] + (shape.brackets[0] == "(" or isinstance(low, Infinite))
        last = places[high] - (shape.brackets[1] == ")" or isinstance(high, Infinite))
        return set(range(first, last + 1))
    if not isinstance(shape, SetOperation):
        return {places[shape]}
    operands = [_members(operand, places) for operand in shape.operands]
    if shape.operator == "difference":
        return operands[0].difference(*operands[1:])
    union = set[int]().union(*operands)
    common = union.intersection(*operands)
    # `x > 1, x < 3` means both. `x < 1, x > 3` cannot, and so means either.
    if shape.operator == "intersection" or (shape.operator == "conditions" and common):
        return common
    if shape.operator != "union" and len(union) < sum(map(len, operands)):
        raise Overlap
    return union
