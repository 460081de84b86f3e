"""Grading uploads, and the pages of a run."""

import json

import instrument
from tests.support import read_json
from tests.web.clients import Client


def test_a_file_backed_bank_is_uploaded_with_its_items(app, tmp_path):
    client = Client(app, "operator")
    instrument.generate("two-register", 4, 1, tmp_path / "bank")
    manifest, items = (
        read_json(tmp_path / "bank" / "manifest.json"),
        (tmp_path / "bank" / "items.jsonl").read_bytes(),
    )
    for path, status in (("data/my items.jsonl", 201), ("../items.jsonl", 400), ("bank-m.json", 400)):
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
