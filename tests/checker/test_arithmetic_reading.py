"""What the checker's own reader makes of a text: each sign, each rank, each limit and each refusal."""

import ast
from itertools import product

import pytest

from instrument.checker.arithmetic_reader import read
from instrument.checker.failure import CheckFailure

SIGNS = {
    "add": ["+"],
    "sub": ["-", "\u2212", "\u2010", "\u2011", "\u2012", "\u2013", "\u2014"],
    "mul": ["*", "\u00d7", "\u00b7", "\u22c5", "\u2217"],
    "div": ["/", "\u00f7"],
    "floordiv": ["//"],
    "mod": ["%"],
    "pow": ["**"],
}
UNFINISHED = "the expression lacks its last operand or a closing bracket"
NO_NUMBER = "is not a number or the name of a listed one"


def refusal(text, numbers=None):
    with pytest.raises(CheckFailure) as caught:
        read(text, numbers)
    assert (caught.value.code, caught.value.step) == ("EXPRESSION_SYNTAX", None)
    return caught.value.message


@pytest.mark.parametrize(("op", "sign"), [(op, sign) for op, signs in SIGNS.items() for sign in signs])
def test_each_sign_in_both_forms(op, sign):
    assert read(f"6 {sign} 4", None) == read(f"{sign} 6 4", []) == ([(6, 1), (4, 1)], ((op, 0, 1),))


@pytest.mark.parametrize("sign", SIGNS["sub"])
def test_each_minus_sign_negates(sign):
    assert read(f"{sign}6", None) == ([(6, 1)], (("neg", 0, 0),))


@pytest.mark.parametrize("sign", "+$€£¥")
def test_a_sign_without_effect_goes_only_before_an_operand(sign):
    assert read(f"{sign}6", None) == ([(6, 1)], ())
    assert refusal(f"6{sign}") == (UNFINISHED if sign == "+" else f"{sign!r} is out of place")


@pytest.mark.parametrize("sign", "^xX:&|<>!~@#_'\\{}₹⁄∕―")
def test_other_signs_have_no_meaning(sign):
    assert refusal(f"6 {sign} 4") == refusal(f"{sign} 4") == f"{sign!r} is out of place"
    assert refusal(f"{sign} 6 4", []) == f"{sign!r} {NO_NUMBER}"


def python_order(node, operations):
    """Append the operations of a tree whose three numbers are their own slots, and return its slot."""
    if isinstance(node, ast.Constant):
        return node.value
    parts = [node.operand] if isinstance(node, ast.UnaryOp) else [node.left, node.right]
    slots = [python_order(part, operations) for part in parts]
    name = type(node.op).__name__.lower()
    operations.append(({"mult": "mul", "usub": "neg"}.get(name, name), slots[0], slots[-1]))
    return 2 + len(operations)


@pytest.mark.parametrize(
    "form",
    ["0 {} 1 {} 2", "-0 {} 1 {} 2", "0 {} -1 {} 2", "(0 {} 1) {} 2", "0 {} (1 {} 2)", "-(0 {} 1 {} 2)"],
)
def test_each_pair_of_operators_groups_as_in_python(form):
    for signs in product([signs[0] for signs in SIGNS.values()], repeat=2):
        text, operations = form.format(*signs), []
        python_order(ast.parse(text, mode="eval").body, operations)
        assert read(text, None)[1] == tuple(operations)
        assert read(text.replace("(", "[").replace(")", "]"), None)[1] == tuple(operations)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("007", (7, 1)), ("5.", (5, 1)), ("1.5", (3, 2)), ("2.50", (5, 2)), ("0.0", (0, 1))],
        *[("1,000", (1000, 1)), ("999,000,001", (999_000_001, 1)), ("12,345.5", (24691, 2))],
        *[("3e0", (3, 1)), ("3e-00", (3, 1)), ("3E+02", (300, 1)), ("3e-1", (3, 10)), ("1.25e1", (25, 2))],
        *[("3%", (3, 100)), ("2.5%", (1, 40)), ("3e2%", (3, 1)), ("3e3%", (30, 1))],
    ],
)
def test_each_form_of_a_number(text, value):
    numerator, denominator = value
    assert read(text, None) == read(text, []) == read("number0", [text]) == ([value], ())
    assert read(f"-{text}", []) == read("number0", [f"-{text}"]) == ([(-numerator, denominator)], ())


@pytest.mark.parametrize("space", ["", "  ", "\t", "\u2003"])
def test_a_percent_sign_before_an_operand_is_the_remainder(space):
    assert read(f"7%{space}4", None) == ([(7, 1), (4, 1)], (("mod", 0, 1),))


@pytest.mark.parametrize("space", ["", " " * 100, " " * 101])
def test_a_text_is_read_the_same_each_time_whatever_its_length(space):
    for _ in range(2):
        values, operations = read(f" 1{space}+2 = ", None)
        assert (values, operations) == ([(1, 1), (2, 1)], (("add", 0, 1),))
        values.append((3, 1))


@pytest.mark.parametrize(("length", "kept"), [(100, True), (101, False)])
def test_only_the_order_of_a_short_text_is_kept_in_memory(length, kept):
    first, second = (read(text.ljust(length), None)[1] for text in ("1+2", "3+4"))
    assert first == second
    assert (first is second) == kept


@pytest.mark.parametrize(("count", "kept"), [(2048, True), (2049, False)])
def test_only_so_many_orders_are_kept_in_memory(count, kept):
    texts = [f"{' ' * (n // 50)}1+{' ' * (n % 50)}2" for n in range(count)]
    orders = [read(text, None)[1] for text in texts]
    assert (read(texts[0], None)[1] is orders[0]) == kept


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2", "a number is out of place"),
        ("1,2345", "',' is out of place"),
        ("1\u0663", "'\u0663' is out of place"),
        ("1)", "')' is out of place"),
        ("(1))", "')' is out of place"),
        ("()", "')' is out of place"),
        ("2(3)", "'(' is out of place"),
        ("(2(3))", "'(' is out of place"),
        ("1+*2", "'*' is out of place"),
        ("=1", "'=' is out of place"),
        ("1==", "'=' is out of place"),
        ("(1]", "']' closes a bracket of the other kind"),
        ("[1)", "')' closes a bracket of the other kind"),
        *[(text, UNFINISHED) for text in ("", "1+", "(1", "((1)")],
    ],
)
def test_unreadable_infix(text, message):
    assert refusal(text) == message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2", "a word follows the end of the prefix expression"),
        ("+ 1", "the prefix expression lacks an operand"),
        ("", "the prefix expression lacks an operand"),
        ("number1", f"'x' {NO_NUMBER}"),
        *[(word, f"{word!r} {NO_NUMBER}") for word in ("number2", "number", "Number0", "-number0", "1-")],
        ("number\u0660", f"'number\u0660' {NO_NUMBER}"),
        ("y" * 21, f"'{'y' * 20}' {NO_NUMBER}"),
        ("number" + "1" * 5000, f"'number{'1' * 14}' {NO_NUMBER}"),
    ],
    ids=lambda value: value[:12],
)
def test_unreadable_prefix(text, message):
    assert refusal(text, ["1", "x"]) == message


def test_a_name_may_have_several_digits_and_leading_zeros():
    numbers = [str(100 + n) for n in range(12)]
    assert read(f"+ number11 number{'0' * 20}2", numbers)[0] == [(111, 1), (102, 1)]


def test_a_name_has_at_most_nine_digits():
    class Sevens:
        def __len__(self):
            return 2 * 10**9

        def __getitem__(self, position):
            return "7"

    assert read("number999999999", Sevens()) == ([(7, 1)], ())
    assert refusal("number1000000000", Sevens()) == f"'number1000000000' {NO_NUMBER}"


@pytest.mark.parametrize(
    ("at", "value", "past", "message"),
    [
        ("1".ljust(10_000), (1, 1), "1".ljust(10_001), "the expression has more than 10000 characters"),
        ("9" * 600, (10**600 - 1, 1), "9" * 601, "a number has more than 600 digits"),
        ("9" * 599 + ".9", (10**600 - 1, 10), "9" * 600 + ".9", "a number has more than 600 digits"),
        ("1e400", (10**400, 1), "1e401", "a number has an exponent beyond 400"),
        ("1e-400", (1, 10**400), "1e-401", "a number has an exponent beyond 400"),
        (f"1e+{'0' * 5000}1", (10, 1), f"1e{'1' * 5000}", "a number has an exponent beyond 400"),
    ],
    ids=["characters", "digits", "decimals", "exponent", "negative exponent", "long exponent"],
)
@pytest.mark.parametrize("numbers", [None, []], ids=["infix", "prefix"])
def test_each_limit_in_both_forms(at, value, past, message, numbers):
    assert read(at, numbers) == ([value], ())
    assert refusal(past, numbers) == message


def test_only_open_brackets_count_as_depth():
    deepest = "([" * 50 + "1" + "])" * 50
    assert read(f"{deepest}+{deepest}", None) == ([(1, 1), (1, 1)], (("add", 0, 1),))
    assert refusal(f"({deepest})") == "brackets are more than 100 deep"
