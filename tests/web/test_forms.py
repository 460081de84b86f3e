"""What every form and action does, whatever its page."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.clients import PROBLEMS, Client

DATA = {"data": ("d.jsonl", PROBLEMS.read_bytes())}


def records(client):
    return client.get("/api/v1/records").json()["records"]


def test_a_double_click_stores_one_record(site):
    site.sign_in()
    site.press("Audit")
    site.page.get_by_label("Data set", exact=True).set_input_files(PROBLEMS)
    site.click_twice("Audit")
    site.keeps_showing("17*24 gives 408")
    assert [f"/records/{name}" for name in records(site.client())] == [site.path]


def test_a_refused_form_comes_back_with_its_values(site):
    site.sign_in()
    site.go("/new/hunt")
    site.page.locator("main form").first.evaluate("form => form.noValidate = true")
    site.fill(Trials="", Seed="77")
    site.click("Start the hunt")
    site.look("refused-form")
    assert site.page.get_by_label("Seed").first.input_value() == "77"
    assert site.page.locator("[aria-invalid]").get_attribute("name") == "trials"
    site.go("/hunts")
    assert site.path == "/"


@pytest.mark.parametrize("kind", ["run", "audit", "judgement"])
def test_a_refused_upload_asks_for_its_files_again(kind, app):
    client, form = Client(app, "operator"), {"form": f"/{kind}s", "back": f"/new/{kind}"}
    assert "choose them again" not in client.get(form["back"]).text
    assert "choose them again" in client.post(form["form"], **form).text


def test_repeats_at_once_share_one_outcome(app):
    client = Client(app, "operator")
    with ThreadPoolExecutor(4) as threads:
        sent = list(threads.map(lambda _: client.post("/audits", DATA, once="same"), range(4)))
    assert {each.headers["location"] for each in sent} == {f"/records/{name}" for name in records(client)}
    assert len(records(client)) == 1
    client.post("/audits", DATA, once="another")
    Client(app, "admin").post("/audits", DATA, once="same")
    assert len(records(client)) == 3


def test_a_call_with_an_idempotency_key_is_done_once(app):
    client = Client(app, "operator")
    client.http.headers["Idempotency-Key"] = "first"
    first, again = (client.post("/api/v1/audits", DATA) for _ in range(2))
    assert (again.status_code, again.json()) == (201, first.json()) and len(records(client)) == 1


def test_what_was_refused_as_busy_may_be_sent_again(app):
    client, slots = Client(app, "operator"), app.state.workbench.slots
    with slots.one(), slots.one(), slots.one():
        assert client.post("/audits", DATA, once="same").status_code == 429
    assert client.post("/audits", DATA, once="same").status_code == 303


def test_a_refused_form_opens_no_page_that_its_sender_may_not_read(app):
    sent = Client(app, "operator").post("/hunts", back="/admin")
    assert sent.status_code == 403 and "Add a member" not in sent.text


def test_another_site_cannot_fill_in_a_form(app):
    sent = Client(app, "operator").post("/hunts", csrf="guess", back="/new/hunt", form="/hunts", seed="4242")
    assert sent.status_code == 403 and "4242" not in sent.text


def test_the_api_names_a_wrong_method(app):
    sent = Client(app, "operator").get("/api/v1/hunts")
    assert (sent.status_code, sent.json()["code"], sent.headers["allow"]) == (405, "WEB_REQUEST", "POST")
