import ast
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT
from tools.disable_rejections.sites import find_sites

SOURCE = """
def fault(message) -> Refusal:
    if message:
        return Refusal("A", message)  # site
    return Refusal("A", "")
def perhaps() -> Finding | None:
    return Finding("A")  # site
def place(finding: Finding) -> Finding:
    return finding
def check(found):
    try:
        raise fault("one")  # site
    except Refusal as refusal:
        found += refusal.findings  # site
        raise refusal.placed(file="f")
        raise Refusal.of(map(place, refusal.findings))
        raise Refusal("B", str(refusal))  # site
        raise Refusal.of([Finding("B"), *refusal.findings])  # site
        raise Refusal.of(Finding("B") for each in refusal.findings)  # site
        raise refusal  # site
        raise
    raise Refusal.of(found)  # site
    raise CheckFailure("C")  # site
    raise Inapplicable("D")  # site
    raise ValueError("E")  # site
    raise _Private  # site
    raise AssertionError("unreachable")
    raise SystemExit(0)
    ctx.fail("misused")  # site
    found.append(Finding("F"))  # site
    found.append(place(found[0]))
    made = Finding("G").placed(line=1)
    yield made  # site
    if isinstance(other, Refusal):
        found += other.findings  # site
def judge():
    return Judged(Outcome.ERROR)  # site
    return Result(State.WORKER_ERROR)  # site
    return Result(State.SUPPORTED)
    try:
        return Judged(Outcome.FAILED)
    except OSError:
        return Judged(Outcome.ERROR)
def listed():
    more = [Finding(code) for code in "I"]  # site
    return ["kept", Finding("H"), *more]  # site
"""
SCHEMA = """{"type": "object",
"if": {"required": ["a"]},
"properties": {"type": {"title": "a field named as a keyword",
"anyOf": [{"minimum": 1}]}},
"additionalProperties": false}"""
PLANTED = """
from instrument.core.findings import Refusal
def tested():
    raise Refusal("A", "")
def loosely_tested():
    raise Refusal("B", "")
def untested():
    raise Refusal("C", "")
def limit():
    while True:
        raise Refusal("D", "")
def tested_in_a_process():
    raise Refusal("E", "")
def tested_after_another():
    raise Refusal("F", "")
"""
TESTS = """
import contextlib, subprocess, sys
import pytest
from instrument import Refusal, planted
from instrument.banks import pins
from instrument.core.schemas import schema

LOADED, EARLIER = schema("planted"), []

def test_pin():
    assert pins.instrument_digest() == {pin!r}
    EARLIER.append(1)
@pytest.mark.parametrize("check", [planted.tested, planted.limit, lambda: LOADED.check(0)])
def test_refused(check):
    pytest.raises(Refusal, check)
def test_loose():
    with contextlib.suppress(Refusal):
        planted.loosely_tested()
def test_process():
    script = "from instrument import planted; planted.tested_in_a_process()"
    assert subprocess.run([sys.executable, "-c", script]).returncode
def test_order():
    assert EARLIER
    pytest.raises(Refusal, planted.tested_after_another)
"""
PIN = """
from instrument.banks import pins
print(pins.instrument_digest())
"""


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def python(root, *arguments):
    command = [sys.executable, "-B", *arguments]
    # The planted suite needs no plugin of another package.
    settings = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=root, env=settings, capture_output=True, text=True)


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path):
    """The product and the tool, with planted sites and a small suite of their own."""
    for name in ("instrument", "grammars", "tools"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    # Most of the product would be searched for sites in vain.
    for layer in ("audit", "cli", "gate", "hunts", "integrations", "pages", "runs", "web"):
        shutil.rmtree(tmp_path / "instrument" / layer)
        (tmp_path / "instrument" / layer).mkdir()
    planted = {"x-order": ["A"], "x-code": "A", "title": "1 to 9", "minimum": 1, "maximum": 9}
    forking = "tools/disable_rejections/forking.py"
    files = {
        "instrument/planted.py": PLANTED,
        "grammars/planted.schema.json": json.dumps(planted),
        forking: (ROOT / forking).read_text(encoding="utf-8") + "_GRACE = 2\n",
    }
    write(tmp_path, files)
    write(tmp_path, {"tests/test_planted.py": TESTS.format(pin=python(tmp_path, "-c", PIN).stdout.strip())})
    return tmp_path


def test_statements_are_found_and_a_finding_is_dropped_from_its_list(tmp_path):
    write(tmp_path, {"instrument/a.py": SOURCE})
    sites, texts = find_sites(tmp_path)
    marked = [number for number, line in enumerate(SOURCE.splitlines(), 1) if line.endswith("# site")]
    assert [site.line for site in sites] == marked
    listed = ast.unparse(ast.parse(texts["instrument/a.py"]).body[-1])
    for enabled, expected in ((lambda key: True, ["kept", "H", "I"]), (lambda key: False, ["kept"])):
        names = {"Finding": str, "__rejection_enabled__": enabled}
        exec(listed, names)
        assert names["listed"]() == expected


def test_a_finding_that_has_a_name_is_dropped_alone(tmp_path):
    source = """
def named():
    kept = []
    for code in "AB":
        if code == "A":
            finding = Finding("A")
        else:
            finding = Finding("B")
        kept += finding
    note = Finding("C")
    return "".join((*kept, note, Finding("D")))
"""
    write(tmp_path, {"instrument/a.py": source})
    sites, texts = find_sites(tmp_path)
    results = []
    for site in sites:
        names = {"Finding": str, "__rejection_enabled__": site.key.__ne__}
        exec(texts["instrument/a.py"], names)
        results.append(names["named"]())
    assert results == ["BCD", "ACD", "CD", "ABD", "ABC"]


def test_assertion_keywords_are_found_but_not_conditions_or_field_names(tmp_path):
    write(tmp_path, {"grammars/a.schema.json": SCHEMA})
    assert [(site.line, site.code) for site in find_sites(tmp_path)[0]] == [
        (1, '#/type: "object"'),
        (5, "#/additionalProperties: false"),
        (4, '#/properties/type/anyOf: [{"minimum": 1}]'),
        (4, "#/properties/type/anyOf/0/minimum: 1"),
    ]


def test_each_outcome_is_reported_and_the_tree_is_untouched(project, tmp_path_factory):
    before = contents(project)
    only = ["--only", "instrument/planted.py", "grammars/planted.schema.json"]
    only += ["--results", str(results := tmp_path_factory.mktemp("kept") / "results.json")]
    run = python(project, "-m", "tools.disable_rejections", *only)
    assert run.returncode == 1, run.stderr
    for expected in (
        "8 sites: 6 statements, 2 schema keywords",
        "instrument/planted.py:6: raise Refusal('B', '')\n    SURVIVED\n",
        "instrument/planted.py:8: raise Refusal('C', '')\n    SURVIVED, as no test reaches it",
        "instrument/planted.py:11: raise Refusal('D', '')\n    killed by the time limit",
        "instrument/planted.py:15: raise Refusal('F', '')\n    UNDECIDED",
        "grammars/planted.schema.json:1: #/maximum: 9\n    SURVIVED",
        "4 of 8 killed (1 by the time limit), 3 survived, 1 undecided",
    ):
        assert expected in run.stdout
    assert contents(project) == before
    assert (
        json.loads(results.read_bytes())["instrument/planted.py: raise Refusal('B', '') (1)"][0] == "survived"
    )


def test_a_test_that_notices_a_comment_stops_the_run(project):
    test = "assert '# A comment' not in open('instrument/core/releases.py').read()"
    write(project, {"tests/test_planted.py": f"def test_one():\n    {test}\n"})
    run = python(project, "-m", "tools.disable_rejections")
    assert run.returncode == 2
    assert "tests fail with nothing disabled" in run.stderr and "test_planted.py::test_one" in run.stderr
