"""Signing in, passwords, roles and tokens."""

import re
import sqlite3

import pytest

from tests.support import refusal
from tests.web.clients import PASSWORD, Client, need

NEW = "another long password"


def signs_in(app, name, password):
    return Client(app).post("/sign-in", name=name, password=password).status_code == 303


def test_signing_in_returns_to_the_page_that_was_asked_for(site):
    name = site.client().run('{"id": "a", "response": "1"}')
    site.go(f"/records/{name}?state=supported")
    site.fill(Name="operator", Password="not the password")
    site.press("Sign in")
    site.look("sign-in")
    assert site.page.locator("[aria-invalid]").get_attribute("name") == "password"
    site.fill(Password=PASSWORD)
    site.press("Sign in")
    assert site.page.url.endswith(f"/records/{name}?state=supported")

    site.go("/account")
    site.page.context.clear_cookies()
    site.fill(Current_password=PASSWORD, New_password=NEW, New_password_again=NEW)
    site.click("Change the password")
    site.shows("no longer signed in")
    assert "Bearer" not in site.page.content()
    site.fill(Name="operator", Password=PASSWORD)
    site.click("Sign in")
    assert site.path == "/account"


def test_a_new_password_ends_the_other_sign_ins(site):
    elsewhere = site.client("viewer")
    site.sign_in("viewer")
    site.press("viewer")
    site.fill(Current_password="a guess", New_password=NEW, New_password_again=NEW)
    site.click("Change the password")
    site.look("account")
    assert site.page.locator("[aria-invalid]").get_attribute("name") == "current"
    assert NEW not in site.page.content() and elsewhere.get("/").status_code == 200
    site.fill(Current_password=PASSWORD, New_password=NEW, New_password_again=NEW)
    site.click_twice("Change the password")
    assert (elsewhere.get("/").status_code, elsewhere.get("/api/v1/records").status_code) == (303, 200)
    site.keeps_showing("Your password is changed")
    assert signs_in(site.app, "viewer", NEW) and not signs_in(site.app, "viewer", PASSWORD)


def test_an_admin_sets_a_role_issues_a_token_and_removes_a_member(site):
    site.sign_in("root")
    site.press("Admin")
    site.page.get_by_label("Role of viewer").select_option("operator")
    site.click("Set the role")
    site.restart()
    site.page.reload()
    assert site.page.get_by_label("Role of viewer").input_value() == "operator"

    site.click_twice("New API token")
    token = site.page.locator("#token").inner_text()
    site.page.reload()
    site.look("admin")
    assert site.page.locator("#token").inner_text() == token
    assert site.app.state.accounts.holder(token, "token").name == "root"

    site.click("Remove")
    site.look("remove-member")
    site.click("Keep")
    assert signs_in(site.app, "viewer", PASSWORD)
    site.click("Remove")
    site.click_twice("Remove viewer")
    assert site.path == "/admin" and not signs_in(site.app, "viewer", PASSWORD)


def test_the_first_admin_is_created_by_a_double_click(site):
    with sqlite3.connect(site.folder / "workbench.sqlite3") as database:
        database.execute("DELETE FROM members")
    site.app.state.setup_token = "printed"
    site.go("/setup?token=printed")
    site.fill(Organization="one", Name="ada", Password=PASSWORD)
    site.click("Create and sign in")
    site.look("setup")
    assert site.page.locator("[aria-invalid]").get_attribute("name") == "organization"
    site.fill(Organization="lab", Password=PASSWORD)
    site.click_twice("Create and sign in")
    site.go("/admin")
    site.shows("Members of lab")


@pytest.mark.parametrize("onward", ["//other.example", "/\\other.example", "/\t/other.example", "https://x"])
def test_signing_in_leads_to_no_other_site(app, onward):
    assert (
        Client(app).post("/sign-in", name="viewer", password=PASSWORD, next=onward).headers["location"] == "/"
    )


def test_a_browser_at_the_api_is_led_to_the_pages(app):
    answer = Client(app).get("/api/v1/records", headers={"Accept": "text/html,*/*"})
    assert answer.status_code == 401 and "Bearer" not in answer.text


def test_a_form_that_is_sent_after_signing_out_says_that_nothing_was_done(app):
    client = Client(app, "viewer")
    client.post("/sign-out")
    page = client.post("/account/password", current=PASSWORD, password=NEW, again=NEW)
    assert page.status_code == 401 and "you are no longer signed in, and nothing was done" in page.text
    assert 'action="/sign-in"' in page.text and signs_in(app, "viewer", PASSWORD)


def test_signing_out_twice_ends_at_the_sign_in_page(app):
    client = Client(app, "viewer")
    assert [client.post("/sign-out").headers["location"] for _ in range(2)] == ["/sign-in"] * 2


def test_a_new_password_is_typed_twice_and_guesses_are_bounded(app):
    client = Client(app, "viewer")
    assert client.post("/account/password", current=PASSWORD, password=NEW, again="typo").status_code == 400
    assert signs_in(app, "viewer", PASSWORD)
    guesses = [client.post("/account/password", current="guess", password=NEW, again=NEW) for _ in range(6)]
    assert [each.status_code for each in guesses] == [400] * 5 + [429]


def test_administration(app):
    root, admin, viewer = Client(app, "root"), Client(app, "admin"), Client(app, "viewer")
    assert admin.post("/admin/members/1/token").status_code == 404
    assert admin.post("/admin/members/1/role", role="viewer").status_code == 404
    assert admin.post("/admin/members/3/role", role="owner").status_code == 400
    assert admin.post("/admin/organizations/1/budget", budget="9").status_code == 403
    assert root.post("/admin/members/1/remove").status_code == 400
    assert root.post("/admin/members/1/role", role="viewer").status_code == 400
    for bad in ({"name": "ROOT"}, {"name": "<b>"}, {"password": "short"}, {"role": "owner"}):
        fields = {"name": "new", "password": PASSWORD, "role": "viewer"} | bad
        assert admin.post("/admin/members", **fields).status_code == 400
    assert admin.post("/admin/members/3/remove").status_code == 303 and viewer.get("/").status_code == 303
    added = root.post("/admin/organizations", organization="three", name="third", password=PASSWORD)
    assert added.status_code == 303 and signs_in(app, "third", PASSWORD)


def test_a_token_is_shown_briefly_and_only_to_the_admin_who_asked(app, monkeypatch):
    admin, viewer = Client(app, "admin"), Client(app, "viewer")
    replaced, shown = (admin.post("/admin/members/3/token").headers["location"] for _ in range(2))
    token = re.search(r'id="token">(.+?)<', admin.get(shown).text)[1]
    assert viewer.get("/api/v1/records").status_code == 401
    assert viewer.get("/api/v1/records", headers={"Authorization": f"Bearer {token}"}).status_code == 200
    assert token not in Client(app, "root").get(shown).text and 'id="token"' not in admin.get(replaced).text
    monkeypatch.setattr("instrument.web.people.admin._SHOWN_SECONDS", 0)
    assert token not in admin.get(shown).text


def test_a_command_resets_the_first_admins_password(app, tmp_path, cli):
    root = Client(app, "root")
    done = cli("reset-password", "--data", tmp_path, "--json").json
    assert done["name"] == "root" and root.get("/").status_code == 303
    assert signs_in(app, "root", done["password"]) and not signs_in(app, "root", PASSWORD)
    (tmp_path / "empty").mkdir()
    assert cli("reset-password", "--data", tmp_path / "empty", "--json").json["code"] == "WEB_START"
    assert not list((tmp_path / "empty").iterdir())
    (tmp_path / "empty" / "workbench.sqlite3").write_text("no database, but long enough to be read as one")
    assert cli("reset-password", "--data", tmp_path / "empty", "--json").json["code"] == "WEB_START"


def test_the_first_link_works_once(tmp_path):
    need()
    from instrument.web.app import create_app

    client = Client(app := create_app(tmp_path))
    fields = {"organization": "one", "name": "root", "password": PASSWORD}
    assert client.post("/setup", token="guess", **fields).status_code == 403
    assert client.post("/setup", token=app.state.setup_token, **fields).status_code == 303
    assert (
        Client(app).post("/setup", token=app.state.setup_token, **fields | {"name": "b"}).status_code == 403
    )
    assert PASSWORD.encode() not in (tmp_path / "workbench.sqlite3").read_bytes()
    with sqlite3.connect(tmp_path / "workbench.sqlite3") as database:
        database.execute("PRAGMA user_version = 99")
    assert refusal(create_app, tmp_path).code == "SCHEMA_VERSION"
    assert refusal(create_app, tmp_path / "workbench.sqlite3").code == "WEB_START"


def test_only_the_unused_first_link_opens_its_form(app, tmp_path):
    from instrument.web.app import create_app

    fresh = create_app(tmp_path / "fresh")
    assert Client(fresh).get(f"/setup?token={fresh.state.setup_token}").status_code == 200
    # The link of `app` was right until its admin was made.
    for asked, token in ((fresh, "mistyped"), (app, app.state.setup_token)):
        page = Client(asked).get(f"/setup?token={token}")
        assert page.status_code == 403 and "WEB_FORBIDDEN" in page.text
        assert "this link is not the one that the server printed, or it has been used" in page.text


def test_sign_in_attempts(app):
    client = Client(app)
    assert [client.post("/sign-in", name="viewer", password="wrong").status_code for _ in range(5)] == [
        401
    ] * 5
    assert client.post("/sign-in", name="VIEWER", password=PASSWORD).status_code == 429
    assert client.post("/sign-in", name="admin", password=PASSWORD).status_code == 303
