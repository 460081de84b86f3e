"""Compare two expressions twice: by normal forms here, and by bounded evaluation in the checker."""

from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from math import lcm
from typing import TYPE_CHECKING

from instrument.answers.marks import Basis
from instrument.answers.maths import bounds, trees
from instrument.answers.maths.allowance import Allowance, Exhausted
from instrument.answers.maths.comparisons import (
    Comparison,
    Contradiction,
    any_equal,
    different,
    doubted,
    equal,
    unsure,
)
from instrument.answers.maths.forms import Undefined
from instrument.answers.maths.normal_form import Normaliser
from instrument.answers.maths.trees import Tree

if TYPE_CHECKING:
    from instrument.checker.values import Evaluator, Outcome

# By custom these letters count things, so ⌊n/2⌋ + ⌈n/2⌉ is n, although ⌊x/2⌋ + ⌈x/2⌉ is not x.
_WHOLE_LETTERS = frozenset("kmnN")
_CORNERS = frozenset({"abs", "min", "max"})
_STEPS = frozenset({"floor", "ceil"})
# These are often too large to enclose, and are neither poles nor zeros as answers use them.
_COUNTS = frozenset({"factorial", "binomial"})
_STEPS_A_COMPARISON = 20


class TwoPaths:
    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self._texts: tuple[str, ...] = ()
        # Normal forms have their own allowance, so that one too large to expand can still be evaluated.
        self._for_forms = Allowance()

    def seed_with(self, *texts: str) -> None:
        """The first texts to be evaluated choose the points at which variables are tried."""
        self._texts = texts

    def compare(self, key: Tree, answer: Tree) -> Comparison:
        """Raises Contradiction if the paths disagree."""
        self.allowance.spend(1)
        if key[0] == answer[0] == "number":
            return equal("the numbers are equal") if key[1] == answer[1] else different("the numbers differ")
        if key == answer:
            return equal("the expressions are the same")
        both = _nodes(key, answer)
        self.allowance.spend(_STEPS_A_COMPARISON + len(both) // 2)
        if trees.variable(trees.UNSTATED_BASE) not in both:
            return self._compare(key, answer)
        in_each_base = (self._in_base(key, answer, base) for base in (trees.number(10), trees.E))
        found = any_equal(in_each_base)
        if found.differs and self._in_base(key, answer, trees.number(2)).is_equal:
            return unsure("they are equal only if `log` is to base 2")
        return found

    def enclose(self, tree: Tree) -> tuple[Fraction, Fraction] | None:
        """Bounds on a real constant."""
        return (tree[1], tree[1]) if tree[0] == "number" else self._evaluator.enclose(tree)

    def degree(self, tree: Tree) -> int | None:
        """Of a polynomial in its variables. None for anything else."""
        try:
            return Normaliser(self._for_forms).form(tree).degree
        except (Undefined, Exhausted):
            return None

    @cached_property
    def _evaluator(self) -> "Evaluator":
        from instrument.checker.values import Evaluator

        return Evaluator(sha256("\0".join(self._texts).encode(errors="surrogatepass")).digest())

    def _in_base(self, key: Tree, answer: Tree, base: Tree) -> Comparison:
        return self._compare(
            *(trees.substituted(each, {trees.UNSTATED_BASE: base}) for each in (key, answer))
        )

    def _compare(self, key: Tree, answer: Tree) -> Comparison:
        try:
            proved = self._proved(Normaliser(self._for_forms), key, answer)
        except Undefined:
            return unsure("one of them divides by zero")
        outcome = self._evaluator.compare(key, answer, quick=proved is not None)
        found = _joined(proved, outcome)
        letters = trees.variables(key) | trees.variables(answer)
        if proved is not None:
            # Normal forms cancel what may have no value, as in sin(π)/sin(π) and 0·ln(0).
            if not letters and self._lacks_value(key, answer, outcome):
                return doubted(found, "one of them may have no value")
            return found
        if letters and (_has_steps(key) or _has_steps(answer)):
            return self._with_steps(key, answer, letters, found)
        if found.is_equal and not self._change_formula_alike(key, answer):
            return unsure("they agree at the points tried, but one may change its formula between them")
        # In several variables, as in √(ab) = √a √b, it is understood that all are positive.
        if outcome.domains_differ and (len(letters) == 1 or "abs" in trees.calls(key) ^ trees.calls(answer)):
            return doubted(found, "they agree where both are defined, but one is defined at more points")
        return found

    def _change_formula_alike(self, key: Tree, answer: Tree) -> bool:
        """|x - 1| + |x - 1.01| is |2x - 2.01| nearly everywhere, and √(u²) is u wherever u > 0."""
        if _hides_absolute_value(key, answer) or _hides_absolute_value(answer, key):
            return False
        normaliser = Normaliser(self._for_forms)
        first, second = _corners(key), _corners(answer)
        try:
            return all(
                any(normaliser.are_equal(corner, other) for other in others)
                for corners, others in ((first, second), (second, first))
                for corner in corners
            )
        except (Undefined, Exhausted):
            return False

    def _lacks_value(self, key: Tree, answer: Tree, outcome: "Outcome") -> bool:
        """Where evaluation decided nothing, any call may be a pole, or a zero that is divided by."""
        from instrument.checker.values import Agreement

        if outcome.agreement is not Agreement.UNDECIDED:
            return False
        calls = [node for node in _nodes(key, answer) if node[0] == "call" and node[1] not in _COUNTS]
        return outcome.domains_differ or not all(map(self._is_surely_not_zero, calls))

    def _is_surely_not_zero(self, tree: Tree) -> bool:
        enclosure = self.enclose(tree)
        return enclosure is not None and not enclosure[0] <= 0 <= enclosure[1]

    def _proved(self, normaliser: Normaliser, key: Tree, answer: Tree) -> bool | None:
        try:
            return normaliser.are_equal(key, answer)
        except Exhausted:
            return None

    def _with_steps(self, key: Tree, answer: Tree, letters: set[str], over_reals: Comparison) -> Comparison:
        """Two step functions can agree at nearly every point and yet differ, so points give no support."""
        found = over_reals
        if letters <= _WHOLE_LETTERS:
            proved = self._for_each_remainder(key, answer, letters)
            found = _joined(
                proved, self._evaluator.compare(key, answer, whole=True, quick=proved is not None)
            )
            if proved:
                return equal("they have the same normal form for whole numbers")
        return doubted(
            found, "they agree at the points tried, which shows little for a floor or a power of -1"
        )

    def _for_each_remainder(self, key: Tree, answer: Tree, letters: set[str]) -> bool | None:
        """With n = period·t + remainder, what stands in each floor is a whole number plus a constant."""
        period = _period(_nodes(key, answer))
        if len(letters) > 1 or not 0 < period <= bounds.PERIOD:
            return None
        (letter,), normaliser = letters, Normaliser(self._for_forms, whole=True)
        for remainder in range(period):
            shifted = (
                "sum",
                ("product", trees.number(period), trees.variable(letter)),
                trees.number(remainder),
            )
            sides = (trees.substituted(each, {letter: shifted}) for each in (key, answer))
            try:
                proved = self._proved(normaliser, *sides)
            except Undefined:
                return None
            if not proved:
                return proved
        return True


def _nodes(key: Tree, answer: Tree) -> list[Tree]:
    return [*trees.nodes(key), *trees.nodes(answer)]


def _period(nodes: list[Tree]) -> int:
    """A multiple of each denominator, and of 2 for the powers of -1. It is 0 if one of them is."""
    denominators = [node[1].denominator for node in nodes if node[0] == "number"]
    divisors = [node[2][1].numerator for node in nodes if node[0] == "quotient" and node[2][0] == "number"]
    return lcm(2, *denominators, *divisors)


def _joined(proved: bool | None, outcome: "Outcome") -> Comparison:
    from instrument.checker.values import Agreement

    if proved is not None:
        if outcome.agreement is (Agreement.DIFFER if proved else Agreement.AGREE):
            raise Contradiction(f"the normal forms {'are equal' if proved else 'differ'}, but {outcome.why}")
        return equal("they have the same normal form") if proved else different("their exact values differ")
    if outcome.agreement is Agreement.AGREE:
        return equal(f"no normal form decides, and {outcome.why}", Basis.NUMERIC)
    if outcome.agreement is Agreement.UNDECIDED:
        return unsure(f"no normal form decides, and {outcome.why}")
    if outcome.agrees_where_positive:
        return unsure("they agree only where the variables are positive")
    return different(outcome.why, Basis.NUMERIC)


def _corners(tree: Tree) -> list[Tree]:
    """Each abs, min and max of a variable. The abs of ln|x| only widens its domain."""
    calls = [node for node in trees.nodes(tree) if node[0] == "call"]
    in_logarithm = [
        node[-1] for node in calls if node[1] in ("ln", "log") and node[-1][:2] == ("call", "abs")
    ]
    return [
        node for node in calls if node[1] in _CORNERS and trees.variables(node) and node not in in_logarithm
    ]


def _hides_absolute_value(tree: Tree, other: Tree) -> bool:
    """Whether a root of a variable is to equal a plain quotient of polynomials."""
    return any(map(_is_root, trees.nodes(tree))) and not any(
        _is_root(node) or (node[0] == "call" and trees.variables(node)) for node in trees.nodes(other)
    )


def _is_root(node: Tree) -> bool:
    is_whole_power = node[0] == "power" and node[2][0] == "number" and node[2][1].denominator == 1
    return node[0] in ("root", "power") and not is_whole_power and bool(trees.variables(node[1]))


def _has_steps(tree: Tree) -> bool:
    """Whether a variable stands in a floor, a ceiling, or the exponent of a negative number."""
    for node in trees.nodes(tree):
        is_floor = node[0] == "call" and node[1] in _STEPS
        alternates = node[0] == "power" and node[1][0] == "number" and node[1][1] < 0
        if (is_floor or alternates) and trees.variables(node[2]):
            return True
    return False
