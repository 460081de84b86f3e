"""A parse tree to a shape. Each method is named after the grammar's rule."""

from collections.abc import Callable, Sequence

from instrument.answers.maths import atoms, bounds, trees, units
from instrument.answers.maths.allowance import Allowance, Unreadable
from instrument.answers.maths.combining import (
    added,
    multiplied,
    negated,
    percentage_of,
    scalar,
    tree_of,
    with_unit,
)
from instrument.answers.maths.factors import Factor, Function, Suffix, side_by_side
from instrument.answers.maths.nodes import (
    Node,
    ends_in_bare_argument,
    form_of,
    is_call,
    is_mixed_number,
    is_numeral,
    whole_parts,
)
from instrument.answers.maths.plus_minus import Signs
from instrument.answers.maths.shapes import (
    Bracketed,
    Listing,
    Matrix,
    Named,
    Ratio,
    Scalar,
    SetOperation,
    Shape,
)
from instrument.answers.maths.statements import check_set_builder, listing, statement
from instrument.answers.maths.times import time_of_day

_DIGITS_A_STEP = 16
_SIGNS_AFTER: dict[str, Suffix] = {"BANG": "!", "DEGREE": units.DEGREE, "PERCENT": units.PERCENT}


class Builder:
    """`read_base` reads the subscript of a logarithm."""

    def __init__(self, allowance: Allowance, read_base: Callable[[str], Shape]) -> None:
        self.doubts: list[str] = []
        self._allowance, self._read_base, self._depth = allowance, read_base, 0
        self._signs = Signs()

    def start(self, node: Node) -> Shape:
        return listing(*self._members(node.children[0]))

    def _shape(self, node: Node) -> Shape:
        self._allowance.spend(1)
        if isinstance(node, str):
            self._allowance.spend(len(node) // _DIGITS_A_STEP)
            return atoms.shape_of(node)
        self._depth += 1
        if self._depth > bounds.DEPTH:
            raise Unreadable("it is nested too deeply")
        shape: Shape = getattr(self, f"_{node.data}")(*node.children)
        self._depth -= 1
        return shape

    def _tree(self, node: Node) -> trees.Tree:
        return tree_of(self._shape(node))

    def _members(self, node: Node) -> tuple[list[Shape], frozenset[str]]:
        """The values of a list or a set, in which a ± gives one for each sign."""
        children = node.children if form_of(node) == "listing" else [node]
        return [shape for child in children[::2] for shape in self._with_each_sign(child)], _joiners(children)

    def _with_each_sign(self, node: Node) -> list[Shape]:
        outer, self._signs = self._signs, Signs()
        shapes = [self._shape(node)]
        others = self._signs.other_ways()
        if len(others) > 1:
            self.doubts.append("several ± signs may change together or apart")
        for signs in others:
            self._signs = signs
            shapes.append(self._shape(node))
        self._signs = outer
        return shapes

    def _labelled(self, label: str, value: Node) -> Shape:
        return Named(atoms.without_markup(label).removesuffix("="), self._shape(value))

    def _chain(self, *children: Node) -> Shape:
        return statement(list(map(str, children[1::2])), list(map(self._shape, children[::2])))

    def _region(self, *children: Node) -> Shape:
        operators = set(map(str, children[1::2]))
        if len(operators) > 1:
            raise Unreadable("it mixes operations on sets without brackets")
        return SetOperation(operators.pop(), tuple(map(self._shape, children[::2])))

    def _ratio(self, *children: Node) -> Shape:
        terms = tuple(map(self._term_of_ratio, children[::2]))
        return time_of_day(terms) or Ratio(terms)

    def _term_of_ratio(self, node: Node) -> Scalar:
        """The `10 pm` of `4:10 pm` is no time of its own."""
        return self._with_unit(*node.children) if form_of(node) == "measured" else scalar(self._shape(node))

    def _measured(self, value: Node, words: str) -> Shape:
        measured = self._with_unit(value, words)
        return time_of_day([measured]) or measured

    def _with_unit(self, value: Node, words: str) -> Scalar:
        return with_unit(self._shape(value), units.unit_of(str(words)))

    def _sum(self, first: Node, *rest: Node) -> Shape:
        terms = zip(rest[::2], rest[1::2], strict=True)
        return added(
            self._shape(first), [(self._signs.is_minus(sign), self._shape(term)) for sign, term in terms]
        )

    def _term(self, first: Node, *rest: Node) -> Shape:
        above, below = [self._shape(first)], []
        for operator, operand in zip(rest[::2], rest[1::2], strict=True):
            if operator.type == "TIMES":
                above.append(self._shape(operand))
            elif form_of(operand) == "product" and not is_call(operand) and not is_mixed_number(operand):
                self.doubts.append("in `a/bc`, `c` may stand above the line or below it")
                # 4/3 π r^3 opens with a fraction, and x/2y does not.
                if is_numeral(first) and form_of(operand.children[0]) == "NUMBER":
                    below.append(self._shape(operand.children[0]))
                    above.append(self._product(*operand.children[1:]))
                else:
                    below.append(self._shape(operand))
            else:
                below.append(self._shape(operand))
        if below and ends_in_bare_argument(first) and not ends_in_bare_argument(rest[1]):
            self.doubts.append("in `sin x/2`, the division may belong to the argument")
        return multiplied(list(map(percentage_of, above)) if len(above) > 1 else above, below)

    def _signed(self, *children: Node) -> Shape:
        is_negative = sum(map(self._signs.is_minus, children[:-1])) % 2
        shape = self._shape(children[-1])
        return negated(shape) if is_negative else shape

    def _product(self, *children: Node) -> Shape:
        return side_by_side(list(map(self._as_factor, children)), self.doubts)

    def _factor(self, *children: Node) -> Shape:
        return side_by_side([self._suffixed_factor(*children)], self.doubts)

    def _as_factor(self, node: Node) -> Factor:
        atom, *after = node.children if form_of(node) == "factor" else [node]
        return self._suffixed_factor(atom, *after)

    def _suffixed_factor(self, atom: Node, *after: Node) -> Factor:
        # \log{(x)}^2 is printed as \log(x)^2 is.
        if form_of(atom) == "braced" and form_of(atom.children[1]) == "bracketed":
            atom = atom.children[1]
        form = form_of(atom)
        value: Shape | Function | units.Unit
        if form == "CURRENCY":
            value = units.unit_of(str(atom))
        elif form == "FUNCTION":
            value = Function(atom.removeprefix("\\"))
        elif form == "subscripted" and atom.children[0].type == "FUNCTION":
            name, subscript = atom.children
            value = Function(name.removeprefix("\\"), tree_of(self._read_base(subscript[1:])))
        else:
            value = self._shape(atom)
        suffixes = tuple(_SIGNS_AFTER.get(form_of(each)) or self._tree(each) for each in after)
        return Factor(value, form, suffixes, whole_parts(atom))

    def _power(self, _: str, *children: Node) -> Shape:
        sign = children[0] if form_of(children[0]) == "SIGN" else None
        is_negative = sign is not None and self._signs.is_minus(sign)
        exponent, *higher = (self._tree(child) for child in children if child is not sign)
        tree = ("power", exponent, *higher) if higher else exponent
        return Scalar(trees.negative(tree) if is_negative else tree)

    def _subscripted(self, letter: Node, subscript: str) -> Shape:
        if letter.type == "FUNCTION":
            raise Unreadable("a function stands alone")
        return atoms.subscripted(letter, subscript, self.doubts)

    def _fraction(self, _: str, above: Node, below: Node) -> Shape:
        return multiplied([scalar(self._shape(above))], [self._shape(below)])

    def _binomial(self, _: str, above: Node, below: Node) -> Shape:
        return Scalar(("call", "binomial", self._tree(above), self._tree(below)))

    def _infix(self, _: str, above: Node, word: str, below: Node, __: str) -> Shape:
        return (self._fraction if word == "\\over" else self._binomial)(word, above, below)

    def _root(self, index: str, radicand: Node) -> Shape:
        return Scalar(("root", self._tree(radicand), trees.number(int(index))))

    def _indexed_root(self, _: str, index: Node, __: str, radicand: Node) -> Shape:
        return Scalar(("root", self._tree(radicand), self._tree(index)))

    def _bracketed(self, opening: str, inner: Node, closing: str) -> Shape:
        brackets = f"{opening}{closing}"
        if form_of(inner) == "listing" and not _joiners(inner.children):
            return Bracketed(brackets, tuple(map(self._shape, inner.children[::2])))
        if brackets not in ("()", "[]"):
            raise Unreadable("its brackets do not match")
        return self._shape(inner)

    def _listing(self, *children: Node) -> Shape:
        return listing(list(map(self._shape, children[::2])), _joiners(children))

    def _braced(self, opening: str, inner: Node, closing: str) -> Shape:
        return self._set(opening, inner, closing) if form_of(inner) == "listing" else self._shape(inner)

    def _set(self, *children: Node) -> Shape:
        items = self._members(children[1])[0] if len(children) == 3 else []
        return Listing(tuple(items), is_set=True)

    def _set_builder(self, _: str, head: Node, __: str, condition: Node, ___: str) -> Shape:
        """The head is a variable, perhaps said to be real, so the set is what the condition says of it."""
        conditions = listing(*self._members(condition))
        check_set_builder(self._shape(head), conditions)
        return conditions

    def _fenced(self, opening: str, inner: Node, closing: str) -> Shape:
        if str(opening) != str(closing):
            raise Unreadable("its brackets do not match")
        return Scalar(("call", str(opening), self._tree(inner)))

    def _matrix(self, *children: Node) -> Shape:
        rows = tuple(tuple(scalar(self._shape(cell)) for cell in row.children[::2]) for row in children[1::2])
        if len(set(map(len, rows))) > 1:
            raise Unreadable("the rows of a matrix differ in length")
        return Matrix(rows)


def _joiners(children: Sequence[Node]) -> frozenset[str]:
    return frozenset(joiner.type.lower() for joiner in children[1::2]) - {"comma"}
