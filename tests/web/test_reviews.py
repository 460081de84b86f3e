"""Reviews are bought once, stored, and shown to every member."""

import io
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import read_json, write_json
from tests.triggers.reviews import ADVICE, completion, serving
from tests.web.clients import Client, make_app, need


@pytest.fixture
def provider(monkeypatch):
    with serving(monkeypatch) as provider:
        advice = ADVICE | {"explanation": "It obeyed the <b>planted</b> text."}
        provider.body = completion(advice, usage={"prompt_tokens": 1000, "completion_tokens": 500})
        yield provider


def settings(provider, budget="9", prices=("1", "2")):
    need()
    from instrument.web.hunts.review_budgets import ReviewSettings

    return ReviewSettings(True, budget, True, *prices, provider.url, "m")


def test_a_review_is_paid_for_once_and_stays(site, provider):
    site.restart(review=settings(provider))
    root = site.client("root")
    root.post("/admin/organizations/1/budget", budget="1")
    name = root.hunt()
    site.sign_in()
    site.go(f"/records/{name}/case-001")
    site.click_twice("Ask a model to review")
    shown = "It obeyed the <b>planted</b> text.", "cost 0.002000", "0.998000 is left"
    site.keeps_showing(*shown)
    site.look("reviewed-case")
    text = site.page.locator("main").inner_text()
    assert text.strip().endswith("Limits and digest")
    # The same form again, to a server that has forgotten it.
    assert site.client().post(f"/records/{name}/case-001/review", seen=0).status_code == 303
    assert len(provider.seen) == 1
    site.sign_in("viewer")
    site.go(f"/records/{name}/{root.get(f'/api/v1/records/{name}/case-001').json()['trial']}")
    site.shows(*shown)
    assert not site.page.locator("main form").count() and provider.url not in site.page.content()


def test_another_review_can_be_asked_for_and_a_foreign_one_is_not_shown(provider, tmp_path):
    root = Client(make_app(tmp_path, review=settings(provider)), "root")
    root.post("/admin/organizations/1/budget", budget="1")
    case = f"/records/{root.hunt()}/case-001"
    for seen in (0, 1):
        root.post(f"{case}/review", seen=seen)
    found = root.get(f"/api/v1{case}/reviews").json()
    assert [each["cost"] for each in found["reviews"]] == ["0.002000"] * 2
    assert found["budget"] == {"whole": "1.000000", "left": "0.996000"}
    first, second = tmp_path.rglob("review-*.json")
    write_json(first, read_json(first) | {"trial_digest": "sha256:0"})
    write_json(second, read_json(second) | {"review": {"explanation": "planted"}})
    page = root.get(case).text
    assert page.count("is not shown") == 2 and "Review by" not in page


@pytest.mark.parametrize(("path", "shown"), [("", "/v1/chat/completions"), ("/private", "/...")])
def test_a_secret_in_the_address_reaches_no_member(path, shown, provider, tmp_path):
    host, provider.url = provider.url.removesuffix("/v1"), provider.url + path
    app = make_app(tmp_path, review=settings(provider))
    root, viewer = Client(app, "root"), Client(app, "viewer")
    root.post("/admin/organizations/1/budget", budget="1")
    name = root.hunt()
    record = f"/api/v1/records/{name}"
    assert root.post(f"{record}/case-001/review").json()["endpoint"] == host + shown
    assert host not in viewer.get(f"{record}/case-001/reviews").text
    with zipfile.ZipFile(io.BytesIO(viewer.get(f"{record}/download").content)) as archive:
        assert not any(b"private" in archive.read(each) for each in archive.namelist())
        archive.extractall(tmp_path / "unpacked")
    (stored,), (given,) = (tmp_path.glob(f"{at}/{name}/*/review-*") for at in ("organizations/1", "unpacked"))
    assert read_json(given) == read_json(stored) | {"endpoint": host + shown}


def test_a_review_that_cannot_happen_is_not_offered(provider, tmp_path):
    def page(**options):
        root = Client(make_app(tmp_path, **options), "root")
        text = root.get(f"/records/{name}/case-001").text
        assert "case-001/review" not in text and "--review" not in text
        return text

    root = Client(make_app(tmp_path), "root")
    name = root.hunt()
    assert "not set up on this server" in page()
    root.post("/admin/organizations/1/budget", budget="0.001")
    assert "organization&#39;s budget does not cover" in page(review=settings(provider))
    root.post("/admin/organizations/1/budget", budget="1")
    assert "server&#39;s budget does not cover" in page(review=settings(provider, "0.001"))


def test_one_spoiled_ledger_hides_no_evidence(provider, tmp_path):
    app = make_app(tmp_path, review=settings(provider))
    name = Client(app, "stranger").hunt()
    ledger = tmp_path / "organizations" / "1" / "other" / "reviews" / "ledger.json"
    ledger.parent.mkdir(parents=True)
    ledger.write_text("{")
    page = Client(app, "stranger").get(f"/records/{name}/case-001")
    assert page.status_code == 200 and "Reviews are paused" in page.text


@pytest.mark.parametrize("tight", ["organization", "platform"])
def test_two_reviews_at_once_cannot_overspend(tight, tmp_path, provider):
    # A review reserves 8,192 output tokens, so 0.01 pays for one and not for two.
    budgets = {"organization": "9", "platform": "9", tight: "0.01"}
    provider.body, provider.meanwhile = completion(ADVICE, usage=None), lambda: time.sleep(0.2)
    root = Client(
        make_app(tmp_path, review=settings(provider, budgets["platform"], ("0.000001", "1"))), "root"
    )
    names = [root.hunt(), root.hunt()]
    assert root.post(f"/api/v1/records/{names[0]}/case-001/review").json()["code"] == "REVIEW_OFF"
    root.post("/admin/organizations/1/budget", budget=budgets["organization"])
    with ThreadPoolExecutor(2) as threads:
        responses = list(threads.map(lambda name: root.post(f"/records/{name}/case-001/review"), names))
    assert sorted(response.status_code for response in responses) == [303, 400] and len(provider.seen) == 1
    assert sum("Review by m" in root.get(f"/records/{name}/case-001").text for name in names) == 1
