"""An optional package is found, or refused with the extra that brings it."""

import importlib.metadata
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

import pytest

from instrument.core import extras
from instrument.core.findings import Finding
from tests.support import refusal

WEB = ["fastapi", "uvicorn", "python_multipart", "itsdangerous", "argon2"]


def lacking(name, extra):
    remedy = f'run `pip install ".[{extra}]"` in a clone of the project'
    return (Finding("EXTRA_MISSING", f"this needs {name}, which cannot be imported; {remedy}"),)


@pytest.fixture
def install(monkeypatch):
    def install(name, origin=None):
        module = ModuleType(name)
        module.__spec__ = ModuleSpec(name, None, origin=origin)
        monkeypatch.setitem(sys.modules, name, module)
        return module

    return install


def test_a_package_that_is_imported(install, monkeypatch):
    assert install("pyarrow") is extras.optional("pyarrow")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert refusal(extras.optional, "pyarrow").findings == lacking("pyarrow", "parquet")


@pytest.mark.parametrize("name", WEB)
def test_the_workbench_needs_each_of_its_packages(install, monkeypatch, name):
    for each in WEB:
        install(each)
    extras.require_web()
    monkeypatch.setitem(sys.modules, name, None)
    assert refusal(extras.require_web).findings == lacking(name, "web")


def test_a_package_that_only_a_child_imports(install, monkeypatch, tmp_path):
    install("mujoco", str(tmp_path / "mujoco" / "__init__.py"))
    assert extras.installed_in("mujoco") == str(tmp_path)
    install("mujoco")
    assert refusal(extras.installed_in, "mujoco").findings == lacking("mujoco", "physics")
    monkeypatch.setitem(sys.modules, "mujoco", None)
    assert refusal(extras.installed_in, "mujoco").findings == lacking("mujoco", "physics")


def test_the_version_comes_from_the_installed_metadata(monkeypatch, tmp_path):
    (tmp_path / "with" / "mujoco-1.2.dist-info").mkdir(parents=True)
    (tmp_path / "with" / "mujoco-1.2.dist-info" / "METADATA").write_text("Name: mujoco\nVersion: 1.2\n")
    monkeypatch.syspath_prepend(tmp_path / "with")
    assert extras.installed_version("mujoco") == importlib.metadata.version("mujoco") == "1.2"
    with monkeypatch.context() as patched:
        patched.setattr(sys, "path", [str(tmp_path)])
        refused = refusal(extras.installed_version, "mujoco")
    assert refused.findings == lacking("mujoco", "physics")
