"""What a request about a hunt may hold. A target is a name, and never a path, a URL or a program."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from instrument.hunts.domains import DEFAULT_DOMAIN, DOMAINS
from instrument.hunts.targets import target_names
from instrument.web.hunts.offers import MODEL_PREFIX

if TYPE_CHECKING:
    DomainName = str
else:
    DomainName = Literal[tuple(DOMAINS)]

_TARGETS = f"{', '.join(target_names())}, or {MODEL_PREFIX}NAME for a model that the server was started with"


def _target(name: str) -> str:
    if name not in target_names() and not name.startswith(MODEL_PREFIX):
        raise ValueError(f"expected {_TARGETS}")
    return name


TargetName = Annotated[str, AfterValidator(_target), Field(description=_TARGETS)]


class HuntRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    domain: DomainName = DEFAULT_DOMAIN
    target: TargetName
    objective: str | None = None
    trials: int = 120
    seconds: int = 60
    seed: int = Field(0, ge=-(2**63), lt=2**63)


class RegressionRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    target: TargetName
    case: str | None = None
