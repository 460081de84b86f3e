"""Compare two scalars, minding their units and bases, rounding, and a tolerance."""

import re
from dataclasses import dataclass
from fractions import Fraction

from instrument.answers.marks import Basis
from instrument.answers.maths import trees
from instrument.answers.maths.comparisons import Comparison, any_equal, doubted, equal, rounded, unsure
from instrument.answers.maths.shapes import Scalar
from instrument.answers.maths.trees import Tree
from instrument.answers.maths.two_paths import TwoPaths
from instrument.answers.maths.units import DEGREE, Unit, conversions, may_be_shortened

_ASKS_FOR_BASE = re.compile(
    r"\bbase[- ]\$?(?:\d|two|three|four|five|six|seven|eight|nine)|binary|octal|hexadec"
)


@dataclass(frozen=True)
class Quantities:
    paths: TwoPaths
    tolerance: Fraction | None = None
    question: str | None = None

    def compare(self, key: Scalar, answer: Scalar) -> Comparison:
        if key.base != answer.base:
            return self._across_bases(key, answer)
        if key.unit == answer.unit:
            return self._values(key, answer)
        if key.unit and answer.unit:
            found = self._across_units(key, key.unit, answer, answer.unit)
            if key.unit.words <= answer.unit.words or answer.unit.words <= key.unit.words:
                return found
            return doubted(found, "the words after the two numbers differ")
        return self._with_one_unit(key, answer)

    def rounds_to(self, exact: Scalar, decimal: Scalar) -> bool:
        """Whether `decimal` is `exact`, rounded or cut short."""
        if decimal.digits is None or decimal.base:
            return False
        places = len(decimal.digits.partition(".")[2])
        enclosure = self.paths.enclose(exact.tree)
        if enclosure is None:
            return False
        distance = max(abs(end - decimal.tree[1]) for end in enclosure)
        is_within_last_place = distance < Fraction(1, 10**places) if places else distance <= Fraction(1, 2)
        # Nobody would call 3 a rounding of 7/2, though 0.03 is one of 1/30.
        is_fine = distance * 20 <= abs(decimal.tree[1]) or (places > 1 and decimal.tree[1] != 0)
        return is_within_last_place and is_fine

    def _values(self, key: Scalar, answer: Scalar) -> Comparison:
        found = self.paths.compare(key.tree, answer.tree)
        if found.is_equal:
            return found
        if close := self._within_tolerance(key.tree, answer.tree):
            return close
        if not found.differs:
            return found
        if self.rounds_to(key, answer) or self.rounds_to(answer, key):
            return rounded(found.basis or Basis.EXACT)
        if self._differs_by_a_letter(key.tree, answer.tree):
            return unsure("they are the same but for the name of a variable")
        return found

    def _within_tolerance(self, key: Tree, answer: Tree) -> Comparison | None:
        if not self.tolerance:
            return None
        first, second = self.paths.enclose(key), self.paths.enclose(answer)
        if first is None or second is None:
            return None
        distance = max(first[1] - second[0], second[1] - first[0])
        if distance > self.tolerance * max(Fraction(1), abs(first[0]), abs(second[0])):
            return None
        are_exact = first[0] == first[1] and second[0] == second[1]
        return equal("they differ by no more than the tolerance", Basis.EXACT if are_exact else Basis.NUMERIC)

    def _differs_by_a_letter(self, key: Tree, answer: Tree) -> bool:
        of_key, of_answer = trees.variables(key), trees.variables(answer)
        if len(of_key - of_answer) != 1 or len(of_answer - of_key) != 1:
            return False
        (own,), (other,) = of_key - of_answer, of_answer - of_key
        return self.paths.compare(key, trees.substituted(answer, {other: trees.variable(own)})).is_equal

    def _across_bases(self, key: Scalar, answer: Scalar) -> Comparison:
        asks_for_base = bool(self.question and _ASKS_FOR_BASE.search(self.question.lower()))
        found = self._values(Scalar(key.tree), Scalar(answer.tree))
        if found.is_equal:
            return doubted(found, "the number is right, in another base") if asks_for_base else found
        same_sign = answer.tree[0] == key.tree[0] == "number" and key.tree[1] * answer.tree[1] > 0
        if same_sign and key.digits == answer.digits and None in (key.base, answer.base):
            if asks_for_base:
                return equal("the digits are the same, and the question gives the base")
            return unsure("the digits are the same, but only one side states a base")
        return found

    def _with_one_unit(self, key: Scalar, answer: Scalar) -> Comparison:
        """A unit may be left out. So 25% is both 25 and 0.25, and 30° both 30 and π/6."""
        unit = key.unit or answer.unit
        assert unit is not None
        as_written = self._values(key, answer)
        if unit.scale != 1:
            left_out = doubted(as_written, f"only one side has `{unit.text}`")
            return any_equal([self._values(_scaled(key), _scaled(answer)), left_out])
        marked, bare = (key, answer) if key.unit else (answer, key)
        if unit.size == DEGREE.size and trees.PI in trees.nodes(marked.tree):
            as_written = doubted(as_written, "a multiple of π is given in degrees")
        if as_written.differs and _is_in_another_unit(marked, unit, bare):
            return unsure(f"they are equal if the side without a unit is not in `{unit.text}`")
        if as_written.is_equal or unit.size is None or unit.dimension:
            return as_written
        converted = self._values(_converted(key), _converted(answer))
        if converted.differs and self.rounds_to(Scalar(("quotient", bare.tree, unit.size)), marked):
            converted = rounded(converted.basis or Basis.EXACT)
        return any_equal([as_written, converted])

    def _across_units(self, key: Scalar, key_unit: Unit, answer: Scalar, unit: Unit) -> Comparison:
        if key_unit.size and unit.size and key_unit.dimension == unit.dimension:
            if key_unit.size == unit.size:
                return self._values(_scaled(key), _scaled(answer))
            # In the key's unit, which is the one that a tolerance is meant in.
            return self._values(_scaled(key), Scalar(("quotient", _converted(answer).tree, key_unit.size)))
        found = self._values(_scaled(key), _scaled(answer))
        if may_be_shortened(key_unit, unit) or may_be_shortened(unit, key_unit):
            return found
        if key_unit.size is None and unit.size is None:
            return found
        reason = f"the units `{key_unit.text}` and `{unit.text}` cannot be compared"
        return unsure(reason) if key_unit.size and unit.size else doubted(found, reason)


def _is_in_another_unit(marked: Scalar, unit: Unit, bare: Scalar) -> bool:
    """Takes 15 cents and 0.15, and 2 hours and 120."""
    are_numbers = marked.tree[0] == bare.tree[0] == "number"
    return are_numbers and any(marked.tree[1] * factor == bare.tree[1] for factor in conversions(unit))


def _scaled(scalar: Scalar) -> Scalar:
    if scalar.unit is None or scalar.unit.scale == 1:
        return scalar
    return Scalar(("product", scalar.tree, trees.number(scalar.unit.scale)))


def _converted(scalar: Scalar) -> Scalar:
    if scalar.unit is None or scalar.unit.size is None:
        return scalar
    return Scalar(("product", _scaled(scalar).tree, scalar.unit.size))
