"""Which files hold tests, and how many each defines."""

import io
import os
import tokenize

import pytest

from instrument.core import limits
from instrument.core.findings import Finding
from instrument.gate.defined_tests import count_defined, files_of_tests
from tests.gate.small_projects import put
from tests.places import places
from tests.support import refusal

TEST = "def test_a(): pass\n"
METHOD = "\n  def test_a(self): pass\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def count(source):
    put("t.py", source)
    return count_defined("t.py")


@pytest.mark.parametrize(
    ("source", "tests"),
    [
        ("", 0),
        (TEST, 1),
        (TEST * 2, 1),
        (TEST + "def test_b(): pass\ndef helper(): pass\ndef Test_c(): pass", 2),
        ("async " + TEST, 1),
        (f'"""\n{TEST}"""\n# def test_b(): pass\n', 0),
        ("def helper():\n  " + TEST, 0),
        ("def helper():\n  pass\nif True:\n  " + TEST, 1),
        ("if True:\n  def helper():\n    pass\n  " + TEST, 1),
        ("import test_a\n", 0),
        ("def\nclass\n" + TEST, 1),
        ("def test_a\n", 1),
        ("@fixture\n" + TEST, 0),
        ("@pytest.fixture(scope=f())\n" + TEST, 0),
        ("@fixture\n@other\n" + TEST, 0),
        ("@fixture\ndef made(): pass\n" + TEST, 1),
        ("@other\n" + TEST, 1),
        ("@mark(fixture)\n" + TEST, 1),
        ("@mark(fixture, f())\n" + TEST, 1),
        ("class TestA:" + METHOD, 1),
        ("class TestA:" + METHOD + "  def test_b(self): pass\n" + TEST, 3),
        ("class TestA:\n  class TestB:\n    " + TEST, 1),
        ("class Helper:" + METHOD, 0),
        ("class test_a: pass\n", 0),
        ("class TestA:" + METHOD + "  def __init__(self): pass\n", 0),
        ("class TestA:" + METHOD + "  def __new__(cls): pass\n", 0),
        ("class A(unittest.TestCase):" + METHOD + "  def __init__(self): pass\n", 1),
        ("class A(Mixin, IsolatedAsyncioTestCase):" + METHOD, 1),
        ("class A(TestCase)" + METHOD, 1),
        ("class A(TestCase): pass\nclass B(A):" + METHOD, 1),
        ("class A: pass\nclass B(A):" + METHOD, 0),
        ("class MyTestCase:" + METHOD, 0),
        ("class A: kind = TestCase\nclass B(A):" + METHOD, 0),
        ("def made(kind=TestCase): pass\nclass B(made()):" + METHOD, 0),
        (b"# caf\xe9\n" + TEST.encode(), 1),
    ],
)
def test_what_counts_as_a_test(source, tests):
    assert count(source) == tests


@pytest.mark.parametrize("source", ["def test_a(:\n", "if a:\n    b\n  c\n"])
def test_a_file_that_is_not_python_is_refused_in_the_tokenizers_words(source):
    with pytest.raises((tokenize.TokenError, SyntaxError)) as error:
        list(tokenize.generate_tokens(io.StringIO(source).readline))
    message = f"cannot read the file as Python: {error.value.args[0]}"
    assert refusal(count, source).findings == (Finding("GATE_FACT", message, file="t.py"),)


def test_a_file_that_is_absent_or_not_text():
    for refused in (refusal(count_defined, "t.py"), refusal(count, b"\xff\xfea")):
        assert [(each.code, each.file) for each in refused.findings] == [("GATE_FACT", "t.py")]


def test_the_size_of_a_file_of_tests(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 30)
    assert count(TEST.rjust(30, "\n")) == 1
    assert places(refusal(count, TEST.rjust(31, "\n")).findings) == [("GATE_FACT", "t.py", None)]


def test_files_are_found_in_order_and_a_named_file_may_have_any_name():
    found = ["t/a_test.py", "t/test_b.py", "t/a/test_c.py", "t/b/test_d.py"]
    others = ["t/helper.py", "t/Test_e.py", "t/build/test_f.py", "t/env/test_g.py", "t/env/pyvenv.cfg"]
    for name in [*others, *reversed(found)]:
        put(name, "")
    assert list(files_of_tests("t")) == found
    assert list(files_of_tests("t/helper.py")) == ["t/helper.py"]


def test_a_folder_that_cannot_be_listed(monkeypatch):
    def denied(path):
        raise PermissionError(13, "Not for you", path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", denied)
        refused = refusal(list, files_of_tests("t"))
    assert places(refused.findings) == [("GATE_FACT", "t", None)]
    assert refused.findings[0].message == "cannot list the folder: not for you"
