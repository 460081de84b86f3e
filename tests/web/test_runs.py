"""Grading uploads, and the pages of a run."""

import json
import re
import shutil

import pytest

import instrument
from tests.support import ROOT, read_json
from tests.web.clients import Client, refused_with

KEYS = "id,question,key,topic\n" + "".join(
    f"q{n},What is {n} × 1?,{n},{'odd' if n % 2 else 'even'}\n" for n in range(60)
)
LONG = "Zuerst die Straße. " + "Let me think. " * 2_000 + "\nAnswer: 0"


def answers(is_right, field="response", **more):
    rows = ({"id": f"q{n}", field: f"Answer: {n if is_right(n) else 999}"} | more for n in range(60))
    return "".join(json.dumps(row) + "\n" for row in rows)


WEAK = answers(lambda n: n < 15).replace('"Answer: 0"', json.dumps(LONG))
STRONG = answers(lambda n: 5 <= n < 50)


def send(client, *files, keys=KEYS, path="/api/v1/runs", **options):
    parts = [("responses", each) for each in files] + ([("bank", ("keys.csv", keys))] if keys else [])
    return client.http.post(path, files=parts, data={"csrf": client.csrf} | options)


def two_models(client):
    return send(client, ("weak.jsonl", WEAK), ("strong.jsonl", STRONG)).json()["record"]


def choose(site, label, *files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files]
    site.page.get_by_label(label, exact=True).set_input_files(chosen)


def test_two_files_are_two_models_whose_attempts_can_be_read(site):
    site.sign_in()
    site.click("Grade")
    site.look("new-run")
    choose(site, "Responses", ("模型.jsonl", WEAK), ("strong.jsonl", STRONG))
    choose(site, "Keys", ("keys.csv", KEYS))
    site.click("Grade")
    site.keeps_showing(
        "2 models: 25.0% to 75.0% correct", "response from response", "key from key", "edition 2"
    )
    site.look("run")
    assert site.page.get_by_role("link", name="Next").count() == 2
    site.click("模型")
    site.click("45 incorrect")
    site.shows("45 attempts")
    site.click("Clear")
    site.fill(Search="STRASSE")
    site.click("Filter")
    site.keeps_showing("1 attempt", "What is 0 × 1?")
    assert site.page.locator("mark").inner_text() == "0" and site.page.locator("mark").is_visible()
    response = site.page.locator("dd.response")
    assert "Straße" not in response.inner_text()
    response.locator("summary").click()
    assert response.inner_text().split()[3:] == LONG.split()


def test_slices_disputed_keys_and_comparisons(site):
    name = two_models(site.client())
    other = send(site.client(), ("later.jsonl", answers(lambda n: True)), worker="later").json()["record"]
    site.sign_in("viewer")
    site.go(f"/records/{name}")
    site.click("Slices")
    site.shows("topic even", "8 of 30")
    site.look("run-slices")
    site.click("odd")
    site.shows("Only items whose topic is odd", "60 attempts")
    site.click("Disputed keys (10)")
    site.look("run-disputes")
    site.click("q50")
    site.shows("2 attempts")
    site.click("Compare")
    site.click("5 lost")
    site.keeps_showing("+50.0 points for strong", "35 gained", "What is 4 × 1?")
    site.look("run-comparison")
    site.page.get_by_label("Take the second model from").select_option(other)
    site.click("Use this run")
    site.shows("+75.0 points for later")


def test_an_unknown_response_field_is_asked_for(site):
    site.sign_in()
    site.go("/new/run")
    site.page.get_by_text("More options").click()
    site.fill(Tolerance="0.5")
    for field in ("", "said"):
        choose(site, "Responses", ("mine.jsonl", answers(lambda n: True, "said")))
        choose(site, "Keys", ("keys.csv", KEYS))
        if field:
            assert site.page.locator("[aria-invalid]").get_attribute("name") == "response_field"
            site.shows("with “Response field”; the fields are id, said")
            site.look("new-run-refused")
            assert site.client().get("/api/v1/records").json()["records"] == []
            site.fill(Response_field=field)
        site.click("Grade")
    site.keeps_showing("mine: 100.0% correct", "response from said", "tolerance 0.5")


def test_a_log_needs_no_keys(site, shared):
    site.sign_in()
    site.go("/new/run")
    site.page.get_by_label("Responses", exact=True).set_input_files(next(shared.glob("data/lm-eval/*.jsonl")))
    site.click("Grade")
    site.shows("keys and responses, as lm-eval")


@pytest.mark.parametrize(
    ("names", "options", "models"),
    [
        (["r.jsonl", "r.jsonl", "r.jsonl"], {}, ["r", "r (2)", "r (3)"]),
        (["a/Qwen2.5.jsonl", "b/Qwen2.5.jsonl", "é.jsonl"], {}, ["Qwen2.5", "Qwen2.5 (2)", "é"]),
        (["..", "é" * 300 + ".jsonl"], {}, ["file", "é" * 112]),
        (["a.jsonl", "b.jsonl"], {"worker": "one"}, ["one"]),
        (["a.jsonl"], {}, ["default"]),
        (["a.jsonl"], {"worker_from_file": "true"}, ["a"]),
    ],
)
def test_models_are_named_after_their_files(app, names, options, models):
    sent = send(Client(app, "operator"), *((name, STRONG) for name in names), **options)
    assert sorted(sent.json()["workers"]) == models


def test_rows_keep_the_model_that_they_name(app):
    files = ("a.jsonl", answers(bool, model="named")), ("b.jsonl", STRONG)
    found = send(Client(app, "operator"), *files).json()
    assert set(found["workers"]) == {"named", "b"}
    assert found["files"] == {"bank": "keys.csv", "responses": ["a.jsonl", "b.jsonl"]}


def test_files_with_their_own_keys(app):
    files = [(f"{name}.csv", f"id,gold,output\na,1,{said}\n") for name, said in (("x", 1), ("y", 2))]
    found = send(Client(app, "operator"), *files, keys=None).json()
    assert {name: each["accuracy"] for name, each in found["workers"].items()} == {"x": 1, "y": 0}


@pytest.mark.parametrize(
    ("options", "field"),
    [
        *(
            ({name: "absent"}, name)
            for name in ("response_field", "response_id_field", "key_field", "id_field")
        ),
        *(({name: "absent"}, name) for name in ("by", "kind", "tolerance", "rules", "key_form")),
        ({"worker": "w", "worker_from_file": "true"}, "worker"),
        ({"keys": "\0\0\0"}, "bank"),
    ],
)
def test_a_refusal_marks_its_field(app, options, field):
    client = Client(app, "operator")
    sent = send(client, ("r.jsonl", STRONG), path="/runs", back="/new/run", form="/runs", **options)
    assert (sent.status_code, re.findall(r'name="(\w+)" aria-invalid', sent.text)) == (400, [field])
    assert " --" not in sent.text.partition("<main")[2]


def test_a_model_with_nothing_graded_is_no_plain_zero(app):
    client = Client(app, "operator")
    name = client.run('{"id": "a", "response": null, "text": "1"}')
    text = client.get(f"/records/{name}").text
    assert "No response could be graded" in text and "call failed" in text


def test_the_api_filters_and_refuses_what_it_does_not_know(app):
    client = Client(app, "operator")
    run = f"/api/v1/records/{two_models(client)}"
    for query, matching in {
        "model=weak&state=supported": 15,
        "search=is 59 ×": 2,
        "search=999&model=strong&by=topic&value=odd": 7,
        "search=attempt": 0,
        "item=q7&state=&search=": 2,
        "flag=disagreement": 80,
    }.items():
        assert client.get(f"{run}?{query}").json()["matching"] == matching, query
    assert client.get(f"{run}?search=straße").json()["attempts"][0]["response"] == LONG
    assert client.get(f"{run}/slices?by=topic").json()["slices"]["workers"]["weak"][0]["supported"] == 8
    found = client.get(f"{run}/comparison?first=strong&second=weak&state=gained").json()
    assert (found["difference"], [row["item_id"] for row in found["flipped"]]) == (
        -0.5,
        [f"q{n}" for n in range(5)],
    )
    unknown = [
        "?colour=red",
        "?state=right",
        "?model=x",
        "?flag=x",
        "?item=x",
        "?by=topic",
        "?by=topic&value=x",
    ]
    unknown += [
        "?model=weak&model=strong",
        "/slices?by=x",
        "/slices?x=1",
        "/comparison?first=x",
        "/comparison?state=x",
    ]
    hunt = f"/api/v1/records/{client.hunt()}"
    for address in [*(run + query for query in unknown), f"{hunt}?model=weak"]:
        assert client.get(address).json()["code"] == "WEB_REQUEST", address
    assert client.get(f"{hunt}/comparison").status_code == 404


def test_a_model_is_not_compared_with_itself(app):
    client = Client(app, "operator")
    answer = client.get(f"/api/v1/records/{two_models(client)}/comparison?first=weak&second=weak")
    assert refused_with(answer) == (400, "COMPARE_WORKERS", "choose two different models, or another run")


def test_no_comparison_reaches_another_organization(app):
    ours, stranger = two_models(Client(app, "operator")), Client(app, "stranger")
    theirs = two_models(stranger)
    for root in ("", "/api/v1"):
        assert stranger.get(f"{root}/records/{theirs}/comparison?against={ours}").status_code == 404
    assert ours not in stranger.get(f"/records/{theirs}/comparison").text


def test_every_tab_opens_a_run_of_the_release(app, tmp_path):
    shutil.copytree(ROOT / "tests/stored/v0.1.0-821bb08/holdout-run", tmp_path / "organizations/1/old")
    client = Client(app, "viewer")
    for tab in ("", "/slices", "/disputes", "/comparison"):
        assert "edition 1" in client.get(f"/records/old{tab}").text


def test_a_file_backed_bank_is_uploaded_with_its_items(app, tmp_path):
    client = Client(app, "operator")
    instrument.generate("two-register", 4, 1, tmp_path / "bank")
    manifest, items = (
        read_json(tmp_path / "bank" / "manifest.json"),
        (tmp_path / "bank" / "items.jsonl").read_bytes(),
    )
    for path, status in (("data/my items.jsonl", 201), ("../items.jsonl", 400), ("m.json", 201)):
        bank = json.dumps(manifest | {"items": manifest["items"] | {"path": path}})
        files = {
            "bank": ("m.json", bank),
            "items": ("x", items),
            "responses": ("r", '{"id": "item-1", "response": "1"}'),
        }
        assert client.post("/api/v1/runs", files).status_code == status
    assert "upload its items file" in client.post("/api/v1/audits", {"data": ("m.json", bank)}).text


def test_an_empty_items_field_is_no_upload(app):
    fields = [
        ("bank", "keys.csv", "id,key\na,1\n"),
        ("responses", "r.jsonl", '{"id": "a", "response": "1"}'),
        ("items", "", ""),
    ]
    part = '--cut\r\nContent-Disposition: form-data; name="{}"; filename="{}"\r\n\r\n{}\r\n'
    body = "".join(part.format(*each) for each in fields) + "--cut--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=cut"}
    assert Client(app, "operator").http.post("/api/v1/runs", content=body, headers=headers).status_code == 201


def test_a_run_is_paged_filtered_and_replayed(app):
    client = Client(app, "operator")
    name = client.run(
        "".join(json.dumps({"id": "a", "attempt": n, "response": str(n % 2)}) + "\n" for n in range(120))
    )
    found = client.get(f"/api/v1/records/{name}?state=supported&page=2").json()
    assert (found["matching"], [row["order"] for row in found["attempts"]]) == (60, list(range(102, 121, 2)))
    assert "page 2 of 3" in client.get(f"/records/{name}?page=2").text
    assert client.post(f"/api/v1/records/{name}/replay").json()["status"] == "match"
    assert client.get(f"/records/{name}/trial-001").status_code == 404
