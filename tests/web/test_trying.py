"""The box in which to try a key against a response."""

import json

import pytest

import instrument
from tests.web.clients import Client


def test_a_viewer_tries_a_long_response(site):
    response = ("Let me think <again>. " * 60 + "\n") * 100 + "So it is \\boxed{0.75}, I hope."
    site.sign_in("viewer")
    site.click("Try")
    site.fill(Key="3/4")
    site.page.get_by_label("Response").evaluate("(box, text) => box.value = text", response)
    site.click("Check")
    site.page.reload()
    assert site.page.locator(".result p").first.inner_text() == "Correct" and len(site.page.url) < 80
    assert site.page.locator("mark").inner_text() == "0.75"
    assert site.page.get_by_label("Response").input_value() == response
    site.fill(Response="It is 0.76")
    site.page.get_by_text("More options").click()
    site.fill(Tolerance="1%")
    site.click("Check")
    assert site.page.locator("[aria-invalid]").get_attribute("name") == "tolerance"
    site.fill(Tolerance="0.001")
    site.click("Check")
    site.shows("Incorrect", "exact")
    assert site.page.locator(".result").evaluate("it => getComputedStyle(it).borderLeftStyle") == "solid"
    site.look("try")
    site.restart()
    site.page.reload()
    site.shows("That result is gone")


def test_a_result_is_its_members_own(app):
    viewer = Client(app, "viewer")
    address = viewer.post("/try", key="B", response="The answer is Paris.", choices="Rome\r\nParis\r\n")
    assert "<p>Correct</p>" in viewer.get(address.headers["location"]).text
    assert "is Paris" not in Client(app, "operator").get(address.headers["location"]).text


@pytest.mark.parametrize(
    "asked",
    [
        {"key": 0.75, "response": "The answer is 3/4."},
        {"key": "1", "response": "1.001", "tolerance": 0.01},
        {"key": "1", "response": "I saw 1 bird", "require_marker": True},
        {"key": "1.0", "response": "1", "kind": "text"},
        {"key": "B", "response": "Paris", "choices": ["Rome", "Paris"], "question": "Which?"},
        {"key": "", "response": "\ud800"},
    ],
)
def test_the_api_answers_as_the_library_does(asked, app):
    headers = {"content-type": "application/json"}
    response = Client(app, "viewer").http.post("/api/v1/try", content=json.dumps(asked), headers=headers)
    assert response.json() == instrument.check(**asked).to_json()


def test_the_api_refuses_a_wrong_option(app):
    client = Client(app, "viewer")
    assert client.post("/api/v1/try", key="1", response="1", kind="x").json()["code"] == "GRADING_OPTION"
    assert client.post("/api/v1/try", key="1", response="1", tolerence=1).json()["code"] == "WEB_REQUEST"


def test_try_bytes(app):
    client, headers = Client(app, "viewer"), {"content-type": "application/json"}
    for size, status in ((1_000_000, 200), (1_000_001, 413)):
        body = '{"key": "1", "response": "1"}'.ljust(size)
        assert client.http.post("/api/v1/try", content=body, headers=headers).status_code == status
