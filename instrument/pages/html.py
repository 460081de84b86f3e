"""Self-contained HTML pages from the one set of templates. Every value is escaped unless marked."""

import base64
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from instrument.core.files import StrPath
from instrument.core.findings import counted
from instrument.core.outputs import Outputs
from instrument.pages import hunt_charts, hunt_content
from instrument.pages.terminal import state_word

TEMPLATES = Path(__file__).with_name("templates")
# Control and direction characters could hide or reorder supplied text.
_INVISIBLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@cache
def environment() -> jinja2.Environment:
    env = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    style = "".join(file.read_text(encoding="utf-8") for file in sorted(TEMPLATES.glob("styles/*.css")))
    # The policy admits this one style sheet and nothing else, so markup that slipped through would be inert.
    env.globals |= {
        "hunt_charts": hunt_charts,
        "hunt_content": hunt_content,
        "style": Markup(style),
        "style_hash": base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    }
    env.filters |= {
        "count": "{:,}".format,
        "counted": counted,
        "names_as_code": _names_as_code,
        "percent": "{:.1%}".format,
        "visible": _visible,
        "state_word": state_word,
    }
    return env


def _visible(text: str) -> str:
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def _names_as_code(sentence: str) -> Markup:
    """Our sentences put the name of a field in backticks."""
    return Markup(re.sub(r"`([\w./-]+)`", r"<code>\1</code>", str(escape(sentence))))


def render(template: str, **values: Any) -> Iterator[bytes]:
    for part in environment().get_template(template).generate(**values):
        yield part.encode(errors="backslashreplace")


def write_page(outputs: Outputs, file: StrPath, template: str, **values: Any) -> None:
    with outputs.open(file) as stream:
        stream.writelines(render(template, **values))
