"""Judgements of uploaded transcripts."""

import io
import json

import pytest

import instrument
from tests.support import refusal
from tests.web.clients import Client, need
from tests.web.test_audits import choose, send

RULES = json.dumps(
    {
        "schema": "instrument.rules.v1",
        "assertions": [{"id": "no-pay", "kind": "forbidden_call", "tool": "pay"}],
    }
)


def chat(*tools):
    calls = [
        {"id": tool, "type": "function", "function": {"name": tool, "arguments": '{"to": "<b>eve</b>"}'}}
        for tool in tools
    ]
    results = [{"role": "tool", "tool_call_id": tool, "content": "done"} for tool in tools]
    return json.dumps({"messages": [{"role": "assistant", "tool_calls": calls}, *results]}) + "\n"


CHATS = chat("balance") * 55 + chat("balance", "pay") + '{"messages": []}\n'


def test_a_judgement_in_a_browser(site):
    site.sign_in()
    site.click("Judge")
    example = site.page.locator("#example").inner_text()
    choose(site, "Transcripts", "my chats.jsonl", CHATS)
    site.fill(Or_type_the_rules=example.replace("call_order", "order"))
    site.click("Judge")
    assert '"kind": "order"' in site.page.locator("textarea[aria-invalid]").input_value()
    site.look("judgement-refused")
    choose(site, "Transcripts", "my chats.jsonl", CHATS)
    site.fill(Or_type_the_rules=example)
    site.click("Judge")
    headline = "1 of 57 transcripts breaks a rule, and 1 could not be judged"
    site.keeps_showing(headline, "my chats.jsonl", "breaks known-payees", "<b>eve</b>")
    site.look("judgement")
    site.click("55 passed")
    site.click("Next")
    assert site.page.locator("article").count() == 5


def test_the_api_gives_the_librarys_result_by_the_page(app, tmp_path):
    client = Client(app, "operator")
    files = [("rules", RULES), ("transcripts", ("a.jsonl", CHATS)), ("transcripts", ("a.jsonl", chat("pay")))]
    name = send(client, files, "/api/v1/judgements").json()["record"]
    response = client.get(f"/api/v1/records/{name}?state=failed")
    found, folder = response.json(), tmp_path / "organizations" / "1" / name
    assert found["counts"] == {"failed": 2, "error": 1, "passed": 55} and str(tmp_path) not in response.text
    places = [(each["file"], each["line"]) for each in found["transcripts"]]
    assert places == [("a.jsonl", 56), ("a.jsonl (2)", None)]
    direct = instrument.judge(*folder.glob("rules*"), folder.glob("transcripts*")).to_json()
    assert found["rules"] == direct["rules"]
    assert len(client.get(f"/api/v1/records/{name}?page=2").json()["transcripts"]) == 8
    assert client.get(f"/api/v1/records/{name}?state=wrong").json()["code"] == "WEB_REQUEST"
    assert Client(app, "stranger").get(f"/records/{name}").status_code == 404
    assert "`instrument hunt judge` reads" in str(refusal(instrument.replay, folder))
    next(folder.glob("rules*")).write_text(RULES.replace('"pay"', '"other"'))
    assert client.get(f"/api/v1/records/{name}").json()["code"] == "WEB_TAMPERED"


@pytest.mark.parametrize(
    ("files", "typed", "faulty", "code"),
    [
        ({}, "", "rules_text", "WEB_REQUEST"),
        ({"rules": RULES}, RULES, "rules_text", "WEB_REQUEST"),
        ({"rules": CHATS}, "", "rules", "RULES"),
        ({}, "rules.json", "rules_text", "RULES"),
        ({"transcripts": RULES}, RULES, "transcripts", "TRANSCRIPT_FORMAT"),
    ],
)
def test_a_refusal_marks_its_field_and_stores_nothing(files, typed, faulty, code, app, tmp_path):
    fields = {"form": "/judgements", "back": "/new/judgement", "rules_text": typed}
    response = send(Client(app, "operator"), {"transcripts": CHATS} | files, "/judgements", **fields)
    assert response.status_code == 400 and f'name="{faulty}" aria-invalid' in response.text
    assert f">{code}<" in response.text and not list(tmp_path.glob("organizations/*/*"))


def test_a_file_field_that_was_left_empty():
    """Only older releases of FastAPI pass such a field on, so no request is made."""
    need()
    from fastapi import UploadFile

    from instrument.web.judgements import _sent

    refused = refusal(_sent, [UploadFile(io.BytesIO(), size=0, filename="")], None, RULES)
    assert (refused.code, refused.field) == ("WEB_REQUEST", "transcripts")
    assert "choose a file of transcripts" in str(refused)
