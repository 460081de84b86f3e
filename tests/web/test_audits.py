"""Audits of uploaded data sets."""

import json
import shutil
from pkgutil import resolve_name
from unittest.mock import Mock

import pytest

import instrument
from tests.support import FIXTURES, ROOT, read_json, refusal, write_json
from tests.web.clients import PROBLEMS, Client

SUMS = "id,question,equation,answer,checked\n" + "".join(
    f"q{n},What is {n} plus one in sum number {'x' * n}?,{n}+1,{n + 1 + (n == 7)},{n + 1}\n"
    for n in range(60)
)


def send(client, files, path="/api/v1/audits", **fields):
    return client.http.post(path, files=files, data=fields | {"csrf": client.csrf})


def audit(client, files, **fields):
    return send(client, files, **fields).json()["record"]


def choose(site, label, name, text):
    site.page.get_by_label(label, exact=True).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    )


def test_an_audit_in_a_browser(site):
    site.sign_in()
    site.click("Audit")
    choose(site, "Data set", "Größen 1.csv", SUMS)
    site.page.get_by_text("More options").click()
    site.fill(Id_field="number")
    site.click("Audit")
    faulty = site.page.locator("[aria-invalid]")
    assert (faulty.get_attribute("name"), faulty.input_value()) == ("id_field", "number")
    assert faulty.is_visible()
    site.look("audit-refused")
    site.fill(Id_field="id", Key_field="answer")
    choose(site, "Data set", "Größen 1.csv", SUMS)
    site.click("Audit")
    site.keeps_showing("1 key is wrong, of 60 items", "Größen 1.csv", "key from answer", "KEY_MISMATCH")
    assert "data-" not in site.page.locator("main").inner_text()
    site.look("audit")
    assert site.page.get_by_role("link", name="Next").count() == 2
    site.click("Next")
    assert site.page.locator("article").count() == 10
    site.click("1 wrong")
    assert site.page.locator("article bdi").all_inner_texts() == ["q7"]


def test_options_and_further_files_are_stored_with_the_record(app, tmp_path):
    client = Client(app, "operator")
    files = [("data", ("sums.csv", SUMS)), ("against", ("sums.csv", "\n".join(SUMS.split("\n")[:2])))]
    name = audit(client, files, key_field="checked", strict="true")
    found = client.get(f"/api/v1/records/{name}").json()
    assert (found["status"], found["counts"]["wrong"], found["counts"]["review"]) == ("rejected", 0, 1)
    assert found["options"] == {"key_field": "checked", "strict": True}
    assert found["findings"][0]["message"].endswith("of sums.csv (2):2")
    for path in (f"/api/v1/records/{name}?page=1", f"/records/{name}"):
        assert str(tmp_path) not in client.get(path).text


def test_a_baseline_waives(app, tmp_path):
    client, baseline = Client(app, "operator"), tmp_path / "known.json"
    instrument.audit_keys(PROBLEMS, write_baseline=baseline)
    name = audit(client, {"data": PROBLEMS.read_bytes(), "baseline": baseline.read_bytes()})
    assert "Every wrong item is waived" in client.get(f"/records/{name}").text


def test_the_api_lists_rows_only_for_a_filter(app):
    client = Client(app, "operator")
    name = audit(client, {"data": ("sums.csv", SUMS)})
    whole = client.get(f"/api/v1/records/{name}").json()
    assert "rows" not in whole and whole["files"][0]["file"] == "data-sums.csv"
    found = client.get(f"/api/v1/records/{name}?state=verified&page=2").json()
    assert (found["matching"], [row["id"] for row in found["rows"]]) == (59, [f"q{n}" for n in range(51, 60)])
    for path in (f"/api/v1/records/{name}", f"/records/{name}"):
        response = client.get(f"{path}?state=supported")
        assert response.status_code == 400 and "WEB_REQUEST" in response.text


@pytest.mark.parametrize(
    ("files", "fields", "faulty"),
    [
        ({"data": b"\0\0\0"}, {}, "data"),
        ({}, {"key_field": "gold", "id_field": "id"}, "key_field"),
        ({}, {"expression_field": "sum"}, "expression_field"),
        ({"against": "a,b\n1,2\n"}, {}, "against"),
        ({"baseline": "{}"}, {}, "baseline"),
    ],
)
def test_a_refusal_marks_its_field_and_stores_nothing(files, fields, faulty, app, tmp_path):
    client = Client(app, "operator")
    response = send(client, {"data": SUMS} | files, "/audits", form="/audits", back="/new/audit", **fields)
    assert response.status_code == 400 and f'name="{faulty}" aria-invalid' in response.text
    assert str(tmp_path) not in response.text and not list(tmp_path.glob("organizations/*/*"))


@pytest.mark.parametrize("role", ["data", "against"])
def test_a_manifest_cannot_name_a_file_of_the_server(role, app):
    manifest = read_json(FIXTURES / "two-register" / "manifest.json") | {"items": {"path": "record.json"}}
    response = send(Client(app, "operator"), {"data": SUMS} | {role: json.dumps(manifest)})
    assert response.status_code == 400 and "upload its items file" in response.text


def test_an_upload_of_the_release_opens_under_its_own_name(app, tmp_path):
    old = ROOT / "tests/stored/v1/workbench/organizations/1/audit"
    folder, client = shutil.copytree(old, tmp_path / "organizations/1/old"), Client(app, "viewer")
    assert "<bdi>sums.csv</bdi>" in client.get("/records/old").text
    record = read_json(folder / "record.json")
    for change in ({"sha256": "0"}, {"file": "../x"}, {"file": 1}, {"schema": "v2"}):
        write_json(folder / "record.json", record | change)
        assert client.get("/records/old").status_code == 409


def test_a_changed_upload_is_never_a_result(app, tmp_path):
    client = Client(app, "operator")
    name = audit(client, {"data": ("sums.csv", SUMS)})
    folder = tmp_path / "organizations" / "1" / name
    assert "`instrument audit` reads" in str(refusal(instrument.replay, folder))
    record = read_json(folder / "record.json")
    (file,) = record["files"]
    for files in ([], [file | {"sha256": "0"}], [file | {"file": f"../{name}/{file['file']}"}]):
        write_json(folder / "record.json", record | {"files": files})
        assert client.get(f"/records/{name}").status_code == 409


def test_the_evidence_that_a_manifest_names_is_not_read(app, tmp_path, monkeypatch):
    (outside := tmp_path / "outside.json").write_text("{}")
    manifest = read_json(FIXTURES / "two-register" / "manifest.json")
    manifest["provenance"]["evidence"] = [
        {"path": path, "sha256": "0" * 64} for path in (str(outside), "../../../outside.json")
    ]
    client = Client(app, "operator")
    openers = {name: Mock(wraps=resolve_name(name)) for name in ("builtins.open", "io.open", "os.open")}
    for name, opener in openers.items():
        monkeypatch.setattr(name, opener)
    name = audit(client, {"data": ("bank.json", json.dumps(manifest))})
    assert client.get(f"/api/v1/records/{name}").json()["counts"]["verified"] == len(manifest["items"])
    opened = str([each.call_args_list for each in openers.values()])
    assert "data-bank.json" in opened and outside.name not in opened
