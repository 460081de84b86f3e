"""Optional dependencies, imported only when a file or a command needs them."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Literal

from instrument.core.findings import Refusal

_EXTRAS = {"pyarrow": "parquet", "pyarrow.parquet": "parquet", "mujoco": "physics"}
_WEB = ("fastapi", "uvicorn", "python_multipart", "itsdangerous", "argon2")
_EXTRAS |= dict.fromkeys(_WEB, "web")


def optional(name: Literal["pyarrow", "pyarrow.parquet"]) -> ModuleType:
    """The name is a literal, so that supplied data never chooses what is imported."""
    try:
        return import_module(name)
    except ImportError:
        raise _missing(name) from None


def require_web() -> None:
    for name in _WEB:
        if find_spec(name) is None:
            raise _missing(name)


def installed_in(name: Literal["mujoco"]) -> str:
    """The folder that holds a package which only a child process imports."""
    found = find_spec(name)
    if found is None or found.origin is None:
        raise _missing(name)
    return str(Path(found.origin).parents[1])


def installed_version(name: Literal["mujoco"]) -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version(name)
    except PackageNotFoundError:
        raise _missing(name) from None


def _missing(name: str) -> Refusal:
    remedy = f'run `pip install ".[{_EXTRAS[name]}]"` in a clone of the project'
    return Refusal("EXTRA_MISSING", f"this needs {name}, which cannot be imported; {remedy}")
