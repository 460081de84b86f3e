"""The commands, examples and files in the code blocks of the README and the docs."""

import re
import shlex
from dataclasses import dataclass

from markdown_it import MarkdownIt

from tests.support import ROOT

PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md"))]


@dataclass(frozen=True)
class Command:
    """A line for a shell, which may be only a comment, and the output shown under it."""

    line: str
    output: tuple[str, ...] = ()

    @property
    def words(self):
        return shlex.split(self.line, comments=True)

    @property
    def status(self):
        stated = re.search(r"# exits (\d+)", self.line)
        return int(stated[1]) if stated else int(any(re.search(r"\berror [A-Z_]+", x) for x in self.output))


@dataclass(frozen=True)
class Example:
    source: str

    @property
    def output(self):
        """A comment after a `print` is what it prints."""
        return re.findall(r"print\(.*\)  # (.*)", self.source)


@dataclass(frozen=True)
class File:
    language: str
    text: str


def tokens(page):
    return MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8"))


def shown(page):
    """What a page's blocks hold, in order. A block that names no language is taken for commands."""
    for block in (token for token in tokens(page) if token.type in ("fence", "code_block")):
        text = block.content.replace("\\\n", " ")
        if block.info == "console":
            for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                line, *output = part.splitlines()
                yield Command(line, tuple(output))
        elif block.info in ("sh", "bash", "shell", ""):
            yield from (Command(line) for line in text.splitlines() if line.strip())
        elif block.info == "python" and re.search(r"\binstrument\b", text):
            yield Example(block.content)
        else:
            yield File(block.info, block.content)


def commands():
    return [each for page in PAGES for each in shown(page) if isinstance(each, Command) and each.words]
