"""What a request may ask of a long record."""

from collections.abc import Collection, Sequence
from typing import Annotated, TypeVar

from fastapi import Request
from pydantic import BaseModel, BeforeValidator, Field

from instrument.core.findings import Refusal, clip

T = TypeVar("T")
PAGE_ROWS = 50
# A form sends the fields that were left empty too.
Word = Annotated[str | None, BeforeValidator(lambda text: text or None)]


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=10**6)

    def cut(self, rows: Sequence[T]) -> Sequence[T]:
        return rows[(self.page - 1) * PAGE_ROWS : self.page * PAGE_ROWS]


class Filters(Paging):
    """Those after `state` are for runs only."""

    state: Word = None
    model: Word = None
    search: Word = None
    item: Word = None
    flag: Word = None
    by: Word = None
    value: Word = None


def check_known(what: str, asked: str | None, known: Collection[str]) -> None:
    """A filter that matches nothing by a slip of the hand would pass for an empty result."""
    if asked is not None and asked not in known:
        expected = f"expected one of {clip(', '.join(known), 400)}" if known else "it has none"
        raise Refusal("WEB_REQUEST", f"this record has no {what} `{clip(asked)}`; {expected}")


def check_filters(request: Request, known: Collection[str]) -> None:
    for name in request.query_params:
        check_known("filter", name, known)
        if len(request.query_params.getlist(name)) > 1:
            raise Refusal("WEB_REQUEST", f"the filter `{name}` takes one value")
