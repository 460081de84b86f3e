"""Figures that look like the fact and say something else."""

import json
from unittest.mock import Mock

import pytest

import instrument
from instrument.gate import facts, rows
from tests.gate.test_gate_hazards import left
from tests.gate.test_gate_pages import gated
from tests.support import FIXTURES, codes

SCALED = [
    *("5 bn", "5 M", "5 k", "5\u00a0B", "5 mln", "5 millions", "5 lakh"),
    *("5 × 10^3", "5×10", "5 x 10", "5 \\times 10^{3}", "5 e3", "5^2", "5 ½", "5‰"),
    *("5 trillions", "5 1/2", "5**2", "5·10", "5 · 10^3"),
]


@pytest.mark.parametrize("claim", ["has {n}", "has {n} rows"])
@pytest.mark.parametrize("stated", SCALED)
def test_a_scaled_figure_fails_beside_a_right_one(tmp_path, stated, claim):
    (finding,) = left(tmp_path, f"It has 5 rows.\n\nIt has {stated} rows.", ("5", claim)).findings
    assert (finding.code, finding.line, finding.column) == ("GATE_FIGURE", 3, 8)
    assert f"stated as {' '.join(stated.split())}," in finding.message


@pytest.mark.parametrize("stated", ["10^5", "10^{5", "20 × 5", "2**5", "1,000,000,000 × 5", r"20 $\times$ 5"])
def test_a_figure_that_scales_another_is_no_count(tmp_path, stated):
    (finding,) = left(tmp_path, f"{stated} rows", ("5", "{n} rows")).findings
    assert finding.code == "GATE_FIGURE" and finding.column == 1
    assert finding.message.endswith("or put what scales it into the claim's words")


@pytest.mark.parametrize(
    ("page", "claim"),
    [
        ("has 5 M parameters", "has {n} M parameters"),
        ("has 5 M", "has {n} M"),
        ("a 2 × 5 grid", "2 × {n} grid"),
        ("has 5 boxes", "has {n}"),
        ("has 5 k-folds", "has {n}"),
        ("| has 5 | M |\n|-|-|", "has {n}"),
        ("has (5) rows", "has {n} rows"),
        ("has 5 rows, and has (3 of them) more", "has {n}"),
        ("has 5 rows (see table 9) rows", "{n} rows"),
        ("Python 3.11 · 5 tests · MIT", "{n} tests"),
        ("tests: 5 · 98% covered", "tests: {n}"),
        ("A100 x 5 nodes, GPT-4 × 5 nodes", "{n} nodes"),
        ("has 5 e2e tests, has 5 x86 builds, has 5 e5-large models", "has {n}"),
        ("has 5 tests, has 2 e2e tests, has 3 x64 tests", "has {n} tests"),
        ("n=5 k=3", "n={n}"),
        ("5 rows, not `range(9)` rows or `data[0]` rows", "{n} rows"),
        ('has "5" M parameters', "has {n} M"),
    ],
)
def test_what_only_looks_scaled_or_enclosed_passes(tmp_path, page, claim):
    assert gated(tmp_path, page, "5", claim).status == "accepted"


@pytest.mark.parametrize("claim", ["has {n} rows", "has {n}", "{n} rows"])
@pytest.mark.parametrize("stated", ["(9)", '"9"', "“9”", "'9'", "[9]", "«9»", '("9")', "(nine)"])
def test_an_enclosed_figure_is_checked_and_not_rewritten(tmp_path, stated, claim):
    (finding,) = left(tmp_path, f"It has 5 rows.\n\nHas {stated} rows.", ("5", claim)).findings
    assert (finding.code, finding.line) == ("GATE_MISMATCH", 3)


@pytest.mark.parametrize(
    ("page", "value", "claim"),
    [
        ("has 10<sup>5</sup>", "10", "has {n}"),
        ("10<sup>5</sup> rows", "5", "{n} rows"),
        ("5x10<sup>3</sup> rows", "3", "{n} rows"),
        ('has 10<sup class="power">&#8722;2.5</sup>', "10", "has {n}"),
        ("has 10<sup><i>+5</i></sup>", "10", "has {n}"),
        ("has 2<SUP>&minus;8</SUP>", "2", "has {n}"),
    ],
)
def test_neither_part_of_a_raised_power_is_a_count(tmp_path, page, value, claim):
    assert codes(left(tmp_path, page, (value, claim))) == ["GATE_FIGURE"]


@pytest.mark.parametrize(
    ("stated", "value"),
    [("110<sup>5</sup>", "110"), ("0.2<sup>1</sup>", "0.2"), ("10<sup>[1]</sup>", "10"), ("10<br>5", "10")],
)
def test_other_raised_digits_are_footnotes(tmp_path, stated, value):
    assert gated(tmp_path, f"has {stated}", value, "has {n}").status == "accepted"


def test_a_raised_digit_after_a_percentage_is_a_footnote(tmp_path):
    assert gated(tmp_path, "It scores 34%² here.", "0.34", "scores {n}").status == "accepted"


@pytest.mark.parametrize(
    ("stated", "claim"),
    [
        *((stated, "has {n} rows") for stated in ("(5 M)", "(9k)", '"~9"', "[5 × 10^3]", "(5) bn")),
        *((stated, "has {n}") for stated in ("(5) bn", '"5" million', r"5 $\times 10^3$")),
    ],
)
def test_marks_around_a_scaled_figure_do_not_hide_it(tmp_path, stated, claim):
    (finding,) = left(tmp_path, f"It has 5 rows.\n\nIt has {stated} rows.", ("5", claim)).findings
    assert (finding.code, finding.line) == ("GATE_FIGURE", 3)


def test_a_quote_may_open_inside_a_claim(tmp_path):
    assert codes(left(tmp_path, 'It has 5 rows, or has "9 rows".', ("5", "has {n} rows"))) == [
        "GATE_MISMATCH"
    ]


def test_brackets_of_the_claim_itself_do_not_stop_a_fix(tmp_path):
    assert gated(tmp_path, "rows (9) and (9 items)", "5", "rows ({n})", fix=True).status == "accepted"
    assert (tmp_path / "README.md").read_text() == "rows (5) and (9 items)"


@pytest.mark.parametrize(
    ("stated", "value"),
    [
        *(("1", "0.51"), ("1", "0.99"), ("one", "0.51"), ("-1", "-0.6"), ("1%", "0.0051")),
        *(("1", "0.4"), ("0", "0.4"), ("0.0", "0.04"), ("0.3", "0.05"), ("0%", "0.004")),
    ],
)
def test_too_few_places_fail_and_are_not_fixed(tmp_path, stated, value):
    (finding,) = left(tmp_path, f"The accuracy is {stated}.", (value, "accuracy is {n}")).findings
    assert finding.code == "GATE_MISMATCH"
    assert f"but is {value}; the figure has too few decimal places" in finding.message


@pytest.mark.parametrize(
    ("stated", "value"),
    [
        ("1", "1.0"),
        ("0", "0.0"),
        ("0.5", "0.51"),
        ("51%", "0.51"),
        ("0.1", "0.06"),
        ("1", "1.4"),
        ("1%", "0.01"),
    ],
)
def test_ordinary_rounding_still_passes(tmp_path, stated, value):
    assert gated(tmp_path, f"The accuracy is {stated}.", value, "accuracy is {n}").status == "accepted"


def test_each_source_is_read_once(tmp_path, monkeypatch):
    lines = (json.dumps({"group": n % 5, "right": n % 2 == 0, "tags": [n]}) for n in range(100))
    (tmp_path / "r.jsonl").write_text("\n".join(lines))
    bank = json.dumps(str(FIXTURES / "arithmetic" / "manifest.json"))
    sources = [
        f'{{record = "r.jsonl", count = "rows", where = {{group = {n}, right = true}}}}' for n in range(5)
    ]
    sources += [f'{{manifest = {bank}, count = "items"}}'] * 2
    values = [10] * 5 + [instrument.open_bank(json.loads(bank)).count] * 2
    (tmp_path / "README.md").write_text(
        " ".join(f"{chr(97 + n)} is {each}." for n, each in enumerate(values))
    )
    claims = json.dumps([f"{chr(97 + n)} is {{f{n}}}" for n in range(7)])
    setup = [
        f'pages = ["README.md"]\nclaims = {claims}',
        *(f"facts.f{n} = {s}" for n, s in enumerate(sources)),
    ]
    (tmp_path / "pyproject.toml").write_text("\n".join(["[tool.instrument.gate]", *setup]))
    monkeypatch.setattr(rows, "follow", looked := Mock(wraps=rows.follow))
    monkeypatch.setattr(facts, "open_bank", opened := Mock(wraps=facts.open_bank))
    assert instrument.gate_counts(tmp_path).status == "accepted"
    assert (looked.call_count, opened.call_count) == (2 * 100, 1)
