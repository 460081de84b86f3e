"""What one point shows about two trees, and the precision that it takes to show it."""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto
from fractions import Fraction
from itertools import islice

from mpmath import libmp

from .allowance import FIRST_PRECISION, MAX_PRECISION, Allowance, Doubt, Undefined
from .complexes import Complex, Complexes, Value, parts
from .intervals import Float, Interval, magnitude, rounded
from .points import Point
from .reals import Reals, bits, sign
from .survey import Survey, Tree
from .trees import Choices, Evaluation

# A coincidence of n bits takes about n bits to write down. A node is a choice among about 16.
MARGIN_BITS = 128
BITS_PER_NODE = 4
# The work of writing three values in decimal.
DESCRIPTION_PRICE = 150


class Finding(Enum):
    SAME = auto()
    APART = auto()
    UNSETTLED = auto()
    UNDEFINED = auto()


class Examiner:
    def __init__(self, left: Tree, right: Tree, survey: Survey, allowance: Allowance) -> None:
        self.trees = left, right
        self.allowance = allowance
        self.real_only = survey.has_variable and not survey.has_i
        self.margin = MARGIN_BITS + BITS_PER_NODE * survey.nodes
        self.choices: Choices = {}
        self.domains_differ = False

    def examine(self, point: Point, optional: bool = False) -> tuple[Finding, str]:
        """An optional point is tried at the first precision alone."""
        choices: Choices = {}
        finding, why = self._settle(point, optional, choices)
        # An unsettled point may hide a difference, so the formulas taken there have not been tried.
        if finding is not Finding.UNSETTLED:
            for switch, formulas in choices.items():
                self.choices.setdefault(switch, set()).update(formulas)
        return finding, why

    def _settle(self, point: Point, optional: bool, choices: Choices) -> tuple[Finding, str]:
        """Raise the precision until the point is settled, or until it is clear that it will not be."""
        # Where there are many points, none may take all the work on the chance of a difference.
        patient = not point.values
        precision = FIRST_PRECISION
        while True:
            try:
                result = self._attempt(point, choices, Reals(precision, self.allowance))
            except Doubt as doubt:
                why, wanted = str(doubt), 3 * precision
                hopeless = not patient and precision > FIRST_PRECISION
            else:
                if not isinstance(result, int):
                    return result
                why = f"telling them apart could take more than {MAX_PRECISION} bits"
                wanted = max(precision + result + 32, 3 * precision // 2)
                hopeless = not patient and precision + result > MAX_PRECISION
            if hopeless or optional or precision == MAX_PRECISION:
                return Finding.UNSETTLED, why
            precision = min(wanted, MAX_PRECISION)

    def _attempt(self, point: Point, choices: Choices, reals: Reals) -> tuple[Finding, str] | int:
        """A finding, or the number of bits by which the precision falls short."""
        numbers = Complexes(reals, self.real_only)
        evaluation = Evaluation(numbers, point, choices)
        values = []
        for tree in self.trees:
            with suppress(Undefined):
                values.append(evaluation.value(tree))
        if not values:
            return Finding.UNDEFINED, "neither side has a value"
        if len(values) == 1:
            self.domains_differ = True
            return Finding.UNDEFINED, "one side has no value"

        left, right = values
        if isinstance(left, Fraction) and isinstance(right, Fraction) and left == right:
            return Finding.SAME, "they are exactly equal"
        hidden = reals.met_zero
        difference = numbers.subtract(left, right)
        if any(map(sign, parts(difference))):
            reals.spend(DESCRIPTION_PRICE)
            return Finding.APART, f"{_show(left)} and {_show(right)} differ by {_show(difference)}"
        if isinstance(left, Fraction) and isinstance(right, Fraction):
            return Finding.APART, f"{_show(left)} and {_show(right)} differ in their last digits"
        unsure = [part for part in parts(difference) if isinstance(part, tuple)]
        if not unsure:
            return Finding.SAME, "they are exactly equal"
        sides = [reals.interval(part) for part in (*parts(left), *parts(right))]
        wanted = self.margin + reals.masking_bits
        shortfall = max(bits_short(reals, part, wanted, sides, hidden) for part in unsure)
        return shortfall if shortfall > 0 else (Finding.SAME, f"they agree to {wanted} bits or more")


def bits_short(reals: Reals, x: Interval, wanted: int, sides: Sequence[Interval], hidden: bool) -> int:
    """By how many bits x is wider than the `wanted`-th bit of the smallest part of the sides."""
    width = libmp.mpi_delta(x, 16)
    if not width[1]:
        return 0
    scale = min((magnitude(side) for side in sides if sign(side)), default=0)
    if hidden:
        # What could not be told from 0 may be as small as the smallest value over the largest.
        scale = min(scale, 0) + reals.smallest - reals.largest
    return magnitude((width, width)) - (scale - wanted)


def _show(value: Value) -> str:
    if isinstance(value, Complex):
        return f"({_show(value.real)}) + ({_show(value.imaginary)})i"
    if isinstance(value, tuple):
        return f"about {libmp.to_str(value[0], 12) if sign(value) else 0}"
    return str(value) if bits(value) <= 100 else _show(rounded(value, 64))


def show_point(point: Point) -> str:
    return ", ".join(_show_variable(name, value) for name, value in islice(point.values.items(), 6))


def _show_variable(name: str, value: Fraction | Float) -> str:
    if name.endswith("()"):
        return f"one choice of {name[:20]}"
    return f"{name[:20]} = {_show((value, value) if isinstance(value, tuple) else value)}"
