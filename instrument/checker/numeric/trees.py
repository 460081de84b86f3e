"""What each node of a tree means: its value at one point, at one precision."""

from fractions import Fraction
from functools import reduce

from mpmath import libmp

from . import gamma
from .allowance import Doubt
from .complexes import UNIT, Complex, Complexes, Value
from .points import Point
from .reals import HALF, ONE, TWO, Real, sign
from .survey import SWITCHES, Tree

# For each call of SWITCHES, by its id, the formulas that it has been seen to choose.
Choices = dict[int, set[object]]


class Evaluation:
    def __init__(self, numbers: Complexes, point: Point, choices: Choices) -> None:
        self.choices = choices
        self.numbers = numbers
        self.reals = numbers.reals
        self.point = point

    def value(self, tree: Tree) -> Value:
        """Raises Undefined, Doubt or Exhausted where there is no value to give."""
        numbers = self.numbers
        self.reals.spend(2)
        match tree:
            case ("number", number):
                return Fraction(number)
            case ("variable", name):
                return self._variable(name)
            case ("constant", "i"):
                return UNIT
            case ("constant", name):
                return self.reals.pi() if name == "pi" else self.reals.exp(ONE)
            case ("sum", *terms):
                return numbers.add(*map(self.value, terms))
            case ("product", *factors):
                return reduce(numbers.multiply, map(self.value, factors))
            case ("negative", operand):
                return numbers.negate(self.value(operand))
            case ("quotient", top, bottom):
                return numbers.divide(self.value(top), self.value(bottom))
            case ("power", ("constant", "e"), exponent):
                return numbers.exp(self.value(exponent))
            case ("power", base, exponent):
                return numbers.power(self.value(base), self.value(exponent))
            case ("root", radicand, index):
                return numbers.power(self.value(radicand), numbers.divide(ONE, self.value(index)))
            case ("call", name, *arguments):
                values = list(map(self.value, arguments))
                result = self._call(name, *values)
                if name in SWITCHES:
                    self.choices.setdefault(id(tree), set()).update(_chosen(name, values, result))
                return result
            case ("unknown", name, *arguments):
                return self._unknown(name, list(map(self.value, arguments)))
        raise ValueError(f"a tree has no node called {tree[0]!r}")

    def _variable(self, name: str) -> Real:
        value = self.point.values[name]
        if isinstance(value, Fraction):
            return value
        return self.reals.seen(libmp.mpi_pos((value, value), self.reals.precision))

    def _unknown(self, name: str, arguments: list[Value]) -> Value:
        """A wave whose height, phase and slopes are new at each point, so that |f(1)| is not f(1)."""
        numbers = self.numbers
        self.reals.spend(5 * len(arguments) + 10)
        offset, phase, *slopes = self.point.coefficients(name, len(arguments) + 2)
        sine = self._cos_sin(numbers.add(phase, *map(numbers.multiply, slopes, arguments)))[1]
        return numbers.multiply(self._variable(f"{name}()"), numbers.add(offset, sine))

    def _call(self, name: str, z: Value, *others: Value) -> Value:
        numbers = self.numbers
        match name:
            case "abs":
                return numbers.absolute(z)
            case "exp":
                return numbers.exp(z)
            case "ln":
                return numbers.ln(z)
            case "log":
                return numbers.log(z, *others)
            case "sin" | "cos" | "tan" | "cot" | "sec" | "csc":
                return self._ratio(name, *self._cos_sin(z))
            case "sinh" | "cosh" | "tanh":
                return self._ratio(name.removesuffix("h"), *self._cosh_sinh(z))
            case "arcsin" | "arccos" | "arctan" | "arccot" | "arcsec" | "arccsc":
                return self._inverse(name, z)
        return self._real_call(name, *map(_real, (z, *others)))

    def _real_call(self, name: str, x: Real, *others: Real) -> Real:
        reals = self.reals
        match name:
            case "floor":
                return reals.floor(x)
            case "ceil":
                return -reals.floor(reals.negate(x))
            case "min":
                return reduce(reals.least, others, x)
            case "max":
                return reals.negate(reduce(reals.least, map(reals.negate, (x, *others))))
            case "factorial":
                return gamma.factorial(reals, x)
            case "binomial":
                return gamma.binomial(reals, x, *others)
        raise ValueError(f"a tree has no function called {name!r}")

    def _ratio(self, name: str, cos: Value, sin: Value) -> Value:
        if name in ("sin", "cos"):
            return sin if name == "sin" else cos
        ratios = {"tan": (sin, cos), "cot": (cos, sin), "sec": (ONE, cos), "csc": (ONE, sin)}
        return self.numbers.divide(*ratios[name])

    def _cos_sin(self, z: Value) -> tuple[Value, Value]:
        if not isinstance(z, Complex):
            return self.reals.cos_sin(z)
        cosh, sinh = self._cosh_sinh(self.numbers.multiply(UNIT, z))
        return cosh, self.numbers.divide(sinh, UNIT)

    def _cosh_sinh(self, z: Value) -> tuple[Value, Value]:
        numbers = self.numbers
        growing = numbers.exp(z)
        fading = numbers.divide(ONE, growing)
        cosh = numbers.multiply(HALF, numbers.add(growing, fading))
        return cosh, numbers.multiply(HALF, numbers.subtract(growing, fading))

    def _inverse(self, name: str, z: Value) -> Value:
        numbers = self.numbers
        if name in ("arcsec", "arccsc"):
            z = numbers.divide(ONE, z)
        if name == "arccot" and (isinstance(z, Complex) or sign(z) not in (0, 1)):
            raise Doubt("books differ on the arccot of a number that is not positive")
        angle = self._arctan(z) if name in ("arctan", "arccot") else self._arcsin(z)
        if name in ("arccos", "arcsec", "arccot"):
            return numbers.subtract(self.reals.multiply(HALF, self.reals.pi()), angle)
        return angle

    def _arctan(self, z: Value) -> Value:
        numbers = self.numbers
        if not isinstance(z, Complex):
            return self.reals.arctan(z)
        # arctan z = i/2 (ln(1 - iz) - ln(1 + iz))
        turned = numbers.multiply(UNIT, z)
        logs = numbers.subtract(
            numbers.ln(numbers.subtract(ONE, turned)), numbers.ln(numbers.add(ONE, turned))
        )
        return numbers.multiply(numbers.multiply(HALF, UNIT), logs)

    def _arcsin(self, z: Value) -> Value:
        numbers = self.numbers
        cosine = numbers.power(numbers.subtract(ONE, numbers.power(z, TWO)), HALF)
        # arcsin z = 2 arctan(z / (1 + sqrt(1 - z^2)))
        return numbers.multiply(TWO, self._arctan(numbers.divide(z, numbers.add(ONE, cosine))))


def _chosen(name: str, arguments: list[Value], result: Value) -> set[object]:
    """The formulas that a switch took. Where two of them meet, as in max(0, 0) or |0|, it took neither."""
    if name in ("min", "max"):
        return {arguments.index(result)} if arguments.count(result) == 1 else set()
    if name != "abs":
        return {result}
    # The size of a complex value has one formula.
    if isinstance(arguments[0], Complex):
        return {1, -1}
    side = sign(arguments[0])
    return {side} if side else set()


def _real(z: Value) -> Real:
    if isinstance(z, Complex):
        raise Doubt("a function of real numbers is applied to what may be complex")
    return z
