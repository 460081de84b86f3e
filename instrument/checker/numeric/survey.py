"""What two trees hold, as far as it bears on where their variables must be tried."""

from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Any

Tree = tuple[Any, ...]

_SMOOTH_CALLS = {
    "exp",
    "sin",
    "cos",
    "tan",
    "cot",
    "sec",
    "csc",
    "sinh",
    "cosh",
    "tanh",
    "factorial",
    "binomial",
}
# The calls that choose among formulas.
SWITCHES = {"abs", "min", "max", "floor", "ceil"}


@dataclass
class Survey:
    """What the trees hold. An unknown function f counts as a variable called `f()`, which sets its height."""

    names: set[str] = field(default_factory=set)
    # The largest parts that have no variable, such as the 10^9 of min(x, 10^9).
    constants: list[Tree] = field(default_factory=list)
    # The calls of SWITCHES that vary.
    switches: list[Tree] = field(default_factory=list)
    nodes: int = 0
    has_variable: bool = False
    has_i: bool = False
    # Whether each tree follows one analytic formula wherever it is defined.
    smooth: bool = True
    # The logarithms that vary, and the sums and calls that hold one. These may first reach 0 at a huge value.
    logarithms: int = 0
    slow_parts: int = 0
    # Whether a formula may change out there, as that of sqrt((ln x - 100)^2) does at e^100.
    changes_far_out: bool = False

    def read(self, tree: Tree) -> bool:
        """Take in a tree, and say whether it varies."""
        self.nodes += 1
        kind = tree[0]
        if kind in ("number", "constant"):
            self.has_i |= tree[1] == "i"
            return False
        if kind == "variable":
            self.names.add(tree[1])
            self.has_variable = True
            return True
        children = tree[2:] if kind in ("call", "unknown") else tree[1:]
        logarithms, slow_parts = self.logarithms, self.slow_parts
        constants = list(filterfalse(self.read, children))
        if kind == "unknown":
            self.names.add(f"{tree[1]}()")
        elif len(constants) == len(children):
            return False
        self.constants += constants
        if not _is_smooth(tree):
            self.smooth = False
            self.changes_far_out |= self.slow_parts > slow_parts
        if kind in ("sum", "call") and self.logarithms > logarithms:
            self.slow_parts += 1
        if kind == "call" and tree[1] in ("ln", "log"):
            self.logarithms += 1
        if kind == "call" and tree[1] in SWITCHES:
            self.switches.append(tree)
        return True


def _is_smooth(tree: Tree) -> bool:
    match tree:
        case ("power", ("constant", _), _):
            return True
        case ("power", ("number", base), _):
            return bool(base > 0)
        case ("power", ("quotient", ("number", top), ("number", bottom)), _):
            return top > 0 and bool(bottom > 0)
        case ("power", _, ("number", exponent) | ("negative", ("number", exponent))):
            return bool(exponent.denominator == 1)
        case ("call", name, *_):
            return name in _SMOOTH_CALLS
    return tree[0] not in ("power", "root")


def never_negative(tree: Tree, whole: bool) -> bool:
    """Whether the form of a tree shows it, given that its parts are real."""
    match tree:
        case ("number", number):
            return bool(number >= 0)
        case ("constant", name):
            return bool(name != "i")
        case ("variable", _):
            return whole
        case ("sum" | "product" | "quotient", *operands):
            return all(never_negative(operand, whole) for operand in operands)
        case ("power", _, ("number", exponent)) if exponent.numerator % 2 == 0:
            return True
        case ("power" | "root", base, _):
            return never_negative(base, whole)
    return tree[0] == "call" and tree[1] in ("abs", "exp", "cosh")
