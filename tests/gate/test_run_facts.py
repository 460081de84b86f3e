"""The value of a fact that is counted from a graded run, and the finding when it has none."""

from fractions import Fraction
from pathlib import Path
from unittest.mock import Mock

import pytest

from instrument.gate import run_facts
from instrument.gate.facts import Value
from tests.gate.test_fact_values import cause, facts_of, outcome, whole
from tests.runs.builders import graded

KEYS = "id,key,subject,level\na,1,sums,1\nb,2,roots,1\nc,3,roots,2\n"
ANSWERS = {"m": {"a": "1111", "b": "2000", "c": "3300"}, "other": {"a": "0", "b": "2", "c": "0"}}
OF_M = 'run = "run", model = "m"'


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    rows = (
        {"id": item, "worker": model, "response": answer}
        for model, items in ANSWERS.items()
        for item, answers in items.items()
        for answer in answers
    )
    graded(folder, *rows, keys=KEYS)
    return folder


@pytest.fixture(autouse=True)
def folder(project, monkeypatch):
    monkeypatch.chdir(project)


def share(text):
    return Value(Fraction(text), text, False)


@pytest.mark.parametrize(
    ("rest", "value"),
    [
        ('field = "counts.items"', whole(3)),
        ('field = "/workers/m/pass_at/3"', share("0.9166666666666666")),
        ('model = "m", field = "supported"', whole(7)),
        ('model = "other", field = "supported"', whole(1)),
        ('model = "m", field = "pass_at.3"', share("0.9166666666666666")),
        ('model = "m", field = "supported", where = {subject = "sums"}', whole(4)),
        ('model = "m", field = "accuracy", where = {subject = "roots"}', share("0.375")),
        ('model = "other", field = "accuracy", where = {subject = "roots"}', share("0.5")),
        ('model = "m", field = "supported", where = {level = 2}', whole(2)),
    ],
)
def test_a_value_from_a_run(rest, value):
    assert outcome(f'run = "run", {rest}') == value


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ('run = "absent", field = "counts.items"', '"absent" matches 0 runs; expected one'),
        ('run = "r*", field = "counts.items"', '"r*" matches 2 runs; expected one'),
        ('run = "run", field = "typo"', '"typo" in the report of run is absent; expected a number'),
        ('run = "run", field = ""', '"" in the report of run is an object; expected a number'),
        (
            'run = "run", field = "summary.control_failure_present"',
            '"summary.control_failure_present" in the report of run is false; expected a number',
        ),
        (f'{OF_M}, field = "pass_at.5"', '"pass_at.5" in the report of run is null; expected a number'),
        ('run = "run", model = "x", field = "supported"', 'the run has no model "x"; it has m, other'),
        (
            f'{OF_M}, field = "items", where = {{subject = "sums", level = 1}}',
            "a run is sliced by one field, and `where` has several",
        ),
        (f'{OF_M}, field = "items", where = {{subject = "logs"}}', 'no item has "logs" for "subject"'),
    ],
)
def test_a_fact_without_a_value(fact, message):
    assert cause(fact) == f"n: {message}"


def test_a_long_list_of_models_is_cut_short(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    models = [letter * 60 for letter in "abcdef"]
    graded(tmp_path, *({"id": "a", "worker": model, "response": "1"} for model in models))
    assert cause(f'{OF_M}, field = "supported"').endswith(f"; it has {', '.join(models)[:297]}...")


def test_the_files_of_a_run_are_evidence():
    facts = facts_of('record = "responses.jsonl", count = "rows"', f'{OF_M}, field = "supported"')
    assert sorted(facts.files) == ["responses.jsonl", *sorted(map(str, Path("run").iterdir()))]


def test_a_run_is_opened_and_sliced_once(monkeypatch):
    steps = {name: Mock(wraps=getattr(run_facts, name)) for name in ("open_run", "slices_by")}
    for name, step in steps.items():
        monkeypatch.setattr(run_facts, name, step)
    facts = facts_of(*(f'{OF_M}, field = "items", where = {{level = {level}}}' for level in (1, 2)))
    assert facts.values == {"n": whole(2), "m": whole(1)}
    assert [step.call_count for step in steps.values()] == [1, 1]
