"""The product's caches. Those that are slow to fill stay full; the rest must not hide a line from a test."""

import gc
from functools import _lru_cache_wrapper
from typing import Any

from instrument.answers.maths import lexer, radicals
from instrument.banks import language_registry, pins
from instrument.core import codes, grammars, releases
from instrument.core.schemas import schema
from instrument.languages.arithmetic.lowering import skeleton_parser
from instrument.languages.literals import literal_parser as literals
from instrument.languages.machine import program_parser as machine


class Caches:
    """Make one when every module has been imported, and fill it before any mutant is swapped in."""

    def __init__(self) -> None:
        found: list[Any] = [each for each in gc.get_objects() if type(each) is _lru_cache_wrapper]
        self._all = [each for each in found if each.__module__.startswith("instrument.")]
        self._quick = self._all

    def fill(self) -> None:
        self.clear_quick()
        for file in grammars.FOLDER.glob("*.schema.json"):
            schema(file.name.removesuffix(".schema.json"))._explainer  # noqa: B018 - a cached property
        grammars.parser("two-register.lark", "source", "listing")
        skeleton_parser()
        grammars.parser(
            "register-machine.lark", "source", "listing", "function", postlex=machine._INDENTATION
        )
        literals._parser()
        grammars.parser("calculation-assignments.lark", "start", propagate_positions=True)
        grammars.parser("calculation-operators.lark", "start")
        lexer._scanner()
        radicals._primes()
        codes.registry()
        for language in language_registry.LANGUAGES:
            language_registry.pairing_for(language)
        pins.current_pins()
        self._quick = [each for each in self._all if not each.cache_info().currsize]

    def clear_quick(self) -> None:
        for each in self._quick:
            each.cache_clear()

    def clear_for(self, module: str) -> None:
        """For a mutant of code that ran in `fill`. The pins stay, unless it is their own code."""
        for each in self._all:
            if each.__module__ not in (pins.__name__, releases.__name__) or module == each.__module__:
                each.cache_clear()
