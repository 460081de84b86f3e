"""One mutant, and how it takes the place of its function in a running process.

No file is changed, so the source pins hold, and a mutant cannot die of a hash check.
"""

import __future__

import sys
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from types import FunctionType
from typing import Any


@dataclass(frozen=True)
class Mutant:
    file: str
    function: str
    """`name`, or `Class.name`."""
    source: str
    """The function's text, with the change."""
    line: int
    reach: tuple[int, int]
    """The first and last line of the changed statement. Only a test that runs one of them can notice."""
    before: str
    after: str
    repeat: int = 0
    """How many earlier mutants of the function make the same change to the same text."""

    @cached_property
    def key(self) -> str:
        """A name that outlives edits to other lines."""
        parts = (self.file, self.function, self.before, self.after, str(self.repeat))
        return sha256("\n".join(parts).encode()).hexdigest()[:12]

    @property
    def module(self) -> str:
        return self.file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    def compiled(self) -> Any:
        owner = self.function.rpartition(".")[0]
        text = f"class {owner}:\n{self.source}" if owner else self.source
        return compile(text, self.file, "exec", __future__.annotations.compiler_flag)

    def swap_into(self, function: FunctionType) -> None:
        """The function object stays, so every table, wrapper and import that holds it gets the change."""
        made: dict[str, Any] = {}
        exec(self.compiled(), vars(sys.modules[self.module]), made)  # noqa: S102 - the project's own source
        owner, _, name = self.function.rpartition(".")
        changed = vars(made[owner])[name] if owner else made[name]
        if changed.__code__.co_freevars != function.__code__.co_freevars:
            # The change took away the method's only `super()`, and such code fits no other function.
            setattr(vars(sys.modules[self.module])[owner], name, changed)
            return
        function.__code__ = changed.__code__
        function.__defaults__, function.__kwdefaults__ = changed.__defaults__, changed.__kwdefaults__
