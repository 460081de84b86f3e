"""Each language's candidates. What a seed gives is a promise, so the draws are pinned."""

import pytest

from instrument.core.dice import Dice
from instrument.core.digests import digest
from instrument.core.findings import Finding, Refusal
from instrument.languages import arithmetic, calculation, machine, suite, two_register
from instrument.languages.generators import Settings
from tests.languages.places import faults

GENERATORS = {
    module.__name__.rpartition(".")[2]: module.LANGUAGE.generator()
    for module in (arithmetic, calculation, machine, suite, two_register)
}
# A language and its settings (steps, registers, nesting, magnitude, modulus): how many draws are made,
# how many of them give an item, and their digest. These change only with the generator's version.
DRAWS = {
    "arithmetic 3 - 0 3": (30, 29, "41eacdb0a067"),
    "arithmetic 7 - 2 100": (30, 30, "57658d27c884"),
    "arithmetic 15 - 4 1000": (10, 10, "2a5867cc6d85"),
    "calculation 4 - - 3": (40, 31, "bb684c819e40"),
    "calculation 10 - - 100": (20, 20, "153fdc61b00d"),
    "two_register 3 2 0 9": (150, 23, "63d98988c46e"),
    "two_register 8 2 0 100": (60, 15, "ec0269838d8c"),
    "machine 4 2 0 50": (60, 30, "96b71bbeb667"),
    "machine 8 4 0 50": (30, 10, "73059279b994"),
    "machine 15 3 1 50": (40, 17, "a6718c241ef7"),
    "machine 15 4 1 100 7": (30, 21, "9e9a8214a651"),
    "machine 50 4 2 1000": (12, 9, "f312f616a10d"),
    "machine 100 5 3 100000": (6, 3, "f93f97e1df30"),
    "machine 150 3 5 1000000": (6, 3, "725417b2eb3c"),
    "suite 4 2 0 50": (100, 32, "03760a824f35"),
    "suite 25 3 2 100": (20, 7, "9b46d31e84d3"),
    "machine 6 2 1 50": (60, 15, "2d3bceb9152d"),
    "machine 12 3 3 50": (40, 0, "0341cab32b75"),
    "machine 30 3 4 50": (30, 7, "05416a6a2967"),
    "machine 60 3 3 1000": (12, 5, "53ff42138f21"),
    "suite 8 3 0 50": (80, 15, "5ee53bc22ef1"),
}


def draws(name, count):
    language, *numbers = name.split()
    settings = Settings(*(None if each == "-" else int(each) for each in numbers))
    for seed in range(count):
        try:
            yield GENERATORS[language].candidate(Dice(seed), settings)
        except Refusal as refusal:
            yield refusal.code


@pytest.mark.parametrize("name", DRAWS)
def test_what_the_first_seeds_give(name):
    count, items, pin = DRAWS[name]
    drawn = list(draws(name, count))
    assert (sum(isinstance(each, dict) for each in drawn), digest(drawn)[:12]) == (items, pin)


@pytest.mark.parametrize(
    ("difficulty", "overrides", "expected"),
    [
        ("easy", {}, Settings(15, 3, 1, 100)),
        ("hard", {"steps": None, "modulus": 1_000}, Settings(150, 6, 3, 100_000, 1_000)),
        ("easy", {"steps": 3, "registers": 2}, Settings(3, 2, 1, 100)),
        ("easy", {"steps": 200, "nesting": 0}, Settings(200, 3, 0, 100)),
        ("easy", {"steps": 201}, Settings(201, 3, 1, 100)),
    ],
    ids=["preset", "greatest", "least", "straight", "looped"],
)
def test_settings_are_a_preset_with_what_was_given(difficulty, overrides, expected):
    assert GENERATORS["machine"].settings("machine", difficulty, **overrides) == expected


@pytest.mark.parametrize(
    ("language", "difficulty", "overrides", "message"),
    [
        ("machine", "harder", {}, "the difficulty is harder; expected easy, medium or hard"),
        ("arithmetic", "easy", {"registers": 2}, "arithmetic has no setting for registers"),
        ("machine", "easy", {"steps": 2_001}, "for machine, steps must be from 3 to 2,000"),
        ("calculation", "easy", {"steps": 0}, "for calculation, steps must be from 1 to 200"),
        ("suite", "medium", {"steps": 3}, "every register takes a step, so give more steps than registers"),
        (
            "machine",
            "easy",
            {"steps": 201, "nesting": 0},
            "more than 200 steps need a loop, so a nesting of 1 or more",
        ),
    ],
    ids=["difficulty", "unknown", "above", "below", "registers", "loop"],
)
def test_unfit_settings_are_told_why(language, difficulty, overrides, message):
    found = faults(lambda: GENERATORS[language].settings(language, difficulty, **overrides))
    assert found == [Finding("GENERATE_SETTINGS", message)]
