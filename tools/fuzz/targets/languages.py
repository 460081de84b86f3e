"""The languages: text forms, prompts, arithmetic and Python literals."""

from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path

from instrument.banks.authoring import seal_item
from instrument.banks.items import run_both_paths
from instrument.banks.language_registry import pairing_called
from instrument.banks.questions import question
from instrument.banks.sources import read_supplied
from instrument.checker import arithmetic_reader
from instrument.checker.failure import CheckFailure
from instrument.core.findings import Refusal
from instrument.core.strict_json import canonical, load_row
from instrument.datasets.expressions import judge_expression
from instrument.languages import literals
from instrument.languages.arithmetic.claims import read_claim
from instrument.languages.arithmetic.lowering import as_infix, lower
from instrument.languages.calculation import float_range
from instrument.languages.calculation.item_text import lower_either
from instrument.languages.interface import Item
from tools.fuzz.model import STORED, Reader, Target, put, samples, text_of, texts
from tools.fuzz.oracle import Violation, check_findings, require

LANGUAGES = ("two-register", "register-machine", "suite-spec", "arithmetic")
PYTHON = (
    *(
        "def f(a, b):\n",
        "    ",
        "\t",
        "\\\n",
        "\f",
        "if ",
        "elif ",
        "else:",
        "while ",
        "for _ in range(3):",
        "pass",
    ),
    *(
        "return ",
        "print(a)",
        "assert ",
        " == ",
        " != ",
        " <= ",
        " //= ",
        " %= ",
        " *= ",
        "not ",
        " and ",
        "lambda",
    ),
    *(
        "'''",
        '"""',
        "b'",
        "r'",
        "f'",
        "\\N{DASH}",
        "\\U0010ffff",
        "\\ud800",
        "\\x",
        "\\777",
        "0x",
        "0b",
        "0o",
        "1_0",
    ),
    *("1e999", "1j", "set()", "None", "True", "...", "```python\n", "~~~", "# coding: "),
)


def _source(language: str, data: bytes, folder: Path) -> bool:
    pair, accepted = pairing_called(language), False
    for each in read_supplied(put(folder / "items", data), pair):
        if isinstance(each, Refusal):
            check_findings(each.findings)
            continue
        try:
            item = seal_item(pair, each.item, 1)
        except Refusal as refusal:
            check_findings(map(each.place, refusal.findings))
        else:
            accepted = check_findings(pair.language.notes(item))
            if pair.language.is_checkable(item):
                pair.language.tabulate(item, *pair.language.run(item))
                question(pair, item, "answer")
    return accepted


def _prompt(language: str, item: Item, data: bytes, folder: Path) -> bool:
    pairing_called(language).language.check_prompt(item | {"prompt": text_of(data)})
    return True


def _program_readers(language: str) -> list[Reader]:
    stored = samples(f"{STORED}/banks/{language}/items.jsonl")[0].splitlines()[0]
    item = load_row(stored, "MANIFEST_JSON")[0]
    (text,) = samples(f"fixtures/{language}/items.*")
    shown = question(pairing_called(language), item, "answer").source
    prompts = texts(f"What does this give?\n```python\n{shown}\n```\n", f"Work out\n{shown}\n")
    return [
        Reader(
            language, partial(_source, language), [text, *text.split(b"\n\n\n"), stored, b"[%b]" % stored]
        ),
        Reader(f"{language}-prompt", partial(_prompt, language, item), prompts),
    ]


def _expression(data: bytes, folder: Path) -> bool:
    """The lines are an expression, its key and, for prefix form, its numbers."""
    expression, key, *listed = [*text_of(data).split("\n"), ""]
    numbers = listed[:-1] or None
    clean = check_findings(judge_expression(expression, key, numbers).findings)
    try:
        theirs = arithmetic_reader.read(expression, numbers)[0]
    except CheckFailure:
        theirs = None
    ours = lower(expression, numbers)[0]
    as_infix(expression, numbers)
    if numbers is None:
        require(theirs == list(map(tuple, ours)), "arithmetic-readers-differ", ours, theirs)
    return clean


def _calculation(data: bytes, folder: Path) -> bool:
    program = lower_either(text_of(data)).program
    output = Fraction(*run_both_paths(pairing_called("calculation"), {"program": program})[1])
    bounds = float_range(program)
    require(bounds is None or bounds[0] <= output <= bounds[1], "exact-outside-float-range", program)
    return True


def _claim(data: bytes, folder: Path) -> bool:
    claim = read_claim(text_of(data))
    # Written out, an exponent may pass the limit on digits.
    with suppress(Refusal):
        require(read_claim(claim.plain_text).value == claim.value, "claim-changes", claim)
    return True


def _check_literal(value: literals.Value) -> None:
    try:
        literals.check_value(load_row(canonical(value), "MANIFEST_JSON")[0])
        again = literals.read_literal(literals.write_literal(value))
    except Refusal as refusal:
        raise Violation("literal-unreadable", value) from refusal
    require(literals.equal(value, again), "literal-changes", value, again)
    for policy in literals.POLICIES:
        literals.equal(value, again, policy, "0.001")


def _literal(data: bytes, folder: Path) -> bool:
    _check_literal(literals.read_literal(text_of(data)))
    return True


def _arguments(data: bytes, folder: Path) -> bool:
    for value in literals.read_arguments(text_of(data)):
        literals.identity(value, "python")
    return True


def _call(data: bytes, folder: Path) -> bool:
    return bool(literals.read_call(text_of(data)).name)


def _stored_literal(data: bytes, folder: Path) -> bool:
    value = load_row(data, "MANIFEST_JSON")[0]
    literals.check_value(value)
    _check_literal(value)
    return True


_VALUES = ("[1, -2.5e3, 'a\\n' \"b\", b'\\x00', None]", "{(1, True): {2, 3.0}, 'k': set()}", "(-1+2j, 0xff,)")
PROGRAMS = Target(
    "programs",
    "banks/sources.py languages/prompts.py languages/two_register/*.py languages/machine/*.py "
    "languages/suite/*.py",
    [reader for language in LANGUAGES for reader in _program_readers(language)],
    PYTHON,
    4096,
)
ARITHMETIC = Target(
    "arithmetic",
    "languages/arithmetic/*.py checker/arithmetic*.py datasets/expressions.py datasets/calculations.py",
    [
        Reader(
            "expression",
            _expression,
            texts(
                "$1,250.50 × 12% − .06\n150",
                "-[7 - 2] ** -2 // 3e1 % 4 =\n3",
                "* number0 - number1 2.5\n3\n2\n4",
            ),
        ),
        Reader("claim", _claim, texts("-1,234.50", "5/3", "1.2e-3", "12%", "$4")),
    ],
    ("number0", "e400", "e-400", ",000", "**", "//", "×", "÷", "−", "€", "\u00a0"),
    2048,
)
_CALCULATIONS = samples("fixtures/calculation/items.calc")[0].split(b"\n\n\n")
CALCULATION = Target(
    "calculation",
    "languages/calculation/*.py checker/calculation*.py",
    [
        Reader("program", _calculation, _CALCULATIONS),
        Reader(
            "source",
            partial(_source, "calculation"),
            [*_CALCULATIONS, *samples("fixtures/calculation/recorded.jsonl")],
        ),
    ],
    (
        *PYTHON,
        "math.",
        "sqrt(",
        "exp(",
        "log(",
        "round(",
        "**",
        "#0",
        "const_",
        "table_sum(a, none)",
        "# id: ",
    ),
    2048,
)
LITERALS = Target(
    "literals",
    "languages/literals/*.py",
    [
        Reader("literal", _literal, texts(*_VALUES)),
        Reader("arguments", _arguments, texts(", ".join(_VALUES))),
        Reader("call", _call, texts(f"f({_VALUES[0]}, # why\n key={_VALUES[1]})")),
        Reader("stored", _stored_literal, [canonical(literals.read_literal(each)) for each in _VALUES]),
    ],
    PYTHON,
)
