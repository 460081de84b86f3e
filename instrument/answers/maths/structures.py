"""Compare two shapes. The first rule that fits both of them decides."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from instrument.answers.maths import regions, trees
from instrument.answers.maths.combining import scalar, tree_of
from instrument.answers.maths.comparisons import (
    OTHER_SHAPE,
    Comparison,
    all_equal,
    doubted,
    equal,
    unsure,
)
from instrument.answers.maths.equations import compare_links, compare_orderings, links
from instrument.answers.maths.matching import matched
from instrument.answers.maths.names import compare_named, compare_systems, equation_of, system_of
from instrument.answers.maths.quantities import Quantities
from instrument.answers.maths.ratios import compare_ratios
from instrument.answers.maths.sequences import compare_bracketed, compare_sequences
from instrument.answers.maths.shapes import (
    Bracketed,
    Listing,
    Matrix,
    Named,
    Relation,
    Scalar,
    Shape,
    parts,
    scalars_in,
)
from instrument.answers.maths.times import compare_times
from instrument.answers.maths.worked import compare_worked

_ONLY_ONE_OR = "only one of them joins its conditions with `or`"
_OVERLAP = unsure("listed sets overlap, and may be meant together, as alternatives or one by one")


class Structures:
    def __init__(self, quantities: Quantities) -> None:
        self._quantities = quantities
        self._paths = quantities.paths

    def compare(self, key: Shape, answer: Shape) -> Comparison:
        self._paths.allowance.spend(1)
        if isinstance(key, Scalar) and isinstance(answer, Scalar):
            return self._quantities.compare(key, answer)
        rules = (
            partial(compare_worked, self._quantities, self.compare),
            self._regions,
            self._systems,
            self._listings,
            self._equations,
            self._named,
            compare_times,
            partial(compare_ratios, self.compare, self._quantities.question),
            partial(compare_sequences, self.compare),
        )
        for rule in rules:
            if found := rule(key, answer):
                return found
        return equal("they are the same infinity") if key == answer else OTHER_SHAPE

    def _regions(self, key: Shape, answer: Shape) -> Comparison | None:
        if not regions.is_region(key) and not regions.is_region(answer):
            return None
        # `Domain: (0, ∞)` and `Range: (0, ∞)` have their names compared first.
        if _is_labelled(key) and _is_labelled(answer):
            return None
        try:
            first, second = regions.region_of(key), regions.region_of(answer)
            found = regions.compare_regions(self._quantities, first, second) or self._by_pieces(first, second)
        except regions.NoRegion:
            return None
        except regions.Overlap:
            as_lists = self._listings(key, answer)
            return as_lists if as_lists and as_lists.is_equal else _OVERLAP
        if first.letters and second.letters and first.letters != second.letters:
            if found.is_equal:
                return unsure("they are said of different variables")
            return self._equations(key, answer) or found
        return found

    def _by_pieces(self, key: regions.Region, answer: regions.Region) -> Comparison:
        """End points with variables in them have no order, so each interval must have its twin."""
        first, second = regions.pieces(key.shape), regions.pieces(answer.shape)
        found = matched(first, second, self._piece, repeats_count=False)
        if found.differs and max(len(first), len(second)) > 1:
            return unsure("their intervals differ, but may cover the same numbers")
        return found

    def _piece(self, key: Shape, answer: Shape) -> Comparison:
        if isinstance(key, Bracketed) and isinstance(answer, Bracketed):
            return compare_bracketed(self.compare, key, answer)
        if isinstance(key, Scalar) and isinstance(answer, Scalar):
            return self.compare(key, answer)
        return equal("they are the same") if key == answer else unsure("the sets cannot be compared")

    def _systems(self, key: Shape, answer: Shape) -> Comparison | None:
        if system_of(key) is None and system_of(answer) is None:
            return None
        found = compare_systems(key, answer, self.compare)
        if found and _offers_choice(answer) and not isinstance(key, Listing):
            return doubted(found, "the key's values hold together, and the answer offers either")
        if found and _offers_choice(key) != _offers_choice(answer) and _names_several_things(key):
            return doubted(found, _ONLY_ONE_OR)
        return found

    def _listings(self, key: Shape, answer: Shape) -> Comparison | None:
        if not isinstance(key, Listing) and not isinstance(answer, Listing):
            return None
        if found := self._list_for_tuple(key, answer):
            return found
        first, second = _members(key), _members(answer)
        if len(first) == 1 and len(second) > 1 and _offers_choice(answer):
            return unsure("more than one answer is given")
        is_set = _is_set(_unnamed(key)) or _is_set(_unnamed(answer))
        found = matched(first, second, self.compare, repeats_count=not is_set)
        if _is_set(key) and _is_set(answer) and any(map(_is_set, first)) != any(map(_is_set, second)):
            return doubted(found, "only one of them is a set of sets")
        if _offers_choice(key) != _offers_choice(answer) and regions.is_region(key):
            return doubted(found, _ONLY_ONE_OR)
        return found

    def _list_for_tuple(self, key: Shape, answer: Shape) -> Comparison | None:
        """One side has left out the brackets of a tuple, or put brackets round a list."""
        bare, other = (key, _unnamed(answer)) if isinstance(key, Listing) else (answer, _unnamed(key))
        if not isinstance(other, Bracketed | Matrix) or not isinstance(bare, Listing):
            return None
        if len(bare.items) != len(parts(other)) or not all(isinstance(item, Scalar) for item in bare.items):
            return None
        first, second = parts(_unnamed(key)), parts(_unnamed(answer))
        in_order = all_equal(map(self.compare, first, second))
        if in_order.is_equal and not bare.is_set and not bare.joiners and not self._may_be_interval(other):
            return in_order
        in_any_order = matched(first, second, self.compare, repeats_count=True)
        return doubted(in_any_order, "the values are the same, but only one side has them in brackets")

    def _may_be_interval(self, shape: Shape) -> bool:
        ends = parts(shape)
        if len(ends) != 2 or isinstance(shape, Matrix) or not all(isinstance(end, Scalar) for end in ends):
            return False
        gap = self._paths.enclose(trees.difference(*(end.tree for end in ends if isinstance(end, Scalar))))
        return gap is None or gap[0] < 0

    def _equations(self, key: Shape, answer: Shape) -> Comparison | None:
        if not isinstance(key, Relation) and not isinstance(answer, Relation):
            return None
        first, second = equation_of(key), equation_of(answer)
        if first is None or second is None:
            return self._value_for_equation(key, answer)
        if _is_solved(first) and not _is_solved(second):
            return unsure("the key is solved for its variable, and the answer is not")
        if not any(trees.variables(side.tree) for side in scalars_in(first)):
            return compare_orderings(self.compare, first, second)
        key_links, answer_links = links(first), links(second)
        if key_links is None or answer_links is None:
            return unsure("an inequality with an infinite side cannot be compared")
        return matched(key_links, answer_links, partial(compare_links, self._paths), repeats_count=False)

    def _value_for_equation(self, key: Shape, answer: Shape) -> Comparison:
        """`a + b = 7` answers a question that asks for a + b. `2x = 5` does not say that x is 5."""
        if isinstance(answer, Relation) and answer.signs == ("=",) and isinstance(_unnamed(key), Scalar):
            asked, value = answer.sides
            is_identity = self.compare(asked, value).is_equal
            has_two_letters = len(trees.variables(tree_of(asked))) > 1
            if is_identity or (has_two_letters and not trees.variables(tree_of(value))):
                return self.compare(_unnamed(key), value)
        return unsure("only one of them is an equation or an inequality that can be compared")

    def _named(self, key: Shape, answer: Shape) -> Comparison | None:
        if not isinstance(key, Named) and not isinstance(answer, Named):
            return None
        found = compare_named(key, answer, self.compare)
        first, second = equation_of(key), equation_of(answer)
        if found.is_equal or first is None or second is None:
            return found
        # y = 2x and x = y/2 are one equation, solved for different variables. z = 2x only has another name.
        solved_for, key_value = scalar(second.sides[0]), scalar(first.sides[1])
        return self.compare(first, second) if solved_for.tree in trees.nodes(key_value.tree) else found


def _unnamed(shape: Shape) -> Shape:
    return shape.value if isinstance(shape, Named) else shape


def _is_labelled(shape: Shape) -> bool:
    return isinstance(shape, Named) and not shape.is_variable


def _names_several_things(shape: Shape) -> bool:
    """Takes `x = 1, y = 2`. Leaves `x_1 = 1, x_2 = 2`, which are two values of one variable."""
    return len({name.partition("_")[0] for name in system_of(shape) or ()}) > 1


def _is_set(shape: Shape) -> bool:
    return isinstance(shape, Listing) and shape.is_set


def _offers_choice(shape: Shape) -> bool:
    return isinstance(shape, Listing) and "or" in shape.joiners


def _members(shape: Shape) -> Sequence[Shape]:
    if isinstance(shape, Named) and isinstance(shape.value, Listing):
        return [replace(shape, value=item) for item in shape.value.items]
    return shape.items if isinstance(shape, Listing) else [shape]


def _is_solved(relation: Relation) -> bool:
    """Whether it sets a lone variable against constants, as `x = 5` and `1 < x < 2` do."""
    varying = [side.tree for side in scalars_in(relation) if trees.variables(side.tree)]
    return len(varying) == 1 and varying[0][0] == "variable"
