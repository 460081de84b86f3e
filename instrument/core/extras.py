"""Optional dependencies, imported only when a file or a command needs them."""

from importlib import import_module
from types import ModuleType
from typing import Literal

from instrument.core.findings import Refusal

_EXTRAS = {"pyarrow": "parquet", "pyarrow.parquet": "parquet"}


def optional(name: Literal["pyarrow", "pyarrow.parquet"]) -> ModuleType:
    """The name is a literal, so that supplied data never chooses what is imported."""
    extra = _EXTRAS[name]
    try:
        return import_module(name)
    except ImportError:
        remedy = f'run `pip install ".[{extra}]"` in a clone of the project'
        raise Refusal("EXTRA_MISSING", f"this needs {name}, which cannot be imported; {remedy}") from None
