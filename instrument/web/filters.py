"""What a request may ask of a long record."""

from pydantic import BaseModel, Field

PAGE_ROWS = 50


class Filters(BaseModel):
    page: int = Field(1, ge=1, le=10**6)
    state: str | None = None
