import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import instrument
from tests.support import ROOT

HEAVY = {"lark", "jsonschema", "jsonschema_rs", "jinja2", "msgspec"}
HELP = "from instrument.cli.main import main; main({}, standalone_mode=False)"


def test_the_exports_are_those_that_type_checkers_see():
    tree = ast.parse(Path(instrument.__file__).read_bytes())
    (block,) = (node for node in tree.body if isinstance(node, ast.If))
    declared = {name.asname: (node.module, name.name) for node in block.body for name in node.names}
    assert sorted(declared) == instrument.__all__ == dir(instrument)
    for name, (module, original) in declared.items():
        assert getattr(instrument, name) is getattr(import_module(module), original)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(instrument, "absent")


def heavy_imports(statement):
    script = f"import sys; {statement}; print(); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    return HEAVY & set(output.splitlines()[-1].split())


@pytest.mark.parametrize(
    "statement", ["import instrument", HELP.format(["--help"]), HELP.format(["bank", "author", "--help"])]
)
def test_starting_loads_no_heavy_library(statement):
    assert heavy_imports(statement) == set()


def test_a_library_is_loaded_on_first_use():
    assert "msgspec" in heavy_imports("from instrument import verify")
