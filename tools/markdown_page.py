"""One of our own Markdown pages as HTML, in the frame of the product's pages."""

from markdown_it import MarkdownIt
from markupsafe import Markup

from instrument.pages.html import environment

_TEMPLATE = '{% extends "base.html" %}\n{% block main %}\n{{ body }}\n{%- endblock %}\n'


def markdown_page(markdown: str) -> bytes:
    """Titled by its first heading."""
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    title = next((line[2:] for line in markdown.splitlines() if line.startswith("# ")), "instrument")
    return environment().from_string(_TEMPLATE).render(title=title, body=Markup(body)).encode()
