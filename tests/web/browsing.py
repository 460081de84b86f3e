"""The workbench in real Chromium. INSTRUMENT_SCREENSHOTS names a folder for pictures of each page."""

import os
import socket
import threading
from urllib.parse import urlsplit

from tests.web.clients import PASSWORD, Client, make_app


class Site:
    """A server in this process, with the members of `make_app`, and one browser tab on it."""

    def __init__(self, folder, page):
        self.folder, self.page, self._port, self._options = folder, page, 0, {}
        self._start()

    def _start(self):
        import uvicorn

        self.app = make_app(self.folder, **self._options)
        listener = socket.create_server(("127.0.0.1", self._port))
        self._port = listener.getsockname()[1]
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_level="warning", lifespan="off"))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()

    def restart(self, **options):
        """A new server on the same folder and port. `options` are those of `create_app`."""
        self.stop()
        self._options |= options
        self._start()

    def client(self, name="operator"):
        return Client(self.app, name)

    def go(self, path):
        return self.page.goto(f"http://127.0.0.1:{self._port}{path}")

    @property
    def path(self):
        return urlsplit(self.page.url).path

    def sign_in(self, name="operator", password=PASSWORD):
        self.page.context.clear_cookies()
        self.go("/sign-in")
        self.fill(Name=name, Password=password)
        self.click("Sign in")

    def fill(self, **texts):
        for label, text in texts.items():
            self.page.get_by_label(label.replace("_", " "), exact=True).first.fill(text)

    def control(self, name):
        by_role = self.page.get_by_role
        main = self.page.locator("main").get_by_role
        inside = main("button", name=name, exact=True).or_(main("link", name=name, exact=True))
        anywhere = by_role("button", name=name, exact=True).or_(by_role("link", name=name, exact=True))
        return (inside if inside.count() else anywhere).first

    def click(self, name):
        with self.page.expect_navigation():
            self.control(name).click()

    def press(self, name):
        """Reach a button or link with Tab alone, and use it."""
        wanted = self.control(name)
        for _ in range(80):
            if wanted.evaluate("element => element === document.activeElement"):
                with self.page.expect_navigation():
                    self.page.keyboard.press("Enter")
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {name}")

    def click_twice(self, name):
        """As a double click does, but both requests are sure to arrive: the first goes to a new tab."""
        button = self.control(name)
        with self.page.context.expect_event("request") as first:
            button.evaluate("it => { it.form.target = '_blank'; it.click(); it.form.target = ''; }")
        self.click(name)
        assert first.value.method == "POST"
        for other in self.page.context.pages[1:]:
            other.wait_for_load_state()
            other.close()

    def shows(self, *texts):
        from playwright.sync_api import expect

        for text in texts:
            expect(self.page.locator("main")).to_contain_text(text)

    def waits_for_the_job(self):
        """Until then the page reloads itself, which would interrupt a visit to another."""
        self.page.locator("html:has(main):not(:has(meta[http-equiv=refresh]))").wait_for(timeout=60_000)

    def keeps_showing(self, *texts):
        """Now, after a reload, and after a restart."""
        self.shows(*texts)
        self.page.reload()
        self.shows(*texts)
        self.restart()
        self.page.reload()
        self.shows(*texts)

    def look(self, name):
        """The page fits a phone as well as a desk."""
        folder = os.environ.get("INSTRUMENT_SCREENSHOTS")
        for width, scheme in ((390, "dark"), (1200, "light")):
            self.page.set_viewport_size({"width": width, "height": 800})
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, f"{name} at {width}"
            if folder:
                self.page.emulate_media(color_scheme=scheme)
                clip = {"x": 0, "y": 0, "width": width, "height": 1800}
                self.page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True, clip=clip)
