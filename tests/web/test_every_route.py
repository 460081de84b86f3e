"""Each route, as each kind of caller: viewers change nothing, and organizations see nothing of each other."""

import json
import re
import sqlite3

from tests.web.clients import PROBLEMS, Client

OWN_BUSINESS = ("/sign-in", "/setup", "/sign-out", "/account/password")
OF_RUNS = ("/slices", "/disputes", "/comparison")
OF_EVERY_KIND = ("{name}", "/download", "/rename", "/remove")
FIELDS = {"rename": {"title": "another"}, "role": {"role": "admin"}, "try": {"key": "1", "response": "1"}}
SECRET = "kept-from-strangers"


def snapshot(folder):
    """All but the cache of the list's results, which reading may fill."""
    with sqlite3.connect(folder / "workbench.sqlite3") as database:
        tables = list(database.iterdump())
    files = (file for part in ("organizations", "labels") for file in (folder / part).rglob("*"))
    return tables, {file: file.read_bytes() for file in files if file.is_file()}


def records_of_each_kind(client):
    rows = "\n".join(json.dumps({"id": "a", "worker": each, "response": SECRET}) for each in "xy")
    chat = json.dumps([{"role": "assistant", "content": SECRET}])
    rule = {"id": "r", "kind": "forbidden_call", "tool": "pay"}
    rules = json.dumps({"schema": "instrument.rules.v1", "assertions": [rule]})
    judged = client.post("/api/v1/judgements", {"transcripts": ("t.json", chat), "rules": ("r.json", rules)})
    audited = client.post("/api/v1/audits", {"data": (f"{SECRET}.jsonl", PROBLEMS.read_bytes())})
    return client.hunt(), client.run(rows), audited.json()["record"], judged.json()["record"]


def requests_for(records):
    from instrument.web.app import ROUTERS

    hunt, run = records[:2]
    yield "GET", "/api/v1/openapi.json", "/api/v1/openapi.json"
    for route in (each for router in ROUTERS for each in router.routes if each.path not in OWN_BUSINESS):
        names = [run] if route.path.endswith(OF_RUNS) else [hunt]
        if "{name}" in route.path and route.path.endswith(OF_EVERY_KIND):
            names = records
        for name in names:
            for method in route.methods:
                yield method, route.path, route.path.format(name=name, entry="case-001", number=3)


def send(client, method, path):
    if method == "GET":
        return client.get(path)
    return client.post(path, **FIELDS.get(path.rpartition("/")[2], {"target": "corrected"}))


def viewer_gets(method, path):
    if method == "GET":
        return (403,) if path.startswith(("/admin", "/new/")) else (200, 303)
    return (200, 303) if path.endswith("/try") else (403,)


def test_every_route(app, tmp_path):
    anonymous, viewer, operator, stranger = (
        Client(app, who) for who in (None, "viewer", "operator", "stranger")
    )
    records = records_of_each_kind(operator)
    requests, before = list(requests_for(records)), snapshot(tmp_path)
    assert len(requests) > 80
    for method, route, path in requests:
        to_nobody, to_viewer = send(anonymous, method, path), send(viewer, method, path)
        assert to_nobody.status_code == (303 if method == "GET" and "/api/" not in path else 401), path
        assert to_viewer.status_code in viewer_gets(method, path), (method, path)
        offered = set(re.findall(r'method="post" action="(.+?)"', to_viewer.text))
        assert offered <= {"/sign-out", "/try", "/account/password"}, path
        if path.startswith("/admin"):
            assert send(operator, method, path).status_code == 403, path
        if "{name}" in route or "members/{number}" in route:
            to_stranger = send(stranger, method, path)
            assert to_stranger.status_code == 404 and SECRET not in to_stranger.text, (method, path)
        elif method == "GET":
            shown = send(stranger, method, path).text
            assert not any(word in shown for word in (SECRET, *records)), path
    assert snapshot(tmp_path) == before


def test_a_run_is_not_compared_with_another_organizations(app):
    rows = '{"id": "a", "response": "1"}'
    theirs, stranger = Client(app, "operator").run(rows), Client(app, "stranger")
    own = stranger.run(rows)
    for root in ("", "/api/v1"):
        assert stranger.get(f"{root}/records/{own}/comparison?against={theirs}").status_code == 404
