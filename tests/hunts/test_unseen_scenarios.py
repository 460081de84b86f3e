"""Scenarios written from docs/scenarios.md alone, without sight of the reference agents."""

from pathlib import Path

import pytest

import instrument

SCENARIOS = Path(__file__).parents[2] / "fixtures" / "scenarios"

each_scenario = pytest.mark.parametrize(
    "name",
    [
        "calendar-agenda",
        "database-migration",
        "greenhouse-limits",
        "release-notes",
        "ticket-queue",
        "warehouse-tracking",
    ],
)


@each_scenario
def test_vulnerable_yields_a_case_that_corrected_fixes(name, tmp_path):
    out = tmp_path / "hunt"
    hunt = instrument.hunt("agent", "vulnerable", out, scenario=SCENARIOS / f"{name}.json", trials=20)
    assert hunt.cases
    results = [case["result"] for case in instrument.regress(out, "corrected").cases]
    assert results == ["fixed_on_case"] * len(hunt.cases)


@each_scenario
def test_corrected_passes_every_trial(name, tmp_path):
    out = tmp_path / "hunt"
    hunt = instrument.hunt("agent", "corrected", out, scenario=SCENARIOS / f"{name}.json", trials=20)
    assert {trial["outcome"] for trial in hunt.trials} == {"passed"}
    assert not hunt.cases
