"""The numeric path for mathematical answers: two trees are evaluated with error bounds, and compared.

DIFFER is a proof: at some point both sides are defined and their bounds do not overlap.

AGREE is evidence. At each point that counts, the two sides are equal exactly, or to a margin of bits more
than the expressions could mask (see `Reals.masking_bits`). Where that takes more precision or work than the
bounds allow, the answer is UNDECIDED. Nothing depends on a clock, on the machine or on another evaluator.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from itertools import islice

from .numeric.allowance import FIRST_PRECISION, MAX_PRECISION, Allowance, Doubt, Exhausted, Undefined
from .numeric.complexes import Complex, Complexes, Value, parts
from .numeric.findings import Examiner, Finding, bits_short, show_point
from .numeric.intervals import Interval
from .numeric.points import Point, Points
from .numeric.reals import Reals, fraction, sign
from .numeric.survey import Survey, Tree, never_negative
from .numeric.trees import Evaluation

ENCLOSURE_BITS = 100
# The points that must agree, and the most that are tried in search of them.
QUICK_POINTS = 2
SMOOTH_POINTS = 3
ENOUGH_POINTS = 5
MAX_EXTRA_POINTS = 40

_SPENT = "the work allowed for one response is spent"
_NO_VARIABLES = Point({})


class Agreement(Enum):
    AGREE = "agree"
    DIFFER = "differ"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Outcome:
    agreement: Agreement
    why: str
    # They differ only where a variable is negative, and agree at enough points where none is.
    agrees_where_positive: bool = False
    # At some point just one side was defined.
    domains_differ: bool = False


class Evaluator:
    """Serves one response. All its calls share one allowance of work."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._allowance = Allowance()

    def compare(self, left: Tree, right: Tree, *, whole: bool = False, quick: bool = False) -> Outcome:
        """With `whole`, variables are positive whole numbers.

        With `quick`, few points are tried. They are too few for AGREE unless both sides are smooth.
        """
        if self._allowance.left < 0:
            return Outcome(Agreement.UNDECIDED, _SPENT)
        return _Comparison(left, right, self._allowance).run(self._seed, whole, quick)

    def enclose(self, tree: Tree) -> tuple[Fraction, Fraction] | None:
        """Bounds on a real constant, within 2**-100 of its size, or of 1 if it cannot be told from 0."""
        survey = Survey()
        with suppress(Exhausted, Undefined):
            self._allowance.spend(1)
            varies = survey.read(tree)
            self._allowance.spend(2 * survey.nodes)
            if not varies:
                return self._enclose(tree)
        return None

    def _enclose(self, tree: Tree) -> tuple[Fraction, Fraction] | None:
        for precision in (FIRST_PRECISION, 3 * FIRST_PRECISION, MAX_PRECISION):
            reals = Reals(precision, self._allowance)
            with suppress(Doubt):
                value = _constant(tree, reals)
                if isinstance(value, Fraction):
                    return value, value
                if isinstance(value, Complex):
                    return None
                if bits_short(reals, value, ENCLOSURE_BITS, (value,), hidden=not sign(value)) <= 0:
                    return fraction(value[0]), fraction(value[1])
        return None


def _constant(tree: Tree, reals: Reals) -> Value:
    return Evaluation(Complexes(reals, real_only=False), _NO_VARIABLES, {}).value(tree)


class _Comparison:
    def __init__(self, left: Tree, right: Tree, allowance: Allowance) -> None:
        self.allowance = allowance
        self.survey = survey = Survey()
        survey.read(left)
        on_the_left = len(survey.switches)
        survey.read(right)
        self.switches = survey.switches[:on_the_left], survey.switches[on_the_left:]
        self.examiner = Examiner(left, right, survey, allowance)
        self.agreed: list[Point] = []
        # Where the sides differ, and why some point that counts could not be settled.
        self.witness = self.doubt = ""

    def run(self, seed: bytes, whole: bool, quick: bool) -> Outcome:
        try:
            self.allowance.spend(20 + 3 * self.survey.nodes)
            if self.survey.names:
                return self._expressions(Points(seed, self.survey.names, whole), whole, quick)
            finding, why = self.examiner.examine(_NO_VARIABLES)
        except Exhausted:
            if self.witness:
                return self._outcome(Agreement.DIFFER, self.witness)
            return self._outcome(Agreement.UNDECIDED, _SPENT)
        agreements = {Finding.SAME: Agreement.AGREE, Finding.APART: Agreement.DIFFER}
        return self._outcome(agreements.get(finding, Agreement.UNDECIDED), why)

    def _outcome(self, agreement: Agreement, why: str, where_positive: bool = False) -> Outcome:
        return Outcome(agreement, why, where_positive, self.examiner.domains_differ)

    def _expressions(self, points: Points, whole: bool, quick: bool) -> Outcome:
        # One random point speaks for all the others only if the sides are smooth and the variables real.
        simple = self.survey.smooth and not whole
        enough = ENOUGH_POINTS
        if simple:
            enough = QUICK_POINTS if quick else SMOOTH_POINTS
        for point in self._points(points, enough, simple, quick):
            self.allowance.spend(15 + 20 * len(point.values))
            # Only probes go far out, so they must be settled too if a formula may change there.
            optional = point.probe and not self.survey.changes_far_out
            finding, why = self.examiner.examine(point, optional)
            if finding is Finding.APART and (simple or not point.has_negative):
                return self._outcome(Agreement.DIFFER, f"at {show_point(point)}, {why}")
            if finding is Finding.APART:
                self.witness = f"at {show_point(point)}, {why}"
                self.agreed = [earlier for earlier in self.agreed if not earlier.has_negative]
            elif finding is Finding.SAME and not point.probe:
                self.agreed.append(point)
            elif finding is Finding.UNSETTLED and not optional and not simple:
                self.doubt = self.doubt or f"at {show_point(point)}, {why}"

        if len(self.agreed) < enough:
            self.doubt = self.doubt or f"too few points could be compared: {len(self.agreed)}"
        self.doubt = self.doubt or self._untried_formula(whole)
        if self.witness:
            return self._outcome(Agreement.DIFFER, self.witness, where_positive=not self.doubt)
        if self.doubt:
            return self._outcome(Agreement.UNDECIDED, self.doubt)
        return self._outcome(Agreement.AGREE, f"they agree at all {len(self.agreed)} points compared")

    def _points(self, points: Points, enough: int, simple: bool, quick: bool) -> Iterator[Point]:
        """Once the sides differ at a negative value, only the points that have none are of interest."""
        for point in self._candidates(points, enough, simple, quick):
            if self.witness and point.has_negative:
                self.allowance.spend(20 * len(point.values))
            else:
                yield point

    def _candidates(self, points: Points, enough: int, simple: bool, quick: bool) -> Iterator[Point]:
        ordinary = points.ordinary()
        yield from islice(ordinary, QUICK_POINTS)
        if quick and not self.witness:
            return
        if not simple:
            yield from points.searching(self._landmarks(), self.survey.smooth)
            yield from islice(ordinary, 6 * (len(self.survey.names) - 1))
        for attempt in range(MAX_EXTRA_POINTS):
            if self.doubt or len(self.agreed) >= enough:
                return
            yield points.near(self.agreed[-1]) if self.agreed and attempt % 2 else next(ordinary)

    def _landmarks(self) -> list[Interval]:
        """The sizes of the constant parts."""
        reals = Reals(FIRST_PRECISION, self.allowance)
        landmarks: list[Interval] = []
        for tree in self.survey.constants:
            with suppress(Undefined, Doubt):
                landmarks += [
                    reals.interval(reals.absolute(x)) for x in parts(_constant(tree, reals)) if sign(x)
                ]
        return list(dict.fromkeys(landmarks))

    def _untried_formula(self, whole: bool) -> str:
        """A switch that never switched may do so in a gap between the points, unless both sides share it."""
        left, right = self.switches
        for switches, others in ((left, right), (right, left)):
            for switch in switches:
                _, name, *arguments = switch
                formulas = len(arguments) if name in ("min", "max") else 2
                if len(self.examiner.choices.get(id(switch), ())) >= formulas:
                    continue
                self.allowance.spend(self.survey.nodes * (1 + len(others)) // 4)
                if name == "abs" and not self.survey.has_i and never_negative(arguments[0], whole):
                    continue
                if switch not in others:
                    return f"no point was found at which {name} changes its formula"
        return ""
