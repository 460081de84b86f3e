"""Try one key against one response. Nothing is stored, so a viewer may do it."""

from dataclasses import dataclass
from typing import Annotated, Self

from fastapi import Depends, Form, Request, Response
from pydantic import BaseModel, ConfigDict, StrictFloat, StrictInt

from instrument.answers.checking import Checked, check
from instrument.answers.editions import SECOND
from instrument.answers.options import Options
from instrument.pages.check_terminal import readings, verdict
from instrument.web.forms import blaming
from instrument.web.guard import Caller
from instrument.web.replies import as_json, page, redirect
from instrument.web.routing import Text, api_router, page_router

pages, api = page_router(), api_router()
_CONTEXT_CHARACTERS = 600
_Scalar = str | StrictInt | StrictFloat


class Asked(BaseModel):
    """The arguments of `instrument.check`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    key: _Scalar
    response: _Scalar
    question: str | None = None
    choices: list[_Scalar] | None = None
    kind: str | None = None
    tolerance: _Scalar | None = None
    require_marker: bool = False

    @property
    def has_options(self) -> bool:
        return any((self.question, self.choices, self.kind, self.tolerance, self.require_marker))

    def checked(self) -> Checked:
        with blaming("kind"):
            Options.read(SECOND, self.kind)
        with blaming("tolerance"):
            return check(**dict(self))


@dataclass(frozen=True)
class _Tried:
    asked: Asked
    checked: Checked


@dataclass(frozen=True)
class _Marked:
    """The answer with the text around it, and how many characters are left out at each end."""

    left_out: int
    before: str
    answer: str
    after: str
    rest: int

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Self:
        first, last = max(0, start - _CONTEXT_CHARACTERS), min(len(text), end + _CONTEXT_CHARACTERS)
        return cls(first, text[first:start], text[start:end], text[end:last], len(text) - last)


def _from_form(
    key: Text,
    response: Text = "",
    question: Text = "",
    choices: Text = "",
    kind: Text = "",
    tolerance: Text = "",
    require_marker: Annotated[bool, Form()] = False,
) -> Asked:
    # A browser sends each line break of a box as CR LF.
    return Asked(
        key=key,
        response=response.replace("\r\n", "\n"),
        question=question.replace("\r\n", "\n") or None,
        choices=[line.strip() for line in choices.split("\n") if line.strip()] or None,
        kind=kind or None,
        tolerance=tolerance.strip() or None,
        require_marker=require_marker,
    )


@pages.get("/try")
def trying_page(request: Request, member: Caller, result: str = "") -> Response:
    kinds = {"": "whatever it looks like"} | {kind: kind for kind in sorted(SECOND.kinds)}
    values = {"tried": False, "is_forgotten": bool(result), "asked": Asked(key="", response="")}
    if isinstance(tried := request.app.state.mementos.get(member.id, result), _Tried):
        checked, response = tried.checked, str(tried.asked.response)
        values |= {
            "said": verdict(checked),
            "tried": True,
            "asked": tried.asked,
            "readings": readings(checked),
            "marked": checked.span and _Marked.of(response, *checked.span),
        }
    return page(request, "try", "Try a key against a response", 200, kinds=kinds, **values)


@pages.post("/try")
def try_from_form(request: Request, asked: Annotated[Asked, Depends(_from_form)], member: Caller) -> Response:
    token = request.app.state.mementos.keep(member.id, _Tried(asked, asked.checked()))
    return redirect(f"/try?result={token}")


@api.post("/try")
def try_key(asked: Asked) -> Response:
    """What `instrument check --json` prints."""
    return as_json(asked.checked().to_json())
