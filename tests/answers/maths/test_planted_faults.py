"""A fault planted in either path is caught by the other, and gives no verdict."""

from fractions import Fraction

import pytest

from instrument.answers import maths
from instrument.answers.maths import forms, normal_form, polynomials
from instrument.answers.maths.normal_form import Normaliser
from instrument.checker.numeric import gamma
from instrument.checker.numeric.complexes import Complexes
from instrument.checker.numeric.reals import Reals
from instrument.checker.numeric.trees import Evaluation

PAIRS = [
    (r"4\sqrt7", r"\sqrt{112}"),
    (r"\sqrt8", r"\sqrt2"),
    (r"\sqrt[3]{-8}", "-2"),
    (r"\frac{1}{\sqrt2 + 1}", r"\sqrt2 - 1"),
    (r"\sqrt{3 + 2\sqrt2}", r"1 + \sqrt2"),
    ("(x+1)^2", "x^2 + 2x + 1"),
    ("(x+1)^2", "x^2 + 1"),
    ("x - y", "y - x"),
    ("x - y", "x + y"),
    (r"\frac{x}{y}", "xy"),
    (r"\frac{x^2-1}{x-1}", "x + 1"),
    ("(1+i)^2", "2i"),
    ("2^{n+1}", r"2 \cdot 2^n"),
    ("2^{100}", "2^{100} + 1"),
    ("2^{100}", str(2**100)),
    (r"\ln 12", r"2\ln 2 + \ln 3"),
    (r"\log_2 8", "3"),
    (r"\sin x", r"\cos x"),
    (r"\sin^2 x + \cos^2 x", "1"),
    ("|-3|", "3"),
    ("|x - 2|", "x - 2"),
    (r"\lfloor -3.5 \rfloor", "-4"),
    ("5!", "120"),
    (r"\binom{6}{2}", "15"),
    (r"2\pi", r"\pi + \pi"),
]

# Where the fault goes, and what stands there in place of the real function, which it is given first.
IN_THE_EXACT_PATH = {
    "a sign is lost": (normal_form, "negated", lambda real, form: form),
    "division multiplies": (Normaliser, "inverse", lambda real, self, form: form),
    "a power is one too high": (Normaliser, "whole_power", lambda real, self, b, n: real(self, b, n + 1)),
    "a sum drops a term": (polynomials, "add", lambda real, left, right, allowance: left or right),
    "a power is rounded": (polynomials, "raised", lambda real, b, n: real(b, n) + (n > 60)),
    "a prime counts once": (normal_form, "prime_powers", lambda real, *a: [(p, 1) for p, _ in real(*a)]),
    "all functions are one": (forms, "opaque_atom", lambda real, name, *each: real("f", *each)),
    "all atoms are independent": (polynomials, "is_surely_not_zero", lambda real, polynomial: True),
    "bars are dropped": (Normaliser, "_absolute", lambda real, self, form: form),
    "a floor cuts short": (normal_form, "floor", lambda real, value: int(value)),
    "a factorial is one short": (normal_form, "factorial", lambda real, n: real(n - 1)),
    "a binomial is one off": (normal_form, "comb", lambda real, n, k: real(n, k + 1)),
    "everything is equal": (Normaliser, "are_equal", lambda real, *arguments: True),
    "nothing is equal": (Normaliser, "are_equal", lambda real, *arguments: False),
}
IN_THE_NUMERIC_PATH = {
    "a sign is lost": (Complexes, "negate", lambda real, self, z: z),
    "division multiplies": (Complexes, "divide", lambda real, self, z, w: self.multiply(z, w)),
    "a product adds": (Complexes, "multiply", lambda real, self, z, w: self.add(z, w)),
    "a root is a cube root": (Complexes, "_root", lambda real, self, x, index: real(self, x, 3)),
    "a power is one too high": (Complexes, "_whole_power", lambda real, self, b, n: real(self, b, n + 1)),
    "a logarithm is upside down": (Complexes, "log", lambda real, self, base, z: real(self, z, base)),
    "bars are dropped": (Complexes, "absolute", lambda real, self, z: z),
    "a floor is one high": (Reals, "floor", lambda real, self, x: real(self, x) + 1),
    "a factorial is one short": (gamma, "factorial", lambda real, reals, x: real(reals, x - 1)),
    "every value is one": (Evaluation, "value", lambda real, self, tree: Fraction(1)),
}


def comparisons():
    return [maths.Comparer(key).against(answer) for key, answer in PAIRS]


def plant(monkeypatch, owner, name, faulty):
    real = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: faulty(real, *arguments))


@pytest.mark.parametrize("fault", IN_THE_EXACT_PATH)
def test_a_fault_in_the_exact_path_is_caught(fault, monkeypatch):
    sound = comparisons()
    assert "inconclusive" not in [each.decision for each in sound]
    plant(monkeypatch, *IN_THE_EXACT_PATH[fault])
    faulty = comparisons()
    assert any(each.own_fault for each in faulty)
    for pair, before, after in zip(PAIRS, sound, faulty, strict=True):
        assert after.decision in (before.decision, "inconclusive"), pair


@pytest.mark.parametrize("fault", IN_THE_NUMERIC_PATH)
def test_a_fault_in_the_numeric_path_is_caught(fault, monkeypatch):
    """A verdict whose basis is `numeric` rests on that path alone, so only the others are protected."""
    sound = comparisons()
    plant(monkeypatch, *IN_THE_NUMERIC_PATH[fault])
    faulty = comparisons()
    assert any(each.own_fault for each in faulty)
    for pair, before, after in zip(PAIRS, sound, faulty, strict=True):
        if before.basis == "exact":
            assert after.decision in (before.decision, "inconclusive"), pair
