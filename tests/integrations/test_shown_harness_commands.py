"""The harnesses' commands that the docs show need a model, so each is only parsed, by its own harness."""

import importlib.util
import subprocess
import sys

import pytest

from tests.docs.blocks import commands
from tests.support import missing

INSPECT = (
    "import sys; from inspect_ai._cli.eval import eval_command; "
    "print(eval_command.make_context('eval', sys.argv[2:]).params['model'])"
)
LM_EVAL = "from lm_eval._cli import HarnessCLI; print(HarnessCLI().parse_args().model)"


@pytest.mark.parametrize(
    ("program", "package", "script"), [("inspect", "inspect_ai", INSPECT), ("lm_eval", "lm_eval", LM_EVAL)]
)
def test_the_harness_parses_the_command(program, package, script):
    if not importlib.util.find_spec(package):
        missing(package)
    (words,) = (command.words for command in commands() if command.words[0] == program)
    assert subprocess.check_output([sys.executable, "-c", script, *words[1:]], text=True) == "MODEL\n"
