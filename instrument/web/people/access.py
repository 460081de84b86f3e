"""The pages about people: the first admin, signing in and out, and administration."""

import secrets
from typing import Annotated

from fastapi import Depends, Request, Response

from instrument.core.findings import Refusal
from instrument.hunts.reviews.conditions import micro_units, money
from instrument.web.guard import Caller
from instrument.web.people.accounts import ROLES, Accounts, Member
from instrument.web.replies import page, redirect
from instrument.web.routing import Text, page_router

pages = page_router()


def _accounts(request: Request) -> Accounts:
    accounts: Accounts = request.app.state.accounts
    return accounts


People = Annotated[Accounts, Depends(_accounts)]


def _check_setup_token(request: Request, token: str) -> None:
    expected = request.app.state.setup_token
    if (
        not (expected and secrets.compare_digest(token.encode(), expected.encode()))
        or _accounts(request).has_admin()
    ):
        raise Refusal(
            "WEB_FORBIDDEN", "this link is not the one that the server printed, or it has been used"
        )


def _enter(request: Request, secret: str | None) -> Response:
    if secret is None:
        return page(request, "sign_in", "Sign in", 401, failed=True)
    request.session.clear()
    request.session["secret"] = secret
    return redirect("/")


@pages.get("/setup")
def setup_form(request: Request, token: str = "") -> Response:
    _check_setup_token(request, token)
    return page(request, "setup", "Create the first admin", token=token)


@pages.post("/setup")
def setup(
    request: Request, accounts: People, token: Text, organization: Text, name: Text, password: Text
) -> Response:
    with request.app.state.setup_lock:
        _check_setup_token(request, token)
        accounts.add_organization(organization, name, password, platform=True)
    return _enter(request, accounts.sign_in(name, password))


@pages.get("/sign-in")
def sign_in_form(request: Request) -> Response:
    return page(request, "sign_in", "Sign in", failed=False)


@pages.post("/sign-in")
def sign_in(request: Request, accounts: People, name: Text, password: Text) -> Response:
    throttle, address = request.app.state.throttle, request.client.host if request.client else ""
    throttle.attempt(name, address)
    if secret := accounts.sign_in(name, password):
        throttle.succeeded(name, address)
    return _enter(request, secret)


@pages.post("/sign-out")
def sign_out(request: Request, accounts: People) -> Response:
    accounts.revoke(request.session["secret"])
    request.session.clear()
    return redirect("/sign-in")


@pages.get("/admin")
def admin(request: Request, member: Caller, accounts: People) -> Response:
    return _admin_page(request, member, accounts, None)


def _admin_page(
    request: Request, member: Member, accounts: Accounts, token: tuple[str, str] | None
) -> Response:
    visible = {
        key: row
        for key, row in accounts.organizations().items()
        if member.platform or key == member.organization
    }
    budgets = [(key, name, money(budget)) for key, (name, budget) in visible.items()]
    return page(
        request,
        "admin",
        "Admin",
        members=accounts.members(member.organization),
        roles=ROLES,
        budgets=budgets,
        token=token,
    )


def _colleague(member: Member, accounts: Accounts, number: int) -> Member:
    """The platform's admin is out of every other admin's reach."""
    for each in accounts.members(member.organization):
        if each.id == number and (member.platform or not each.platform):
            return each
    raise Refusal("WEB_NOT_FOUND", "you administer no such member")


def _require_platform(member: Member) -> None:
    if not member.platform:
        raise Refusal("WEB_FORBIDDEN", "only the platform's admin may do this")


@pages.post("/admin/members")
def add_member(member: Caller, accounts: People, name: Text, password: Text, role: Text) -> Response:
    accounts.add_member(member.organization, name, password, role)
    return redirect("/admin")


@pages.post("/admin/members/{number}/remove")
def remove_member(number: int, member: Caller, accounts: People) -> Response:
    if number == member.id:
        raise Refusal("WEB_REQUEST", "you cannot remove yourself")
    accounts.remove_member(_colleague(member, accounts, number))
    return redirect("/admin")


@pages.post("/admin/members/{number}/token")
def new_token(request: Request, number: int, member: Caller, accounts: People) -> Response:
    holder = _colleague(member, accounts, number)
    return _admin_page(request, member, accounts, (holder.name, accounts.issue(holder.id, "token")))


@pages.post("/admin/organizations")
def add_organization(
    member: Caller, accounts: People, organization: Text, name: Text, password: Text
) -> Response:
    _require_platform(member)
    accounts.add_organization(organization, name, password)
    return redirect("/admin")


@pages.post("/admin/organizations/{number}/budget")
def set_budget(number: int, member: Caller, accounts: People, budget: Text) -> Response:
    _require_platform(member)
    if number in accounts.organizations():
        accounts.set_budget(number, micro_units(budget.strip(), "the budget"))
    return redirect("/admin")
