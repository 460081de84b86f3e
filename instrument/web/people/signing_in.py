"""The first admin, signing in and out, and a member's own password."""

import re
import secrets
from typing import Annotated

from fastapi import Depends, Form, Request, Response

from instrument.core.findings import Finding, Refusal
from instrument.web.forms import blaming, in_field
from instrument.web.guard import Caller
from instrument.web.people.accounts import Accounts
from instrument.web.replies import page, redirect
from instrument.web.routing import Text, page_router

pages = page_router()
# A browser reads `//host` and `/\host` as another site, and drops tabs and line ends first.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


def _accounts(request: Request) -> Accounts:
    accounts: Accounts = request.app.state.accounts
    return accounts


People = Annotated[Accounts, Depends(_accounts)]


@pages.get("/setup")
def setup_form(request: Request, accounts: People, token: str = "") -> Response:
    if not _is_setup_token(request, token) or accounts.has_admin():
        raise _spent_link()
    return page(request, "setup", "Create the first admin", token=token)


@pages.post("/setup")
def setup(
    request: Request, accounts: People, token: Text, organization: Text, name: Text, password: Text
) -> Response:
    if not _is_setup_token(request, token):
        raise _spent_link()
    with request.app.state.setup_lock:
        if not accounts.has_admin():
            accounts.add_organization(organization, name, password, platform=True)
    # The second request of a double click finds the admin there, and signs in like the first.
    if not (secret := _session(request, name, password)):
        raise _spent_link()
    return _enter(request, secret, "/")


@pages.get("/sign-in")
def sign_in_form(request: Request, next: str = "/") -> Response:
    return page(request, "sign_in", "Sign in", onward=_own(next))


@pages.post("/sign-in")
def sign_in(request: Request, name: Text, password: Text, next: Annotated[str, Form()] = "/") -> Response:
    if not (secret := _session(request, name, password)):
        raise in_field("password", [Finding("WEB_SIGN_IN", "the name or the password is wrong")])
    return _enter(request, secret, _own(next))


@pages.post("/sign-out")
def sign_out(request: Request, accounts: People) -> Response:
    accounts.revoke(request.session["secret"])
    request.session.clear()
    return redirect("/sign-in")


@pages.get("/account")
def account(request: Request, changed: bool = False) -> Response:
    return page(request, "account", "Your account", changed=changed)


@pages.post("/account/password")
def change_password(
    request: Request, member: Caller, accounts: People, current: Text, password: Text, again: Text
) -> Response:
    with blaming("current"):
        if not (proof := _session(request, member.name, current)):
            raise Refusal("WEB_REQUEST", "this is not your current password")
    accounts.revoke(proof)
    if password != again:
        raise in_field("again", [Finding("WEB_REQUEST", "the two new passwords differ")])
    accounts.set_password(member, password, keeping=request.session["secret"])
    return redirect("/account?changed=1")


def _is_setup_token(request: Request, token: str) -> bool:
    expected = request.app.state.setup_token
    return bool(expected) and secrets.compare_digest(token.encode(), expected.encode())


def _spent_link() -> Refusal:
    return Refusal("WEB_FORBIDDEN", "this link is not the one that the server printed, or it has been used")


def _session(request: Request, name: str, password: str) -> str | None:
    """A new session's secret. Every check of a password counts against the same bound."""
    throttle, address = request.app.state.throttle, request.client.host if request.client else ""
    throttle.attempt(name, address)
    if secret := _accounts(request).sign_in(name, password):
        throttle.succeeded(name, address)
    return secret


def _enter(request: Request, secret: str, onward: str) -> Response:
    request.session.clear()
    request.session["secret"] = secret
    return redirect(onward)


def _own(address: str) -> str:
    return address if _OWN_ADDRESS.fullmatch(address) else "/"
