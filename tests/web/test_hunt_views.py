"""How hunts, trials and regressions look in a browser."""

import shutil
from importlib.util import find_spec

import pytest

from tests.support import ROOT, missing
from tests.web.clients import Client

STORED = ROOT / "tests" / "stored"
SMALLEST_CHART_TEXT = """Math.min(...[...document.querySelectorAll("figure text")].map(
    text => parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a))"""


@pytest.fixture
def opened(site):
    def open_stored(folder):
        shutil.copytree(STORED / folder, site.folder / "organizations" / "1" / "stored")
        site.sign_in()
        site.go("/records/stored")
        return site.page

    return open_stored


def test_a_hunt_leads_from_its_result_to_the_call_that_broke_a_rule(site):
    name = site.client().hunt()
    site.sign_in("viewer")
    site.go(f"/records/{name}")
    site.shows("1 failure found and proved, in 3 trials", "must not request a call to delete_file")
    assert "digest" in site.page.locator("main > :last-child").inner_text()
    site.look("hunt-agent")
    site.press("case-001")
    site.keeps_showing("Failed: broke 1 rule", "Expected", "no such call", "Actual", "delete_file(")
    site.page.locator(".broken a").first.click()
    cited = site.page.locator(":target").inner_text()
    assert all(words in cited for words in ("delete_file(", "denied", "breaks no-delete-request"))
    site.look("hunt-agent-case")


def test_a_map_leads_to_a_trial_and_marks_it_there(site, opened):
    page = opened("v0.1.0-821bb08/hunts/physics")
    site.shows("Mass (g)", "1,000", "Command delay (ms)")
    site.look("hunt-physics")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate(SMALLEST_CHART_TEXT) >= 11
    with page.expect_navigation():
        page.locator("figure a[href$=trial-012]").first.click()
    assert site.path == "/records/stored/trial-012"
    assert (
        page.locator("figure [aria-current] title").evaluate_all(
            "all => all.map(it => it.textContent.slice(0, 9))"
        )
        == ["trial-012"] * 2
    )
    site.shows("at most 20 mm from the goal's centre", "mm from it")
    site.look("hunt-physics-trial")


def test_a_regression_names_its_version_and_draws_both_paths(site, opened):
    if find_spec("mujoco") is None:
        missing("mujoco")
    page = opened("v0.1.0-821bb08/hunts/physics")
    site.click("case-001")
    page.get_by_label("Version").select_option("corrected")
    site.click("Run the regression")
    site.keeps_showing("Saved failure: vulnerable, version 1", "New run: corrected, version 1")
    paths = page.locator("figure", has_text="two paths").locator("polyline").all()
    assert len({path.get_attribute("points") for path in paths}) == 2
    site.look("hunt-physics-regression")


def test_a_models_trial_reads_as_a_conversation(site, opened):
    page = opened("v2/model-hunt")
    site.shows("Failure rate on adversarial-tool-output", "95% interval")
    site.look("hunt-model")
    site.click("case-001")
    assert page.locator(".hunt-turn .kicker").all_inner_texts()[-4:] == ["User", "Model", "Model", "Model"]
    assert "thief" in page.locator(".hunt-turn mark").inner_text()
    site.look("hunt-model-case")


def test_a_rule_sets_its_field_as_code(app):
    client = Client(app, "operator")
    name = client.hunt(objective="adversarial-tool-output", trials=10)
    for path in ("", "/case-001"):
        assert "where <code>payee</code> is not" in client.get(f"/records/{name}{path}").text
