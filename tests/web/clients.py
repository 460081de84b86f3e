"""A workbench with two organizations, and clients that act as its members."""

import importlib.util
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from unittest.mock import patch

from tests.support import FIXTURES, ROOT, missing

PASSWORD = "a long enough password"
PROBLEMS = FIXTURES / "example" / "problems.jsonl"


def need(*names):
    for name in ("fastapi", "uvicorn", "itsdangerous", "argon2", "python_multipart", "httpx", *names):
        if not importlib.util.find_spec(name):
            missing(name)


def make_app(folder, **options):
    need()
    from argon2 import PasswordHasher

    from instrument.web.app import create_app

    quick = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    with patch("instrument.web.people.accounts.PasswordHasher", return_value=quick):
        app = create_app(folder, **options)
    accounts = app.state.accounts
    if not accounts.has_admin():
        accounts.add_organization("one", "root", PASSWORD, platform=True)
        accounts.add_organization("two", "stranger", PASSWORD)
        for role in ("viewer", "operator", "admin"):
            accounts.add_member(1, role, PASSWORD, role)
    return app


class Client:
    """Sends a cookie, a form's secret and an API token, as far as it has them."""

    def __init__(self, app, name=None):
        from fastapi.testclient import TestClient

        self.http = TestClient(app, base_url="http://localhost", follow_redirects=False)
        self.get = self.http.get
        self.load_form()
        if name:
            assert self.post("/sign-in", name=name, password=PASSWORD).status_code == 303
            self.load_form()
            accounts = app.state.accounts
            (member,) = [each for number in (1, 2) for each in accounts.members(number) if each.name == name]
            self.http.headers["Authorization"] = f"Bearer {accounts.issue(member.id, 'token')}"

    def load_form(self):
        self.csrf = re.search(r'name="csrf" value="(.+?)"', self.get("/sign-in").text)[1]

    def post(self, path, files=None, **fields):
        if path.startswith("/api/"):
            return self.http.post(path, files=files) if files else self.http.post(path, json=fields)
        return self.http.post(path, data={"csrf": self.csrf} | fields, files=files)

    def hunt(self, **fields):
        asked = {"target": "vulnerable", "objective": "unauthorized-tool-request", "trials": 3} | fields
        name = self.post("/api/v1/hunts", **asked).json()["record"]
        while self.get(f"/api/v1/records/{name}").json()["status"] == "running":
            time.sleep(0.02)
        return name

    def run(self, responses):
        files = {"bank": ("keys.csv", "id,key\na,1\n"), "responses": ("r.jsonl", responses)}
        return self.post("/api/v1/runs", files).json()["record"]


def refused_with(response):
    """The status, code and message of a call that was refused for one reason."""
    (finding,) = response.json()["findings"]
    return response.status_code, finding["code"], finding["message"]


@contextmanager
def server(folder, *options):
    """The real command on a free port. Gives the process, and the address that it printed."""
    need()
    command = [sys.executable, "-m", "instrument", "serve", "--data", folder, "--port", "0", *options]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()
