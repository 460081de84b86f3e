"""The admin's pages: members, their roles and tokens, organizations and budgets."""

import time
from dataclasses import dataclass

from fastapi import Request, Response

from instrument.core.findings import Refusal
from instrument.hunts.reviews.conditions import micro_units, money
from instrument.web.forms import blaming
from instrument.web.guard import Caller
from instrument.web.people.accounts import ROLES, Accounts, Member
from instrument.web.people.signing_in import People
from instrument.web.replies import page, redirect
from instrument.web.routing import Text, page_router

pages = page_router()
_SHOWN_SECONDS = 300


@dataclass(frozen=True)
class _NewToken:
    holder: str
    secret: str
    issued: float


@pages.get("/admin")
def admin(request: Request, member: Caller, accounts: People, issued: str = "") -> Response:
    budgets = [
        (number, name, money(budget))
        for number, (name, budget) in accounts.organizations().items()
        if member.platform or number == member.organization
    ]
    token = request.app.state.mementos.get(member.id, issued)
    is_fresh = isinstance(token, _NewToken) and time.monotonic() - token.issued < _SHOWN_SECONDS
    return page(
        request,
        "admin",
        "Admin",
        members=accounts.members(member.organization),
        roles=ROLES,
        budgets=budgets,
        token=token if is_fresh and accounts.holder(token.secret, "token") else None,
    )


@pages.post("/admin/members")
def add_member(member: Caller, accounts: People, name: Text, password: Text, role: Text) -> Response:
    accounts.add_member(member.organization, name, password, role)
    return redirect("/admin")


@pages.post("/admin/members/{number}/role")
def set_role(number: int, member: Caller, accounts: People, role: Text) -> Response:
    accounts.set_role(_other_colleague(member, accounts, number), role)
    return redirect("/admin")


@pages.get("/admin/members/{number}/remove")
def confirm_removal(request: Request, number: int, member: Caller, accounts: People) -> Response:
    leaving = _other_colleague(member, accounts, number)
    return page(request, "remove_member", f"Remove {leaving.name}?", leaving=leaving)


@pages.post("/admin/members/{number}/remove")
def remove_member(number: int, member: Caller, accounts: People) -> Response:
    accounts.remove_member(_other_colleague(member, accounts, number))
    return redirect("/admin")


@pages.post("/admin/members/{number}/token")
def new_token(request: Request, number: int, member: Caller, accounts: People) -> Response:
    holder = _colleague(member, accounts, number)
    token = _NewToken(holder.name, accounts.issue(holder.id, "token"), time.monotonic())
    return redirect(f"/admin?issued={request.app.state.mementos.keep(member.id, token)}")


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
        with blaming("budget"):
            accounts.set_budget(number, micro_units(budget.strip(), "the budget"))
    return redirect("/admin")


def _colleague(member: Member, accounts: Accounts, number: int) -> Member:
    """The platform's admin is out of every other admin's reach."""
    for each in accounts.members(member.organization):
        if each.id == number and (member.platform or not each.platform):
            return each
    raise Refusal("WEB_NOT_FOUND", "you administer no such member")


def _other_colleague(member: Member, accounts: Accounts, number: int) -> Member:
    """So that an organization keeps an admin."""
    if number == member.id:
        raise Refusal("WEB_REQUEST", "you cannot remove yourself or change your own role")
    return _colleague(member, accounts, number)


def _require_platform(member: Member) -> None:
    if not member.platform:
        raise Refusal("WEB_FORBIDDEN", "only the platform's admin may do this")
