"""The registry of codes, which drives `instrument explain` and the reference page."""

import difflib
import tomllib
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from instrument.core.findings import Refusal, clip


@dataclass(frozen=True)
class Explanation:
    code: str
    area: str
    rule: str
    example: str
    remedy: str

    def to_json(self) -> dict[str, str]:
        return asdict(self)


@cache
def registry() -> dict[str, Explanation]:
    """Every code, area by area, in the order in which the checks run."""
    files = sorted(Path(__file__).with_name("explanations").glob("*.toml"))
    areas = [tomllib.loads(file.read_text(encoding="utf-8")) for file in files]
    return {
        code: Explanation(code, area["area"], **entry)
        for area in sorted(areas, key=lambda area: area["position"])
        for code, entry in area["codes"].items()
    }


def explain(code: str) -> Explanation:
    """Say what a code means, what causes it and what to do. Letter case does not matter."""
    name = code.strip().upper().replace("-", "_")
    if name not in registry():
        near = difflib.get_close_matches(name[:64], registry(), n=3)
        hint = f"did you mean {' or '.join(near)}?" if near else "`instrument explain` lists them all"
        raise Refusal("UNKNOWN_CODE", f"there is no code {clip(name)}; {hint}")
    return registry()[name]
