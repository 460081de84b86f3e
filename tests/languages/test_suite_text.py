"""A `.suite` file: the data that it gives, where each part stands, and each fault."""

import pytest

from instrument.core import limits
from instrument.core.findings import Finding
from instrument.languages.suite import SuiteSpec
from tests.languages.places import at_mark, parts, source_faults, step

LANGUAGE = SuiteSpec()
FUNCTION = "def f(n):\n    n *= 2\n    return n\n"
SUITE = "SuiteSpec(subject='f', pairs=[((1,), 2)])\n"
START = "expected `def` or `SuiteSpec(` at the start of a line"
TAKES = "it takes id, family_id, template_id, subject, pairs, equality, tolerance, fuel, question, prompt"
PAIR = "a pair is a tuple, `(arguments, expected)`"


def test_a_suite_takes_the_data_and_places_of_its_subject():
    source = f"# first\n{FUNCTION}\n{SUITE}  # last"
    (draft,) = LANGUAGE.read_source(source)
    assert draft.item == {
        "subject": "f",
        "pairs": [{"arguments": [1], "expected": 2}],
        "parameters": ["n"],
        "program": [step("mul", "n", 2)],
        "output_register": "n",
    }
    assert parts(source, draft) == {
        ("parameters", 0): (2, "n):"),
        **dict.fromkeys([("program",), ("program", 0)], (3, "n *= 2")),
        ("program", 0, "src"): (3, "2"),
        ("output_register",): (4, "n"),
        (): (6, SUITE.strip()),
        ("subject",): (6, "'f', pairs=[((1,), 2)])"),
        ("pairs",): (6, "[((1,), 2)])"),
        ("pairs", 0): (6, "((1,), 2)])"),
    }


@pytest.mark.parametrize(
    ("keywords", "item"),
    [
        ("tolerance=0.5", {"tolerance": "0.5"}),
        ("tolerance=2", {"tolerance": "2"}),
        ("tolerance='2'", {"tolerance": "2"}),
        ("tolerance=True", {"tolerance": True}),
        ("tolerance=(1,)", {"tolerance": {"tuple": [1]}}),
        ("subject=['f']", {"subject": ["f"]}),
        ("pairs=[((), None)]", {"pairs": [{"arguments": [], "expected": None}]}),
    ],
)
def test_a_call_gives_its_keywords_for_the_schema_to_judge(keywords, item):
    assert [draft.item for draft in LANGUAGE.read_source(f"SuiteSpec({keywords})")] == [item]


@pytest.mark.parametrize(
    ("marked", "code", "message"),
    [
        ("@import os", "SOURCE_SYNTAX", START),
        (f"{SUITE}  @{SUITE}", "SOURCE_SYNTAX", START),
        ("SuiteSpec(@'f', [])", "SOURCE_SYNTAX", "expected `SuiteSpec(subject=..., pairs=[...])`"),
        (f"SuiteSpec({'k' * 20}=@1)", "SOURCE_SYNTAX", f"SuiteSpec has no `{'k' * 20}`; {TAKES}"),
        (f"SuiteSpec({'k' * 21}=@1)", "SOURCE_SYNTAX", f"SuiteSpec has no `{'k' * 17}...`; {TAKES}"),
        (f"{FUNCTION}@{FUNCTION}", "SOURCE_SYNTAX", "f is defined twice"),
        (
            f"\n{SUITE}def f(n):\n    n = @m + 1\n    return n\n{SUITE}",
            "SOURCE_SYNTAX",
            "an instruction updates one register: expected `n` here",
        ),
        ("def f(n)@\n\n\n", "SOURCE_SYNTAX", "found the end of the line; expected `:`"),
        ("SuiteSpec(pairs=@5)", "SUITE_PAIR", "pairs must be a list, as in `[((12, 18), 6)]`"),
        ("SuiteSpec(pairs=[((), 1), @5])", "SUITE_PAIR", PAIR),
        ("SuiteSpec(pairs=[@((), 1, 2)])", "SUITE_PAIR", PAIR),
        ("SuiteSpec(pairs=[@((),)])", "SUITE_PAIR", PAIR),
        (
            "SuiteSpec(pairs=[@((5), 1)])",
            "SUITE_PAIR",
            "a pair's arguments are a tuple; write one argument as `(x,)`",
        ),
        (
            f"SuiteSpec(subject='g')\n@{FUNCTION}",
            "SUITE_SUBJECT",
            "no suite in this file has f as its subject",
        ),
    ],
)
def test_a_fault_says_what_and_where(marked, code, message):
    assert source_faults(LANGUAGE, marked) == [at_mark(marked, code, message)]


@pytest.mark.parametrize("source", ["", " \n# nothing yet\n"])
def test_a_file_needs_a_suite(source):
    assert source_faults(LANGUAGE, source) == [Finding("ITEM_COUNT", "the file holds no suite")]


def test_reading_resumes_at_the_next_statement():
    fault, draft = LANGUAGE.read_source(f"x\n{SUITE}{FUNCTION}")
    assert (fault.findings[0].line, draft.item["parameters"]) == (1, ["n"])


@pytest.mark.parametrize(("count", "reported"), [(2, 2), (3, 3), (4, 3)])
@pytest.mark.parametrize("statement", ["SuiteSpec({})\n", "def f{}(n):\n n += 1\n return n\n"])
def test_one_fault_more_than_can_be_shown_is_enough(monkeypatch, statement, count, reported):
    monkeypatch.setattr(limits, "FINDINGS", 2)
    assert len(source_faults(LANGUAGE, "".join(map(statement.format, range(count))))) == reported


def test_a_missing_return_is_placed_where_it_should_stand():
    marked = f"def f(n):\n    n += 1\n@\n\n\n{SUITE}"
    message = "found the end of a block; expected `return`"
    (fault,) = source_faults(LANGUAGE, marked)
    assert fault == at_mark(marked, "SOURCE_SYNTAX", message)
