"""The literal reader against CPython, on text that the tests make and on public data."""

import ast
import json
import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from instrument.core.findings import Refusal
from instrument.core.strict_json import canonical, loads
from instrument.languages.literals import (
    check_value,
    equal,
    read_arguments,
    read_literal,
    write_literal,
)

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")

SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.complex_numbers(allow_nan=False, allow_infinity=False),
    st.text(st.characters(exclude_categories=()), max_size=6),
    st.binary(max_size=6),
)
KEYS = st.recursive(SCALARS, lambda keys: st.lists(keys, max_size=3).map(tuple), max_leaves=4)
VALUES = st.recursive(
    SCALARS | st.sets(KEYS, max_size=4),
    lambda values: st.lists(values) | st.lists(values).map(tuple) | st.dictionaries(KEYS, values, max_size=4),
    max_leaves=12,
)


def stored(value):
    """The stored form of a Python value, as the reference page defines it."""
    match value:
        case list():
            return [stored(each) for each in value]
        case tuple():
            return {"tuple": stored(list(value))}
        case set():
            plain = [
                sorted(each for each in stored(list(value)) if type(each) is kind) for kind in (int, str)
            ]
            rest = [each for each in stored(list(value)) if type(each) not in (int, str)]
            return {"set": plain[0] + plain[1] + sorted(rest, key=canonical)}
        case dict():
            return {"dict": [stored(list(entry)) for entry in value.items()]}
        case bytes():
            return {"bytes": value.hex()}
        case float():
            return {"float": repr(value)}
        case complex():
            return {"complex": [repr(value.real), repr(value.imag)]}
        case str() if any("\ud800" <= char <= "\udfff" for char in value):
            return {"str": value.encode(errors="surrogatepass").hex()}
    return value


class ComplexSums(ast.NodeTransformer):
    """Pythons differ on the sign of the zero in `1-0j`. They agree once both operands are complex."""

    def visit_BinOp(self, node):
        left, right = complex(ast.literal_eval(node.left)), ast.literal_eval(node.right)
        return ast.Constant(left + right if isinstance(node.op, ast.Add) else left - right)


def by_python(text):
    try:
        ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError):
        return None
    tree = ComplexSums().visit(ast.parse(text.lstrip(" \t"), mode="eval"))
    return canonical(stored(ast.literal_eval(tree)))


def by_reader(text):
    try:
        value = read_literal(text)
    except Refusal:
        return None
    back = loads(canonical(value).decode(), "JSON")
    check_value(back)
    assert canonical(read_literal(write_literal(back))) == canonical(value)
    return canonical(value)


@given(VALUES)
@example(complex(1, -0.0))
def test_a_value_is_read_as_python_reads_it_and_keeps_its_type_in_json(value):
    assert by_reader(repr(value)) == by_python(repr(value)) is not None


SOUPS = {
    "structure": [*"()[]{},,:-+ ", *"110x", "2j", "0j", "0.0", "1.0", "True", "'a'", "b'a'", "set", "()"],
    "signs": [*"(())--+", "1", "0", "0.0", "0j", "2j", "1e999", "1e999j", "None", "ｓｅｔ", "set()"],
    "numbers": [*"000119__..eEjJxXobfa+-", "0x", "0o", "0b", "١"],
    "strings": [*"''\"\"\\\\\n\rrbuRBf aé#", "'''", '"""', "\r\n", "'a'", "\0", "\ud800"],
    "layout": [*"  \t\f\n\n\r\\,[]1\v\xa0", "1", "\\\n", "\\\r\n", "\r\n", "#c", "''"],
}  # fmt: skip
ESCAPES = [*"\\\\\\\\xuUN01478afnq{}'é\n\r", "00", "d800", "0010ffff", "00110000"]
ESCAPES += ["N{DASH}", "N{em dash}", "N{LF}"]


def soup(name, count, seed=0):
    source = random.Random(seed)
    for _ in range(count):
        text = "".join(source.choices(SOUPS.get(name, ESCAPES), k=source.randint(1, 7)))
        if name == "escapes":
            quote = source.choice(["'", '"', '"""'])
            yield source.choice(["", "", "b", "r", "Rb"]) + quote + text + quote
        else:
            yield source.choice(["{}", "{}", "({})", "{{{}}}"]).format(text)


@pytest.mark.parametrize("name", [*SOUPS, "escapes"])
def test_token_soup_is_taken_and_refused_exactly_as_python_does(name):
    results = [(text, by_reader(text), by_python(text)) for text in soup(name, 4_000) if "..." not in text]
    assert [result for result in results if result[1] != result[2]] == []
    assert 100 < sum(result[1] is not None for result in results) < len(results) - 100


def test_the_python_policy_is_pythons_equality():
    atoms = [
        "0",
        "-0.0",
        "0j",
        "-0j",
        "False",
        "1",
        "1.0",
        "True",
        "1+0j",
        "1j",
        "0.5",
        "0.5+0j",
        "1e999",
        "None",
    ]
    atoms += [
        "9007199254740993",
        "9007199254740992",
        "9007199254740992.0",
        "'1'",
        "b'1'",
        "''",
        "()",
        "'\\ud800'",
    ]
    texts = [shape.replace("X", atom) for atom in atoms for shape in ("X", "[X]", "(X,)", "{X, 2}", "{X: X}")]
    values = [(read_literal(text), ast.literal_eval(text)) for text in texts]
    for a, x in values:
        for b, y in values:
            assert equal(a, b, "python") == (x == y)
            assert equal(a, b) == (canonical(a) == canonical(b))


def test_cruxeval(shared):
    rows = [json.loads(line) for line in (shared / "data/cruxeval/cruxeval.jsonl").read_bytes().splitlines()]
    skipped = 0
    for row in rows:
        assert by_reader(row["output"]) == by_python(row["output"]) is not None
        try:
            arguments = canonical(read_arguments(row["input"]))
        except Refusal:
            arguments, skipped = None, skipped + 1
        assert arguments == by_python(f"[{row['input']}]")
    assert (len(rows), skipped) == (800, 12)
