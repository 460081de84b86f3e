"""The exact path: each expression becomes a quotient of two polynomials.

Every rewriting here keeps the value wherever the expression is defined. What it has no rule for becomes an
opaque atom, so that equal forms prove equal values, while unequal forms prove something only without those.
"""

from fractions import Fraction
from functools import reduce
from math import comb, factorial, floor

from instrument.answers.maths import polynomials as poly
from instrument.answers.maths.allowance import Allowance
from instrument.answers.maths.forms import Arithmetic, Form, negated, of_atom, opaque, opaque_atom, rational
from instrument.answers.maths.polynomials import ONE, Atom, Kind, Monomial, Polynomial
from instrument.answers.maths.radicals import prime_powers
from instrument.answers.maths.trees import Tree

_E: Atom = (Kind.TRANSCENDENTAL, "e")
_I: Atom = (Kind.IMAGINARY, "i")
_PI: Monomial = (((Kind.TRANSCENDENTAL, "pi"), 1),)
# Of 0, 1, 2 and 3 quarter turns.
_SINES = (0, 1, 0, -1)
_POSITIVE_KINDS = (Kind.PRIME, Kind.UNFACTORED, Kind.TRANSCENDENTAL)
_LONGEST_FALLING_PRODUCT = 20


class Normaliser(Arithmetic):
    """With `whole`, every variable stands for a whole number. A rule gives None where it does not apply."""

    def __init__(self, allowance: Allowance, *, whole: bool = False) -> None:
        super().__init__(allowance)
        self._whole = whole

    def are_equal(self, left: Tree, right: Tree) -> bool | None:
        """None if the forms do not decide. Raises Undefined or Exhausted."""
        gap = self.sum(self.form(left), negated(self.form(right))).above
        if not gap:
            return True
        return False if poly.is_surely_not_zero(gap) else None

    def form(self, tree: Tree) -> Form:
        self._allowance.spend(1)
        match tree:
            case ("number", value):
                return rational(value)
            case ("constant", name):
                return of_atom(_I if name == "i" else (Kind.TRANSCENDENTAL, name))
            case ("variable", name):
                return of_atom((Kind.VARIABLE, name))
            case ("negative", inner):
                return negated(self.form(inner))
            case ("sum", *terms):
                return reduce(self.sum, map(self.form, terms))
            case ("product", *factors):
                return reduce(self.product, map(self.form, factors))
            case ("quotient", above, below):
                return self.product(self.form(above), self.inverse(self.form(below)))
            case ("power", base, exponent):
                return self._power(self.form(base), self.form(exponent))
            case ("root", radicand, index):
                return self._power(self.form(radicand), self.inverse(self.form(index)))
            case ("call", name, *operands):
                arguments = list(map(self.form, operands))
                return self._call(name, arguments) or opaque(name, *arguments)
        return opaque(f"unknown {tree[1]}", *map(self.form, tree[2:]))

    def _power(self, base: Form, exponent: Form) -> Form:
        power = exponent.rational
        found = self._symbolic_power(base, exponent) if power is None else self._rational_power(base, power)
        return found or opaque("power", base, exponent)

    def _rational_power(self, base: Form, power: Fraction) -> Form | None:
        if not base.above:
            return self.inverse(base) if power < 0 else rational(int(power == 0))
        if base.only_term and not _fits(*base.only_term, power):
            return None
        if power.denominator == 1:
            return self.whole_power(base, power.numerator)
        if base.only_term and (root := self._root_of_term(*base.only_term, power)):
            return root
        return self.whole_power(opaque("root", base, rational(power.denominator)), power.numerator)

    def _root_of_term(self, monomial: Monomial, coefficient: Fraction, power: Fraction) -> Form | None:
        """An odd root of a negative number is real, and its square root is a multiple of i."""
        factors = self._positive_factors(monomial, abs(coefficient))
        if factors is None:
            return None
        powers = [(atom, each * power) for atom, each in factors]
        if coefficient < 0:
            if power.denominator % 2 == 0 and power.denominator != 2:
                return None
            powers.append((_I, Fraction(power.numerator if power.denominator == 2 else 2 * power.numerator)))
        return Form(poly.term(Fraction(1), powers))

    def _positive_factors(self, monomial: Monomial, coefficient: Fraction) -> Monomial | None:
        if coefficient < 0 or not _is_positive(monomial):
            return None
        return (*prime_powers(coefficient, self._allowance), *monomial)

    def _symbolic_power(self, base: Form, exponent: Form) -> Form | None:
        """12^(n+1) is 12 (2^n)^2 3^n, in which 2^n and 3^n are atoms."""
        if exponent.below is not ONE or not base.only_term:
            return None
        fixed = exponent.above.get((), Fraction(0))
        varying = {monomial: each for monomial, each in exponent.above.items() if monomial}
        if base.rational == -1 and self._is_whole(poly.scaled(varying, Fraction(1, 2))) and fixed % 1 == 0:
            return self.whole_power(base, int(fixed))
        factors = self._positive_factors(*base.only_term)
        if factors is None:
            return None
        self._allowance.spend(4 * len(factors) * len(varying))
        powers = [
            (opaque_atom("exponential", of_atom(atom), Form({monomial: Fraction(1)})), power * coefficient)
            for atom, power in factors
            for monomial, coefficient in varying.items()
        ]
        return self.product(Form(poly.term(Fraction(1), powers)), self._power(base, rational(fixed)))

    def _is_whole(self, polynomial: Polynomial) -> bool:
        return self._whole and all(
            coefficient.denominator == 1 and all(kind is Kind.VARIABLE and n > 0 for (kind, _), n in monomial)
            for monomial, coefficient in polynomial.items()
        )

    def _call(self, name: str, arguments: list[Form]) -> Form | None:
        values = [value for each in arguments if (value := each.rational) is not None]
        match name, arguments:
            case "exp", [exponent]:
                return self._power(of_atom(_E), exponent)
            case "ln", [argument]:
                return self._logarithm(argument)
            case "log", [base, argument]:
                return self.product(self._logarithm(argument), self.inverse(self._logarithm(base)))
            case "sin" | "cos", [angle] if (turns := _quarter_turns(angle)) is not None:
                return rational(_SINES[(turns + (name == "cos")) % 4])
            case "abs", [argument]:
                return self._absolute(argument)
            case "floor", [argument]:
                return self._floor(argument)
            case "ceil", [argument]:
                return negated(self._floor(negated(argument)))
            case "binomial", [above, below]:
                return self._binomial(above, below)
            case "factorial", _ if values and _is_count(values[0]) and poly.fits(values[0], values[0]):
                return self.paid_for(poly.constant(factorial(int(values[0]))))
            case "min" | "max", _ if len(values) == len(arguments):
                return rational(min(values) if name == "min" else max(values))
        return None

    def _logarithm(self, argument: Form) -> Form:
        factors = self._positive_factors(*argument.only_term) if argument.only_term else None
        if factors is None:
            return _bare_logarithm(argument)
        terms = (self.product(rational(power), _bare_logarithm(of_atom(atom))) for atom, power in factors)
        return reduce(self.sum, terms, rational(0))

    def _absolute(self, argument: Form) -> Form:
        if not argument.above:
            return argument
        first = min(argument.above)
        upright = negated(argument) if argument.above[first] < 0 else argument
        if argument.only_term and _is_positive(first):
            return upright
        size = upright.above[first]
        return self.product(rational(size), opaque("abs", self.product(upright, rational(1 / size))))

    def _floor(self, argument: Form) -> Form:
        outside = self._whole_part(argument)
        inside = self.sum(argument, negated(outside))
        return outside if inside.rational is not None else self.sum(outside, opaque("floor", inside))

    def _whole_part(self, form: Form) -> Form:
        """What can move out of a floor: 2n + 1, of 2n + x/3 + 3/2."""
        if form.below is not ONE:
            return rational(0)
        whole = {m: each for m, each in form.above.items() if m and self._is_whole({m: each})}
        return Form(whole | poly.constant(floor(form.above.get((), 0))))

    def _binomial(self, above: Form, below: Form) -> Form | None:
        n, k = above.rational, below.rational
        if k is None or not _is_count(k):
            return None
        if n is not None and _is_count(n) and poly.fits(n, factors := max(0, int(min(k, n - k)))):
            # Its products are far larger than the result, which is all that is paid for later.
            self._allowance.spend(factors // 4)
            return self.paid_for(poly.constant(comb(int(n), int(k))))
        if k > _LONGEST_FALLING_PRODUCT:
            return None
        falling = (self.sum(above, rational(-step)) for step in range(int(k)))
        return reduce(self.product, falling, rational(Fraction(1, factorial(int(k)))))


def _fits(monomial: Monomial, coefficient: Fraction, power: Fraction) -> bool:
    """Whether that power of a term is small enough to be written out."""
    radicands = (Fraction(name) for (_, name), _ in monomial if isinstance(name, int))
    return all(poly.fits(each, power) for each in (coefficient, *radicands))


def _is_positive(monomial: Monomial) -> bool:
    return all(kind in _POSITIVE_KINDS for (kind, _), _ in monomial)


def _bare_logarithm(argument: Form) -> Form:
    return rational(1) if argument == of_atom(_E) else opaque("ln", argument)


def _quarter_turns(angle: Form) -> int | None:
    """How many times π/2 an angle is, if that is a whole number."""
    if angle.below is not ONE or not angle.above.keys() <= {_PI}:
        return None
    turns = 2 * angle.above.get(_PI, Fraction(0))
    return turns.numerator if turns.denominator == 1 else None


def _is_count(value: Fraction) -> bool:
    return value.denominator == 1 and value >= 0
