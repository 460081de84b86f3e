"""The exact path by itself. Through a comparison, evaluation would cover for a rule that it had lost."""

from fractions import Fraction

import pytest

from instrument.answers.maths import bounds, polynomials
from instrument.answers.maths.allowance import Allowance
from instrument.answers.maths.answer_reader import read, scan
from instrument.answers.maths.forms import Undefined
from instrument.answers.maths.normal_form import Normaliser
from instrument.answers.maths.polynomials import Kind
from instrument.answers.maths.radicals import prime_powers
from instrument.answers.maths.two_paths import TwoPaths


def tree(text):
    return read(scan(text, Allowance()), Allowance(), set("abkmnxy")).shape.tree


def proved(pair, **options):
    return Normaliser(Allowance(), **options).are_equal(*map(tree, pair.split("  ~  ")))


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


EQUAL = r"""
    i^2  ~  -1
    i^7  ~  -i
    0^0  ~  1
    0^{1/2}  ~  0
    0^3  ~  0
    (x+1)^0  ~  1
    (x+1)^{-1}  ~  \frac{1}{x+1}
    (x+1)^{-2}  ~  \frac{1}{x^2+2x+1}
    \frac{1}{2x+4}  ~  \frac{0.5}{x+2}
    -\frac{1}{x+1}  ~  \frac{1}{-x-1}
    \frac{1}{x+1} + \frac{1}{x-1}  ~  \frac{2x}{x^2-1}
    \frac{1}{x+1} + 1  ~  \frac{x+2}{x+1}
    \sin\frac{0}{x+1}  ~  0
    \sin\frac{2x+2}{x+1}  ~  \sin 2
    \sin\frac{2}{2x+2}  ~  \sin\frac{1}{x+1}
    \sin\frac{x^2}{2x}  ~  \sin\frac{x}{2}
    \sqrt{1/2}  ~  \frac{\sqrt2}{2}
    \sqrt{4/9}  ~  2/3
    \sqrt{-1/4}  ~  i/2
    (-4)^{3/2}  ~  -8i
    \sqrt[3]{-27}  ~  -3
    (-8)^{2/3}  ~  4
    \sqrt[5]{-32}  ~  -2
    \sqrt[4]{16}  ~  2
    \sqrt[6]{64}  ~  2
    \sqrt{\pi^2}  ~  \pi
    \sqrt{\sqrt2}  ~  2^{1/4}
    \sqrt{1009^4}  ~  1009^2
    \sqrt{1009^2 \cdot 4}  ~  2018
    x^{3/2}  ~  (\sqrt x)^3
    \exp(2)  ~  e^2
    \exp(x)  ~  e^x
    2^{n+1}  ~  2 \cdot 2^n
    4^n  ~  2^{2n}
    6^{x+y}  ~  2^x 3^x 2^y 3^y
    (1/2)^n  ~  2^{-n}
    1^x  ~  1
    \ln e  ~  1
    \ln 1  ~  0
    \ln(12e^2)  ~  2 + 2\ln 2 + \ln 3
    \ln\frac12  ~  -\ln 2
    \log_4 8  ~  3/2
    \sin 0  ~  0
    \sin\frac{\pi}{2}  ~  1
    \sin\frac{3\pi}{2}  ~  -1
    \cos 0  ~  1
    \cos\pi  ~  -1
    \sin 2\pi  ~  0
    |0|  ~  0
    |1/2|  ~  1/2
    |-\sqrt2\pi|  ~  \sqrt2\pi
    |2-2x|  ~  2|x-1|
    |x/2|  ~  |x|/2
    \lfloor -7/2 \rfloor  ~  -4
    \lceil 7/2 \rceil  ~  4
    \lfloor x + 3/2 \rfloor  ~  1 + \lfloor x + 1/2 \rfloor
    0!  ~  1
    5!  ~  120
    \binom{5}{0}  ~  1
    \binom{3}{5}  ~  0
    \binom{60}{30}  ~  118264581564861424
    \binom{10^{1000}}{10^{1000}-1}  ~  10^{1000}
    \binom{-2}{3}  ~  -4
    \binom{1/2}{2}  ~  -1/8
    \binom{n}{2}  ~  n(n-1)/2
    \binom{-1}{20}  ~  1
    \min(2, 3)  ~  2
    \max(2, 3)  ~  3
    f(x+x)  ~  f(2x)
"""
DIFFERENT = r"""
    \sqrt2 + \sqrt3  ~  \sqrt5
    \pi  ~  22/7
    e  ~  x
    i  ~  1
    \sqrt{999983}  ~  1000
    \frac{1}{x+1}  ~  \frac{1}{x+2}
"""
# The two sides differ, or are not known to agree, in something that has no rule. No name may confuse them.
UNDECIDED = r"""
    \pi  ~  e
    \sqrt{1009 \cdot 1013}  ~  1011
    f(x)  ~  g(x)
    f(x)  ~  f(y)
    f(x, y)  ~  f(y, x)
    \sin x  ~  \cos x
    \sin x  ~  \sin y
    \sin\sqrt2  ~  \sin\sqrt3
    \sin\frac{1}{x+1}  ~  \sin\frac{1}{x+2}
    \sin\sqrt{3^{9100}+2}  ~  \sin 2
    \sin\frac{\pi}{6}  ~  0
    \sin\frac{\pi}{4}  ~  1
    \sin\frac{\pi}{x+1}  ~  0
    \sqrt{x}  ~  \sqrt{y}
    \sqrt{x}  ~  \sqrt[3]{x}
    \sqrt{x^2}  ~  x
    \sqrt[4]{-16}  ~  -2
    \sqrt[6]{-64}  ~  -2
    x^y  ~  x^a
    x^y  ~  a^y
    x^2 \cdot \sqrt{x}  ~  x^2 \cdot x^y
    (x+1)^y  ~  (x+2)^y
    2^x  ~  3^x
    2^x  ~  2^y
    2^{1/(x+1)}  ~  2
    (-2)^x  ~  2^x
    (-1)^{2n}  ~  1
    3^{10^6}  ~  5^{10^6}
    (\sqrt3)^{10^6}  ~  (\sqrt5)^{10^6}
    \ln x  ~  \ln y
    \ln 2  ~  \ln 3
    \ln(-2)  ~  \ln 2
    \ln x  ~  |x|
    |x|  ~  x
    |x|  ~  \lfloor x \rfloor
    |1 - \sqrt2|  ~  1 - \sqrt2
    \lfloor n \rfloor  ~  n
    \lfloor \frac{1}{x+1} \rfloor  ~  \lfloor \frac{1}{x+2} \rfloor
    \lfloor \frac{1}{x+1} \rfloor  ~  1 + \lfloor \frac{-x}{x+1} \rfloor + \sin x
    (1/2)!  ~  1
    (-1)!  ~  1
    \binom{n}{k}  ~  \binom{k}{n}
    \binom{5}{1/2}  ~  1
    \binom{-1}{21}  ~  -1
    \min(2, x)  ~  2
"""


@pytest.mark.parametrize("pair", lines(EQUAL))
def test_forms_prove_equality(pair):
    assert proved(pair) is True


@pytest.mark.parametrize("pair", lines(DIFFERENT))
def test_forms_prove_a_difference(pair):
    assert proved(pair) is False


@pytest.mark.parametrize("pair", lines(UNDECIDED))
def test_forms_prove_nothing(pair):
    assert proved(pair) is None


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("(-1)^{2n+1}  ~  -1", True),
        ("(-1)^{2n}  ~  1", True),
        (r"\lfloor 2n^2 + 3/2 \rfloor  ~  2n^2 + 1", True),
        ("(-1)^n  ~  1", None),
        ("(-1)^{2n+1/2}  ~  1", None),
        ("(-2)^{2n}  ~  1", None),
        (r"\lfloor n/2 \rfloor  ~  n/2", None),
        (r"\lfloor 1/n \rfloor  ~  1/n", None),
        (r"\lfloor \pi \rfloor  ~  \pi", None),
        (r"\lfloor \frac{n}{n+1} \rfloor  ~  n", None),
    ],
)
def test_forms_of_whole_numbers(pair, expected):
    assert proved(pair, whole=True) is expected


@pytest.mark.parametrize("text", ["1/(x-x)", "0^{-1/2}", r"\sqrt[0]{2}", r"\log_1 2"])
def test_dividing_by_zero(text):
    with pytest.raises(Undefined):
        Normaliser(Allowance()).form(tree(text))


@pytest.mark.parametrize(
    ("text", "degree"),
    [("x-x", 0), (r"\pi^2", 0), ("x^2 y + x", 3), ("1/x", None), ("1/(x+1)", None), (r"\sin x", None)],
)
def test_a_degree(text, degree):
    assert Normaliser(Allowance()).form(tree(text)).degree == degree


@pytest.mark.parametrize(
    ("value", "powers"),
    [
        ("1", {}),
        ("4/45", {2: 2, 3: -2, 5: -1}),
        ("49", {7: 2}),
        (str(997**3), {997: 3}),
        (str(1009**4), {1009: 4}),
        ("999983", {999983: 1}),
    ],
)
def test_prime_powers(value, powers):
    assert dict(prime_powers(Fraction(value), Allowance())) == {(Kind.PRIME, p): n for p, n in powers.items()}


def test_a_root_of_a_long_number_fits_where_the_number_would_not():
    long = Fraction(2**bounds.BITS + 1)
    assert polynomials.fits(long, Fraction(1, 2))
    assert not polynomials.fits(long, 1)


class Tally(Allowance):
    spent = 0

    def spend(self, steps):
        self.spent += steps


# A verdict at the bound on steps depends on these prices, so a change to one can change stored verdicts.
STEPS = {
    "(x+y)(x-y)": 26,
    "(x+y+1)^5+1": 412,
    "1/(x+1)+1/(x+1)": 43,
    "1/(2x)": 11,
    "6^{x+y}": 33,
    "3^{9000}": 122,
    "(2/3)^{3000}": 51,
    "x^{3^{3000}}": 45,
    r"\sqrt{12}": 8,
    r"\sqrt{2^{2047}+1}": 48,
    r"\binom{200}{160}": 14,
    r"\binom{9}{0}": 4,
}


@pytest.mark.parametrize("text", STEPS)
def test_the_price_of_a_form(text):
    tally = Tally()
    Normaliser(tally).form(tree(text))
    assert (tally.spent, type(tally.spent)) == (STEPS[text], int)


@pytest.mark.parametrize(("answer", "steps"), [("2", 1), ("x + y + 2", 23), ("(x + 1)(y + 1) + 2", 26)])
def test_a_comparison_is_priced_by_its_size_apart_from_its_forms(answer, steps):
    tally = Tally()
    assert TwoPaths(tally).compare(tree("1"), tree(answer)).differs
    assert (tally.spent, type(tally.spent)) == (steps, int)
