"""The value of each kind of fact, and the finding when it has none."""

import json
import os
from fractions import Fraction

import pytest

import instrument
from instrument.core import limits
from instrument.gate.facts import Facts, Value
from instrument.gate.setup import read_setup
from tests.gate.small_projects import CASE, MANIFEST, put, put_cases, small_bank
from tests.places import places
from tests.support import read_json, write_json

ROWS = ['{"k": true}', '{"k": 1}', '{"k": 1.0}', '{"k": "1"}', '{"k": 0.1, "d": {"e": 2}}', '{"k": NaN}']
FIELDS = (
    '{"share": 0.250, "text": "-1.5e1", "word": "one", "yes": true, "nan": NaN, "a.b": {"c/d": [5, 6]}, '
    f'"": 4, "keys": {{"0": {{"k": 1}}, "1": {{"k": 2}}}}, "none": [], "rows": [{", ".join(ROWS)}]}}'
)
ROW = {"case": "a", "expected_rejection": "X", "observed_rejection": "X"}
RECORD = {"status": "accepted", "accepted_fixture_count": 2, "negative_checks": [ROW]}
CHECKS = 'validation = "v.json", count = "checks"'
LISTED = 'record = "v.json", count = "negative_checks"'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    put("r.json", FIELDS)


def facts_of(*definitions):
    """The facts are named n and m, and n is on line 5."""
    named = dict(zip("nm", definitions, strict=False))
    claim = " ".join(f"{{{name}}}" for name in named)
    text = f'[tool.instrument.gate]\npages = ["n.md"]\nclaims = ["{claim}"]\n[tool.instrument.gate.facts]\n'
    put("gate.toml", text + "".join(f"{name} = {{{fact}}}\n" for name, fact in named.items()))
    return Facts(read_setup("gate.toml"))


def outcome(fact):
    facts = facts_of(fact)
    return places(facts.findings) or facts.values["n"]


def faults(*definitions):
    return places(facts_of(*definitions).findings)


def whole(number):
    return Value(Fraction(number), str(number), False)


def cause(fact):
    """Many faults share this code and place, so a word of the message tells them apart."""
    found = facts_of(fact).findings
    assert places(found) == [("GATE_FACT", "gate.toml", 5)]
    return found[0].message


@pytest.mark.parametrize(
    ("exact", "percent", "with_sign"),
    [("1/4", False, 25), (1, False, 100), (-1, False, -100), ("1.01", False, None), (-2, False, None)]
    + [(number, True, number) for number in (1, 40)],
)
def test_only_a_share_becomes_a_percentage(exact, percent, with_sign):
    value = Value(Fraction(exact), "", percent)
    assert (value.as_stated(False), value.as_stated(True)) == (Fraction(exact), with_sign)


@pytest.mark.parametrize(
    ("rest", "value"),
    [
        ('field = "share"', Value(Fraction(1, 4), "0.250", False)),
        ('field = "share", unit = "percent"', Value(Fraction(1, 4), "0.250", True)),
        ('field = "share", scale = 100', Value(Fraction(25), "100 times 0.250", True)),
        ('field = "text"', Value(Fraction(-15), "-1.5e1", False)),
        ('field = "/a.b/c~1d/0"', whole(5)),
        ('field = "/"', whole(4)),
        ('field = "rows.4.d.e"', whole(2)),
        ('field = "keys.1.k"', whole(2)),
        ('count = "rows"', whole(6)),
        ('count = "keys"', whole(2)),
        ('count = "keys", where = {k = 2}', whole(1)),
        ('count = "none", where = {k = 2}', whole(0)),
        ('count = "rows", where = {k = true}', whole(1)),
        ('count = "rows", where = {k = false}', whole(0)),
        ('count = "rows", where = {k = 1}', whole(2)),
        ('count = "rows", where = {k = "1"}', whole(1)),
        ('count = "rows", where = {k = 0.1}', whole(1)),
        ('count = "rows", where = {k = inf}', whole(0)),
        ('count = "rows", where = {k = 0.1, "d.e" = 2}', whole(1)),
        ('count = "rows", where = {k = 1, "d.e" = 2}', whole(0)),
    ],
)
def test_a_value_from_a_record(rest, value):
    assert outcome(f'record = "r.json", {rest}') == value


@pytest.mark.parametrize(
    ("field", "shown"),
    [("word", '"one"'), ("yes", "true"), ("nan", "NaN"), ("rows", "a list of 6"), ("", "an object")]
    + [(field, "absent") for field in ("other", "rows.6", "rows.-1.k", "rows.x", "word.0", "share.x.y")],
)
def test_a_field_that_is_not_a_number(field, shown):
    message = cause(f'record = "r.json", field = "{field}"')
    assert message == f'n: "{field}" in r.json is {shown}; expected a number'


@pytest.mark.parametrize(
    ("fact", "words"),
    [
        ('record = "x*", count = "rows"', 'no file to read at "x*"'),
        ('tests = "."', "no file"),
        ('record = ".", count = "rows"', "regular file"),
        ('record = "?.json", field = "share"', "2 match"),
        ('record = "r.json", count = "word"', '"word" in r.json is "one"; expected a list'),
        ('record = "l.json", count = "items"', "absent"),
        (
            'record = "r.json", count = "keys", where = {k = "1"}',
            'no row of r.json has the field "k" with a value like "1"',
        ),
        ('record = "l.json", count = "rows", where = {k = true}', "no row"),
    ],
)
def test_a_fact_without_a_value(fact, words):
    put("l.json", '[{"k": "true"}]')
    assert words in cause(fact)


@pytest.mark.parametrize("text", ["1e400", "1e-400", "1." + "0" * 398])
def test_the_longest_numbers(text):
    put("r.json", f'{{"at": {text}, "past": {text.replace("400", "401") if "e" in text else text + "0"}}}')
    assert outcome('record = "r.json", field = "at"') == Value(Fraction(text), text, False)
    assert faults('record = "r.json", field = "past"') == [("GATE_FACT", "gate.toml", 5)]


def test_rows_are_summed_over_files_of_any_form():
    put("rows/a.json", "[1, 2, 3]")
    put("rows/b.JSONL", "\n\n".join(ROWS))
    put("rows/c.ndjson", "1\n2")
    facts = facts_of('record = "rows/*", count = "rows"', 'record = "rows/b*", field = "1.k"')
    assert facts.values == {"n": whole(11), "m": whole(1)}
    assert facts.files == ["rows/a.json", "rows/b.JSONL", "rows/c.ndjson", "rows/b.JSONL"]


def test_each_broken_file_is_reported_once_in_its_own_place():
    put("rows/a.json", "\n{")
    put("rows/b.jsonl", "{}\n\n{")
    put("rows/c.json", "[]")
    expected = [("GATE_FACT", "rows/a.json", 2), ("GATE_FACT", "rows/b.jsonl", 3)]
    assert faults(*['record = "rows/*", count = "rows"'] * 2) == expected


def test_the_size_of_a_record_and_of_a_row(monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 8)
    monkeypatch.setattr(limits, "ROW_BYTES", 4)
    fact = 'record = "r.jsonl", count = "rows"'
    put("r.jsonl", "123\n1234")
    assert outcome(fact) == whole(2)
    put("r.jsonl", "12\n12345")
    assert faults(fact) == [("ROW_SIZE", "r.jsonl", 2)]
    put("r.jsonl", "1234\n1234")
    assert outcome(fact) == [("GATE_FACT", "r.jsonl", None)]


def test_a_record_that_cannot_be_read(monkeypatch):
    def denied(*_, **__):
        raise PermissionError(13, "Not for you")

    monkeypatch.setattr("instrument.core.files.check_finished", lambda f: f == "r.json" and denied())
    assert outcome('record = "r.json", count = "rows"') == [("GATE_FACT", "r.json", None)]


def test_tests_are_counted_once_for_each_file():
    put("t/test_a.py", "def test_a(): pass\ndef test_b(): pass\n")
    put("t/test_b.py", "def test_a(): pass\n")
    os.symlink("test_b.py", "t/test_c.py")
    assert outcome('tests = "t"') == whole(3)


@pytest.mark.parametrize("fact", [CHECKS, LISTED])
def test_another_tools_record_must_be_admitted_and_sound(fact):
    write_json("v.json", RECORD)
    assert outcome(f"{fact}, foreign = true") == whole(1)
    assert faults(f"{fact}, foreign = true", fact) == [("RECORD_STALE", "v.json", 1)]
    write_json("v.json", RECORD | {"status": "rejected"})
    assert faults(f"{fact}, foreign = true") == [("GATE_RECORD", "v.json", 2)]


@pytest.mark.parametrize("file", ["v.json", "v.jsonl"])
def test_only_a_validation_fact_needs_a_validation_record(file):
    put(file, "[1]")
    rows = f'record = "{file}", count = "rows"'
    facts = facts_of(rows, f'validation = "{file}", count = "checks", foreign = true')
    assert facts.values == {"n": whole(1)}
    assert [(each.code, each.file) for each in facts.findings] == [("GATE_RECORD", file)]


def test_faults_of_a_record_stop_at_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "FINDINGS", 2)
    put("v.json", json.dumps(RECORD | {"negative_checks": [1, 2, 3]}))
    assert faults(f"{CHECKS}, foreign = true") == [("GATE_ROW", "v.json", 1)] * 2


def test_a_file_in_our_format_is_never_taken_as_it_is():
    write_json("v.json", {"schema": "instrument.validation.v1", "n": 1})
    assert faults('record = "v.json", field = "n", foreign = true') == [("RECORD_STALE", "v.json", 1)]


def test_our_own_record_must_be_current_even_if_called_foreign(tmp_path, monkeypatch):
    small_bank(tmp_path, monkeypatch)
    (file,) = instrument.record().files
    fact = f'validation = "{file}", count = "accepted_items", foreign = true'
    assert outcome(fact) == whole(1)
    write_json(file, {"extra": 1} | read_json(file))
    assert faults(fact) == [("RECORD_STALE", file, 2)]


def test_a_bank_is_counted_and_its_drift_is_a_note(tmp_path, monkeypatch):
    small_bank(tmp_path, monkeypatch)
    put_cases("catalogue/shared.json", CASE | {"name": "other"})
    write_json(MANIFEST, read_json(MANIFEST) | {"instrument_sha256": "0" * 64})
    facts = facts_of(*(f'manifest = "{MANIFEST}", count = "{c}"' for c in ("items", "negative_cases")))
    assert facts.values == {"n": whole(1), "m": whole(2)}
    assert [(each.code, each.severity) for each in facts.findings] == [("INSTRUMENT_HASH_MISMATCH", "note")]
    earlier, _ = faults('tests = "absent"', f'manifest = "{MANIFEST}", count = "items"')
    assert earlier == ("GATE_FACT", "gate.toml", 5)
