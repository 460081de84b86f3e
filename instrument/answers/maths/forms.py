"""Quotients of two polynomials, and arithmetic on them."""

from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

from instrument.answers.maths import polynomials as poly
from instrument.answers.maths.allowance import Allowance
from instrument.answers.maths.polynomials import ONE, Atom, Kind, Monomial, Polynomial


class Undefined(Exception):
    """The expression divides by zero."""


class Form(NamedTuple):
    above: Polynomial
    below: Polynomial = ONE

    @property
    def rational(self) -> Fraction | None:
        is_constant = self.below is ONE and self.above.keys() <= {()}
        return self.above.get((), Fraction(0)) if is_constant else None

    @property
    def only_term(self) -> tuple[Monomial, Fraction] | None:
        return next(iter(self.above.items())) if self.below is ONE and len(self.above) == 1 else None

    @property
    def degree(self) -> int | None:
        """Of a polynomial in its variables. None for anything else."""
        powers = [
            [(kind, n) for (kind, _), n in monomial if kind >= Kind.VARIABLE] for monomial in self.above
        ]
        if self.below is not ONE or any(kind is Kind.OPAQUE or n < 0 for each in powers for kind, n in each):
            return None
        return int(max((sum(n for _, n in each) for each in powers), default=0))


class Arithmetic:
    """Each operation is paid for from the allowance, and may raise Undefined or Exhausted."""

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance

    def sum(self, left: Form, right: Form) -> Form:
        if left.below == right.below:
            return self._quotient(poly.add(left.above, right.above, self._allowance), left.below)
        first, second = self._times(left.above, right.below), self._times(right.above, left.below)
        return self._quotient(poly.add(first, second, self._allowance), self._times(left.below, right.below))

    def product(self, left: Form, right: Form) -> Form:
        return self._quotient(self._times(left.above, right.above), self._times(left.below, right.below))

    def inverse(self, form: Form) -> Form:
        return self._quotient(form.below, form.above)

    def whole_power(self, base: Form, power: int) -> Form:
        if base.only_term:
            monomial, coefficient = base.only_term
            powers = [(atom, each * power) for atom, each in monomial]
            for _, each in powers:
                poly.pay_for(each, self._allowance)
            return self.paid_for(poly.term(poly.raised(coefficient, power), powers))
        result = rational(1)
        for _ in range(abs(power)):
            result = self.product(result, base)
        return self.inverse(result) if power < 0 else result

    def paid_for(self, polynomial: Polynomial) -> Form:
        """For one whose coefficients were computed in a single step, however long they are."""
        return Form(poly.add({}, polynomial, self._allowance))

    def _times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        return poly.multiply(left, right, self._allowance)

    def _quotient(self, above: Polynomial, below: Polynomial) -> Form:
        """A single term below the line goes above it. Any other sum there has 1 as its first coefficient."""
        # A product of two sums can be zero too, if one of them is a zero that its form does not show.
        if not below:
            raise Undefined
        if below is ONE or not above:
            return Form(above)
        monomial = min(below)
        factor = 1 / below[monomial]
        if len(below) == 1:
            return Form(self._times(above, poly.term(factor, ((atom, -power) for atom, power in monomial))))
        self._allowance.spend(len(above) + 2 * len(below))
        above, below = poly.scaled(above, factor), poly.scaled(below, factor)
        if monomial in above and above == poly.scaled(below, above[monomial]):
            return rational(above[monomial])
        return Form(above, below)


def rational(value: Fraction | int) -> Form:
    return Form(poly.constant(value))


def of_atom(atom: Atom) -> Form:
    return Form({((atom, 1),): Fraction(1)})


def negated(form: Form) -> Form:
    return Form(poly.scaled(form.above, -1), form.below)


def opaque(name: str, *arguments: Form) -> Form:
    return of_atom(opaque_atom(name, *arguments))


def opaque_atom(name: str, *arguments: Form) -> Atom:
    """A digest names it, so that nesting does not make names grow."""
    spelt = ";".join(f"{poly.spelt(each.above)}|{poly.spelt(each.below)}" for each in arguments)
    return (Kind.OPAQUE, sha256(f"{name}({spelt})".encode(errors="surrogatepass")).hexdigest())
