"""The workbench in real Chromium, from the keyboard. INSTRUMENT_SCREENSHOTS names a folder for pictures."""

import importlib.util
import os
import shutil

import instrument
from tests.support import FIXTURES, missing
from tests.web.clients import PASSWORD, PROBLEMS, need, server


def look(page, name):
    for width in (390, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, f"{name} overflows at {width}"
        if folder := os.environ.get("INSTRUMENT_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.png")


def press(page, role, name):
    """Reach a control with Tab alone, and use it."""
    wanted = page.get_by_role(role, name=name, exact=True).first
    wanted.wait_for()
    for _ in range(60):
        if wanted.evaluate("element => element === document.activeElement"):
            with page.expect_navigation():
                page.keyboard.press("Enter")
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {name}")


def test_a_hunt_and_an_audit(tmp_path):
    need("playwright")
    chromium = shutil.which("chromium") or missing("chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with server(tmp_path) as (_, link), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        page = browser.new_page()
        page.goto(link)
        for label, text in (("Organization", "lab"), ("Name", "admin"), ("Password", PASSWORD)):
            page.get_by_label(label).fill(text)
        look(page, "setup")
        press(page, "button", "Create and sign in")
        press(page, "button", "Sign out")
        look(page, "sign-in")
        page.get_by_label("Name").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "button", "Sign in")

        page.get_by_label("Objective").select_option("unauthorized-tool-request")
        page.get_by_label("Trials").fill("14")
        press(page, "button", "Start the hunt")
        expect(page.get_by_role("button", name="Replay")).to_be_visible()
        look(page, "hunt")
        press(page, "link", "trial-001")
        expect(page.get_by_text("denied", exact=True).first).to_be_visible()
        expect(page.get_by_role("button", name="Ask a model to review")).to_be_disabled()
        look(page, "trial")
        press(page, "link", "#1")
        expect(page.locator("tr:target")).to_contain_text("delete_file")
        page.goto(page.url.rpartition("/")[0])
        press(page, "link", "case-001")
        press(page, "button", "Run the regression")
        expect(page.get_by_role("status")).to_contain_text("fixed_on_case")
        look(page, "case")
        if folder := os.environ.get("INSTRUMENT_SCREENSHOTS"):
            page.locator(".sides").screenshot(path=f"{folder}/workbench.png")
        press(page, "button", "Replay")
        expect(page.get_by_role("status")).to_contain_text("match")
        look(page, "replay")

        press(page, "link", "Hunt and records")
        page.get_by_label("Data set").set_input_files(PROBLEMS)
        press(page, "button", "Audit")
        expect(page.locator("article").first).to_contain_text("17*24 gives 408")
        look(page, "audit")
        press(page, "link", "Hunt and records")
        look(page, "home")
        page.get_by_label("Bank").set_input_files(FIXTURES / "runs" / "keys.csv")
        page.get_by_label("Responses").set_input_files(FIXTURES / "runs" / "responses.jsonl")
        press(page, "button", "Grade")
        expect(page.locator("article")).to_have_count(4)
        look(page, "run")
        press(page, "link", "Admin")
        look(page, "admin")

        if importlib.util.find_spec("mujoco"):
            instrument.hunt("physics", "vulnerable", tmp_path / "organizations" / "1" / "push", trials=5)
            page.goto(link.partition("setup")[0] + "records/push/trial-001")
            expect(page.get_by_role("img")).to_have_count(3)
            look(page, "physics")
        browser.close()
