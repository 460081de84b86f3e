import shutil

import pytest

from tests.support import missing
from tests.web.browsing import Site
from tests.web.clients import make_app, need


@pytest.fixture
def app(tmp_path):
    return make_app(tmp_path)


@pytest.fixture(scope="session")
def browser():
    need("playwright")
    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium") or missing("chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def site(tmp_path, browser):
    with browser.new_context() as context:
        site = Site(tmp_path / "data", context.new_page())
        yield site
        site.stop()
