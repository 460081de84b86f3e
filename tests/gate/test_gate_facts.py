"""The set-up, the sources of facts, and a project with three pages."""

import os
import shutil
import sys
from functools import cache

import pytest

import instrument
from instrument import gate_counts
from instrument.gate import facts
from instrument.gate.defined_tests import count_defined
from tests.support import codes, pinned_fixtures, read_json, write_json

SENTENCE = "{accepted} of {items} items, {passed} of {cases} checks and {tests} tests"
SETUP = f"""[tool.instrument.gate]
pages = ["README.md", "validation/*.md", "validation/index.html"]
claims = ["{SENTENCE}"]
[tool.instrument.gate.facts]
accepted = {{validation = "validation/*.json", count = "accepted_items"}}
items = {{manifest = "fixtures/*/manifest.json", count = "items"}}
passed = {{validation = "validation/*.json", count = "passed_checks"}}
cases = {{manifest = "fixtures/*/manifest.json", count = "negative_cases"}}
tests = {{tests = "tests"}}
"""
PAGES = {
    "README.md": "# A\n\n{}.\n",
    "validation/README.md": "\n\n> **{}**\n",
    "validation/index.html": "\n\n<p>{}</p>",
}
ROW = {"case": "a", "expected_rejection": "X", "observed_rejection": "X", "passed": True}
RECORD = {"status": "accepted", "accepted_fixture_count": 2, "negative_checks": [ROW]}
CHECKS = 'validation = "r.json", count = "checks", foreign = true'


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    pinned_fixtures(folder / "fixtures")
    (record,) = instrument.record(folder).files
    return folder, os.path.relpath(record, folder)


@pytest.fixture
def project(recorded, tmp_path):
    shutil.copytree(recorded[0], tmp_path, dirs_exist_ok=True)
    record = str(tmp_path / recorded[1])
    items, checks = (read_json(record)[name] for name in ("accepted_fixture_count", "negative_check_count"))
    true = {"accepted": items, "items": items, "passed": checks, "cases": checks, "tests": 1}
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "test_a.py").write_text("def test_a(): pass\n")
    (tmp_path / "pyproject.toml").write_text(SETUP)
    for name, frame in PAGES.items():
        (tmp_path / name).write_text(frame.format(SENTENCE.format(**true)))
    return tmp_path / "pyproject.toml", record, true


def gated(folder, fact, stated=1, fix=False):
    (folder / "README.md").write_text(f"It has {stated} things.")
    (folder / "pyproject.toml").write_text(
        f'[tool.instrument.gate]\npages = ["README.md"]\nclaims = ["has {{n}}"]\nfacts.n = {{{fact}}}'
    )
    return gate_counts(folder / "pyproject.toml", fix=fix)


@pytest.mark.parametrize("name", PAGES)
def test_each_page_fails_by_itself_on_each_side_of_each_count(project, name, monkeypatch):
    # The record does not change here, so one self-check of its bank serves every run.
    monkeypatch.setattr(facts, "stale_findings", cache(facts.stale_findings))
    config, _, true = project
    page = config.parent / name
    assert gate_counts(config).findings == ()
    for fact, value in true.items():
        page.write_text(PAGES[name].format(SENTENCE.format(**true | {fact: value + 1})))
        (finding,) = gate_counts(config).findings
        assert (finding.code, finding.file, finding.line) == ("GATE_MISMATCH", str(page), 3)
        assert finding.message == f"{fact} is stated as {value + 1}, but is {value}"
    page.unlink()
    assert [(each.code, each.line) for each in gate_counts(config).findings] == [("GATE_PAGE", 2)]


def test_nothing_is_fixed_from_a_stale_record(project):
    config, record, _ = project
    fields = read_json(record)
    del fields["negative_checks"][0]
    write_json(record, fields | {"negative_check_count": len(fields["negative_checks"])})
    before = (config.parent / "README.md").read_bytes()
    assert set(codes(gate_counts(config, fix=True))) == {"RECORD_STALE"}
    assert (config.parent / "README.md").read_bytes() == before
    fact = 'record = "validation/*.json", field = "negative_check_count"'
    assert set(codes(gated(config.parent, fact))) == {"RECORD_STALE"}


def test_a_bank_must_verify(tmp_path):
    instrument.damage(pinned_fixtures(tmp_path), tmp_path / "bad.json", case="wrong-key")
    assert codes(gated(tmp_path, 'manifest = "bad.json", count = "items"')) == ["KEY_MISMATCH"]


@pytest.mark.parametrize("fact", [CHECKS, 'record = "r.json", count = "negative_checks", foreign = true'])
@pytest.mark.parametrize(
    "row",
    [
        {"case": "a", "passed": True},
        *(ROW | {"expected_rejection": c, "observed_rejection": c} for c in ("", " ", None, 1, True, ["X"])),
        ROW | {"observed_rejection": "x"},
        True,
    ],
)
def test_a_row_passes_only_on_its_codes(tmp_path, row, fact):
    write_json(tmp_path / "r.json", RECORD | {"negative_checks": [row]})
    (finding,) = gated(tmp_path, fact, 7, fix=True).findings
    assert (finding.code, finding.file, finding.line) == ("GATE_ROW", str(tmp_path / "r.json"), 5)
    assert "7" in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize(
    "change",
    [
        {"status": "rejected"},
        {"negative_check_count": 2},
        {"negative_check_count": True},
        {"items": [{}]},
        {"accepted_fixture_count": "2"},
        {"negative_checks": None},
    ],
)
def test_a_record_must_agree_with_itself(tmp_path, change):
    write_json(tmp_path / "r.json", RECORD | {"negative_checks": [ROW | {"passed": False}]})
    assert codes(gated(tmp_path, CHECKS)) == []
    write_json(tmp_path / "r.json", RECORD | change)
    assert codes(gated(tmp_path, CHECKS)) == ["GATE_RECORD"]


def test_a_record_cannot_escape_by_losing_its_format(project):
    config, record, _ = project
    write_json(record, read_json(record) | {"schema": "other"})
    assert codes(gate_counts(config)) == ["RECORD_STALE"]


def test_nan_matters_only_where_it_is_read(tmp_path):
    (tmp_path / "r.json").write_text('{"a": 0.342, "stderr": NaN, "rows": [{"c": 1}]}')
    assert codes(gated(tmp_path, 'record = "r.json", field = "a", scale = 100', "34.2")) == []
    assert codes(gated(tmp_path, 'record = "r.json", field = "a", scale = 10', "3.42")) == ["GATE_SETUP"]
    assert codes(gated(tmp_path, 'record = "r.json", field = "a", foreign = 1', "0.342")) == ["GATE_SETUP"]
    assert codes(gated(tmp_path, 'record = "r.json", field = "stderr"')) == ["GATE_FACT"]
    assert codes(gated(tmp_path, 'record = "r.json", count = "rows", where = {c = true}', 0)) == ["GATE_FACT"]


@pytest.mark.parametrize(("past", "expected"), [(0, []), (1, ["GATE_FACT"])])
def test_record_bytes(tmp_path, past, expected):
    (tmp_path / "r.json").write_bytes(b'{"a": 1}'.ljust(64_000_000 + past))
    assert codes(gated(tmp_path, 'record = "r.json", field = "a"')) == expected


@pytest.mark.parametrize(("past", "expected"), [(0, []), (1, ["GATE_FACT"])])
def test_figure_digits(tmp_path, past, expected):
    (tmp_path / "r.json").write_text('{"a": 1.' + "0" * (398 + past) + "}")
    assert codes(gated(tmp_path, 'record = "r.json", field = "a"')) == expected


@pytest.mark.parametrize(("past", "expected"), [(0, []), (1, ["GATE_PAGE"])])
def test_page_bytes(tmp_path, past, expected):
    (tmp_path / "r.json").write_text('{"a": 1}')
    gated(tmp_path, 'record = "r.json", field = "a"')
    (tmp_path / "p.html").write_bytes(b"It has 1 <!--".ljust(2_000_000 - 3 + past) + b"-->")
    config = tmp_path / "pyproject.toml"
    config.write_text(config.read_text().replace("README.md", "p.html"))
    assert codes(gate_counts(config)) == expected


def test_the_published_record(tmp_path, shared):
    record = (shared / "data" / "two-register" / "validation.json").as_posix()
    assert (
        gated(tmp_path, f'validation = "{record}", count = "passed_checks", foreign = true', "eight").findings
        == ()
    )


@pytest.mark.parametrize(
    ("fact", "true"),
    [
        ('record = "r.json", field = "/a.b/1"', 6),
        ('record = "r.json", field = "rows.1.ok"', 1),
        ('record = "r.json*", count = "rows"', 8),
        ('record = "r.json", count = "rows", where = {ok = true}', 1),
        ('record = "r.jsonl", count = "rows", where = {ok = 1}', 2),
        ('record = "r.json", count = "rows", where = {okay = true}', None),
        ('record = "r.json", field = "rows.0.ok"', None),
        ('record = "r.json", field = "huge"', None),
        ('record = "r.json", count = "huge"', None),
        ('record = "r.json*", field = "/a.b/1"', None),
        ('record = "absent*", count = "rows"', None),
        ('record = ".", count = "rows"', None),
        ('tests = "."', None),
    ],
)
def test_facts_of_any_record(tmp_path, fact, true):
    rows = ['{"ok": true}', '{"ok": 1}', '{"ok": 1.0}', '{"ok": "1"}']
    (tmp_path / "r.json").write_text(f'{{"a.b": [5, 6], "huge": 1e999999999, "rows": [{",".join(rows)}]}}')
    (tmp_path / "r.jsonl").write_text("\n\n".join(rows))
    found = [(each.code, each.line) for each in gated(tmp_path, fact, true or 0).findings]
    assert found == ([] if true else [("GATE_FACT", 4)])


def test_a_broken_row_has_its_line(tmp_path):
    (tmp_path / "r.jsonl").write_text("{}\n\n{")
    (finding,) = gated(tmp_path, 'record = "r.jsonl", count = "rows"').findings
    assert (finding.code, finding.file, finding.line) == ("GATE_FACT", str(tmp_path / "r.jsonl"), 3)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        (f'["{SENTENCE}"]', "[]", 3),
        ('tests"]', 'tests", "no fact"]', 3),
        ('tests"]', 'tests", "{other}"]', 3),
        ("{tests} tests", "tests", 9),
        ("claims", "when = 2020-01-01\nclaims", 1),
        ('"items"}', '"rows"}', 6),
        ('"tests"}', '"tests", count = "x"}', 9),
        ("claims =", "claims", 3),
        ("instrument.gate", "other", None),
    ],
)
def test_a_faulty_set_up(tmp_path, old, new, line):
    (tmp_path / "gate.toml").write_text(SETUP.replace(old, new))
    assert [(f.code, f.line) for f in gate_counts(tmp_path / "gate.toml").findings] == [("GATE_SETUP", line)]


def test_a_fix_writes_no_record_and_settles_no_dispute(tmp_path):
    record = write_json(tmp_path / "r.json", {"n": 1, "m": 2, "note": "has 5"})
    (tmp_path / "a.md").write_text("has 5")
    table = "".join(f'\nfacts.{n} = {{record = "r.json", field = "{n}"}}' for n in "nm")
    for page, other, code in (("r.json", "m: {m}", "OUTPUT_IS_INPUT"), ("a.md", "has {m}", "GATE_MISMATCH")):
        setup = f'[tool.instrument.gate]\npages = ["{page}"]\nclaims = ["has {{n}}", "{other}"]{table}'
        (tmp_path / "gate.toml").write_text(setup)
        assert codes(gate_counts(tmp_path / "gate.toml", fix=True))[0] == code
    assert read_json(record)["note"] == (tmp_path / "a.md").read_text() == "has 5"


SOURCE = '''
raise SystemExit
# def test_comment(): pass
"""
def test_string(): pass
"""
def test_1():
    def test_nested(): pass
def test_1(): pass
async def test_2(): pass
@pytest.fixture(scope="module")
def test_fixture(): pass
if True:
    @pytest.mark.parametrize("fixture", [1, 2])
    def test_3(fixture): pass
class Helper:
    def test_helper(self): pass
class TestA:
    def test_1(self): pass
    class TestInner:
        def test_1(self): pass
class TestBuilt:
    def __init__(self): pass
    def test_1(self): pass
class Base(unittest.TestCase): pass
class Case(
    Base
):
    def test_1(self): pass
'''


def test_tests_are_counted_as_defined(tmp_path):
    for name in ("test_a.py", "deep/b_test.py", "helper.py", ".venv/test_c.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(SOURCE)
    assert gated(tmp_path, 'tests = "."', "twelve").findings == ()
    (tmp_path / "test_a.py").write_text("def test_a(:\n")
    assert codes(gated(tmp_path, 'tests = "."')) == ["GATE_FACT"]


def test_a_folder_that_cannot_be_listed_is_not_empty(tmp_path, monkeypatch):
    def denied(path):
        raise PermissionError(13, "Permission denied", path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", denied)
        (finding,) = gated(tmp_path, 'tests = "."').findings
    assert (finding.code, finding.file) == ("GATE_FACT", str(tmp_path))


def test_a_folder_is_not_a_page(tmp_path):
    (tmp_path / "README.md").mkdir()
    (tmp_path / "gate.toml").write_text(SETUP)
    assert "the page is not a regular file" in [
        f.message for f in gate_counts(tmp_path / "gate.toml").findings
    ]


def test_counting_compiles_nothing(tmp_path):
    (tmp_path / "test_a.py").write_text(SOURCE)
    count_defined(str(tmp_path / "test_a.py"))
    events, watching = [], [True]
    sys.addaudithook(lambda event, _: events.append(event) if watching else None)
    count = count_defined(str(tmp_path / "test_a.py"))
    watching.clear()
    assert count == 6 and "open" in events and not {"compile", "exec", "import"} & set(events)
