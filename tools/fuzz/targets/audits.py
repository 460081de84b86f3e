"""Other people's data sets, and the solutions and tests in them."""

from functools import partial
from pathlib import Path

from instrument.audit.auditing import audit_keys
from instrument.datasets.solutions import judge_solution
from instrument.datasets.suites import judge_asserts, listed_texts
from instrument.pages.audits import audit_lines
from instrument.pages.sarif import sarif_bytes
from tools.fuzz.model import STORED, Reader, Target, put, rows, samples, text_of, texts
from tools.fuzz.oracle import check_findings, check_result
from tools.fuzz.targets.languages import PYTHON

_TEST = """\
def check(candidate):
    '''Some cases.'''
    assert candidate([1, 2], 'a') == (3, None), "why"
    assert not candidate(
        {1: 2.5})  # none
    for x in range(3):
        assert abs(candidate(x) - 1) < 1e-6
    assert candidate(0) is True; assert 2 == candidate(1)
"""
_OPTIONS = "a ) rs . 24 , b ) rs . 42 , c ) 6 : 7"
_LAYOUTS = [
    rows({"id": 1, "expression": "6 * 7", "answer": 42}, {"id": 2, "expression": "7 / 2", "answer": "3"}),
    rows([{"Numbers": [2, 3], "Equation": "+ number0 number1", "Answer": 5.0, "Body": "Add."}]),
    rows(
        {"question": "1 + 1 =", "solution": "<<1+1=2>>\n#### 2", "answer": 2, "metadata": {"expression": "1"}}
    ),
    rows({"task_id": "t/0", "entry_point": "f", "test": _TEST}),
    rows({"task_id": 1, "test_list": ["assert f(1) == 2", "assert f(1) == 3"]}),
    rows({"code": "def f(x): ...", "input": "[1], 'a'", "output": "{1: 2}"}),
    rows({"input": "6 trays of 7?", "code": "def solution():\n    n = 6\n    return n * 7", "target": 42.0}),
    rows(
        {
            "table": [["", "2019"], ["sales", "$ 30"]],
            "qa": {"program": "table_sum(sales, none)", "exe_ans": 30},
        }
    ),
    rows({"Problem": "6 by 7?", "annotated_formula": "multiply(6, 7)", "options": _OPTIONS, "correct": "b"}),
    rows([{"questions": [{"uid": "q", "derivation": "(30-12)/12", "answer": 150, "scale": "percent"}]}]),
    rows(*({"question": "Even?", "choices": ["3", "4", "4.0"], "answer": key} for key in (1, "C"))),
    rows({"problem": "Half of 1?", "solution": "It is $\\boxed{\\frac12}$.", "answer": "0.5"}),
    *samples("fixtures/example/problems.jsonl", "fixtures/arithmetic/manifest.json"),
]
_SUMS = samples(f"{STORED}/workbench/*/1/audit/*.csv")


def _data_set(name: str, data: bytes, folder: Path) -> bool:
    audit = audit_keys(put(folder / name, data), write_baseline=folder / "baseline.json", force=True)
    sarif_bytes(audit)
    return check_result(audit, audit_lines)


def _baseline(data: bytes, folder: Path) -> bool:
    baseline = put(folder / "baseline.json", data)
    audit = audit_keys(folder / "sums.csv", baseline=baseline, write_baseline=folder / "new.json", force=True)
    sarif_bytes(audit)
    return check_result(audit, audit_lines)


def _solution(data: bytes, folder: Path) -> bool:
    return check_findings(judge_solution(text_of(data)).findings)


def _asserts(data: bytes, folder: Path) -> bool:
    return check_findings(judge_asserts([text_of(data)], "f" if b"def" in data else None).findings)


def _listed(data: bytes, folder: Path) -> bool:
    return bool(listed_texts(text_of(data)))


DATA_SETS = Target(
    "data-sets",
    "audit/auditing.py datasets/entries.py datasets/layouts/*.py datasets/roles.py datasets/row_fields.py "
    "audit/waivers.py audit/checks/*.py readers/totals.py",
    [
        Reader("json", partial(_data_set, "rows.json"), _LAYOUTS),
        Reader(
            "csv",
            partial(_data_set, "rows.csv"),
            [*_SUMS, b"numbers,equation,answer\n2 3,+ number0 number1,5\n"],
        ),
        Reader("baseline", _baseline, samples(f"{STORED}/baseline.json"), {"sums.csv": _SUMS[0]}),
    ],
)
SOLUTIONS = Target(
    "solutions",
    "datasets/solutions.py datasets/steps.py datasets/prose*.py datasets/asserts.py "
    "datasets/statements.py datasets/suites.py",
    [
        Reader(
            "solution",
            _solution,
            texts(
                "It is 80 * 0.15 = $<<80*0.15=12>>12.\nSo 80 - 12 = <<80-12=68>>68 left.\n#### 68",
                "1,250 apples + 980 apples = 2,230 apples, and 1/2 x (4 + 6) = 5 = 10 / 2.\n#### 2,230",
                "20% of $50 = $10, then 1 1/2 hours * 60 = 90 minutes at 3:30; "
                "\\frac{1}{2} \\times 4 = 2\n#### 2",
            ),
        ),
        Reader(
            "asserts", _asserts, texts(_TEST, "assert f(1, k=[2]) == {'a'}\nassert set(f(1)) == set([2])")
        ),
        Reader("listed", _listed, texts("['assert f(1) == 2'\n \"assert f('a')\"]", '["assert f(1) == 2"]')),
    ],
    ("<<", ">>", "\n#### ", " = ", " x ", "×", "÷", "−", "½", ",000", "e400", *PYTHON),
    4096,
)
