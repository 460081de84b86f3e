"""Each bound holds at its value and refuses one past it. Costly answers end with no wrong verdict."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

from instrument.answers import maths
from instrument.answers.maths import bounds
from instrument.answers.maths.allowance import Allowance, Exhausted
from instrument.answers.maths.normal_form import Normaliser
from instrument.answers.maths.polynomials import Kind
from instrument.answers.maths.radicals import prime_powers
from instrument.answers.maths.trees import number
from tests.answers.maths.test_pairs import PAIRS, compared

# A text that has a given amount of what each bound counts.
OF_SIZE = {
    "CHARACTERS": lambda size: "1".rjust(size),
    "TOKENS": lambda size: "-" * (size - 1) + "1",
    "DEPTH": lambda size: "(" * size + "1" + ")" * size,
    "EXPRESSION_DEPTH": lambda size: r"\sin" * 32 + "(" + r"\cos" * (size - 33) + " 1)",
    "DIGITS": lambda size: "7" * size,
    "PLUS_MINUS_SIGNS": lambda size: "1" + " ± 2" * size,
    "UNIT_WORDS": lambda size: "5" + " eggs" * size,
    "UNIT_POWER": lambda size: "5 cm^3 cubed" if size == 9 else "5 cm^5 squared",
}


@pytest.mark.parametrize("name", OF_SIZE)
def test_a_bound_on_reading(name):
    bound = getattr(bounds, name)
    assert maths.reading_of(OF_SIZE[name](bound)) is not None
    assert maths.reading_of(OF_SIZE[name](bound + 1)) is None
    assert compared("3", OF_SIZE[name](bound + 1)).decision == "inconclusive"


def test_the_bound_on_bits():
    def written_out(exponent):
        return Normaliser(Allowance()).form(("power", number(2), number(exponent))).rational

    assert written_out(bounds.BITS) == 2**bounds.BITS
    assert written_out(bounds.BITS + 1) is None


def test_the_bound_on_bits_holds_where_two_factors_share_a_prime():
    def written_out(halves):
        """2√2 to a power that fits each factor alone."""
        base = ("power", number(8), number(Fraction(1, 2)))
        return Normaliser(Allowance()).form(("power", base, number(Fraction(halves, 2))))

    halves = 4 * bounds.BITS // 3
    assert written_out(halves).only_term[1] == 2 ** (bounds.BITS - 1)
    with pytest.raises(Exhausted):
        written_out(halves + 2)


def test_the_bound_on_trial_divisors():
    below, above, higher = 997, 1009, 1013
    assert below < bounds.TRIAL_DIVISORS < above
    split, whole = (prime_powers(Fraction(prime * higher), Allowance()) for prime in (below, above))
    assert split == [((Kind.PRIME, below), 1), ((Kind.PRIME, higher), 1)]
    assert whole == [((Kind.UNFACTORED, above * higher), 1)]
    assert compared(rf"\sqrt{{{above**2 * higher}}}", rf"{above}\sqrt{{{higher}}}").is_equal


@pytest.mark.parametrize(("past", "decision"), [(0, "supported"), (1, "inconclusive")])
def test_the_bound_on_a_period(past, decision):
    period = bounds.PERIOD + past
    floor, ceiling = rf"\lfloor n/{period} \rfloor", rf"\lceil (n - {period - 1})/{period} \rceil"
    assert compared(floor, ceiling).decision == decision


def test_the_bound_on_steps():
    allowance = Allowance()
    allowance.spend(bounds.STEPS)
    with pytest.raises(Exhausted):
        allowance.spend(1)


def listed(template, numbers):
    return ", ".join(template.replace("#", str(each)) for each in numbers)


COSTLY = {
    "a tower": ("3", "9^{" * 15 + "9" + "}" * 15),
    "a huge power": (r"\sqrt2", "9^{9^9}"),
    "a tiny power": ("0.5", "9^{-9^9}"),
    "factorials": ("3", "+".join(f"{n}!" for n in range(4800, 5000))),
    "factorials of factorials": ("3", "((9!)!)!"),
    "binomials": ("3", "+".join(f"binomial({n},4000)" for n in range(8000, 8120))),
    "a trinomial": ("(a+b+c)^{400}", "(a+b+c)^{400} + 1"),
    "a sum to a vast power": ("x", "(x+1)^{10^{3000}}"),
    "a large radicand": ("3", rf"\sqrt{{{'7' * 3990}}}"),
    "large radicands": ("3", "+".join(rf"\sqrt{{3^{{30000}}+{n}}}" for n in range(80))),
    "a smooth radicand": ("3", r"\sqrt{5000!}"),
    "a radicand of one prime": ("3", r"\sqrt{2^{65000}}"),
    "large exponents": ("x", "(" * 20 + "x" + ")^{3^{20000}}" * 20),
    "large fractions": ("3", "+".join(rf"{n}^{{-900}}" for n in range(101, 240))),
    "opaque calls of large numbers": ("3", "+".join([r"\sin(7^{9000})"] * 100)),
    "a list that is not smooth": (listed("|x-#|", range(160)), listed("|#-x|", range(160, 0, -1))),
    "a list of floors": (listed("⌊n/#⌋", range(2, 120)), listed("⌊(n+1)/#⌋", range(2, 99))),
    "a long list": (listed("#", range(499)), listed("#", range(499, 0, -1))),
    "a long union": ("x > 0", " ∪ ".join(f"(√{n}, {n})" for n in range(2, 140))),
    "nested functions": ("x", (r"\sin" * 30 + "(") * 28 + "x" + ")" * 28),
    "nested fractions": ("x", r"\frac{1}{x+" * 20 + "1" + "}" * 20),
    "nested brackets": ("3", "(" * 499 + "1" + ")" * 499),
    "signs in nested sets": ("3", r"\{±1±2±" * 2 + r"\{±1,±" * 14 + "3" + r"\}" * 16),
    "signs on sets": ("3", r"\{(±1,±2,±3," * 8 + "1." + "3" * 3900 + r")\}" * 8),
    "a scaled matrix": ("3", "x*" * 240 + r"\begin{pmatrix}" + "&".join("1" * 240) + r"\end{pmatrix}"),
    "many names": ("3", "x=" * 240 + "+".join("y" * 240)),
    "many letters": ("x", "+".join(f"|x_{{{n}}}|" for n in range(190))),
    "many units": ("3", "5 m " * 499),
    "commas": ("3", "," * 5000),
    "digits and letters": ("3", "1A" * 2500),
    "a long argument": ("3", f"f({'1' * 3990}_{{16}}) = 4"),
}


@pytest.mark.parametrize("name", COSTLY)
@pytest.mark.parametrize("tolerance", [None, Fraction(1, 10**9)])
def test_a_costly_wrong_answer_ends_unsupported(name, tolerance):
    found = compared(*COSTLY[name], tolerance=tolerance)
    assert not found.is_equal and not found.own_fault


def test_threads_change_no_comparison():
    keys, _, answers = zip(*PAIRS, strict=True)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(compared, keys, answers)) == list(map(compared, keys, answers))
