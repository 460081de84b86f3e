"""The numeric path against an oracle, at its bounds, and in threads."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache

import mpmath
import pytest
import sympy

from instrument.checker.numeric.allowance import Allowance, Doubt, Undefined
from instrument.checker.numeric.complexes import Complexes, parts
from instrument.checker.numeric.points import Point
from instrument.checker.numeric.reals import Reals
from instrument.checker.numeric.trees import Evaluation
from instrument.checker.values import Agreement, Evaluator
from tests.checker.trees import tree

ORACLE = mpmath.mp.clone()
ORACLE.prec = 1500
CALLS = ["abs", "ln", "exp", "sqrt", "factorial", "floor", "ceil", "sinh", "cosh", "tanh", "arctan"]
CALLS += ["sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arcsec", "arccsc"]
NAMES = {name: getattr(ORACLE, name.replace("arc", "a"), abs) for name in CALLS}
NAMES |= {"pi": ORACLE.pi, "e": ORACLE.e, "i": ORACLE.j, "N": ORACLE.mpf, "binomial": ORACLE.binomial}


def random_text(rng, depth, leaves):
    """Whole numbers are marked `N(7)`, for the oracle."""
    if depth == 0:
        return rng.choice([*leaves, f"N({rng.randint(1, 9)})", f"(N({rng.randint(-30, 30)})/N(7))"])
    a, b = random_text(rng, depth - 1, leaves), random_text(rng, rng.randrange(depth), leaves)
    if rng.random() < 0.5:
        return f"{rng.choice(CALLS)}({a})"
    forms = [f"({a}+{b})", f"({a}-{b})", f"({a}*{b})", f"({a}/{b})", f"(abs({a})**{b})", f"({a}**N(3))"]
    return rng.choice([*forms, f"binomial({a},{b})"])


def random_texts(count, leaves):
    rng = random.Random(count)
    return [random_text(rng, rng.randint(1, 3), leaves) for _ in range(count)]


def unmarked(text):
    return tree(text.replace("N(", "("))


@pytest.mark.parametrize("precision", [64, 352])
def test_bounds_hold_the_value_found_at_a_far_higher_precision(precision):
    checked = 0
    for text in random_texts(400 + precision // 64, ["pi", "e", "i"]):
        reals = Reals(precision, Allowance())
        try:
            value = Evaluation(Complexes(reals, real_only=False), Point({}), {}).value(unmarked(text))
        except (Doubt, Undefined):
            continue
        true = ORACLE.mpc(eval(text, dict(NAMES)))
        slack = ORACLE.ldexp(1 + abs(true), -700)
        for part, expected in zip(parts(value), (true.real, true.imag), strict=True):
            low, high = map(ORACLE.make_mpf, reals.interval(part))
            assert low - slack <= expected <= high + slack, text
        checked += 1
    assert checked > 300


def test_an_expression_never_differs_from_itself_nor_agrees_with_a_changed_copy():
    rng, agreed = random.Random(1), 0
    for text in random_texts(100, ["pi", "x", "x", "y"]):
        original = unmarked(text)
        rearranged = ("quotient", ("sum", original, original, original), tree("3"))
        changed = ("sum", original, tree(f"10^-{rng.choice([1, 30, 200, 5000, 10**6])}"))
        same = Evaluator(text.encode()).compare(original, rearranged).agreement
        assert same is not Agreement.DIFFER, text
        assert Evaluator(text.encode()).compare(original, changed).agreement is not Agreement.AGREE, text
        agreed += same is Agreement.AGREE
    assert agreed > 70


@pytest.mark.parametrize("text", ["(x+2*y-3)^4", "sin(3*x+y)", "cos(5*x)", "(x^2-1)/(x-1)+1/y", "tanh(x+y)"])
def test_sympy_s_expansions_agree(text):
    expanded = str(sympy.expand(sympy.sympify(text), trig=True))
    assert Evaluator(b"").compare(tree(text), tree(expanded)).agreement is Agreement.AGREE


@pytest.mark.parametrize(
    "text", ["pi*10^50", "-sqrt(2)/10^50", "e^(pi*sqrt(163))-640320^3-744", "1-cos(10^-90)"]
)
def test_an_enclosure_is_tight_and_holds_the_value(text):
    low, high = Evaluator(b"").enclose(tree(text))
    true = sympy.sympify(text, {"e": sympy.E}).evalf(1300, maxn=3000)
    assert sympy.Rational(low) < true < sympy.Rational(high)
    assert high - low < abs(low) / 2**100


def test_a_rational_is_enclosed_exactly():
    assert Evaluator(b"").enclose(tree("sqrt(4/9)+log(2, 8)")) == (Fraction(11, 3), Fraction(11, 3))


@pytest.mark.parametrize("text", ["x", "f(1)", "sqrt(-1)", "1/0", "9^9^9", "9^-9^9", "9^9^9^9", "tan(pi/2)"])
def test_what_is_no_real_constant_of_sane_size_has_no_enclosure(text):
    assert Evaluator(b"").enclose(tree(text)) is None


def test_all_calls_share_one_allowance():
    evaluator, pair = Evaluator(b""), (tree("sin(2*x)"), tree("2*sin(x)*cos(x)"))
    agreements = [evaluator.compare(*pair).agreement for _ in range(100)]
    assert agreements[:20] == [Agreement.AGREE] * 20
    assert agreements[-1] is Agreement.UNDECIDED
    assert evaluator.enclose(tree("1")) is None


@cache
def long_fractions():
    return [Fraction(10**3999 + n, 7**4000) for n in range(600)]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("name", [name for name in CALLS if name != "sqrt"])
def test_the_deepest_and_widest_trees_end_without_agreement(name, whole):
    deep = tree("x+1/3")
    for _ in range(98):
        deep = ("call", name, deep)
    wide = ("sum", *(("call", name, ("number", each)) for each in long_fractions()))
    for large in (deep, wide):
        outcome = Evaluator(b"").compare(large, ("sum", large, tree("10^-5000")), whole=whole)
        assert outcome.agreement is not Agreement.AGREE


def test_threads_and_mpmath_s_global_precision_change_nothing():
    def outcome(text):
        return Evaluator(b"").compare(unmarked(text), unmarked(f"({text}*3)/3"))

    texts, interval = random_texts(40, ["pi", "x"]), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with mpmath.workprec(5), ThreadPoolExecutor(4) as pool:
            threaded = list(pool.map(outcome, texts))
    finally:
        sys.setswitchinterval(interval)
    assert threaded == list(map(outcome, texts))
